//! LAZ: LAS records compressed in chunks, which decompress side by side.

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::panic::{AssertUnwindSafe, catch_unwind};

use laz::laszip::ChunkTable;
use laz::record::{LayeredPointRecordDecompressor, RecordDecompressor, SequentialPointRecordDecompressor};
use laz::{DecompressionSelection, LazItemType, LazVlr};
use rayon::prelude::*;

use super::header::Header;
use super::unsigned;
use crate::error::{Error, Result, bail};
use crate::formats::columns;
use crate::limits;

/// The first number of the LAZ record.
const UNCHUNKED: usize = 1;

/// The records that the LAS file would hold. Only their positions and colours are sure to be filled in.
pub(super) fn decompress(bytes: &[u8], header: &Header) -> Result<Vec<u8>> {
    let Some(description) = header.record(LazVlr::USER_ID, LazVlr::RECORD_ID.into()) else {
        bail!("the points are compressed, but no record says how");
    };
    let scheme = LazVlr::from_buffer(description).map_err(damaged)?;
    if scheme.items().iter().map(|item| usize::from(item.size())).sum::<usize>() != header.record_bytes {
        bail!("the compressed records are not of the header's {} bytes", header.record_bytes);
    }
    let chunks = match unsigned::<2>(description, 0)? {
        _ if header.points == 0 => Vec::new(),
        UNCHUNKED => vec![(header.points, &bytes[header.points_start..])],
        _ => guarded(|| chunks(bytes, header, &scheme))?,
    };
    let mut records = limits::decompression_buffer(header.points.saturating_mul(header.record_bytes), bytes.len())?;
    let mut rest = &mut records[..];
    let mut tasks = Vec::new();
    for (points, chunk) in chunks {
        let length = points.saturating_mul(header.record_bytes).min(rest.len());
        tasks
            .extend(rest.split_off_mut(..length).filter(|records| !records.is_empty()).map(|records| (chunk, records)));
    }
    if !rest.is_empty() {
        return Err(Error::cut_short(format!("its chunks hold fewer than its {} points", header.points)));
    }
    let outcomes = tasks.into_par_iter().enumerate().map(|(index, (chunk, records))| {
        guarded(|| decompress_chunk(chunk, &scheme, header.record_bytes, records))
            .map_err(|error| error.at(format!("chunk {index}")))
    });
    outcomes.collect::<Vec<_>>().into_iter().collect::<Result<()>>()?;
    Ok(records)
}

/// How many points each chunk has at most, and its bytes.
fn chunks<'a>(bytes: &'a [u8], header: &Header, scheme: &LazVlr) -> Result<Vec<(usize, &'a [u8])>> {
    // A writer that could not seek leaves −1 here, and the table's offset in the file's last bytes.
    let table_start = match unsigned::<8>(bytes, header.points_start)? {
        usize::MAX => unsigned::<8>(bytes, bytes.len() - 8)?,
        offset => offset,
    };
    // `laz` allocates for as many chunks as the table claims; each starts with a whole record.
    if unsigned::<4>(bytes, table_start.saturating_add(4))? > bytes.len() / header.record_bytes {
        bail!("the table of chunks is damaged");
    }
    check_start(&bytes[table_start + 8..])?;
    let mut table = Cursor::new(&bytes[table_start..]);
    let table = ChunkTable::read(&mut table, scheme.uses_variable_size_chunks()).map_err(damaged)?;
    let mut rest = &bytes[header.points_start + 8..];
    let chunk = |entry: &laz::laszip::ChunkTableEntry| {
        let chunk = columns::records(rest, entry.byte_count as usize, 1, "bytes of a chunk")?;
        // The decoder looks a few bytes past a chunk's end.
        let with_lookahead = &rest[..rest.len().min(chunk.len() + 8)];
        rest = &rest[chunk.len()..];
        let points = if scheme.uses_variable_size_chunks() { entry.point_count } else { scheme.chunk_size().into() };
        Ok((points as usize, with_lookahead))
    };
    table.as_ref().iter().map(chunk).collect()
}

fn decompress_chunk(chunk: &[u8], scheme: &LazVlr, record_bytes: usize, records: &mut [u8]) -> Result<()> {
    let layers = scheme.items().iter().map(|item| match item.item_type() {
        LazItemType::Point14 => 9,
        LazItemType::RGB14 | LazItemType::WavePacket14 => 1,
        LazItemType::RGBNIR14 => 2,
        LazItemType::Byte14(bytes) => bytes.into(),
        _ => 0,
    });
    let layers: usize = layers.sum();
    // After the first record and a count come the layers' lengths, which `laz` allocates unchecked.
    let mut stream = chunk.get(record_bytes + if layers == 0 { 0 } else { 4 + 4 * layers }..).unwrap_or_default();
    for layer in 1..=layers {
        let length =
            columns::records(stream, unsigned::<4>(chunk, record_bytes + 4 * layer)?, 1, "bytes of a layer")?.len();
        check_start(&stream[..length])?;
        stream = &stream[length..];
    }
    if layers == 0 {
        check_start(stream)?;
    }
    let mut decompressor: Box<dyn RecordDecompressor<_>> = match layers {
        0 => Box::new(SequentialPointRecordDecompressor::new(Shallow::new(chunk))),
        _ => Box::new(LayeredPointRecordDecompressor::new(Shallow::new(chunk))),
    };
    decompressor.set_fields_from(scheme.items()).map_err(damaged)?;
    decompressor.set_selection(DecompressionSelection::base().decompress_z().decompress_rgb());
    if decompressor.record_size() != record_bytes {
        bail!("the compressed records are not of the header's {record_bytes} bytes");
    }
    records.chunks_exact_mut(record_bytes).try_for_each(|record| decompressor.decompress_next(record).map_err(damaged))
}

/// Bytes that cannot be read from deep in the stack. The decoder of time stamps calls itself once for each change
/// of sequence, and damaged data can make those endless.
struct Shallow<'a> {
    bytes: Cursor<&'a [u8]>,
    stack_start: usize,
}

fn stack_position() -> usize {
    let local = 0_u8;
    std::ptr::from_ref(&local).addr()
}

impl<'a> Shallow<'a> {
    const MOST_STACK_BYTES: usize = 128 << 10;

    fn new(bytes: &'a [u8]) -> Self {
        Self { bytes: Cursor::new(bytes), stack_start: stack_position() }
    }
}

impl Read for Shallow<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if stack_position().abs_diff(self.stack_start) > Self::MOST_STACK_BYTES {
            return Err(io::Error::other("a time stamp never ends"));
        }
        self.bytes.read(buffer)
    }
}

impl Seek for Shallow<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.bytes.seek(to)
    }
}

/// An arithmetic code lies below 2³² − 1. One that does not would send the decoder outside its tables.
fn check_start(stream: &[u8]) -> Result<()> {
    if stream.starts_with(&[0xFF; 4]) { Err(damaged("a stream starts with an impossible code")) } else { Ok(()) }
}

/// LAZ has no checksum, and on damaged data its decoder overflows, which a debug build makes a panic.
fn guarded<T>(decode: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(decode)).unwrap_or_else(|_| Err(damaged("it decodes to impossible values")))
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("the compressed data is damaged: {cause}"))
}

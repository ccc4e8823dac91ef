//! The public header block and the variable length records. Offsets are those of the ASPRS standard.

use glam::DVec3;

use super::unsigned;
use crate::error::{Error, Result, bail};
use crate::formats::columns::{self, ByteOrder, Scalar};
use crate::limits;

/// By point format: the least bytes in a record, and where its colour starts.
const LAYOUTS: [(usize, Option<usize>); 11] = [
    (20, None),
    (28, None),
    (26, Some(20)),
    (34, Some(28)),
    (57, None),
    (63, Some(28)),
    (30, None),
    (36, Some(30)),
    (38, Some(30)),
    (59, None),
    (67, Some(30)),
];

pub(super) struct Header<'a> {
    pub points: usize,
    /// Within the file.
    pub points_start: usize,
    pub record_bytes: usize,
    pub color_offset: Option<usize>,
    pub compressed: bool,
    pub scale: DVec3,
    pub offset: DVec3,
    records: Vec<Record<'a>>,
}

struct Record<'a> {
    user: &'a [u8],
    id: usize,
    data: &'a [u8],
}

impl<'a> Header<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        if !bytes.starts_with(b"LASF") {
            bail!("this is not a LAS file: it does not start with `LASF`");
        }
        columns::records(bytes, 227, 1, "header bytes")?;
        let (header_bytes, points_start) = (unsigned::<2>(bytes, 94)?, unsigned::<4>(bytes, 96)?);
        columns::records(bytes, points_start, 1, "header bytes")?;
        // LAZ sets one of the format's two top bits.
        let (format, compressed, record_bytes) = (bytes[104] & 0x3F, bytes[104] > 0x3F, unsigned::<2>(bytes, 105)?);
        let Some(&(_, color_offset)) = LAYOUTS.get(usize::from(format)).filter(|(least, _)| record_bytes >= *least)
        else {
            bail!("LAS has no point format {format} with records of {record_bytes} bytes");
        };
        let mut points = unsigned::<4>(bytes, 107)?;
        let mut records = Record::list::<2>(bytes, header_bytes, unsigned::<4>(bytes, 100)?)?;
        if bytes[25] >= 4 && header_bytes >= 375 {
            points = if points == 0 { unsigned::<8>(bytes, 247)? } else { points };
            records.extend(Record::list::<8>(bytes, unsigned::<8>(bytes, 235)?, unsigned::<4>(bytes, 243)?)?);
        }
        limits::check(points, limits::POINTS, "points")?;
        let vector =
            |at: usize| DVec3::from([0, 8, 16].map(|axis| Scalar::F64.read(&bytes[at + axis..], ByteOrder::Little)));
        let (scale, offset) = (vector(131), vector(155));
        if !(scale.recip().is_finite() && scale.is_finite() && offset.is_finite()) {
            bail!("the header's scale {scale} and offset {offset} place no point");
        }
        Ok(Self { points, points_start, record_bytes, color_offset, compressed, scale, offset, records })
    }

    pub fn record(&self, user: &str, id: usize) -> Option<&'a [u8]> {
        let record = self.records.iter().find(|record| record.id == id && record.user.starts_with(user.as_bytes()));
        Some(record?.data)
    }
}

impl<'a> Record<'a> {
    /// Each has 2 spare bytes, a user of 16, an id of 2, a length of `LENGTH_BYTES`, a description of 32, and its data.
    fn list<const LENGTH_BYTES: usize>(bytes: &'a [u8], start: usize, count: usize) -> Result<Vec<Self>> {
        limits::check(count, 1 << 16, "variable length records")?;
        let mut rest = bytes.get(start..).unwrap_or_default();
        let mut next = || {
            let head = rest.split_off(..52 + LENGTH_BYTES)?;
            let data = rest.split_off(..unsigned::<LENGTH_BYTES>(head, 20).ok()?)?;
            Some(Self { user: &head[2..18], id: unsigned::<2>(head, 18).ok()?, data })
        };
        let cut_short = |found| Error::cut_short(format!("it holds {found} of its {count} variable length records"));
        (0..count).map(|found| next().ok_or_else(|| cut_short(found))).collect()
    }
}

use std::io::Cursor;

use tiff::ColorType;
use tiff::decoder::Decoder;
use tiff::tags::Tag;

use super::{Photo, damaged, not_depth};
use crate::error::{Error, Result};
use crate::formats::columns::{ByteOrder, Scalar};
use crate::{Grid, limits};
use geons_scan::DepthImage;

type Image<'a> = Decoder<Cursor<&'a [u8]>>;

/// The first image of the file.
pub(crate) fn depth(bytes: &[u8]) -> Result<DepthImage> {
    let mut image = Decoder::new(Cursor::new(bytes)).map_err(failed)?;
    let ColorType::Gray(bits @ (16 | 32 | 64)) = image.colortype().map_err(failed)? else { return Err(not_depth()) };
    let kind = match image.find_tag_unsigned(Tag::SampleFormat).map_err(failed)? {
        Some(2_u16) => b'i',
        Some(3) => b'f',
        _ => b'u',
    };
    let scalar = Scalar::of_kind(kind, usize::from(bits / 8)).ok_or_else(|| failed("it holds 16-bit floats"))?;
    let (size, samples) = samples(&mut image, scalar.size(), bytes.len())?;
    let native = if cfg!(target_endian = "big") { ByteOrder::Big } else { ByteOrder::Little };
    super::depth(size, scalar, |pixel| scalar.read(&samples[pixel * scalar.size()..], native))
}

/// The first image of the file.
pub(super) fn photo(bytes: &[u8]) -> Result<Photo> {
    let mut image = Decoder::new(Cursor::new(bytes)).map_err(failed)?;
    let is_planar = image.find_tag_unsigned(Tag::PlanarConfiguration).map_err(failed)? == Some(2_u16);
    let (channels, bits) = match image.colortype().map_err(failed)? {
        ColorType::Gray(bits @ (8 | 16)) => (1, bits),
        ColorType::RGB(bits @ (8 | 16)) if !is_planar => (3, bits),
        ColorType::RGBA(bits @ (8 | 16)) if !is_planar => (4, bits),
        _ => return Err(failed("it is not grey or interleaved RGB of 8 or 16 bits").advise("Save it as PNG.")),
    };
    let (size, samples) = samples(&mut image, channels * usize::from(bits / 8), bytes.len())?;
    if bits == 8 {
        return Photo::from_samples(size, channels, samples);
    }
    Photo::from_wide_samples(size, channels, samples.as_chunks().0, cfg!(target_endian = "big"))
}

/// In the machine's byte order. `compressed` is the file's length.
fn samples(image: &mut Image, bytes_per_pixel: usize, compressed: usize) -> Result<(Grid, Vec<u8>)> {
    let (width, height) = image.dimensions().map_err(failed)?;
    let size = Grid { width: width as usize, height: height as usize };
    let mut samples = limits::decompression_buffer(super::pixels(size)? * bytes_per_pixel, compressed)?;
    image.read_image_bytes(&mut samples).map_err(failed)?;
    Ok((size, samples))
}

fn failed(cause: impl std::fmt::Display) -> Error {
    damaged("TIFF", cause)
}

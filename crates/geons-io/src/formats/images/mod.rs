//! Depth images and photos.

#[cfg(feature = "more-formats")]
mod jpeg;
pub(super) mod pfm;
mod photo;
mod photo_file;
pub(super) mod png;
#[cfg(feature = "more-formats")]
pub(super) mod tiff;

pub use self::photo::Photo;
use super::columns::Scalar;
use crate::error::{Error, Result, bail};
use crate::{Grid, Unit, limits};
use geons_scan::DepthImage;

/// How many pixels an image has, if it has any and not too many.
fn pixels(size: Grid) -> Result<usize> {
    let pixels = size.width.saturating_mul(size.height);
    if pixels == 0 {
        bail!("the image is {size}");
    }
    limits::check(pixels, limits::PIXELS, "pixels").map(|()| pixels)
}

/// The image whose pixels, stored as `scalar`, have these values.
pub(super) fn depth(size: Grid, scalar: Scalar, value: impl Fn(usize) -> f64 + Sync) -> Result<DepthImage> {
    let usual_unit = match scalar {
        Scalar::I8 | Scalar::U8 => return Err(not_depth()),
        Scalar::F32 | Scalar::F64 => Unit::Metre,
        _ => Unit::Millimetre,
    };
    // The largest 16-bit value is out of range, and some data sets' mark for no reading.
    let saturated = if scalar == Scalar::U16 { u16::MAX.into() } else { f64::INFINITY };
    let depths = limits::tabulate(pixels(size)?, |pixel| {
        Some(value(pixel)).filter(|&value| value < saturated).unwrap_or(0.0) as f32
    })?;
    Ok(DepthImage { size, depths, usual_unit })
}

pub(super) fn not_depth() -> Error {
    Error::new("this is an 8-bit or colour picture, not metric depth")
        .advise("Give the sensor's own depth image: one channel of 16-bit integers or of floats.")
}

fn damaged(format: &str, cause: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot decode it as {format}: {cause}"))
}

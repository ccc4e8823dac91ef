//! The grey images that are matched.

use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;
use geons_io::{Grid, Photo};

use crate::Raster;

/// Brightness from 1 to 255, or [`UNSEEN`].
pub(crate) type Grey = Raster<u8>;

/// The value of a pixel that its camera does not see.
pub(crate) const UNSEEN: u8 = 0;
/// A gain of one, in the fixed point of [`convert`].
const UNIT_GAIN: f32 = (1 << 14) as f32;
const MOST_GAIN: f32 = 8.0;

/// Both photos in grey, the duller one amplified to the other's contrast.
pub(crate) fn of_equal_contrast(photos: [&Photo; 2]) -> [Grey; 2] {
    let contrasts = photos.map(contrast);
    [0, 1].map(|side| {
        let gain = (UNIT_GAIN * (contrasts[1 - side] / contrasts[side]).clamp(1.0, MOST_GAIN)) as u32;
        Grey::from_rows(photos[side].size(), |row, greys| {
            let colors = &photos[side].pixels()[row * greys.len()..];
            dispatch!(Level::new(), simd => convert(simd, colors, gain, greys));
        })
    })
}

/// Four times the brightness.
#[inline(always)]
fn brightness([red, green, blue]: [u8; 3]) -> u32 {
    u32::from(red) + 2 * u32::from(green) + u32::from(blue)
}

/// The mean step between some pixels that are near enough to share their light, and far enough to outweigh noise.
fn contrast(photo: &Photo) -> f32 {
    let rows = photo.pixels().chunks(photo.size().width).step_by(8);
    let steps = rows.flat_map(|row| row.as_chunks::<5>().0).map(|run| brightness(run[0]).abs_diff(brightness(run[4])));
    let (sum, count) = steps.fold((1_u64, 1_u64), |(sum, count), step| (sum + u64::from(step), count + 1));
    sum as f32 / count as f32
}

#[simd]
fn convert<S: Simd>(_simd: S, colors: &[[u8; 3]], gain: u32, greys: &mut [u8]) {
    for (grey, &color) in greys.iter_mut().zip(colors) {
        *grey = ((brightness(color) * gain + (1 << 15)) >> 16).clamp(1, 255) as u8;
    }
}

/// The mean of each square of `SIDE` pixels a side. It is unseen if any of them is.
pub(crate) fn shrink<const SIDE: usize>(grey: &Grey) -> Grey {
    Grey::from_rows(Grid { width: grey.size.width / SIDE, height: grey.size.height / SIDE }, |row, means| {
        let rows = std::array::from_fn(|line| &grey.row(row * SIDE + line).as_chunks().0[..means.len()]);
        dispatch!(Level::new(), simd => average::<_, SIDE>(simd, rows, means));
    })
}

#[simd]
fn average<S: Simd, const SIDE: usize>(_simd: S, rows: [&[[u8; SIDE]]; SIDE], means: &mut [u8]) {
    let (area, rows) = ((SIDE * SIDE) as u16, rows.map(|row| &row[..means.len()]));
    for (column, mean) in means.iter_mut().enumerate() {
        let (mut sum, mut darkest) = (area / 2, u8::MAX);
        for &value in rows.map(|row| row[column]).as_flattened() {
            (sum, darkest) = (sum + u16::from(value), darkest.min(value));
        }
        *mean = if darkest == UNSEEN { UNSEEN } else { (sum / area) as u8 };
    }
}

/// The image moved up by some rows, or down.
pub(crate) fn moved_up(grey: &Grey, rows: isize) -> Grey {
    Grey::from_rows(grey.size, |row, values| match row.checked_add_signed(rows) {
        Some(from) if from < grey.size.height => values.copy_from_slice(grey.row(from)),
        _ => values.fill(UNSEEN),
    })
}

//! Smaller copies of large photos.

use geons_io::{Error, Grid, Photo};

/// No longer than `longest_side`. Each new pixel is the mean of the area that it covers.
pub fn reduced(photo: Photo, longest_side: usize) -> Result<Photo, Error> {
    let (Grid { width, height }, longer) = (photo.size(), photo.size().width.max(photo.size().height));
    if longer <= longest_side {
        return Ok(photo);
    }
    let shrunk = |side: usize| ((side * longest_side + longer / 2) / longer).max(1);
    let size = Grid { width: shrunk(width), height: shrunk(height) };
    let columns = covers(width, size.width);
    let (mut pixels, mut band) = (Vec::with_capacity(size.width * size.height), vec![[0.0; 3]; width]);
    for (first, weights) in covers(height, size.height) {
        band.fill([0.0; 3]);
        for (row, weight) in photo.pixels().chunks(width).skip(first).zip(weights) {
            band.as_flattened_mut()
                .iter_mut()
                .zip(row.as_flattened())
                .for_each(|(sum, &value)| *sum += weight * f32::from(value));
        }
        pixels.extend(columns.iter().map(|(first, weights)| {
            let sum: glam::Vec3 =
                band[*first..].iter().zip(weights).map(|(&color, weight)| glam::Vec3::from(color) * weight).sum();
            (sum + 0.5).as_u8vec3().to_array()
        }));
    }
    Photo::new(size, pixels)
}

/// For each of `new` pixels: the first of the `old` that it covers, and the share of each.
fn covers(old: usize, new: usize) -> Vec<(usize, Vec<f32>)> {
    let cover = |index: usize| {
        // In units of which an old pixel has `new`, and a new one `old`.
        let (start, end) = (index * old, (index + 1) * old);
        let share = |pixel: usize| (end.min((pixel + 1) * new) - start.max(pixel * new)) as f32 / old as f32;
        (start / new, (start / new..end.div_ceil(new)).map(share).collect())
    };
    (0..new).map(cover).collect()
}

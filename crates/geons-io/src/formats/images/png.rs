use std::io::{self, Cursor, Write};

use png::{BitDepth, ColorType, Compression, Decoder, Encoder, Reader, Transformations};

use super::{Photo, damaged, not_depth};
use crate::error::Result;
use crate::formats::columns::Scalar;
use crate::{Grid, limits};
use geons_scan::DepthImage;

type Image<'a> = Reader<Cursor<&'a [u8]>>;

pub(crate) fn depth(bytes: &[u8]) -> Result<DepthImage> {
    let mut image = header(bytes, Transformations::IDENTITY)?;
    if image.output_color_type() != (ColorType::Grayscale, BitDepth::Sixteen) {
        return Err(not_depth());
    }
    let (size, samples) = samples(&mut image, bytes.len())?;
    let values = samples.as_chunks().0;
    super::depth(size, Scalar::U16, |pixel| u16::from_be_bytes(values[pixel]).into())
}

pub(super) fn photo(bytes: &[u8]) -> Result<Photo> {
    let mut image = header(bytes, Transformations::EXPAND)?;
    let (size, samples) = samples(&mut image, bytes.len() * 32)?;
    match image.output_color_type() {
        (color, BitDepth::Sixteen) => Photo::from_wide_samples(size, color.samples(), samples.as_chunks().0, true),
        (color, _) => Photo::from_samples(size, color.samples(), samples),
    }
}

pub(super) fn write(out: &mut dyn Write, photo: &Photo) -> io::Result<()> {
    let mut encoder = Encoder::new(out, photo.size().width as u32, photo.size().height as u32);
    encoder.set_color(ColorType::Rgb);
    encoder.set_compression(Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(photo.pixels().as_flattened())?;
    Ok(writer.finish()?)
}

fn header(bytes: &[u8], transformations: Transformations) -> Result<Image<'_>> {
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(transformations);
    decoder.read_info().map_err(|cause| damaged("PNG", cause))
}

/// `compressed` is the file's length, times what a palette may multiply it by.
fn samples(image: &mut Image, compressed: usize) -> Result<(Grid, Vec<u8>)> {
    let size = Grid { width: image.info().width as usize, height: image.info().height as usize };
    super::pixels(size)?;
    let mut samples = limits::decompression_buffer(image.output_buffer_size().unwrap_or(usize::MAX), compressed)?;
    image.next_frame(&mut samples).map_err(|cause| damaged("PNG", cause))?;
    Ok((size, samples))
}

use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{Photo, damaged};
use crate::error::Result;
use crate::{Grid, limits};

/// The pixels as stored, like those of the depth image: an EXIF rotation is not applied.
pub(super) fn photo(bytes: &[u8]) -> Result<Photo> {
    let options = DecoderOptions::default().jpeg_set_out_colorspace(ColorSpace::RGB).set_strict_mode(true);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(|cause| damaged("JPEG", cause))?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    let size = Grid { width, height };
    let channels = decoder.output_colorspace().map_or(3, |space| space.num_components());
    let mut samples = limits::decompression_buffer(super::pixels(size)? * channels, bytes.len())?;
    decoder.decode_into(&mut samples).map_err(|cause| damaged("JPEG", cause))?;
    Photo::from_samples(size, channels, samples)
}

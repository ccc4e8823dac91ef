//! Colour images.

use crate::error::{Result, bail};
use crate::{Grid, limits};

/// A colour image with at least one pixel: sRGB, eight bits a channel, row by row from the top.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Photo {
    size: Grid,
    samples: Vec<u8>,
}

impl Photo {
    /// An error unless there is one colour for each pixel of `size`.
    pub fn new(size: Grid, pixels: Vec<[u8; 3]>) -> Result<Self> {
        Self::from_samples(size, 3, pixels.into_flattened())
    }

    /// From interleaved `channels`: grey or RGB, either perhaps followed by alpha, which is dropped.
    pub fn from_samples(size: Grid, channels: usize, samples: Vec<u8>) -> Result<Self> {
        let pixels = super::pixels(size)?;
        if !(1..=4).contains(&channels) || samples.len() != pixels * channels {
            bail!("{} values in {channels} channels are not a grey or RGB image of {size}", samples.len());
        }
        if channels == 3 {
            return Ok(Self { size, samples });
        }
        let colors = limits::tabulate(pixels, |pixel| {
            let values = &samples[pixel * channels..];
            if channels < 3 { [values[0]; 3] } else { [values[0], values[1], values[2]] }
        });
        Ok(Self { size, samples: colors?.into_flattened() })
    }

    /// From 16-bit samples. Cameras of 10 or 12 bits leave the top bits empty, so the highest eight in use are kept.
    pub(super) fn from_wide_samples(
        size: Grid,
        channels: usize,
        samples: &[[u8; 2]],
        big_endian: bool,
    ) -> Result<Self> {
        let value = |index: usize| {
            if big_endian { u16::from_be_bytes(samples[index]) } else { u16::from_le_bytes(samples[index]) }
        };
        let is_alpha = |index: &usize| channels.is_multiple_of(2) && index % channels == channels - 1;
        let brightest = (0..samples.len()).filter(|index| !is_alpha(index)).map(value).max().unwrap_or(0);
        let shift = 8_u32.saturating_sub(brightest.leading_zeros());
        Self::from_samples(size, channels, limits::tabulate(samples.len(), |index| (value(index) >> shift) as u8)?)
    }

    /// Its width and height.
    pub fn size(&self) -> Grid {
        self.size
    }

    /// Row by row from the top.
    pub fn pixels(&self) -> &[[u8; 3]] {
        self.samples.as_chunks().0
    }

    /// One pixel, which must lie in the image.
    #[inline]
    pub fn color(&self, column: usize, row: usize) -> [u8; 3] {
        self.pixels()[row * self.size.width + column]
    }
}

//! Which decoder a photo's bytes need.

use std::io::{self, Write};
use std::path::Path;

use super::{Photo, png};
use crate::error::{Error, Result};
use crate::file::open;

impl Photo {
    /// Reads a PNG, JPEG or TIFF file, whatever its name. The pixels are as stored: an EXIF rotation is not applied.
    pub fn read(path: &Path) -> Result<Self> {
        Self::decode(&open(path)?).map_err(|error| error.in_file(path))
    }

    /// Like [`Self::read`], for a file already in memory.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        match bytes {
            [0x89, b'P', b'N', b'G', ..] => png::photo(bytes),
            #[cfg(feature = "more-formats")]
            [0xFF, 0xD8, ..] => super::jpeg::photo(bytes),
            #[cfg(feature = "more-formats")]
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => super::tiff::photo(bytes),
            #[cfg(not(feature = "more-formats"))]
            [0xFF, 0xD8, ..] | [b'I', b'I', ..] | [b'M', b'M', ..] => Err(crate::formats::left_out("JPEG or TIFF")),
            _ => Err(Error::new("the photo is neither PNG, JPEG nor TIFF").advise("Save it as one of them.")),
        }
    }

    /// Writes it as PNG.
    pub fn write_png(&self, out: &mut dyn Write) -> io::Result<()> {
        png::write(out, self)
    }
}

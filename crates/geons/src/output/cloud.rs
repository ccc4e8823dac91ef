//! A bare scan as a file.

use std::path::Path;

use geons_error::{Error, Result};
use geons_io::{Scan, write_atomically, write_ply};
use geons_render::write_picture;

use super::format::Format;

/// A kind of file that a scan can be saved as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CloudFormat {
    /// Its points.
    Ply,
    /// A picture of it.
    Png,
}

impl CloudFormat {
    /// The one that a path's extension names, in any case.
    pub fn of(path: &Path) -> Result<Self> {
        match Format::of(path) {
            Ok(Format::Ply) => Ok(Self::Ply),
            Ok(Format::Png) => Ok(Self::Png),
            _ => Err(Error::BadSetting("the name must end in .ply or .png".into())),
        }
    }
}

/// Writes the whole file in the [format](CloudFormat) that its extension names, or leaves it as it was.
pub fn save_cloud(scan: &Scan, path: &Path) -> Result<()> {
    let format = CloudFormat::of(path)?;
    Ok(write_atomically(path, |out| match format {
        CloudFormat::Ply => write_ply(out, scan, None),
        CloudFormat::Png => write_picture(out, scan, &[]),
    })?)
}

//! A bare scan as a file.

use std::path::Path;

use geons_error::{Error, Result};
use geons_io::{Scan, write_atomically, write_ply};
use geons_render::{Exhibit, write_picture};

use super::findings::normals;
use super::format::Format;
use super::room::{listed_planes, survey};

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
        CloudFormat::Png => write_picture(out, scan, &[exhibit(scan)]),
    })?)
}

/// The scan lit by its own normals, and cut open if it is of a room. One frame is shown as its sensor saw it.
fn exhibit(scan: &Scan) -> Exhibit {
    let own = scan.normals.iter().map(|normal| normal.normalize_or_zero()).collect();
    let Some(room) = scan.grid.is_none().then(|| survey(scan, None)).flatten() else {
        return Exhibit { normals: own, ..Exhibit::default() };
    };
    let normals = if scan.normals.is_empty() { normals(&room.scene.surface, scan) } else { own };
    Exhibit { planes: listed_planes(&room), normals, up: room.up, ..Exhibit::default() }
}

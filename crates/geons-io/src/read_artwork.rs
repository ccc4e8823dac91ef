use std::path::Path;

use crate::error::{Error, Result};
use crate::file::open;
use crate::{Artwork, Format};

impl Artwork {
    /// Reads a mesh with its materials: glTF's own, or an OBJ's MTL. Nothing outside the file's folder is read.
    pub fn read(path: &Path) -> Result<Self> {
        let format = Format::of(path).ok_or_else(Format::unknown);
        let artwork = format.and_then(|format| format.parse_artwork(&open(path)?, path));
        let has_faces = |artwork: Self| {
            let cloud = || Error::new("it has no faces").advise("Give a mesh, not a cloud or lines.");
            if artwork.pieces.is_empty() { Err(cloud()) } else { Ok(artwork) }
        };
        artwork.and_then(has_faces).map_err(|error| error.in_file(path))
    }
}

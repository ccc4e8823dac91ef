use std::path::Path;

use geons_error::Result;

/// A kind of file that a result can be saved as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// The scan's points, coloured and labelled.
    Ply,
    /// A picture.
    Png,
    /// A page that shows it in 3D.
    Html,
    /// Every field.
    Json,
    /// One row for each shape, object or asset.
    Csv,
    /// The shapes, the objects' boxes or the virtual objects, as meshes.
    Glb,
}

/// A path whose extension names no [`Format`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the name must end in .html, .png, .glb, .ply, .json or .csv")]
pub struct UnknownFormat;

impl Format {
    /// The one that a path's extension names, in any case.
    pub fn of(path: &Path) -> Result<Self, UnknownFormat> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().as_encoded_bytes() {
            b"ply" => Ok(Self::Ply),
            b"png" => Ok(Self::Png),
            b"html" | b"htm" => Ok(Self::Html),
            b"json" => Ok(Self::Json),
            b"csv" => Ok(Self::Csv),
            b"glb" => Ok(Self::Glb),
            _ => Err(UnknownFormat),
        }
    }
}

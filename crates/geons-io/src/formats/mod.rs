//! One parser per format, and the pieces that they share.

mod beside;
mod columns;
#[cfg(feature = "more-formats")]
mod e57;
pub(crate) mod faces;
mod fields;
#[cfg(feature = "more-formats")]
mod gltf;
pub(crate) mod images;
#[cfg(feature = "more-formats")]
mod las;
pub(crate) mod lines;
pub(crate) mod npy;
mod obj;
mod off;
mod pcd;
mod ply;
mod rows;
mod stl;
mod text;

use std::fmt::{self, Display};
use std::path::Path;

use serde::{Serialize, Serializer};

use crate::artwork::Artwork;
use crate::contents::Contents;
use crate::error::{Error, Result};
use geons_scan::DepthImage;

/// A kind of scan file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Stanford polygon file.
    Ply,
    /// The Point Cloud Library's.
    Pcd,
    /// A table with one point a row.
    Text,
    /// A NumPy array: points or depth.
    Npy,
    /// LAS, or its compressed form LAZ.
    Las,
    /// ASTM E57.
    E57,
    /// Wavefront OBJ.
    Obj,
    /// STL, as text or binary.
    Stl,
    /// Geomview's object file format.
    Off,
    /// glTF 2, or its binary form GLB.
    Gltf,
    /// A 16-bit depth image.
    Png,
    /// A depth image of integers or floats.
    Tiff,
    /// A depth image of floats.
    Pfm,
}

/// Each format's name and extensions.
const FORMATS: &[(Format, &str, &[&str])] = &[
    (Format::Ply, "PLY", &["ply"]),
    (Format::Pcd, "PCD", &["pcd"]),
    (Format::Text, "text", &["xyz", "xyzn", "xyzrgb", "pts", "csv", "tsv", "asc", "txt"]),
    (Format::Npy, "NumPy", &["npy"]),
    (Format::Las, "LAS", &["las", "laz"]),
    (Format::E57, "E57", &["e57"]),
    (Format::Obj, "OBJ", &["obj"]),
    (Format::Stl, "STL", &["stl"]),
    (Format::Off, "OFF", &["off"]),
    (Format::Gltf, "glTF", &["gltf", "glb"]),
    (Format::Png, "PNG", &["png"]),
    (Format::Tiff, "TIFF", &["tif", "tiff"]),
    (Format::Pfm, "PFM", &["pfm"]),
];

pub(crate) enum Parsed {
    Points(Contents),
    Depth(DepthImage),
}

impl Format {
    /// The format that a path's extension names, in any case.
    pub fn of(path: &Path) -> Option<Self> {
        FORMATS.iter().find(|(.., extensions)| has_extension(path, extensions)).map(|&(format, ..)| format)
    }

    pub(crate) fn unknown() -> Error {
        let extensions: Vec<&str> = FORMATS.iter().flat_map(|(.., extensions)| extensions.iter().copied()).collect();
        Error::new("the extension is not that of a cloud, a mesh or metric depth")
            .advise(format!("Save it as one of {}.", extensions.join(", ")))
    }

    pub(crate) fn parse(self, bytes: &[u8], path: &Path) -> Result<Parsed> {
        refuse_pointer(bytes)?;
        match self {
            Self::Ply => ply::parse(bytes).map(Parsed::Points),
            Self::Pcd => pcd::parse(bytes).map(Parsed::Points),
            Self::Text => text::parse(bytes, path).map(Parsed::Points),
            Self::Npy => npy::parse(bytes),
            Self::Obj => obj::parse(bytes).map(Parsed::Points),
            Self::Stl => stl::parse(bytes).map(Parsed::Points),
            Self::Off => off::parse(bytes).map(Parsed::Points),
            Self::Png => images::png::depth(bytes).map(Parsed::Depth),
            Self::Pfm => images::pfm::depth(bytes).map(Parsed::Depth),
            #[cfg(feature = "more-formats")]
            Self::Las => las::parse(bytes).map(Parsed::Points),
            #[cfg(feature = "more-formats")]
            Self::E57 => e57::parse(bytes).map(Parsed::Points),
            #[cfg(feature = "more-formats")]
            Self::Gltf => gltf::parse(bytes, path).map(Parsed::Points),
            #[cfg(feature = "more-formats")]
            Self::Tiff => images::tiff::depth(bytes).map(Parsed::Depth),
            #[cfg(not(feature = "more-formats"))]
            Self::Las | Self::E57 | Self::Gltf | Self::Tiff => Err(left_out(self)),
        }
    }

    pub(crate) fn parse_artwork(self, bytes: &[u8], path: &Path) -> Result<Artwork> {
        refuse_pointer(bytes)?;
        match self {
            Self::Obj => obj::artwork::parse(bytes, path),
            #[cfg(feature = "more-formats")]
            Self::Gltf => gltf::artwork::parse(bytes, path),
            _ => {
                let Parsed::Points(contents) = self.parse(bytes, path)? else { return Ok(Artwork::default()) };
                let mesh = contents.into_scan(None)?;
                crate::limits::check(mesh.triangles.len(), Artwork::MOST_TRIANGLES, "triangles")?;
                Ok(Artwork::default().with(mesh, Default::default()))
            }
        }
    }
}

fn refuse_pointer(bytes: &[u8]) -> Result<()> {
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(Error::new("this is a Git LFS pointer, not the file itself").advise("Run `git lfs pull`."));
    }
    Ok(())
}

#[cfg(not(feature = "more-formats"))]
fn left_out(format: impl Display) -> Error {
    Error::new(format!("this build does not read {format}")).advise("Build with the Cargo feature `more-formats`.")
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|extension| extensions.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

impl Display for Format {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        FORMATS.iter().filter(|(format, ..)| format == self).try_for_each(|(_, name, _)| out.write_str(name))
    }
}

impl Serialize for Format {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Whether a file in a folder of examples is a cloud or a mesh, by its name alone.
///
/// False for hidden files, for notes such as `README.txt`, and for pictures, which beside a mesh are its textures.
pub fn is_scan_file(path: &Path) -> bool {
    const NOTES: [&str; 8] = ["readme", "license", "licence", "copying", "notice", "notes", "credits", "changelog"];
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let hidden = stem.starts_with('.') || stem.starts_with("~$");
    !hidden
        && match Format::of(path) {
            None | Some(Format::Png | Format::Tiff) => false,
            Some(Format::Text) => !NOTES.iter().any(|note| stem.split(['-', '_', '.', ' ']).next() == Some(note)),
            Some(_) => true,
        }
}

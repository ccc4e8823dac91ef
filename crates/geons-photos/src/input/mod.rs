//! Photos and their folder.

mod exif;
mod reduce;

use std::path::{Path, PathBuf};
use std::{fs, io};

use geons_io::Photo;

pub use self::reduce::reduced;
use crate::error::{Error, Result};

/// The last five cannot be decoded. They are listed so that the result says why they were left out.
const EXTENSIONS: [&str; 10] = ["jpg", "jpeg", "png", "tif", "tiff", "heic", "heif", "webp", "avif", "bmp"];

/// A photo, with what is known of its camera.
#[derive(Clone, Debug)]
pub struct NamedPhoto {
    /// What the result calls it.
    pub name: String,
    /// Any way up.
    pub photo: Photo,
    /// What took it. Photos of one size, `camera` and `focal` are taken to share their lens.
    pub camera: String,
    /// Roughly, in pixels.
    pub focal: Option<f64>,
}

impl NamedPhoto {
    /// A photo of whose camera nothing is known.
    pub fn new(name: impl Into<String>, photo: Photo) -> Self {
        Self { name: name.into(), photo, camera: String::new(), focal: None }
    }

    /// A PNG, JPEG or TIFF file that is in memory, with its EXIF data if it has any.
    pub fn decode(name: impl Into<String>, bytes: &[u8]) -> Result<Self> {
        Ok(Self::new(name, Photo::decode(bytes)?).with_exif(&mut io::Cursor::new(bytes)))
    }

    /// Named after its file.
    pub fn read(path: &Path) -> Result<Self> {
        let photo = Self::new(file_name(path), Photo::read(path)?);
        Ok(photo.with_exif(&mut io::BufReader::new(fs::File::open(path).map_err(Error::reading(path))?)))
    }
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The photos directly in a folder, ordered by name. Hidden files and other kinds are passed over.
pub fn photo_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(Error::reading(folder))?;
    paths.retain(|path| {
        let is_photo =
            path.extension().is_some_and(|found| EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known)));
        is_photo && !file_name(path).starts_with('.') && path.metadata().map_or(true, |found| found.is_file())
    });
    paths.sort();
    Ok(paths)
}

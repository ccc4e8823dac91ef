//! The cameras of a COLMAP model. Its points are not read: they are found again from the photos.

mod binary;
mod models;
mod text;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use geons_io::Camera;
use glam::{DAffine3, DQuat, DVec3};

use crate::error::{Error, Result};
use crate::{GivenCameras, PlacedCamera};

/// Cameras, and images, in one model.
const MOST_ENTRIES: usize = 100_000;

type Parsed<T> = std::result::Result<T, String>;
type Cameras = BTreeMap<u32, Camera>;

/// A line or a record of the `images` file.
struct Image {
    /// Camera from world: the quaternion's w, x, y and z, then the translation.
    pose: [f64; 7],
    camera: u32,
    name: String,
}

impl GivenCameras {
    /// The `cameras` and `images` files that [`Self::read_colmap`] reads for `path`.
    ///
    /// `path` is one of them or their folder, or the folder above that holds it as `0`, `sparse` or `sparse/0`.
    pub fn colmap_files(path: &Path) -> Result<[PathBuf; 2]> {
        let is_file = path.metadata().map_err(Error::reading(path))?.is_file();
        let folder = if is_file { path.parent().unwrap_or(path) } else { path };
        let extensions =
            if is_file && path.extension() == Some("txt".as_ref()) { ["txt", "bin"] } else { ["bin", "txt"] };
        let places = ["", "0", "sparse", "sparse/0"]
            .into_iter()
            .flat_map(|inner| extensions.map(|extension| (inner, extension)));
        let mut files = places.map(|(inner, extension)| {
            ["cameras", "images"].map(|name| folder.join(inner).join(name).with_extension(extension))
        });
        let found = files.find(|files| files.iter().all(|file| file.is_file()));
        found.ok_or_else(|| Error::BadColmapModel("there is no model here".into()).within(path))
    }

    /// Reads a COLMAP model, as text or binary.
    pub fn read_colmap(path: &Path) -> Result<Self> {
        let files = Self::colmap_files(path)?;
        let open = |file: &PathBuf| File::open(file).map(BufReader::new).map_err(Error::reading(file));
        let is_binary = files[0].extension() == Some("bin".as_ref());
        parse(open(&files[0])?, open(&files[1])?, is_binary)
            .map_err(|(file, cause)| Error::BadColmapModel(cause).within(&files[file]))
    }

    /// Parses a model's two files that are already in memory.
    pub fn parse_colmap(cameras: &[u8], images: &[u8], is_binary: bool) -> Result<Self> {
        parse(cameras, images, is_binary).map_err(|(_, cause)| Error::BadColmapModel(cause))
    }
}

/// An error says which of the two files is at fault.
fn parse(cameras: impl BufRead, images: impl BufRead, is_binary: bool) -> Result<GivenCameras, (usize, String)> {
    let cameras =
        if is_binary { binary::cameras(cameras) } else { text::cameras(cameras) }.map_err(|cause| (0, cause))?;
    let images = if is_binary { binary::images(images) } else { text::images(images) };
    let placed = images.and_then(|images| images.into_iter().map(|image| placed(image, &cameras)).collect());
    let placed: Vec<PlacedCamera> = placed.map_err(|cause| (1, cause))?;
    if placed.is_empty() { Err((1, "the model has no image".into())) } else { Ok(GivenCameras(placed)) }
}

fn placed(Image { pose: [w, x, y, z, shift @ ..], camera, name }: Image, cameras: &Cameras) -> Parsed<PlacedCamera> {
    let camera =
        cameras.get(&camera).ok_or_else(|| format!("{name:?} has the camera {camera}, which the model lacks"))?;
    let (rotation, shift) = (DQuat::from_xyzw(x, y, z, w), DVec3::from(shift));
    if !((0.9..1.1).contains(&rotation.length()) && shift.length() < 1e15) {
        return Err(format!("{name:?} has no valid pose"));
    }
    let camera_from_world = DAffine3::from_rotation_translation(rotation.normalize(), shift);
    Ok(PlacedCamera { image: name, camera: camera.clone(), camera_from_world })
}

fn check_count(count: u64) -> Parsed<u64> {
    if count > MOST_ENTRIES as u64 {
        Err(format!("it has more entries than the limit of {MOST_ENTRIES}"))
    } else {
        Ok(count)
    }
}

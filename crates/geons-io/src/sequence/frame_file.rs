use std::path::{Path, PathBuf};

use glam::{DAffine3, DQuat, DVec3, Vec3};

use crate::error::{Error, Result, bail};
use crate::{Camera, CameraSource, Photo, ReadOptions, Scan, is_scan_file, read, visible_entries};

/// One frame of a [`Sequence`](crate::Sequence).
#[derive(Clone, Debug)]
pub struct FrameFile {
    /// Its depth image or cloud.
    pub path: PathBuf,
    /// Rigid and in metres, of a camera with x right, y down and z forward.
    pub world_from_camera: Option<DAffine3>,
    /// An image of its size, which is zero where the depth is not to be trusted.
    pub(super) confidence: Option<PathBuf>,
    pub(super) camera: Option<Camera>,
    pub(super) depth_units_per_metre: Option<f64>,
}

impl FrameFile {
    pub(super) fn new(path: PathBuf) -> Self {
        Self { path, world_from_camera: None, confidence: None, camera: None, depth_units_per_metre: None }
    }

    /// Those in `folder` that are named by a number, by rising number.
    pub(super) fn numbered(folder: &Path) -> Result<Vec<(u64, Self)>> {
        let numbered = |path: PathBuf| Some((path.file_stem()?.to_str()?.parse().ok()?, Self::new(path)));
        let files = visible_entries(folder)?.into_iter().filter(|path| is_scan_file(path) || is_image(path));
        let mut frames: Vec<(u64, Self)> = files.filter_map(numbered).collect();
        frames.sort_by_key(|frame| frame.0);
        Ok(frames)
    }

    /// What `options` give replaces what the capture says.
    pub(super) fn read(&self, options: &ReadOptions) -> Result<Scan> {
        let own = || self.camera.clone().map(|camera| CameraSource::Given(camera.into()));
        let (camera, depth_units_per_metre) =
            (options.camera.clone().or_else(own), options.depth_units_per_metre.or(self.depth_units_per_metre));
        let mut scan = read(&self.path, &ReadOptions { camera, depth_units_per_metre, ..options.clone() })?;
        if let Some(path) = &self.confidence {
            let levels = Photo::read(path)?;
            if scan.grid != Some(levels.size()) {
                return Err(Error::new(format!("it is {}, which its depth image is not", levels.size())).in_file(path));
            }
            let doubted = scan.points.iter_mut().zip(levels.pixels()).filter(|(_, level)| level[0] == 0);
            doubted.for_each(|(point, _)| *point = Vec3::NAN);
        }
        Ok(scan)
    }
}

fn is_image(path: &Path) -> bool {
    crate::formats::has_extension(path, &["png", "tif", "tiff"])
}

/// From x, y, z and a quaternion as x, y, z, w. `None` if any is NaN, which stands for no pose.
pub(super) fn pose_of([x, y, z, qx, qy, qz, qw]: [f64; 7]) -> Result<Option<DAffine3>> {
    let (place, rotation) = (DVec3::new(x, y, z), DQuat::from_xyzw(qx, qy, qz, qw));
    if place.is_nan() || rotation.is_nan() {
        return Ok(None);
    }
    if !place.is_finite() || (rotation.length() - 1.0).abs() > 0.01 {
        bail!("this is not a place and a quaternion of length 1");
    }
    Ok(Some(DAffine3::from_rotation_translation(rotation.normalize(), place)))
}

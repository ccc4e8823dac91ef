use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::Calibration;
use crate::Camera;
use crate::Grid;
use crate::error::{Error, Result, bail, quoted};
use geons_scan::comma_separated;

/// A camera file, or the camera itself.
#[derive(Clone, Debug, PartialEq)]
pub enum CameraSource {
    /// Read when a depth image needs it.
    File(PathBuf),
    /// Given by its numbers.
    Given(Box<Camera>),
}

impl CameraSource {
    /// The file, if it is one.
    pub fn file(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    pub(crate) fn camera_for(&self, size: Grid, image: &Path, name: Option<&str>) -> Result<Camera> {
        let calibration = match self {
            Self::Given(camera) => return camera.for_image(size),
            Self::File(path) => Calibration::read(&[path])?,
        };
        if let Some(name) = name {
            return calibration.camera(name)?.for_image(size);
        }
        // BOP lists a camera for each frame, under the number that names the frame's image.
        let per_frame =
            calibration.cameras.iter().all(|camera| camera.size.is_none() && camera.depth_units_per_metre.is_some());
        let frame = image.file_stem().and_then(|stem| stem.to_str()?.parse::<u64>().ok());
        match frame.filter(|_| per_frame).and_then(|frame| calibration.camera(&frame.to_string()).ok()) {
            Some(camera) => camera.for_image(size),
            None => calibration.camera_for(size),
        }
    }
}

/// `fx,fy,cx,cy`, or else a path.
impl FromStr for CameraSource {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let Some([fx, fy, cx, cy]) = comma_separated(text) else {
            if text.contains(',') && text.split(',').all(|part| part.trim().parse::<f64>().is_ok()) {
                bail!("{} is not four numbers, fx,fy,cx,cy", quoted(text));
            }
            return Ok(Self::File(text.into()));
        };
        let camera = Camera { fx, fy, cx, cy, ..Camera::default() };
        camera.check()?;
        Ok(Self::Given(Box::new(camera)))
    }
}

use std::ops::RangeInclusive;

use geons_io::{BadOption, CameraSource};

use crate::GivenCameras;

/// Fewer photos cannot check one another.
pub const LEAST_PHOTOS: usize = 3;
/// More are refused.
pub const MOST_PHOTOS: usize = 500;
/// What [`PhotoOptions::longest_side`] may be.
pub const SIDES: RangeInclusive<usize> = 200..=4096;

/// How to make a cloud from photos.
#[derive(Clone, Debug, PartialEq)]
pub struct PhotoOptions {
    /// Stop at the matched features, before the dense depth.
    pub sparse: bool,
    /// Larger photos are reduced to this many pixels.
    pub longest_side: usize,
    /// The camera that took all photos, in place of what EXIF says. With a lens model it is kept; without, refined.
    pub camera: Option<CameraSource>,
    /// Which camera, where the file holds several.
    pub camera_name: Option<String>,
    /// Cameras that are already placed. They are kept, and so is their frame.
    pub given_cameras: Option<GivenCameras>,
    /// Makes the cloud metric. Without it the cloud is marked as unscaled.
    pub distance: Option<Distance>,
    /// Of the random draws.
    pub seed: u64,
}

impl Default for PhotoOptions {
    fn default() -> Self {
        Self {
            sparse: false,
            longest_side: 1600,
            camera: None,
            camera_name: None,
            given_cameras: None,
            distance: None,
            seed: 0,
        }
    }
}

impl PhotoOptions {
    /// An error that names the first option whose value is not allowed.
    pub fn check(&self) -> Result<(), BadOption> {
        let advice = format!("give from {} to {} pixels", SIDES.start(), SIDES.end());
        BadOption::unless(SIDES.contains(&self.longest_side), "longest_side", advice)?;
        let is_one = self.camera.is_none() || self.given_cameras.is_none();
        BadOption::unless(is_one, "camera", "a COLMAP model has its own cameras, so give only one of the two")
    }
}

/// How far apart two photos were taken.
#[derive(Clone, Debug, PartialEq)]
pub struct Distance {
    /// Their names.
    pub photos: [String; 2],
    /// Between the two positions of the camera.
    pub metres: f64,
}

//! What bare numbers need to become a scan.

use crate::error::{Error, Result};
use crate::{Bounds, Camera, Grid, Remedy, Unit};

/// What turns one depth image into points.
#[derive(Clone, Debug, Default)]
pub struct Optics {
    /// For the image's size.
    pub camera: Camera,
    /// Of the depths, where the camera does not say.
    pub unit: Option<Unit>,
    /// sRGB; one for each pixel, or none.
    pub colors: Vec<[u8; 3]>,
}

/// What numbers in memory cannot say for themselves: a [`Camera`], a [`Unit`], or `geons_io::ReadOptions`.
pub trait Interpretation {
    /// Of lengths; metres if it is `None`.
    fn unit(&self) -> Option<Unit> {
        None
    }

    /// Points outside become invalid.
    fn crop(&self) -> Option<Bounds> {
        None
    }

    /// Of a depth image of this size.
    fn optics(&self, _size: Grid) -> Result<Optics> {
        Err(Optics::missing())
    }
}

impl Optics {
    /// The error of a depth image that has none.
    pub fn missing() -> Error {
        Error::new("a depth image needs its camera")
            .advise("Give its calibration file, or fx,fy,cx,cy.")
            .mended_by(&[Remedy::CAMERA])
    }
}

impl Interpretation for Unit {
    fn unit(&self) -> Option<Unit> {
        Some(*self)
    }
}

impl Interpretation for Camera {
    fn optics(&self, size: Grid) -> Result<Optics> {
        Ok(Optics { camera: self.for_image(size)?, ..Optics::default() })
    }
}

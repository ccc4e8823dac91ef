use glam::DAffine3;

use super::Calibration;
use super::calibration::{choose, prefer};
use crate::Camera;
use crate::error::{Error, Result, bail};
use crate::{Remedy, Unit};

/// Two cameras, in their calibration's order, and how they stand to each other.
#[derive(Clone, Debug, PartialEq)]
pub struct StereoRig {
    /// Not always the left one: see [`Self::first_is_left`].
    pub first: Camera,
    /// The other camera.
    pub second: Camera,
    /// In metres.
    pub second_from_first: DAffine3,
}

impl StereoRig {
    /// The distance between the cameras, in metres.
    pub fn baseline(&self) -> f64 {
        self.second_from_first.translation.length()
    }

    /// Whether the second camera stands to the right of the first.
    pub fn first_is_left(&self) -> bool {
        self.second_from_first.inverse().translation.x > 0.0
    }
}

impl Calibration {
    /// The two cameras of these names, or else the only two. `unit` is for a file that cannot say, as OpenCV's.
    pub fn stereo_rig(&self, names: Option<[&str; 2]>, unit: Option<Unit>) -> Result<StereoRig> {
        let mut cameras: Vec<&Camera> = match names {
            Some([first, second]) => vec![self.camera(first)?, self.camera(second)?],
            None => self.cameras.iter().collect(),
        };
        prefer(&mut cameras, |camera| !camera.rectified);
        let [first, second] = cameras[..] else {
            let error =
                Error::new(format!("a stereo rig has two cameras, both raw or both rectified, not {}", cameras.len()));
            return Err(if cameras.len() > 2 {
                choose(error, "which two are meant", cameras)
            } else {
                error.advise("Give both cameras.")
            });
        };
        let Some((first_from_rig, second_from_rig)) = first.camera_from_rig.zip(second.camera_from_rig) else {
            return Err(Error::new("the calibration does not say how the cameras stand to each other")
                .advise("Also give the file with R and T."));
        };
        let mut second_from_first = second_from_rig * first_from_rig.inverse();
        let baseline = second_from_first.translation.length();
        if !baseline.is_normal() {
            bail!("the two cameras stand at the same spot");
        }
        let Some(unit) = self.unit.or(unit) else {
            return Err(Error::new(format!("the calibration gives a baseline of {baseline:.4}, but not its unit"))
                .advise("Give the unit that the calibration board's squares were measured in.")
                .mended_by(&[Remedy::UNIT]));
        };
        second_from_first.translation *= unit.metres();
        Ok(StereoRig { first: first.clone(), second: second.clone(), second_from_first })
    }
}

//! Which cameras of a calibration took the pair.

use geons_io::{Calibration, Camera, Grid, StereoRig, Unit};
use glam::{DAffine3, DVec3};

use crate::{Error, Result, StereoOptions};

/// The rigs that fit images of this size, left camera first. There are two where the calibration describes both the
/// raw and the rectified images, and then the raw one comes first.
pub(crate) fn candidates(calibration: &Calibration, size: Grid, options: &StereoOptions) -> Result<Vec<StereoRig>> {
    let twins = |first: Camera, baseline: f64| {
        let second_from_first = DAffine3::from_translation(DVec3::NEG_X * baseline);
        Ok(vec![StereoRig { second: first.clone(), first, second_from_first }])
    };
    match (&options.camera_names[..], options.baseline) {
        ([], None) => {}
        ([], Some(_)) if calibration.stereo_rig(None, Some(Unit::default())).is_ok() => {
            return Err(Error::NeedlessBaseline);
        }
        ([], Some(baseline)) => return twins(calibration.camera_for(size)?, baseline),
        ([name], Some(baseline)) => return twins(calibration.camera(name)?.clone(), baseline),
        ([left, right], None) => {
            return Ok(vec![left_first(calibration.stereo_rig(Some([left, right]), options.unit)?)]);
        }
        (names, None) => return Err(Error::NotTwoNames(names.len())),
        (_, Some(_)) => return Err(Error::NeedlessBaseline),
    }
    let fits = |camera: &&Camera| camera.for_image(size).is_ok();
    let rig_of = |rectified: bool| {
        let cameras: Vec<Camera> =
            calibration.cameras.iter().filter(|camera| camera.rectified == rectified).cloned().collect();
        cameras.iter().find(fits)?;
        Some(match cameras.len() {
            1 => Err(Error::NoBaseline),
            _ => Calibration { cameras, ..*calibration }
                .stereo_rig(None, options.unit)
                .map(left_first)
                .map_err(Error::from),
        })
    };
    match [false, true].map(rig_of) {
        [Some(raw), Some(Ok(rectified))] => Ok(vec![raw?, rectified]),
        [Some(rig), _] | [None, Some(rig)] => Ok(vec![rig?]),
        [None, None] => Err(calibration.camera_for(size).err().map_or(Error::NoCalibration, Error::from)),
    }
}

/// A rig with one camera above the other keeps its order.
fn left_first(rig: StereoRig) -> StereoRig {
    let first_from_second = rig.second_from_first.inverse();
    let offset = first_from_second.translation.abs();
    if rig.first_is_left() || offset.y > offset.x {
        return rig;
    }
    StereoRig { first: rig.second, second: rig.first, second_from_first: first_from_second }
}

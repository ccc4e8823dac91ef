//! How scans are usually turned.

use geons_surface::Sample;
use geons_surface::statistics::{Moments, spread};
use glam::Vec3;

/// Directions whose cosine is above this are one.
pub(crate) const PARALLEL: f32 = 0.97;
/// ln of the odds that a camera is upright rather than on its side.
const CAMERA_PRIOR: f32 = 3.0;
/// The odds for a cloud's +Z and +Y, which most programs save as up, over any other direction.
const FILE_PRIORS: [(Vec3, f32); 2] = [(Vec3::Z, 5.0), (Vec3::Y, 4.0)];

/// The odds that `direction` is up, from how scans are usually turned.
pub(crate) fn prior_of_up(direction: Vec3, camera_up: Option<Vec3>) -> f32 {
    match camera_up {
        Some(up) => (CAMERA_PRIOR * up.dot(direction)).exp(),
        None => FILE_PRIORS.iter().find(|(axis, _)| axis.dot(direction) > PARALLEL).map_or(1.0, |prior| prior.1),
    }
}

/// The top of the image, where the scan is one view in its camera's frame: with y down and z forward, or y up and z
/// back.
pub(crate) fn camera_up(samples: &[Sample], viewpoint: Vec3) -> Option<Vec3> {
    let rays = spread(samples, 256).map(|sample| (sample.position - viewpoint).normalize_or_zero());
    let ahead = Moments::of(rays).mean();
    (ahead.z.abs() > 0.7).then(|| Vec3::NEG_Y * ahead.z.signum())
}

use geons_scan::Scan;
use glam::Vec3;

use crate::points_on_mesh;
use crate::statistics::{Moments, median, spread};

const FEWEST_POINTS: usize = 10;

/// The RMS distance of a scan's surface from its middle, strays left out; NaN if it has too little to tell.
pub fn rms_radius(scan: &Scan) -> f32 {
    let on_mesh = (!scan.triangles.is_empty()).then(|| points_on_mesh(scan, 2000));
    let valid: Vec<Vec3> =
        on_mesh.as_ref().unwrap_or(scan).points.iter().copied().filter(|point| point.is_finite()).collect();
    if valid.len() < FEWEST_POINTS {
        return f32::NAN;
    }
    let some = spread(&valid, 2000).copied();
    let middle = Vec3::from_array([0, 1, 2].map(|axis| median(some.clone().map(|point| point[axis])).unwrap_or(0.0)));
    let limit = 6.0 * median(some.clone().map(|point| point.distance(middle))).unwrap_or(0.0);
    Moments::of(some.filter(|point| point.distance(middle) <= limit))
        .axes_about_mean()
        .values
        .iter()
        .sum::<f32>()
        .sqrt()
}

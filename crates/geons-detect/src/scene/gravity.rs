//! Which way is up: the normal of the supports that things rest on, weighed against how scans are usually turned.

use geons_surface::Sample;
use geons_surface::statistics::{Moments, spread};
use glam::Vec3;

use super::segments::Segments;
use super::supports::Support;
use crate::scale::Scale;

/// Supports whose normals' cosine is above this face one way.
const PARALLEL: f32 = 0.97;
/// ln of the odds that a camera is upright rather than on its side.
const CAMERA_PRIOR: f32 = 3.0;
/// The odds for a cloud's +Z and +Y, which most programs save as up, over any other direction.
const FILE_PRIORS: [(Vec3, f32); 2] = [(Vec3::Z, 5.0), (Vec3::Y, 4.0)];
/// How much a thing that hangs from the opposite side, as a leg does from its table, takes back.
const HANGING: f32 = 0.5;

/// `None` if there is no support.
pub(super) fn up_direction(supports: &[Support], segments: &Segments, scale: Scale) -> Option<Vec3> {
    let loads = loads(supports, segments, scale);
    let facing = |direction: Vec3| {
        supports.iter().zip(&loads).filter(move |(own, _)| own.plane.normal.dot(direction) > PARALLEL)
    };
    let camera_up = camera_up(segments);
    let merit = |direction: Vec3| {
        let [load, opposed] = [direction, -direction].map(|way| facing(way).map(|(_, load)| load).sum::<f32>());
        // Rooms have level surfaces at many heights, and a scanner sees their upper sides.
        let breadth: f32 = facing(direction).map(|(support, _)| (support.area.sqrt() / scale.unit).ln_1p()).sum();
        let prior = match camera_up {
            Some(up) => (CAMERA_PRIOR * up.dot(direction)).exp(),
            None => FILE_PRIORS.iter().find(|(axis, _)| axis.dot(direction) > PARALLEL).map_or(1.0, |prior| prior.1),
        };
        ((load - HANGING * opposed).max(0.0) + 0.3 * breadth) * prior
    };
    let best = supports
        .iter()
        .map(|support| (merit(support.plane.normal), support.plane.normal))
        .max_by(|a, b| a.0.total_cmp(&b.0))?;
    // The one that bears most is known best where it matters.
    let weight = |(support, load): &(&Support, &f32)| (1.0 + **load) * support.area.sqrt();
    facing(best.1).max_by(|a, b| weight(a).total_cmp(&weight(b))).map(|(support, _)| support.plane.normal)
}

/// For each support, about how many segments of an object's size rise from it.
fn loads(supports: &[Support], segments: &Segments, scale: Scale) -> Vec<f32> {
    let mut loads = vec![0.0; supports.len()];
    for segment in &segments.segments {
        let some: Vec<&Sample> =
            spread(&segment.samples, 32).map(|&sample| &segments.surface.samples[sample as usize]).collect();
        let area =
            some.iter().map(|sample| sample.area()).sum::<f32>() * segment.samples.len() as f32 / some.len() as f32;
        let (middle, blur) =
            (Moments::of(some.iter().map(|sample| sample.position)).mean(), some[0].reach + 3.0 * some[0].noise);
        for (support, load) in
            supports.iter().zip(&mut loads).filter(|(support, _)| support.height_of(middle).is_some())
        {
            let heights = some.iter().map(|sample| support.plane.normal.dot(sample.position - support.plane.point));
            let (foot, top) =
                heights.fold((f32::MAX, f32::MIN), |(foot, top), height| (foot.min(height), top.max(height)));
            let rises = foot.abs() < 0.15 * scale.unit + blur + 0.1 * top && top > 0.3 * scale.unit + blur;
            *load += f32::from(rises) * (area.sqrt() / scale.unit).min(1.5);
        }
    }
    loads
}

/// The top of the image, where the scan is one view in its camera's frame: with y down and z forward, or y up and z back.
fn camera_up(segments: &Segments) -> Option<Vec3> {
    let viewpoint = segments.viewpoint?;
    let rays = spread(&segments.surface.samples, 256).map(|sample| (sample.position - viewpoint).normalize_or_zero());
    let ahead = Moments::of(rays).mean();
    (ahead.z.abs() > 0.7).then(|| Vec3::NEG_Y * ahead.z.signum())
}

//! Which way is up: the normal of the supports that things rest on, weighed against how scans are usually turned.

use geons_surface::Sample;
use geons_surface::statistics::{Moments, spread};
use glam::Vec3;

use super::segments::Segments;
use super::supports::Support;
use crate::scale::Scale;
use crate::usual_up::{PARALLEL, camera_up, prior_of_up};

/// How much a thing that hangs from the opposite side, as a leg does from its table, takes back.
const HANGING: f32 = 0.5;

/// What each unit of a level surface's width counts beside one thing that rests on it.
const BREADTH: f32 = 0.1;

/// One side of a support.
struct Side {
    normal: Vec3,
    area: f32,
    /// About how many segments rise from it.
    load: f32,
}

/// `None` if there is no support.
pub(super) fn up_direction(supports: &[Support], segments: &Segments, scale: Scale) -> Option<Vec3> {
    let (sides, camera_up) = (
        sides_of(supports, segments, scale),
        segments.viewpoint.and_then(|eye| camera_up(&segments.surface.samples, eye)),
    );
    let facing = |direction: Vec3| sides.iter().filter(move |side| side.normal.dot(direction) > PARALLEL);
    let merit = |direction: Vec3| {
        let [load, opposed] = [direction, -direction].map(|way| facing(way).map(|side| side.load).sum::<f32>());
        let breadth = facing(direction).map(|side| side.area).sum::<f32>().sqrt() / scale.unit;

        ((load - HANGING * opposed).max(0.0) + BREADTH * breadth) * prior_of_up(direction, camera_up)
    };
    let (_, rough) = sides.iter().map(|side| (merit(side.normal), side.normal)).max_by(|a, b| a.0.total_cmp(&b.0))?;
    if camera_up.is_some() {
        // A depth camera bends what is far, so the support that bears most is the best guide.
        let weight = |side: &&Side| (1.0 + side.load) * side.area.sqrt();
        return facing(rough).max_by(|a, b| weight(a).total_cmp(&weight(b))).map(|side| side.normal);
    }
    let refine = |up: Vec3, width: f32| {
        let pull = |side: &Side| side.normal * side.area / (1.0 + (side.normal.distance(up) / width).powi(4));
        facing(up).map(pull).sum::<Vec3>().normalize_or(up)
    };
    Some([0.3, 0.1, 0.05].into_iter().fold(rough, refine))
}

/// The front of each support; and its back too, where the scan does not say which side is outside.
fn sides_of(supports: &[Support], segments: &Segments, scale: Scale) -> Vec<Side> {
    let mut loads = vec![[0.0; 2]; supports.len()];
    for segment in &segments.segments {
        let some: Vec<&Sample> =
            spread(&segment.samples, 32).map(|&sample| &segments.surface.samples[sample as usize]).collect();
        let area =
            some.iter().map(|sample| sample.area()).sum::<f32>() * segment.samples.len() as f32 / some.len() as f32;
        let middle = Moments::of(some.iter().map(|sample| sample.position)).mean();
        let blur = some[0].reach + 3.0 * some[0].noise;
        for (support, loads) in supports.iter().zip(&mut loads) {
            let Some(side) = support.height_of(middle).map(f32::signum) else { continue };
            let heights =
                some.iter().map(|sample| side * support.plane.normal.dot(sample.position - support.plane.point));
            let (foot, top) =
                heights.fold((f32::MAX, f32::MIN), |(foot, top), height| (foot.min(height), top.max(height)));
            let rises = foot.abs() < 0.15 * scale.unit + blur + 0.1 * top && top > 0.3 * scale.unit + blur;
            loads[usize::from(side < 0.0)] += f32::from(rises) * (area.sqrt() / scale.unit).min(1.5);
        }
    }
    let sides = supports.iter().zip(loads).flat_map(|(&Support { plane, area, .. }, [front, back])| {
        let both = [(plane.normal, front), (-plane.normal, back)].map(|(normal, load)| Side { normal, area, load });
        both.into_iter().take(if segments.surface.oriented { 1 } else { 2 })
    });
    sides.collect()
}

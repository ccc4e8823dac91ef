//! What an object rests on. Its foot is often hidden, or lost in the table.

use geons_shapes::OrientedPoint;
use geons_surface::statistics::{Moments, quantile, spread};
use glam::Vec3;

use crate::scene::{Scene, Support, VisibilityMap};

/// In units: a neighbour this near to an object's footprint may bear it.
const MARGIN: f32 = 0.12;

/// How far along the scene's up the top of the support or of the other parts under a `group`'s `points` lies; `None` if
/// there is nothing near under them, or the sensor saw through the space between.
pub(crate) fn base_under(
    scene: &Scene,
    group: &[usize],
    points: &[OrientedPoint],
    support: Option<&Support>,
) -> Option<f32> {
    let (up, unit) = (scene.graph.up.try_normalize()?, scene.graph.unit);
    let some: Vec<Vec3> = spread(points, 96).map(|point| point.position).collect();
    let middle = Moments::of(some.iter().copied()).mean();
    // A few strays must not decide it.
    let bottom = quantile(&mut points.iter().map(|point| point.position.dot(up)).collect::<Vec<_>>(), 0.03)?;
    let reach = MARGIN * unit + 0.1 * some.iter().map(|point| point.distance(middle)).fold(0.0, f32::max);
    let is_under = |point: &Vec3| {
        point.dot(up) < bottom + MARGIN * unit
            && some.iter().any(|own| (own - point).reject_from_normalized(up).length_squared() < reach * reach)
    };
    let table = middle.dot(up) - support?.height_of(middle)?;
    let radius = some.iter().map(|point| point.distance(middle)).fold(0.0, f32::max) + reach;
    let others = scene.graph.parts.iter().enumerate().filter(|(index, _)| !group.contains(index));
    let near = others.flat_map(|(_, part)| &part.points).map(|point| point.position);
    let under = near.filter(|point| point.distance_squared(middle) < (radius + unit).powi(2)).filter(is_under);
    let mut heights: Vec<f32> =
        under.map(|point| point.dot(up)).filter(|&height| height > table + 0.2 * unit).collect();
    heights.sort_by(|a, b| b.total_cmp(a));
    let base = heights.get(2).map_or(table, |top| top.min(bottom));

    let gap = bottom - base;
    let is_open = |visibility: &VisibilityMap| {
        let below = spread(&some, 24)
            .map(|point| middle.lerp(*point, 0.6))
            .map(|point| point + up * (base + 0.6 * gap - point.dot(up)));
        below.filter(|&probe| visibility.clearance(probe) > 0.2 * unit).count() > 12
    };
    let hovers = gap > 0.4 * unit && scene.visibility_of(group).is_none_or(is_open);
    (!hovers && gap < scene.graph.largest).then_some(base)
}

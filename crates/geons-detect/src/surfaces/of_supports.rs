//! The surfaces of a scene that is no room: the supports that the search for small objects set aside.

use geons_surface::statistics::spread;
use glam::Vec3;

use crate::room_surface::{RoomSurface, SurfaceKind};
use crate::scene::{NO_PART, Scene, Support};

/// In metres. The lowest level support is a floor, and no table, if it lies this far under the sensor or under another
/// level support, or if it reaches this far.
const FLOOR_UNDER_EYE: f32 = 1.0;
const FLOOR_UNDER_TOP: f32 = 0.3;
const FLOOR_RADIUS: f32 = 1.5;

pub(super) fn surfaces(scene: &Scene, up: Vec3) -> Vec<RoomSurface> {
    let Scene { graph, surface, part_of, visibility, .. } = scene;
    let level = || graph.supports.iter().filter(|support| support.plane.normal.dot(up) > 0.9);
    let lowest = level().min_by(|a, b| a.plane.point.dot(up).total_cmp(&b.plane.point.dot(up)));
    let is_floor = |support: &Support| {
        let is_under = |point: Vec3, least: f32| support.plane.normal.dot(point - support.plane.point) > least;
        lowest.is_some_and(|lowest| std::ptr::eq(lowest, support))
            && (support.radius > FLOOR_RADIUS
                || visibility.sole().is_some_and(|own| is_under(own.viewpoint, FLOOR_UNDER_EYE))
                || level().any(|other| is_under(other.plane.point, FLOOR_UNDER_TOP)))
    };
    let free = spread(&surface.samples, 4000).zip(spread(part_of, 4000)).filter(|(_, part)| **part == NO_PART);
    let of_support = |support: &Support| {
        let kind = match support.plane.normal.dot(up) {
            0.9.. if is_floor(support) => SurfaceKind::Floor,
            0.9.. => SurfaceKind::Top,
            ..-0.9 => SurfaceKind::Ceiling,
            -0.3..0.3 => SurfaceKind::Wall,
            _ => return None,
        };
        let own = free.clone().map(|own| own.0).filter(|sample| {
            let tolerance = 0.2 * graph.unit + 0.01 * support.radius + 3.0 * sample.noise;
            support.height_of(sample.position).is_some_and(|height| height.abs() < tolerance)
        });
        let points: Vec<Vec3> = own.map(|sample| sample.position).collect();
        RoomSurface::round(kind, support.plane, &points, 0.3 * support.radius, surface.origin)
    };
    graph.supports.iter().filter_map(of_support).collect()
}

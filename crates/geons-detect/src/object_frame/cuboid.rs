use geons_shapes::OrientedPoint;
use glam::Vec3;

use super::frame::{EXPLAINED, Geometry, Hypothesis, ObjectFrame, rotation_from_axes, share_of_sides, squared_up};
use crate::scene::Part;

/// The box that has the largest flat part as a face. Its +Y is the axis nearest to `up`.
pub(super) fn fit(points: &[OrientedPoint], parts: &[&Part], radius: f32, up: Vec3) -> Option<Hypothesis> {
    let face = parts.iter().find(|part| part.is_flat())?;
    let positions: Vec<Vec3> = points.iter().map(|point| point.position - face.center).collect();
    let rotation = squared_up(&positions, &[], face.direction);
    let ObjectFrame { scan_from_object, size, .. } = ObjectFrame::round(points, rotation, Geometry::Box);
    let object_from_scan = scan_from_object.inverse();
    let is_on_a_face = |point: &OrientedPoint| {
        let (position, normal) = (object_from_scan.transform_point3(point.position), rotation.inverse() * point.normal);
        let depths = size / 2.0 - position.abs();
        let axis = normal.abs().max_position();
        // A sensor rounds the edges.
        let is_on_an_edge = depths.cmplt(Vec3::splat(0.1 * radius)).bitmask().count_ones() > 1;
        is_on_an_edge || (depths[axis] < 0.13 * radius && normal[axis].abs() > 0.93)
    };
    let is_rectangle = face.area > 0.85 * size.x * size.z;
    let share = share_of_sides(points, face.direction, is_on_a_face).or(is_rectangle.then_some(EXPLAINED + 0.1))?;

    let nearness = rotation.inverse() * up;
    let y = rotation * Vec3::AXES[nearness.abs().max_position()] * nearness[nearness.abs().max_position()].signum();
    let longest =
        (0..3).filter(|&axis| axis != nearness.abs().max_position()).max_by(|&a, &b| size[a].total_cmp(&size[b]))?;
    Some((share, rotation_from_axes(rotation * Vec3::AXES[longest], y), Geometry::Box, Vec3::ZERO))
}

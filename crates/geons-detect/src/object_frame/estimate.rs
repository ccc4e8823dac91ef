//! The choice between a box, a solid of revolution and a free form.

use geons_shapes::OrientedPoint;
use geons_surface::statistics::{Moments, spread};
use geons_surface::{height_on, settle};
use glam::{Quat, Vec2, Vec3};

use super::frame::{EXPLAINED, Geometry, Hypothesis, ObjectFrame, Upright, rotation_from_axes, squared_up};
use super::{cuboid, revolution};
use crate::scene::Part;

impl ObjectFrame {
    /// `points` are evenly spread over `parts`, and must not be empty.
    pub(crate) fn of(points: &[OrientedPoint], parts: &[&Part], upright: Upright) -> Self {
        let moments = Moments::of(points.iter().map(|point| point.position));
        let (middle, radius) = (moments.mean(), moments.axes_about_mean().values.iter().sum::<f32>().sqrt().max(1e-9));
        let some: Vec<OrientedPoint> = spread(points, 400).copied().collect();
        let about_middle: Vec<Vec3> = some.iter().map(|point| point.position - middle).collect();
        let up = match upright {
            Upright::Along(up) => up,
            Upright::SeenFrom(eye) => (0.8 * (eye - middle).normalize_or_zero() - Vec3::Y).normalize_or(Vec3::NEG_Y),
            Upright::InFile => steadiest_up(&about_middle),
        };
        let mut parts = parts.to_vec();
        parts.sort_by(|a, b| b.area.total_cmp(&a.area));
        parts.truncate(4);

        let cuboid = cuboid::fit(&some, &parts, radius, up);
        let turned = revolution::fit(&some, &parts, radius, up, upright);
        // A whole model has no ragged edges to excuse, and a turned one may still have a handle.
        let is_enough = |fit: &Hypothesis| match (upright, fit.2) {
            (Upright::InFile, Geometry::Box) => fit.0 > 0.82,
            (Upright::InFile, _) => fit.0 > 0.78,
            _ => fit.0 > EXPLAINED,
        };
        let best = cuboid.into_iter().chain(turned).filter(is_enough).max_by(|a, b| a.0.total_cmp(&b.0));
        match best {
            Some((_, rotation, Geometry::Box, _)) => Self::round(points, rotation, Geometry::Box),
            Some((_, rotation, geometry, on_axis)) => {
                let axis = rotation * Vec3::Y;
                let handle = revolution::handle(points, on_axis, axis, radius, matches!(upright, Upright::InFile));
                let handled = handle
                    .filter(|_| geometry == Geometry::Revolution)
                    .map(|handle| (rotation_from_axes(handle, axis), Geometry::Handled));
                let (rotation, geometry) = handled.unwrap_or((rotation, geometry));
                revolution::whole(Self::round(points, rotation, geometry), on_axis, points, radius)
            }
            None => {
                let rotation = squared_up(&about_middle, &[], up);
                // The heavier end points along +X, so that like objects get like frames.
                let skew: f32 = about_middle.iter().map(|point| point.dot(rotation * Vec3::X).powi(3)).sum();
                Self::round(
                    points,
                    if skew < 0.0 { rotation * Quat::from_rotation_y(std::f32::consts::PI) } else { rotation },
                    Geometry::Free,
                )
            }
        }
    }
}

/// +Z or +Y, whichever the object stands on more firmly; or, if on neither, its firmest way to stand.
fn steadiest_up(points: &[Vec3]) -> Vec3 {
    let firmness = |up: Vec3| {
        let (east, north) = up.any_orthonormal_pair();
        let tilts = (0..8).map(|spoke| Vec2::from_angle(0.785 * spoke as f32) * 0.15);
        let lowest = tilts
            .map(|tilt| height_on(points, (up + east * tilt.x + north * tilt.y).normalize()))
            .fold(f32::MAX, f32::min);
        lowest - height_on(points, up)
    };
    let firmest =
        |ups: &mut dyn Iterator<Item = Vec3>| ups.map(|up| (firmness(up), up)).max_by(|a, b| a.0.total_cmp(&b.0));
    let in_file = firmest(&mut [Vec3::Y, Vec3::Z].into_iter().filter(|&up| settle(points, up).dot(up) > 0.99));
    let any = || firmest(&mut Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).map(|start| settle(points, start)));
    in_file.or_else(any).map_or(Vec3::Y, |best| best.1)
}

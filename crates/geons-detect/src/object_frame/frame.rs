//! The frame, and the geometry that its estimators share.

use geons_shapes::OrientedPoint;
use geons_surface::statistics::quantile;
use glam::{Affine3A, Mat3, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// What the share of the normals that a box's sides explain counts for, beside the logarithm of its footprint's area.
const SIDE_WEIGHT: f32 = 8.0;
/// A box or a solid of revolution must explain this share of the sides.
pub(super) const EXPLAINED: f32 = 0.6;

/// How an object is built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Geometry {
    /// A cuboid.
    Box,
    /// A sphere.
    Ball,
    /// A solid of revolution about +Y.
    Revolution,
    /// The same, with a handle or a nose along +X.
    Handled,
    /// None of these.
    Free,
}

/// What is known of which way is up.
#[derive(Clone, Copy)]
pub(crate) enum Upright {
    /// Gravity is known.
    Along(Vec3),
    /// One view from here, by a camera that looked somewhat down with its y axis towards the floor.
    SeenFrom(Vec3),
    /// A complete model, whose file has +Y or +Z up, or neither.
    InFile,
}

/// An object's own axes and its whole box.
#[derive(Clone, Copy, Debug)]
pub struct ObjectFrame {
    /// Rigid, from the middle of the whole box.
    pub scan_from_object: Affine3A,
    /// The sides of that box.
    pub size: Vec3,
    /// What tells how its hidden side looks.
    pub geometry: Geometry,
}

impl ObjectFrame {
    /// The box round `points`, but for a few strays.
    pub(super) fn round(points: &[OrientedPoint], rotation: Quat, geometry: Geometry) -> Self {
        let ends = |share: f32| {
            let along = |axis: Vec3| points.iter().map(|point| point.position.dot(rotation * axis)).collect::<Vec<_>>();
            Vec3::from_array(Vec3::AXES.map(|axis| quantile(&mut along(axis), share).unwrap_or(0.0)))
        };
        let (low, high) = (ends(0.002), ends(0.998));
        let size = (high - low).max(Vec3::splat(0.02 * low.distance(high) + 1e-9));
        Self {
            scan_from_object: Affine3A::from_rotation_translation(rotation, rotation * low.midpoint(high)),
            size,
            geometry,
        }
    }
}

/// The frame with `up` as +Y in which the points' footprint has the smallest box, its longer side along X.
/// Those `normals` that face sideways turn it towards themselves.
pub(crate) fn squared_up(points: &[Vec3], normals: &[Vec3], up: Vec3) -> Quat {
    let (east, north) = up.any_orthonormal_pair();
    let flat: Vec<Vec2> = points.iter().map(|point| Vec2::new(point.dot(east), point.dot(north))).collect();
    let sides = |angle: f32| {
        let turn = Vec2::from_angle(-angle);
        let bounds = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        let (low, high) =
            flat.iter().map(|&point| turn.rotate(point)).fold(bounds, |(low, high), p| (low.min(p), high.max(p)));
        high - low
    };
    // Four times its heading is the same for all four sides.
    let sideways = normals.iter().map(|normal| Vec2::new(normal.dot(east), normal.dot(north)));
    let headings = sideways.filter(|normal| normal.length_squared() > 0.7).map(Vec2::to_angle);
    let faces = headings.map(|angle| Vec2::from_angle(4.0 * angle)).sum::<Vec2>() / normals.len().max(1) as f32;
    let agreement = |angle: f32| faces.dot(Vec2::from_angle(4.0 * angle));
    let smallest = |angles: &mut dyn Iterator<Item = f32>| {
        angles
            .map(|angle| (sides(angle).element_product() * (-SIDE_WEIGHT * agreement(angle)).exp(), angle))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(0.0, |best| best.1)
    };
    let rough = smallest(&mut (0..18).map(|step| (5.0 * step as f32).to_radians()));
    let angle = smallest(&mut (-5..=5).map(|step| rough + (0.5 * step as f32).to_radians()));
    let x = if sides(angle).x >= sides(angle).y { Vec2::from_angle(angle) } else { Vec2::from_angle(angle).perp() };
    rotation_from_axes(east * x.x + north * x.y, up)
}

/// The rotation that takes +Y to the unit vector `y`, and +X as near to `x` as it can.
pub fn rotation_from_axes(x: Vec3, y: Vec3) -> Quat {
    let x = x.reject_from_normalized(y).try_normalize().unwrap_or_else(|| y.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))).normalize()
}

/// The share of the sides that a build explains, its frame, the build, and a point on its axis.
pub(super) type Hypothesis = (f32, Quat, Geometry, Vec3);

/// The share of the points that do not face along `axis` for which `is_explained` holds. A top alone suits any
/// build, so it counts little, and `None` is given where it is all there is.
pub(super) fn share_of_sides(
    points: &[OrientedPoint],
    axis: Vec3,
    is_explained: impl Fn(&OrientedPoint) -> bool,
) -> Option<f32> {
    let weight = |point: &OrientedPoint| if point.normal.dot(axis).abs() < 0.9 { 1.0 } else { 0.15 };
    let sides = points.iter().filter(|point| weight(point) == 1.0).count();
    let explained: f32 = points.iter().filter(|point| is_explained(point)).map(weight).sum();
    (20 * sides > points.len()).then(|| explained / points.iter().map(weight).sum::<f32>())
}

use std::f32::consts::PI;

use geons_shapes::OrientedPoint;
use geons_surface::statistics::spread;
use glam::{Affine3A, Mat3, Quat, Vec3};

use crate::object_frame::squared_up;

/// The box round a candidate's points that stands square to gravity. Its +X is its longer level side, and its +Z the
/// side that was seen.
pub(super) struct UprightBox {
    pub rotation: Quat,
    pub center: Vec3,
    pub size: Vec3,
    /// In the box's frame.
    pub points: Vec<OrientedPoint>,
}

impl UprightBox {
    /// Round `points`, of which there must be some. No side is shorter than `least`.
    pub fn round(points: &[OrientedPoint], up: Vec3, least: f32) -> Self {
        let middle = points.iter().map(|point| point.position).sum::<Vec3>() / points.len() as f32;
        let some: Vec<Vec3> = spread(points, 64).map(|point| point.position - middle).collect();
        let rotation = squared_up(&some, &[], up);
        let facing: Vec3 = points.iter().map(|point| point.normal).sum();
        let rotation =
            if facing.dot(rotation * Vec3::Z) < 0.0 { rotation * Quat::from_rotation_y(PI) } else { rotation };
        let inverse = Mat3::from_quat(rotation.inverse());
        let mut points: Vec<OrientedPoint> = points
            .iter()
            .map(|point| OrientedPoint {
                position: inverse * (point.position - middle),
                normal: inverse * point.normal,
            })
            .collect();
        let (low, high) =
            points.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), p| (low.min(p.position), high.max(p.position)));
        points.iter_mut().for_each(|point| point.position -= low.midpoint(high));
        Self {
            rotation,
            center: middle + rotation * low.midpoint(high),
            size: (high - low).max(Vec3::splat(least)),
            points,
        }
    }

    pub fn scene_from_box(&self) -> Affine3A {
        Affine3A::from_rotation_translation(self.rotation, self.center)
    }
}

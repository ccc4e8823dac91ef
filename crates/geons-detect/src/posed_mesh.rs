//! Which of a scan's points lie on an exact part.

use std::sync::Arc;

use geons_exact::ExactPart;
use geons_shapes::OrientedPoint;
use geons_surface::statistics::spread;
use glam::{Affine3A, Vec3};

/// An exact part where it was found.
#[derive(Clone, Debug)]
pub struct PosedMesh {
    /// In metres.
    pub part: Arc<ExactPart>,
    /// It gives offsets from the scan's origin, in the scan's unit.
    pub scan_from_part: Affine3A,
    /// In metres: a point that is nearer to its surface is on it.
    pub(crate) reach: f32,
    /// Where the sensor stood in its frame, if the scan is one view.
    pub(crate) eye: Option<Vec3>,
}

impl PosedMesh {
    /// A function that says whether a point of the scan lies on it.
    pub(crate) fn holds(&self) -> impl Fn(Vec3) -> bool {
        let (part_from_scan, half) = (self.scan_from_part.inverse(), self.part.size / 2.0 + self.reach);
        move |point| {
            let place = part_from_scan.transform_point3(point);
            place.abs().cmplt(half).all() && self.part.holds(place, self.reach, self.eye)
        }
    }

    /// Whether so many of `points` lie on it that they cannot be another object's.
    pub(crate) fn holds_much_of(&self, points: &[OrientedPoint]) -> bool {
        let (holds, some) = (self.holds(), spread(points, 100));
        5 * some.clone().filter(|point| holds(point.position)).count() > 2 * some.len()
    }
}

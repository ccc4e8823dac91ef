//! Where an object's faces end. Nothing else shows a slide along them, as of a box of which two faces are in sight.

use std::f32::consts::TAU;

use geons_shapes::OrientedPoint;
use geons_surface::PixelMap;
use geons_surface::statistics::spread;
use glam::{Affine3A, Quat, Vec3};

use super::alignment::{Verdict, judge};

/// The least cosine between a face's normal and the ray. At a slant, a sensor loses the face before its edge.
const FACING: f32 = 0.5;
/// In tolerances: the least drop behind an edge.
const DROP: f32 = 2.0;
/// In tolerances: how far a face must be flat before its edge. A curved side's outline moves over it as it turns.
const FLAT: f32 = 6.0;
/// A direction is open if the mean square of the normals along it is under this.
const OPEN: f32 = 0.1;
const MOST_EDGES: usize = 100;
/// The most steps of a walk across an edge.
const STEPS: f32 = 12.0;

/// A place where a face ends, in its object's frame.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// With the face's normal.
    pub point: OrientedPoint,
    /// In the face, and out of it.
    pub outward: Vec3,
}

impl Edge {
    /// Those that `frame` shows within `reach` of the visible `points` of a body in this pose, and that lie across a
    /// direction which those leave open. Sensors shift edges, so the faces decide the rest.
    pub fn all_near(
        frame: &PixelMap,
        pose: &Affine3A,
        points: &[OrientedPoint],
        reach: f32,
        tolerance: f32,
    ) -> Vec<Self> {
        let facing =
            |way: Vec3| points.iter().map(|point| point.normal.dot(way).powi(2)).sum::<f32>() / points.len() as f32;
        let nearest = |&point: &OrientedPoint| {
            let first = point.normal.any_orthonormal_vector();
            let ways =
                (0..8u8).map(|eighth| Quat::from_axis_angle(point.normal, TAU * f32::from(eighth) / 8.0) * first);
            let ends = ways.filter_map(|outward| {
                Some((Self { point, outward }.offset(frame, pose, [0.0, reach], tolerance)?, outward))
            });
            let (offset, outward) = ends.min_by(|a, b| a.0.total_cmp(&b.0))?;
            let at = |offset: f32| OrientedPoint { position: point.position + outward * offset, ..point };
            let is_flat = matches!(judge(frame, pose, &at(-FLAT * tolerance), tolerance), Verdict::Agrees(_));
            (is_flat && facing(outward) < OPEN).then_some(Self { point: at(offset), outward })
        };
        spread(&points.iter().filter_map(nearest).collect::<Vec<_>>(), MOST_EDGES).copied().collect()
    }

    /// How far outward, between two offsets, `frame` shows the face to end. `None` unless it ends in a drop or in no reading.
    pub fn offset(&self, frame: &PixelMap, pose: &Affine3A, [from, to]: [f32; 2], tolerance: f32) -> Option<f32> {
        let at = |offset: f32| OrientedPoint { position: self.point.position + self.outward * offset, ..self.point };
        let place = |offset: f32| pose.transform_point3(at(offset).position);
        let to_eye = (frame.eye - place(0.0)).normalize_or_zero();
        (pose.transform_vector3(self.point.normal).dot(to_eye) > FACING).then_some(())?;
        let is_on_face = |offset: f32| matches!(judge(frame, pose, &at(offset), tolerance), Verdict::Agrees(_));
        (is_on_face(from) && !is_on_face(to)).then_some(())?;
        let step = (0.7 * frame.pixel_width_at(place(0.0))).max((to - from) / STEPS);
        let past = (1..).map(|steps| from + step * steps as f32).find(|&offset| offset >= to || !is_on_face(offset))?;
        // A sensor blurs the drop over a few pixels.
        let beyond = place(past + 2.0 * frame.pixel_width_at(place(0.0)));
        let seen = frame.point_of(frame.camera.pixel_at(frame.project(beyond))?);
        seen.is_none_or(|seen| (beyond - seen).dot(to_eye) > DROP * tolerance).then_some(past - step / 2.0)
    }
}

//! Iterative closest points along the camera's rays: the surface to its tangent planes, and the contour to the edges.

use geons_shapes::OrientedPoint;
use geons_surface::NormalEquations;
use glam::{Affine3A, Vec3A};

use crate::frame::Frame;
use crate::outline::{Border, Profile};
use crate::part::{Aspect, Mark};

/// A surface whose normal's cosine to the ray is under this is not measured well.
pub(crate) const GRAZING: f32 = 0.2;
/// The contour's usual say. Sensors shift edges, so the surface should decide where it can.
const CONTOUR_WEIGHT: f32 = 0.25;

/// The say of a point on the rim, which sensors round off.
const RIM_WEIGHT: f32 = 0.4;

/// A point of a posed part, and what was seen along its ray.
pub(crate) struct Probe {
    pub place: Vec3A,
    pub normal: Vec3A,
    /// Between the normal and the way to the camera.
    pub cosine: f32,
    /// `None` outside the image.
    pub pixel: Option<(usize, usize)>,
    /// How far before the point the frame has its surface, along the ray; NaN where it has none.
    pub lead: f32,
}

impl Probe {
    #[inline(always)]
    pub fn new(frame: &Frame, pose: &Affine3A, point: &OrientedPoint) -> Self {
        let (place, normal) =
            (pose.transform_point3a(point.position.into()), pose.transform_vector3a(point.normal.into()));
        let (image, range) = (&frame.image, place.length());
        let pixel = image.pixel_at(image.project(place)).filter(|_| place.z > 0.0);
        let depth = pixel.map_or(f32::NAN, |(x, y)| image.depths[y * image.width + x]);
        Self { place, normal, cosine: -normal.dot(place) / range, pixel, lead: (1.0 - depth / place.z) * range }
    }

    /// About the distance between the two surfaces: positive where the seen one is in front.
    #[inline(always)]
    pub fn gap(&self) -> f32 {
        self.lead * self.cosine.max(0.35)
    }
}

/// Some of an aspect's points.
#[derive(Clone, Copy)]
pub(crate) struct Points<'a> {
    pub surface: &'a [OrientedPoint],
    /// As in the aspect.
    pub marks: &'a [Mark],
    pub contour: &'a [OrientedPoint],
    /// The contour's say beside the surface's.
    pub contour_weight: f32,
}

impl Aspect {
    /// At most this many of its surface and of its contour.
    pub(crate) fn first(&self, surface: usize, contour: usize) -> Points<'_> {
        Points {
            marks: &self.marks,
            contour_weight: CONTOUR_WEIGHT,
            surface: &self.surface[..surface.min(self.surface.len())],
            contour: &self.contour[..contour.min(self.contour.len())],
        }
    }
}

/// `pose` after one step, and how far that moved it. What lies farther than `reach` from the frame has no say, but
/// edges are looked for at least as far as `blur`.
pub(crate) fn step(
    frame: &Frame,
    points: Points,
    pose: Affine3A,
    diameter: f32,
    [reach, blur]: [f32; 2],
) -> (Affine3A, f32) {
    let (mut equations, per_reach) = (NormalEquations::new(0.4 * diameter), reach.recip());
    for (point, mark) in points.surface.iter().zip(points.marks) {
        let probe = Probe::new(frame, &pose, point);
        // Tukey's weight. A point with no say is added too, which is quicker than a branch that cannot be predicted.
        let nearness = (1.0 - (probe.gap() * per_reach).powi(2)).max(0.0);
        let trust = f32::from(probe.cosine > GRAZING) * [1.0, RIM_WEIGHT][usize::from(mark.is_rim)];
        let distance = (probe.lead * probe.cosine).max(-reach).min(reach);
        equations.add(probe.place - pose.translation, probe.normal, distance, nearness * nearness * trust);
    }
    let (say, sideways) =
        (points.contour_weight * points.surface.len() as f32 / points.contour.len() as f32, blur.max(1.5 * reach));
    for point in points.contour {
        let (place, outward) =
            (pose.transform_point3a(point.position.into()), pose.transform_vector3a(point.normal.into()));
        let (offset, trust) = match Profile::across(frame, place, outward, sideways).edge() {
            Some(Border::Edge(offset, gap)) => (offset, 1.0 / (1.0 + gap * per_reach)),
            Some(Border::Soft(offset)) => (offset, 0.7),
            Some(Border::Void(offset)) => (offset, 0.3),
            _ => continue,
        };
        equations.add(place - pose.translation, outward, offset, say * trust / (1.0 + (offset / sideways).powi(2)));
    }
    equations.step(pose, 0.003)
}

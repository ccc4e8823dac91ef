//! One frame as a depth map, whatever form it came in, so that the point behind a pixel is one lookup.

use geons_scan::Scan;
use geons_surface::statistics::spread;
use geons_surface::{Canvas, View};
use glam::{Vec2, Vec3};

/// The map has a pixel for about this many of the frame's, so that it has no holes.
const POINTS_A_PIXEL: f32 = 2.5;
/// No more of a large frame is looked at.
const MOST_POINTS: usize = 250_000;

pub(super) struct Frame<'a> {
    /// Measured from the scan's origin, as all here is.
    pub eye: Vec3,
    points: &'a [Vec3],
    canvas: Canvas,
}

impl<'a> Frame<'a> {
    /// `None` if the points lie all round the camera. A frame with no valid point is an empty map.
    pub fn new(scan: &'a Scan) -> Option<Self> {
        let eye = scan.viewpoint_of(0).unwrap_or(-scan.origin.as_vec3());
        // A count that is prime to any image's width, or the points would lie in a few columns.
        let some: Vec<Vec3> = spread(&scan.points, 4099).copied().filter(|p| p.is_finite() && *p != eye).collect();
        let step = if scan.points.len() > MOST_POINTS { scan.points.len().div_ceil(MOST_POINTS) } else { 1 };
        let pixels = (scan.points.len() / step) as f32 / POINTS_A_PIXEL / step as f32;
        let view = if some.is_empty() {
            View { camera_from_scene: Default::default(), focal: 1.0, principal: Vec2::ZERO, width: 0, height: 0 }
        } else {
            View::round(eye, some.iter().copied(), |sides| (pixels / sides.element_product()).sqrt())?
        };
        let mut canvas = Canvas::new(view);
        for (index, &point) in scan.points.iter().enumerate().step_by(step) {
            let at = view.project(point);
            if let Some(pixel) = view.pixel_at(at).filter(|&pixel| at.z < canvas.depths[pixel]) {
                (canvas.depths[pixel], canvas.ids[pixel]) = (at.z, index as u32);
            }
        }
        Some(Self { eye, points: &scan.points, canvas })
    }

    /// The point that was seen in the direction of `place`.
    #[inline]
    pub fn seen_towards(&self, place: Vec3) -> Option<Vec3> {
        self.point_at(self.canvas.view.project(place))
    }

    /// Of some points that were seen in directions up to `reach` beside `place`, the nearest to it.
    pub fn nearest_to(&self, place: Vec3, reach: f32) -> Option<Vec3> {
        let at = self.canvas.view.project(place);
        let pixels = reach / self.pixel_width_at(place);
        let ways = [Vec2::X, Vec2::Y, Vec2::new(0.7, 0.7), Vec2::new(0.7, -0.7)];
        let offsets =
            [0.2, -0.2, 0.5, -0.5, 0.9, -0.9].into_iter().flat_map(|share| ways.map(|way| way * share * pixels));
        let seen = offsets.filter_map(|offset| self.point_at(at + offset.extend(0.0)));
        seen.min_by(|a, b| a.distance_squared(place).total_cmp(&b.distance_squared(place)))
    }

    pub fn pixel_width_at(&self, place: Vec3) -> f32 {
        place.distance(self.eye) / self.canvas.view.focal
    }

    #[inline]
    fn point_at(&self, at: Vec3) -> Option<Vec3> {
        let pixel = self.canvas.view.pixel_at(at).filter(|&pixel| self.canvas.depths[pixel].is_finite())?;
        Some(self.points[self.canvas.ids[pixel] as usize])
    }
}

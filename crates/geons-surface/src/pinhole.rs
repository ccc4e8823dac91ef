//! The camera of one frame, whose pixels need not be square.

use geons_scan::{Grid, Scan};
use glam::{Affine3A, DVec2, Vec2, Vec3A};

use crate::View;
use crate::statistics::spread;

/// It has x right, y down and z forward. Pixel (0, 0) is the centre of the top left pixel.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pinhole {
    /// Rigid. It takes offsets from the scan's origin.
    pub camera_from_scan: Affine3A,
    /// In pixels.
    pub focal: Vec2,
    /// Where the optical axis meets the image, in pixels.
    pub principal: Vec2,
    /// Pixels in a row.
    pub width: usize,
    /// Rows.
    pub height: usize,
}

impl Pinhole {
    /// That of an organised scan, if it is in its camera's frame and a pinhole explains it to half a pixel. It is
    /// fitted to one pixel in `step`, by least squares.
    pub fn of_grid(scan: &Scan, step: usize) -> Option<Self> {
        let (grid @ Grid { width, height }, eye) = (scan.grid?, scan.sole_viewpoint()?);
        let seen = scan.points.iter().enumerate().step_by(step);
        let seen: Vec<(DVec2, DVec2)> = (seen.map(|(index, &point)| (grid.pixel(index), point - eye)))
            .filter(|(_, point)| point.is_finite())
            .map(|((x, y), point)| ((point.truncate() / point.z).as_dvec2(), DVec2::new(x as f64, y as f64)))
            .collect();
        let mean = |value: &dyn Fn(DVec2, DVec2) -> DVec2| {
            seen.iter().map(|&(slope, pixel)| value(slope, pixel)).sum::<DVec2>() / seen.len() as f64
        };
        let (middle_slope, middle_pixel) = (mean(&|slope, _| slope), mean(&|_, pixel| pixel));
        let focal =
            mean(&|slope, pixel| (slope - middle_slope) * pixel) / mean(&|slope, _| (slope - middle_slope) * slope);
        let principal = middle_pixel - focal * middle_slope;
        let fits = spread(&seen, 512).all(|&(slope, pixel)| (slope * focal + principal).abs_diff_eq(pixel, 0.5));
        let is_ahead = spread(&scan.points, 1021).all(|point| point.z > eye.z || !point.is_finite());
        (fits && is_ahead && focal.cmpgt(DVec2::ZERO).all() && scan.points.len() == width * height).then(|| Self {
            camera_from_scan: Affine3A::from_translation(-eye),
            focal: focal.as_vec2(),
            principal: principal.as_vec2(),
            width,
            height,
        })
    }

    /// The same camera with one pixel for each `factor` × `factor` of its own.
    pub fn binned(&self, factor: usize) -> Self {
        let (focal, principal) = (self.focal / factor as f32, (self.principal + 0.5) / factor as f32 - 0.5);
        Self { focal, principal, width: self.width.div_ceil(factor), height: self.height.div_ceil(factor), ..*self }
    }

    /// Where a point in the camera's frame falls, in pixels; NaN if it is behind the camera.
    #[inline(always)]
    pub fn project(&self, point: Vec3A) -> Vec2 {
        let nearness = if point.z > 0.0 { point.z.recip() } else { f32::NAN };
        Vec2::new(point.x, point.y) * nearness * self.focal + self.principal
    }

    /// The index of the pixel at a place, if it is in the image.
    #[inline(always)]
    pub fn pixel_at(&self, at: Vec2) -> Option<usize> {
        // One is added first, since a cast rounds towards zero.
        let [x, y] = [at.x, at.y].map(|along| ((along + 1.5) as i32 as usize).wrapping_sub(1));
        (x < self.width && y < self.height).then(|| y * self.width + x)
    }

    /// Half the width and half the height that it takes in at a depth of 1, to the farther edge.
    pub fn half_sides(&self) -> Vec2 {
        (self.principal + 0.5).max(Vec2::new(self.width as f32, self.height as f32) - 0.5 - self.principal) / self.focal
    }

    /// Whether any of a ball in the camera's frame may be in view.
    pub fn may_see(&self, center: Vec3A, radius: f32) -> bool {
        let half = self.half_sides();
        let beside = Vec2::new(center.x, center.y).abs() - half * center.z;
        center.z > -radius && (beside * beside.abs()).cmplt((half * half + 1.0) * radius * radius).all()
    }

    /// The width of a pixel at this depth.
    #[inline(always)]
    pub fn pixel_width(&self, depth: f32) -> f32 {
        2.0 * depth / self.focal.element_sum()
    }
}

impl From<View> for Pinhole {
    fn from(View { camera_from_scene, focal, principal, width, height }: View) -> Self {
        Self { camera_from_scan: camera_from_scene, focal: Vec2::splat(focal), principal, width, height }
    }
}

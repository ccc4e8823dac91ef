//! A depth map in a pinhole camera, so that what was seen along a ray is one lookup.

use geons_scan::Scan;
use geons_surface::{Canvas, Pinhole, View};
use glam::{Affine3A, Vec2, Vec3, Vec3A};

/// Points that lie within this many pixels' widths behind the nearest are on its surface.
const SURFACE_PIXELS: f32 = 5.0;

/// Depths along the optical axis, row by row. Its camera has x right, y down and z forward.
#[derive(Clone, Debug)]
pub struct RangeImage {
    /// Rigid. It gives offsets from the scan's origin.
    pub scan_from_camera: Affine3A,
    pub(crate) focal: Vec2,
    pub(crate) principal: Vec2,
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// NaN where nothing was seen.
    pub(crate) depths: Vec<f32>,
}

impl RangeImage {
    /// The image of an organised scan, if it is in its camera's frame and a pinhole explains it to half a pixel.
    pub fn of_grid(scan: &Scan) -> Option<Self> {
        // A step that is prime to any usual width, or the pixels would lie in a few columns.
        let step = if scan.points.len() > 50_000 { 101 } else { 1 };
        let (Pinhole { focal, principal, width, height, .. }, eye) =
            (Pinhole::of_grid(scan, step)?, scan.sole_viewpoint()?);
        let depths = scan.points.iter().map(|point| point.z - eye.z).collect();
        Some(Self { scan_from_camera: Affine3A::from_translation(eye), focal, principal, width, height, depths })
    }

    /// What was drawn on a canvas.
    pub fn of_canvas(Canvas { view, mut depths, .. }: Canvas) -> Self {
        depths.iter_mut().filter(|depth| depth.is_infinite()).for_each(|depth| *depth = f32::NAN);
        let View { camera_from_scene, focal, principal, width, height } = view;
        Self {
            scan_from_camera: camera_from_scene.inverse(),
            focal: Vec2::splat(focal),
            principal,
            width,
            height,
            depths,
        }
    }

    /// What `view` sees of a cloud whose points lie no more than about a pixel apart. A pixel has the mean depth of
    /// its points on the nearest surface.
    pub fn of_points(points: &[Vec3], view: View) -> Self {
        let (mut front, across) = (Canvas::new(view), [1, view.width, view.width + 1, view.width - 1]);
        points.iter().for_each(|&point| front.square(point, 0.5, 0));
        // Nothing may show through a gap between near points, but an outline must not grow either.
        let nearest = front.depths.clone();
        for (pixel, depth) in front.depths.iter_mut().enumerate() {
            let at = |other: usize| nearest.get(other).copied().unwrap_or(f32::INFINITY);
            let closed = across.map(|step| at(pixel + step).max(at(pixel.wrapping_sub(step))));
            *depth = closed.into_iter().fold(*depth, f32::min);
        }
        let is_in_front =
            |pixel: usize, depth: f32| (depth - front.depths[pixel]).abs() < SURFACE_PIXELS * depth / view.focal;
        let mut sums = vec![Vec2::ZERO; front.depths.len()];
        for at in points.iter().map(|&point| view.project(point)) {
            view.pixel_at(at)
                .filter(|&pixel| is_in_front(pixel, at.z))
                .into_iter()
                .for_each(|pixel| sums[pixel] += Vec2::new(at.z, 1.0));
        }
        let own = |pixel: usize| sums.get(pixel).map(|sum| sum.x / sum.y).filter(|depth| !depth.is_nan());
        let between = |pixel: usize| {
            across.into_iter().find_map(|step| {
                let both = [own(pixel + step)?, own(pixel.wrapping_sub(step))?];
                both.iter().all(|&depth| is_in_front(pixel, depth)).then(|| both[0].midpoint(both[1]))
            })
        };
        let depths = (0..sums.len()).map(|pixel| own(pixel).or_else(|| between(pixel)).unwrap_or(f32::NAN)).collect();
        Self::of_canvas(Canvas { view, depths, ids: Vec::new() })
    }

    /// Where a point in the camera's frame falls, in pixels.
    #[inline(always)]
    pub(crate) fn project(&self, point: Vec3A) -> Vec2 {
        Vec2::new(point.x, point.y) * point.z.recip() * self.focal + self.principal
    }

    /// The column and row at a place, if it is in the image.
    #[inline(always)]
    pub(crate) fn pixel_at(&self, at: Vec2) -> Option<(usize, usize)> {
        // One is added first, since a cast rounds towards zero.
        let [x, y] = [at.x, at.y].map(|along| ((along + 1.5) as i32 as usize).wrapping_sub(1));
        (x < self.width && y < self.height).then_some((x, y))
    }

    /// NaN where nothing was seen, and outside the image.
    #[inline(always)]
    pub(crate) fn depth_at(&self, at: Vec2) -> f32 {
        self.pixel_at(at).map_or(f32::NAN, |(x, y)| self.depths[y * self.width + x])
    }

    /// The point at this place and depth.
    #[inline(always)]
    pub(crate) fn unproject(&self, at: Vec2, depth: f32) -> Vec3A {
        Vec3A::from(((at - self.principal) / self.focal).extend(1.0)) * depth
    }

    /// What was seen at the pixel nearest to a place.
    #[inline(always)]
    pub(crate) fn point_at(&self, at: Vec2) -> Vec3A {
        self.unproject(at, self.depth_at(at))
    }

    /// The width of a pixel at this depth.
    #[inline(always)]
    pub(crate) fn pixel_width(&self, depth: f32) -> f32 {
        2.0 * depth / self.focal.element_sum()
    }

    /// The plane through those of 5 × 5 pixels, `step` apart about `at`, whose depths are within `reach` of the middle
    /// one's. `None` if they are fewer than `fewest`.
    pub(crate) fn plane_about(&self, at: Vec2, step: f32, reach: f32, fewest: f32) -> Option<LocalPlane> {
        // One over the depth is linear across the image of a plane.
        let (middle, mut squares) = (self.depth_at(at), 0.0);
        let (mut normal_matrix, mut sums) = ([Vec3A::ZERO; 3], Vec3A::ZERO);
        for tap in (0..25).map(|index| Vec3A::new((index % 5 - 2) as f32, (index / 5 - 2) as f32, 1.0)) {
            let depth = self.depth_at(at + Vec2::new(tap.x, tap.y) * step);
            if (depth - middle).abs() < reach {
                let nearness = (middle - depth) / depth;
                normal_matrix =
                    [normal_matrix[0] + tap * tap.x, normal_matrix[1] + tap * tap.y, normal_matrix[2] + tap];
                (sums, squares) = (sums + tap * nearness, squares + nearness * nearness);
            }
        }
        let (count, matrix) =
            (normal_matrix[2].z, glam::Mat3A::from_cols(normal_matrix[0], normal_matrix[1], normal_matrix[2]));
        if count < fewest || matrix.determinant() < 1.0 {
            return None;
        }
        let fit = matrix.inverse() * sums;
        let slopes = Vec2::new(fit.x, fit.y) / step;
        let away = (slopes * self.focal).extend(1.0 + fit.z - slopes.dot(at - self.principal));
        Some(LocalPlane {
            position: self.unproject(at, middle / (1.0 + fit.z)).into(),
            normal: -away.try_normalize()?,
            deviation: middle * ((squares - fit.dot(sums)).max(0.0) / (count - 3.0)).sqrt(),
        })
    }
}

/// A small piece of a [`RangeImage`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct LocalPlane {
    pub position: Vec3,
    /// Towards the camera.
    pub normal: Vec3,
    /// Of the depths about it.
    pub deviation: f32,
}

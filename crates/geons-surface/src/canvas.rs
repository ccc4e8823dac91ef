//! The one renderer: a depth buffer that remembers what each pixel shows.

use geons_scan::Frustum;
use glam::{Affine3A, Mat3, Vec2, Vec3};

/// A pinhole camera: x right, y down, z forward. Pixel (0, 0) is the centre of the top left pixel.
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// Rigid.
    pub camera_from_scene: Affine3A,
    /// In pixels.
    pub focal: f32,
    /// Where the optical axis meets the image, in pixels.
    pub principal: Vec2,
    /// Pixels in a row.
    pub width: usize,
    /// Rows.
    pub height: usize,
}

impl View {
    /// The frame of a camera at `eye` that looks along `forward`, with `up` towards the top of its image.
    pub fn aim(eye: Vec3, forward: Vec3, up: Vec3) -> Affine3A {
        let forward = forward.normalize_or(Vec3::Z);
        let right = forward.cross(up).try_normalize().unwrap_or_else(|| forward.any_orthonormal_vector());
        Affine3A::from_mat3_translation(Mat3::from_cols(right, forward.cross(right), forward), eye).inverse()
    }

    /// A camera at `eye` that just takes in `points`; `None` if none can. `focal_for` is given its sides at a focal
    /// length of 1.
    pub fn round(
        eye: Vec3,
        points: impl Iterator<Item = Vec3> + Clone,
        focal_for: impl Fn(Vec2) -> f32,
    ) -> Option<Self> {
        let ahead: Vec3 = points.clone().map(|point| (point - eye).normalize_or_zero()).sum();
        let camera_from_scene = Self::aim(eye, ahead, Vec3::NEG_Y);
        let unit = Self { camera_from_scene, focal: 1.0, principal: Vec2::ZERO, width: 0, height: 0 };
        let (mut low, mut high) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        for at in points.map(|point| unit.project(point)) {
            (at.z > 0.0 && at.truncate().length() < 3.0).then_some(())?;
            (low, high) = (low.min(at.truncate() - 0.02), high.max(at.truncate() + 0.02));
        }
        let focal = focal_for(high - low);
        let size = ((high - low) * focal).as_uvec2() + 1;
        Some(Self { focal, principal: -low * focal, width: size.x as usize, height: size.y as usize, ..unit })
    }

    /// The camera of a frustum, with this focal length.
    pub fn of_frustum(frustum: &Frustum, focal: f32) -> Self {
        let camera_from_scene = Affine3A::from_rotation_translation(frustum.rotation, frustum.viewpoint).inverse();
        let principal = frustum.half_sides * focal;
        let size = (2.0 * principal).as_uvec2() + 1;
        Self { camera_from_scene, focal, principal, width: size.x as usize, height: size.y as usize }
    }

    /// The pixel's x and y, and the depth.
    #[inline]
    pub fn project(&self, point: Vec3) -> Vec3 {
        let point = self.camera_from_scene.transform_point3(point);
        (point.truncate() * (self.focal / point.z) + self.principal).extend(point.z)
    }

    /// The index of the pixel that a [projected](Self::project) point falls in, if it is in view.
    #[inline]
    pub fn pixel_at(&self, at: Vec3) -> Option<usize> {
        let (x, y) = ((at.x + 0.5) as u32 as usize, (at.y + 0.5) as u32 as usize);
        (at.cmpge(Vec3::ZERO).all() && x < self.width && y < self.height).then(|| y * self.width + x)
    }

    /// The point at depth 1 that a pixel sees, in the camera's frame.
    #[inline]
    pub fn ray(&self, pixel: usize) -> Vec3 {
        ((Vec2::new((pixel % self.width) as f32, (pixel / self.width) as f32) - self.principal) / self.focal)
            .extend(1.0)
    }
}

/// What a [`View`] sees, row by row.
#[derive(Clone, Debug)]
pub struct Canvas {
    /// The camera.
    pub view: View,
    /// Along the optical axis; infinite where nothing was drawn.
    pub depths: Vec<f32>,
    /// The number that the nearest thing was drawn with.
    pub ids: Vec<u32>,
}

impl Canvas {
    /// An empty one.
    pub fn new(view: View) -> Self {
        let pixels = view.width * view.height;
        Self { view, depths: vec![f32::INFINITY; pixels], ids: vec![0; pixels] }
    }

    /// Draws a point as a square that reaches `radius` pixels each way.
    pub fn square(&mut self, point: Vec3, radius: f32, id: u32) {
        let at = self.view.project(point);
        self.fill(at.truncate() - radius, at.truncate() + radius, id, |_| at.z);
    }

    /// Draws a point as a disc of `radius` pixels, domed so that overlapping ones part half-way between them.
    pub fn disc(&mut self, point: Vec3, radius: f32, id: u32) {
        let at = self.view.project(point);
        let rise = 2.0 * at.z / (self.view.focal * radius);
        self.fill(at.truncate() - radius, at.truncate() + radius, id, |pixel| {
            let squared = pixel.distance_squared(at.truncate());
            if squared <= radius * radius { at.z + rise * squared } else { f32::NAN }
        });
    }

    /// Draws both sides of each triangle, but for those with a corner behind the camera.
    pub fn mesh(&mut self, corners: &[Vec3], triangles: &[[u32; 3]], id: u32) {
        let projected: Vec<Vec3> = corners.iter().map(|&corner| self.view.project(corner)).collect();
        triangles.iter().for_each(|triangle| self.triangle(triangle.map(|corner| projected[corner as usize]), id));
    }

    /// Draws a triangle whose corners are [projected](View::project).
    #[inline]
    pub fn triangle(&mut self, [a, b, c]: [Vec3; 3], id: u32) {
        if a.z.min(b.z).min(c.z) <= 0.0 {
            return;
        }
        // One over the depth is linear across the image.
        let nearness = Vec3::new(a.z, b.z, c.z).recip();
        let [a, b, c] = [a, b, c].map(Vec3::truncate);
        let per_area = (b - a).perp_dot(c - a).recip();
        self.fill(a.min(b).min(c), a.max(b).max(c), id, |pixel| {
            let (to_a, to_b, to_c) = (a - pixel, b - pixel, c - pixel);
            let shares = Vec3::new(to_b.perp_dot(to_c), to_c.perp_dot(to_a), to_a.perp_dot(to_b)) * per_area;
            if shares.min_element() >= -1e-5 { shares.dot(nearness).recip() } else { f32::NAN }
        });
    }

    /// Offers `depth_at` each pixel between two corners to the buffer.
    #[inline]
    fn fill(&mut self, low: Vec2, high: Vec2, id: u32, depth_at: impl Fn(Vec2) -> f32) {
        let size = Vec2::new(self.view.width as f32, self.view.height as f32);
        let (from, to) = ((low + 0.9999).max(Vec2::ZERO).as_uvec2(), (high + 1.0).min(size).as_uvec2());
        for y in from.y..to.y {
            for x in from.x..to.x {
                let (depth, pixel) =
                    (depth_at(Vec2::new(x as f32, y as f32)), y as usize * self.view.width + x as usize);
                if depth > 0.0 && depth < self.depths[pixel] {
                    (self.depths[pixel], self.ids[pixel]) = (depth, id);
                }
            }
        }
    }
}

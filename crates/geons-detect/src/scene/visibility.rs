use geons_surface::statistics::{median, spread};
use geons_surface::{Canvas, Surface, View};
use glam::{Vec2, Vec3};

/// The most pixels along a side of the depth map.
const WIDEST: f32 = 400.0;

/// What one camera saw: where there is free space, and what it could not see.
#[derive(Clone, Debug)]
pub(crate) struct VisibilityMap {
    pub viewpoint: Vec3,
    /// Towards the middle of what it saw.
    pub ahead: Vec3,
    canvas: Canvas,
}

impl VisibilityMap {
    /// `None` if the surface lies all round `viewpoint`, as a laser scan does.
    pub fn new(surface: &Surface, viewpoint: Vec3) -> Option<Self> {
        let some = spread(&surface.samples, 2048);
        let ahead: Vec3 = some.clone().map(|sample| (sample.position - viewpoint).normalize_or_zero()).sum();
        let pixel = median(some.clone().map(|sample| sample.spacing() / sample.position.distance(viewpoint)))?;
        let focal_for = |sides: Vec2| (1.2 / pixel).min(WIDEST / sides.max_element());
        let mut canvas = Canvas::new(View::round(viewpoint, some.map(|sample| sample.position), focal_for)?);
        let focal = canvas.view.focal;
        for sample in &surface.samples {
            let radius = 0.62 * sample.spacing() * focal / sample.position.distance(viewpoint);
            canvas.square(sample.position, radius.clamp(0.6, 4.0), 0);
        }
        Some(Self { viewpoint, ahead, canvas })
    }

    /// How far behind `point` the surface seen that way lies: positive in free space, negative where the point is
    /// hidden, and NaN where nothing was seen.
    #[inline]
    pub fn clearance(&self, point: Vec3) -> f32 {
        let at = self.canvas.view.project(point);
        let depth = self.canvas.view.pixel_at(at).map_or(f32::INFINITY, |pixel| self.canvas.depths[pixel]);
        if depth.is_finite() { depth - at.z } else { f32::NAN }
    }
}

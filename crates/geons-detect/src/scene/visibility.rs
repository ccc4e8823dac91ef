//! Where there is free space, and what the sensor could not see.

use geons_scan::Frustum;
use geons_surface::statistics::{median, spread};
use geons_surface::{Canvas, Pinhole, Sample, Surface, View};
use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::part::Part;

/// The most pixels along a side of the depth map.
const WIDEST: f32 = 400.0;

/// Successive samples, which lie near each other, that are tested against a view at once.
const RUN: usize = 128;

/// What was seen from each of a scan's views. Each part is judged in the one that saw it best, as if that were the only
/// one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Visibility {
    maps: Vec<VisibilityMap>,
    /// For each part, an index into `maps`. Empty if there is only one.
    map_of_part: Vec<Option<usize>>,
}

impl Visibility {
    /// Of a scan that was seen from one `viewpoint`, or else fused from `views`.
    pub fn new(surface: &Surface, viewpoint: Option<Vec3>, views: &[Frustum], parts: &[Part]) -> Self {
        if let Some(viewpoint) = viewpoint {
            return Self {
                maps: VisibilityMap::new(surface, viewpoint).into_iter().collect(),
                map_of_part: Vec::new(),
            };
        } else if views.is_empty() {
            return Self::default();
        }
        let ball = |run: &'_ [Sample]| {
            let (low, high) = run
                .iter()
                .fold((Vec3::MAX, Vec3::MIN), |(low, high), own| (low.min(own.position), high.max(own.position)));
            (low.midpoint(high), low.distance(high) / 2.0)
        };
        let balls: Vec<(Vec3, f32)> = surface.samples.par_chunks(RUN).map(ball).collect();
        let maps: Vec<VisibilityMap> =
            views.par_iter().filter_map(|view| VisibilityMap::of_view(surface, view, &balls)).collect();
        let best = |part: &Part| {
            let sharpnesses = maps.iter().map(|map| map.sharpness(part)).enumerate().filter(|own| own.1 > 0.0);
            sharpnesses.max_by(|a, b| a.1.total_cmp(&b.1)).map(|best| best.0)
        };
        Self { map_of_part: parts.par_iter().map(best).collect(), maps }
    }

    /// The map of a scan that is one view.
    pub fn sole(&self) -> Option<&VisibilityMap> {
        self.maps.first().filter(|_| self.map_of_part.is_empty())
    }

    /// The map that the part of this index is judged in.
    pub fn of_part(&self, part: usize) -> Option<&VisibilityMap> {
        self.sole().or_else(|| self.maps.get((*self.map_of_part.get(part)?)?))
    }
}

/// What one camera saw.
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
        let view = View::round(viewpoint, some.map(|sample| sample.position), focal_for)?;
        Some(Self::drawn(view, viewpoint, ahead, surface.samples.iter()))
    }

    /// Of one view of a fused scan. `balls` hold the runs of its samples.
    fn of_view(surface: &Surface, view: &Frustum, balls: &[(Vec3, f32)]) -> Option<Self> {
        let (camera, viewpoint) = (Pinhole::from(View::of_frustum(view, WIDEST)), view.viewpoint);
        let may_see = |&(center, radius): &(Vec3, f32)| {
            camera.may_see(camera.camera_from_scan.transform_point3a(center.into()), radius)
        };
        let runs = surface.samples.chunks(RUN).zip(balls).filter(|run| may_see(run.1)).flat_map(|run| run.0);
        let facing: Vec<&Sample> = runs.filter(|sample| sample.normal.dot(viewpoint - sample.position) > 0.0).collect();
        let pixel = median(spread(&facing, 2048).map(|sample| sample.spacing() / sample.position.distance(viewpoint)))?;
        let focal = (1.2 / pixel).min(WIDEST / 2.0 / view.half_sides.max_element());
        Some(Self::drawn(View::of_frustum(view, focal), viewpoint, view.rotation * Vec3::Z, facing.into_iter()))
    }

    fn drawn<'a>(view: View, viewpoint: Vec3, ahead: Vec3, samples: impl Iterator<Item = &'a Sample>) -> Self {
        let mut canvas = Canvas::new(view);
        for sample in samples {
            let radius = 0.62 * sample.spacing() * view.focal / sample.position.distance(viewpoint);
            canvas.square(sample.position, radius.clamp(0.6, 4.0), 0);
        }
        Self { viewpoint, ahead, canvas }
    }

    /// How much of `part` it shows, and from how near.
    fn sharpness(&self, part: &Part) -> f32 {
        let shown = spread(&part.points, 16).filter(|point| self.clearance(point.position) > -4.0 * part.spacing);
        let facing =
            shown.map(|point| point.normal.dot((self.viewpoint - point.position).normalize_or_zero()).max(0.0).sqrt());
        facing.sum::<f32>() / part.center.distance(self.viewpoint)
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

//! Where a scan is looked at from.

use geons_io::{Grid, Scan};
use geons_surface::statistics::{Moments, quantile, spread};
use glam::{Affine3A, DVec2, Vec2, Vec3};

use crate::rods::box_corners;
use crate::{Exhibit, View};

/// A view of the objects if there are any, or else of the whole scan: from the sensor if it saw all at once.
pub(crate) struct Framing {
    pub eye: Vec3,
    pub center: Vec3,
    /// How far the subject reaches from `center`.
    pub radius: f32,
    pub up: Vec3,
    /// Points that must be in sight.
    pub subject: Vec<Vec3>,
}

impl Framing {
    pub fn of(scan: &Scan, exhibit: &Exhibit) -> Self {
        let some: Vec<Vec3> = spread(&scan.points, 8191).copied().filter(|point| point.is_finite()).collect();
        let boxes = exhibit.items.iter().filter_map(|item| item.scan_from_box);
        let corners: Vec<Vec3> =
            boxes.flat_map(|frame| box_corners(frame * Affine3A::from_scale(Vec3::splat(1.3)))).collect();
        // A cloud from photos is in its first camera's frame, and is shown about as that saw it.
        let first = scan.stations.first().map(|station| station.viewpoint);
        let ahead: Vec<Vec3> = some.iter().copied().filter(|point| point.z > 1.2 * point.truncate().length()).collect();
        let is_from_photos = scan.stations.len() > 1 && first == Some(Vec3::ZERO) && 2 * ahead.len() > some.len();
        let scene = if is_from_photos { ahead } else { some.clone() };
        let subject = if corners.is_empty() { scene } else { corners };
        let (low, high) = bulk(&subject);
        let (center, radius) = (low.midpoint(high), (low.distance(high) / 2.0).max(1e-6));

        let sees_all = |eye: &Vec3| subject.iter().all(|&point| (point - eye).angle_between(center - eye) < 1.1);
        if let Some(eye) = first.filter(|eye| (scan.stations.len() == 1 || is_from_photos) && sees_all(eye)) {
            return Self { eye, center, radius, up: exhibit.up.unwrap_or(Vec3::NEG_Y), subject };
        }
        // Most scenes are flattest along their up axis.
        let flattest = || Vec3::AXES[Moments::of(some).axes_about_mean().vectors[0].abs().max_position()];
        let up = exhibit.up.unwrap_or_else(flattest);
        let east = if up.x.abs() < 0.9 { Vec3::X } else { Vec3::Y }.reject_from_normalized(up).normalize();
        let forward = (0.35 * east + 0.7 * up.cross(east) - 0.62 * up).normalize();
        Self { eye: center - forward * 3.6 * radius, center, radius, up, subject }
    }

    /// Zoomed so that the subject fills it.
    pub fn view(&self, width: usize, height: usize) -> View {
        let forward = self.center - self.eye;
        let up = if forward.normalize_or_zero().dot(self.up).abs() < 0.97 { self.up } else { Vec3::NEG_Y };
        let camera_from_scene = View::aim(self.eye, forward, up);
        let unit = View { camera_from_scene, focal: 1.0, principal: Vec2::ZERO, width, height };
        let (low, high) = bulk(&self.subject.iter().map(|&point| unit.project(point)).collect::<Vec<_>>());
        let (low, high, size) = (low.truncate(), high.truncate(), Vec2::new(width as f32, height as f32));
        let focal = 0.9 * (size / (high - low).max(Vec2::splat(1e-3))).min_element();
        View { focal, principal: size / 2.0 - low.midpoint(high) * focal, ..unit }
    }
}

/// The box round all but a few strays.
fn bulk(points: &[Vec3]) -> (Vec3, Vec3) {
    let end = |share: f32| {
        let along = |axis: usize| points.iter().map(|point| point[axis]).collect::<Vec<f32>>();
        Vec3::from_array([0, 1, 2].map(|axis| quantile(&mut along(axis), share).unwrap_or(0.0)))
    };
    (end(0.003), end(0.997))
}

/// The pinhole camera whose pixels the scan's points are, by least squares; `None` if none fits.
pub(crate) fn sensor_view(scan: &Scan) -> Option<View> {
    let Grid { width, height } = scan.grid.filter(|grid| grid.width * grid.height == scan.points.len())?;
    let eye = scan.stations.first()?.viewpoint;
    let sighting = |pixel: usize| {
        let point = (scan.points[pixel] - eye).as_dvec3();
        let at = DVec2::new((pixel % width) as f64, (pixel / width) as f64);
        (point.z > 0.0 && point.is_finite()).then(|| (point.truncate() / point.z, at))
    };
    let sightings: Vec<(DVec2, DVec2)> = (0..width * height).step_by(13).filter_map(sighting).collect();
    let mean = |of: &dyn Fn(DVec2, DVec2) -> DVec2| {
        sightings.iter().map(|&(ray, at)| of(ray, at)).sum::<DVec2>() / sightings.len() as f64
    };
    let (usual_ray, usual_pixel) = (mean(&|ray, _| ray), mean(&|_, at| at));
    let focal = mean(&|ray, at| (ray - usual_ray) * (at - usual_pixel)) / mean(&|ray, _| (ray - usual_ray).powf(2.0));
    let principal = usual_pixel - focal * usual_ray;
    let miss = mean(&|ray, at| (ray * focal + principal - at).abs());
    // Pixels that are not square stretch the camera's frame.
    let stretch = Affine3A::from_scale(Vec3::new(1.0, (focal.y / focal.x) as f32, 1.0));
    (focal.min_element() > 0.0 && miss.length() < 0.02 * width as f64).then(|| View {
        camera_from_scene: stretch * Affine3A::from_translation(-eye),
        focal: focal.x as f32,
        principal: principal.as_vec2(),
        width,
        height,
    })
}

//! Where a scan is looked at from.

use geons_io::{Grid, Scan};
use geons_surface::statistics::{Moments, quantile};
use glam::{Affine3A, DVec2, Vec2, Vec3};

use crate::cutaway::{Cutaway, some_points};
use crate::rods::box_corners;
use crate::{Exhibit, PlaneKind, Prop, View};

/// In radians: how steeply a room is looked down into, and how far from square to its nearest wall. That
/// leaves the wall on the right standing, which faces the lamp.
const ROOM_PITCH: f32 = 0.8;
const ROOM_YAW: f32 = -0.35;

/// A view of the props and of a whole room; or else of the objects, if there are any; or else of the whole scan. It is
/// from the sensor if that saw all at once.
pub(crate) struct Framing {
    pub eye: Vec3,
    pub center: Vec3,
    /// How far the subject reaches from `center`.
    pub radius: f32,
    pub up: Vec3,
    /// Points of the scan that must be in sight, but for a few strays.
    pub points: Vec<Vec3>,
    /// Of boxes that must all be in sight.
    pub corners: Vec<Vec3>,
    /// Set where the scan is of a room.
    pub cutaway: Option<Cutaway>,
}

impl Framing {
    pub fn of(scan: &Scan, exhibit: &Exhibit) -> Self {
        let (some, cutaway) = (some_points(scan), Cutaway::of(scan, exhibit));
        let margin = Affine3A::from_scale(Vec3::splat(if cutaway.is_some() { 1.0 } else { 1.3 }));
        let boxes = exhibit.items.iter().filter_map(|item| item.scan_from_box);
        let mut corners: Vec<Vec3> = boxes.flat_map(|frame| box_corners(frame * margin)).collect();
        // A coarse mesh has few points where its floor ends.
        let floors = exhibit.planes.iter().filter(|plane| plane.kind == PlaneKind::Floor && !scan.triangles.is_empty());
        let is_in_room = |&&corner: &&Vec3| cutaway.as_ref().is_some_and(|room| !room.is_far_outside(corner));
        corners.extend(floors.flat_map(|floor| &floor.outline).filter(is_in_room));
        // A cloud from photos is in its first camera's frame, and is shown about as that saw it.
        let first = scan.stations.first().map(|station| station.viewpoint);
        let ahead: Vec<Vec3> = some.iter().copied().filter(|point| point.z > 1.2 * point.truncate().length()).collect();
        let is_from_photos = scan.stations.len() > 1 && first == Some(Vec3::ZERO) && 2 * ahead.len() > some.len();
        let mut points = if is_from_photos { ahead } else { some.clone() };
        points.retain(|&point| cutaway.as_ref().map_or(corners.is_empty(), |cutaway| !cutaway.is_far_outside(point)));
        points.iter_mut().for_each(|point| *point = cutaway.as_ref().map_or(*point, |room| room.under_lid(*point)));
        corners.extend(exhibit.props.iter().filter_map(Prop::scan_from_box).flat_map(box_corners));
        let (low, high) = bounds(&points, &corners);
        let (center, radius) = (low.midpoint(high), (low.distance(high) / 2.0).max(1e-6));

        let sees_all =
            |eye: &Vec3| points.iter().chain(&corners).all(|&point| (point - eye).angle_between(center - eye) < 1.1);
        if let Some(eye) = first.filter(|eye| (scan.stations.len() == 1 || is_from_photos) && sees_all(eye)) {
            return Self { eye, center, radius, up: exhibit.up.unwrap_or(Vec3::NEG_Y), points, corners, cutaway };
        }
        // Most scenes are flattest along their up axis.
        let flattest = || Vec3::AXES[Moments::of(some.clone()).axes_about_mean().vectors[0].abs().max_position()];
        let up = exhibit.up.unwrap_or_else(flattest);
        let east = if up.x.abs() < 0.9 { Vec3::X } else { Vec3::Y }.reject_from_normalized(up).normalize();
        let eye_for = |forward: Vec3| center - forward.normalize() * 3.6 * radius;
        let Some(room) = &cutaway else {
            let eye = eye_for(0.35 * east + 0.7 * up.cross(east) - 0.62 * up);
            return Self { eye, center, radius, up, points, corners, cutaway };
        };

        // From the side that fills a wide picture, and from which the least is cut away.
        let heading = room.heading().unwrap_or(east).reject_from_normalized(up).normalize_or(east);
        let cuts: Vec<_> = some.iter().map(|&point| room.cuts_at(point)).collect();
        let side = |level: Vec3| {
            let eye = eye_for(level.rotate_axis(up, ROOM_YAW) * ROOM_PITCH.cos() - up * ROOM_PITCH.sin());
            let made = room.made_for(eye);
            let kept = cuts.iter().filter(|&cuts| cuts & made == 0).count() as f32;
            let width = Moments::of(points.iter().map(|point| point.project_onto_normalized(up.cross(level))));
            (kept * width.axes_about_mean().values[2].powf(0.25), eye)
        };
        let sides = [heading, -heading, up.cross(heading), heading.cross(up)].map(side);
        let eye = sides.into_iter().fold(sides[0], |best, side| if side.0 > best.0 { side } else { best }).1;
        Self { eye, center, radius, up, points, corners, cutaway }
    }

    /// Zoomed so that the subject fills it.
    pub fn view(&self, width: usize, height: usize) -> View {
        let forward = self.center - self.eye;
        let up = if forward.normalize_or_zero().dot(self.up).abs() < 0.97 { self.up } else { Vec3::NEG_Y };
        let camera_from_scene = View::aim(self.eye, forward, up);
        let unit = View { camera_from_scene, focal: 1.0, principal: Vec2::ZERO, width, height };
        let projected = |points: &[Vec3]| points.iter().map(|&point| unit.project(point)).collect::<Vec<_>>();
        let (low, high) = bounds(&projected(&self.points), &projected(&self.corners));
        let (low, high, size) = (low.truncate(), high.truncate(), Vec2::new(width as f32, height as f32));
        // The top of a wall has few points, and passes for strays.
        let fill = if self.cutaway.is_some() { 0.86 } else { 0.9 };
        let focal = fill * (size / (high - low).max(Vec2::splat(1e-3))).min_element();
        View { focal, principal: size / 2.0 - low.midpoint(high) * focal, ..unit }
    }
}

/// The box round all of the `corners`, and all but a few strays of the `points`.
fn bounds(points: &[Vec3], corners: &[Vec3]) -> (Vec3, Vec3) {
    let end = |share: f32| {
        let along = |axis: usize| quantile(&mut points.iter().map(|point| point[axis]).collect::<Vec<f32>>(), share);
        Some(Vec3::new(along(0)?, along(1)?, along(2)?))
    };
    let all = [end(0.003), end(0.997)].into_iter().flatten().chain(corners.iter().copied());
    (all.clone().reduce(Vec3::min).unwrap_or_default(), all.reduce(Vec3::max).unwrap_or_default())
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

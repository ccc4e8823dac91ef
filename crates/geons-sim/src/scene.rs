//! A table in a room, and scans of it.

use std::f32::consts::TAU;

use fastrand::Rng;
use geons_io::{Grid, Scan, Station};
use geons_render::{Canvas, View};
use glam::{Affine3A, Quat, Vec2, Vec3};

use crate::{Draw, Mesh, Sensor};

/// The label of the table, the floor, the walls and of pixels with no depth.
pub const ROOM: i32 = -1;
/// A floor is cut into tiles, since the renderer drops a triangle that reaches behind the camera.
const TILE: f32 = 0.4;

/// Objects on a table whose top is y = 0.
#[derive(Clone, Debug)]
pub struct Scene {
    /// In the scene's frame.
    pub objects: Vec<Mesh>,
    /// The indices of those that are of glass or black plastic, of which a depth camera sees only scraps.
    pub dark: Vec<usize>,
    /// What belongs to no object.
    pub room: Mesh,
    /// The middle of the objects, and how far they reach from it.
    pub(crate) center: Vec3,
    pub(crate) radius: f32,
    /// The direction of the first view, in radians about +Y; any wall is across the table from it.
    pub(crate) front: f32,
}

/// A scan with its truth.
#[derive(Clone, Debug)]
pub struct Capture {
    /// What the sensor gave.
    pub scan: Scan,
    /// For each of its points: an index into the scene's objects, or [`ROOM`].
    pub labels: Vec<i32>,
    /// Rigid.
    pub scan_from_scene: Affine3A,
}

impl Scene {
    /// Builds a table under `objects`, and perhaps a floor, a wall and furniture round it.
    pub fn new(objects: Vec<Mesh>, rng: &mut Rng) -> Self {
        let bounds = objects.iter().map(Mesh::bounds).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (low, high) = bounds.unwrap_or((Vec3::splat(-0.1), Vec3::splat(0.1)));
        let (center, radius) = (low.midpoint(high), low.distance(high) / 2.0);
        let half =
            Vec2::new(high.x - low.x, high.z - low.z) / 2.0 + Vec2::new(rng.between(0.03, 0.4), rng.between(0.03, 0.3));
        let (thickness, drop) = (rng.scale_between(0.015, 0.1), rng.between(0.3, 0.75));
        let mut room = Mesh::cuboid(Vec3::new(2.0 * half.x, thickness, 2.0 * half.y)).at(0.0, -thickness, 0.0);
        let front = rng.between(0.0, TAU);
        if rng.chance(0.5) {
            let leg = Mesh::cuboid(Vec3::new(0.04, drop - thickness, 0.04));
            for corner in [Vec2::ONE, Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)] {
                room = room.with(leg.clone().at(corner.x * (half.x - 0.04), -drop, corner.y * (half.y - 0.04)));
            }
            room = room.with(tiled().at(0.0, -drop, 0.0));
            for _ in 0..rng.u32(..4) {
                let size = Vec3::new(rng.between(0.45, 0.9), rng.between(0.45, 1.2), rng.between(0.45, 0.7));
                let furniture = Mesh::cuboid(size).turned(Quat::from_rotation_y(rng.between(0.0, TAU)));
                let distance = half.length() + rng.between(0.5, 0.9);
                room = room.with(
                    furniture.at(0.0, -drop, -distance).turned(Quat::from_rotation_y(front + rng.between(-1.2, 1.2))),
                );
            }
        }
        if rng.chance(0.3) {
            let facing = Quat::from_rotation_y(front + rng.between(-0.6, 0.6));
            let corners = objects.iter().flat_map(|object| &object.corners);
            let behind = corners.map(|&corner| (center - corner).dot(facing * Vec3::Z)).fold(0.0, f32::max)
                + rng.between(0.0, 0.2);
            room = room.with(tiled().turned(Quat::from_rotation_x(TAU / 4.0)).at(0.0, 0.0, -behind).turned(facing));
        }
        Self { objects, dark: Vec::new(), room: room.at(center.x, 0.0, center.z), center, radius, front }
    }

    /// The heading, in radians about +Y, from which no wall hides the objects.
    pub fn front(&self) -> f32 {
        self.front
    }

    /// One depth image, in its camera's frame.
    pub fn view(&self, sensor: &Sensor, rng: &mut Rng) -> Capture {
        self.view_from(self.front, sensor, rng)
    }

    /// Views from all round as one cloud with no viewpoint, in the first one's frame moved aside.
    pub fn fused(&self, views: usize, sensor: &Sensor, rng: &mut Rng) -> Capture {
        self.fusion_of(views, |heading| self.view_from(heading, sensor, rng))
    }

    /// The same of the views that `view_from` gives for headings all round.
    pub(crate) fn fusion_of(&self, views: usize, mut view_from: impl FnMut(f32) -> Capture) -> Capture {
        let mut fused = Capture { scan: Scan::default(), labels: Vec::new(), scan_from_scene: Affine3A::IDENTITY };
        for view in 0..views {
            let capture = view_from(self.front + TAU * view as f32 / views as f32);
            if view == 0 {
                fused.scan_from_scene = Affine3A::from_translation(Vec3::NEG_Z) * capture.scan_from_scene;
            }
            let fused_from_view = fused.scan_from_scene * capture.scan_from_scene.inverse();
            for (&point, &label) in
                capture.scan.points.iter().zip(&capture.labels).filter(|(point, _)| point.is_finite())
            {
                fused.scan.points.push(fused_from_view.transform_point3(point));
                fused.labels.push(label);
            }
        }
        fused
    }

    fn view_from(&self, heading: f32, sensor: &Sensor, rng: &mut Rng) -> Capture {
        let distance =
            (self.radius * sensor.focal / sensor.width as f32 * rng.between(1.7, 2.6)).max(rng.between(0.55, 0.9));
        let backward = Quat::from_rotation_y(heading) * Quat::from_rotation_x(-rng.between(0.35, 1.05)) * Vec3::Z;
        let camera_from_scene =
            View::aim(self.center + backward * distance, -backward, Vec3::Y + 0.05 * rng.direction());
        self.seen_by(camera_from_scene, sensor, rng)
    }

    /// One depth image from a camera with this rigid pose, in its frame.
    pub fn seen_by(&self, camera_from_scene: Affine3A, sensor: &Sensor, rng: &mut Rng) -> Capture {
        let Sensor { width, height, focal, .. } = *sensor;
        let principal = Vec2::new(width as f32 - 1.0, height as f32 - 1.0) / 2.0;
        let mut canvas = Canvas::new(View { camera_from_scene, focal, principal, width, height });
        for (id, mesh) in (1..).zip(&self.objects).chain([(0, &self.room)]) {
            canvas.mesh(&mesh.corners, &mesh.triangles, id);
        }

        let canvas = sensor.measure(&canvas, &self.dark, rng);
        let point =
            |(pixel, &depth): (usize, &f32)| if depth.is_finite() { canvas.view.ray(pixel) * depth } else { Vec3::NAN };
        let scan = Scan {
            grid: Some(Grid { width, height }),
            stations: vec![Station { first_point: 0, viewpoint: Vec3::ZERO }],
            ..Scan::from_points(canvas.depths.iter().enumerate().map(point).collect())
        };
        let labels = canvas
            .ids
            .iter()
            .zip(&canvas.depths)
            .map(|(&id, depth)| if depth.is_finite() { id as i32 - 1 } else { ROOM });
        Capture { scan, labels: labels.collect(), scan_from_scene: camera_from_scene }
    }
}

/// A square of the plane y = 0, 4 m wide.
fn tiled() -> Mesh {
    let tile = Mesh::prism(&[[TILE * std::f32::consts::FRAC_1_SQRT_2, 0.0], [0.0, 0.0]], 4, TAU / 8.0);
    let places = (0..100).map(|index| (Vec2::new((index % 10) as f32, (index / 10) as f32) - 4.5) * TILE);
    places.fold(Mesh::default(), |floor, place| floor.with(tile.clone().at(place.x, 0.0, place.y)))
}

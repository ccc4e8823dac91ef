//! Scans as users take them: any sensor, from any side and distance, with the room left in.

use fastrand::Rng;
use geons_io::Scan;
use geons_surface::{View, points_on_mesh};
use glam::{Affine3A, Quat, Vec2, Vec3};

use crate::room::room;
use crate::{Capture, Draw, Mesh, ROOM, Scene, Sensor};

/// In metres: nearer than this, pixels are binned. They would be far finer than the search's voxels.
const NEAR: f32 = 1.0;

/// How a scene is scanned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Viewing {
    /// One depth image.
    OneView,
    /// A few from all round, as one cloud with no viewpoint.
    Fused,
    /// Every surface, as a mesh or a laser scan from many stations has it.
    Complete,
}

impl Viewing {
    /// Mostly one view.
    pub fn random(rng: &mut Rng) -> Self {
        match rng.index(20) {
            0 | 1 => Self::Fused,
            2 => Self::Complete,
            _ => Self::OneView,
        }
    }
}

impl Scene {
    /// Like [`Self::new`], in a room of any kind.
    pub fn in_any_room(objects: Vec<Mesh>, rng: &mut Rng) -> Self {
        let mut scene = Self::new(objects, rng);
        let offsets =
            scene.objects.iter().flat_map(|object| &object.corners).map(|&corner| (corner - scene.center).abs());
        let reach = offsets.fold(Vec3::splat(0.08), Vec3::max);
        scene.room = room(Vec2::new(reach.x, reach.z), scene.front, rng).at(scene.center.x, 0.0, scene.center.z);
        scene
    }

    /// A scan by a [random](Sensor::random) sensor, from 0.3 to 3 m, and from level to straight above.
    pub fn scanned(&self, viewing: Viewing, rng: &mut Rng) -> Capture {
        let sensor = Sensor::random(rng);
        let distance = match rng.index(20) {
            0 => rng.between(0.3, 0.55),
            1 => rng.between(1.8, 3.0),
            _ => rng.scale_between(0.55, 1.7),
        };
        // Nobody scans a mug with a phone from across the room.
        let distance = if sensor.width == Sensor::PHONE.width { distance.min(rng.between(0.4, 1.0)) } else { distance };
        let distance = distance.max(1.3 * self.radius);
        match viewing {
            Viewing::OneView => self.view_at(self.front, distance, &sensor, rng),
            Viewing::Fused => self.fusion_of(3, |heading| self.view_at(heading, distance.min(NEAR), &sensor, rng)),
            Viewing::Complete => self.sampled(rng),
        }
    }

    fn view_at(&self, heading: f32, distance: f32, sensor: &Sensor, rng: &mut Rng) -> Capture {
        let pitch = match rng.index(10) {
            0 => rng.between(0.05, 0.35),
            1 => rng.between(1.15, 1.57),
            2..5 => rng.between(0.45, 0.85),
            _ => rng.between(0.35, 1.15),
        };
        let camera = Quat::from_rotation_y(heading) * Quat::from_rotation_x(-pitch);
        // Off the middle, so that the image's edge cuts some objects.
        let target = self.center + (rng.direction() * 0.12 * distance).with_y(0.0);
        let (backward, top) = (camera * Vec3::Z, camera * Vec3::Y + 0.05 * rng.direction());
        let is_cropped = sensor.width != Sensor::PHONE.width;
        let sensor = if is_cropped { sensor.binned((NEAR / distance).clamp(1.0, 1.7)) } else { *sensor };
        self.seen_by(View::aim(target + backward * distance, -backward, top), &sensor, rng)
    }

    /// Points on all surfaces near the objects, but for those that the objects stand on.
    fn sampled(&self, rng: &mut Rng) -> Capture {
        let (spacing, noise) = (rng.scale_between(0.0025, 0.008), rng.scale_between(0.00005, 0.001));
        let mut near = self.room.clone();
        let is_near = |corner: &u32| self.room.corners[*corner as usize].distance(self.center) < self.radius + 0.15;
        near.triangles.retain(|triangle| triangle.iter().any(is_near));
        let scan_from_scene = Affine3A::from_translation(Vec3::ONE);
        let (mut capture, has_normals) =
            (Capture { scan: Scan::default(), labels: Vec::new(), scan_from_scene }, rng.bool());
        for (label, mesh) in (0..).zip(&self.objects).chain([(ROOM, &near)]) {
            let mesh = Scan::from(mesh.clone());
            let spacing = if label == ROOM { spacing.max(0.005) } else { spacing };
            let cloud = points_on_mesh(&mesh, (geons_surface::area_of_mesh(&mesh) / spacing.powi(2)) as usize);
            let is_seen = |(point, normal): &(&Vec3, &Vec3)| has_normals || normal.y > -0.9 || point.y.abs() > 0.001;
            for (&point, &normal) in cloud.points.iter().zip(&cloud.normals).filter(is_seen) {
                capture.scan.points.push(scan_from_scene.transform_point3(point + normal * noise * rng.normal()));
                capture.scan.normals.extend(has_normals.then_some(normal));
                capture.labels.push(label);
            }
        }
        capture
    }
}

/// The offsets of a row or a pack of like objects, each of which has a box of this `size`.
pub fn pack(size: Vec3, rng: &mut Rng) -> Vec<Vec3> {
    let gap = if rng.bool() { 0.0 } else { rng.between(0.003, 0.05) };
    let most = |side: f32| ((0.55 / (side + gap)) as usize).clamp(1, 5);
    let (columns, rows) =
        ((2 + rng.index(4)).min(most(size.x)), if rng.bool() { 1 } else { 1 + rng.index(most(size.z)) });
    let places = (0..rows).flat_map(|row| (0..columns).map(move |column| Vec3::new(column as f32, 0.0, row as f32)));
    places.map(|place| place * (size + gap)).collect()
}

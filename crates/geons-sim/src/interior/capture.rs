//! Scans of a room, with the faults that real ones have.

use std::f32::consts::{FRAC_PI_2, TAU};

use fastrand::Rng;
use geons_io::Scan;
use geons_render::{Canvas, View};
use geons_scan::Furniture;
use geons_surface::{area_of_mesh, points_on_mesh};
use glam::{Affine3A, Quat, Vec2, Vec3, vec3};

use super::joinery::Waves;
use super::layout::{Interior, Piece};
use crate::{Draw, Mesh, ROOM, Scene, Sensor};

/// How a room is scanned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scanning {
    /// With a depth camera that is carried about. The cloud drifts, and has holes.
    HandHeld,
    /// As a headset does: a smooth, closed surface that has lost all that is thin.
    Headset,
    /// From a few tripods.
    Laser,
    /// As one depth frame.
    OneFrame,
    /// Every face is there, as in a designer's model.
    Complete,
}

/// A cloud in the room's frame, with its truth.
#[derive(Clone, Debug, Default)]
pub struct InteriorScan {
    /// They have no normals.
    pub points: Vec<Vec3>,
    /// For each: an index into the room's pieces, or [`ROOM`].
    pub labels: Vec<i32>,
    /// The middle of each piece's box, which has drifted with its points.
    pub centers: Vec<Vec3>,
}

/// Where a camera stood, and what it saw.
struct Sight {
    eye: Vec3,
    hits: Vec<(Vec3, i32)>,
}

impl Scanning {
    /// One at random, about as often as users have each.
    pub fn any(rng: &mut Rng) -> Self {
        match rng.index(25) {
            0..15 => Self::HandHeld,
            15..19 => Self::Headset,
            19 => Self::Laser,
            20 => Self::Complete,
            _ => Self::OneFrame,
        }
    }
}

impl Interior {
    /// Its points lie 2 to 7 cm apart.
    pub fn scanned(&self, scanning: Scanning, rng: &mut Rng) -> InteriorScan {
        let views = (self.size.x * self.size.z * rng.between(1.0, 2.2)) as usize + 12;
        let mut hits = Vec::new();
        match scanning {
            Scanning::HandHeld => {
                let (range, highest) = (rng.between(2.8, 5.0), rng.between(-0.5, 0.3));
                let (slip, spacing) = (rng.scale_between(0.002, 0.024), rng.scale_between(0.022, 0.058));
                // Fusion makes thin things fatter.
                let swelling = rng.between(0.0, 0.018);
                for _ in 0..views {
                    let (sight, slip) = (self.sight(self.glance(highest, rng), 64, 0.95), rng.direction() * slip);
                    let near = sight.hits.into_iter().filter(|hit| hit.0.distance(sight.eye) < range);
                    hits.extend(
                        near.map(|(point, label)| (point + slip + (sight.eye - point).normalize() * swelling, label)),
                    );
                }
                hits = self.holed(self.thinned(hits, spacing, rng), rng);
            }
            Scanning::Headset => hits = self.rebuilt(&self.all_faces(900.0), rng),
            Scanning::Laser => {
                for _ in 0..rng.u32(1..4) {
                    let eye = self.standpoint(rng);
                    for forward in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
                        hits.extend(self.sight(View::aim(eye, forward, Vec3::Y), 140, 0.37).hits);
                    }
                }
                hits = self.thinned(hits, 0.025, rng);
            }
            Scanning::OneFrame => {
                let sight = self.sight(self.glance(0.05, rng), 160, rng.between(0.6, 1.1));
                let noise = Waves::new(0.15, rng.scale_between(0.0005, 0.003), rng);
                let noisy = |(point, label): (Vec3, i32)| {
                    let ray = point - sight.eye;
                    (point + ray * ray.length() * noise.at(point).x, label)
                };
                hits = self.holed(sight.hits.iter().copied().map(noisy).collect(), rng);
            }
            Scanning::Complete => hits = self.all_faces(700.0),
        }
        let mut centers: Vec<Vec3> = self.pieces.iter().map(|piece| piece.room_from_piece.translation.into()).collect();
        if scanning != Scanning::Complete {
            let drift = if scanning == Scanning::HandHeld { rng.scale_between(0.01, 0.12) } else { 0.01 };
            let waves = [(0.16, rng.scale_between(0.001, 0.011)), (0.7, rng.scale_between(0.002, 0.02)), (8.0, drift)];
            let waves = waves.map(|(length, height)| Waves::new(length, height, rng));
            hits.iter_mut().for_each(|(point, _)| *point += waves.iter().map(|waves| waves.at(*point)).sum::<Vec3>());
            centers.iter_mut().for_each(|center| *center += waves[2].at(*center));
        }
        let (points, labels) = hits.into_iter().unzip();
        InteriorScan { points, labels, centers }
    }

    /// One depth image from where someone may stand, with these small `things` put on whatever is under them.
    pub fn cluttered_view(&self, things: Vec<Mesh>, sensor: &Sensor, rng: &mut Rng) -> Scan {
        let camera_from_room = self.glance(-0.1, rng);
        let mut places: Vec<Vec3> = self.sight(camera_from_room, 32, 1.6).hits.into_iter().map(|hit| hit.0).collect();
        rng.reorder(&mut places);
        let put = |(thing, place): (Mesh, Vec3)| {
            thing.turned(glam::Quat::from_rotation_y(rng.between(0.0, 6.3))).at(place.x, place.y, place.z)
        };
        let objects = things.into_iter().zip(places).map(put).chain(self.pieces.iter().map(|piece| piece.mesh.clone()));
        let scene = Scene { room: self.rest.clone().subdivided(0.6), ..Scene::new(objects.collect(), &mut rng.fork()) };
        scene.seen_by(camera_from_room, sensor, rng).scan
    }

    /// So many points on each square metre.
    fn all_faces(&self, density: f32) -> Vec<(Vec3, i32)> {
        let meshes = [(&self.rest, ROOM)].into_iter().chain(self.pieces.iter().map(|piece| &piece.mesh).zip(0..));
        let points_of = |(mesh, label): (&Mesh, i32)| {
            let mesh = Scan::from(mesh.clone());
            points_on_mesh(&mesh, (density * area_of_mesh(&mesh)) as usize)
                .points
                .into_iter()
                .map(move |point| (point, label))
        };
        meshes.flat_map(points_of).collect()
    }

    pub(super) fn standpoint(&self, rng: &mut Rng) -> Vec3 {
        let mut anywhere = || (self.size - 0.7) * vec3(rng.between(-0.5, 0.5), 0.0, rng.between(-0.5, 0.5));
        let place = (0..60).map(|_| anywhere()).find(|&place| self.is_free(place, 0.1));
        place.unwrap_or_default().with_y(rng.between(1.05, 1.75))
    }

    /// A camera that looks at a piece, or anywhere up to this pitch.
    fn glance(&self, highest: f32, rng: &mut Rng) -> Affine3A {
        let eye = self.standpoint(rng);
        let turn = Quat::from_rotation_y(rng.between(0.0, TAU)) * Quat::from_rotation_x(-rng.between(-0.85, highest));
        let piece = (!self.pieces.is_empty() && rng.chance(0.6)).then(|| rng.pick(&self.pieces));
        let to_piece = piece.map(|piece| Vec3::from(piece.room_from_piece.translation) - eye + 0.5 * rng.direction());
        let forward = to_piece.filter(|way| way.angle_between(Vec3::NEG_Y) > FRAC_PI_2 / 3.0);
        View::aim(eye, forward.unwrap_or(turn * Vec3::Z), Vec3::Y + 0.06 * rng.direction())
    }

    /// A rendering that is `width` pixels wide, with a focal length of `zoom` widths.
    fn sight(&self, camera_from_scene: Affine3A, width: usize, zoom: f32) -> Sight {
        let (height, focal) = (3 * width / 4, zoom * width as f32);
        let principal = Vec2::new(width as f32, height as f32) / 2.0 - 0.5;
        let mut canvas = Canvas::new(View { camera_from_scene, focal, principal, width, height });
        canvas.mesh(&self.rest.corners, &self.rest.triangles, 0);
        for (piece, id) in self.pieces.iter().zip(1..) {
            let (middle, reach) = ((camera_from_scene * piece.room_from_piece).translation, piece.size.length() / 2.0);
            if middle.x.abs() - 0.5 / zoom * middle.z < reach * (1.0 + 0.5 / zoom) {
                canvas.mesh(&piece.mesh.corners, &piece.mesh.triangles, id);
            }
        }
        let room_from_camera = camera_from_scene.inverse();
        let pixels =
            canvas.depths.iter().zip(&canvas.ids).enumerate().filter(|(_, (depth, _))| (0.35..9.0).contains(*depth));
        let hit = |(pixel, (depth, &id)): (usize, (&f32, &u32))| {
            (room_from_camera.transform_point3(canvas.view.ray(pixel) * *depth), id as i32 - 1)
        };
        Sight { eye: room_from_camera.translation.into(), hits: pixels.map(hit).collect() }
    }

    /// About one hit in each cube of this side, and then fewer on some things than on others, as in a decimated mesh.
    fn thinned(&self, mut hits: Vec<(Vec3, i32)>, spacing: f32, rng: &mut Rng) -> Vec<(Vec3, i32)> {
        const SLOTS: usize = 1 << 22;
        let mut is_taken = vec![false; SLOTS];
        let shares: Vec<f32> = (0..=self.pieces.len()).map(|_| rng.between(0.55, 1.4)).collect();
        let (patches, unevenness) = (Waves::new(0.8, 1.0, rng), rng.between(0.0, 0.4));
        hits.retain(|&(point, label)| {
            let hash = (point / spacing + 512.0).as_uvec3().wrapping_mul([73_856_093, 19_349_663, 83_492_791].into());
            let is_first = !std::mem::replace(&mut is_taken[(hash.x ^ hash.y ^ hash.z) as usize % SLOTS], true);
            is_first && rng.chance(shares[(label + 1) as usize] + unevenness * patches.at(point).x)
        });
        hits
    }

    /// Without what is dark or shiny: blots anywhere, much of some pieces, polished tops, and many legs.
    fn holed(&self, mut hits: Vec<(Vec3, i32)>, rng: &mut Rng) -> Vec<(Vec3, i32)> {
        let (blots, gaps) = (Waves::new(rng.between(0.4, 1.0), 1.0, rng), Waves::new(3.5, 1.0, rng));
        let (usual, widest) = (rng.between(0.9, 2.4), rng.between(0.9, 3.0));
        // For each piece: the level of the blots above which it is lost, and the heights between which it is whole.
        let loss = |piece: &Piece| {
            let level = if rng.chance(0.08) { rng.between(0.25, 0.8) } else { usual };
            let foot = if rng.chance(0.3) { rng.between(0.05, 0.4).min(0.55 * piece.size.y) } else { f32::MIN };
            let is_polished = piece.kind == Furniture::Table && rng.chance(0.15);
            (level, foot..if is_polished { piece.size.y - 0.012 } else { f32::MAX })
        };
        let losses: Vec<_> = self.pieces.iter().map(loss).collect();
        hits.retain(|&(point, label)| {
            let level = losses
                .get(label as usize)
                .map_or(usual, |(level, whole)| if whole.contains(&point.y) { *level } else { -0.4 });
            blots.at(point).x < level && gaps.at(point).x < widest
        });
        hits
    }
}

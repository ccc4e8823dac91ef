//! Putting objects on a table: apart, touching, stacked and leaning.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use fastrand::Rng;
use geons_surface::statistics::spread;
use glam::{Affine3A, Quat, Vec3};

use crate::{Draw, Mesh};

/// An object to place.
#[derive(Clone, Copy, Debug)]
pub struct Body<'a> {
    /// Its surface.
    pub mesh: &'a Mesh,
    /// Scales the mesh, and turns it so that it rests with +Y up and its sides along X and Z.
    pub resting_from_mesh: Affine3A,
}

/// An object's corners where it has been put.
struct Placed {
    points: Vec<Vec3>,
    center: Vec3,
    heading: f32,
    /// Whether something can stand on it.
    has_flat_top: bool,
}

impl Placed {
    /// How far it reaches in `direction`, from the scene's origin.
    fn reach(&self, direction: Vec3) -> f32 {
        self.points.iter().map(|point| point.dot(direction)).fold(f32::NEG_INFINITY, f32::max)
    }

    fn side(&self, eighths: u32) -> Vec3 {
        Quat::from_rotation_y(self.heading + eighths as f32 * PI / 4.0) * Vec3::X
    }

    /// Whether a plane along one of their sides parts the two.
    fn is_clear_of(&self, other: &Self) -> bool {
        let between = ((other.center - self.center) * Vec3::new(1.0, 0.0, 1.0)).normalize_or(Vec3::X);
        let sides = (0..8).flat_map(|eighths| [self.side(eighths), other.side(eighths)]);
        [between, Vec3::Y, Vec3::NEG_Y].into_iter().chain(sides).any(|d| self.reach(d) + other.reach(-d) < 1e-3)
    }
}

/// `scene_from_mesh` for each body that finds room on the plane y = 0, near the origin.
/// `crowding` is the share that are put against or on top of another. A body like the one before it is put with that
/// one.
pub fn arrange(bodies: &[Body], crowding: f32, rng: &mut Rng) -> Vec<Option<Affine3A>> {
    let mut placed: Vec<Placed> = Vec::new();
    let place = |(index, body): (usize, &Body)| {
        let is_twin = bodies[..index]
            .last()
            .is_some_and(|last| std::ptr::eq(last.mesh, body.mesh) && last.resting_from_mesh == body.resting_from_mesh);
        let resting: Vec<Vec3> =
            spread(&body.mesh.corners, 600).map(|&c| body.resting_from_mesh.transform_point3(c)).collect();
        (0..24).find_map(|attempt| {
            let neighbour = (!placed.is_empty() && rng.chance(crowding)).then(|| &placed[rng.index(placed.len())]);
            let neighbour = placed.last().filter(|_| is_twin && attempt < 8).or(neighbour);
            let spread = (0.07 + 0.008 * attempt as f32) * (bodies.len() as f32).sqrt();
            let (scene_from_resting, new) = propose(&resting, neighbour, spread, rng);
            placed.iter().all(|other| new.is_clear_of(other)).then(|| {
                placed.push(new);
                scene_from_resting * body.resting_from_mesh
            })
        })
    };
    bodies.iter().enumerate().map(place).collect()
}

fn propose(resting: &[Vec3], neighbour: Option<&Placed>, spread: f32, rng: &mut Rng) -> (Affine3A, Placed) {
    // People often put things down square to each other.
    let square = neighbour.filter(|_| rng.chance(0.5));
    let heading = square
        .map_or(rng.between(0.0, TAU), |other| other.heading + FRAC_PI_2 * rng.u32(..4) as f32 + 0.04 * rng.normal());
    let lean = if neighbour.is_some() && rng.chance(0.12) { rng.between(0.15, 0.7) } else { 0.0 };
    let rotation = Quat::from_rotation_y(heading) * Quat::from_rotation_x(lean);
    let points: Vec<Vec3> = resting.iter().map(|&point| rotation * point).collect();
    let mut new = Placed { points, center: Vec3::ZERO, heading, has_flat_top: false };
    let (low, high) =
        (-Vec3::from(Vec3::AXES.map(|axis| new.reach(-axis))), Vec3::from(Vec3::AXES.map(|axis| new.reach(axis))));
    new.center = low.midpoint(high);

    let flat = Vec3::new(1.0, 0.0, 1.0);
    let mut shift = -new.center * flat - Vec3::Y * low.y;
    if let Some(other) = neighbour {
        shift += other.center * flat;
        let eighths = 2 * rng.u32(..4);
        let (side, across) = (other.side(eighths), other.side(eighths + 2));
        let half_width = |direction: Vec3| other.reach(direction) - other.center.dot(direction);
        let level_with =
            |direction: Vec3, shift: Vec3| other.reach(direction) - new.reach(direction) - shift.dot(direction);
        let is_broad = half_width(side).min(half_width(across)) > 0.2 * (high - low).x.min((high - low).z);
        if other.has_flat_top && is_broad && other.reach(Vec3::Y) < 0.3 && rng.chance(0.6) {
            shift += Vec3::Y * other.reach(Vec3::Y) + side * half_width(side) * rng.between(-0.6, 0.6);
        } else {
            let gap = if rng.chance(0.6) { 0.0 } else { rng.between(0.0, 0.03) };
            shift += side * (other.reach(side) + new.reach(-side) - shift.dot(side) + gap);
        }
        let is_flush = square.is_some() && rng.chance(0.3);
        shift +=
            across * if is_flush { level_with(across, shift) } else { half_width(across) * rng.between(-0.6, 0.6) };
    } else {
        shift += Vec3::new(rng.between(-spread, spread), 0.0, rng.between(-spread, spread));
    }

    let top: Vec<Vec3> = new.points.iter().copied().filter(|point| point.y > high.y - 0.006).collect();
    let span = |axis: Vec3| {
        top.iter().map(|p| p.dot(axis)).fold(f32::MIN, f32::max)
            - top.iter().map(|p| p.dot(axis)).fold(f32::MAX, f32::min)
    };
    new.has_flat_top = span(new.side(0)).min(span(new.side(2))) > 0.045;
    new.points.iter_mut().for_each(|point| *point += shift);
    new.center += shift;
    (Affine3A::from_rotation_translation(rotation, shift), new)
}

//! The few solids that furniture is made of. They have few triangles, since each room is rendered dozens of times.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Quat, Vec3, vec3};

use crate::{Draw, Mesh};

/// A box that stands on the origin.
pub(super) fn block(x: f32, y: f32, z: f32) -> Mesh {
    let corner = |at: u32| vec3(x * ((at & 1) as f32 - 0.5), y * (at >> 1 & 1) as f32, z * ((at >> 2) as f32 - 0.5));
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let triangles = faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    Mesh { corners: (0..8).map(corner).collect(), triangles: triangles.collect() }
}

/// The same with rounded edges. A `softness` of 1 gives an ellipsoid.
pub(super) fn pad(x: f32, y: f32, z: f32, softness: f32) -> Mesh {
    if softness < 0.1 {
        return block(x, y, z);
    }
    let profile = [[0.0, -1.0], [0.5, -0.866], [0.966, -0.259], [0.966, 0.259], [0.5, 0.866], [0.0, 1.0]];
    let mut mesh = Mesh::prism(&profile, 12, TAU / 24.0);
    for corner in &mut mesh.corners {
        let squared =
            corner.map(|value| if value.abs() < 1e-4 { 0.0 } else { value.abs().powf(softness).copysign(value) });
        *corner = (squared + Vec3::Y) * vec3(x, y, z) / 2.0;
    }
    mesh
}

/// An upright cylinder or cone, from its two radii.
pub(super) fn drum(bottom: f32, top: f32, height: f32) -> Mesh {
    Mesh::prism(&[[0.0, 0.0], [bottom, 0.0], [top, height], [0.0, height]], if top > 0.12 { 14 } else { 6 }, 0.0)
}

pub(super) fn rod(from: Vec3, to: Vec3, girth: f32) -> Mesh {
    let turn = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize_or(Vec3::Y));
    block(girth, from.distance(to), girth).turned(turn).at(from.x, from.y, from.z)
}

pub(super) fn joined(meshes: impl IntoIterator<Item = Mesh>) -> Mesh {
    meshes.into_iter().fold(Mesh::default(), Mesh::with)
}

/// Two of `mesh`, at ±`x`.
pub(super) fn pair(mesh: Mesh, x: f32) -> Mesh {
    mesh.clone().at(-x, 0.0, 0.0).with(mesh.at(x, 0.0, 0.0))
}

/// Four, under the corners of a top of this width and depth.
pub(super) fn legs(width: f32, height: f32, depth: f32, rng: &mut Rng) -> Mesh {
    let (girth, inset) = (rng.scale_between(0.018, 0.075), rng.f32().powi(3) * 0.3);
    let splay = if rng.chance(0.25) { rng.between(0.0, 0.15) * height } else { 0.0 };
    joined([[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].map(|[x, z]| {
        let top = vec3(x * (width * (1.0 - inset) - girth), 2.0 * height, z * (depth * (1.0 - inset) - girth)) / 2.0;
        rod(top.with_y(0.0) + vec3(x, 0.0, z) * splay, top, girth)
    }))
}

/// A column on a disc, or on spokes.
pub(super) fn pedestal(reach: f32, height: f32, rng: &mut Rng) -> Mesh {
    let (girth, spokes, lift) = (rng.scale_between(0.025, 0.08), rng.u32(3..6), rng.between(0.03, 0.15));
    let spoke = |at: u32| turned(rod(Vec3::Y * lift, vec3(reach, 0.04, 0.0), 0.045), TAU * at as f32 / spokes as f32);
    drum(girth, girth, height).with(if rng.chance(0.3) {
        drum(reach, reach, 0.03)
    } else {
        joined((0..spokes).map(spoke))
    })
}

/// About +Y.
pub(super) fn turned(mesh: Mesh, heading: f32) -> Mesh {
    mesh.turned(Quat::from_rotation_y(heading))
}

/// With its top tipped towards −Z.
pub(super) fn leaning(mesh: Mesh, angle: f32) -> Mesh {
    mesh.turned(Quat::from_rotation_x(-angle))
}

/// With its corners moved by waves of about this length and height, as cloth lies.
pub(super) fn rumpled(mesh: Mesh, length: f32, height: f32, rng: &mut Rng) -> Mesh {
    let (mut mesh, waves) = (mesh.subdivided(length / 2.0), Waves::new(length, height, rng));
    mesh.corners.iter_mut().for_each(|corner| *corner += waves.at(*corner));
    mesh
}

pub(super) fn size_of(mesh: &Mesh) -> Vec3 {
    let (low, high) = mesh.bounds();
    high - low
}

/// Moved so that the box round it stands on the origin.
pub(super) fn standing(mesh: Mesh) -> Mesh {
    let (low, high) = mesh.bounds();
    mesh.at(-low.x.midpoint(high.x), -low.y, -low.z.midpoint(high.z))
}

/// A smooth random vector at each place.
pub(super) struct Waves {
    /// Each wave's cycles in a metre along each axis, its phase in cycles, and its amplitude.
    waves: [(Vec3, f32, Vec3); 4],
}

impl Waves {
    /// Of about this wavelength and RMS length.
    pub fn new(length: f32, height: f32, rng: &mut Rng) -> Self {
        let wave =
            |()| (rng.direction() * rng.scale_between(0.6, 1.7) / length, rng.f32(), rng.direction() * 0.7 * height);
        Self { waves: [(); 4].map(wave) }
    }

    pub fn at(&self, place: Vec3) -> Vec3 {
        let wave = |&(cycles, phase, amplitude): &(Vec3, f32, Vec3)| {
            // Two parabolas are near enough to a sine.
            let turns = cycles.dot(place) + phase + 1024.0;
            let part = 2.0 * (turns - turns as i32 as f32) - 1.0;
            amplitude * 4.0 * part * (1.0 - part.abs())
        };
        self.waves.iter().map(wave).sum()
    }
}

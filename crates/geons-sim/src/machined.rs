//! Parts as a workshop or a 3D printer makes them. Each is a few solids that run into each other.

use std::f32::consts::{FRAC_PI_2, TAU};

use fastrand::Rng;
use glam::{Quat, Vec3};

use crate::{Draw, Maker, Mesh};

/// Kinds of them, from 5 to 20 cm long.
pub const MACHINED: [Maker; 6] = [
    ("plate", plate),
    ("angle", angle),
    ("spindle", spindle),
    ("fitting", fitting),
    ("housing", housing),
    ("tool", tool),
];

fn tube(outer: f32, bore: f32, length: f32, sides: u32) -> Mesh {
    Mesh::prism(&[[bore, 0.0], [outer, 0.0], [outer, length], [bore, length], [bore, 0.0]], sides, 0.0)
}

/// A grid of blocks with some left out, so that it has notches and windows, and with some bosses.
fn plate(rng: &mut Rng) -> Mesh {
    let length = rng.scale_between(0.06, 0.18);
    let size = Vec3::new(length, length * rng.scale_between(0.04, 0.22), length * rng.between(0.35, 1.0));
    let cuts = |rng: &mut Rng| [-0.5, rng.between(-0.35, -0.1), rng.between(-0.03, 0.1), rng.between(0.18, 0.35), 0.5];
    let (along, across, gaps, mut mesh) = (cuts(rng), cuts(rng), rng.between(0.05, 0.4), Mesh::default());
    for (x, z) in (0..16).map(|index| (index % 4, index / 4)) {
        if z == 1 || !rng.chance(gaps) {
            let height = if rng.chance(0.1) { rng.between(0.4, 2.2) } else { 1.0 };
            let block = Mesh::cuboid(size * Vec3::new(along[x + 1] - along[x], height, across[z + 1] - across[z]));
            mesh = mesh.with(block.at(
                size.x * along[x].midpoint(along[x + 1]),
                0.0,
                size.z * across[z].midpoint(across[z + 1]),
            ));
        }
    }
    (0..rng.u32(..3)).fold(mesh, |mesh, _| {
        let radius = size.z * rng.between(0.1, 0.35);
        let boss = tube(radius, radius * rng.between(0.0, 0.7), size.y * rng.between(1.0, 2.5), 20);
        mesh.with(boss.at(size.x * rng.between(-0.55, 0.55), 0.0, 0.0))
    })
}

/// A plate with one or two others square or askew to it.
fn angle(rng: &mut Rng) -> Mesh {
    let base = plate(rng);
    let (low, high) = base.bounds();
    let thickness = (high.x - low.x) * rng.between(0.05, 0.12);
    let base = base.stretched(Vec3::new(1.0, (1.5 * thickness / high.y).min(1.0), 1.0));
    [low.x, high.x - thickness].into_iter().take(1 + usize::from(rng.chance(0.3))).fold(base, |mesh, x| {
        let size =
            Vec3::new(thickness, (high.x - low.x) * rng.between(0.25, 0.9), (high.z - low.z) * rng.between(0.6, 1.0));
        let lean = if rng.chance(0.25) { rng.between(-0.6, 0.6) } else { 0.0 };
        mesh.with(Mesh::cuboid(size).turned(Quat::from_rotation_z(lean)).at(x + thickness / 2.0, 0.0, 0.0))
    })
}

/// Steps along one axis, some of them with flats, and perhaps a key.
fn spindle(rng: &mut Rng) -> Mesh {
    let (length, steps) = (rng.scale_between(0.04, 0.15), 2 + rng.index(4));
    let girth = length * rng.scale_between(0.12, 0.6);
    let (bore, mut mesh, mut height) = (if rng.bool() { 0.0 } else { 0.25 * girth }, Mesh::default(), 0.0);
    for _ in 0..steps {
        let own = length / steps as f32 * rng.between(0.3, 1.7);
        mesh = mesh.with(
            tube(girth * rng.between(0.35, 1.0), bore, own, *rng.pick(&[24, 24, 24, 24, 6, 4])).at(0.0, height, 0.0),
        );
        height += own;
    }
    let key = Mesh::cuboid(Vec3::new(girth * rng.between(0.5, 1.5), height * rng.between(0.1, 0.4), 0.4 * girth));
    if rng.chance(0.35) { mesh.with(key.at(0.7 * girth, height * rng.between(0.0, 0.6), 0.0)) } else { mesh }
}

/// Pipes that meet at one point.
fn fitting(rng: &mut Rng) -> Mesh {
    let radius = rng.scale_between(0.01, 0.03);
    let ways = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::new(-0.7, 0.0, -0.7).normalize(), Vec3::Y];
    ways.into_iter().enumerate().fold(Mesh::ball(radius), |mesh, (index, way)| {
        let (length, own) = (radius * rng.between(1.6, 3.5), radius * *rng.pick(&[1.0, 1.0, 0.7]));
        let collar = tube(own * rng.between(1.0, 1.5), 0.7 * own, 0.5 * radius, 20).at(0.0, length - 0.5 * radius, 0.0);
        let arm = tube(own, 0.7 * own, length, 20).with(collar).turned(Quat::from_rotation_arc(Vec3::Y, way));
        if rng.chance([1.0, 0.6, 0.7, 0.15, 0.15][index]) { mesh.with(arm) } else { mesh }
    })
}

/// A block or a tray with things on its sides.
fn housing(rng: &mut Rng) -> Mesh {
    let length = rng.scale_between(0.05, 0.15);
    let size = length * Vec3::new(1.0, rng.between(0.2, 0.7), rng.between(0.4, 0.9));
    let [x, y, z] = (size / 2.0).to_array();
    let tray = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.82, 1.0], [0.82, 0.2], [0.0, 0.2]];
    let body = match rng.bool() {
        true => Mesh::cuboid(size),
        false => Mesh::prism(&tray, 4, TAU / 8.0).stretched(size * Vec3::new(0.707, 1.0, 0.707)),
    };
    (0..rng.u32(..4)).fold(body, |mesh, _| {
        let radius = y.min(z) * rng.between(0.3, 0.8);
        let stub = tube(radius, radius * rng.between(0.0, 0.6), length * rng.between(0.08, 0.3), *rng.pick(&[4, 20]));
        let side = if rng.bool() { 1.0 } else { -1.0 };
        mesh.with(stub.turned(Quat::from_rotation_z(-side * FRAC_PI_2)).at(side * x, y, z * rng.between(-0.5, 0.5)))
    })
}

/// Rounded limbs in one plane, as a drill or a clamp has.
fn tool(rng: &mut Rng) -> Mesh {
    let length = rng.scale_between(0.07, 0.17);
    let (mut joint, mut heading, girth) = (Vec3::ZERO, 0.0, length * rng.scale_between(0.05, 0.17));
    (0..rng.u32(2..5)).fold(Mesh::default(), |mesh, _| {
        let (own, radius) = (length * rng.between(0.35, 1.0), girth * rng.between(0.6, 1.4));
        let profile = [
            [0.0, 0.0],
            [0.7 * radius, 0.0],
            [radius, 0.4 * radius],
            [radius * rng.between(0.6, 1.1), own],
            [0.0, own + 0.3 * radius],
        ];
        let turn = Quat::from_rotation_y(heading) * Quat::from_rotation_z(-FRAC_PI_2);
        let limb = Mesh::prism(&profile, 14, 0.0)
            .at(0.0, -own * rng.between(0.0, 0.4), 0.0)
            .turned(turn)
            .at(joint.x, 0.0, joint.z);
        (joint, heading) = (joint + turn * Vec3::Y * 0.55 * own, heading + rng.between(0.5, 1.7));
        mesh.with(limb)
    })
}

//! What surrounds the objects: a table or a floor whose top is y = 0, with furniture and walls round it.

use std::f32::consts::{FRAC_PI_2, TAU};

use fastrand::Rng;
use glam::{Quat, Vec2, Vec3};

use crate::objects::lump;
use crate::{Draw, Mesh};

/// In metres. The renderer drops a triangle that reaches behind the camera, so none may be much longer.
const LONGEST_EDGE: f32 = 0.45;

/// Round objects that reach `half` from the origin along x and z, for a camera on the side of the heading `front`.
pub(crate) fn room(half: Vec2, front: f32, rng: &mut Rng) -> Mesh {
    let is_on_floor = rng.chance(0.12);
    let drop = if is_on_floor { 0.0 } else { rng.between(0.35, 0.9) };
    let reach = half + Vec2::new(rng.scale_between(0.02, 0.6), rng.scale_between(0.02, 0.4));
    let mut room = if is_on_floor { Mesh::default() } else { table(reach, drop, rng) };

    // The rest is laid out with the camera towards +Z.
    let mut around = Mesh::default();
    if is_on_floor || rng.chance(0.55) {
        around = sheet(7.0, 7.0).at(0.0, -drop, 0.0);
        for _ in 0..rng.index(6) {
            let piece = furniture(rng).turned(Quat::from_rotation_y(rng.between(0.0, TAU)));
            let distance = reach.length() + rng.between(0.3, 1.3);
            around = around.with(piece.at(0.0, -drop, -distance).turned(Quat::from_rotation_y(rng.between(-1.3, 1.3))));
        }
    }
    for _ in 0..[0, 0, 1, 1, 2][rng.index(5)] {
        let wall = sheet(6.0, 3.0).turned(Quat::from_rotation_x(FRAC_PI_2));
        let behind = half.length() + rng.scale_between(0.01, 1.8);
        around = around.with(wall.at(0.0, 1.5 - drop, -behind).turned(Quat::from_rotation_y(rng.between(-0.9, 0.9))));
    }
    if !is_on_floor && rng.chance(0.15) {
        let turn = Quat::from_rotation_y(rng.between(-0.8, 0.8));
        around = around.with(monitor(rng).at(0.0, 0.0, -half.length() - 0.08).turned(turn));
    }
    room = room.with(around.turned(Quat::from_rotation_y(front)));
    room.subdivided(LONGEST_EDGE)
}

/// A rectangle of the plane y = 0 that faces up.
fn sheet(width: f32, depth: f32) -> Mesh {
    let corners =
        [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]].map(|[x, z]| Vec3::new(x * width, 0.0, z * depth) / 2.0);
    Mesh { corners: corners.into(), triangles: vec![[0, 1, 2], [0, 2, 3]] }
}

fn table(half: Vec2, height: f32, rng: &mut Rng) -> Mesh {
    let thickness = rng.scale_between(0.015, 0.08);
    let top = match rng.chance(0.2) {
        true => Mesh::frustum(half.length(), half.length(), thickness),
        false => Mesh::cuboid(Vec3::new(2.0 * half.x, thickness, 2.0 * half.y)),
    };
    top.at(0.0, -thickness, 0.0).with(legs(half, height - thickness, rng).at(0.0, -height, 0.0))
}

/// Four of them on the plane y = 0, under the corners of a top that reaches `half` each way.
fn legs(half: Vec2, height: f32, rng: &mut Rng) -> Mesh {
    let girth = rng.between(0.02, 0.06);
    let leg = if rng.bool() {
        Mesh::cuboid(Vec3::new(girth, height, girth))
    } else {
        Mesh::frustum(girth / 2.0, girth / 2.0, height)
    };
    let places =
        [Vec2::ONE, Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)].map(|corner| corner * (half - girth));
    places.into_iter().fold(Mesh::default(), |legs, place| legs.with(leg.clone().at(place.x, 0.0, place.y)))
}

/// A cabinet, a chair, a shelf, a trolley or a heap.
fn furniture(rng: &mut Rng) -> Mesh {
    let size = Vec3::new(rng.between(0.4, 0.9), rng.between(0.45, 1.2), rng.between(0.35, 0.7));
    let board = |thickness: f32, height: f32| Mesh::cuboid(size.with_y(thickness)).at(0.0, height, 0.0);
    let half = Vec2::new(size.x, size.z) / 2.0;
    match rng.index(5) {
        0 => {
            let fronts = (0..3).map(|row| {
                Mesh::cuboid(Vec3::new(0.9 * size.x, 0.28 * size.y, 0.04)).at(
                    0.0,
                    (0.04 + 0.32 * row as f32) * size.y,
                    half.y,
                )
            });
            fronts.fold(Mesh::cuboid(size), Mesh::with)
        }
        1 => {
            let back = Mesh::cuboid(Vec3::new(size.x, rng.between(0.1, 0.4), 0.04)).at(0.0, 0.55, -half.y);
            legs(half, 0.42, rng).with(board(rng.between(0.02, 0.09), 0.42)).with(back)
        }
        2 => (0..4).map(|row| board(0.025, 0.08 + row as f32 * size.y / 3.0)).fold(legs(half, size.y, rng), Mesh::with),
        3 => {
            let wheel = Mesh::arc(rng.between(0.04, 0.1), 0.03, TAU / 2.0).at(0.0, 0.12, half.y);
            legs(half, size.y, rng).with(board(0.04, 0.15)).with(wheel.clone()).with(wheel.at(0.0, 0.0, -size.z))
        }
        _ => lump(rng.between(0.15, 0.35), rng).at(0.0, 0.1, 0.0),
    }
}

pub(crate) fn monitor(rng: &mut Rng) -> Mesh {
    let (width, lift) = (rng.between(0.4, 0.62), rng.between(0.05, 0.16));
    let stand = Mesh::cuboid(Vec3::new(0.22, 0.01, 0.16)).with(Mesh::cuboid(Vec3::new(0.06, lift, 0.025)));
    stand.with(Mesh::cuboid(Vec3::new(width, 0.58 * width, 0.03)).at(0.0, lift, 0.02))
}

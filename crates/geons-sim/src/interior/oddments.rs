//! What stands in rooms and is of no category, and the small things that lie about.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use fastrand::Rng;
use glam::{Quat, Vec3, vec3};

use super::joinery::{block, drum, joined, leaning, legs, pad, pair, pedestal, rod, rumpled, standing, turned};
use crate::{Draw, Mesh};

pub(super) fn oddment(rng: &mut Rng) -> Mesh {
    let makers = [
        stool, ottoman, bin, bin, boxes, boxes, bag, bag, toilet, basin, tub, plant, floor_lamp, person, bicycle,
        easel, appliance, piano, jumble, jumble, jumble, heap, heap, stairs, bench, rack,
    ];
    rng.pick(&makers)(rng)
}

pub(super) fn stool(rng: &mut Rng) -> Mesh {
    let (radius, height) = (rng.between(0.13, 0.21), rng.between(0.4, 0.8));
    let base = if rng.bool() { pedestal(radius, height, rng) } else { legs(1.7 * radius, height, 1.7 * radius, rng) };
    base.with(pad(2.0 * radius, rng.between(0.03, 0.09), 2.0 * radius, rng.between(0.1, 0.9)).at(0.0, height, 0.0))
}

pub(super) fn ottoman(rng: &mut Rng) -> Mesh {
    let width = rng.between(0.35, 0.8);
    pad(width, rng.between(0.3, 0.48), width * rng.between(0.7, 1.0), rng.between(0.3, 0.7))
}

fn bin(rng: &mut Rng) -> Mesh {
    let (radius, height) = (rng.between(0.12, 0.3), rng.between(0.28, 0.95));
    let inside = if rng.chance(0.7) { height * rng.between(0.1, 0.8) } else { height };
    let profile = [[0.0, 0.0], [0.8 * radius, 0.0], [radius, height], [0.85 * radius, inside], [0.0, inside]];
    Mesh::prism(&profile, if rng.bool() { 4 } else { 12 }, PI / 4.0).stretched(vec3(rng.between(1.0, 1.5), 1.0, 1.0))
}

fn boxes(rng: &mut Rng) -> Mesh {
    let mut top = 0.0;
    joined((0..rng.u32(1..4)).map(|_| {
        let height = rng.between(0.15, 0.45);
        top += height;
        turned(block(rng.between(0.25, 0.62), height, rng.between(0.2, 0.45)), 0.3 * rng.normal()).at(
            0.0,
            top - height,
            0.0,
        )
    }))
}

/// A rucksack or a suitcase.
fn bag(rng: &mut Rng) -> Mesh {
    let bag = pad(rng.between(0.28, 0.55), rng.between(0.3, 0.8), rng.between(0.18, 0.35), rng.between(0.15, 0.8));
    leaning(bag, *rng.pick(&[0.0, 0.0, 0.3, FRAC_PI_2]))
}

fn toilet(rng: &mut Rng) -> Mesh {
    let inside = if rng.bool() { 0.2 } else { 0.42 };
    let bowl = Mesh::prism(&[[0.12, 0.0], [0.12, 0.18], [0.19, 0.41], [0.14, 0.41], [0.0, inside]], 12, 0.0);
    let tank = pad(rng.between(0.36, 0.5), rng.between(0.3, 0.45), 0.2, 0.2).at(0.0, 0.36, -0.33);
    joined([bowl.stretched(vec3(1.0, 1.0, 1.3)), block(0.2, 0.38, 0.3).at(0.0, 0.0, -0.25), tank])
}

fn basin(rng: &mut Rng) -> Mesh {
    let bowl = Mesh::prism(&[[0.09, 0.0], [0.09, 0.62], [0.26, 0.74], [0.27, 0.85], [0.2, 0.85], [0.0, 0.7]], 10, 0.0);
    bowl.stretched(vec3(rng.between(0.9, 1.4), rng.between(0.9, 1.1), 0.9))
}

fn tub(rng: &mut Rng) -> Mesh {
    let tub = Mesh::prism(&[[0.707, 0.0], [0.707, 1.0], [0.6, 1.0], [0.5, 0.2], [0.0, 0.2]], 4, PI / 4.0);
    tub.stretched(vec3(rng.between(1.3, 1.8), rng.between(0.38, 0.6), rng.between(0.7, 0.85)))
}

fn plant(rng: &mut Rng) -> Mesh {
    let (pot, height, reach) = (rng.between(0.2, 0.5), rng.between(0.3, 1.4), rng.between(0.15, 0.45));
    let leaves = (0..rng.u32(10..40)).map(|_| {
        let leaf = block(0.12, 0.25, 0.01).turned(Quat::from_rotation_arc(Vec3::Y, rng.direction()));
        leaf.at(0.5 * reach * rng.normal(), pot + 0.2 + height * rng.f32(), 0.5 * reach * rng.normal())
    });
    joined(leaves).with(drum(0.12, 0.17, pot))
}

fn lamp(height: f32, rng: &mut Rng) -> Mesh {
    let (shade, stem) = (rng.between(0.1, 0.23), rng.scale_between(0.015, if height < 0.8 { 0.1 } else { 0.03 }));
    let top = drum(shade, shade * rng.between(0.5, 1.0), 1.3 * shade).at(0.0, height - shade, 0.0);
    joined([drum(0.1, 0.1, 0.03), drum(stem, stem, height), top])
}

fn floor_lamp(rng: &mut Rng) -> Mesh {
    lamp(rng.between(1.2, 1.8), rng)
}

fn person(rng: &mut Rng) -> Mesh {
    let limbs = pair(pad(0.17, 0.95, 0.18, 0.7), 0.1).with(pair(pad(0.1, 0.65, 0.11, 0.7).at(0.0, 0.78, 0.0), 0.25));
    let body = pad(0.42, 0.7, 0.26, 0.6).at(0.0, 0.8, 0.0).with(pad(0.17, 0.25, 0.2, 1.0).at(0.0, 1.48, 0.0));
    limbs.with(body).stretched(Vec3::splat(rng.between(0.8, 1.1)))
}

fn bicycle(rng: &mut Rng) -> Mesh {
    let rim = |at: u32| vec3(0.33 * (TAU * at as f32 / 9.0).cos(), 0.34 + 0.33 * (TAU * at as f32 / 9.0).sin(), 0.0);
    let wheels = pair(joined((0..9).map(|at| rod(rim(at), rim(at + 1), 0.05))), 0.52);
    let joints = [[-0.52, 0.34], [-0.25, 0.95], [-0.05, 0.3], [0.38, 0.9], [0.52, 0.34]].map(|[x, y]| vec3(x, y, 0.0));
    let frame = joined(joints.windows(2).map(|ends| rod(ends[0], ends[1], 0.05)));
    leaning(joined([wheels, frame, block(0.04, 0.04, 0.5).at(0.38, 0.95, 0.0)]), rng.between(0.0, 0.2))
}

/// A whiteboard, a screen or a mirror on a stand.
fn easel(rng: &mut Rng) -> Mesh {
    let (width, lift) = (rng.between(0.5, 1.7), rng.between(0.1, 0.95));
    let feet = pair(block(0.04, lift, 0.04).with(block(0.05, 0.05, 0.55)), 0.42 * width);
    feet.with(leaning(block(width, rng.between(0.6, 1.2), 0.04), rng.between(0.0, 0.2)).at(0.0, lift, 0.0))
}

/// A copier, a cooker or a washing machine: a box with more on it.
fn appliance(rng: &mut Rng) -> Mesh {
    let (width, height, depth) = (rng.between(0.45, 0.8), rng.between(0.7, 1.0), rng.between(0.5, 0.72));
    let more = pad(width * rng.between(0.7, 1.3), rng.between(0.1, 0.3), depth * rng.between(0.15, 0.9), 0.2);
    pad(width, height, depth, 0.15).with(more.at(0.0, height - 0.02, -0.2 * depth))
}

fn piano(rng: &mut Rng) -> Mesh {
    let width = rng.between(1.3, 1.55);
    let keys =
        block(width, 0.12, 0.3).at(0.0, 0.62, 0.3).with(pair(block(0.06, 0.62, 0.06).at(0.0, 0.0, 0.4), 0.46 * width));
    block(width, rng.between(0.9, 1.3), 0.35).with(keys)
}

/// Solids joined at random, which stand in for every kind that is not listed.
pub(super) fn jumble(rng: &mut Rng) -> Mesh {
    let (size, mut at) = (rng.scale_between(0.35, 1.1), Vec3::ZERO);
    let solids = (0..rng.u32(2..7)).map(|_| {
        let [x, y, z] = [(); 3].map(|()| size * rng.scale_between(0.1, 1.0));
        let solid = if rng.chance(0.3) { drum(x / 2.0, z / 2.0, y) } else { pad(x, y, z, rng.between(-0.3, 1.0)) };
        let turn = if rng.chance(0.4) { Quat::from_rotation_arc(Vec3::Y, rng.direction()) } else { Quat::IDENTITY };
        let placed = solid.turned(turn).at(at.x, at.y, at.z);
        at += turn * vec3(x * rng.between(-0.5, 0.5), y * rng.between(0.2, 0.9), z * rng.between(-0.5, 0.5));
        placed
    });
    joined(solids)
}

fn heap(rng: &mut Rng) -> Mesh {
    rumpled(pad(rng.between(0.4, 1.1), rng.between(0.2, 0.7), rng.between(0.4, 0.9), 0.9), 0.5, 0.07, rng)
}

fn bench(rng: &mut Rng) -> Mesh {
    let (width, height) = (rng.between(0.9, 1.8), rng.between(0.34, 0.42));
    legs(width, height, 0.32, rng)
        .with(pad(width, rng.between(0.04, 0.12), rng.between(0.28, 0.38), 0.3).at(0.0, height, 0.0))
}

/// Clothes on a rail, or on a stand.
fn rack(rng: &mut Rng) -> Mesh {
    let (width, height) = (rng.between(0.3, 1.3), rng.between(0.9, 1.8));
    let drop = height * rng.between(0.4, 0.8);
    let clothes = rumpled(pad(width, drop, rng.between(0.25, 0.55), 0.5), 0.4, 0.05, rng);
    pair(block(0.03, height, 0.03), width / 2.0).with(clothes.at(0.0, height - drop, 0.0))
}

fn stairs(rng: &mut Rng) -> Mesh {
    let (width, rise) = (rng.between(0.45, 1.3), rng.between(0.16, 0.24));
    joined((1..rng.u32(4..10)).map(|step| block(width, rise * step as f32, 0.27).at(0.0, 0.0, -0.27 * step as f32)))
}

/// Something that is left on a table, a cabinet or the floor.
pub(super) fn small_thing(rng: &mut Rng) -> Mesh {
    standing(match rng.index(10) {
        0 => lamp(rng.between(0.3, 0.65), rng),
        1 => screen(rng.between(0.4, 0.7), rng),
        2 => block(0.33, 0.02, 0.23).with(leaning(block(0.33, 0.23, 0.015), 0.3).at(0.0, 0.0, -0.11)),
        3 | 4 => drum(rng.between(0.03, 0.09), rng.between(0.03, 0.1), rng.between(0.08, 0.32)),
        5 | 6 => pad(rng.between(0.12, 0.5), rng.between(0.06, 0.3), rng.between(0.12, 0.35), rng.between(0.4, 1.0)),
        _ => block(rng.between(0.12, 0.5), rng.scale_between(0.02, 0.35), rng.between(0.1, 0.38)),
    })
}

/// A monitor or a television, on its foot.
pub(super) fn screen(width: f32, rng: &mut Rng) -> Mesh {
    let lift = rng.between(0.04, 0.18);
    joined([block(0.24, 0.02, 0.18), block(0.07, lift, 0.04), block(width, 0.58 * width, 0.05).at(0.0, lift, 0.02)])
}

//! Objects of everyday size, each different from the last. They stand on the origin, with a handle or nose along +X.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use fastrand::Rng;
use glam::{Affine3A, Quat, Vec2, Vec3};

use crate::{Draw, Mesh};

/// A category's name, and what makes one of it.
pub type Maker = (&'static str, fn(&mut Rng) -> Mesh);

/// Plain shapes of the categories of the built-in model.
pub const HOUSEHOLD: [Maker; 6] =
    [("ball", ball), ("bottle", bottle), ("bowl", bowl), ("box", carton), ("can", can), ("mug", mug)];

/// The five toys of *Learning 3D Object Recognition Using Graphs Based on Primitive Shapes*.
pub const TOYS: [Maker; 5] =
    [("column", column), ("house", house), ("ice cream", ice_cream), ("mug", handled_mug), ("snowman", snowman)];

pub(crate) fn ball(rng: &mut Rng) -> Mesh {
    let radius = rng.scale_between(0.025, 0.11);
    Mesh::ball(radius).at(0.0, radius, 0.0)
}

pub(crate) fn bottle(rng: &mut Rng) -> Mesh {
    let radius = rng.between(0.027, 0.047);
    let (height, neck) = (radius * rng.between(5.0, 8.0), radius * rng.between(0.3, 0.5));
    let shoulder = height * rng.between(0.5, 0.72);
    let throat = shoulder + (height - shoulder) * rng.between(0.45, 0.85);
    let curve = (0..=6).map(|step| step as f32 / 6.0);
    let curve =
        curve.map(|t| [neck + (radius - neck) * (0.5 + 0.5 * (PI * t).cos()), shoulder + (throat - shoulder) * t]);
    Mesh::lathe(
        &[[0.0, 0.0], [radius, 0.0]]
            .into_iter()
            .chain(curve)
            .chain([[neck, height], [0.0, height]])
            .collect::<Vec<_>>(),
    )
}

/// An open vessel whose outside runs from the rim of its foot to its lip.
pub(crate) fn vessel(outside: &[[f32; 2]], wall: f32) -> Mesh {
    let inside = outside.iter().rev().map(|&[radius, height]| [radius - wall, height.max(wall)]);
    Mesh::lathe(
        &[[0.0, 0.0]].into_iter().chain(outside.iter().copied()).chain(inside).chain([[0.0, wall]]).collect::<Vec<_>>(),
    )
}

pub(crate) fn bowl(rng: &mut Rng) -> Mesh {
    let radius = rng.between(0.06, 0.115);
    let (height, foot, belly) =
        (radius * rng.between(0.55, 1.05), radius * rng.between(0.35, 0.65), rng.between(0.3, 1.0));
    let outside = (0..=7).map(|step| {
        let (straight, round) = (Vec2::splat(step as f32 / 7.0), Vec2::from_angle(FRAC_PI_2 * step as f32 / 7.0));
        let place = straight.lerp(Vec2::new(round.y, 1.0 - round.x), belly);
        [foot + (radius - foot) * place.x, height * place.y]
    });
    vessel(&outside.collect::<Vec<_>>(), rng.between(0.003, 0.006))
}

pub(crate) fn carton(rng: &mut Rng) -> Mesh {
    let length = rng.scale_between(0.08, 0.3);
    let width = length * rng.between(0.35, 0.9);
    Mesh::cuboid(Vec3::new(length, (width * rng.scale_between(0.12, 1.0)).max(0.015), width))
}

pub(crate) fn can(rng: &mut Rng) -> Mesh {
    let radius = rng.between(0.027, 0.058);
    let height = radius * rng.scale_between(0.8, 6.0);
    let lid = height - rng.between(0.0, 0.004);
    Mesh::lathe(&[
        [0.0, 0.0],
        [radius, 0.0],
        [radius, height],
        [radius - 0.002, height],
        [radius - 0.003, lid],
        [0.0, lid],
    ])
}

pub(crate) fn mug(rng: &mut Rng) -> Mesh {
    if rng.chance(0.8) { handled_mug(rng) } else { cup(rng).0 }
}

/// With its radius half-way up, and its height.
fn cup(rng: &mut Rng) -> (Mesh, f32, f32) {
    let radius = rng.between(0.034, 0.055);
    let (height, foot) = (radius * rng.between(1.7, 2.9), radius * rng.between(0.68, 1.15).min(1.0));
    let waist = foot + (radius - foot) * rng.between(0.5, 0.9);
    (vessel(&[[foot, 0.0], [waist, height / 2.0], [radius, height]], rng.between(0.003, 0.005)), waist, height)
}

fn handled_mug(rng: &mut Rng) -> Mesh {
    let (cup, waist, height) = cup(rng);
    let handle = Mesh::arc(height * rng.between(0.25, 0.34), rng.between(0.005, 0.007), FRAC_PI_2 + 0.1);
    cup.with(handle.at(waist, 0.54 * height, 0.0))
}

fn column(rng: &mut Rng) -> Mesh {
    let (radius, height) = (rng.between(0.018, 0.026), rng.between(0.1, 0.15));
    let (side, thickness) = (radius * rng.between(3.0, 3.8), rng.between(0.016, 0.024));
    let slab = Mesh::cuboid(Vec3::new(side, thickness, side));
    slab.clone().with(Mesh::frustum(radius, radius, height).at(0.0, thickness, 0.0)).with(slab.at(
        0.0,
        thickness + height,
        0.0,
    ))
}

fn house(rng: &mut Rng) -> Mesh {
    let walls = Vec3::new(rng.between(0.1, 0.135), rng.between(0.055, 0.08), rng.between(0.07, 0.09));
    // A prism of three sides, laid along X with one edge up and scaled to a base and a height of 1.
    let gable = Mesh::prism(&[[0.0, -0.5], [1.0, -0.5], [1.0, 0.5], [0.0, 0.5]], 3, 0.0)
        .turned(Quat::from_rotation_z(FRAC_PI_2));
    let size = Vec3::new(walls.x, rng.between(0.035, 0.055) / 1.5, walls.z * rng.between(1.0, 1.2) / 3f32.sqrt());
    Mesh::cuboid(walls).with(gable.at(0.0, 0.5, 0.0).transformed(Affine3A::from_scale(size)).at(0.0, walls.y, 0.0))
}

fn ice_cream(rng: &mut Rng) -> Mesh {
    let (radius, height) = (rng.between(0.028, 0.038), rng.between(0.09, 0.125));
    let scoop = radius * rng.between(1.05, 1.25);
    Mesh::frustum(0.003, radius, height).with(Mesh::ball(scoop).at(0.0, height + 0.55 * scoop, 0.0))
}

fn snowman(rng: &mut Rng) -> Mesh {
    let base = rng.between(0.04, 0.052);
    let chest = base * rng.between(0.72, 0.82);
    let head = chest * rng.between(0.7, 0.8);
    let heights = [base, 1.8 * base + 0.8 * chest, 1.8 * base + 1.6 * chest + 0.8 * head];
    let nose = Mesh::frustum(0.4 * head, 0.002, 1.3 * head).turned(Quat::from_rotation_z(-FRAC_PI_2)).at(
        0.85 * head,
        heights[2],
        0.0,
    );
    [base, chest, head]
        .into_iter()
        .zip(heights)
        .fold(nose, |body, (radius, y)| body.with(Mesh::ball(radius).at(0.0, y, 0.0)))
}

/// An object of no everyday category: a lump, a ring, a spike, or a few solids run together.
pub fn distractor(rng: &mut Rng) -> Mesh {
    let size = rng.scale_between(0.035, 0.09);
    let mesh = match rng.u32(..6) {
        0 => Mesh::arc(size, size * rng.between(0.15, 0.45), rng.between(0.9, 4.0).min(PI)),
        1 => Mesh::prism(
            &[[0.0, 0.0], [size, 0.0], [0.0, size * rng.between(1.0, 3.0)]],
            [3, 4, 28][rng.index(3)],
            FRAC_PI_4,
        ),
        2 | 3 => lump(size, rng),
        _ => (0..rng.u32(2..5)).fold(lump(0.6 * size, rng), |body, _| {
            let (girth, length) = (size * rng.between(0.15, 0.45), size * rng.between(0.9, 1.8));
            let limb = match rng.u32(..3) {
                0 => Mesh::cuboid(Vec3::new(2.0 * girth, length, girth)),
                1 => Mesh::frustum(girth, girth * rng.between(0.2, 1.2), length),
                _ => lump(1.3 * girth, rng).at(0.0, 0.7 * size, 0.0),
            };
            body.with(limb.turned(Quat::from_rotation_arc(Vec3::Y, rng.direction())))
        }),
    };
    let floor = mesh.bounds().0.y;
    mesh.at(0.0, -floor, 0.0)
}

/// A stretched ball with waves in its skin.
pub(crate) fn lump(size: f32, rng: &mut Rng) -> Mesh {
    let mut mesh = Mesh::ball(1.0);
    let waves =
        [(); 4].map(|()| (rng.direction() * rng.between(2.0, 5.0), rng.between(0.0, 6.3), rng.between(0.05, 0.16)));
    for corner in &mut mesh.corners {
        *corner *=
            1.0 + waves.iter().map(|(wave, phase, depth)| depth * (wave.dot(*corner) + phase).sin()).sum::<f32>();
    }
    mesh.transformed(Affine3A::from_scale(
        size * Vec3::new(rng.between(0.9, 1.6), rng.between(0.4, 1.0), rng.between(0.5, 1.0)),
    ))
}

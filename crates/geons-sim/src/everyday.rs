//! The categories of the built-in model in the variety that shops sell, from a plum to a book.

use std::f32::consts::{FRAC_PI_2, PI};

use fastrand::Rng;
use glam::{Vec2, Vec3};

use crate::objects::{self, vessel};
use crate::{Draw, Maker, Mesh};

/// The categories of [`HOUSEHOLD`](crate::HOUSEHOLD), in its order.
pub const EVERYDAY: [Maker; 6] =
    [("ball", ball), ("bottle", bottle), ("bowl", bowl), ("box", carton), ("can", can), ("mug", mug)];

/// A true ball, or a round fruit: a little flat, square in the shoulders, and with a dent at the stalk.
fn ball(rng: &mut Rng) -> Mesh {
    if rng.chance(0.25) {
        return objects::ball(rng);
    }
    let (radius, flatness) = (rng.between(0.02, 0.045), rng.between(0.75, 1.03));
    let power = rng.between(0.68, 1.0);
    let dent = if rng.bool() { rng.between(0.0, 0.2) } else { 0.0 };
    let profile = (0..=14).map(|step| {
        let on_ball = Vec2::from_angle(PI * (step as f32 / 14.0 - 0.5));
        let on_ball = on_ball.abs().powf(power) * on_ball.signum();
        [on_ball.x * radius, radius * flatness * (1.0 + on_ball.y * (1.0 - dent * (-12.0 * on_ball.x.powi(2)).exp()))]
    });
    Mesh::lathe(&profile.collect::<Vec<_>>()).stretched(Vec3::new(rng.between(0.96, 1.04), 1.0, 1.0))
}

/// Round as for drinks, or flattened as for sauce and soap.
fn bottle(rng: &mut Rng) -> Mesh {
    let mesh = objects::bottle(rng);
    match rng.index(5) {
        0 | 1 => {
            let radius = mesh.bounds().1.x;
            let (width, depth) = (rng.between(0.036, 0.055), rng.between(0.5, 0.75));
            let height = rng.between(0.15, 0.27) / mesh.bounds().1.y;
            mesh.stretched(Vec3::new(width / radius, height, depth * width / radius))
        }
        2 => mesh.stretched(Vec3::new(1.0, rng.between(0.7, 1.0), 1.0)),
        _ => mesh,
    }
}

fn bowl(rng: &mut Rng) -> Mesh {
    let growth = rng.between(0.8, 1.12);
    objects::bowl(rng).stretched(growth * Vec3::new(1.0, rng.between(0.85, 1.15), 1.0))
}

/// Parcels, packets, books, and cartons for drinks.
fn carton(rng: &mut Rng) -> Mesh {
    match rng.index(10) {
        0..3 => objects::carton(rng),
        3 | 4 => {
            let length = rng.between(0.15, 0.3);
            Mesh::cuboid(Vec3::new(length, rng.scale_between(0.013, 0.05), length * rng.between(0.6, 0.85)))
        }
        5..8 => {
            let length = rng.scale_between(0.06, 0.28);
            let width = (length * rng.scale_between(0.25, 1.0)).max(0.04);
            Mesh::cuboid(Vec3::new(length, (width * rng.scale_between(0.3, 1.0)).max(0.02), width))
        }
        _ => drink_carton(rng),
    }
}

/// With a flat top or a gable, and perhaps a cap.
fn drink_carton(rng: &mut Rng) -> Mesh {
    let (width, height) = (rng.between(0.055, 0.1), rng.between(0.1, 0.24));
    let depth = (width * rng.between(0.6, 1.0)).max(0.045);
    let gable = if rng.bool() { rng.between(0.01, 0.035) } else { 0.0 };
    let mut mesh = Mesh::cuboid(Vec3::new(width, height, depth));
    if gable > 0.0 {
        let mut roof = Mesh::cuboid(Vec3::new(width, gable, depth));
        roof.corners.iter_mut().filter(|corner| corner.y > 0.0).for_each(|corner| corner.z *= 0.05);
        mesh = mesh.with(roof.at(0.0, height, 0.0));
    }
    mesh.with(Mesh::frustum(0.013, 0.013, rng.between(0.001, 0.014)).at(0.0, height + 0.4 * gable, 0.22 * depth))
}

/// Tins, tubes, and cans for drinks, which narrow at both ends.
fn can(rng: &mut Rng) -> Mesh {
    match rng.index(10) {
        0..4 => objects::can(rng),
        4 => {
            let radius = rng.between(0.05, 0.1);
            Mesh::frustum(radius, radius, radius * rng.between(0.5, 1.8))
        }
        5 => {
            let radius = rng.between(0.019, 0.04);
            Mesh::frustum(radius, radius, radius * rng.between(2.5, 6.5))
        }
        _ => {
            let (radius, height) = (rng.between(0.026, 0.035), rng.between(0.085, 0.17));
            let (neck, lid) = (radius * rng.between(0.78, 0.92), height - 0.005);
            let wall = [[neck, 0.0], [radius, 0.007], [radius, height - 0.014], [neck, height]];
            Mesh::lathe(&[&[[0.0, 0.0]], &wall[..], &[[neck - 0.002, lid], [0.0, lid]]].concat())
        }
    }
}

/// Mugs, tumblers and tea cups, some with a drink in them.
fn mug(rng: &mut Rng) -> Mesh {
    if rng.chance(0.4) {
        return objects::mug(rng);
    }
    let radius = rng.between(0.031, 0.056);
    let (height, foot) = (radius * rng.between(1.5, 3.2), radius * rng.between(0.62, 1.1).min(1.0));
    let waist = foot + (radius - foot) * rng.between(0.5, 0.95);
    let mut cup = vessel(&[[foot, 0.0], [waist, height / 2.0], [radius, height]], rng.between(0.002, 0.006));
    if rng.chance(0.1) {
        cup = cup.with(Mesh::frustum(0.9 * foot, waist - 0.002, height * rng.between(0.4, 0.6)));
    }
    let handle = Mesh::arc((height * rng.between(0.25, 0.34)).min(0.036), rng.between(0.004, 0.007), FRAC_PI_2 + 0.1);
    let handle = handle.at(waist, 0.54 * height, 0.0);
    if rng.chance(0.55) { cup.with(handle) } else { cup }
}

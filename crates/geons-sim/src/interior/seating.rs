//! Chairs, sofas and beds.

use std::f32::consts::{FRAC_PI_2, PI};

use fastrand::Rng;
use glam::{Quat, vec3};

use super::joinery::{block, joined, leaning, legs, pad, pair, pedestal, rod, rumpled, turned};
use crate::{Draw, Mesh};

/// One that goes with a table or a desk.
pub(super) fn chair(rng: &mut Rng) -> Mesh {
    let (width, depth) = (rng.between(0.36, 0.6), rng.between(0.36, 0.56));
    let seat = if rng.chance(0.08) { rng.between(0.58, 0.8) } else { rng.between(0.38, 0.55) };
    let swivels = rng.chance(0.35);
    let (thickness, softness) = (rng.scale_between(if swivels { 0.05 } else { 0.02 }, 0.13), rng.between(0.0, 0.6));
    let base = match rng.index(8) {
        _ if swivels => pedestal(rng.between(0.24, 0.36), seat - thickness, rng),
        0 => pair(block(0.03, 0.03, depth).with(block(0.03, seat, 0.03).at(0.0, 0.0, depth / 2.0)), width / 2.0),
        1 => legs(width, seat, depth, rng).with(pair(block(0.03, 0.03, depth).at(0.0, 0.15, 0.0), 0.45 * width)),
        _ => legs(width, seat - thickness, depth, rng),
    };
    let back =
        back(width * rng.between(0.75, 1.08), rng.between(0.24, if swivels { 0.75 } else { 0.62 }), swivels, rng);
    let mut chair = joined([
        base,
        pad(width, thickness, depth, softness).at(0.0, seat - thickness, 0.0),
        leaning(back, rng.between(0.0, 0.32)).at(0.0, seat - 0.03, -depth / 2.0 + rng.between(-0.04, 0.04)),
    ]);
    if rng.chance(if swivels { 0.7 } else { 0.3 }) {
        chair = chair.with(pair(arm(depth, rng.between(0.15, 0.27), rng).at(0.0, seat, 0.0), width / 2.0 + 0.02));
    }
    if rng.chance(0.1) {
        let coat = rumpled(pad(width + 0.06, rng.between(0.35, 0.65), 0.2, 0.5), 0.4, 0.03, rng);
        chair = chair.with(coat.at(0.0, seat - 0.1, -depth / 2.0 - 0.08));
    }
    chair
}

fn back(width: f32, height: f32, is_padded: bool, rng: &mut Rng) -> Mesh {
    let posts = if is_padded { block(0.08, height / 2.0, 0.03) } else { pair(block(0.03, height, 0.03), 0.46 * width) };
    let gap = if rng.bool() { 0.0 } else { rng.between(0.1, if is_padded { 0.35 } else { 0.7 }) * height };
    let (thickness, count) = (rng.scale_between(if is_padded { 0.04 } else { 0.015 }, 0.12), rng.u32(2..5));
    let share = |at: u32| (at + 1) as f32 / count as f32;
    let mut panel = match rng.index(if is_padded { 1 } else { 6 }) {
        4 => joined((0..count).map(|at| block(width, 0.06, 0.02).at(0.0, height * share(at) - 0.06, 0.0))),
        5 => joined((0..count - 1).map(|at| block(0.05, height, 0.02).at(width * (share(at) - 0.5), 0.0, 0.0)))
            .with(block(width, 0.08, 0.025).at(0.0, height - 0.08, 0.0)),
        _ => pad(width, height - gap, thickness, rng.between(0.1, 0.7)).at(0.0, gap, 0.0),
    };
    let bend = rng.f32().powi(2) * 2.0;
    panel.corners.iter_mut().for_each(|corner| corner.z += bend * (corner.x * corner.x - 0.02));
    posts.with(panel)
}

/// An open one, that stands on the seat.
fn arm(depth: f32, height: f32, rng: &mut Rng) -> Mesh {
    let length = depth * rng.between(0.5, 1.05);
    let rest = block(rng.between(0.03, 0.09), 0.035, length).at(0.0, height, (length - depth) / 2.0 + 0.04);
    rest.with(block(0.03, height + 0.05, 0.04).at(0.0, -0.05, (length - depth / 2.0) * rng.between(0.0, 0.9)))
}

pub(super) fn armchair(rng: &mut Rng) -> Mesh {
    match rng.index(10) {
        0..7 => settee(rng.between(0.42, 0.75), 1, rng),
        7 => lounger(rng),
        _ => tub_chair(rng),
    }
}

/// A low, reclined one on an open frame.
fn lounger(rng: &mut Rng) -> Mesh {
    let (width, seat, thickness) = (rng.between(0.5, 0.7), rng.between(0.26, 0.4), rng.between(0.04, 0.14));
    let back = leaning(pad(width, rng.between(0.45, 0.85), thickness, 0.3), rng.between(0.25, 0.6));
    let cushion = leaning(pad(width, thickness, 0.58, 0.3), rng.between(0.05, 0.25));
    let arms = rng.chance(0.7).then(|| pair(arm(0.65, rng.between(0.16, 0.25), rng), width / 2.0 + 0.03));
    let upper = joined([back.at(0.0, 0.0, -0.27), cushion].into_iter().chain(arms));
    legs(width, seat, 0.6, rng).with(upper.at(0.0, seat, 0.0))
}

fn tub_chair(rng: &mut Rng) -> Mesh {
    let (radius, seat, height) = (rng.between(0.28, 0.42), rng.between(0.36, 0.48), rng.between(0.62, 1.0));
    let (lift, thickness, fall) = (rng.between(0.0, 0.3), rng.between(0.04, 0.14), rng.between(0.0, 0.5));
    let staves = (-4..=4).map(|at| {
        let top = height - fall * (height - seat) * (at as f32 / 4.0).powi(2);
        turned(block(0.52 * radius, top - lift, thickness).at(0.0, lift, -radius), 0.45 * at as f32)
    });
    let cushion = pad(1.9 * radius, seat - lift, 2.0 * radius, 0.5).at(0.0, lift, 0.0);
    joined(staves).with(cushion).with(legs(1.5 * radius, lift + 0.02, 1.5 * radius, rng))
}

pub(super) fn sofa(rng: &mut Rng) -> Mesh {
    let seats = [2, 2, 3, 3, 4][rng.index(5)];
    let (width, seed) = (seats as f32 * rng.between(0.5, 0.72), rng.u64(..));
    let sofa = settee(width, seats, &mut Rng::with_seed(seed));
    let (side, (low, high)) = (if rng.bool() { 1.0 } else { -1.0 }, sofa.bounds());
    match rng.index(10) {
        0 | 1 => {
            let length = rng.between(0.7, 2.0);
            let wing = turned(settee(length, 2, &mut Rng::with_seed(seed)), -side * FRAC_PI_2);
            sofa.with(wing.at(side * (high.x + low.z), 0.0, length / 2.0 + rng.between(0.0, 0.3)))
        }
        2 => sofa.with(pad(0.75, rng.between(0.38, 0.46), 1.1, 0.2).at(side * (high.x - 0.42), 0.0, high.z + 0.2)),
        _ => sofa,
    }
}

/// An upholstered seat with this `width` between its arms.
fn settee(width: f32, seats: usize, rng: &mut Rng) -> Mesh {
    let (depth, seat, softness) = (rng.between(0.46, 0.72), rng.between(0.34, 0.52), rng.between(0.05, 0.5));
    let lift = if rng.chance(0.3) { rng.between(0.12, 0.3) } else { rng.between(0.0, 0.1) };
    let (height, thickness) = (seat + rng.between(0.2, 0.58), rng.between(0.07, 0.28));
    let (rear, each, lean) = (-(depth + thickness) / 2.0, width / seats as f32, rng.between(0.0, 0.35));
    let side = if rng.chance(0.15) { 0.0 } else { rng.scale_between(0.05, 0.3) };
    let elbow = if rng.chance(0.2) { height } else { (seat + rng.between(0.08, 0.28)).min(height) };
    let back = pad(width + side * rng.between(0.0, 2.0), height - lift, thickness, 0.6 * softness);
    let mut parts = vec![
        block(width, 0.6 * (seat - lift), depth).at(0.0, lift, 0.0),
        leaning(back, lean * rng.f32()).at(0.0, lift, rear + 0.04),
        legs(width + side, lift + 0.01, depth + thickness, rng).at(0.0, 0.0, -thickness / 2.0),
    ];
    if side > 0.0 {
        let solid = pad(side, elbow - lift, (depth + thickness) * rng.between(0.8, 1.0), softness);
        let arm = match side < 0.09 && rng.bool() {
            true => arm(depth + thickness, elbow - 0.25, rng).at(0.0, 0.25, -thickness / 2.0),
            false => solid.at(0.0, lift, -thickness / 2.0),
        };
        parts.push(pair(arm, (width + side) / 2.0));
    }
    let cushion = (rng.chance(0.6)).then(|| pad(each, height - seat + rng.between(-0.05, 0.14), 0.18, softness + 0.15));
    let slope = rng.between(0.0, 0.14);
    for x in (0..seats).map(|at| each * (at as f32 + 0.5) - width / 2.0) {
        let own = pad(1.04 * each, 0.55 * (seat - lift), depth + 0.04, softness);
        parts.push(leaning(own, slope).at(x, lift + 0.45 * (seat - lift), 0.02));
        parts.extend(cushion.clone().map(|own| leaning(own, lean + 0.05).at(x, seat - 0.04, 0.08 - depth / 2.0)));
    }
    for _ in 0..if rng.chance(0.4) { rng.index(seats + 2) } else { 0 } {
        let pillow = turned(leaning(pillow(0.42, rng), -rng.between(0.3, 1.3)), rng.between(-0.8, 0.8));
        parts.push(pillow.at(rng.between(-0.45, 0.45) * width, seat + 0.12, rng.between(-0.35, 0.0) * depth));
    }
    joined(parts)
}

fn pillow(width: f32, rng: &mut Rng) -> Mesh {
    pad(width * rng.between(0.8, 1.2), rng.between(0.1, 0.2), rng.between(0.35, 0.5), rng.between(0.4, 0.8))
}

/// Its foot is its front.
pub(super) fn bed(rng: &mut Rng) -> Mesh {
    let (width, length, top) = (rng.between(0.85, 2.05), rng.between(1.8, 2.2), rng.between(0.28, 0.8));
    let lift = if rng.bool() { 0.0 } else { top * rng.between(0.2, 0.65) };
    let mattress = pad(width, (top - lift).min(rng.between(0.18, 0.6)), length, rng.between(0.1, 0.3));
    let rim = if rng.chance(0.25) { rng.between(0.0, 0.2) } else { -0.06 };
    let mut parts = vec![
        mattress.clone().at(0.0, top - mattress.bounds().1.y, 0.0),
        block(width + rim, 0.6 * (top - lift), length + rim).at(0.0, lift, 0.0),
        legs(width, lift + 0.01, length, rng),
    ];
    for (end, chance, highest) in [(-0.5, 0.7, 0.85), (0.5, 0.25, 0.3)] {
        let (height, thickness) = (top + rng.between(0.05, highest), rng.scale_between(0.03, 0.15));
        let board = match rng.chance(0.25) {
            true => pair(block(0.05, height, 0.05), width / 2.0).with(rod(
                vec3(-width / 2.0, height, 0.0),
                vec3(width / 2.0, height, 0.0),
                0.07,
            )),
            false => block(width + rng.between(0.0, 0.25), height, thickness),
        };
        parts.extend(rng.chance(chance).then(|| board.at(0.0, 0.0, end * (length + thickness))));
    }
    let across = if width > 1.25 { 2 } else { 1 };
    for at in 0..across * rng.index(3) {
        let own = turned(leaning(pillow(0.65, rng), -rng.f32().powi(2) * 1.2), 0.15 * rng.normal());
        let x = width * ((at % across) as f32 + 0.5) / across as f32 - width / 2.0;
        parts.push(own.at(x, top + 0.04 * (at / across) as f32, 0.25 + 0.15 * (at / across) as f32 - length / 2.0));
    }
    if rng.chance(0.7) {
        let (covered, drop) = (length * rng.between(0.35, 0.9), rng.between(0.08, top));
        let duvet = pad(width + 0.08, drop, covered, 0.2).at(0.0, top + 0.05 - drop, (length - covered) / 2.0 + 0.03);
        parts.push(rumpled(duvet, 0.7, rng.scale_between(0.008, 0.09), rng));
    }
    if width < 1.15 && rng.chance(0.2) {
        let bunk = pad(width, 0.3, length, 0.15).at(0.0, rng.between(1.15, 1.5), 0.0);
        parts.extend([bunk, legs(width + 0.08, 1.75, length + 0.08, rng)]);
    }
    for _ in 0..if rng.chance(0.35) { rng.index(4) } else { 0 } {
        let heap = pad(rng.between(0.3, 1.1), rng.between(0.1, 0.3), rng.between(0.2, 0.6), 0.8);
        let heap = heap.turned(Quat::from_rotation_y(rng.between(0.0, PI)));
        parts.push(heap.at(rng.between(-0.2, 0.2) * width, top - 0.05, rng.between(-0.3, 0.3) * length));
    }
    joined(parts)
}

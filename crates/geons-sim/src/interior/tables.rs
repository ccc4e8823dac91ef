//! Tables and desks.

use fastrand::Rng;
use glam::vec3;

use super::joinery::{block, drum, joined, legs, pad, pair, pedestal, rod};
use crate::{Draw, Mesh};

pub(super) fn dining_table(rng: &mut Rng) -> Mesh {
    let width = if rng.chance(0.15) { rng.between(2.0, 4.2) } else { rng.scale_between(0.6, 2.2) };
    let height = if rng.chance(0.1) { rng.between(0.85, 1.12) } else { rng.between(0.66, 0.82) };
    table(width, height, rng.between(0.55, 1.35).min(width), rng)
}

pub(super) fn coffee_table(rng: &mut Rng) -> Mesh {
    let width = rng.between(0.55, 1.45);
    low_table(width, rng.between(0.28, 0.54), rng.between(0.42, 1.0).min(width), rng)
}

pub(super) fn side_table(rng: &mut Rng) -> Mesh {
    let width = rng.between(0.36, 0.9);
    low_table(width, rng.between(0.42, 0.74), rng.between(0.34, 0.65).min(width), rng)
}

/// It may have a shelf under its top, or be a closed box.
fn low_table(width: f32, height: f32, depth: f32, rng: &mut Rng) -> Mesh {
    let (table, inset) = (table(width, height, depth, rng), rng.between(0.72, 0.98));
    match rng.index(10) {
        0..3 => table.with(block(inset * width, 0.025, inset * depth).at(0.0, rng.between(0.1, 0.5) * height, 0.0)),
        3 | 4 => block(width, 0.04, depth).at(0.0, height - 0.04, 0.0).with(block(
            inset * width,
            height - 0.02,
            inset * depth,
        )),
        _ => table,
    }
}

fn table(width: f32, height: f32, depth: f32, rng: &mut Rng) -> Mesh {
    let (thickness, is_round) = (rng.scale_between(0.015, 0.08), rng.chance(0.25));
    let (under, depth) = (height - thickness, if is_round && width < 1.5 { width } else { depth });
    let top = match is_round {
        true => drum(0.5, 0.5, thickness).stretched(vec3(width, 1.0, depth)),
        false => pad(width, thickness, depth, if rng.chance(0.2) { 0.2 } else { 0.0 }),
    };
    let span = if is_round { 0.7 } else { 1.0 };
    let ends = span * width * rng.between(0.25, 0.48);
    let base = match rng.index(if is_round { 5 } else { 9 }) {
        0 | 1 if width < 1.5 => pedestal(0.38 * depth, under, rng),
        0 => pair(pedestal(0.35 * depth, under, rng), 0.3 * width),
        2 => pair(block(rng.scale_between(0.025, 0.3).min(ends), under, span * depth * rng.between(0.5, 1.0)), ends),
        5 => pair(block(0.06, under, 0.06).with(block(0.06, 0.04, 0.9 * depth)), ends),
        6 => pair(
            joined([1.0, -1.0].map(|z| rod(vec3(0.0, 0.0, 0.4 * z * depth), vec3(0.0, under, -0.4 * z * depth), 0.05))),
            ends,
        ),
        _ => legs(span * width, under, span * depth, rng),
    };
    let drop = rng.between(0.05, 0.16).min(0.4 * under);
    let apron =
        rng.chance(0.35).then(|| block(0.9 * span * width, drop, 0.88 * span * depth).at(0.0, under - drop, 0.0));
    joined([top.at(0.0, under, 0.0), base].into_iter().chain(apron))
}

/// One sits at its front.
pub(super) fn desk(rng: &mut Rng) -> Mesh {
    let (width, depth, height) = (rng.between(0.85, 2.3), rng.between(0.45, 0.9), rng.between(0.68, 0.82));
    if rng.chance(0.35) {
        return table(width, if rng.chance(0.1) { rng.between(0.9, 1.15) } else { height }, depth, rng);
    }
    let (under, side) = (height - 0.03, if rng.bool() { 1.0 } else { -1.0 });
    let mut parts = vec![block(width, 0.03, depth).at(0.0, under, 0.0)];
    parts.push(if rng.bool() {
        pair(block(0.03, under, depth), width / 2.0 - 0.02)
    } else {
        legs(width, under, depth, rng)
    });
    let (drawers, lift) = (rng.between(0.3, 0.48), rng.f32().powi(2) * 0.45);
    for (x, chance) in [(side, 0.6), (-side, if width > 1.35 { 0.25 } else { 0.0 })] {
        let stack = block(drawers, under - lift, 0.95 * depth).at(x * (width - drawers) / 2.0, lift, 0.0);
        parts.extend(rng.chance(chance).then_some(stack));
    }
    parts.extend(rng.chance(0.45).then(|| block(width, under - lift, 0.02).at(0.0, lift, 0.03 - depth / 2.0)));
    if rng.chance(0.15) {
        let (length, breadth) = (rng.between(0.6, 1.4), rng.between(0.45, 0.7));
        let wing = block(breadth, 0.03, length).at(0.0, under, 0.0).with(block(breadth, under, 0.03).at(
            0.0,
            0.0,
            length / 2.0,
        ));
        parts.push(wing.at(side * (width - breadth) / 2.0, 0.0, (depth + length) / 2.0));
    } else if rng.chance(0.1) {
        let rise = rng.between(0.15, 0.7);
        let hutch = pair(block(0.02, rise, 0.26), width / 2.0).with(block(width, 0.025, 0.26).at(0.0, rise, 0.0));
        parts.push(hutch.at(0.0, height, 0.13 - depth / 2.0));
    }
    joined(parts)
}

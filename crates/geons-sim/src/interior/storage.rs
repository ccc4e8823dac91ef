//! Cabinets and shelves.

use fastrand::Rng;

use super::joinery::{block, joined, legs, pair};
use crate::{Draw, Mesh};

/// A chest of drawers, a filing cabinet, a sideboard or a wardrobe.
pub(super) fn cabinet(rng: &mut Rng) -> Mesh {
    let [widths, heights, depths] = *rng.pick(&[
        [[0.6, 1.7], [0.7, 1.35], [0.38, 0.58]],
        [[0.36, 0.55], [0.6, 1.45], [0.45, 0.7]],
        [[0.9, 2.2], [0.45, 0.95], [0.32, 0.55]],
        [[0.55, 2.2], [1.6, 2.35], [0.38, 0.68]],
    ]);
    let [width, height, depth] = [widths, heights, depths].map(|[low, high]| rng.between(low, high));
    carcass(width, height, depth, rng)
}

pub(super) fn nightstand(rng: &mut Rng) -> Mesh {
    carcass(rng.between(0.36, 0.7), rng.between(0.45, 0.78), rng.between(0.33, 0.52), rng)
}

/// A run of base units, with a worktop.
pub(super) fn kitchen_units(rng: &mut Rng) -> Mesh {
    let (width, height, depth) = (rng.between(0.8, 3.6), rng.between(0.82, 0.95), rng.between(0.52, 0.66));
    let (body, top) = (block(width, height - 0.1, depth), block(width + 0.02, 0.04, depth + 0.05));
    joined([block(width, 0.1, depth - 0.12), body.at(0.0, 0.1, 0.0), top.at(0.0, height, 0.02)])
}

pub(super) fn carcass(width: f32, height: f32, depth: f32, rng: &mut Rng) -> Mesh {
    let lift = if rng.chance(0.3) { rng.between(0.04, 0.18) } else { 0.0 };
    let mut parts = vec![block(width, height - lift, depth).at(0.0, lift, 0.0), legs(width, lift + 0.01, depth, rng)];
    let (rows, proud) = (rng.u32(1..5), rng.between(0.0, 0.025));
    let each = (height - lift) / rows as f32;
    for row in 0..rows {
        let out = if rng.chance(0.03) { rng.between(0.1, 0.25) } else { proud };
        parts.push(block(0.94 * width, 0.9 * each, 2.0 * out).at(0.0, lift + each * row as f32, depth / 2.0));
    }
    parts.extend(rng.chance(0.3).then(|| block(width + 0.04, 0.03, depth + 0.04).at(0.0, height - 0.02, 0.0)));
    joined(parts)
}

/// A bookcase or a rack, with what is kept in it.
pub(super) fn shelf(rng: &mut Rng) -> Mesh {
    let (width, depth) = (rng.scale_between(0.45, 2.6), rng.between(0.22, 0.5));
    let height = if rng.chance(0.35) { rng.between(0.65, 1.3) } else { rng.between(1.3, 2.3) };
    let (rows, bays) =
        ((height / rng.between(0.27, 0.45)).max(2.0) as u32, (width / rng.between(0.35, 1.1)).ceil() as u32);
    let (each, is_rack, fullness) = ((height - 0.08) / rows as f32, rng.chance(0.2), rng.between(-0.1, 1.1));
    let mut parts: Vec<Mesh> =
        (0..=rows).map(|row| block(width, 0.025, depth).at(0.0, 0.05 + each * row as f32, 0.0)).collect();
    if is_rack {
        parts.extend([-0.5, 0.5].map(|z| pair(block(0.035, height, 0.035), width / 2.0).at(0.0, 0.0, z * depth)));
    } else {
        parts.extend(
            (0..=bays).map(|bay| block(0.025, height, depth).at(width * (bay as f32 / bays as f32 - 0.5), 0.0, 0.0)),
        );
        parts.extend(rng.chance(0.8).then(|| block(width, height, 0.015).at(0.0, 0.0, -depth / 2.0)));
    }
    for row in 0..rows {
        let mut x = -width / 2.0;
        while x < width / 2.0 - 0.1 {
            let run = rng.between(0.1, 0.5).min(width / 2.0 - x);
            let things = block(run, each * rng.between(0.35, 0.9), depth * rng.between(0.5, 0.95));
            parts.extend(rng.chance(fullness).then(|| things.at(x + run / 2.0, 0.07 + each * row as f32, 0.0)));
            x += run;
        }
    }
    joined(parts)
}

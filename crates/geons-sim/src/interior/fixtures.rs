//! What belongs to the building: walls with their doors and windows, and what is fixed to them.

use std::f32::consts::FRAC_PI_2;

use fastrand::Rng;
use glam::Vec3;

use super::joinery::{block, drum, joined, pad, rumpled, turned};
use crate::{Draw, Mesh};

/// A rectangle of the plane z = 0, between these two x and these two y.
fn panel([left, right]: [f32; 2], [bottom, top]: [f32; 2]) -> Mesh {
    let corners = [[left, bottom], [right, bottom], [right, top], [left, top]].map(|[x, y]| Vec3::new(x, y, 0.0));
    Mesh { corners: corners.into(), triangles: vec![[0, 1, 2], [0, 2, 3]] }
}

/// A level rectangle about the origin.
pub(super) fn level(width: f32, depth: f32) -> Mesh {
    panel([-width / 2.0, width / 2.0], [-depth / 2.0, depth / 2.0]).turned(glam::Quat::from_rotation_x(-FRAC_PI_2))
}

/// The plane z = 0 about x = 0, stretch by stretch. It faces +Z.
pub(super) fn wall(length: f32, height: f32, rng: &mut Rng) -> Mesh {
    let (mut parts, mut left) = (Vec::new(), -length / 2.0);
    while left < length / 2.0 {
        let width = rng.between(0.8, 2.6).min(length / 2.0 - left + 1e-3);
        let stretch = match rng.index(10) {
            0 | 1 if width > 0.7 => window(width, height, rng),
            2 if width > 0.9 => doorway(width, height, rng),
            3..6 => plain(width, height).with(hung(width, height, rng)),
            _ => plain(width, height),
        };
        parts.push(stretch.at(left + width / 2.0, 0.0, 0.0));
        left += width;
    }
    if rng.chance(0.15) {
        parts.push(block(length, rng.between(0.08, 0.3), rng.between(0.06, 0.3)));
    }
    joined(parts)
}

fn plain(width: f32, height: f32) -> Mesh {
    panel([-width / 2.0, width / 2.0], [0.0, height])
}

/// A stretch of wall with a hole, and the reveals round that.
fn pierced(width: f32, height: f32, half: f32, [sill, lintel]: [f32; 2], reveal: f32) -> Mesh {
    let jamb = |x: f32| turned(panel([0.0, reveal], [sill, lintel]), FRAC_PI_2).at(x, 0.0, 0.0);
    joined([
        panel([-width / 2.0, -half], [0.0, height]),
        panel([half, width / 2.0], [0.0, height]),
        panel([-half, half], [0.0, sill]),
        panel([-half, half], [lintel, height]),
        level(2.0 * half, reveal).at(0.0, sill, -reveal / 2.0),
        jamb(-half),
        jamb(half),
    ])
}

fn window(width: f32, height: f32, rng: &mut Rng) -> Mesh {
    let (half, sill, reveal) = (width * rng.between(0.3, 0.49), rng.between(0.2, 1.15), rng.scale_between(0.05, 0.55));
    let mut parts = vec![pierced(width, height, half, [sill, height - 0.3], reveal)];
    parts.extend(rng.bool().then(|| panel([-half, half], [sill, height]).at(0.0, 0.0, -reveal)));
    parts.extend(rng.chance(0.4).then(|| block(2.0 * half, 0.04, rng.between(0.1, 0.45)).at(0.0, sill, 0.0)));
    parts.extend(
        rng.chance(0.3).then(|| block(1.6 * half, 0.7 * sill, rng.between(0.2, 0.55)).at(0.0, 0.1 * sill, 0.0)),
    );
    if rng.chance(0.45) {
        let (hem, folds) = (if rng.bool() { 0.03 } else { 0.8 * sill }, (width / 0.09) as u32);
        let fold = |at: u32| {
            let strip =
                turned(panel([-0.06, 0.06], [hem, height - 0.1]), if at.is_multiple_of(2) { 0.7 } else { -0.7 });
            strip.at(0.09 * at as f32 - width / 2.0, 0.0, 0.12)
        };
        let drawn = rng.between(0.2, 0.7) * folds as f32;
        parts.extend((0..folds).filter(|&at| (at.min(folds - at) as f32) < drawn).map(fold));
    }
    joined(parts)
}

fn doorway(width: f32, height: f32, rng: &mut Rng) -> Mesh {
    let (half, swing) = (rng.between(0.36, 0.45), if rng.bool() { 0.0 } else { rng.between(-1.7, 1.7) });
    let leaf = turned(block(2.0 * half, 2.02, 0.04).at(half, 0.0, 0.0), swing).at(-half, 0.0, -0.05);
    let beyond = level(2.0, 1.3).at(0.0, 0.0, -0.65).with(plain(2.0, height).at(0.0, 0.0, -1.3));
    joined([pierced(width, height, half, [0.0, 2.03], 0.13), leaf, beyond])
}

/// A picture, a screen, a ledge, a pilaster or a coat.
fn hung(width: f32, height: f32, rng: &mut Rng) -> Mesh {
    let breadth = width * rng.between(0.3, 0.95);
    match rng.index(7) {
        0 => block(breadth, 0.03, rng.between(0.3, 0.6)).at(0.0, rng.between(1.15, 1.9), 0.0),
        1 => block(breadth.min(0.9), height, rng.between(0.2, 0.9)),
        2 => rumpled(pad(0.45, rng.between(0.6, 1.1), 0.35, 0.7), 0.5, 0.04, rng).at(0.0, 0.7, 0.0),
        _ => block(breadth, rng.between(0.3, 1.1), rng.scale_between(0.04, 0.25)).at(0.0, rng.between(0.8, 1.4), 0.0),
    }
}

/// What divides a room: a pillar, a partition, a low wall or a bar.
pub(super) fn divider(height: f32, rng: &mut Rng) -> Mesh {
    let (length, low) = (rng.between(0.8, 3.0), rng.between(0.9, 1.7));
    match rng.index(6) {
        0 => drum(0.2, 0.2, height),
        1 => block(rng.between(0.25, 0.7), height, rng.between(0.25, 0.7)),
        2 => block(length, height, 0.13),
        3 => block(length, 1.05, 0.15).with(block(length, 0.04, rng.between(0.2, 0.45)).at(0.0, 1.05, 0.0)),
        _ => block(length, low, rng.between(0.05, 0.15)),
    }
}

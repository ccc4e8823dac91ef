//! The demo's virtual objects, in centimetres. They have no category: their shapes alone decide where they go.

use std::f32::consts::{FRAC_PI_2, PI};

use geons_error::Result;
use geons_io::Mesh;
use geons_place::{AssetRules, Axis, Scaling};
use glam::{Quat, Vec2};

use super::parts::*;
use crate::assets::Assets;

pub(super) fn assets() -> Result<Assets> {
    let upright = AssetRules { up: Some(Axis::Y), ..AssetRules::default() };
    let all = [
        ("balloon", balloon(), upright),
        ("chest", chest(), upright),
        ("penguin", penguin(), AssetRules { front: Some(Axis::Z), ..upright }),
        ("potion", potion(), upright),
        ("ring", vec![(ring(4.0, 0.7), GOLD)], upright),
        ("tower", tower(), AssetRules { scale: Some(Scaling::Stretch), ..upright }),
    ];
    assets_of(all)
}

fn balloon() -> Vec<Part> {
    let dome = (0..=16).map(|step| Vec2::from_angle(-0.42 + (FRAC_PI_2 + 0.42) * step as f32 / 16.0) * 4.6);
    let outline: Vec<[f32; 2]> =
        [[1.3, 2.9], [2.3, 5.6]].into_iter().chain(dome.map(|at| [at.x, 12.0 + at.y])).collect();
    let mut parts = staves(turned(&outline), 12, &[RED, GOLD, TEAL, WHITE]);
    parts.extend([
        (turned(&[[0.0, 0.0], [1.0, 0.0], [1.25, 1.5], [0.0, 1.5]]), OAK),
        (ring(1.25, 0.16).at(0.0, 1.5, 0.0), GOLD),
        (turned(&[[0.7, 1.5], [1.1, 2.9]]), ORANGE),
        (ring(1.3, 0.18).at(0.0, 2.9, 0.0), OAK),
    ]);
    parts
}

fn chest() -> Vec<Part> {
    // A half barrel on a box, both `grown` past the wood.
    let slice = |length: f32, grown: f32| {
        let ends =
            [[0.0, -length / 2.0], [4.4 + grown, -length / 2.0], [4.4 + grown, length / 2.0], [0.0, length / 2.0]];
        let lid = turned(&ends).turned(Quat::from_rotation_z(FRAC_PI_2)).at(0.0, 6.9, 0.0);
        block(length, 6.9, 8.8 + 2.0 * grown).with(lid)
    };
    let mut parts = vec![(slice(12.0, 0.0), OAK), (block(12.2, 0.7, 9.1), GOLD)];
    parts.extend([-5.6, -2.6, 2.6, 5.6].map(|x| (slice(0.7, 0.17).at(x, 0.0, 0.0), GOLD)));
    parts.extend([
        (block(12.25, 0.7, 9.2).at(0.0, 6.4, 0.0), GOLD),
        (block(1.9, 2.3, 0.5).at(0.0, 5.0, 4.55), GOLD),
        (oval(0.35, 0.55, 0.2).at(0.0, 5.9, 4.75), BLACK),
    ]);
    parts
}

fn penguin() -> Vec<Part> {
    let outline = (0..=24).map(|step| Vec2::from_angle(PI * (step as f32 / 24.0 - 0.5)));
    let pear: Vec<[f32; 2]> =
        outline.map(|at| [5.2 * at.x.max(0.0).powf(0.75) * (1.0 - 0.16 * at.y), 8.0 + 8.0 * at.y]).collect();
    let beak = Mesh::frustum(1.35, 0.3, 3.9).turned(Quat::from_rotation_x(FRAC_PI_2));
    let mut parts = vec![
        (turned(&pear), BLACK),
        (oval(4.1, 5.6, 4.2).at(0.0, 6.9, 1.55), WHITE),
        (oval(3.5, 3.4, 3.4).at(0.0, 16.7, 0.0), BLACK),
        (beak.at(0.0, 16.9, 2.4), ORANGE),
        (ring(3.2, 0.85).at(0.0, 14.0, 0.0), RED),
        (oval(0.8, 2.3, 0.5).turned(Quat::from_rotation_x(-0.3)).at(2.0, 12.0, 4.1), RED),
    ];
    for side in [-1.0, 1.0] {
        parts.extend([
            (oval(0.95, 1.05, 0.8).at(1.35 * side, 18.0, 2.3), WHITE),
            (oval(0.4, 0.45, 0.3).at(1.4 * side, 18.15, 2.95), BLACK),
            (oval(0.8, 3.8, 1.7).turned(Quat::from_rotation_z(0.24 * side)).at(4.9 * side, 8.6, 0.0), BLACK),
            (oval(1.5, 0.6, 2.2).at(2.0 * side, 0.6, 3.4), ORANGE),
        ]);
    }
    parts
}

fn potion() -> Vec<Part> {
    let wall = [[0.0, 0.0], [4.5, 0.0], [4.7, 5.0], [4.7, 10.0], [4.1, 10.0], [4.1, 7.6]];
    let mut parts = staves(turned(&wall), 16, &[BLUE, [86, 146, 244]]);
    parts.extend([
        (turned(&[[4.1, 7.6], [0.0, 7.6]]), [120, 236, 110]),
        (ring(4.45, 0.42).at(0.0, 10.0, 0.0), GOLD),
        (ring(4.45, 0.42).at(0.0, 0.42, 0.0), GOLD),
        (Mesh::arc(2.9, 0.95, FRAC_PI_2 + 0.05).at(4.6, 5.4, 0.0), GOLD),
    ]);
    let bubbles = [[-1.4, -1.6, 0.9], [1.2, -2.0, 0.6], [0.6, -0.2, 0.5]];
    parts.extend(bubbles.map(|[x, z, size]| (oval(size, size, size).at(x, 7.8, z), [190, 255, 160])));
    parts
}

fn tower() -> Vec<Part> {
    let mut parts = vec![(block(7.8, 2.5, 7.8), STONE), (block(7.8, 3.7, 7.8).at(0.0, 12.6, 0.0), STONE)];
    parts.extend((0..5).map(|band| {
        let shaft = turned(&[[3.0, 0.0], [3.0, 2.02]]).at(0.0, 2.5 + 2.02 * band as f32, 0.0);
        (shaft, [RED, WHITE][band % 2])
    }));
    for quarter in (0..4).map(|side| Quat::from_rotation_y(FRAC_PI_2 * side as f32)) {
        parts.extend([0.0, 3.1].map(|x| (block(1.6, 0.8, 1.6).at(x, 16.3, 3.1).turned(quarter), STONE)));
        parts.extend([-2.0, 0.0, 2.0].map(|x| (block(0.7, 1.3, 0.1).at(x, 13.6, 3.9).turned(quarter), BLACK)));
    }
    parts.push((oval(1.0, 2.4, 0.5).at(0.0, 2.7, 2.75), OAK));
    parts
}

//! The demo's living room, and the furniture of a castle for it. Lengths are metres, and a front is along +Z.

use std::f32::consts::{FRAC_PI_2, PI};

use geons_error::Result;
use geons_io::{Mesh, Scan, Unit};
use geons_place::{AssetRules, Axis, Ground};
use geons_surface::points_on_mesh;
use glam::Quat;

use super::parts::*;
use crate::assets::Assets;

/// Points of its scan, which then lie about 2.5 cm apart.
const POINTS: usize = 150_000;

/// A table with two chairs, a sofa and a low table, between four walls.
pub(super) fn scan() -> Scan {
    let chair = || on_legs(0.46, 0.46, 0.46, 0.04).with(block(0.46, 0.45, 0.04).at(0.0, 0.46, -0.21));
    let arms = [-0.95, 0.95].map(|x| block(0.2, 0.62, 0.9).at(x, 0.0, 0.0));
    let sofa =
        arms.into_iter().fold(block(1.7, 0.44, 0.9).with(block(1.7, 0.85, 0.25).at(0.0, 0.0, -0.325)), Mesh::with);
    let put = |mesh: Mesh, x: f32, z: f32, heading: f32| mesh.turned(Quat::from_rotation_y(heading)).at(x, 0.0, z);
    let pieces = [
        put(on_legs(1.4, 0.75, 0.8, 0.05), -1.3, 0.2, FRAC_PI_2),
        put(chair(), -1.3, -1.0, 0.15),
        put(chair(), -0.4, 0.5, 1.35 * PI),
        put(sofa, 1.1, -1.4, 0.0),
        put(on_legs(1.0, 0.42, 0.55, 0.05), 1.1, -0.2, 0.0),
    ];
    Scan::from_points(points_on_mesh(&pieces.into_iter().fold(block(5.0, 2.5, 3.8), Mesh::with).into(), POINTS).points)
}

pub(super) fn assets() -> Result<Assets> {
    let usual = AssetRules { up: Some(Axis::Y), unit: Some(Unit::Metre), ..AssetRules::default() };
    let twice = AssetRules { count: Some(2), ..usual };
    assets_of([
        ("chair/throne", throne(0.55), twice),
        ("sofa/bench", throne(1.9), usual),
        ("table/trestle", trestle(), twice),
        ("banner", banner(), AssetRules { on: Some(Ground::Wall), count: Some(3), ..usual }),
        ("candle", candle(), AssetRules { on: Some(Ground::Top), count: Some(1), ..usual }),
        (
            "brazier",
            brazier(),
            AssetRules { on: Some(Ground::Floor), max_scale: Some(1.0), min_scale: Some(1.0), ..usual },
        ),
    ])
}

/// A board on four legs, all `thick`.
fn on_legs(width: f32, height: f32, depth: f32, thick: f32) -> Mesh {
    let leg = |[x, z]: [f32; 2]| {
        block(thick, height - thick, thick).at(x * (width - 1.5 * thick), 0.0, z * (depth - 1.5 * thick))
    };
    let legs = [[0.5, 0.5], [0.5, -0.5], [-0.5, 0.5], [-0.5, -0.5]].map(leg);
    legs.into_iter().fold(block(width, thick, depth).at(0.0, height - thick, 0.0), Mesh::with)
}

fn throne(width: f32) -> Vec<Part> {
    let depth = 0.45 + 0.2 * width;
    let back = 0.04 - depth / 2.0;
    let mut parts = vec![
        (on_legs(width, 0.4, depth, 0.07), OAK),
        (block(width - 0.1, 0.06, depth - 0.1).at(0.0, 0.4, 0.02), RED),
        (block(width, 0.5, 0.06).at(0.0, 0.4, back), OAK),
        (block(width - 0.14, 0.34, 0.04).at(0.0, 0.5, back + 0.04), RED),
    ];
    let knobs = (width / 0.25) as u16;
    parts.extend((0..=knobs).map(|knob| {
        (oval(0.04, 0.05, 0.04).at((f32::from(knob) / f32::from(knobs) - 0.5) * (width - 0.08), 0.94, back), GOLD)
    }));
    parts
}

fn trestle() -> Vec<Part> {
    vec![
        (on_legs(1.3, 0.62, 0.7, 0.09), OAK),
        (block(1.1, 0.06, 0.06).at(0.0, 0.15, 0.0), OAK),
        (block(1.31, 0.006, 0.36).at(0.0, 0.62, 0.0), BLUE),
        (block(1.315, 0.008, 0.05).at(0.0, 0.62, 0.0), GOLD),
    ]
}

fn banner() -> Vec<Part> {
    let badge = oval(0.16, 0.16, 0.01).at(0.0, 0.65, 0.02);
    vec![(block(0.6, 1.1, 0.02), TEAL), (block(0.72, 0.04, 0.04).at(0.0, 1.1, 0.0), GOLD), (badge, GOLD)]
}

fn candle() -> Vec<Part> {
    let flame = oval(0.018, 0.035, 0.018).at(0.0, 0.27, 0.0);
    vec![
        (turned(&[[0.0, 0.0], [0.07, 0.0], [0.02, 0.04], [0.04, 0.08]]), GOLD),
        (Mesh::frustum(0.025, 0.025, 0.24), WHITE),
        (flame, ORANGE),
    ]
}

fn brazier() -> Vec<Part> {
    let stand = turned(&[[0.0, 0.0], [0.18, 0.0], [0.04, 0.1], [0.04, 0.9], [0.22, 1.05], [0.0, 1.03]]);
    vec![(stand, BLACK), (oval(0.14, 0.17, 0.14).at(0.0, 1.12, 0.0), ORANGE)]
}

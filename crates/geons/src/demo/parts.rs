//! The shapes and the paints that the demo's assets are made of.

use std::f32::consts::{PI, TAU};

use geons_error::Result;
use geons_io::{Artwork, Material, Mesh};
use geons_place::AssetRules;
use glam::{Affine3A, Vec2, Vec3};

use crate::assets::Assets;

/// A mesh and its sRGB colour.
pub(super) type Part = (Mesh, [u8; 3]);

pub(super) const WHITE: [u8; 3] = [250, 248, 240];
pub(super) const BLACK: [u8; 3] = [44, 52, 74];
pub(super) const RED: [u8; 3] = [226, 62, 58];
pub(super) const ORANGE: [u8; 3] = [255, 146, 40];
pub(super) const GOLD: [u8; 3] = [250, 200, 70];
pub(super) const TEAL: [u8; 3] = [36, 170, 170];
pub(super) const BLUE: [u8; 3] = [62, 120, 226];
pub(super) const OAK: [u8; 3] = [146, 84, 44];
pub(super) const STONE: [u8; 3] = [164, 172, 190];
/// Round a turned part.
const SIDES: u32 = 48;

/// Each with its name and its rules.
pub(super) fn assets_of(all: impl IntoIterator<Item = (&'static str, Vec<Part>, AssetRules)>) -> Result<Assets> {
    let mut assets = Assets::default();
    for (name, parts, rules) in all {
        let paint = |artwork: Artwork, (mesh, color): Part| artwork.with(mesh.into(), Material::plain(color));
        assets.add(name, parts.into_iter().fold(Artwork::default(), paint), rules)?;
    }
    Ok(assets)
}

pub(super) fn turned(outline: &[[f32; 2]]) -> Mesh {
    Mesh::prism(outline, SIDES, 0.0)
}

pub(super) fn block(x: f32, y: f32, z: f32) -> Mesh {
    Mesh::cuboid(Vec3::new(x, y, z))
}

pub(super) fn oval(x: f32, y: f32, z: f32) -> Mesh {
    Mesh::ball(1.0).transformed(Affine3A::from_scale(Vec3::new(x, y, z)))
}

/// About +Y.
pub(super) fn ring(radius: f32, tube: f32) -> Mesh {
    let section = (0..=12).map(|step| Vec2::from_angle(TAU * step as f32 / 12.0) * tube + Vec2::X * radius);
    turned(&section.map(Into::into).collect::<Vec<_>>())
}

/// A turned mesh cut into `count` upright strips, which take turns at `colors`.
pub(super) fn staves(mesh: Mesh, count: usize, colors: &[[u8; 3]]) -> Vec<Part> {
    let color_of = |triangle: &[u32; 3]| {
        let middle: Vec3 = triangle.iter().map(|&corner| mesh.corners[corner as usize]).sum();
        ((middle.z.atan2(middle.x) + PI) / TAU * count as f32) as usize % colors.len()
    };
    let strips = |(index, &color): (usize, &[u8; 3])| {
        let triangles = mesh.triangles.iter().copied().filter(|triangle| color_of(triangle) == index).collect();
        (Mesh { corners: mesh.corners.clone(), triangles }, color)
    };
    colors.iter().enumerate().map(strips).collect()
}

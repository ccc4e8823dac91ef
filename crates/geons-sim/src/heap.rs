//! Parts that were dropped into a bin.

use std::f32::consts::TAU;

use fastrand::Rng;
use geons_surface::points_on_mesh;
use glam::{Affine3A, Quat, Vec2, Vec3, Vec3Swizzles};

use crate::{Draw, Mesh};

/// Cells of the height map along a side.
const CELLS: usize = 64;
/// Places and turns that are tried for each part.
const TRIES: usize = 24;

/// `scene_from_mesh` for each of `meshes`, in a bin whose floor is y = 0 and reaches `half` each way along x and z.
/// Each is lowered on to those before it, in the pose among a few that brings its middle lowest.
pub fn heap(meshes: &[&Mesh], half: Vec2, rng: &mut Rng) -> Vec<Affine3A> {
    let mut heights = vec![0.0f32; CELLS * CELLS];
    let cell_of = |point: Vec3| {
        let place =
            ((point.xz() / half + 1.0) * (CELLS as f32 / 2.0)).as_uvec2().min(glam::UVec2::splat(CELLS as u32 - 1));
        place.y as usize * CELLS + place.x as usize
    };
    let drop = |mesh: &&Mesh| {
        let points = points_on_mesh(&(*mesh).clone().into(), 1500).points;
        let middle = points.iter().sum::<Vec3>() / points.len() as f32;
        let tried = (0..TRIES).map(|_| {
            let resting =
                Quat::from_rotation_arc(*rng.pick(&Vec3::AXES) * if rng.bool() { 1.0 } else { -1.0 }, Vec3::Y);
            let tilt =
                Quat::from_scaled_axis(rng.direction() * if rng.chance(0.3) { 0.0 } else { rng.between(0.0, 1.0) });
            let turn = Quat::from_rotation_y(rng.between(0.0, TAU)) * tilt * resting;
            let turned: Vec<Vec3> = points.iter().step_by(4).map(|&point| turn * (point - middle)).collect();
            let room =
                (half - turned.iter().fold(Vec2::ZERO, |reach, point| reach.max(point.xz().abs()))).max(Vec2::ZERO);
            let place = Vec3::new(room.x * rng.between(-1.0, 1.0), 0.0, room.y * rng.between(-1.0, 1.0));
            let height = turned.iter().map(|&point| heights[cell_of(point + place)] - point.y).fold(f32::MIN, f32::max);
            (
                height * rng.between(0.7, 1.3),
                Affine3A::from_rotation_translation(turn, place.with_y(height) - turn * middle),
            )
        });
        let pose = tried.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Affine3A::IDENTITY, |best| best.1);
        for point in points.iter().map(|&point| pose.transform_point3(point)) {
            heights[cell_of(point)] = heights[cell_of(point)].max(point.y);
        }
        pose
    };
    meshes.iter().map(drop).collect()
}

/// The four walls and the floor of such a bin.
pub fn bin(half: Vec2, height: f32, thickness: f32) -> Mesh {
    let outer = 2.0 * (half + thickness);
    [1.0, -1.0].into_iter().fold(Mesh::cuboid(Vec3::new(outer.x, 0.0005, outer.y)), |mesh, side: f32| {
        let middle = side * (half + thickness / 2.0);
        let end = Mesh::cuboid(Vec3::new(thickness, height, outer.y)).at(middle.x, 0.0, 0.0);
        mesh.with(end).with(Mesh::cuboid(Vec3::new(outer.x, height, thickness)).at(0.0, 0.0, middle.y))
    })
}

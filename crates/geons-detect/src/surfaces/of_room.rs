//! The surfaces of a levelled room.

use geons_shapes::Plane;
use geons_surface::statistics::{Moments, quantile, spread};
use glam::Vec3;

use super::sheets::{fitted, level_patches, upright_sheets};
use crate::room::Room;
use crate::room_surface::{RoomSurface, SurfaceKind};

/// In metres. What lies within this of the floor is the floor, and no top is lower than the second.
const FLOOR_THICKNESS: f32 = 0.06;
const LOWEST_TOP: f32 = 0.2;
/// A level patch that is higher is a ceiling.
const LOWEST_CEILING: f32 = 2.05;
/// A wall is at least this tall, or half as tall as the scan, and this wide.
const LEAST_WALL: [f32; 2] = [1.2, 0.5];
/// The mean cosine of its samples' normals with its own, and the share of its rectangle that was seen.
const LEAST_SQUARENESS: f32 = 0.915;
const LEAST_FILL: f32 = 0.15;
/// In square metres.
const LEAST_TOP: f32 = 0.1;
const LEAST_CEILING: f32 = 1.0;
/// A level patch this near under another is its underside; nearer than the second, it is a piece of the same.
const BOARD: f32 = 0.16;
const SAME_LEVEL: f32 = 0.04;

/// Some level samples.
struct Patch {
    samples: Vec<usize>,
    height: f32,
    area: f32,
    object: Option<usize>,
}

pub(super) fn surfaces(room: &Room, object_of_sample: &[Option<usize>], is_of_a_piece: &[bool]) -> Vec<RoomSurface> {
    let level = || {
        let raised = level_patches(room, |at| room.points[at].position.y > LOWEST_TOP);
        let mut patches: Vec<Patch> = raised
            .into_iter()
            .filter(|own| own.len() >= 8)
            .map(|own| Patch::new(room, own, object_of_sample))
            .collect();
        patches.sort_by(|a, b| b.area.total_cmp(&a.area));
        let (high, low) =
            patches.into_iter().partition(|patch| patch.height > LOWEST_CEILING && patch.object.is_none());
        (floor(room, is_of_a_piece), ceilings(room, high), tops(room, low))
    };
    let ((floor, ceilings, tops), walls) = rayon::join(level, || walls(room, is_of_a_piece));
    floor.into_iter().chain(ceilings).chain(walls).chain(tops).collect()
}

/// Its outline takes in what furniture hides of it.
fn floor(room: &Room, is_of_a_piece: &[bool]) -> Option<RoomSurface> {
    let is_floor =
        |&at: &usize| room.points[at].position.y.abs() < FLOOR_THICKNESS && room.points[at].normal.y.abs() > 0.9;
    let own: Vec<usize> = (0..room.points.len()).filter(is_floor).collect();
    let plane = facing(room, &own, room.up).filter(|_| room.floor.was_seen())?;
    let covered: Vec<usize> = (0..room.points.len()).filter(|at| is_floor(at) || is_of_a_piece[*at]).collect();
    RoomSurface::round(SurfaceKind::Floor, plane, &positions(room, &covered), 0.5, room.surface.origin)
}

fn ceilings(room: &Room, patches: Vec<Patch>) -> Vec<RoomSurface> {
    let joined = joined(patches, |a, b| (a.height - b.height).abs() < 3.0 * SAME_LEVEL);
    let ceiling = |patch: Patch| {
        let plane = facing(room, &patch.samples, -room.up).filter(|_| patch.area > LEAST_CEILING)?;
        RoomSurface::round(SurfaceKind::Ceiling, plane, &positions(room, &patch.samples), 0.8, room.surface.origin)
    };
    joined.into_iter().filter_map(ceiling).collect()
}

fn tops(room: &Room, patches: Vec<Patch>) -> Vec<RoomSurface> {
    // Clutter cuts a table top into islands.
    let mut patches =
        joined(patches, |a, b| a.object.is_some() && a.object == b.object && (a.height - b.height).abs() < SAME_LEVEL);
    patches.retain(|patch| patch.area > LEAST_TOP);
    let top = |patch: &Patch| {
        let (plane, points) = (facing(room, &patch.samples, room.up)?, positions(room, &patch.samples));
        let top = RoomSurface::round(SurfaceKind::Top, plane, &points, 0.25, room.surface.origin)?;
        Some((RoomSurface { object: patch.object, ..top }, patch.area))
    };
    let tops: Vec<(RoomSurface, f32)> = patches.iter().filter_map(top).collect();
    let is_underside = |(own, area): &&(RoomSurface, f32)| {
        let covers =
            |other: &RoomSurface| (-BOARD..-0.01).contains(&other.height_of(own.point)) && other.covers(own.point, 0.0);
        tops.iter().any(|(other, more)| *more > 0.6 * area && covers(other))
    };
    tops.iter().filter(|own| !is_underside(own)).map(|own| own.0.clone()).collect()
}

fn walls(room: &Room, is_of_a_piece: &[bool]) -> Vec<RoomSurface> {
    let mut heights: Vec<f32> = spread(&room.points, 1000).map(|own| own.position.y).collect();
    let least_height = LEAST_WALL[0].min(quantile(&mut heights, 0.99).unwrap_or(0.0) / 2.0).max(LOWEST_TOP);
    let inside: Vec<Vec3> = spread(&room.surface.samples, 1000).map(|own| own.position).collect();
    let wall = |sheet: Vec<usize>| {
        let points = positions(room, &sheet);
        let Plane { point, normal } = fitted(points.iter().copied())?;
        let span = |way: Vec3| {
            let mut along: Vec<f32> = points.iter().map(|own| own.dot(way)).collect();
            Some(quantile(&mut along, 0.98)? - quantile(&mut along, 0.02)?)
        };
        let (height, width) = (span(room.up)?, span(normal.cross(room.up))?);
        // Scraps of other things may lie in one plane by chance, and a beam's side does not come down.
        let squareness =
            sheet.iter().map(|&at| room.surface.samples[at].normal.dot(normal).abs()).sum::<f32>() / sheet.len() as f32;
        let is_solid = squareness > LEAST_SQUARENESS && area_of(room, &sheet) > LEAST_FILL * height * width;
        let comes_down =
            10 * sheet.iter().filter(|&&at| room.points[at].position.y < LOWEST_CEILING).count() > sheet.len();
        let is_wall = height > least_height && width > LEAST_WALL[1] && is_solid && comes_down;
        // It faces the sensor, or else the side that more of the scan lies near.
        let pull = |own: &Vec3| normal.dot(own - point).clamp(-0.5, 0.5) / (1.0 + own.distance_squared(point));
        let side = room.eye.map_or_else(|| inside.iter().map(pull).sum(), |eye| normal.dot(eye - point));
        let plane = (is_wall && normal.dot(room.up).abs() < 0.25)
            .then(|| Plane { point, normal: normal * f32::signum(side) })?;
        RoomSurface::round(SurfaceKind::Wall, plane, &points, 1.0, room.surface.origin)
    };
    upright_sheets(room, (0..room.points.len()).filter(|&at| !is_of_a_piece[at]).collect())
        .into_iter()
        .filter_map(wall)
        .collect()
}

impl Patch {
    fn new(room: &Room, samples: Vec<usize>, object_of_sample: &[Option<usize>]) -> Self {
        let owners: Vec<Option<usize>> = spread(&samples, 64).map(|&at| object_of_sample[at]).collect();
        let count = |object: &usize| owners.iter().filter(|own| **own == Some(*object)).count();
        let object =
            owners.iter().flatten().copied().max_by_key(count).filter(|object| 3 * count(object) > owners.len());
        let height = Moments::of(samples.iter().map(|&at| room.points[at].position)).mean().y;
        Self { area: area_of(room, &samples), samples, height, object }
    }
}

/// Each patch goes to the first before it that it `belongs` with.
fn joined(patches: Vec<Patch>, belongs: impl Fn(&Patch, &Patch) -> bool) -> Vec<Patch> {
    let mut joined: Vec<Patch> = Vec::new();
    for patch in patches {
        match joined.iter_mut().find(|first| belongs(first, &patch)) {
            Some(first) => {
                first.area += patch.area;
                first.samples.extend(patch.samples);
            }
            None => joined.push(patch),
        }
    }
    joined
}

fn positions(room: &Room, samples: &[usize]) -> Vec<Vec3> {
    samples.iter().map(|&at| room.surface.samples[at].position).collect()
}

fn area_of(room: &Room, samples: &[usize]) -> f32 {
    samples.iter().map(|&at| room.surface.samples[at].area().min(0.01)).sum()
}

/// The plane through some samples, on the side of `way`. A narrow strip has no plane of its own, and takes `way`.
fn facing(room: &Room, samples: &[usize], way: Vec3) -> Option<Plane> {
    let Plane { point, normal } = fitted(positions(room, samples).into_iter())?;
    Some(Plane { point, normal: if normal.dot(way).abs() > 0.97 { normal * normal.dot(way).signum() } else { way } })
}

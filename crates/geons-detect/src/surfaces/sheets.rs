//! Flat sets of a room's samples: level patches, and upright planes.

use geons_shapes::Plane;
use geons_surface::statistics::{Moments, spread};
use glam::Vec3;

use crate::room::Room;

/// In metres: how far a level patch may stray from its mean height, and a wall from its plane.
const PATCH_TOLERANCE: f32 = 0.045;
const WALL_TOLERANCE: f32 = 0.06;
/// In metres. A wider gap along a plane parts two walls.
const WIDEST_GAP: f32 = 1.6;
/// The most planes that are tried, and the fewest samples that one has.
const MOST_PLANES: usize = 120;
const FEWEST_SAMPLES: usize = 40;

/// The connected level patches among the samples that `takes` accepts.
pub(super) fn level_patches(room: &Room, takes: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
    let mut is_open: Vec<bool> =
        room.points.iter().enumerate().map(|(at, own)| own.normal.y.abs() > 0.9 && takes(at)).collect();
    let patch_from = |seed: usize| {
        std::mem::take(&mut is_open[seed]).then_some(())?;
        let (mut patch, mut next, mut sum) = (vec![seed], 0, room.points[seed].position.y);
        while let Some(&sample) = patch.get(next) {
            for other in room.surface.neighbours[sample].map(|other| other as usize) {
                let height = room.points[other].position.y;
                if (height - sum / patch.len() as f32).abs() < PATCH_TOLERANCE && std::mem::take(&mut is_open[other]) {
                    patch.push(other);
                    sum += height;
                }
            }
            next += 1;
        }
        Some(patch)
    };
    (0..room.points.len()).filter_map(patch_from).collect()
}

/// Upright planes among these samples, the largest first, each cut at its wide gaps.
pub(super) fn upright_sheets(room: &Room, mut left: Vec<usize>) -> Vec<Vec<usize>> {
    let (samples, mut sheets) = (&room.surface.samples, Vec::new());
    left.retain(|&at| room.points[at].normal.y.abs() < 0.35);
    let holds = |plane: &Plane, at: usize| {
        plane.normal.dot(samples[at].position - plane.point).abs() < WALL_TOLERANCE
            && plane.normal.dot(samples[at].normal).abs() > 0.75
    };
    for _ in 0..MOST_PLANES {
        let some: Vec<usize> = spread(&left, 800).copied().collect();
        let seeds = spread(&some, 40).map(|&at| Plane { point: samples[at].position, normal: samples[at].normal });
        let refitted = |plane: Plane| {
            fitted(some.iter().filter(|&&at| holds(&plane, at)).map(|&at| samples[at].position)).unwrap_or(plane)
        };
        let Some(best) = seeds.max_by_key(|plane| some.iter().filter(|&&at| holds(plane, at)).count()) else { break };
        let plane = (0..3).fold(best, |plane, _| refitted(plane));
        let mut own: Vec<usize> = left.extract_if(.., |&mut at| holds(&plane, at) || holds(&best, at)).collect();
        if own.len() < FEWEST_SAMPLES {
            break;
        }
        own.retain(|&at| holds(&plane, at));
        let along = |&at: &usize| samples[at].position.dot(plane.normal.cross(room.up));
        own.sort_by(|a, b| along(a).total_cmp(&along(b)));
        sheets.extend(
            own.chunk_by(|a, b| along(b) - along(a) < WIDEST_GAP)
                .filter(|run| run.len() >= FEWEST_SAMPLES)
                .map(<[_]>::to_vec),
        );
    }
    sheets
}

/// By least squares; `None` of too few points.
pub(super) fn fitted(points: impl Iterator<Item = Vec3>) -> Option<Plane> {
    let moments = Moments::of(points);
    (moments.weight >= 6.0).then(|| Plane { point: moments.mean(), normal: moments.axes_about_mean().vectors[0] })
}

//! One part from a few captures of it, in the frame of the first.

use geons_scan::Mesh;
use geons_shapes::OrientedPoint;
use geons_surface::statistics::spread;
use glam::{Affine3A, Vec2, Vec3, Vec3A};
use rayon::prelude::*;

use crate::frame::{Frame, RangeImage};
use crate::part::ExactPart;
use crate::search::Search;
use crate::verifier::Verifier;

/// A capture must have this share of its points on those that it joins.
const LEAST_OVERLAP: f32 = 0.25;
/// As a share of the diameter: how near two captures lie where they overlap.
const NEAR: f32 = 0.02;
/// What a point costs that lies where another capture saw nothing in the way, beside one that overlaps.
const CONTRADICTION: f32 = 4.0;

/// A scan of a part alone.
pub struct Capture {
    /// Evenly spread, with normals towards the sensor if there is an `image`.
    pub points: Vec<OrientedPoint>,
    /// Between them.
    pub spacing: f32,
    /// What the sensor saw, if it stood in one place. The part is all that it shows.
    pub image: Option<RangeImage>,
}

/// A small square for each point of `captures`, in the frame of the first. Each of the rest is laid where it overlaps
/// those before it without contradicting them. The error is the index of one that fits nowhere.
pub fn mesh_of(captures: &[Capture]) -> Result<Mesh, usize> {
    let mut placed: Vec<(&Capture, Affine3A)> =
        captures.iter().take(1).map(|first| (first, Affine3A::IDENTITY)).collect();
    let mut left: Vec<usize> = (1..captures.len()).collect();
    while let Some(&first) = left.first() {
        let so_far = ExactPart::new(&tiles(&placed)).ok_or(0usize)?;
        let tried = left.iter().filter_map(|&index| Some((index, best_place(&so_far, &placed, &captures[index])?)));
        let (index, (_, pose)) = tried.max_by(|a, b| a.1.0.total_cmp(&b.1.0)).ok_or(first)?;
        placed.push((&captures[index], pose));
        left.retain(|&other| other != index);
    }
    Ok(tiles(&placed))
}

fn tiles(placed: &[(&Capture, Affine3A)]) -> Mesh {
    Mesh::tiles(placed.iter().flat_map(|(capture, pose)| {
        let tile = |point: &OrientedPoint| {
            (pose.transform_point3(point.position), pose.transform_vector3(point.normal), capture.spacing)
        };
        capture.points.iter().map(tile)
    }))
}

/// The merit of the best pose of `capture` in the frame of the first, and that pose.
fn best_place(so_far: &ExactPart, placed: &[(&Capture, Affine3A)], capture: &Capture) -> Option<(f32, Affine3A)> {
    let (frame, near) = (Frame::of_lone_part(capture.image.clone()?), NEAR * so_far.diameter + capture.spacing / 2.0);
    // The networks expect a whole part.
    let hypotheses = Search { parts: &[so_far], frame: &frame, verifier: &Verifier::default() }.propose();
    let points: Vec<OrientedPoint> = spread(&capture.points, 400).copied().collect();
    // Registered about its own middle, where a turn shifts it least.
    let middle = points.iter().map(|point| point.position).sum::<Vec3>() / points.len() as f32;
    let centred: Vec<OrientedPoint> =
        points.iter().map(|&point| OrientedPoint { position: point.position - middle, ..point }).collect();
    let judged = hypotheses.par_iter().filter_map(|hypothesis| {
        let start = (frame.image.scan_from_camera * hypothesis.pose).inverse() * Affine3A::from_translation(middle);
        let part_from_own =
            so_far.field.registered(&centred, so_far.diameter, start) * Affine3A::from_translation(-middle);
        let pose = Affine3A::from_translation(so_far.center) * part_from_own;
        let closeness = |point: &OrientedPoint| {
            (1.0 - (so_far.distance_to(part_from_own.transform_point3(point.position)) / near).powi(2)).max(0.0)
        };
        let overlap = points.iter().map(closeness).sum::<f32>() / points.len() as f32;
        let both_ways = placed.iter().map(|(other, other_pose)| {
            let other_from_own = other_pose.inverse() * pose;
            share_seen_through(capture, other_from_own, other, near)
                + share_seen_through(other, other_from_own.inverse(), capture, near)
        });
        let merit = overlap - CONTRADICTION * both_ways.fold(0.0, f32::max);
        (merit > LEAST_OVERLAP).then_some((merit, pose))
    });
    judged.max_by(|a, b| a.0.total_cmp(&b.0))
}

/// The share of one capture's points that lie before or beside what the `witness` saw.
fn share_seen_through(capture: &Capture, witness_from_capture: Affine3A, witness: &Capture, near: f32) -> f32 {
    let Some(image) = &witness.image else { return 0.0 };
    let camera_from_capture = image.scan_from_camera.inverse() * witness_from_capture;
    let is_seen_through = |point: &&OrientedPoint| {
        let place: Vec3A = camera_from_capture.transform_point3a(point.position.into());
        // Sensors lose the steep rim of a thing.
        let (at, slack) = (image.project(place), 2.0 * near / image.pixel_width(place.z));
        let mut around = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter();
        !around.any(|way| image.depth_at(at + way * slack) < place.z + near)
    };
    let some = spread(&capture.points, 200);
    some.clone().filter(is_seen_through).count() as f32 / some.len() as f32
}

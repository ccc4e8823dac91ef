//! Rotations from matches between a found object's nodes and a template's.

use geons_surface::statistics::outer;
use glam::{DMat3, Quat, Vec3};
use nalgebra::Matrix3;

use super::node::Node;
use super::symmetry::Symmetry;
use super::target::{Pose, Target};
use super::template::Template;
use crate::object_frame::rotation_from_axes;

/// Rotations from matched nodes that are kept.
const MATCHED: usize = 8;
/// Rotations closer than this, in radians, count as one.
const SAME: f32 = 0.3;

/// A direction a of the found object, its match b in the template, and their weight.
type Pair = (Vec3, Vec3, f32);

/// One or two of the found object's nodes, matched with the template's.
struct Match {
    mismatch: f32,
    directions: [Pair; 3],
    /// The mean of the nodes' centres, in the scene and in the template.
    centers: [Vec3; 2],
}

fn largest_nodes(target: &Target) -> Vec<Node> {
    target.parts.iter().take(3).map(|part| Node::of(part)).collect()
}

/// The papers' pose: least squares on the centres and directions of the nodes that match best.
pub(super) fn least_squares(template: &Template, target: &Target) -> Option<Pose> {
    matches(template, &largest_nodes(target)).iter().find_map(|Match { directions, centers: [seen, own], .. }| {
        let rotation = best_rotation(directions)?;
        Some(Pose { scale: Vec3::ONE, rotation, center: seen - rotation * own })
    })
}

/// The best first.
fn matches(template: &Template, seen: &[Node]) -> Vec<Match> {
    let mut matches = Vec::new();
    for (first, own) in template.nodes.iter().enumerate() {
        for sign in own.signs() {
            let main = (seen[0].direction, own.direction * *sign, 2.0);
            // One node alone gives its direction and its length's.
            for way in [1.0, -1.0] {
                let along = (seen[0].lengthwise, own.lengthwise * way, 0.3);
                matches.push(Match {
                    mismatch: 2.0 * seen[0].mismatch(own) + 0.5,
                    directions: [main, along, along],
                    centers: [seen[0].center, own.center],
                });
            }
            let others = template.nodes.iter().enumerate().filter(|(second, _)| *second != first);
            for (next, (_, other)) in seen[1..].iter().flat_map(|next| others.clone().map(move |other| (next, other))) {
                let line = (
                    (next.center - seen[0].center).normalize_or_zero(),
                    (other.center - own.center).normalize_or_zero(),
                    0.2,
                );
                for sign in other.signs() {
                    let second = (next.direction, other.direction * *sign, 1.0);
                    let skew = (main.0.dot(second.0) - main.1.dot(second.1)).abs()
                        + 0.5 * (main.0.dot(line.0) - main.1.dot(line.1)).abs();
                    matches.push(Match {
                        mismatch: seen[0].mismatch(own) + next.mismatch(other) + 2.0 * skew,
                        directions: [main, second, line],
                        centers: [seen[0].center.midpoint(next.center), own.center.midpoint(other.center)],
                    });
                }
            }
        }
    }
    matches.sort_by(|a, b| a.mismatch.total_cmp(&b.mismatch));
    matches
}

/// Distinct values of `scene_from_template`'s rotation that are worth trying.
pub(super) fn rotations(template: &Template, target: &Target) -> Vec<Quat> {
    let seen = largest_nodes(target);
    let mut rotations: Vec<Quat> = Vec::new();
    let mut offer = |rotation: Quat, limit: usize| {
        if rotations.len() < limit && rotations.iter().all(|&known| template.angle_between(known, rotation) > SAME) {
            rotations.push(rotation);
        }
    };
    // Nodes fail where an object is smooth and free in form, but most things stand upright.
    let headings = if template.symmetry == Symmetry::Box { 0 } else { 12 };
    let up = if target.up == Vec3::ZERO { seen[0].direction } else { target.up };
    let upright = (0..headings).map(|step| {
        rotation_from_axes(seen[0].lengthwise, up) * Quat::from_rotation_y((30.0 * step as f32).to_radians())
    });
    matches(template, &seen)
        .iter()
        .take(6 * MATCHED)
        .filter_map(|matched| best_rotation(&matched.directions))
        .for_each(|rotation| offer(rotation, MATCHED));
    upright.for_each(|rotation| offer(rotation, usize::MAX));
    if rotations.is_empty() { vec![rotation_from_axes(Vec3::X, up)] } else { rotations }
}

/// The rotation R with the least Σ weight·|a − R·b|²: Kabsch's solution.
fn best_rotation(pairs: &[Pair]) -> Option<Quat> {
    let sum = pairs.iter().map(|&(a, b, weight)| outer((a * weight).as_dvec3(), b.as_dvec3())).sum::<DMat3>();
    let svd = Matrix3::from(sum.to_cols_array_2d()).try_svd(true, true, 1e-9, 50)?;
    let (mut left, right) = (svd.u?, svd.v_t?);
    let handedness = (left * right).determinant();
    left.column_mut(2).scale_mut(handedness);
    Some(Quat::from_mat3(&DMat3::from_cols_slice((left * right).as_slice()).as_mat3()).normalize())
        .filter(|q| q.is_finite())
}

//! The motions that lay a part nearly on itself: its symmetries, and the flips that a view may confuse with it.

use std::f32::consts::{FRAC_PI_2, TAU};

use geons_surface::statistics::Moments;
use glam::{Affine3A, Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::field::DistanceField;

/// As shares of the diameter: a symmetry moves no point farther from the surface than the first, and the points lie
/// at most the second from it on average.
const EXACT: [f32; 2] = [0.035, 0.007];
/// A flip leaves at least this share of the surface within [`OVERLAPPING`] of the diameter from it.
const LEAST_OVERLAP: f32 = 0.45;
const OVERLAPPING: f32 = 0.025;
/// Flips that are kept.
const MOST_FLIPS: usize = 30;
/// Turns that are tried about each principal axis.
const TURNS: u32 = 28;

/// The turns that leave a part the same.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turns {
    /// Of the most turns, in the part's frame. It is +Y if there are none.
    pub axis: Vec3,
    /// How many equal turns about the axis make a full one; 0 for any angle.
    pub order: u32,
    /// The axis of a turn that brings the first one's ends elsewhere, if there is one.
    pub cross_axis: Option<Vec3>,
    /// Whether every rotation does.
    pub is_ball: bool,
}

/// A motion of the part's frame, with the share of the surface that it leaves in place.
pub(super) struct Twin {
    pub motion: Affine3A,
    overlap: f32,
    pub is_exact: bool,
}

impl Twin {
    fn new(field: &DistanceField, diameter: f32, motion: Affine3A) -> Self {
        let distances: Vec<f32> = field.distances_after(motion, 800).map(|distance| distance / diameter).collect();
        let share_within =
            |limit: f32| distances.iter().filter(|&&own| own < limit).count() as f32 / distances.len() as f32;
        let mean = distances.iter().sum::<f32>() / distances.len() as f32;
        Self { motion, overlap: share_within(OVERLAPPING), is_exact: share_within(EXACT[0]) > 0.997 && mean < EXACT[1] }
    }
}

/// Turns about the principal axes and about the file's own, each slid to where it fits best. The best come first.
pub(super) fn twins_of(field: &DistanceField, diameter: f32) -> Vec<Twin> {
    let moments = Moments::of(field.points.iter().map(|point| point.position));
    let (center, principal) = (moments.mean(), moments.axes_about_mean().vectors);
    let about = |axis: Vec3| (1..TURNS).map(move |turn| Quat::from_axis_angle(axis, TAU * turn as f32 / TURNS as f32));
    let of_cube = |[a, b, c]: [Vec3; 3]| {
        let tilts = [(a, 0.0), (a, 1.0), (a, 2.0), (a, 3.0), (b, 1.0), (b, 3.0)];
        let quarters = |axis: Vec3, count: f32| Quat::from_axis_angle(axis, FRAC_PI_2 * count);
        tilts
            .into_iter()
            .flat_map(move |(axis, count)| (0..4).map(move |turn| quarters(axis, count) * quarters(c, turn as f32)))
    };
    let starts = principal.into_iter().flat_map(about).chain(of_cube(principal)).chain(of_cube(Vec3::AXES));
    let fitted = |turn: Quat| slid(field, diameter, Affine3A::from_rotation_translation(turn, center - turn * center));
    let mut twins: Vec<Twin> = starts.map(|turn| Twin::new(field, diameter, fitted(turn))).collect();
    twins.retain(|twin| twin.overlap > LEAST_OVERLAP);
    twins.sort_by(|a, b| b.overlap.total_cmp(&a.overlap));
    twins
}

fn slid(field: &DistanceField, diameter: f32, motion: Affine3A) -> Affine3A {
    field.registered(&field.points[..200.min(field.points.len())], diameter, motion)
}

/// The motions of those that are no symmetry, with no two that `is_same` takes for one pose.
pub(super) fn flips_among(twins: &[Twin], is_same: impl Fn(Affine3A, Affine3A) -> bool) -> Vec<Affine3A> {
    let mut flips = vec![Affine3A::IDENTITY];
    for twin in twins.iter().filter(|twin| !twin.is_exact) {
        if flips.len() <= MOST_FLIPS && !flips.iter().any(|&other| is_same(twin.motion, other)) {
            flips.push(twin.motion);
        }
    }
    flips.split_off(1)
}

/// For each of the field's points, from 0 to 255: the share of `flips` that take it off the surface. Those that move
/// least of the surface count most.
pub(super) fn telling_points(field: &DistanceField, diameter: f32, flips: &[Affine3A]) -> Vec<u8> {
    let (mut sums, mut total) = (vec![0.0; field.points.len()], 1e-3);
    for &flip in flips {
        let weight = Twin::new(field, diameter, flip).overlap.powi(8);
        let distances = field.distances_after(flip, usize::MAX).zip(&mut sums);
        distances.filter(|own| own.0 > 1.5 * OVERLAPPING * diameter).for_each(|own| *own.1 += weight);
        total += weight;
    }
    sums.into_iter().map(|sum| (255.0 * (sum / total).powi(2)) as u8).collect()
}

impl Turns {
    pub(super) fn of(field: &DistanceField, diameter: f32, twins: &[Twin]) -> Self {
        let center = Moments::of(field.points.iter().map(|point| point.position)).mean();
        let holds = |axis: Vec3, angle: f32| {
            let turn = Mat3::from_axis_angle(axis, angle);
            let to = |place: Vec3| Affine3A::from_mat3_translation(turn, place - turn * center);
            // The axis need not pass through the points' mean, so the shift is fitted.
            Twin::new(field, diameter, to(slid(field, diameter, to(center)).transform_point3(center))).is_exact
        };
        let mut axes: Vec<Vec3> = Vec::new();
        for (axis, angle) in
            twins.iter().filter(|twin| twin.is_exact).map(|twin| Quat::from_mat3a(&twin.motion.matrix3).to_axis_angle())
        {
            if (0.9..TAU - 0.9).contains(&angle)
                && axes.len() < 16
                && axes.iter().all(|other| other.dot(axis).abs() < 0.97)
            {
                // A designed part's axis is most often one of its file's.
                let nearest = Vec3::AXES[axis.abs().max_position()];
                axes.push(if nearest.dot(axis).abs() > 0.9995 { nearest } else { axis * nearest.dot(axis).signum() });
            }
        }
        let order_about = |axis: Vec3| match [0.4, 0.75, 1.3, 2.3].iter().all(|&angle| holds(axis, angle)) {
            true => 0,
            false => (2..=12).rev().find(|&order| holds(axis, TAU / order as f32)).unwrap_or(1),
        };
        let orders: Vec<(Vec3, u32)> =
            axes.into_iter().map(|axis| (axis, order_about(axis))).filter(|own| own.1 != 1).collect();
        let rank =
            |(axis, order): &&(Vec3, u32)| (order.wrapping_sub(1), (100.0 * axis.y.abs() + 50.0 * axis.z.abs()) as u32);
        let (axis, order) = orders.iter().max_by_key(rank).copied().unwrap_or((Vec3::Y, 1));
        let cross_axis = orders.iter().map(|own| own.0).find(|other| other.dot(axis).abs() < 0.1);
        Self { axis, order, cross_axis, is_ball: orders.iter().filter(|own| own.1 == 0).count() > 2 }
    }
}

//! What the `standard` method measures of an object as a whole, as bytes whose squared distance the kernel takes.

use fearless_simd::{Level, dispatch, f32x8, prelude::*};
use fearless_simd_macros::simd;
use geons_shapes::OrientedPoint;
use geons_surface::lanes::{LANES, Packet, Triple};
use geons_surface::statistics::Moments;
use glam::Vec3;
use nalgebra::{Matrix6, Vector6};

use super::point_pairs;
use super::point_pairs::{ANGLES, DISTANCES, NEAR_DISTANCES};

/// The stored value of a bin that held every pair; few hold over a third of them.
pub(super) const FULL_SCALE: f32 = 420.0;
/// In the object's RMS radius: the reach of the neighbourhoods whose shapes are counted.
const REACHES: [f32; 2] = [0.4, 0.7];
/// Along each side of their histograms.
const SHAPE_BINS: usize = 5;

/// Histograms hold the square roots of their shares. The logarithm of the object's size in `unit` comes last, repeated
/// so that it weighs enough.
pub(super) fn summary(points: &[OrientedPoint], unit: f32) -> Vec<u8> {
    let moments = Moments::of(points.iter().map(|point| point.position));
    let radius = moments.axes_about_mean().values.iter().sum::<f32>().sqrt().max(0.01 * unit);
    let [pairs, near_pairs] = point_pairs::histograms(points, radius);
    let positions: Vec<Vec3> = points.iter().map(|point| (point.position - moments.mean()) / radius).collect();
    let [small, large] = REACHES.map(|reach| dispatch!(Level::new(), simd => local_shapes(simd, &positions, reach)));
    let mut summary = Vec::new();
    for (counts, weight) in [(pairs, 1.0), (near_pairs, 0.7), (small, 0.5), (large, 0.5)] {
        let per_count = counts.iter().sum::<f32>().max(1.0).recip();
        summary.extend(counts.iter().map(|count| ((count * per_count).sqrt() * weight * FULL_SCALE + 0.5) as u8));
    }
    summary.extend(slippage(points, &positions).map(|slip| (slip * 1.15 * FULL_SCALE) as u8));
    summary.extend([(128.0 + 45.0 * (radius / unit).ln()) as u8; 16]);
    summary
}

/// A histogram over the points of how their neighbourhoods spread: along a line, over a sheet or through a volume.
/// It needs no normals, which a thin or sparse object has none of.
#[simd]
fn local_shapes<S: Simd>(simd: S, positions: &[Vec3], reach: f32) -> Vec<f32> {
    let mut counts = vec![0.0; SHAPE_BINS * SHAPE_BINS];
    let zero = f32x8::splat(simd, 0.0);
    let none = Triple { x: zero, y: zero, z: zero };
    for centers in positions.chunks(LANES) {
        let (own, mut weight) = (Packet::padded(centers, |&center| center).load(simd), zero);
        let (mut sum, mut squares, mut products) = (none, none, none);
        for &position in positions {
            let p = own - position;
            let nearness = (p.dot(p) * -reach.powi(-2) + 1.0).max(0.0);
            let weighted = p * nearness;
            (weight, sum) = (weight + nearness, sum + weighted);
            squares = squares + Triple { x: weighted.x * p.x, y: weighted.y * p.y, z: weighted.z * p.z };
            products = products + Triple { x: weighted.y * p.z, y: weighted.x * p.z, z: weighted.x * p.y };
        }
        let mean = sum * ((zero + 1.0) / weight);
        let x = Triple { x: squares.x, y: products.z, z: products.y } - sum * mean.x;
        let y = Triple { x: products.z, y: squares.y, z: products.x } - sum * mean.y;
        let z = Triple { x: products.y, y: products.x, z: squares.z } - sum * mean.z;
        // The covariance's invariants stand in for its eigenvalues: both measures are 1 for a ball.
        let (trace, minors) = (x.x + y.y + z.z + 1e-9, y.cross(z).x + z.cross(x).y + x.cross(y).z);
        let breadth: [f32; LANES] = (minors * 3.0 / (trace * trace)).max(0.0).sqrt().into();
        let thickness: [f32; LANES] = (x.dot(y.cross(z)) * 9.0 / (minors * trace).max(1e-9)).max(0.0).sqrt().into();
        for (breadth, thickness) in breadth.into_iter().zip(thickness).take(centers.len()) {
            let shares = |value: f32| {
                let place = (value * (SHAPE_BINS - 1) as f32).min(SHAPE_BINS as f32 - 1.001);
                let low = place as usize;
                [(low, 1.0 - (place - low as f32)), (low + 1, place - low as f32)]
            };
            for (row, of_row) in shares(breadth.powi(2)) {
                for (column, of_column) in shares(thickness.powi(2)) {
                    counts[row * SHAPE_BINS + column] += of_row * of_column;
                }
            }
        }
    }
    counts
}

/// How far the surface leaves itself when it is turned about each of its three best axes, the least first: zero for a
/// can's own axis, and for every axis of a ball.
fn slippage(points: &[OrientedPoint], positions: &[Vec3]) -> [f32; 3] {
    // Each axis may lie anywhere: the shifts are eliminated, and damped so that a flat face cannot go infinitely far.
    let mut motions = Matrix6::from_diagonal(&Vector6::new(0.0, 0.0, 0.0, 1e-3, 1e-3, 1e-3));
    for (point, position) in points.iter().zip(positions) {
        let row =
            Vector6::from_row_slice([position.cross(point.normal).to_array(), point.normal.to_array()].as_flattened());
        motions += row * (row.transpose() / points.len() as f32);
    }
    let block = |row: usize, column: usize| motions.fixed_view::<3, 3>(row, column);
    let turns = block(0, 0) - block(0, 3) * block(3, 3).try_inverse().unwrap_or_default() * block(3, 0);
    let mut slips: [f32; 3] = turns.try_symmetric_eigen(1e-6, 50).map_or([0.0; 3], |eigen| eigen.eigenvalues.into());
    slips.sort_by(f32::total_cmp);
    slips.map(|slip| slip.max(0.0).sqrt())
}

/// The length of a [`coarse_summary`].
pub(crate) const COARSE_SUMMARY: usize =
    ANGLES * (DISTANCES + NEAR_DISTANCES) / POOLED + 2 * SHAPE_BINS * SHAPE_BINS + 3;
/// Bins of distance that it joins into one.
const POOLED: usize = 3;

/// A [`summary`] with fewer bins of distance, and without the size.
pub(crate) fn coarse_summary(summary: &[u8]) -> [f32; COARSE_SUMMARY] {
    let (pairs, rest) = summary.split_at(ANGLES * (DISTANCES + NEAR_DISTANCES));
    let pooled =
        pairs.chunks(POOLED).map(|roots| roots.iter().map(|&root| f32::from(root).powi(2)).sum::<f32>().sqrt());
    let mut values = pooled.chain(rest.iter().map(|&value| f32::from(value)));
    std::array::from_fn(|_| values.next().unwrap_or(0.0) / FULL_SCALE)
}

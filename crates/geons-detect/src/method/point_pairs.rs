//! A histogram over the pairs of an object's points: their distance, the angle between their normals, and each
//! normal's angle to the line between them. Normals count without their signs.

use fearless_simd::{Level, dispatch, f32x8, prelude::*, u32x8};
use fearless_simd_macros::simd;
use geons_shapes::OrientedPoint;
use geons_surface::lanes::{LANES, Packet, Real, Triple};

pub(super) const DISTANCES: usize = 9;
/// The distances run to this many times the object's own RMS radius.
const SPAN: f32 = 2.8;
/// Near pairs are few among all, but they show how the surface bends, so they get a histogram of their own.
pub(super) const NEAR_DISTANCES: usize = 3;
const NEAR_SPAN: f32 = 0.7;
const NORMAL_ANGLES: usize = 4;
/// The two angles to the line are sorted, which leaves a triangle of bins.
const LINE_ANGLES: usize = 5;
const TRIANGLE: usize = LINE_ANGLES * (LINE_ANGLES + 1) / 2;
pub(super) const ANGLES: usize = NORMAL_ANGLES * TRIANGLE;

/// The counts of all pairs, and of the near ones, for an object of this RMS `radius`.
pub(super) fn histograms(points: &[OrientedPoint], radius: f32) -> [Vec<f32>; 2] {
    dispatch!(Level::new(), simd => count(simd, points, radius))
}

#[simd]
fn count<S: Simd>(simd: S, points: &[OrientedPoint], radius: f32) -> [Vec<f32>; 2] {
    let packets =
        points.chunks(LANES).map(|chunk| (Packet::padded(chunk, |p| p.position), Packet::padded(chunk, |p| p.normal)));
    let packets: Vec<(Packet, Packet)> = packets.collect();
    let mut counts = [vec![0.0; ANGLES * DISTANCES], vec![0.0; ANGLES * NEAR_DISTANCES]];
    for (index, point) in points.iter().enumerate() {
        for (first, (positions, normals)) in (0..index).step_by(LANES).zip(&packets) {
            let (chord, normals): (Triple<f32x8<S>>, _) = (positions.load(simd) - point.position, normals.load(simd));
            let (length, per_length) = chord.dot(chord).root_and_reciprocal();
            let (own, other) = (chord.along(point.normal) * per_length, chord.dot(normals) * per_length);
            let (own, other) = (bin(own.abs(), LINE_ANGLES), bin(other.abs(), LINE_ANGLES));
            let (low, high) = (own.min(other), own.max(other));
            let cosine = normals.along(point.normal);
            // Half sine and half cosine is nearly even in the angle.
            let angle = bin(((-cosine * cosine + 1.0).max(0.0).sqrt() - cosine.abs() + 1.0) * 0.5, NORMAL_ANGLES);
            let angles = angle * TRIANGLE as f32 + high * (high + 1.0) * 0.5 + low;
            let lanes = (1u32 << (index - first).min(LANES)) - 1;
            let near = length.simd_lt(NEAR_SPAN * radius).to_bitmask() as u32 & lanes;
            add::<S, DISTANCES>(&mut counts[0], lanes, angles, length * (SPAN * radius).recip());
            if near != 0 {
                add::<S, NEAR_DISTANCES>(&mut counts[1], near, angles, length * (NEAR_SPAN * radius).recip());
            }
        }
    }
    counts
}

/// Counts the pairs whose bits are set in `lanes`. A `distance`, from 0 to 1, is shared between two bins, so that a
/// little growth changes little.
#[inline(always)]
fn add<S: Simd, const BINS: usize>(counts: &mut [f32], mut lanes: u32, angles: f32x8<S>, distance: f32x8<S>) {
    let place = (distance * (BINS - 1) as f32).min(BINS as f32 - 1.001);
    let cells: [u32; LANES] = (angles * BINS as f32 + place.floor()).to_int::<u32x8<S>>().into();
    let shares: [f32; LANES] = place.fract().into();
    while lanes != 0 {
        let lane = lanes.trailing_zeros() as usize % LANES;
        if let Some([near, far]) = counts.get_mut(cells[lane] as usize..cells[lane] as usize + 2) {
            (*near, *far) = (*near + 1.0 - shares[lane], *far + shares[lane]);
        }
        lanes &= lanes - 1;
    }
}

/// Of a value from 0 to 1.
#[inline(always)]
fn bin<S: Simd>(value: f32x8<S>, bins: usize) -> f32x8<S> {
    (value * bins as f32).floor().min(bins as f32 - 1.0)
}

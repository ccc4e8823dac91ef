//! Voting by point pairs, after *Model Globally, Match Locally: Efficient and Robust 3D Object Recognition*.
//!
//! Laying a reference point of the scan on one of the part leaves one angle open, about their normal. A pair's key is
//! what that angle does not change. The table gives, for each key and each of the part's reference points, the set of
//! angles at which the part has such a partner, as 32 bits. So one operation casts all of a flat face's votes, and a
//! count is the number of the scan's points that a pose explains.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use fearless_simd::{Level, dispatch, prelude::*, u8x32, u32x8};
use fearless_simd_macros::simd;
use geons_shapes::OrientedPoint;
use glam::{Affine3A, Mat3A, Vec3A};
use serde::{Deserialize, Serialize};

/// In cells: the farthest partner.
pub(crate) const REACH: usize = 9;
/// Distances from the normal's line, heights above the tangent plane, and directions of the partner's normal.
const KEYS: usize = REACH * (2 * REACH + 1) * 27;
const ANGLES: u32 = 32;
/// A count is one byte.
pub(crate) const MOST_PARTNERS: usize = 255;
/// And so is the index of one of the part's reference points.
pub(crate) const MOST_REFERENCES: usize = 256;
/// A component of a normal that is smaller than this counts as zero.
const SQUARE: f32 = 0.42;

/// A partner, as its reference point sees it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    key: u16,
    angle: u8,
}

/// The frame of a reference point: its normal is +Z.
pub(crate) fn frame_of(point: &OrientedPoint) -> Affine3A {
    let normal = Vec3A::from(point.normal).normalize_or(Vec3A::Z);
    let east = normal.any_orthonormal_vector();
    Affine3A { matrix3: Mat3A::from_cols(east, normal.cross(east), normal), translation: point.position.into() }
}

/// The pairs that `reference` makes with those of `partners` that are in reach and can be seen together with it.
pub(crate) fn pairs_of(reference: &OrientedPoint, partners: &[OrientedPoint], cell: f32) -> impl Iterator<Item = Pair> {
    let (turn, origin) = (frame_of(reference).matrix3.transpose(), reference.position);
    let in_reach =
        partners.iter().filter(move |own| own.position.distance_squared(origin) < (REACH as f32 * cell).powi(2));
    in_reach.filter_map(move |partner| {
        let (offset, normal) =
            (turn * Vec3A::from(partner.position - origin) / cell, turn * Vec3A::from(partner.normal));
        let radius = (offset.x * offset.x + offset.y * offset.y).sqrt();
        // Nearer, a partner says little of the angle.
        if radius < 1.0 || normal.z < -0.8 {
            return None;
        }
        let (cos, sin) = (offset.x / radius, offset.y / radius);
        let sign = |component: f32| usize::from(component > -SQUARE) + usize::from(component > SQUARE);
        let direction =
            sign(normal.z) * 9 + sign(normal.x * cos + normal.y * sin) * 3 + sign(normal.y * cos - normal.x * sin);
        let height = (offset.z + REACH as f32 + 0.5) as i32 as usize;
        let key = ((radius as i32 as usize).min(REACH - 1) * (2 * REACH + 1) + height) * 27 + direction;
        Some(Pair {
            key: key as u16,
            angle: ((angle_of(cos, sin) * (ANGLES as f32 / TAU) + 0.5) as u32 % ANGLES) as u8,
        })
    })
}

/// From 0 to 2π and within 0.01, of a unit vector. It is several times as fast as `atan2`.
#[inline(always)]
fn angle_of(cos: f32, sin: f32) -> f32 {
    let small = cos.abs().min(sin.abs());
    let small = small * (1.0 + 0.215 * small * small);
    let quarter = if sin.abs() > cos.abs() { FRAC_PI_2 - small } else { small };
    let half = if cos < 0.0 { PI - quarter } else { quarter };
    if sin < 0.0 { TAU - half } else { half }
}

/// All of a part's pairs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PairTable {
    /// The length that distances are counted in.
    pub cell: f32,
    #[serde(with = "geons_shapes::packed")]
    references: Vec<OrientedPoint>,
    /// Where each key's entries start, and then the end.
    starts: Vec<u32>,
    /// Five bytes for each entry: a reference point's index, and its set of angles.
    #[serde(with = "serde_bytes")]
    entries: Vec<u8>,
}

/// For each of the part's reference points, the counts of its 32 angles. That of angle `8 b + l` is byte `b` of word `l`.
pub(crate) type Ballot = [[u32; 8]; MOST_REFERENCES];

impl PairTable {
    /// There are at most [`MOST_REFERENCES`], and the `partners` lie closer together than `cell`.
    pub fn new(references: Vec<OrientedPoint>, partners: &[OrientedPoint], cell: f32) -> Self {
        let (mut by_key, mut sets) = (vec![Vec::new(); KEYS], vec![0u32; KEYS]);
        for (index, reference) in references.iter().enumerate() {
            pairs_of(reference, partners, cell).for_each(|pair| sets[usize::from(pair.key)] |= 1 << pair.angle);
            for (key, set) in sets.iter_mut().enumerate().filter(|(_, set)| **set != 0) {
                // Near the reference point, one cell spans several angles.
                let (own, is_near) = (std::mem::take(set), key < KEYS * 5 / REACH);
                let angles = if is_near { own | own.rotate_left(1) | own.rotate_right(1) } else { own };
                by_key[key].extend([index as u8].into_iter().chain(angles.to_le_bytes()));
            }
        }
        let ends = by_key.iter().scan(0, |end, own| {
            *end += own.len() as u32 / 5;
            Some(*end)
        });
        Self { cell, references, starts: [0].into_iter().chain(ends).collect(), entries: by_key.concat() }
    }

    pub fn is_consistent(&self) -> bool {
        self.cell.is_normal()
            && self.cell > 0.0
            && self.references.len() <= MOST_REFERENCES
            && self.starts.len() == KEYS + 1
            && self.starts.is_sorted()
            && self.starts[KEYS] as usize <= self.entries.len() / 5
    }

    /// The poses with the most votes from `pairs`, each with its count. `scan_from_reference` is [their frame](frame_of).
    pub fn vote<const BEST: usize>(
        &self,
        scan_from_reference: Affine3A,
        pairs: &[Pair],
        ballot: &mut Ballot,
    ) -> impl Iterator<Item = (u8, Affine3A)> + use<'_, BEST> {
        let best: [(u8, u8, u8); BEST] = dispatch!(Level::new(), simd => count(simd, self, pairs, ballot));
        best.into_iter().filter(|own| own.0 > 0).map(move |(count, reference, angle)| {
            let turn = Affine3A::from_rotation_z(-f32::from(angle) * TAU / ANGLES as f32);
            let own = frame_of(&self.references[usize::from(reference)]);
            let back = own.matrix3.transpose();
            (count, scan_from_reference * turn * Affine3A { matrix3: back, translation: back * -own.translation })
        })
    }
}

/// The greatest counts, each with its reference point and its angle, and no two of one reference point.
#[simd]
fn count<S: Simd, const BEST: usize>(
    simd: S,
    table: &PairTable,
    pairs: &[Pair],
    ballot: &mut Ballot,
) -> [(u8, u8, u8); BEST] {
    ballot[..table.references.len()].fill([0; 8]);
    let (entries, lanes) = (table.entries.as_chunks::<5>().0, u32x8::from_fn(simd, |lane| lane as u32));
    for pair in pairs {
        let key = usize::from(pair.key);
        for &[reference, angles @ ..] in &entries[table.starts[key] as usize..table.starts[key + 1] as usize] {
            let angles = u32::from_le_bytes(angles).rotate_right(pair.angle.into());
            let counts = &mut ballot[usize::from(reference)];
            let votes = (u32x8::splat(simd, angles) >> lanes) & 0x0101_0101;
            *counts = (u32x8::simd_from(simd, *counts).bitcast::<u8x32<S>>() + votes.bitcast::<u8x32<S>>())
                .bitcast::<u32x8<S>>()
                .into();
        }
    }
    let mut best = [(0, 0, 0); BEST];
    for (reference, counts) in ballot[..table.references.len()].iter().enumerate() {
        let bytes: u8x32<S> = u32x8::simd_from(simd, *counts).bitcast();
        if bytes.simd_gt(best[BEST - 1].0).any_true() {
            let bytes: [u8; 32] = bytes.into();
            let most = bytes.into_iter().fold(0, u8::max);
            let place = bytes.iter().position(|&own| own == most).unwrap_or(0);
            best[BEST - 1] = (most, reference as u8, (place % 4 * 8 + place / 4) as u8);
            best.sort_by_key(|own| std::cmp::Reverse(own.0));
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use glam::{Quat, Vec3};

    use super::*;

    #[test]
    fn the_quick_angle_is_near_the_true_one() {
        for angle in (0..1000).map(|step| TAU * (step as f32 + 0.5) / 1000.0) {
            assert!((angle_of(angle.cos(), angle.sin()) - angle).abs() < 0.01, "{angle}");
        }
    }

    #[test]
    fn the_most_votes_go_to_the_true_pose_and_are_the_pairs_that_it_explains() {
        let wave = |index: usize, pace: f32| (index as f32 * pace).sin();
        let point = |index| OrientedPoint {
            position: Vec3::new(wave(index, 1.1), wave(index, 2.7), wave(index, 4.3)) * 0.03,
            normal: Vec3::new(wave(index, 0.7), wave(index, 1.9), 1.0).normalize(),
        };
        let points: Vec<OrientedPoint> = (0..80).map(point).collect();
        let table = PairTable::new(points[..20].to_vec(), &points, 0.008);
        for (index, reference) in points[..20].iter().enumerate() {
            let truth = Affine3A::from_rotation_translation(
                Quat::from_scaled_axis(Vec3::new(1.0, index as f32, -0.5)),
                Vec3::ONE,
            );
            let moved = |own: &OrientedPoint| OrientedPoint {
                position: truth.transform_point3(own.position),
                normal: truth.transform_vector3(own.normal),
            };
            let pairs: Vec<Pair> =
                pairs_of(&moved(reference), &points.iter().map(moved).collect::<Vec<_>>(), 0.008).collect();
            let (count, pose) =
                table.vote::<2>(frame_of(&moved(reference)), &pairs, &mut [[0; 8]; MOST_REFERENCES]).next().unwrap();
            assert!((pairs.len() / 2..=pairs.len()).contains(&count.into()), "{count} of {}", pairs.len());
            assert!(Quat::from_affine3a(&pose).angle_between(Quat::from_affine3a(&truth)) < 1.5 * TAU / ANGLES as f32);
            assert!(pose.transform_point3(reference.position).abs_diff_eq(moved(reference).position, 1e-5));
        }
    }
}

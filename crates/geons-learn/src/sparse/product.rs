//! Matrix products on gathered rows. As in `matrix.rs`, no sum runs across lanes.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use fearless_simd_macros::simd;

use super::lattice::Pair;
use crate::matrix::BLOCK;

/// Rows that share one pass over the weights.
const ROWS: usize = 4;
/// Pairs whose rows stay in the nearest cache.
const CACHED: usize = 48;

/// Rows of one to four blocks.
#[derive(Clone, Debug, Default)]
pub(super) struct Rows {
    pub values: Vec<f32>,
    pub width: usize,
}

impl Rows {
    pub fn zeros(count: usize, width: usize) -> Self {
        Self { values: vec![0.0; count * width], width }
    }

    #[inline(always)]
    fn row(&self, index: u32) -> &[f32] {
        &self.values[index as usize * self.width..][..self.width]
    }
}

/// Calls a kernel with the blocks in `$width`, and how many of them to sum at a time.
macro_rules! by_width {
    ($width:expr, $kernel:ident($($argument:expr),*)) => {
        dispatch!(Level::new(), simd => match ($width / BLOCK, holds_whole_rows(simd)) {
            (1, _) => $kernel::<_, 1, 1>(simd, $($argument),*),
            (2, true) => $kernel::<_, 2, 2>(simd, $($argument),*),
            (2, false) => $kernel::<_, 2, 1>(simd, $($argument),*),
            (3, true) => $kernel::<_, 3, 3>(simd, $($argument),*),
            (3, false) => $kernel::<_, 3, 1>(simd, $($argument),*),
            (_, true) => $kernel::<_, 4, 4>(simd, $($argument),*),
            (_, false) => $kernel::<_, 4, 1>(simd, $($argument),*),
        })
    };
}

/// Whether the registers can hold the sums of [`ROWS`] whole rows.
fn holds_whole_rows<S: Simd>(_: S) -> bool {
    size_of::<S::f32s>() >= size_of::<[f32; BLOCK]>()
}

/// For each pair, adds the row of `from` on this `side`, times `weights`, to the row of `to` on the other.
pub(super) fn scatter(to: &mut Rows, from: &Rows, weights: &[f32], pairs: &[Pair], side: usize) {
    by_width!(to.width, scatter_blocks(to, from, weights, pairs, side));
}

/// For each pair, adds the outer product of those two rows to `weights`.
pub(super) fn correlate(weights: &mut [f32], from: &Rows, to: &Rows, pairs: &[Pair], side: usize) {
    by_width!(to.width, correlate_blocks(weights, from, to, pairs, side));
}

#[simd]
fn scatter_blocks<S: Simd, const N: usize, const T: usize>(
    simd: S,
    to: &mut Rows,
    from: &Rows,
    weights: &[f32],
    pairs: &[Pair],
    side: usize,
) {
    let weights = weights.as_chunks::<BLOCK>().0.as_chunks::<N>().0;
    let results = to.values.as_chunks_mut::<BLOCK>().0.as_chunks_mut::<N>().0;
    for pairs in pairs.chunks(ROWS) {
        let row = |index: usize| from.row(pairs[index.min(pairs.len() - 1)][side]);
        let rows = [row(0), row(1), row(2), row(3)];
        for first in (0..N / T).map(|tile| T * tile) {
            let mut sums = [[f32x16::splat(simd, 0.0); T]; ROWS];
            for ((((weights, &a), &b), &c), &d) in weights.iter().zip(rows[0]).zip(rows[1]).zip(rows[2]).zip(rows[3]) {
                add_outer(simd, &mut sums, [a, b, c, d], &weights[first..first + T]);
            }
            for (pair, sums) in pairs.iter().zip(&sums) {
                add_into(simd, &mut results[pair[1 - side] as usize][first..], sums);
            }
        }
    }
}

#[simd]
fn correlate_blocks<S: Simd, const N: usize, const T: usize>(
    simd: S,
    weights: &mut [f32],
    from: &Rows,
    to: &Rows,
    pairs: &[Pair],
    side: usize,
) {
    let weights = weights.as_chunks_mut::<BLOCK>().0.as_chunks_mut::<N>().0;
    let (errors, mut rows) = (to.values.as_chunks::<BLOCK>().0.as_chunks::<N>().0, Vec::with_capacity(CACHED));
    for pairs in pairs.chunks(CACHED) {
        rows.clear();
        rows.extend(
            pairs.iter().map(|pair| (from.row(pair[side]).as_chunks::<ROWS>().0, &errors[pair[1 - side] as usize])),
        );
        for (group, weights) in weights.as_chunks_mut::<ROWS>().0.iter_mut().enumerate() {
            for first in (0..N / T).map(|tile| T * tile) {
                let mut sums = [[f32x16::splat(simd, 0.0); T]; ROWS];
                for (factors, errors) in &rows {
                    add_outer(simd, &mut sums, factors[group], &errors[first..first + T]);
                }
                for (weights, sums) in weights.iter_mut().zip(&sums) {
                    add_into(simd, &mut weights[first..], sums);
                }
            }
        }
    }
}

#[inline(always)]
fn add_outer<S: Simd, const N: usize>(
    simd: S,
    sums: &mut [[f32x16<S>; N]; ROWS],
    factors: [f32; ROWS],
    row: &[[f32; BLOCK]],
) {
    for block in 0..N {
        let values = f32x16::from_slice(simd, &row[block]);
        for (sums, factor) in sums.iter_mut().zip(factors) {
            sums[block] += values * factor;
        }
    }
}

#[inline(always)]
fn add_into<S: Simd, const N: usize>(simd: S, row: &mut [[f32; BLOCK]], sums: &[f32x16<S>; N]) {
    for (block, &sum) in row.iter_mut().zip(sums) {
        (sum + f32x16::from_slice(simd, block)).store_slice(block);
    }
}

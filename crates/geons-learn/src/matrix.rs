//! The one matrix product of the network. No sum runs across lanes, so every processor gives the same bits, which a
//! BLAS with fused multiply-adds would not.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use fearless_simd_macros::simd;

/// The rows of the right-hand matrix and of the result are a multiple of this long.
pub(crate) const BLOCK: usize = 16;
/// Rows of the result that are summed together.
const ROWS: usize = 4;

/// The left-hand matrix, which may be stored transposed.
#[derive(Clone, Copy)]
pub(crate) struct Left<'a> {
    pub values: &'a [f32],
    /// From one row to the next, and from one column to the next.
    pub strides: [usize; 2],
}

/// result += left · right, where the rows of `right` and of `result` are `width` long.
pub(crate) fn add_product(result: &mut [f32], left: Left, right: &[f32], width: usize) {
    dispatch!(Level::new(), simd => {
        let mut blocks = result.chunks_exact_mut(ROWS * width);
        let mut first = 0;
        for rows in &mut blocks {
            add_rows::<_, ROWS>(simd, rows, left, first, right, width);
            first += ROWS;
        }
        for (index, row) in blocks.into_remainder().chunks_exact_mut(width).enumerate() {
            add_rows::<_, 1>(simd, row, left, first + index, right, width);
        }
    });
}

#[simd]
fn add_rows<S: Simd, const N: usize>(
    simd: S,
    result: &mut [f32],
    left: Left,
    first: usize,
    right: &[f32],
    width: usize,
) {
    let [row_stride, column_stride] = left.strides;
    let factors: Vec<[f32; N]> = (0..right.len() / width)
        .map(|column| std::array::from_fn(|row| left.values[(first + row) * row_stride + column * column_stride]))
        .collect();
    for start in (0..width).step_by(BLOCK) {
        let mut sums = [f32x16::splat(simd, 0.0); N];
        for (factors, right) in factors.iter().zip(right.chunks_exact(width)) {
            let right = f32x16::from_slice(simd, &right[start..start + BLOCK]);
            for row in 0..N {
                sums[row] += right * factors[row];
            }
        }
        for (row, sum) in sums.into_iter().enumerate() {
            let own = &mut result[row * width + start..][..BLOCK];
            (sum + f32x16::from_slice(simd, own)).store_slice(own);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Left, add_product};

    #[test]
    fn it_agrees_with_the_plain_sums_either_way_round() {
        let (mut rng, rows, inner, width) = (fastrand::Rng::with_seed(1), 7, 5, 32);
        let [left, right] =
            [rows * inner, inner * width].map(|count| (0..count).map(|_| rng.f32()).collect::<Vec<_>>());
        for strides in [[inner, 1], [1, rows]] {
            let mut result = vec![1.0; rows * width];
            add_product(&mut result, Left { values: &left, strides }, &right, width);
            for (at, value) in result.into_iter().enumerate() {
                let terms =
                    (0..inner).map(|k| left[at / width * strides[0] + k * strides[1]] * right[k * width + at % width]);
                assert_eq!(value, terms.sum::<f32>() + 1.0);
            }
        }
    }
}

//! Quantiles and principal axes.

use glam::{DMat3, DVec3, Vec3};
use nalgebra::Matrix3;

/// The least, the middle and the greatest of a box's sides.
pub fn sorted_sides(size: Vec3) -> Vec3 {
    let (least, most) = (size.min_element(), size.max_element());
    Vec3::new(least, size.element_sum() - most - least, most)
}

/// The value that `share` of `values` lie below; reorders them. `None` if there are none.
pub fn quantile(values: &mut [f32], share: f32) -> Option<f32> {
    let rank = ((values.len() as f32 * share) as usize).min(values.len().checked_sub(1)?);
    Some(*values.select_nth_unstable_by(rank, f32::total_cmp).1)
}

/// The median; `None` of no values.
pub fn median(values: impl IntoIterator<Item = f32>) -> Option<f32> {
    quantile(&mut values.into_iter().collect::<Vec<_>>(), 0.5)
}

/// At most `limit` of the items, evenly spread.
pub fn spread<T>(items: &[T], limit: usize) -> impl ExactSizeIterator<Item = &T> + Clone {
    let count = items.len().min(limit);
    // In 64 bits, since the product passes 2³² at one frame of 1280 × 720.
    (0..count).map(move |rank| &items[((2 * rank as u64 + 1) * items.len() as u64 / (2 * count as u64)) as usize])
}

/// a·bᵀ
#[inline]
pub fn outer(a: DVec3, b: DVec3) -> DMat3 {
    DMat3::from_cols(a * b.x, a * b.y, a * b.z)
}

/// The eigenvalues of a symmetric matrix that has no negative one, from the smallest up, with their vectors.
#[derive(Clone, Copy, Debug)]
pub struct Axes {
    /// Ascending.
    pub values: [f32; 3],
    /// Of unit length.
    pub vectors: [Vec3; 3],
}

impl Axes {
    /// Zero values along x, y and z for a matrix that is not finite.
    pub fn of(matrix: DMat3) -> Self {
        let finite = matrix.is_finite().then(|| Matrix3::from(matrix.to_cols_array_2d()));
        let Some(eigen) = finite.and_then(|matrix| matrix.try_symmetric_eigen(1e-13, 100)) else {
            return Self { values: [0.0; 3], vectors: Vec3::AXES };
        };
        let mut order = [0, 1, 2];
        order.sort_unstable_by(|&a, &b| eigen.eigenvalues[a].total_cmp(&eigen.eigenvalues[b]));
        Self {
            values: order.map(|i| eigen.eigenvalues[i].max(0.0) as f32),
            vectors: order.map(|i| DVec3::from_array(eigen.eigenvectors.column(i).into()).as_vec3()),
        }
    }
}

/// Weighted sums of vectors and of their squares. Those of two sets add up to those of their union.
#[derive(Clone, Copy, Debug)]
pub struct Moments {
    /// The sum of the weights.
    pub weight: f64,
    sum: DVec3,
    squares: DMat3,
}

impl Default for Moments {
    fn default() -> Self {
        Self { weight: 0.0, sum: DVec3::ZERO, squares: DMat3::ZERO }
    }
}

impl Moments {
    /// Of vectors that weigh the same.
    pub fn of(vectors: impl IntoIterator<Item = Vec3>) -> Self {
        Self::weighted(vectors.into_iter().map(|vector| (vector, 1.0)))
    }

    /// Of vectors with their weights.
    pub fn weighted(vectors: impl IntoIterator<Item = (Vec3, f32)>) -> Self {
        vectors.into_iter().fold(Self::default(), |moments, (vector, weight)| {
            let (vector, weight) = (vector.as_dvec3(), f64::from(weight));
            moments + Self { weight, sum: vector * weight, squares: outer(vector * weight, vector) }
        })
    }

    /// The weighted mean.
    pub fn mean(&self) -> Vec3 {
        (self.sum / self.weight).as_vec3()
    }

    /// The axes of the covariance: for points.
    pub fn axes_about_mean(&self) -> Axes {
        let mean = self.sum / self.weight;
        Axes::of(self.squares / self.weight - outer(mean, mean))
    }

    /// The axes of the mean square: for directions, whose signs then do not count.
    pub fn axes_about_zero(&self) -> Axes {
        Axes::of(self.squares / self.weight)
    }
}

impl std::ops::Add for Moments {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self { weight: self.weight + other.weight, sum: self.sum + other.sum, squares: self.squares + other.squares }
    }
}

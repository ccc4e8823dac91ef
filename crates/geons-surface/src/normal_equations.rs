//! One Gauss–Newton step on a rigid pose.

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A};
use nalgebra::{Matrix6, Vector6};

/// Sums JᵀJ and Jᵀr, where a row of J is (direction, arm × direction / radius) for a shift and a turn about the origin
/// of the arms.
pub struct NormalEquations {
    /// Of JᵀJ: shift by shift, turn by shift, and turn by turn.
    blocks: [Mat3A; 3],
    gradient: [Vec3A; 2],
    per_radius: f32,
}

impl NormalEquations {
    /// `radius` is about the length of the arms. It makes a turn comparable with a shift.
    pub fn new(radius: f32) -> Self {
        Self { blocks: [Mat3A::ZERO; 3], gradient: [Vec3A::ZERO; 2], per_radius: radius.recip() }
    }

    /// Asks the point at `arm` to move `distance` along `direction`.
    #[inline(always)]
    pub fn add(&mut self, arm: Vec3A, direction: Vec3A, distance: f32, weight: f32) {
        let outer = |a: Vec3A, b: Vec3A| Mat3A::from_cols(a * b.x, a * b.y, a * b.z);
        let turn = arm.cross(direction) * self.per_radius;
        let (weighted, weighted_turn) = (direction * weight, turn * weight);
        self.blocks[0] += outer(weighted, direction);
        self.blocks[1] += outer(weighted_turn, direction);
        self.blocks[2] += outer(weighted_turn, turn);
        self.gradient[0] += weighted * distance;
        self.gradient[1] += weighted_turn * distance;
    }

    /// JᵀJ, whose upper right block is left empty: the solvers read only the lower triangle.
    fn hessian(&self) -> Matrix6<f32> {
        let mut hessian = Matrix6::zeros();
        for (block, corner) in self.blocks.iter().zip([(0, 0), (3, 0), (3, 3)]) {
            hessian.fixed_view_mut::<3, 3>(corner.0, corner.1).copy_from_slice(&block.to_cols_array());
        }
        hessian
    }

    /// `pose` after the step, and about how far its points moved. The arms are measured from its translation.
    /// `damping`, as a share of all the weight, holds what the points leave open.
    pub fn step(&self, pose: Affine3A, damping: f32) -> (Affine3A, f32) {
        let [shift, turn] = self.gradient;
        let gradient = Vector6::new(shift.x, shift.y, shift.z, turn.x, turn.y, turn.z);
        let hold = damping * self.blocks[0].diagonal().element_sum() + 1e-3;
        let Some(factors) = (self.hessian() + Matrix6::identity() * hold).cholesky() else { return (pose, 0.0) };
        let change = factors.solve(&gradient);
        let [shift, turn] = [0, 3].map(|first| Vec3::from_slice(&change.as_slice()[first..]));
        let rotation = Quat::from_scaled_axis(turn * self.per_radius) * Quat::from_mat3a(&pose.matrix3);
        (Affine3A::from_rotation_translation(rotation.normalize(), Vec3::from(pose.translation) + shift), change.norm())
    }
}

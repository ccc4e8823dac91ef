use glam::{DAffine3, DMat3, DMat4, DQuat, DVec4};

/// The turn and the shift of a matrix. `None` if it scales, mirrors, or has its translation in the last row.
pub fn rigid(matrix: DMat4) -> Option<DAffine3> {
    let pose = DAffine3::from_mat4(matrix);
    let is_turn = (pose.matrix3.transpose() * pose.matrix3).abs_diff_eq(DMat3::IDENTITY, 1e-2)
        && pose.matrix3.determinant() > 0.0;
    let is_rigid = is_turn && pose.is_finite() && matrix.row(3).abs_diff_eq(DVec4::W, 1e-4);
    is_rigid.then(|| DAffine3::from_rotation_translation(DQuat::from_mat3(&pose.matrix3).normalize(), pose.translation))
}

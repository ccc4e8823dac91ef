use std::f32::consts::PI;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::object_frame::rotation_from_axes;

/// The turns that leave an object looking the same. Of the poses that they allow, the one given has +Y nearest to
/// up and then +X nearest to the scan's x axis, so it does not jump between like frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Symmetry {
    /// It has one pose.
    None,
    /// 180° about +Y.
    HalfTurn,
    /// 90° about +Y.
    QuarterTurn,
    /// Any angle about +Y.
    Round,
    /// 180° about each axis. Its +Y is the axis nearest to up, and its +X the longer of the other two.
    Box,
    /// Any rotation.
    Ball,
}

impl Symmetry {
    /// Of the rotations that look like `rotation`, the one with +Y nearest to `up` and then +X nearest to x.
    pub(crate) fn steadiest(self, flips: bool, rotation: Quat, up: Vec3) -> Quat {
        let upside_down = (flips || self == Self::Box) && (rotation * Vec3::Y).dot(up) < 0.0;
        let rotation = if upside_down { rotation * Quat::from_rotation_x(PI) } else { rotation };
        let y = if self == Self::Ball { up.normalize_or(Vec3::Y) } else { rotation * Vec3::Y };
        // A slight slant, so that nothing square to the axes is a tie.
        let wanted = Vec3::new(1.0, 0.05, 0.1).normalize();
        let wanted = if y.dot(wanted).abs() > 0.9 { Vec3::Z } else { wanted };
        let turns = match self {
            Self::Round | Self::Ball => return rotation_from_axes(if wanted == Vec3::Z { wanted } else { Vec3::X }, y),
            Self::None => 1,
            Self::HalfTurn | Self::Box => 2,
            Self::QuarterTurn => 4,
        };
        let turned = (0..turns).map(|turn| rotation * Quat::from_rotation_y(2.0 * PI * turn as f32 / turns as f32));
        turned.max_by(|a, b| (*a * Vec3::X).dot(wanted).total_cmp(&(*b * Vec3::X).dot(wanted))).unwrap_or(rotation)
    }

    /// The frame to report for a box of `size` in `rotation`, and its size in that frame.
    pub(crate) fn upright_box(rotation: Quat, size: Vec3, up: Vec3) -> (Quat, Vec3) {
        let y = if up == Vec3::ZERO { 1 } else { (rotation.inverse() * up).abs().max_position() };
        let [first, second] = [(y + 1) % 3, (y + 2) % 3];
        let [x, z] = if size[first] >= size[second] { [first, second] } else { [second, first] };
        let rotation = rotation_from_axes(rotation * Vec3::AXES[x], rotation * Vec3::AXES[y]);
        (Self::Box.steadiest(true, rotation, up), Vec3::new(size[x], size[y], size[z]))
    }
}

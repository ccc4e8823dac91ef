//! Directions along the axes.

use geons_detect::object_frame::rotation_from_axes;
use glam::{Quat, Vec3};

/// A rotation that takes +Y to the axis `up`, and axes to axes.
pub(crate) fn from_y(up: Vec3) -> Quat {
    rotation_from_axes(if up.x == 0.0 { Vec3::X } else { Vec3::Z }, up)
}

/// The nearest axis, if the cosine to it is above `least`.
pub(crate) fn snapped(direction: Vec3, least: f32) -> Vec3 {
    let axis = direction.abs().max_position();
    if direction[axis].abs() > least { Vec3::AXES[axis] * direction[axis].signum() } else { direction }
}

//! The light that everything is shaded by. Colours here are linear RGB.

use geons_io::linear_from_srgb;
use glam::Vec3;

pub(crate) fn linear(color: [u8; 3]) -> Vec3 {
    color.map(linear_from_srgb).into()
}

/// A lamp above the viewer's left shoulder, and a sky.
#[derive(Clone, Copy)]
pub(crate) struct Light {
    pub eye: Vec3,
    pub up: Vec3,
    /// Towards the lamp.
    pub key: Vec3,
}

impl Light {
    pub fn new(eye: Vec3, center: Vec3, up: Vec3) -> Self {
        let backward = (eye - center).reject_from_normalized(up).normalize_or(up.any_orthonormal_vector());
        Self { eye, up, key: (up + 0.62 * backward - 0.62 * up.cross(backward)).normalize() }
    }

    /// `normal` or its opposite, whichever the viewer sees.
    #[inline]
    pub fn facing(&self, position: Vec3, normal: Vec3) -> Vec3 {
        if normal.dot(self.eye - position) < 0.0 { -normal } else { normal }
    }

    /// On a matt surface, of which the lamp and the sky light the given shares.
    #[inline]
    pub fn diffuse(&self, normal: Vec3, lamp: f32, sky: f32) -> f32 {
        (0.33 + 0.13 * normal.dot(self.up)) * sky + 0.72 * normal.dot(self.key).max(0.0) * lamp
    }

    /// The lamp's reflection.
    #[inline]
    pub fn highlight(&self, position: Vec3, normal: Vec3, roughness: f32) -> f32 {
        let halfway = ((self.eye - position).normalize_or_zero() + self.key).normalize_or_zero();
        0.45 * (1.0 - roughness) * normal.dot(halfway).max(0.0).powf(8.0 + 70.0 * (1.0 - roughness))
    }
}

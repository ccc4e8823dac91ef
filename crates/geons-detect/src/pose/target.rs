//! A pose, and the object that one is sought for.

use geons_shapes::OrientedPoint;
use geons_surface::Surface;
use glam::{Affine3A, Quat, Vec3};

use crate::scene::{Part, Support, VisibilityMap};

/// A template placed in a scene: stretched along its own axes, then turned and moved.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pose {
    pub scale: Vec3,
    pub rotation: Quat,
    pub center: Vec3,
}

impl Pose {
    pub fn scene_from_template(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.center)
    }
}

/// A found object, and what is known of the space round it.
pub(crate) struct Target<'a> {
    /// Evenly spread over it.
    pub points: &'a [OrientedPoint],
    /// The largest first.
    pub parts: &'a [&'a Part],
    /// Small parts beside it. A handle that is seen apart from its mug is among them.
    pub small_segments: &'a [&'a Part],
    pub visibility: Option<&'a VisibilityMap>,
    /// The nearest surface under it.
    pub support: Option<&'a Support>,
    /// Zero if unknown.
    pub up: Vec3,
    /// How far along `up` the table or the neighbour lies that it rests on; `None` if it is seen to rest on nothing.
    pub base: Option<f32>,
    /// That the parts' samples are of.
    pub surface: &'a Surface,
    /// As in [`Scale`](crate::Scale).
    pub unit: f32,
}

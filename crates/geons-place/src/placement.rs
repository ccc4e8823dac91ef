use glam::{Affine3A, DMat4, Quat, Vec3};
use serde::Serialize;

/// One asset on one real object. Lengths are metres.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Placement {
    /// Its path under the folder of assets.
    pub asset: String,
    /// An index into the objects that were found.
    pub object: usize,
    /// That object's.
    pub category: Option<String>,
    /// Carries the asset file's own coordinates into the scan's frame, scale included.
    #[serde(serialize_with = "geons_detect::rows")]
    pub scene_from_asset: DMat4,
    /// The sides of the box round it as it is placed, along the object's axes.
    pub size: Vec3,
    /// How unlike the two are in proportions and in form: 0 for the same shape, about 0.2 for a real scan of it.
    pub misfit: f32,
    /// The RMS distance from the object's points to the placed asset.
    pub fit_error: f32,
}

/// One asset on a free patch of a surface, at its own size.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FreePlacement {
    /// Its path under the folder of assets.
    pub asset: String,
    /// An index into the surfaces that were found.
    pub surface: usize,
    /// As in a [`Placement`].
    #[serde(serialize_with = "geons_detect::rows")]
    pub scene_from_asset: DMat4,
}

/// Where an asset's [own frame](crate::Asset::own_from_mesh) lies: stretched along its axes, then turned and moved.
#[derive(Clone, Debug)]
pub struct Posed<Look> {
    /// The asset's.
    pub look: Look,
    /// Positive.
    pub scale: Vec3,
    /// Of unit length.
    pub rotation: Quat,
    /// Measured from the scan's origin.
    pub position: Vec3,
}

impl<Look> Posed<Look> {
    /// Its scale, rotation and position as one.
    pub fn scan_from_own(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }
}

use serde::{Deserialize, Serialize};

/// The lengths that a model's examples set, in metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scale {
    /// The RMS radius of a usual example. Every learnt length is measured in it.
    pub unit: f32,
    /// Of the voxels that a scan is thinned to.
    pub voxel: f32,
    /// The diagonal of the largest example.
    pub largest: f32,
}

impl Scale {
    /// Voxels across the unit.
    pub const VOXELS: f32 = 15.0;

    /// With every length multiplied by `factor`.
    pub fn scaled(self, factor: f32) -> Self {
        Self { unit: self.unit * factor, voxel: self.voxel * factor, largest: self.largest * factor }
    }
}

//! The exact parts of a model.

use geons_surface::statistics::median;
use serde::{Deserialize, Serialize};

use super::known_part::KnownPart;
use crate::scale::Scale;

/// Finds exact parts. Nothing in it is learnt from them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ExactDetector {
    /// Several may have one category.
    pub parts: Vec<KnownPart>,
}

impl ExactDetector {
    /// The lengths that its parts set; `None` if it has none.
    pub(crate) fn scale(&self) -> Option<Scale> {
        let diameters = self.parts.iter().map(|own| own.part.diameter);
        // About the RMS radius.
        let unit = 0.33 * median(diameters.clone())?;
        Some(Scale { unit, voxel: unit / Scale::VOXELS, largest: diameters.fold(0.0, f32::max) })
    }

    pub(crate) fn is_consistent(&self) -> bool {
        self.parts.iter().all(|own| own.part.is_consistent())
    }
}

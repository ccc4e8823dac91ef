//! Whether a scan can be in the unit that it is said to be in.

use geons_error::{Error, Result};
use geons_scan::Scan;
use geons_surface::rms_radius;

use crate::detector::Detector;

/// In metres: the spacing of points that still shows furniture, and the radius of a room that is scanned so sparsely.
const WIDEST_IN_A_ROOM: f32 = 0.1;
const LARGEST_ROOM: f32 = 12.0;

impl Detector {
    /// Fails where a scan whose unit was only assumed cannot be in metres.
    pub(crate) fn check_unit(&self, scan: &Scan) -> Result<()> {
        if scan.is_unit_stated { Ok(()) } else { self.check_density(scan) }
    }

    /// Fails where no object of the model could be seen in `scan`: it is smaller than one, or its points are farther
    /// apart.
    pub(crate) fn check_density(&self, scan: &Scan) -> Result<()> {
        let scale = self.scale();
        let Some(extent) = geons_surface::Extent::of(&scan.points).filter(|extent| extent.points >= 100) else {
            return Ok(());
        };
        // A usual scan is about ten units in radius, with its points a fortieth of a unit apart.
        if extent.radius < scale.voxel {
            return Err(Error::WrongUnit(extent.radius / (10.0 * scale.unit)));
        }
        let spacing = if scan.triangles.is_empty() { extent.finest_spacing() } else { rms_radius(scan) / 1000.0 };
        let is_a_room = self.furniture.is_some() && spacing < WIDEST_IN_A_ROOM && extent.radius < LARGEST_ROOM;
        if spacing > 0.12 * scale.largest && !is_a_room {
            return Err(Error::WrongUnit(spacing * if scan.triangles.is_empty() { 40.0 } else { 200.0 } / scale.unit));
        }
        Ok(())
    }
}

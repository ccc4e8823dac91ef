use geons_error::{Error, Result};
use geons_scan::Scan;
use geons_surface::{Control, rms_radius};

use crate::cut_out::lone_object;
use crate::detector::Detector;
use crate::object::Classification;

impl Detector {
    /// The category of the one object in `scan`.
    pub fn classify(&self, scan: &Scan, control: &Control) -> Result<Classification> {
        let (object, _) = lone_object(scan)?;
        let (radius, scale) = (rms_radius(&object), self.scale);
        if !(scale.voxel / 2.0..5.0 * scale.largest).contains(&radius) {
            return Err(Error::WrongUnit(radius / scale.unit));
        }
        let (category, probability) =
            self.classifier.name(&self.method.graph_of_object(&object, scale, self.seed, control)?);
        Ok(Classification { category: self.categories[category].clone(), probability })
    }
}

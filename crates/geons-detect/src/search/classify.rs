//! The category of an object that is given alone.

use geons_error::Result;
use geons_scan::Scan;
use geons_surface::{Control, rms_radius};

use crate::catalogue::Catalogue;
use crate::cut_out::lone_object;
use crate::detector::Detector;
use crate::object::{Classification, Object};
use crate::options::FindOptions;

impl Detector {
    /// The category of the one object in `scan`. An exact part that is more likely there than not comes first.
    pub fn classify(&self, scan: &Scan, control: &Control) -> Result<Classification> {
        let (object, _) = lone_object(scan)?;
        let as_exact = self.likeliest_exact(scan, control)?;
        let strain = |own: &&Catalogue| (rms_radius(&object) / own.scale.unit).ln().abs();
        match (self.catalogues().min_by(|a, b| strain(a).total_cmp(&strain(b))), as_exact) {
            (Some(_), Some(exact)) if exact.probability > 0.5 => Ok(exact),
            (Some(catalogue), _) => catalogue.classify(&object, control),
            (None, exact) => Ok(exact.unwrap_or_else(|| Classification {
                category: self.exact.parts[0].category.clone(),
                probability: 0.0,
            })),
        }
    }

    fn likeliest_exact(&self, scan: &Scan, control: &Control) -> Result<Option<Classification>> {
        if self.exact.parts.is_empty() {
            return Ok(None);
        }
        let alone = Self::new(Vec::new(), None, None).with_exact(self.exact.clone());
        let found = alone.search(scan, &FindOptions { min_probability: 0.0, ..FindOptions::default() }, control)?;
        let named =
            |object: Object| Some(Classification { probability: object.presence(), category: object.category? });
        Ok(found.objects.into_iter().filter_map(named).max_by(|a, b| a.probability.total_cmp(&b.probability)))
    }
}

//! Categories of about one size: their examples, and the SVMs that name an object that is given alone.

use geons_error::{Error, Result};
use geons_learn::Classifier;
use geons_scan::Scan;
use geons_surface::{Control, rms_radius};
use serde::{Deserialize, Serialize};

use crate::method::Method;
use crate::object::Classification;
use crate::pose::Template;
use crate::scale::Scale;

/// What is kept of the examples of one scale.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Catalogue {
    /// What its graphs and its kernel are.
    pub method: Method,
    /// Their names.
    pub categories: Vec<String>,
    /// The lengths that its examples set.
    pub scale: Scale,
    /// The categories' SVMs.
    pub classifier: Classifier,
    /// One for each example.
    pub templates: Vec<Template>,
    /// Of training. An object that is classified alone is broken up with the same draws as the examples were.
    pub seed: u64,
}

impl Catalogue {
    /// The examples of one category.
    pub fn templates_of(&self, category: usize) -> impl Iterator<Item = &Template> + Clone {
        self.templates.iter().filter(move |template| template.category == category)
    }

    /// The category of an object that has been cut out.
    pub(crate) fn classify(&self, object: &Scan, control: &Control) -> Result<Classification> {
        let (radius, scale) = (rms_radius(object), self.scale);
        if !(scale.voxel / 2.0..5.0 * scale.largest).contains(&radius) {
            return Err(Error::WrongUnit(radius / scale.unit));
        }
        let (category, probability) =
            self.classifier.name(&self.method.graph_of_object(object, scale, self.seed, control)?);
        Ok(Classification { category: self.categories[category].clone(), probability })
    }

    pub(crate) fn is_consistent(&self) -> bool {
        let is_sound = |template: &Template| {
            template.category < self.categories.len()
                && template.points.iter().all(|point| point.position.is_finite())
                && template.views.iter().all(|view| self.classifier.kernel().accepts(view))
        };
        let Scale { unit, voxel, largest } = self.scale;
        !self.categories.is_empty()
            && [unit, voxel, largest].iter().all(|length| length.is_normal() && *length > 0.0)
            && self.classifier.is_consistent(self.categories.len())
            && self.templates.iter().all(is_sound)
    }
}

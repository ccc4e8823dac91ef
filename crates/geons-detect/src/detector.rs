//! All that has been learnt, at one scale or two. `search` has what is done with it.

use geons_error::Result;
use geons_scan::Scan;
use geons_surface::{Control, rms_radius};
use serde::{Deserialize, Serialize};

use crate::catalogue::Catalogue;
use crate::cut_out::lone_object;
use crate::furniture::FurnitureDetector;
use crate::object::Classification;
use crate::part_detector::PartDetector;
use crate::pose::Template;

/// All that a search needs to know of some categories.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Detector {
    categories: Vec<String>,
    pub(crate) parts: Option<PartDetector>,
    pub(crate) furniture: Option<FurnitureDetector>,
}

impl Detector {
    /// `categories` are those of both, in the order that users see. There must be at least one of the two.
    pub fn new(categories: Vec<String>, parts: Option<PartDetector>, furniture: Option<FurnitureDetector>) -> Self {
        Self { categories, parts, furniture }
    }

    /// Their names.
    pub fn categories(&self) -> &[String] {
        &self.categories
    }

    /// What finds the categories that are not furniture.
    pub fn parts(&self) -> Option<&PartDetector> {
        self.parts.as_ref()
    }

    /// What finds the furniture.
    pub fn furniture(&self) -> Option<&FurnitureDetector> {
        self.furniture.as_ref()
    }

    /// One for each scale, the finer first.
    pub fn catalogues(&self) -> impl Iterator<Item = &Catalogue> + Clone {
        self.parts.iter().map(|own| &own.catalogue).chain(self.furniture.iter().map(|own| &own.catalogue))
    }

    /// The first of them.
    pub fn finest(&self) -> &Catalogue {
        self.catalogues().next().expect("a detector has at least one scale")
    }

    /// The examples of the category of this name.
    pub fn templates_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Template> + Clone {
        self.catalogues()
            .flat_map(move |own| own.templates.iter().filter(move |template| own.categories[template.category] == name))
    }

    /// The category of the one object in `scan`.
    pub fn classify(&self, scan: &Scan, control: &Control) -> Result<Classification> {
        let (object, _) = lone_object(scan)?;
        let strain = |own: &&Catalogue| (rms_radius(&object) / own.scale.unit).ln().abs();
        self.catalogues()
            .min_by(|a, b| strain(a).total_cmp(&strain(b)))
            .unwrap_or(self.finest())
            .classify(&object, control)
    }

    /// Whether one that was read from a file can be used without a panic.
    pub fn is_consistent(&self) -> bool {
        self.catalogues().next().is_some()
            && self.parts.as_ref().is_none_or(PartDetector::is_consistent)
            && self.furniture.as_ref().is_none_or(FurnitureDetector::is_consistent)
    }
}

impl AsRef<Self> for Detector {
    fn as_ref(&self) -> &Self {
        self
    }
}

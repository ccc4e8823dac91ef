//! All that has been learnt, at one scale or two. `search` has what is done with it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::catalogue::Catalogue;
use crate::exact::ExactDetector;
use crate::furniture::FurnitureDetector;
use crate::part_detector::PartDetector;
use crate::pose::Template;
use crate::scale::Scale;

/// All that a search needs to know of some categories. A clone shares most of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Detector {
    categories: Vec<String>,
    pub(crate) parts: Option<Arc<PartDetector>>,
    pub(crate) furniture: Option<Arc<FurnitureDetector>>,
    /// A model file stores it apart.
    #[serde(skip)]
    pub(crate) exact: ExactDetector,
}

impl Detector {
    /// `categories` are those of both, in the order that users see. There must be at least one of the two, or else
    /// [exact parts](Self::with_exact).
    pub fn new(categories: Vec<String>, parts: Option<PartDetector>, furniture: Option<FurnitureDetector>) -> Self {
        Self {
            categories,
            parts: parts.map(Arc::new),
            furniture: furniture.map(Arc::new),
            exact: ExactDetector::default(),
        }
    }

    /// With these exact parts in place of its own. A category that is new comes last.
    pub fn with_exact(mut self, exact: ExactDetector) -> Self {
        for part in &exact.parts {
            self.categories.extend((!self.categories.contains(&part.category)).then(|| part.category.clone()));
        }
        Self { exact, ..self }
    }

    /// What finds the exact parts.
    pub fn exact(&self) -> &ExactDetector {
        &self.exact
    }

    /// Their names.
    pub fn categories(&self) -> &[String] {
        &self.categories
    }

    /// What finds the categories that are not furniture.
    pub fn parts(&self) -> Option<&PartDetector> {
        self.parts.as_deref()
    }

    /// What finds the furniture.
    pub fn furniture(&self) -> Option<&FurnitureDetector> {
        self.furniture.as_deref()
    }

    /// One for each scale, the finer first.
    pub fn catalogues(&self) -> impl Iterator<Item = &Catalogue> + Clone {
        self.parts.iter().map(|own| &own.catalogue).chain(self.furniture.iter().map(|own| &own.catalogue))
    }

    /// The lengths of the smallest things that it finds.
    pub fn scale(&self) -> Scale {
        let [parts, furniture] = [
            self.parts.as_ref().map(|own| own.catalogue.scale),
            self.furniture.as_ref().map(|own| own.catalogue.scale),
        ];
        parts.or(self.exact.scale()).or(furniture).expect("a detector finds something")
    }

    /// The examples of the category of this name.
    pub fn templates_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Template> + Clone {
        self.catalogues()
            .flat_map(move |own| own.templates.iter().filter(move |template| own.categories[template.category] == name))
    }

    /// Whether one that was read from a file can be used without a panic.
    pub fn is_consistent(&self) -> bool {
        (self.catalogues().next().is_some() || !self.exact.parts.is_empty())
            && self.exact.is_consistent()
            && self.parts().is_none_or(PartDetector::is_consistent)
            && self.furniture().is_none_or(FurnitureDetector::is_consistent)
    }
}

impl AsRef<Self> for Detector {
    fn as_ref(&self) -> &Self {
        self
    }
}

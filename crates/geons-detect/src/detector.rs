//! What has been learnt. `search` has what is done with it.

use std::sync::OnceLock;

use geons_learn::{Classifier, Features, GraphSet, Kernel};
use serde::{Deserialize, Serialize};

use crate::grouping::{GroupFeatures, Grouper};
use crate::judge::Judge;
use crate::method::Method;
use crate::pose::Template;
use crate::scale::Scale;
use crate::scene::LinkFeatures;

/// The views of a category's templates, laid out for the kernel, and the template of each.
type Views = (Vec<usize>, GraphSet);

/// All that a search needs to know of some categories.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Detector {
    pub(crate) method: Method,
    pub(crate) categories: Vec<String>,
    pub(crate) scale: Scale,
    pub(crate) grouper: Grouper,
    pub(crate) judge: Option<Judge>,
    pub(crate) classifier: Classifier,
    pub(crate) templates: Vec<Template>,
    /// Of training. An object that is classified alone is broken up with the same draws as the examples were.
    pub(crate) seed: u64,
    #[serde(skip)]
    views: OnceLock<Vec<OnceLock<Views>>>,
}

/// What training puts into a [`Detector`].
#[derive(Clone, Debug)]
pub struct Learnt {
    /// How parts go together.
    pub grouper: Grouper,
    /// `None` for the papers' methods, whose SVMs judge the candidates.
    pub judge: Option<Judge>,
    /// The categories' SVMs.
    pub classifier: Classifier,
    /// One for each example.
    pub templates: Vec<Template>,
}

impl Detector {
    /// From what training has learnt with this `seed`.
    pub fn new(method: Method, seed: u64, categories: Vec<String>, scale: Scale, learnt: Learnt) -> Self {
        let Learnt { grouper, judge, classifier, templates } = learnt;
        Self { method, categories, scale, grouper, judge, classifier, templates, seed, views: OnceLock::new() }
    }

    /// Their names.
    pub fn categories(&self) -> &[String] {
        &self.categories
    }

    /// The lengths that its examples set.
    pub fn scale(&self) -> Scale {
        self.scale
    }

    /// One for each example.
    pub fn templates(&self) -> &[Template] {
        &self.templates
    }

    /// The categories' SVMs.
    pub fn classifier(&self) -> &Classifier {
        &self.classifier
    }

    /// What it compares graphs with.
    pub fn kernel(&self) -> &Kernel {
        self.classifier.kernel()
    }

    /// Whether one that was read from a file can be used without a panic.
    pub fn is_consistent(&self) -> bool {
        let is_sound = |template: &Template| {
            template.category < self.categories.len()
                && template.points.iter().all(|point| point.position.is_finite())
                && template.views.iter().all(|view| self.classifier.kernel().accepts(view))
        };
        let Scale { unit, voxel, largest } = self.scale;
        !self.categories.is_empty()
            && [unit, voxel, largest].iter().all(|length| length.is_normal() && *length > 0.0)
            && [self.grouper.links.width(), self.grouper.groups.width()] == [LinkFeatures::COUNT, GroupFeatures::COUNT]
            && self.judge.as_ref().map_or(self.method != Method::Standard, |judge| {
                self.method == Method::Standard && judge.is_consistent(self.categories.len())
            })
            && self.classifier.is_consistent(self.categories.len())
            && self.templates.iter().all(is_sound)
    }

    /// The views of a category's templates, and the template of each.
    pub(crate) fn views_of(&self, category: usize) -> &Views {
        self.views.get_or_init(|| vec![OnceLock::new(); self.categories.len()])[category].get_or_init(|| {
            let templates = self.templates.iter().enumerate().filter(|(_, template)| template.category == category);
            let (owners, graphs): (Vec<_>, Vec<_>) =
                templates.flat_map(|(index, t)| t.views.iter().map(move |view| (index, view))).unzip();
            (owners, self.kernel().prepare(&graphs))
        })
    }

    pub(crate) fn largest_diagonal(&self, category: usize) -> f32 {
        let templates = self.templates.iter().filter(|template| template.category == category);
        templates.map(|template| template.size.length()).fold(0.0, f32::max)
    }
}

impl AsRef<Self> for Detector {
    fn as_ref(&self) -> &Self {
        self
    }
}

//! What has been learnt of the categories that are found as groups of parts. `search` has what is done with it.

use std::sync::OnceLock;

use geons_learn::{Features, GraphSet};
use serde::{Deserialize, Serialize};

use crate::catalogue::Catalogue;
use crate::grouping::{GroupFeatures, Grouper};
use crate::judge::Judge;
use crate::method::Method;
use crate::scene::LinkFeatures;

/// The views of a category's templates, laid out for the kernel, and the template of each.
type Views = (Vec<usize>, GraphSet);

/// Finds objects as groups of primitives, in any orientation.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PartDetector {
    /// Its categories and their examples.
    pub catalogue: Catalogue,
    pub(crate) grouper: Grouper,
    pub(crate) judge: Option<Judge>,
    #[serde(skip)]
    views: OnceLock<Vec<OnceLock<Views>>>,
}

impl PartDetector {
    /// The papers' methods have no `judge`, since their SVMs judge the candidates.
    pub fn new(catalogue: Catalogue, grouper: Grouper, judge: Option<Judge>) -> Self {
        Self { catalogue, grouper, judge, views: OnceLock::new() }
    }

    pub(crate) fn is_consistent(&self) -> bool {
        let Catalogue { method, categories, .. } = &self.catalogue;
        self.catalogue.is_consistent()
            && [self.grouper.links.width(), self.grouper.groups.width()] == [LinkFeatures::COUNT, GroupFeatures::COUNT]
            && self.judge.is_some() == (*method == Method::Standard)
            && self.judge.as_ref().is_none_or(|judge| judge.is_consistent(categories.len()))
    }

    /// The views of a category's templates, and the template of each.
    pub(crate) fn views_of(&self, category: usize) -> &Views {
        let Catalogue { categories, templates, classifier, .. } = &self.catalogue;
        self.views.get_or_init(|| vec![OnceLock::new(); categories.len()])[category].get_or_init(|| {
            let templates = templates.iter().enumerate().filter(|(_, template)| template.category == category);
            let (owners, graphs): (Vec<_>, Vec<_>) =
                templates.flat_map(|(index, t)| t.views.iter().map(move |view| (index, view))).unzip();
            (owners, classifier.kernel().prepare(&graphs))
        })
    }
}

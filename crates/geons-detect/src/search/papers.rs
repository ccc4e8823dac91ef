//! The papers' proposals: Algorithm 1 for each category.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::candidate::Proposal;
use crate::grouping::{Group, Growth};
use crate::part_detector::PartDetector;
use crate::scene::SceneGraph;

impl PartDetector {
    pub(super) fn grow_each_category(&self, scene: &SceneGraph) -> Vec<Proposal> {
        let (method, growth) = (self.catalogue.method, Growth { scene });
        // All categories share one kernel row, and their growths try many of the same groups.
        let known = Mutex::new(HashMap::<Group, Vec<f32>>::new());
        let known = || known.lock().unwrap_or_else(PoisonError::into_inner);
        let probability = |group: &[usize], category: usize| {
            let found = known().get(group).map(|all| all[category]);
            found.unwrap_or_else(|| {
                let all = self.catalogue.classifier.probabilities(&method.graph_of(scene, group));
                known().entry(group.to_vec()).or_insert(all)[category]
            })
        };
        let of_category = |category: usize| {
            let mut found: Vec<Proposal> = Vec::new();
            for seed in growth.seeds(method, self.catalogue.classifier.kernel(), &self.views_of(category).1) {
                if found.iter().any(|candidate| candidate.group.contains(&seed)) {
                    continue;
                }
                let (group, class_probability) = growth.grow(seed, |group| probability(group, category));
                if class_probability > 0.5 {
                    found.push(Proposal { group, category: Some(category) });
                }
            }
            found
        };
        let categories = 0..self.catalogue.categories.len();
        categories.into_par_iter().flat_map_iter(of_category).collect()
    }
}

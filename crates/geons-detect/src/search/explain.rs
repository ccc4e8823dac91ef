//! What the search turned down, and why.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::candidate::{Candidate, Candidates};
use crate::detector::Detector;
use crate::grouping::{Group, best_disjoint};
use crate::object::{Classification, Object, Rejected, Rejection};
use crate::scene::Scene;

/// In units squared: a discarded group with less area is too small for anyone to miss.
const LEAST_AREA: f32 = 0.3;

impl Detector {
    /// The likeliest category but the one that it `was_named` as.
    pub(super) fn runner_up(&self, candidate: &Candidate, was_named: bool) -> Option<Classification> {
        let others = candidate.class_probabilities.iter().enumerate();
        let others = others.filter(|&(category, _)| !was_named || category != candidate.category);
        let (category, probability) = others.max_by(|a, b| a.1.total_cmp(b.1))?;
        Some(Classification {
            category: self.categories[category].clone(),
            probability: candidate.objectness * probability,
        })
    }

    /// The candidates that were not `chosen`, the chosen ones that were `refused`, and the best discarded groups
    /// among the parts that are left.
    pub(super) fn rejected(
        &self,
        scene: &Scene,
        scored: &Candidates,
        chosen: &[usize],
        refused: &BTreeMap<usize, Rejection>,
    ) -> Vec<Rejected> {
        let mut is_taken = vec![false; scene.graph.parts.len()];
        chosen.iter().flat_map(|&index| &scored.candidates[index].group).for_each(|&part| is_taken[part] = true);
        let overlaps = |group: &Group| group.iter().any(|&part| is_taken[part]);
        let losers = scored.candidates.iter().enumerate().filter_map(|(index, candidate)| {
            let reason = match chosen.binary_search(&index) {
                Ok(_) => *refused.get(&index)?,
                Err(_) if overlaps(&candidate.group) => Rejection::Overlap,
                Err(_) => Rejection::NotWhole,
            };
            Some((candidate.clone(), reason))
        });

        let left =
            scored.discarded.iter().filter(|(group, _)| !overlaps(group) && scene.graph.area_of(group) > LEAST_AREA);
        let left: Vec<&(Group, f32)> = left.collect();
        let values = left.iter().map(|(group, objectness)| (&group[..], objectness * scene.graph.area_of(group)));
        let pieces = best_disjoint(&values.collect::<Vec<_>>())
            .into_iter()
            .map(|index| (self.classified(&scene.graph, left[index].0.clone(), left[index].1), Rejection::NotWhole));

        let boxed = |(candidate, reason): (Candidate, Rejection)| {
            let Object { center, size, rotation, .. } = self.locate(scene, &candidate, false).0;
            let (category, probability) = (self.categories[candidate.category].clone(), candidate.probability());
            Rejected { center, size, rotation, category, probability, reason }
        };
        let mut rejected: Vec<Rejected> = losers.chain(pieces).collect::<Vec<_>>().into_par_iter().map(boxed).collect();
        rejected.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        rejected
    }
}

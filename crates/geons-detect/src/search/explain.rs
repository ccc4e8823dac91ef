//! What the search turned down, and why.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::candidate::{Candidate, PartCandidates};
use crate::grouping::{Affinities, Group, best_disjoint};
use crate::object::{Classification, Object, Rejected, Rejection};
use crate::part_detector::PartDetector;
use crate::scene::Scene;

/// In units squared: a discarded group with less area is too small for anyone to miss.
const LEAST_AREA: f32 = 0.3;

impl PartDetector {
    /// The likeliest category but the one that `object` has.
    pub(super) fn runner_up(&self, candidate: &Candidate, object: &Object) -> Option<Classification> {
        let others = candidate.class_probabilities.iter().enumerate();
        let others = others.filter(|&(category, _)| object.category.is_none() || category != candidate.category);
        let (category, probability) = others.max_by(|a, b| a.1.total_cmp(b.1))?;
        Some(Classification {
            category: self.catalogue.categories[category].clone(),
            probability: (candidate.objectness * probability).min(if object.category.is_some() {
                1.0 - object.probability
            } else {
                1.0
            }),
        })
    }

    /// The candidates that were not `chosen`, the chosen ones that were `refused` with some probability, and the best
    /// discarded groups among the parts that are left.
    pub(super) fn rejected(
        &self,
        scene: &Scene,
        scored: &PartCandidates,
        chosen: &[usize],
        refused: &BTreeMap<usize, (Rejection, f32)>,
    ) -> Vec<Rejected> {
        let mut is_taken = vec![false; scene.graph.parts.len()];
        chosen.iter().flat_map(|&index| &scored.candidates[index].group).for_each(|&part| is_taken[part] = true);
        let overlaps = |group: &Group| group.iter().any(|&part| is_taken[part]);
        let losers = scored.candidates.iter().enumerate().filter_map(|(index, candidate)| {
            let verdict = match chosen.binary_search(&index) {
                Ok(_) => *refused.get(&index)?,
                Err(_) if overlaps(&candidate.group) => (Rejection::Overlap, candidate.probability()),
                Err(_) => (Rejection::NotWhole, candidate.probability()),
            };
            Some((candidate.clone(), verdict))
        });

        let affinities = Affinities::new(&scene.graph, &self.grouper.links);
        let left =
            scored.discarded.iter().filter(|(group, _)| !overlaps(group) && scene.graph.area_of(group) > LEAST_AREA);
        let left: Vec<&(Group, f32)> = left.collect();
        let values = left.iter().map(|(group, objectness)| (&group[..], objectness * scene.graph.area_of(group)));
        let pieces = best_disjoint(&values.collect::<Vec<_>>()).into_iter().map(|index| {
            let piece = self.classified(scene, &affinities, left[index].0.clone(), left[index].1);
            let probability = piece.probability();
            (piece, (Rejection::NotWhole, probability))
        });

        let boxed = |(candidate, (reason, probability)): (Candidate, (Rejection, f32))| {
            let Object { center, size, rotation, .. } = self.locate(scene, &candidate, false).object;
            let category = self.catalogue.categories[candidate.category].clone();
            Rejected { center, size, rotation, category, probability, reason }
        };
        losers.chain(pieces).collect::<Vec<_>>().into_par_iter().map(boxed).collect()
    }
}

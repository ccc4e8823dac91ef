//! The third stage: how likely each proposal is to be an object, and of which category.

use geons_learn::Features;
use rayon::prelude::*;

use super::candidate::{Candidate, PartCandidates, PartProposals, Proposal};
use super::shortlist::{OBJECT_COST, Shortlist};
use crate::appearance::CandidateFeatures;
use crate::grouping::{Affinities, Group};
use crate::judge::Judge;
use crate::part_detector::PartDetector;
use crate::scene::Scene;

/// How much an object of no category counts in the selection, beside one of a sure category.
const DISTRACTOR_WORTH: f32 = 0.7;

impl PartDetector {
    /// The third stage of the search: each proposal's objectness, and the category of those that may be chosen.
    pub fn score(&self, scene: &Scene, PartProposals { affinities, proposals }: PartProposals) -> PartCandidates {
        let (named, open): (Vec<_>, Vec<_>) = proposals.into_iter().partition(|proposal| proposal.category.is_some());
        let open = open.into_iter().map(|proposal| proposal.group).collect();
        let Shortlist { contenders, discarded } = Shortlist::of(&affinities, &self.grouper.groups, open);
        let classify = |(group, objectness)| self.classified(scene, &affinities, group, objectness);
        let mut candidates: Vec<Candidate> = contenders.into_par_iter().with_max_len(4).map(classify).collect();
        // The papers know no objectness, and maximise the sum of the probabilities.
        candidates.par_extend(named.into_par_iter().map(|Proposal { group, category }| {
            let own = classify((group, 1.0));
            let category = category.unwrap_or(own.category);
            Candidate { category, value: own.class_probabilities[category], ..own }
        }));
        PartCandidates { candidates, discarded }
    }

    pub(super) fn classified(
        &self,
        scene: &Scene,
        affinities: &Affinities,
        group: Group,
        group_objectness: f32,
    ) -> Candidate {
        let (graph, area) = (self.catalogue.method.graph_of(&scene.graph, &group), scene.graph.area_of(&group));
        let (objectness, class_probabilities) = match &self.judge {
            Some(Judge { network, .. }) => {
                let features =
                    CandidateFeatures::of(scene, &group, affinities.features(&group), group_objectness, &graph);
                let all =
                    network.probabilities(&features.to_vector()).expect("the network was trained on these features");
                let objectness: f32 = all[..all.len() - 1].iter().sum();
                (objectness, all[..self.catalogue.categories.len()].iter().map(|own| own / objectness).collect())
            }
            None => (group_objectness, self.catalogue.classifier.probabilities(&graph)),
        };
        let likeliest = class_probabilities.iter().copied().enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
        let category = likeliest.unwrap_or_default().0;
        // The area that it is expected to explain, less its cost. A distractor explains its area too, if less well.
        let worth = DISTRACTOR_WORTH + (1.0 - DISTRACTOR_WORTH) * class_probabilities.iter().sum::<f32>();
        let value = area * objectness * worth - OBJECT_COST;
        Candidate { group, graph, objectness, group_objectness, class_probabilities, category, area, value }
    }
}

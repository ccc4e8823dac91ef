//! The third stage: how likely each proposal is to be an object, and of which category.

use rayon::prelude::*;

use super::candidate::{Candidate, Candidates, Proposal, Proposals};
use crate::detector::Detector;
use crate::grouping::{Affinities, Group, Growth, probability};
use crate::method::Method;
use crate::scene::SceneGraph;

/// A group that is less likely than this to be a whole object is not classified.
const LEAST_OBJECTNESS: f32 = 0.15;
/// What each object costs in the selection, in units squared. It keeps one object from being cut into many.
const OBJECT_COST: f32 = 0.04;

/// A group that shows less than this share of a category's smallest example is doubted.
const LEAST_SEEN: f32 = 0.15;
/// How much an object of no category counts in the selection, beside one of a sure category.
const DISTRACTOR_WORTH: f32 = 0.6;
/// Two groups whose intersection is over this share of their union differ by a small segment, and count as one.
const DUPLICATE: f32 = 0.93;

impl Detector {
    /// The third stage of the search: each proposal's objectness, and the category of those that may be chosen.
    pub fn score(&self, Proposals { affinities, proposals }: Proposals) -> Candidates {
        let (named, open): (Vec<_>, Vec<_>) = proposals.into_iter().partition(|proposal| proposal.category.is_some());
        let mut scored = self.score_groups(&affinities, open.into_iter().map(|proposal| proposal.group).collect());
        if self.method == Method::Standard {
            let grown = self.score_groups(&affinities, self.grow_where_unsure(&affinities, &scored));
            scored.candidates.extend(grown.candidates);
        }
        // The papers know no objectness, and maximise the sum of the probabilities.
        scored.candidates.par_extend(named.into_par_iter().map(|Proposal { group, category }| {
            let own = self.classified(affinities.scene, group, 1.0);
            let category = category.unwrap_or(own.category);
            Candidate { category, objectness: 1.0, value: own.class_probabilities[category], ..own }
        }));
        scored
    }

    fn score_groups(&self, affinities: &Affinities, groups: Vec<Group>) -> Candidates {
        let scene = affinities.scene;
        let weigh = |group: Group| {
            let is_large_enough = scene.area_of(&group) > OBJECT_COST;
            let objectness =
                is_large_enough.then(|| probability(&self.grouper.groups, &affinities.features(&group)))?;
            Some((group, objectness))
        };
        let (likely, discarded) = groups.into_par_iter().filter_map(weigh).partition(|(group, objectness)| {
            *objectness > LEAST_OBJECTNESS && scene.area_of(group) * objectness > OBJECT_COST
        });
        let classify = |(group, objectness)| self.classified(scene, group, objectness);
        let candidates = contenders(scene, likely).into_par_iter().with_max_len(2).map(classify).collect();
        Candidates { candidates, discarded }
    }

    /// More groups, by the papers' growth. It is slow, so it starts only where clustering has found nothing sure.
    fn grow_where_unsure(&self, affinities: &Affinities, scored: &Candidates) -> Vec<Group> {
        let (scene, candidates) = (affinities.scene, &scored.candidates);
        let mut free = vec![true; scene.parts.len()];
        let sure = scored.best_disjoint().into_iter().filter(|&index| candidates[index].probability() > 0.5);
        sure.flat_map(|index| &candidates[index].group).for_each(|&part| free[part] = false);
        let growth = Growth { scene, free: &free, affinities: Some(&affinities.of_link) };
        let seeds = growth.seeds(self.method, self.kernel(), self.example_graphs());
        let class_probability = |group: &[usize]| {
            self.classifier.probabilities(&self.method.graph_of(scene, group)).into_iter().fold(0.0, f32::max)
        };
        let grown = growth.few_of(seeds).into_par_iter().map(|seed| growth.grow(seed, class_probability).0);
        grown.filter(|group| candidates.iter().all(|candidate| candidate.group != *group)).collect()
    }

    pub(super) fn classified(&self, scene: &SceneGraph, group: Group, objectness: f32) -> Candidate {
        let (graph, area) = (self.method.graph_of(scene, &group), scene.area_of(&group));
        let class_probabilities = self.classifier.probabilities(&graph);
        let likeliest = class_probabilities.iter().copied().enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
        let (category, class_probability) = likeliest.unwrap_or_default();
        // Any small segment is like some corner of an example.
        let objectness = objectness * (area / (LEAST_SEEN * self.smallest_area(category))).min(1.0);
        // The area that it is expected to explain, less its cost. A distractor explains its area too, if less well.
        let value = area * objectness * (DISTRACTOR_WORTH + (1.0 - DISTRACTOR_WORTH) * class_probability) - OBJECT_COST;
        Candidate { group, graph, objectness, class_probabilities, category, area, value }
    }
}

/// Those of some groups, each with its objectness, that the best category could lift over their rivals.
fn contenders(scene: &SceneGraph, mut groups: Vec<(Group, f32)>) -> Vec<(Group, f32)> {
    let explained = |(group, objectness): &(Group, f32)| scene.area_of(group) * objectness;
    groups.sort_by(|a, b| explained(b).total_cmp(&explained(a)));
    let mut best = vec![0.0f32; scene.parts.len()];
    for (group, objectness) in &groups {
        group.iter().for_each(|&part| best[part] = best[part].max(*objectness));
    }
    let mut holders: Vec<Vec<usize>> = vec![Vec::new(); scene.parts.len()];
    let mut kept: Vec<(Group, f32)> = Vec::new();
    for (group, objectness) in groups {
        let area = scene.area_of(&group);
        let rivals: f32 = group.iter().map(|&part| scene.area_of(&[part]) * best[part]).sum();
        let duplicates = |&other: &usize| {
            let other = &kept[other].0;
            let shared: f32 =
                group.iter().filter(|part| other.contains(part)).map(|&part| scene.area_of(&[part])).sum();
            shared > DUPLICATE * (area + scene.area_of(other) - shared)
        };
        let is_duplicate = group.iter().any(|&part| holders[part].iter().any(duplicates));
        if area * objectness > DISTRACTOR_WORTH * rivals && !is_duplicate {
            group.iter().for_each(|&part| holders[part].push(kept.len()));
            kept.push((group, objectness));
        }
    }
    kept
}

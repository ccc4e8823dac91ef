//! The proposals that are worth classifying.

use geons_learn::BoostedTrees;
use rayon::prelude::*;

use crate::grouping::{Affinities, Group, probability};
use crate::scene::SceneGraph;

/// A group that is less likely than this to be a whole object is not classified.
const LEAST_OBJECTNESS: f32 = 0.06;
/// What each object costs in the selection, in units squared. It keeps one object from being cut into many.
pub(super) const OBJECT_COST: f32 = 0.04;
/// A group whose objectness is under this share of its rivals' is not classified.
const LEAST_SHARE: f32 = 0.45;
/// Two groups whose intersection is over this share of their union differ by a small segment, and count as one.
const DUPLICATE: f32 = 0.93;

/// Groups, each with its objectness by the boosted trees.
#[derive(Clone, Debug, Default)]
pub struct Shortlist {
    /// Those that may be chosen.
    pub contenders: Vec<(Group, f32)>,
    /// Those that are too unlikely.
    pub discarded: Vec<(Group, f32)>,
}

impl Shortlist {
    /// Weighs `groups` with the `trees` of a [`Grouper`](crate::grouping::Grouper).
    pub fn of(affinities: &Affinities, trees: &BoostedTrees, groups: Vec<Group>) -> Self {
        let scene = affinities.scene;
        let weigh = |group: Group| {
            let objectness =
                (scene.area_of(&group) > OBJECT_COST).then(|| probability(trees, &affinities.features(&group)))?;
            Some((group, objectness))
        };
        let (likely, discarded) = groups.into_par_iter().filter_map(weigh).partition(|(group, objectness)| {
            *objectness > LEAST_OBJECTNESS && scene.area_of(group) * objectness > OBJECT_COST
        });
        Self { contenders: contenders(scene, likely), discarded }
    }
}

/// Those of some groups, each with its objectness, that a good shape could lift over their rivals.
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
        if area * objectness > LEAST_SHARE * rivals && !is_duplicate {
            group.iter().for_each(|&part| holders[part].push(kept.len()));
            kept.push((group, objectness));
        }
    }
    kept
}

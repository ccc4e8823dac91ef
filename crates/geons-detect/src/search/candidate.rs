//! What passes from stage to stage.

use geons_learn::Graph;

use crate::grouping::{Affinities, Group, best_disjoint};

/// A group of parts that may be an object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proposal {
    /// Its parts.
    pub group: Group,
    /// The one category that it is proposed as, if it is not open to all.
    pub category: Option<usize>,
}

/// The second stage's result among parts.
pub struct PartProposals<'a> {
    /// The scene's graph, with its links judged.
    pub affinities: Affinities<'a>,
    /// They may overlap.
    pub proposals: Vec<Proposal>,
}

/// A proposal that has been classified.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// Its parts.
    pub group: Group,
    /// Its parts as a graph, for the kernel.
    pub graph: Graph,
    /// The probability that it is one whole object.
    pub objectness: f32,
    /// The same from how its parts go together, before its shape was judged.
    pub group_objectness: f32,
    /// For each category, the probability that it is of that, if it is whole.
    pub class_probabilities: Vec<f32>,
    /// The index of its likeliest category.
    pub category: usize,
    /// That was seen, in units squared.
    pub area: f32,
    /// What it adds to the sum that the selection maximises.
    pub value: f32,
}

/// The third stage's result among parts.
#[derive(Clone, Debug, Default)]
pub struct PartCandidates {
    /// They may overlap.
    pub candidates: Vec<Candidate>,
    /// The proposals that were not worth classifying, each with its objectness.
    pub discarded: Vec<(Group, f32)>,
}

impl Candidate {
    /// That it is of its likeliest category, if it is whole.
    pub fn class_probability(&self) -> f32 {
        self.class_probabilities[self.category]
    }

    /// That it is one whole object, and of its likeliest category.
    pub fn probability(&self) -> f32 {
        self.objectness * self.class_probability()
    }
}

impl PartCandidates {
    /// The indices, ascending, of those that share no part and have the greatest sum of values.
    pub fn best_disjoint(&self) -> Vec<usize> {
        best_disjoint(&self.candidates.iter().map(|own| (&own.group[..], own.value)).collect::<Vec<_>>())
    }
}

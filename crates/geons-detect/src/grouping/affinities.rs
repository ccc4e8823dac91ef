//! How likely each link is to join two parts of one object.

use geons_learn::{BoostedTrees, Features};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::scene::SceneGraph;

/// Indices into a scene's parts, ascending.
pub type Group = Vec<usize>;

/// What was learnt about how parts go together.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Grouper {
    /// On [`LinkFeatures`](crate::scene::LinkFeatures): whether two parts are of one object.
    pub links: BoostedTrees,
    /// On [`GroupFeatures`](super::GroupFeatures): whether some parts are one whole object.
    pub groups: BoostedTrees,
}

/// A scene with each link judged.
pub struct Affinities<'a> {
    /// Its graph.
    pub scene: &'a SceneGraph,
    /// For each link, the probability that its ends are of one object.
    pub of_link: Vec<f32>,
}

impl<'a> Affinities<'a> {
    /// Judges each link with `trees`.
    pub fn new(scene: &'a SceneGraph, trees: &BoostedTrees) -> Self {
        Self {
            scene,
            of_link: scene.links.par_iter().with_min_len(16).map(|link| probability(trees, &link.features)).collect(),
        }
    }
}

/// Loading a detector checks that its trees take these features.
pub(crate) fn probability(trees: &BoostedTrees, features: &impl Features) -> f32 {
    trees.probability(&features.to_vector()).expect("the trees were trained on these features")
}

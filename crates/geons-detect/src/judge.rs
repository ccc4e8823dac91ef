//! What the `standard` method names candidates with, and how sure it then is.

use geons_learn::{BoostedTrees, Features, Network};
use serde::{Deserialize, Serialize};

use crate::appearance::CandidateFeatures;
use crate::grouping::probability;
use crate::pose::Agreement;

/// The power that favourable odds are raised to. Real scans hold things that no simulation has.
const TRUST: f32 = 0.75;

geons_learn::features! {
    /// All that is known of a chosen candidate once an example has been posed on it. None of it depends on which
    /// categories there are, so the trees that weigh it are learnt once.
    pub struct Evidence {
        /// The log odds that the network gives: of this category, of another one, of an unknown object, and of no
        /// object.
        pub network: [f32; 4],
        /// Those of its objectness, as the boosted trees give it.
        pub objectness: f32,
        /// That was seen, in units squared.
        pub area: f32,
        /// The noise and the spacing of its samples, in units.
        pub resolution: [f32; 2],
        /// With the posed example.
        pub agreement: Agreement,
    }
}

/// The learnt parts of the `standard` method's search, beside the grouping.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Judge {
    /// On [`CandidateFeatures`]. Its classes are the categories, then an unknown object, and then no whole object.
    pub network: Network,
    /// On [`Evidence`]: the probability that both the points and the category are right.
    pub verifier: BoostedTrees,
}

/// What a probability that was learnt on simulated scans is worth on real ones.
fn tempered(simulated: f32) -> f32 {
    let odds = simulated / (1.0 - simulated).max(f32::EPSILON);
    let odds = odds.min(odds.powf(TRUST));
    odds / (1.0 + odds)
}

impl Judge {
    /// The network's classes past the categories.
    pub const OTHER_CLASSES: usize = 2;

    /// That both the points and the category are right.
    pub(crate) fn probability(&self, evidence: &Evidence) -> f32 {
        tempered(probability(&self.verifier, evidence))
    }

    pub(crate) fn is_consistent(&self, categories: usize) -> bool {
        self.network.is_consistent(CandidateFeatures::COUNT, categories + Self::OTHER_CLASSES)
            && self.verifier.width() == Evidence::COUNT
    }
}

//! How likely a pose is to be right.

use std::sync::LazyLock;

use geons_learn::{Features, Network};
use serde::{Deserialize, Serialize};

use crate::contest::ContestFeatures;
use crate::evidence::FitFeatures;

/// The log odds that a voted pose needs to be refined at all.
const WORTH_A_LOOK: f32 = -4.2;

/// Networks that were learnt on simulated scans of procedural parts, and serve all parts. Each gives the probability
/// that a pose is right, and a stage takes the mean of its networks' log odds. A rule stands in where it has none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Verifier {
    /// From the [`FitFeatures`] of a few points of a voted pose: that it will be right once it has been refined.
    pub voted: Vec<Network>,
    /// From those of a rough pose.
    pub rough: Vec<Network>,
    /// From those of a refined one.
    pub refined: Vec<Network>,
    /// From [`ContestFeatures`].
    pub contest: Vec<Network>,
}

impl Verifier {
    /// The one in `verifier.bin`.
    pub fn shipped() -> &'static Self {
        static SHIPPED: LazyLock<Verifier> = LazyLock::new(|| {
            postcard::from_bytes(include_bytes!("../verifier.bin")).expect("it was written from this type")
        });
        &SHIPPED
    }

    /// The contents of that file.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_vec(self).expect("every list has a length")
    }

    pub(crate) fn is_worth_refining(&self, glance: &FitFeatures, benefit: f32) -> bool {
        log_odds(&self.voted, glance).is_none_or(|log_odds| log_odds + benefit > WORTH_A_LOOK)
    }

    pub(crate) fn screen(&self, fit: &FitFeatures) -> f32 {
        log_odds(&self.rough, fit).unwrap_or_else(|| 12.0 * (fit.merit() - 0.55))
    }

    /// The log odds of a refined pose, by its own evidence.
    pub fn judge(&self, fit: &FitFeatures) -> f32 {
        log_odds(&self.refined, fit).unwrap_or_else(|| self.screen(fit))
    }

    pub(crate) fn probability(&self, contest: &ContestFeatures) -> f32 {
        1.0 / (1.0 + (-log_odds(&self.contest, contest).unwrap_or(contest.log_odds)).exp())
    }
}

fn log_odds(networks: &[Network], features: &impl Features) -> Option<f32> {
    let vector = features.to_vector();
    let each =
        networks.iter().filter_map(|network| network.probabilities(&vector).ok()).map(|both| (both[1] / both[0]).ln());
    each.reduce(|sum, own| sum + own).map(|sum| sum / networks.len() as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shipped_networks_take_these_features() {
        let Verifier { voted, rough, refined, contest } = Verifier::shipped();
        let take = |networks: &[Network], count| {
            !networks.is_empty() && networks.iter().all(|own| own.is_consistent(count, 2))
        };
        assert!(
            [voted, rough, refined].iter().all(|own| take(own, FitFeatures::COUNT))
                && take(contest, ContestFeatures::COUNT)
        );
    }
}

//! The second stage: groups of parts that may be objects.

use super::candidate::{Proposal, Proposals};
use crate::detector::Detector;
use crate::grouping::Affinities;
use crate::method::Method;
use crate::scene::Scene;

impl Detector {
    /// The second stage of the search: clusters of parts or, for the papers' methods, groups that grew from seeds.
    pub fn propose<'a>(&self, scene: &'a Scene) -> Proposals<'a> {
        let affinities = Affinities::new(&scene.graph, &self.grouper.links);
        let proposals = match self.method {
            Method::Standard => {
                affinities.proposals().into_iter().map(|group| Proposal { group, category: None }).collect()
            }
            Method::PaperRecognition | Method::PaperMatching => self.grow_each_category(&scene.graph),
        };
        Proposals { affinities, proposals }
    }
}

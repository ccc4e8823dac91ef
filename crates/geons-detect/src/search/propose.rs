//! The second stage: groups of parts that may be objects.

use super::candidate::{PartProposals, Proposal};
use crate::grouping::Affinities;
use crate::method::Method;
use crate::part_detector::PartDetector;
use crate::scene::Scene;

impl PartDetector {
    /// The second stage of the search: clusters of parts or, for the papers' methods, groups that grew from seeds.
    pub fn propose<'a>(&self, scene: &'a Scene) -> PartProposals<'a> {
        let affinities = Affinities::new(&scene.graph, &self.grouper.links);
        let proposals = match self.catalogue.method {
            Method::Standard => {
                affinities.proposals().into_iter().map(|group| Proposal { group, category: None }).collect()
            }
            Method::PaperRecognition | Method::PaperMatching => self.grow_each_category(&scene.graph),
        };
        PartProposals { affinities, proposals }
    }
}

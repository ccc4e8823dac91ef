//! What has been learnt of some categories of furniture, and how clusters of votes are named with it.

use geons_learn::sparse::PackedUNet;
use geons_learn::{Features, Network};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::ballot::Ballot;
use super::features::ClusterFeatures;
use crate::catalogue::Catalogue;
use crate::judge::Judge;
use crate::room::{Room, UpFeatures};

/// The networks of the search in rooms. Only those that name depend on a model's categories.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RoomNetworks {
    /// On [`UpFeatures`]. Its second class is that the direction is up.
    pub gravity: Network,
    /// On [`Cells`](super::Cells).
    pub voting: PackedUNet,
    /// On [`ClusterFeatures`]. Their classes are the categories, then an unknown object, and then no whole object.
    /// Each learnt from other random draws, and their mean is steadier than any one.
    pub naming: Vec<Network>,
}

/// Finds the categories that are of the size of furniture.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FurnitureDetector {
    /// Its categories and their examples.
    pub catalogue: Catalogue,
    /// What it searches with.
    pub networks: RoomNetworks,
}

/// A cluster that has been named.
#[derive(Clone, Debug)]
pub struct FurnitureCandidate {
    /// The probability that it is one whole object.
    pub objectness: f32,
    /// For each category, the probability that it is whole and of that.
    pub probabilities: Vec<f32>,
}

/// The third stage's result in a room.
pub struct FurnitureCandidates {
    /// The second stage's.
    pub ballot: Ballot,
    /// One for each of its clusters.
    pub candidates: Vec<FurnitureCandidate>,
}

impl FurnitureDetector {
    /// Clusters of a room's samples that may be objects.
    pub fn propose(&self, room: &Room) -> Ballot {
        Ballot::new(room, self.networks.voting.unpacked())
    }

    /// How likely each cluster is to be a whole object of each category.
    pub fn score(&self, room: &Room, ballot: Ballot) -> FurnitureCandidates {
        let name = |cluster: &Vec<u32>| {
            let features = ballot.features(room, cluster).to_vector();
            let mut probabilities = vec![0.0; self.catalogue.categories.len() + Judge::OTHER_CLASSES];
            for network in &self.networks.naming {
                let own = network.probabilities(&features).expect("it was trained on these features");
                probabilities
                    .iter_mut()
                    .zip(own)
                    .for_each(|(mean, own)| *mean += own / self.networks.naming.len() as f32);
            }
            let objectness = probabilities[..probabilities.len() - 1].iter().sum();
            probabilities.truncate(self.catalogue.categories.len());
            FurnitureCandidate { objectness, probabilities }
        };
        FurnitureCandidates { candidates: ballot.clusters.par_iter().map(name).collect(), ballot }
    }

    pub(crate) fn is_consistent(&self) -> bool {
        let RoomNetworks { gravity, voting, naming } = &self.networks;
        self.catalogue.is_consistent()
            && self.catalogue.templates.iter().all(|template| !template.points.is_empty())
            && gravity.is_consistent(UpFeatures::COUNT, 2)
            && voting.is_consistent()
            && naming.iter().all(|own| {
                own.is_consistent(ClusterFeatures::COUNT, self.catalogue.categories.len() + Judge::OTHER_CLASSES)
            })
    }
}

impl FurnitureCandidate {
    /// Its categories with their probabilities, the likeliest first.
    pub fn ranked(&self) -> Vec<(usize, f32)> {
        let mut ranked: Vec<(usize, f32)> = self.probabilities.iter().copied().enumerate().collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked
    }
}

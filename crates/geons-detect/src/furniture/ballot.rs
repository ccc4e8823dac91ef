//! Proposals: the samples whose votes agree.

use geons_learn::sparse::UNet;
use geons_surface::statistics::spread;
use glam::Vec3;

use super::votes::{CLASSES, Vote, votes_of};
use crate::room::Room;

/// Radii round a peak of votes, as shares of its object's reach plus `SLACK`. The first finds the peak.
const RADII: [f32; 3] = [0.25, 0.45, 0.75];
/// In metres.
const SLACK: f32 = 0.2;
/// Two samples may be of one kind if the chance of that is above this.
const KINDRED: f32 = 0.15;
/// In metres: neighbours whose votes lie this near are chained, so that a long sofa whose ends disagree stays whole.
const CHAIN_STEPS: [f32; 2] = [0.1, 0.3];
const FEWEST_SAMPLES: usize = 20;

/// The votes of a room's samples, and the clusters of them that may be objects.
pub struct Ballot {
    /// One for each sample.
    pub votes: Vec<Vote>,
    /// Each is some samples, as rising indices. They may overlap.
    pub clusters: Vec<Vec<u32>>,
    /// By rising x of their votes.
    voters: Vec<Voter>,
}

/// A sample that may be of a piece; or the mean of some.
#[derive(Clone, Copy)]
pub(super) struct Voter {
    pub sample: u32,
    center: Vec3,
    /// Of its object, plus [`SLACK`].
    reach: f32,
    /// Given that it is of a piece.
    kinds: [f32; CLASSES - 1],
}

impl Ballot {
    /// Takes the votes, and clusters them.
    pub fn new(room: &Room, network: &UNet) -> Self {
        let votes = votes_of(&room.points, network);

        let of_pieces = votes.iter().zip(0..).filter(|(vote, _)| vote.is_of_a_piece());
        let mut voters: Vec<Voter> = of_pieces.map(|(vote, sample)| Voter::new(vote, sample)).collect();
        voters.sort_by(|a, b| a.center.x.total_cmp(&b.center.x));
        let mut ballot = Self { votes, clusters: Vec::new(), voters };
        let (peaks, chains) =
            rayon::join(|| ballot.round_peaks(), || CHAIN_STEPS.map(|step| ballot.chains(room, step)));
        ballot.clusters = distinct(peaks.into_iter().chain(chains.into_iter().flatten()));
        ballot
    }

    /// Those whose votes lie within `share` of the reach of `middle`'s.
    pub(super) fn near(&self, middle: Voter, share: f32) -> impl Iterator<Item = &Voter> + Clone {
        let radius = share * middle.reach;
        let [first, end] =
            [-radius, radius].map(|by| self.voters.partition_point(|own| own.center.x < middle.center.x + by));
        self.voters[first..end.max(first)]
            .iter()
            .filter(move |own| own.center.distance_squared(middle.center) < radius * radius)
    }

    /// By mean shift from each voter that no earlier shift has passed, the surest first.
    fn round_peaks(&self) -> Vec<Vec<u32>> {
        let mut seeds: Vec<Voter> = self.voters.clone();
        let sureness = |own: &Voter| self.votes[own.sample as usize].of_a_piece() * own.kinship(own);
        seeds.sort_by_cached_key(|own| std::cmp::Reverse(sureness(own).to_bits()));
        let (mut is_passed, mut peaks) = (vec![false; self.votes.len()], Vec::<Voter>::new());
        let kindred =
            |middle: Voter, share: f32| self.near(middle, share).filter(move |own| own.kinship(&middle) > KINDRED);
        for mut peak in seeds {
            if is_passed[peak.sample as usize] {
                continue;
            }
            for _ in 0..3 {
                let members = kindred(peak, RADII[0]).inspect(|own| is_passed[own.sample as usize] = true);
                peak = Voter::mean(members).unwrap_or(peak);
            }
            let is_known = |old: &Voter| {
                old.center.distance(peak.center) < 0.5 * RADII[0] * peak.reach && old.kinship(&peak) > 0.4
            };
            if kindred(peak, RADII[0]).count() >= FEWEST_SAMPLES / 2 && !peaks.iter().any(is_known) {
                peaks.push(peak);
            }
        }
        let clusters = |peak: Voter| {
            let of_any_kind = self.near(peak, RADII[1]).map(|own| own.sample).collect();
            RADII.map(|share| kindred(peak, share).map(|own| own.sample).collect()).into_iter().chain([of_any_kind])
        };
        peaks.into_iter().flat_map(clusters).collect()
    }

    /// The connected sets of samples whose neighbours are of their kind, and vote within `step` of them.
    fn chains(&self, room: &Room, step: f32) -> Vec<Vec<u32>> {
        let mut open: Vec<Option<&Voter>> = vec![None; self.votes.len()];
        self.voters.iter().for_each(|own| open[own.sample as usize] = Some(own));
        let chain_from = |seed: &Voter| {
            let (mut chain, mut next) = (vec![open[seed.sample as usize].take()?], 0);
            while let Some(&own) = chain.get(next) {
                let agrees = |other: &mut &Voter| other.center.distance(own.center) < step && other.kinship(own) > 0.5;
                let neighbours = room.surface.neighbours[own.sample as usize];
                chain.extend(neighbours.into_iter().filter_map(|other| open[other as usize].take_if(agrees)));
                next += 1;
            }
            Some(chain.iter().map(|own| own.sample).collect())
        };
        self.voters.iter().filter_map(chain_from).collect()
    }
}

impl Voter {
    pub fn new(vote: &Vote, sample: u32) -> Self {
        let total = vote.of_a_piece();
        Self {
            sample,
            center: vote.center,
            reach: vote.reach() + SLACK,
            kinds: std::array::from_fn(|kind| vote.classes[kind] / total),
        }
    }

    fn mean<'a>(mut voters: impl Iterator<Item = &'a Self>) -> Option<Self> {
        let first = *voters.next()?;
        let (sum, count) = voters.fold((first, 1.0), |(sum, count), own| {
            let kinds = std::array::from_fn(|kind| sum.kinds[kind] + own.kinds[kind]);
            (Self { center: sum.center + own.center, reach: sum.reach + own.reach, kinds, ..sum }, count + 1.0)
        });
        Some(Self {
            center: sum.center / count,
            reach: sum.reach / count,
            kinds: sum.kinds.map(|kind| kind / count),
            ..sum
        })
    }

    /// The chance that both are of one kind.
    pub fn kinship(&self, other: &Self) -> f32 {
        self.kinds.iter().zip(&other.kinds).map(|(a, b)| a * b).sum()
    }
}

/// Sorted, and without those that are small or nearly the same as a larger one.
fn distinct(clusters: impl Iterator<Item = Vec<u32>>) -> Vec<Vec<u32>> {
    let mut all: Vec<Vec<u32>> = clusters.filter(|cluster| cluster.len() >= FEWEST_SAMPLES).collect();
    all.iter_mut().for_each(|cluster| cluster.sort_unstable());
    all.sort_by_key(|cluster| std::cmp::Reverse(cluster.len()));
    let mut kept: Vec<Vec<u32>> = Vec::new();
    for cluster in all {
        let holds_it =
            |larger: &Vec<u32>| spread(&cluster, 32).filter(|own| larger.binary_search(own).is_err()).nth(1).is_none();
        if !kept.iter().rev().take_while(|larger| 20 * larger.len() < 21 * cluster.len()).any(holds_it) {
            kept.push(cluster);
        }
    }
    kept
}

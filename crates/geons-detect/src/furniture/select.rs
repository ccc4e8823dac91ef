//! The last stage in a room: the clusters that explain it best.

use std::collections::BTreeMap;

use geons_surface::statistics::spread;
use rayon::prelude::*;

use super::ballot::Ballot;
use super::detector::{FurnitureCandidate, FurnitureCandidates, FurnitureDetector};
use super::votes::Vote;
use crate::object::{Classification, Object, Rejected, Rejection, Sighting};
use crate::options::FindOptions;
use crate::room::Room;

/// A cluster that is less likely than this to be whole is not chosen, and takes no samples from others.
const LEAST_OBJECTNESS: f32 = 0.15;
/// Of two clusters that are as likely to be whole, the larger is chosen. This is the power of their sizes.
const SIZE_POWER: f32 = 0.15;
/// A cluster loses to those before it if they have taken this share of it.
const MOST_SHARED: f32 = 0.3;
/// Below this, a whole object is of no category.
const LEAST_CLASS_PROBABILITY: f32 = 1.0 / 3.0;
/// In metres, of a thing of no category and of one that has one. Anything smaller is no furniture.
const LEAST_DIAGONAL: [f32; 2] = [0.7, 0.5];
/// The same for its height.
const LEAST_HEIGHT: f32 = 0.2;
/// Real rooms hold about this many times as many things that only look like furniture as simulated ones do.
const LOOK_ALIKES: f32 = 2.5;

/// The furniture in a room.
#[derive(Default)]
pub(crate) struct Furnished {
    pub objects: Vec<(Object, Sighting)>,
    /// For each of the room's samples, an index into `objects`.
    pub object_of_sample: Vec<Option<usize>>,
    /// For each sample, whether it is of some large thing, reported or not.
    pub is_of_a_piece: Vec<bool>,
    pub rejected: Vec<Rejected>,
}

impl FurnitureCandidates {
    /// The samples that most of the clusters like this one hold, where each counts by its objectness. Which of
    /// several near copies scores best is mostly chance.
    fn consensus(&self, index: usize) -> Vec<u32> {
        let own = &self.ballot.clusters[index];
        let is_alike = |other: &Vec<u32>| {
            if other.first() > own.last() || other.last() < own.first() {
                return false;
            }
            let some = spread(own, 48);
            let share =
                some.clone().filter(|sample| other.binary_search(sample).is_ok()).count() as f32 / some.len() as f32;
            let shared = share * own.len() as f32;
            shared > 0.5 * ((own.len() + other.len()) as f32 - shared)
        };
        let (mut support, mut total) = (BTreeMap::<u32, f32>::new(), 0.0);
        for (cluster, candidate) in self.ballot.clusters.iter().zip(&self.candidates).filter(|own| is_alike(own.0)) {
            total += candidate.objectness;
            cluster.iter().for_each(|&sample| *support.entry(sample).or_default() += candidate.objectness);
        }
        support.into_iter().filter(|own| own.1 > total / 2.0).map(|own| own.0).collect()
    }

    /// The index of each chosen cluster, with the samples that no better one has taken.
    pub(crate) fn chosen(&self) -> Vec<(usize, Vec<u32>)> {
        let merit = |&index: &usize| {
            self.candidates[index].objectness * (self.ballot.clusters[index].len() as f32).powf(SIZE_POWER)
        };
        let mut order: Vec<usize> =
            (0..self.candidates.len()).filter(|&at| self.candidates[at].objectness > LEAST_OBJECTNESS).collect();
        order.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        let mut is_taken = vec![false; self.ballot.votes.len()];
        let take = |index: usize| {
            let is_mostly_free = |cluster: &[u32]| {
                (cluster.iter().filter(|&&sample| is_taken[sample as usize]).count() as f32)
                    < MOST_SHARED * cluster.len() as f32
            };
            let samples = is_mostly_free(&self.ballot.clusters[index]).then(|| self.consensus(index));
            let mut samples = samples.filter(|samples| is_mostly_free(samples))?;
            samples.retain(|&sample| !std::mem::replace(&mut is_taken[sample as usize], true));
            Some((index, samples))
        };
        order.into_iter().filter_map(take).collect()
    }
}

impl FurnitureDetector {
    /// Chooses clusters that share no sample, and poses those that `options` ask for.
    pub(crate) fn select(&self, room: &Room, scored: &FurnitureCandidates, options: &FindOptions) -> Furnished {
        let (FurnitureCandidates { ballot, candidates }, chosen) = (scored, scored.chosen());
        let report =
            |(index, samples): &(usize, Vec<u32>)| self.report(room, ballot, &candidates[*index], samples, options);
        let reports: Vec<_> = chosen.par_iter().map(report).collect();

        let (mut objects, mut object_of_sample) = (Vec::new(), vec![None; room.points.len()]);
        let mut reasons = vec![Some(Rejection::Overlap); candidates.len()];
        for ((index, samples), report) in chosen.into_iter().zip(reports) {
            reasons[index] = report.as_ref().err().copied().flatten();
            if let Ok(found) = report {
                samples.into_iter().for_each(|sample| object_of_sample[sample as usize] = Some(objects.len()));
                objects.push(found);
            }
        }
        let rejected = if options.explain { self.rejected(room, scored, &reasons) } else { Vec::new() };
        let is_of_a_piece = ballot.votes.iter().map(Vote::is_of_a_piece).collect();
        Furnished { objects, object_of_sample, is_of_a_piece, rejected }
    }

    /// A chosen cluster as an object of its category or of none; or why it is not reported, unless that is only because
    /// its category was not asked for.
    fn report(
        &self,
        room: &Room,
        ballot: &Ballot,
        candidate: &FurnitureCandidate,
        samples: &[u32],
        options: &FindOptions,
    ) -> Result<(Object, Sighting), Option<Rejection>> {
        let (names, ranked) = (&self.catalogue.categories, candidate.ranked());
        let (category, likeliest) = ranked[0];
        let has_category = likeliest > LEAST_CLASS_PROBABILITY * candidate.objectness;
        let is_named = has_category && discounted(likeliest) >= options.min_probability;
        let probability = discounted(if is_named { likeliest } else { candidate.objectness });
        if is_named && !options.wants(&names[category]) {
            return Err(None);
        } else if !is_named && (!options.unknown || probability < options.min_probability.max(0.5)) {
            let doubt = if has_category { Rejection::Unlikely } else { Rejection::NoCategory };
            return Err(Some(if candidate.objectness < 0.5 { Rejection::NotWhole } else { doubt }));
        }
        let (object, sighting) = self.locate(room, ballot, samples, is_named.then_some(category));
        if object.size.length() < LEAST_DIAGONAL[usize::from(is_named)] || object.size.y < LEAST_HEIGHT {
            return Err(Some(Rejection::Stretched));
        }
        let runner_up = ranked.get(usize::from(is_named)).filter(|_| options.explain);
        let runner_up = runner_up
            .map(|&(other, own)| Classification { category: names[other].clone(), probability: discounted(own) });
        Ok((Object { probability, runner_up, ..object }, sighting))
    }

    /// The clusters that may be whole, and have one of these `reasons`.
    fn rejected(&self, room: &Room, scored: &FurnitureCandidates, reasons: &[Option<Rejection>]) -> Vec<Rejected> {
        let boxed = |((candidate, cluster), reason): ((&FurnitureCandidate, &Vec<u32>), &Option<Rejection>)| {
            let reason = reason.filter(|_| candidate.objectness > LEAST_OBJECTNESS)?;
            let (category, probability) = candidate.ranked()[0];
            let Object { center, size, rotation, .. } = self.locate(room, &scored.ballot, cluster, None).0;
            let (category, probability) = (self.catalogue.categories[category].clone(), discounted(probability));
            Some(Rejected { center, size, rotation, category, probability, reason })
        };
        scored.candidates.iter().zip(&scored.ballot.clusters).zip(reasons).filter_map(boxed).collect()
    }
}

/// What a probability that was learnt in simulated rooms is worth in real ones.
fn discounted(simulated: f32) -> f32 {
    simulated / (simulated + LOOK_ALIKES * (1.0 - simulated).max(0.0))
}

//! What all the looks at an object add up to.
//!
//! Looks at one scene err alike, so their probabilities are averaged, not multiplied. A look that should have found the
//! object and did not counts as zero.

use glam::Affine3A;

use super::shape::Reading;
use crate::object::{Alternative, Object};

/// About this many of the latest looks count.
const MEMORY: f32 = 6.0;
/// An object this likely is shown at the first look. A less likely one must be nearer to this the fewer looks it has had.
pub(super) const SURE: f32 = 0.7;
/// An object is dropped at this share of the least probability, so that one at the limit does not come and go.
const DROPPED: f32 = 0.6;
/// A reading must have this many times the leader's support to take its place.
const LEAD: f32 = 1.3;
/// A less likely rival is forgotten.
const LEAST_RIVAL: f32 = 0.03;

/// The readings are in the leader's own frame.
pub(super) struct Belief {
    /// Each with the weighted sum of its probabilities. The leader is first.
    readings: Vec<(Reading, f32)>,
    /// The sum of the looks' weights.
    weight: f32,
    /// Looks that have found it.
    pub hits: u32,
    fewest_hits: u32,
}

impl Belief {
    /// After the first look, whose likeliest reading is first.
    pub fn new(readings: &[Reading]) -> Self {
        let supported = readings.iter().map(|own| (own.clone(), own.object.probability));
        Self { readings: supported.collect(), weight: 1.0, hits: 1, fewest_hits: 1 }
    }

    pub fn leader(&self) -> &Reading {
        &self.readings[0].0
    }

    /// That it is there, and of the leader's category.
    pub fn presence(&self) -> f32 {
        self.alike().map(|own| own.1).sum::<f32>() / self.weight
    }

    /// Whether enough looks agree on it. `least` is the least probability that was asked for.
    pub fn is_convincing(&self, least: f32) -> bool {
        self.hits >= self.fewest_hits && self.presence() >= least + (SURE - least).max(0.0) / self.hits as f32
    }

    /// Has it wait for a second look, however sure the first is.
    pub fn doubt(&mut self) {
        self.fewest_hits = 2;
    }

    /// Whether the looks have stopped agreeing.
    pub fn is_refuted(&self, least: f32) -> bool {
        self.readings.iter().map(|own| own.1).sum::<f32>() / self.weight < DROPPED * least.max(0.1)
    }

    /// Counts a look that did not find it, with this weight.
    pub fn miss(&mut self, weight: f32) {
        self.fade(1.0 - weight / MEMORY);
        self.weight += weight;
    }

    /// Leaves the looks so far this share of their weight.
    pub fn fade(&mut self, share: f32) {
        self.readings.iter_mut().for_each(|own| own.1 *= share);
        self.weight *= share;
    }

    /// Counts a look that has these readings. Gives the index of the one that its first has added to.
    pub fn hit(&mut self, readings: &[Reading]) -> usize {
        let (mut index, least) = (0, LEAST_RIVAL * self.weight);
        self.readings.retain(|own| std::mem::replace(&mut index, 1) == 0 || own.1 >= least);
        self.miss(1.0);
        self.hits += 1;
        let mut add = |new: &Reading| {
            let index = self.readings.iter().position(|own| own.0.agrees_with(new)).unwrap_or(self.readings.len());
            match self.readings.get_mut(index) {
                Some(leader) if index == 0 => leader.1 += new.object.probability,
                Some(rival) => *rival = (new.clone(), rival.1 + new.object.probability),
                None => self.readings.push((new.clone(), new.object.probability)),
            }
            index
        };
        readings.iter().map(&mut add).collect::<Vec<_>>()[0]
    }

    /// The reading that should lead, if another does. That it is of no category says less than a category does.
    pub fn challenger(&self) -> Option<usize> {
        let claim = |index: usize| {
            self.readings[index].1 * if self.readings[index].0.object.category.is_some() { 1.0 } else { 0.4 }
        };
        (1..self.readings.len())
            .max_by(|&a, &b| claim(a).total_cmp(&claim(b)))
            .filter(|&best| claim(best) > LEAD * claim(0))
    }

    /// Lets a reading lead. The leader's support goes with the lead, if it is more.
    pub fn promote(&mut self, index: usize) {
        let [own, other] = [index, 0].map(|index| self.readings[index].1);
        (self.readings[index].1, self.readings[0].1) =
            if self.readings[index].0.is_exact() { (own.max(other), own.min(other)) } else { (own, other) };
        self.readings.swap(0, index);
    }

    /// Puts a better reading in the leader's place.
    pub fn revise(&mut self, reading: Reading) {
        self.readings[0].0 = reading;
    }

    /// Moves all into the leader's own frame, and gives the old frame from that.
    pub fn recentre(&mut self) -> Affine3A {
        self.readings[0].0 = self.leader().clone().squared_up();
        let old_from_new = self.leader().frame_from_box();
        self.readings.iter_mut().for_each(|own| own.0 = own.0.moved(old_from_new.inverse()));
        old_from_new
    }

    /// The leader as users see it, in its own frame.
    pub fn object(&self) -> Object {
        let alternative = |(other, support): &(Reading, f32)| {
            let Object { scene_from_object, fit, .. } = &other.object;
            Some(Alternative {
                probability: support / self.weight,
                scene_from_object: *scene_from_object,
                scene_from_example: fit.as_ref()?.scene_from_example,
            })
        };
        let mut others: Vec<Alternative> =
            self.alike().skip(1).filter_map(alternative).filter(|own| own.probability >= LEAST_RIVAL).collect();
        others.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        let (leader, support) = &self.readings[0];
        Object {
            probability: (support / self.weight).min(1.0),
            alternatives: leader.is_exact().then_some(others),
            ..leader.object.clone()
        }
    }

    fn alike(&self) -> impl Iterator<Item = &(Reading, f32)> {
        self.readings.iter().filter(|own| own.0.object.category == self.leader().object.category)
    }
}

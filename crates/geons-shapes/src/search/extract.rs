//! The RANSAC loop: large shapes first, from ever denser seeds, until no shape is likely to have been missed.
//!
//! Each round's candidates are drawn and grown in parallel against the same labels, then accepted in a fixed order.
//! So the result does not depend on the number of threads.

use geons_surface::{Cancelled, Control};
use rayon::prelude::*;

use super::grow::{Candidate, Marks};
use super::{FEWEST_SAMPLES, NO_SHAPE, Patch, Patches, Search};
use crate::fit::{Batch, Strictness, simplest_fit};
use geons_surface::statistics::median;

const FIRST_SEEDS: usize = 16;
/// Free samples to a seed in the last rounds: the smallest shape gets two seeds in each. They end when one finds
/// nothing.
const DENSEST: usize = FEWEST_SAMPLES / 2;
/// A candidate is first scored on this many samples. Only one that no earlier shape has taken grows on.
const TRIAL_SAMPLES: usize = 128;
const SECOND_TRIAL_SAMPLES: usize = 16 * TRIAL_SAMPLES;
/// Candidates that grow in full at one time.
const WAVE: usize = 32;
/// A sample seeds no more once this many candidates round it have failed.
const MAX_FAILURES: u8 = 2;
/// A rougher neighbourhood has no usable normal.
const ROUGHEST_SEED: f32 = 0.19;

impl Search<'_> {
    /// The median misfit of the best primitive over areas a few times as wide as those that the noise came from.
    pub(super) fn measure_gain(&self) -> f32 {
        const PROBES: usize = 24;
        let labels = vec![NO_SHAPE; self.surface.samples.len()];
        let misfit_at = |marks: &mut Marks, probe: usize| {
            let seed = ((2 * probe + 1) * labels.len() / (2 * PROBES)) as u32;
            let around = self.can_seed(seed).then(|| self.surroundings(seed, 200, &labels, marks))?;
            let start = self.propose(&around, self.rng(seed, 0)).filter(|_| around.len() >= 100)?.fit.primitive;
            let batch = Batch::of_samples(self.surface, &[&around], 100);
            let fit = simplest_fit(&batch, &[start], Strictness::Growing, &mut self.rng(seed, 1));
            // The median, since the area may reach over an edge; 0.67 is that of a normal distribution.
            let samples = around.iter().map(|&sample| &self.surface.samples[sample as usize]);
            Some(median(samples.map(|sample| fit.primitive.distance(sample.position).abs() / sample.noise))? / 0.67)
        };
        let misfits = (0..PROBES).into_par_iter().map_init(|| Marks::new(labels.len()), misfit_at);
        median(misfits.flatten().collect::<Vec<_>>()).map_or(1.0, |gain| gain.clamp(1.0, 3.0))
    }

    /// Whether there is a surface at `sample`, and not a chance alignment of strays.
    fn can_seed(&self, sample: u32) -> bool {
        let Some(neighbours) = self.surface.neighbours.get(sample as usize) else { return false };
        let some = neighbours.iter().step_by(2).map(|&other| self.surface.samples[other as usize].roughness.min(0.4));
        some.sum::<f32>() < 8.0 * ROUGHEST_SEED
    }

    pub(super) fn extract(&self, control: &Control) -> Result<Patches, Cancelled> {
        let count = self.surface.samples.len();
        let mut found = Patches { patches: Vec::new(), labels: vec![NO_SHAPE; count] };
        let mut failures = vec![0u8; count];
        let mut free: Vec<u32> =
            (0..count as u32).into_par_iter().with_min_len(4096).filter(|&s| self.can_seed(s)).collect();
        let strides = std::iter::successors(Some(count / FIRST_SEEDS), |stride| Some(stride / 3));
        let strides: Vec<usize> = strides.take_while(|&stride| stride > 2 * DENSEST).chain([DENSEST; 3]).collect();

        for (round, &stride) in strides.iter().enumerate() {
            control.report("finding shapes", round, strides.len())?;
            free.retain(|&sample| {
                found.labels[sample as usize] == NO_SHAPE && failures[sample as usize] < MAX_FAILURES
            });
            let mut waiting = Vec::new();
            let mut fail = |samples: &[u32]| {
                samples.iter().for_each(|&s| failures[s as usize] = failures[s as usize].saturating_add(1))
            };
            for (around, candidate) in self.draw(&free, stride, round, &found.labels) {
                if candidate.is_none() {
                    fail(&around);
                    fail(self.linked(around[0]));
                }
                waiting.extend(candidate);
            }
            let known = found.patches.len();
            // A shape much smaller than the seeds' stride waits: it may be a slice of a large one not yet seeded.
            let least = FEWEST_SAMPLES.max(stride / 3);
            waiting.sort_by(|a, b| a.complete.cmp(&b.complete).then(a.fit.misfit.total_cmp(&b.fit.misfit)));
            while !waiting.is_empty() {
                let wave = self.next_wave(&mut waiting, &found.labels);
                self.accept(wave, least, &mut found, &mut waiting);
            }
            if stride == DENSEST && found.patches.len() == known {
                break;
            }
        }
        Ok(found)
    }

    /// For one seed in every `stride` free samples: its surroundings, and the candidate there after its trial.
    fn draw(&self, free: &[u32], stride: usize, round: usize, labels: &[u32]) -> Vec<(Vec<u32>, Option<Candidate>)> {
        let attempt = |marks: &mut Marks, window: &[u32]| {
            let mut rng = self.rng(window[0], round);
            let roughness = |sample: &u32| self.surface.samples[*sample as usize].roughness;
            let [a, b] = [(); 2].map(|()| window[rng.u32(..window.len() as u32) as usize]);
            let seed = if roughness(&a) <= roughness(&b) { a } else { b };
            // The size of the cell that samples are drawn from is random, as the shape's size is unknown.
            let around = self.surroundings(seed, 28 << rng.u32(..3), labels, marks);
            let proposed = (4 * around.len() >= 3 * FEWEST_SAMPLES).then(|| self.propose(&around, rng)).flatten();
            let candidate = proposed.and_then(|mut candidate| {
                self.grow(&mut candidate, TRIAL_SAMPLES, labels, marks);
                self.is_sheet(&candidate.members, &candidate.fit, candidate.complete, marks).then_some(candidate)
            });
            (around, candidate)
        };
        free.par_chunks(stride).map_init(|| Marks::new(labels.len()), attempt).collect()
    }

    /// Takes from `waiting` candidates that seem to be different shapes, and grows them in full.
    fn next_wave(&self, waiting: &mut Vec<Candidate>, labels: &[u32]) -> Vec<Candidate> {
        let mut wave: Vec<Candidate> = Vec::new();
        let mut later = Vec::new();
        let mut queue = std::mem::take(waiting).into_iter();
        for candidate in queue.by_ref().filter(|candidate| labels[candidate.seed as usize] == NO_SHAPE) {
            // Many seeds may lie on one shape, but a shelf of separate coplanar ones must not take a wave each.
            if later.len() < 16 * WAVE && wave.iter().any(|other| self.may_reach(other, candidate.seed)) {
                later.push(candidate);
            } else {
                wave.push(candidate);
            }
            if wave.len() == WAVE {
                break;
            }
        }
        waiting.extend(queue.chain(later));
        let grow_all = |wave: &mut [Candidate], limit: usize| {
            let grow = |marks: &mut Marks, candidate: &mut Candidate| self.grow(candidate, limit, labels, marks);
            wave.par_iter_mut().with_max_len(1).for_each_init(|| Marks::new(labels.len()), grow);
        };
        // A trial's fit follows the bumps of a depth camera's noise, and hides that many candidates are one table.
        grow_all(&mut wave, SECOND_TRIAL_SAMPLES);
        let mut distinct: Vec<Candidate> = Vec::new();
        for candidate in wave {
            let is_same = |other: &Candidate| !other.complete && self.may_reach(other, candidate.seed);
            if !candidate.complete && distinct.iter().any(is_same) { &mut *waiting } else { &mut distinct }
                .push(candidate);
        }
        grow_all(&mut distinct, usize::MAX);
        distinct
    }

    /// Whether `candidate` may grow to `sample`, allowing for the tilt of a fit to a small patch.
    fn may_reach(&self, candidate: &Candidate, sample: u32) -> bool {
        if candidate.complete {
            return candidate.members.contains(&sample);
        }
        let (from, to) = (&self.surface.samples[candidate.seed as usize], &self.surface.samples[sample as usize]);
        let (distance, normal) = candidate.fit.primitive.probe(to.position);
        let slack = self.tolerance(to, 1.0) + 0.04 * from.position.distance(to.position);
        distance.abs() < slack && normal.dot(to.normal).abs() > self.min_cosine
    }

    fn accept(&self, mut wave: Vec<Candidate>, least: usize, found: &mut Patches, waiting: &mut Vec<Candidate>) {
        let mut marks = Marks::new(found.labels.len());
        wave.sort_by_key(|candidate| std::cmp::Reverse(candidate.members.len()));
        for Candidate { fit, mut members, .. } in wave {
            let grown = members.len();
            members.retain(|&sample| found.labels[sample as usize] == NO_SHAPE);
            let intact = 4 * members.len() >= 3 * grown;
            if intact && members.len() >= least && self.is_sheet(&members, &fit, true, &mut marks) {
                members.iter().for_each(|&sample| found.labels[sample as usize] = found.patches.len() as u32);
                found.patches.push(Patch { primitive: fit.primitive, misfit: fit.misfit, samples: members });
            } else if intact {
                // Other seeds on it would only grow into the same patch again.
                members.sort_unstable();
                waiting.retain(|candidate| members.binary_search(&candidate.seed).is_err());
            }
        }
    }
}

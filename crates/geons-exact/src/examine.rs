//! The second stage: the likely poses and their flips, refined and compared with the frame.

use glam::{Affine3A, Vec3};
use rayon::prelude::*;

use crate::candidate::{Candidate, Hypothesis};
use crate::claims::Claims;
use crate::evidence::{FitFeatures, tolerance};
use crate::outline::BLUR;
use crate::refine::step;
use crate::search::Search;

/// Pixels across a part's diameter where rivals are compared.
const PIXELS: f32 = 50.0;
/// The log odds that a rough pose needs to be refined, and that a refined one needs to have its flips tried.
const WORTH_REFINING: f32 = -4.2;
const WORTH_FLIPPING: f32 = -3.0;
/// The most voted poses that are refined in one place, and the most flips.
const CROWD: [usize; 2] = [5, 16];
/// The pixels of a part that is this likely take no part in the second vote.
const SURE: f32 = 0.7;

impl Search<'_> {
    /// The second stage. Once it is sure of some parts, it has what is left near them vote again.
    pub fn examine(&self, hypotheses: &[Hypothesis]) -> Vec<Candidate> {
        let candidates = self.with_rivals(Vec::new(), hypotheses.to_vec());
        let sure: Vec<&Candidate> =
            self.winners(&candidates, SURE).iter().map(|winner| &candidates[winner.index]).collect();
        // One part alone has taken few votes from others.
        if sure.len() < 2 {
            return candidates;
        }
        let is_near = |place: Vec3| {
            sure.iter().any(|own| place.distance(own.pose.translation.into()) < 0.9 * self.parts[own.part].diameter)
        };
        let more = self.propose_among(&Claims::union(sure.iter().map(|own| &own.pixels)), is_near);
        self.with_rivals(candidates, more)
    }

    /// `candidates`, with the likely ones among `hypotheses`, and with the flips of the best.
    fn with_rivals(&self, mut candidates: Vec<Candidate>, hypotheses: Vec<Hypothesis>) -> Vec<Candidate> {
        let old = candidates.len();
        self.admit(&mut candidates, hypotheses, CROWD[0]);
        let is_best = |own: &&Candidate| {
            let beats = |other: &Candidate| {
                other.part == own.part
                    && other.log_odds > own.log_odds
                    && own.pixels.shares_with(&other.pixels)[0] > 0.5
            };
            own.log_odds > WORTH_FLIPPING && !candidates.iter().any(beats)
        };
        let flipped = |own: &Candidate| {
            self.parts[own.part].flips.iter().map(|&flip| (own.part, own.pose * flip)).collect::<Vec<_>>()
        };
        let flips: Vec<(usize, Affine3A)> = candidates[old..].iter().filter(is_best).flat_map(flipped).collect();
        let flips = flips.into_par_iter().filter_map(|(part, pose)| self.roughly_refined(part, pose)).collect();
        self.admit(&mut candidates, flips, CROWD[1]);
        candidates
    }

    /// Refines and adds the hypotheses that are likely enough, that are new, and that are among the best
    /// few in their place.
    fn admit(&self, candidates: &mut Vec<Candidate>, mut hypotheses: Vec<Hypothesis>, few: usize) {
        hypotheses.retain(|own| own.log_odds + self.benefit_of_doubt() > WORTH_REFINING);
        hypotheses.sort_by(|a, b| b.log_odds.total_cmp(&a.log_odds));
        let mut chosen: Vec<Hypothesis> = Vec::new();
        for own in hypotheses {
            let part = self.parts[own.part];
            let near = chosen
                .iter()
                .filter(|other| other.pose.translation.distance(own.pose.translation) < 0.3 * part.diameter);
            let mut poses = chosen
                .iter()
                .map(|other| (other.part, other.pose))
                .chain(candidates.iter().map(|other| (other.part, other.pose)));
            if near.count() < few
                && !poses.any(|(index, pose)| index == own.part && part.is_within(pose, own.pose, 0.05, 200))
            {
                chosen.push(own);
            }
        }
        let refined: Vec<Candidate> = chosen.par_iter().filter_map(|own| self.refined(own.part, own.pose)).collect();
        for new in refined {
            match candidates
                .iter_mut()
                .find(|old| old.part == new.part && self.parts[new.part].is_same(old.pose, new.pose))
            {
                Some(old) if new.merit() > old.merit() => *old = new,
                Some(_) => {}
                None => candidates.push(new),
            }
        }
    }

    /// A pose that is nearly right, refined on a picture of the mesh and compared with the frame.
    fn refined(&self, index: usize, mut pose: Affine3A) -> Option<Candidate> {
        let (part, mut pixels) = (self.parts[index], Vec::new());
        let tolerance = tolerance(self.frame, part.diameter, pose.translation.z);
        let (start, mut aspect) = (pose, part.render(&pose, part.diameter / PIXELS));
        for tolerances in [4.0, 3.0, 2.5, 2.0, 2.0] {
            let moved;
            let reach = [tolerances * tolerance, BLUR * part.diameter];
            (pose, moved) = step(self.frame, aspect.first(300, 80), pose, part.diameter, reach);
            if moved < 0.1 * tolerance {
                break;
            }
        }
        part.is_ahead(&pose).then_some(())?;
        if !pose.matrix3.abs_diff_eq(start.matrix3, 0.05) {
            aspect = part.render(&pose, part.diameter / PIXELS);
        }
        let fit = FitFeatures::of(self.frame, part, &pose, aspect.first(usize::MAX, 160), aspect.area, |pixel| {
            pixels.push(pixel)
        });
        let width = part.diameter / PIXELS / self.frame.image.pixel_width(pose.translation.z);
        let pixels = Claims::of(&pixels, width);
        Some(Candidate { part: index, pose, fit, log_odds: self.verifier.judge(&fit), area: aspect.area, pixels })
    }
}

//! The last stage: the winners among the candidates, no two in one place, refined on every pixel.

use geons_shapes::OrientedPoint;
use geons_surface::statistics::median;
use glam::{Affine3A, Vec3};
use rayon::prelude::*;

use crate::candidate::Candidate;
use crate::claims::Claims;
use crate::contest::contests;
use crate::evidence::tolerance;
use crate::outline::BLUR;
use crate::part::ExactPart;
use crate::refine::{GRAZING, Points, Probe, step};
use crate::search::Search;

/// A candidate loses to likelier ones that explain this share of its pixels, or that hold this share of its surface.
const MOST_TAKEN: f32 = 0.35;
const MOST_INSIDE: f32 = 0.1;
/// Among the poses of one part, one that has this share of its surface inside another part is half as likely.
const UNLIKELY_INSIDE: f32 = 0.004;
/// Poses that lie within this share of the diameter from each other lend each other support.
const NEAR: f32 = 0.25;
/// Real frames hold more things that nearly fit than simulated ones do, so doubtful finds are doubted more.
const DOUBT: f32 = 1.5;
/// A find may fit this many times as badly as those of its part that have this probability, before it is doubted.
const WORSE: f32 = 2.0;
const SURE: f32 = 0.9;
/// A less likely pose is no alternative.
const LEAST_ALTERNATIVE: f32 = 0.02;
/// In the last refinement, edges decide only what the surface leaves open.
const LAST_CONTOUR_WEIGHT: f32 = 0.06;
/// The last refinement uses about this many pixels at most.
const MOST_PIXELS: f32 = 6000.0;

/// A part that was found.
#[derive(Clone, Debug)]
pub struct PosedPart {
    /// An index into [`Search::parts`].
    pub part: usize,
    /// From the part's frame to the camera's.
    pub pose: Affine3A,
    /// That it is this part, in this pose or one that looks the same.
    pub probability: f32,
    /// Other poses of it that the frame does not rule out, each with its probability, the likeliest first.
    pub alternatives: Vec<(Affine3A, f32)>,
    /// The RMS distance from its surface of the pixels that agree with it.
    pub error: f32,
    /// How far from its surface such a pixel may lie.
    pub tolerance: f32,
    /// Some of those pixels, in the camera's frame.
    pub seen: Vec<OrientedPoint>,
}

impl PosedPart {
    /// The probability that the part is there, in its pose or in one of the alternatives.
    pub fn presence(&self) -> f32 {
        self.probability + self.alternatives.iter().map(|other| other.1).sum::<f32>()
    }

    /// After a rigid motion.
    pub fn moved(mut self, motion: Affine3A) -> Self {
        self.alternatives
            .iter_mut()
            .map(|other| &mut other.0)
            .chain([&mut self.pose])
            .for_each(|pose| *pose = motion * *pose);
        for point in &mut self.seen {
            (point.position, point.normal) =
                (motion.transform_point3(point.position), motion.transform_vector3(point.normal));
        }
        self
    }

    /// Under 1 for a doubtful find that fits far worse than the sure finds of its part, which show how well this
    /// sensor can measure it.
    fn trust_among(&self, found: &[Self]) -> f32 {
        let misfit = |own: &Self| own.error / own.tolerance;
        let sure = found.iter().filter(|other| other.part == self.part && other.probability > SURE);
        let usual = median(sure.map(misfit)).filter(|_| self.probability <= SURE);
        usual.map_or(1.0, |usual| (WORSE * usual / misfit(self)).powi(2).min(1.0))
    }

    /// Odds of being there that are under 1 are raised to the power [`DOUBT`].
    fn tempered(self) -> Self {
        let presence = self.presence().min(0.5);
        let odds = (presence / (1.0 - presence)).powf(DOUBT);
        self.doubted(odds / (1.0 + odds) / presence)
    }

    /// With every probability multiplied by `trust`.
    pub fn doubted(mut self, trust: f32) -> Self {
        self.alternatives
            .iter_mut()
            .map(|other| &mut other.1)
            .chain([&mut self.probability])
            .for_each(|own| *own *= trust);
        self
    }
}

/// A candidate that no likelier one displaces.
pub(crate) struct Winner {
    pub index: usize,
    probability: f32,
    alternatives: Vec<(usize, f32)>,
}

impl Search<'_> {
    /// The last stage. A part is kept if its pose and its alternatives together are at least as likely as `least`.
    pub fn select(&self, candidates: &[Candidate], least: f32) -> Vec<PosedPart> {
        let winners = self.winners(candidates, least).into_par_iter();
        let found: Vec<PosedPart> = winners.map(|winner| self.polished(candidates, winner).tempered()).collect();
        found.iter().map(|own| own.clone().doubted(own.trust_among(&found))).collect()
    }

    pub(crate) fn winners(&self, candidates: &[Candidate], least: f32) -> Vec<Winner> {
        let mut ranked: Vec<(usize, f32)> = contests(candidates, self.parts.len())
            .iter()
            .map(|own| self.verifier.probability(own))
            .enumerate()
            .collect();
        ranked.retain(|own| own.1 > LEAST_ALTERNATIVE);
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (mut winners, mut claims) = (Vec::<Winner>::new(), Claims::default());
        for (index, probability) in ranked {
            let own = &candidates[index];
            let is_other_pose = |winner: &&mut Winner| {
                let other = &candidates[winner.index];
                other.part == own.part && own.pixels.shares_with(&other.pixels).iter().all(|&share| share > 0.5)
            };
            if let Some(winner) = winners.iter_mut().find(is_other_pose) {
                // A rival that is right whenever the winner is says nothing new.
                let is_new = |other: usize| {
                    !self.parts[own.part].is_within(candidates[other].pose, own.pose, ExactPart::RIGHT, 400)
                };
                winner.alternatives.extend(is_new(winner.index).then_some((index, probability)));
            } else if own.pixels.shares_with(&claims)[0] < MOST_TAKEN
                && !winners.iter().any(|winner| self.collide(own, &candidates[winner.index]))
            {
                claims = Claims::union([&claims, &own.pixels].into_iter());
                winners.push(Winner { index, probability, alternatives: Vec::new() });
            }
        }
        winners.retain_mut(|winner| {
            let all = winner.probability + winner.alternatives.iter().map(|other| other.1).sum::<f32>();
            // At most one of them is right.
            winner.probability /= all.max(1.0);
            winner.alternatives.iter_mut().for_each(|other| other.1 /= all.max(1.0));
            all >= least
        });
        for index in 0..winners.len() {
            let others =
                winners.iter().enumerate().filter(|other| other.0 != index).map(|other| &candidates[other.1.index]);
            let poses = self.reconsidered(candidates, &winners[index], others);
            winners[index] = Winner { index: poses[0].0, probability: poses[0].1, alternatives: poses[1..].to_vec() };
        }
        winners.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        winners
    }

    /// A winner's poses, with less probability for those that run into the `others`. The first is the one that is
    /// expected to lie nearest to the truth: a hidden handle is put in the middle of where it may be.
    fn reconsidered<'a>(
        &self,
        candidates: &[Candidate],
        winner: &Winner,
        others: impl Iterator<Item = &'a Candidate> + Clone,
    ) -> Vec<(usize, f32)> {
        let mut poses = [&[(winner.index, winner.probability)], &winner.alternatives[..]].concat();
        let total = |poses: &[(usize, f32)]| poses.iter().map(|own| own.1).sum::<f32>();
        if poses.len() > 1 {
            let before = total(&poses);
            for (index, probability) in &mut poses {
                let inside: f32 = others.clone().map(|other| self.share_inside(&candidates[*index], other, 600)).sum();
                *probability /= 1.0 + (inside / UNLIKELY_INSIDE).powi(2);
            }
            let gain = before / total(&poses);
            poses.iter_mut().for_each(|own| own.1 *= gain);
            poses.sort_by(|a, b| b.1.total_cmp(&a.1));
            let part = self.parts[candidates[winner.index].part];
            let nearness = |a: usize, b: usize| {
                let farthest = part.distances_between(candidates[a].pose, candidates[b].pose).fold(0.0, f32::max);
                (1.0 - farthest / (NEAR * part.diameter)).max(0.0)
            };
            let support = |own: usize| poses.iter().map(|other| other.1 * nearness(poses[own].0, other.0)).sum::<f32>();
            let contenders =
                (0..poses.len()).filter(|&own| poses[own].1 > 0.4 * poses[0].1).map(|own| (support(own), own));
            let best = contenders.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |best| best.1);
            poses[..=best].rotate_right(1);
        }
        poses
    }

    /// Whether much of either lies well inside the other.
    fn collide(&self, a: &Candidate, b: &Candidate) -> bool {
        self.share_inside(a, b, 100) > MOST_INSIDE || self.share_inside(b, a, 100) > MOST_INSIDE
    }

    /// The share of this many points of one's surface that lie well inside the other.
    fn share_inside(&self, own: &Candidate, other: &Candidate, points: usize) -> f32 {
        let (part, holder) = (self.parts[own.part], self.parts[other.part]);
        if own.pose.translation.distance(other.pose.translation) > 0.5 * (part.diameter + holder.diameter) {
            return 0.0;
        }
        let (motion, depth) = (other.pose.inverse() * own.pose, 0.02 * holder.diameter);
        let places = part.field.points.iter().take(points).map(|point| motion.transform_point3(point.position));
        let is_deep = |place: &Vec3| {
            place.abs().cmplt(holder.size / 2.0).all() && holder.field.distance((*place).into()) < -depth
        };
        places.filter(is_deep).count() as f32 / points as f32
    }

    /// Refined on the whole mesh at the frame's own resolution, with a reach that follows the gaps that are left.
    fn polished(&self, candidates: &[Candidate], Winner { index, probability, alternatives }: Winner) -> PosedPart {
        let (own, alternatives) =
            (&candidates[index], alternatives.iter().map(|other| (candidates[other.0].pose, other.1)).collect());
        let (part, mut pose) = (self.parts[own.part], own.pose);
        let pixel = self.frame.image.pixel_width(pose.translation.z).max((own.area / MOST_PIXELS).sqrt());
        let (aspect, tolerance) = (part.render(&pose, pixel), tolerance(self.frame, part.diameter, pose.translation.z));
        let agreeing = |pose: Affine3A, count: usize| {
            let probes = aspect.surface.iter().take(count).map(move |point| Probe::new(self.frame, &pose, point));
            probes.filter(move |probe| probe.cosine > GRAZING && probe.gap().abs() < 2.0 * tolerance)
        };
        let outline = &own.fit.outline;
        let blur =
            if outline.soft.iter().sum::<f32>() > outline.edges.iter().sum() { BLUR * part.diameter } else { 0.0 };
        let points = Points { contour_weight: LAST_CONTOUR_WEIGHT, ..aspect.first(usize::MAX, usize::MAX) };
        for _ in 0..8 {
            let usual = median(agreeing(pose, 300).map(|probe| probe.gap().abs())).unwrap_or(tolerance);
            let moved;
            (pose, moved) =
                step(self.frame, points, pose, part.diameter, [(7.0 * usual).max(0.003 * part.diameter), blur]);
            if moved < 0.05 * usual {
                break;
            }
        }
        let probes: Vec<Probe> = agreeing(pose, 600).collect();
        let squares: f32 = probes.iter().map(|probe| (probe.lead * probe.cosine).powi(2)).sum();
        let seen = probes.iter().map(|probe| OrientedPoint {
            position: (probe.place - probe.place.normalize() * probe.lead).into(),
            normal: probe.normal.into(),
        });
        let error = (squares / probes.len().max(1) as f32).sqrt();
        PosedPart {
            part: own.part,
            pose,
            probability,
            alternatives,
            error,
            tolerance: 2.0 * tolerance,
            seen: seen.collect(),
        }
    }
}

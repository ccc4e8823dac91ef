//! The first stage: poses that point pairs vote for, roughly refined.

use geons_shapes::OrientedPoint;
use geons_surface::statistics::spread;
use glam::{Affine3A, Vec3};
use rayon::prelude::*;

use crate::candidate::Hypothesis;
use crate::claims::Claims;
use crate::evidence::{FitFeatures, tolerance};
use crate::frame::Samples;
use crate::outline::BLUR;
use crate::pairs::{MOST_PARTNERS, MOST_REFERENCES, Pair, REACH, frame_of, pairs_of};
use crate::part::ExactPart;
use crate::refine::{Probe, step};
use crate::search::Search;

/// Poses that each reference point gives for each part, in a search for few parts and for more.
const PEAKS: [usize; 2] = [3, 2];
/// In pixels: how far round a found part nothing votes again.
const RIM: usize = 4;
/// Among n parts of one size, it keeps this times √n of them, so that many parts cost less each.
const KEPT: f32 = 2.4;
/// A pose with less [promise](Search::promise) is dropped.
const LEAST_PROMISE: f32 = 0.25;
/// The partners that a reference point has at most, in a search for few parts and for more.
const PARTNERS: [usize; 2] = [160, 90];
const FEW_PARTS: usize = 6;
const _: () = assert!(PARTNERS[0] <= MOST_PARTNERS);
/// A reference point with fewer partners lies on a scrap.
const FEWEST_PARTNERS: usize = 10;

impl Search<'_> {
    /// The first stage.
    pub fn propose(&self) -> Vec<Hypothesis> {
        self.propose_among(&Claims::default(), |_| true)
    }

    /// The same among the pixels that no part has claimed, and from the reference points that `votes` accepts.
    pub(crate) fn propose_among(&self, claims: &Claims, votes: impl Fn(Vec3) -> bool + Sync) -> Vec<Hypothesis> {
        let mut by_size: Vec<usize> = (0..self.parts.len()).collect();
        by_size.sort_by(|&a, &b| self.parts[a].table.cell.total_cmp(&self.parts[b].table.cell));
        let sizes = by_size.par_chunk_by(|&a, &b| self.parts[a].table.cell == self.parts[b].table.cell);
        let mut voted: Vec<(f32, usize, Affine3A)> =
            sizes.flat_map_iter(|parts| self.voted(parts, claims, &votes)).collect();
        voted.sort_by(|a, b| a.1.cmp(&b.1).then(b.0.total_cmp(&a.0)));
        let distinct = |own: &[(f32, usize, Affine3A)]| {
            let (part, mut kept) = (self.parts[own[0].1], Vec::<(usize, Affine3A)>::new());
            for &(_, index, pose) in own {
                if !kept.iter().any(|other| part.is_within(other.1, pose, 0.05, 12)) {
                    kept.push((index, pose));
                }
            }
            kept
        };
        let distinct: Vec<(usize, Affine3A)> = voted.par_chunk_by(|a, b| a.1 == b.1).flat_map_iter(distinct).collect();
        distinct.into_par_iter().filter_map(|(part, pose)| self.roughly_refined(part, pose)).collect()
    }

    /// The best poses of `parts`, which have one cell, each with its [promise](Self::promise) and its part.
    fn voted(&self, parts: &[usize], claims: &Claims, votes: impl Fn(Vec3) -> bool) -> Vec<(f32, usize, Affine3A)> {
        let cell = self.parts[parts[0]].table.cell;
        let diameter = parts.iter().map(|&part| self.parts[part].diameter).fold(0.0, f32::max);
        // What a found part leaves unclaimed along its rim is still its own.
        let is_open = |(x, y): (usize, usize)| {
            ![(x, y), (x + RIM, y), (x, y + RIM), (x.saturating_sub(RIM), y), (x, y.saturating_sub(RIM))]
                .into_iter()
                .any(|pixel| claims.holds(pixel))
        };
        let Samples { points, mut references } = Samples::new(self.frame, cell, diameter, is_open);
        references.retain(|reference| votes(reference.position));
        let kept = (KEPT * (parts.len() as f32).sqrt()) as usize;
        let [partners, peaks] = [PARTNERS, PEAKS].map(|both| both[usize::from(self.parts.len() > FEW_PARTS)]);
        let vote = |references: &[OrientedPoint]| {
            let paired = references.iter().map(|reference| {
                let bound = |way: f32| {
                    points.partition_point(|own| own.position.y < reference.position.y + way * REACH as f32 * cell)
                };
                let pairs: Vec<Pair> = pairs_of(reference, &points[bound(-1.0)..bound(1.0)], cell).collect();
                (frame_of(reference), spread(&pairs, partners).copied().collect::<Vec<_>>())
            });
            let paired: Vec<_> = paired.filter(|own| own.1.len() >= FEWEST_PARTNERS).collect();
            let (mut ballot, mut best) = ([[0; 8]; MOST_REFERENCES], vec![Vec::new(); paired.len()]);
            // Part by part, so that its table stays in the cache.
            for &index in parts {
                let part = self.parts[index];
                for ((frame, pairs), best) in paired.iter().zip(&mut best) {
                    let poses = part
                        .table
                        .vote::<{ PEAKS[0] }>(*frame, pairs, &mut ballot)
                        .take(peaks)
                        .filter(|own| part.is_ahead(&own.1));
                    best.extend(
                        poses
                            .map(|(_, pose)| (self.promise(part, &pose, claims), index, pose))
                            .filter(|own| own.0 > LEAST_PROMISE),
                    );
                }
            }
            best.into_iter().flat_map(move |mut own| {
                own.sort_by(|a, b| b.0.total_cmp(&a.0));
                own.into_iter().take(kept)
            })
        };
        references.par_chunks(32).flat_map_iter(vote).collect()
    }

    /// About the share of a few of its points that the frame bears out, less those that it contradicts.
    fn promise(&self, part: &ExactPart, pose: &Affine3A, claims: &Claims) -> f32 {
        let (points, per_reach) = (part.aspect_near(pose).first(32, 0).surface, (0.9 * part.table.cell).recip());
        let worth = |point| {
            let probe = Probe::new(self.frame, pose, point);
            let is_backdrop = |pixel| {
                self.frame.backdrop.holds(pixel, probe.place * (1.0 - probe.lead / probe.place.length()), part.diameter)
            };
            match probe.gap() * per_reach {
                gap if gap < -1.0 => -0.7,
                gap if gap < 1.0 && !probe.pixel.is_some_and(is_backdrop) => 1.0 - 0.5 * gap.abs(),
                // Behind a part that has been found, it is no fault of the pose.
                gap if gap >= 1.0 && probe.pixel.is_some_and(|pixel| claims.holds(pixel)) => 0.3,
                _ => 0.0,
            }
        };
        // Most poses are hopeless, which the first few points show.
        let (first, rest) = points.split_at(points.len().min(10));
        match first.iter().map(worth).sum::<f32>() {
            sum if sum < 0.8 * LEAST_PROMISE * first.len() as f32 => 0.0,
            sum => (sum + rest.iter().map(worth).sum::<f32>()) / points.len() as f32,
        }
    }

    /// A pose that is within about a cell of the truth, refined on the prepared aspects. `None` if it is hopeless.
    pub(crate) fn roughly_refined(&self, index: usize, mut pose: Affine3A) -> Option<Hypothesis> {
        let part = self.parts[index];
        let least = 2.0 * tolerance(self.frame, part.diameter, pose.translation.z);
        let mut fit_after = |steps: &[(f32, usize, usize)], [surface, contour]: [usize; 2]| {
            for &(cells, surface, contour) in steps {
                let points = part.aspect_near(&pose).first(surface, contour);
                let reach = [least.max(cells * part.table.cell), BLUR * part.diameter];
                pose = step(self.frame, points, pose, part.diameter, reach).0;
            }
            let aspect = part.is_ahead(&pose).then(|| part.aspect_near(&pose))?;
            Some(FitFeatures::of(self.frame, part, &pose, aspect.first(surface, contour), aspect.area, |_| {}))
        };
        // Each step has its reach in cells, and its points of the surface and of the contour.
        let glance = fit_after(&[(1.8, 32, 0), (1.2, 32, 0)], [32, 12])
            .filter(|glance| self.verifier.is_worth_refining(glance, self.benefit_of_doubt()))?;
        let fit = fit_after(&[(1.4, 48, 16), (1.0, 48, 16), (0.7, 96, 32), (0.4, 96, 32)], [96, 32])?;
        Some(Hypothesis { part: index, pose, glance, fit, log_odds: self.verifier.screen(&fit) })
    }
}

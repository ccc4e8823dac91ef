//! Handing samples on a boundary to the patch that fits them best.
//!
//! Extraction is greedy: an early plane takes the start of a fillet, and nobody takes a crease, whose normals are
//! wrong.

use geons_surface::Sample;
use geons_surface::statistics::{median, spread};
use rayon::prelude::*;

use super::{NO_SHAPE, NOISE_WIDTHS, Patch, Patches, Search};
use crate::fit::{Batch, Fit, refit};

impl Search<'_> {
    /// Moves each boundary by up to `passes` rings of neighbours, refitting as it goes.
    pub(super) fn settle_boundaries(&self, found: &mut Patches, passes: usize) {
        let mut open: Vec<u32> = (0..found.labels.len() as u32)
            .into_par_iter()
            .with_min_len(4096)
            .filter(|&sample| {
                let own = found.labels[sample as usize];
                self.linked(sample).iter().any(|&other| ![own, NO_SHAPE].contains(&found.labels[other as usize]))
            })
            .collect();
        for _ in 0..passes {
            let choose = |&sample: &u32| {
                let label = self.best_patch(sample, found);
                (label != found.labels[sample as usize]).then_some((sample, label))
            };
            let moves: Vec<(u32, u32)> = open.par_iter().with_min_len(512).filter_map(choose).collect();
            moves.iter().for_each(|&(sample, label)| found.labels[sample as usize] = label);
            open = moves.iter().flat_map(|&(sample, _)| self.linked(sample)).copied().collect();
            open.sort_unstable();
            open.dedup();
        }
        found.regroup();
        found.patches.par_iter_mut().for_each(|patch| {
            Fit { primitive: patch.primitive, misfit: patch.misfit } =
                refit(&patch.primitive, &Batch::of_samples(self.surface, &[&patch.samples], 512), 4);
        });
    }

    /// Hands each patch that its larger neighbours explain to them: it is a bump of the sensor's noise, an edge that
    /// the sensor has rounded, or a leftover.
    pub(super) fn dissolve_fragments(&self, found: &mut Patches) {
        // On one of a depth camera's steps, the noise that is measured nearby is nil. A large patch knows better.
        let usual_tolerance = |patch: &Patch| {
            let positions = spread(&patch.samples, 128).map(|&sample| self.surface.samples[sample as usize].position);
            let usual = median(positions.map(|position| patch.primitive.distance(position).abs())).unwrap_or(0.0);
            self.options.tolerance.unwrap_or(NOISE_WIDTHS * usual / 0.67)
        };
        let usual_tolerances: Vec<f32> = found.patches.par_iter().map(usual_tolerance).collect();
        let heirs_of = |(label, patch): (usize, &Patch)| {
            let around = spread(&patch.samples, 128).flat_map(|&sample| self.linked(sample));
            let mut larger: Vec<u32> =
                around.map(|&other| found.labels[other as usize]).filter(|&l| l < label as u32).collect();
            larger.sort_unstable();
            larger.dedup();
            let heir = |&sample: &u32| {
                let sample = &self.surface.samples[sample as usize];
                let deviations = larger.iter().map(|&label| {
                    let other = &found.patches[label as usize];
                    let slack = (other.misfit / self.gain).clamp(1.0, 2.0);
                    let is_dwarfed = other.samples.len() > 10 * patch.samples.len();
                    let least = if is_dwarfed { usual_tolerances[label as usize] } else { 0.0 };
                    (
                        other.primitive.distance(sample.position).abs()
                            / least.max(slack * self.tolerance(sample, 0.0)),
                        label,
                    )
                });
                deviations.min_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| best.0 < 1.5).unwrap_or((2.0, NO_SHAPE))
            };
            let explained =
                median(spread(&patch.samples, 64).map(|sample| heir(sample).0)).is_some_and(|usual| usual < 0.9);
            let mostly = || {
                5 * spread(&patch.samples, 64).filter(|sample| heir(sample).1 == NO_SHAPE).count()
                    < patch.samples.len().min(64)
            };
            (explained && mostly()).then(|| patch.samples.iter().map(|sample| heir(sample).1).collect::<Vec<u32>>())
        };
        let heirs: Vec<Option<Vec<u32>>> = found.patches.par_iter().enumerate().map(heirs_of).collect();
        for (patch, own_heirs) in found.patches.iter().zip(&heirs) {
            for (&sample, &heir) in patch.samples.iter().zip(own_heirs.iter().flatten()) {
                let survives = heirs.get(heir as usize).is_some_and(Option::is_none);
                found.labels[sample as usize] = if survives { heir } else { NO_SHAPE };
            }
        }
    }

    /// Of the patches that `sample` is in or touches, the one that fits it best.
    fn best_patch(&self, index: u32, found: &Patches) -> u32 {
        let samples = &self.surface.samples;
        let sample = &samples[index as usize];
        let (mut best, mut least, mut last) = (NO_SHAPE, f32::INFINITY, NO_SHAPE);
        for &other in std::iter::once(&index).chain(self.linked(index)) {
            let (label, other) = (found.labels[other as usize], &samples[other as usize]);
            if label == NO_SHAPE || label == last || label == best {
                continue;
            }
            // A stray's nearest neighbours can be far away, and it is not near them.
            let is_near = other.position.distance_squared(sample.position) <= other.reach * other.reach;
            // Nor may strays, whose tolerance is wide, hand a label on to each other.
            if is_near && (other.noise < 0.17 * other.reach || std::ptr::eq(sample, other)) {
                last = label;
                let cost = self.cost(sample, other, &found.patches[label as usize]);
                if cost < least {
                    (best, least) = (label, cost);
                }
            }
        }
        best
    }

    /// Infinite where `sample` is too far from the patch that `member` is in.
    fn cost(&self, sample: &Sample, member: &Sample, patch: &Patch) -> f32 {
        let (distance, normal) = patch.primitive.probe(sample.position);
        if distance.abs() > self.tolerance(member, patch.misfit) && !std::ptr::eq(sample, member) {
            return f32::INFINITY;
        }
        let turn = normal.cross(sample.normal).length_squared() / (1.001 - self.min_cosine.powi(2));
        (distance / self.tolerance(sample, 1.0)).powi(2) + 0.25 * turn
    }
}

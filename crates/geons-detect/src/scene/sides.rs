//! Which side of the surface is outside. Convexity needs it, and many files do not say.

use std::collections::BTreeMap;

use geons_surface::statistics::{Moments, spread};
use glam::Vec3;

use super::segments::Segments;

impl Segments {
    /// Gives the normals signs, if they have none: alike within a segment, consistent across the creases between
    /// segments, and then out of whatever each connected piece encloses, or else towards `up`.
    pub(super) fn orient(&mut self, up: Vec3) {
        if self.surface.oriented {
            return;
        }
        for segment in &self.segments {
            let samples = &mut self.surface.samples;
            let middle =
                Moments::of(spread(&segment.samples, 64).map(|&sample| samples[sample as usize].position)).mean();
            for &sample in &segment.samples {
                let sample = &mut samples[sample as usize];
                let outward =
                    segment.primitive.map_or(sample.position - middle, |primitive| primitive.probe(sample.position).1);
                sample.normal *= sample.normal.dot(outward).signum();
            }
        }
        let (pieces, signs) = self.consistent_signs();
        let mut moments = vec![Moments::default(); pieces.len()];
        let samples_of = |segment: usize| {
            let samples = &self.segments[segment].samples;
            let stands_for = samples.len().div_ceil(256) as f32;
            let some =
                samples.iter().step_by(stands_for as usize).map(|&sample| &self.surface.samples[sample as usize]);
            some.map(move |sample| (sample, sample.area() * stands_for))
        };
        for (segment, &piece) in pieces.iter().enumerate() {
            moments[piece] =
                moments[piece] + Moments::weighted(samples_of(segment).map(|(sample, area)| (sample.position, area)));
        }
        let mut volumes = vec![0.0f32; pieces.len()];
        for (segment, &piece) in pieces.iter().enumerate() {
            let inside = moments[piece].mean() - up * 0.1 * moments[piece].weight.sqrt() as f32;
            let flux = samples_of(segment).map(|(sample, area)| area * sample.normal.dot(sample.position - inside));
            volumes[piece] += signs[segment] * flux.sum::<f32>();
        }
        for ((segment, &piece), sign) in self.segments.iter().zip(&pieces).zip(signs) {
            let sign = sign * volumes[piece].signum();
            segment.samples.iter().for_each(|&sample| self.surface.samples[sample as usize].normal *= sign);
        }
    }

    /// For each segment: its connected piece, and the sign that makes it agree with the rest of that piece.
    fn consistent_signs(&self) -> (Vec<usize>, Vec<f32>) {
        let mut votes = BTreeMap::<(usize, usize), f32>::new();
        for (sample, other) in self.border_pairs() {
            let [a, b] = [sample, other].map(|sample| self.labels[sample as usize] as usize);
            if a.max(b) < self.segments.len() {
                // On a smooth surface and over a crease alike, one normal is the other's mirror image.
                let chord =
                    self.surface.samples[other as usize].position - self.surface.samples[sample as usize].position;
                let mirrored = self.normal_at(other).reflect(chord.normalize_or(Vec3::X));
                *votes.entry((a.min(b), a.max(b))).or_default() += self.normal_at(sample).dot(mirrored);
            }
        }
        let mut votes: Vec<_> = votes.into_iter().collect();
        votes.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        let (mut pieces, mut signs): (Vec<usize>, Vec<f32>) =
            (0..self.segments.len()).map(|piece| (piece, 1.0)).unzip();
        let mut members: Vec<Vec<usize>> = pieces.iter().map(|&segment| vec![segment]).collect();
        for ((a, b), vote) in votes {
            let [kept, joined] =
                if members[pieces[a]].len() >= members[pieces[b]].len() { [a, b] } else { [b, a] }.map(|s| pieces[s]);
            if kept != joined {
                let flip = vote.signum() * signs[a] * signs[b];
                for segment in std::mem::take(&mut members[joined]) {
                    (pieces[segment], signs[segment]) = (kept, signs[segment] * flip);
                    members[kept].push(segment);
                }
            }
        }
        (pieces, signs)
    }
}

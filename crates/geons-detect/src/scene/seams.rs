//! Cutting a plane where two objects may meet in it. The flush faces of two boxes, or the lids of two cans that touch,
//! are one primitive, and only its outline shows the seam. A wrong cut is joined again by the grouping.

use std::f32::consts::TAU;

use geons_shapes::Primitive;
use geons_surface::statistics::{Moments, spread};
use glam::Vec2;
use rayon::prelude::*;

use super::segments::{Segment, Segments};

/// Directions in which a hull is measured; half as many cuts are tried.
const DIRECTIONS: usize = 24;
const POINTS: usize = 300;
/// A cut must take this share off the area of the convex hull.
const LEAST_GAIN: f32 = 0.075;
const MOST_CUTS_DEEP: usize = 3;

impl Segments {
    pub(super) fn cut_at_seams(&mut self, unit: f32) {
        let pieces: Vec<Vec<Vec<u32>>> = self
            .segments
            .par_iter()
            .map(|segment| match segment.primitive {
                Some(Primitive::Plane(_)) => self.pieces(segment.samples.clone(), unit, MOST_CUTS_DEEP),
                _ => vec![segment.samples.clone()],
            })
            .collect();
        let whole = std::mem::take(&mut self.segments);
        let support = whole.len() as u32;
        for (segment, pieces) in whole.iter().zip(pieces) {
            self.segments.extend(pieces.into_iter().map(|samples| Segment { primitive: segment.primitive, samples }));
        }
        self.labels.iter_mut().filter(|label| **label == support).for_each(|label| *label = self.segments.len() as u32);
        for (segment, label) in self.segments.iter().zip(0..) {
            segment.samples.iter().for_each(|&sample| self.labels[sample as usize] = label);
        }
    }

    fn pieces(&self, samples: Vec<u32>, unit: f32, cuts: usize) -> Vec<Vec<u32>> {
        let position = |sample: &u32| self.surface.samples[*sample as usize].position;
        if cuts == 0 || samples.len() < 80 {
            return vec![samples];
        }
        let moments = Moments::of(spread(&samples, POINTS).map(position));
        let (middle, [_, north, east]) = (moments.mean(), moments.axes_about_mean().vectors);
        let flatten = |sample: &u32| {
            Vec2::new((position(sample) - middle).dot(east), (position(sample) - middle).dot(north)) / unit
        };
        let Some((direction, at)) = best_cut(&spread(&samples, POINTS).map(flatten).collect::<Vec<_>>()) else {
            return vec![samples];
        };
        let (before, after) = samples.iter().partition(|sample| flatten(sample).dot(direction) <= at);
        [self.pieces(before, unit, cuts - 1), self.pieces(after, unit, cuts - 1)].concat()
    }
}

/// The straight cut that leaves the two smallest hulls, as a direction across it and a distance that way.
fn best_cut(points: &[Vec2]) -> Option<(Vec2, f32)> {
    let directions: [Vec2; DIRECTIONS] =
        std::array::from_fn(|step| Vec2::from_angle(TAU * step as f32 / DIRECTIONS as f32));
    // The hull's area after each point, from how far it reaches in each direction: Σ hᵢ(hᵢ₊₁ − hᵢ·cos θ) / sin θ.
    let reaches: Vec<[f32; DIRECTIONS]> =
        points.iter().map(|point| directions.map(|direction| point.dot(direction))).collect();
    let areas = |order: &mut dyn Iterator<Item = &usize>| {
        let (mut hull, mut areas) = ([f32::MIN; DIRECTIONS], Vec::new());
        for (count, &point) in order.enumerate() {
            hull = std::array::from_fn(|at| hull[at].max(reaches[point][at]));
            let sides = (0..DIRECTIONS).map(|at| hull[at] * (hull[(at + 1) % DIRECTIONS] - hull[at] * directions[1].x));
            areas.push(if count % 3 == 2 { sides.sum::<f32>() / directions[1].y } else { f32::NAN });
        }
        areas
    };
    let mut order: Vec<usize> = (0..points.len() / 3 * 3).collect();
    let whole = *areas(&mut order.iter()).last()?;
    // The strip between the last point before a cut and the first after it is lost to both hulls, and is no gain.
    let (mut best, mut least) = (None, whole * (1.0 - LEAST_GAIN - 8.0 / points.len() as f32));
    for (step, &direction) in directions[..DIRECTIONS / 2].iter().enumerate() {
        order.sort_unstable_by(|&a, &b| reaches[a][step].total_cmp(&reaches[b][step]));
        let (before, after) = (areas(&mut order.iter()), areas(&mut order.iter().rev()));
        for last in (order.len() / 8..order.len() * 7 / 8).filter(|last| last % 3 == 2) {
            let (first, second) = (before[last], after[order.len() - 2 - last]);
            if first + second < least && first.min(second) > 0.3 {
                (best, least) = (Some((direction, reaches[order[last]][step])), first + second);
            }
        }
    }
    best
}

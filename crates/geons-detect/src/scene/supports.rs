//! The surfaces that objects stand on and in front of, wherever gravity points.

use geons_shapes::{Plane, Primitive};
use geons_surface::statistics::{Moments, quantile, spread};
use glam::Vec3;

use super::segments::{NO_PART, Segment, Segments};
use crate::scale::Scale;

/// A table, a floor or a wall.
#[derive(Clone, Copy, Debug)]
pub struct Support {
    /// Its normal points to the side that things are on.
    pub plane: Plane,
    /// The middle of what was seen of it.
    center: Vec3,
    /// How far that reaches.
    pub radius: f32,
    /// That was seen.
    pub area: f32,
}

impl Support {
    pub(crate) fn rescale(&mut self, factor: f32) {
        self.plane.point *= factor;
        self.area *= factor * factor;
        (self.center, self.radius) = (self.center * factor, self.radius * factor);
    }

    /// How far `point` is above it; `None` if that is off to one side.
    pub fn height_of(&self, point: Vec3) -> Option<f32> {
        let beside = (point - self.center).reject_from_normalized(self.plane.normal).length();
        (beside < self.radius).then(|| self.plane.normal.dot(point - self.plane.point))
    }
}

/// A planar segment.
struct Sheet {
    segment: usize,
    plane: Plane,
    moments: Moments,
}

impl Segments {
    /// Finds the supports, and takes their segments out.
    pub(super) fn take_supports(&mut self, scale: Scale) -> Vec<Support> {
        let mut sheets: Vec<Sheet> = (0..self.segments.len()).filter_map(|segment| self.sheet(segment)).collect();
        sheets.sort_by(|a, b| b.moments.weight.total_cmp(&a.moments.weight));
        let mut taken = vec![false; self.segments.len()];
        let mut supports = Vec::new();
        let middle = Moments::of(spread(&self.surface.samples, 1024).map(|sample| sample.position)).mean();
        let is_broad = |sheet: &&Sheet| sheet.moments.weight as f32 > (1.5 * scale.unit).powi(2);
        for sheet in sheets.iter().take_while(is_broad) {
            if taken[sheet.segment] {
                continue;
            }
            // Clutter cuts a table into islands.
            let pieces = self.coplanar_with(sheet, &sheets, scale.unit).filter(|piece| !taken[piece.segment]);
            let pieces: Vec<&Sheet> = pieces.collect();
            let whole = pieces.iter().fold(Moments::default(), |whole, piece| whole + piece.moments);
            let (axes, center) = (whole.axes_about_mean(), whole.mean());
            let normal = axes.vectors[0] * axes.vectors[0].dot(sheet.plane.normal).signum();
            let mut support = Support {
                plane: Plane { point: center, normal },
                center,
                radius: 2.4 * axes.values[2].sqrt(),
                area: whole.weight as f32,
            };

            let [front, behind] = self.areas_off(&support, scale.unit);
            // With nothing near on either side, as of a bare wall, its front is where the rest of the scan lies.
            let is_bare = front.max(behind) < 0.1 * scale.unit.powi(2);
            let is_reversed = if is_bare { normal.dot(middle - center) < 0.0 } else { behind > front };
            if !self.surface.oriented && is_reversed {
                support.plane.normal = -normal;
            }
            let [front, behind] =
                if self.surface.oriented { [front, behind] } else { [front.max(behind), front.min(behind)] };
            let outgrows_objects = diagonal(&sheet.moments) > 1.3 * scale.largest;
            // A lone object that was scanned all round has all the rest of itself to one side of each face.
            let spare = if self.surface.oriented { 0.3 } else { 0.6 } * front;
            let bears_objects =
                diagonal(&whole) > 5.5 * scale.unit && front > scale.unit.powi(2) && whole.weight as f32 > spare;
            // Books of one thickness lie in one plane too.
            let lies_on = |under: &Support| {
                under.height_of(center).is_some_and(|height| (0.0..scale.unit).contains(&height))
                    && under.plane.normal.dot(normal).abs() > 0.95
            };
            if outgrows_objects || (bears_objects && behind < 0.15 * front && !supports.iter().any(lies_on)) {
                let samples = pieces.iter().flat_map(|piece| spread(&self.segments[piece.segment].samples, 256));
                let distances = samples.map(|&sample| self.surface.samples[sample as usize].position.distance(center));
                support.radius = distances.fold(support.radius, f32::max) + scale.unit;
                pieces.iter().for_each(|piece| taken[piece.segment] = true);
                supports.push(support);
            }
        }
        for (segment, taken) in self.segments.iter().zip(&mut taken) {
            // Bumps of noise on a support.
            let lies_in = |support: &Support| {
                let heights = spread(&segment.samples, 24).map(|&sample| &self.surface.samples[sample as usize]);
                let mut heights: Vec<f32> =
                    heights.map(|s| support.height_of(s.position).map_or(f32::MAX, f32::abs) - 3.0 * s.noise).collect();
                quantile(&mut heights, 0.75).is_some_and(|height| height < 0.06 * scale.unit)
            };
            *taken = *taken || supports.iter().any(lies_in);
        }
        self.remove(&taken);
        // A table's own edge folds away from its top.
        let (contacts, support) = (self.contacts(), self.segments.len());
        let is_edge = |(index, segment): (usize, &Segment)| {
            let area: f32 = segment.samples.iter().map(|&sample| self.surface.samples[sample as usize].area()).sum();
            let middle = self.surface.samples[segment.samples[segment.samples.len() / 2] as usize].position;
            let heights = supports
                .iter()
                .filter_map(|support| support.height_of(middle))
                .filter(|height| height.abs() < 2.0 * scale.unit);
            let is_behind = heights.reduce(f32::max).is_some_and(|height| height < 0.0);
            is_behind
                && contacts.get(&[index, support]).is_some_and(|contact| {
                    contact.length > 0.5 * area.sqrt() && (contact.fold > 0.0 || !self.surface.oriented)
                })
        };
        self.remove(&self.segments.iter().enumerate().map(is_edge).collect::<Vec<_>>());
        supports
    }

    /// The segment as a plane, if it is one or is nearly flat: a sensor warps a large table.
    fn sheet(&self, segment: usize) -> Option<Sheet> {
        let samples = &self.segments[segment].samples;
        let some = spread(samples, 256).map(|&sample| &self.surface.samples[sample as usize]);
        let stands_for = samples.len() as f32 / some.len() as f32;
        let moments = Moments::weighted(some.clone().map(|sample| (sample.position, sample.area() * stands_for)));
        let axes = moments.axes_about_mean();
        let is_flat =
            matches!(self.segments[segment].primitive?, Primitive::Plane(_)) || axes.values[0] < 0.002 * axes.values[1];
        let facing: f32 = some.map(|sample| sample.normal.dot(axes.vectors[0])).sum();
        is_flat.then(|| Sheet {
            segment,
            plane: Plane { point: moments.mean(), normal: axes.vectors[0] * facing.signum() },
            moments,
        })
    }

    fn coplanar_with<'a>(&self, sheet: &'a Sheet, sheets: &'a [Sheet], unit: f32) -> impl Iterator<Item = &'a Sheet> {
        let reach = diagonal(&sheet.moments) + 6.0 * unit;
        let own = spread(&self.segments[sheet.segment].samples, 512);
        let own: Vec<Vec3> = own.map(|&sample| self.surface.samples[sample as usize].position).collect();
        // A sensor warps a table, so a piece is measured from the part of it that is nearest.
        let is_level = move |point: Vec3| {
            let (mut near, last) = (own.clone(), (own.len() - 1).min(16));
            near.select_nth_unstable_by(last, |a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)));
            let offset = point - Moments::of(near[..=last].iter().copied()).mean();
            sheet.plane.normal.dot(offset).abs() < 0.08 * unit + 0.02 * offset.length()
        };
        sheets.iter().filter(move |other| {
            let is_near = other.plane.point.distance(sheet.plane.point) < reach;
            let is_parallel = sheet.plane.normal.dot(other.plane.normal).abs() > 0.985;
            other.segment == sheet.segment || (is_near && is_parallel && is_level(other.plane.point))
        })
    }

    /// The area that lies near the support, in front of it and behind it.
    fn areas_off(&self, support: &Support, unit: f32) -> [f32; 2] {
        let some = spread(&self.surface.samples, 2048);
        let stands_for = self.surface.samples.len() as f32 / some.len() as f32;
        let mut areas = [0.0; 2];
        for sample in some {
            if let Some(height) =
                support.height_of(sample.position).filter(|h| (0.2 * unit..3.0 * unit).contains(&h.abs()))
            {
                areas[usize::from(height < 0.0)] += sample.area() * stands_for;
            }
        }
        areas
    }

    fn remove(&mut self, taken: &[bool]) {
        let (support, mut next) = (taken.iter().filter(|taken| !**taken).count() as u32, 0..);
        let renumbered: Vec<u32> =
            taken.iter().map(|&taken| if taken { support } else { next.next().unwrap_or(0) }).collect();
        let kept = self.labels.iter_mut().filter(|label| **label != NO_PART);
        kept.for_each(|label| *label = renumbered.get(*label as usize).copied().unwrap_or(support));
        let mut taken = taken.iter();
        self.segments.retain(|_| taken.next() == Some(&false));
    }
}

/// Of the rectangle with these moments.
fn diagonal(moments: &Moments) -> f32 {
    (12.0 * moments.axes_about_mean().values.iter().sum::<f32>()).sqrt()
}

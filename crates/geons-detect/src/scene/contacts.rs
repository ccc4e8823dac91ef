//! What lies along the edges of each segment.

use std::collections::BTreeMap;

use geons_surface::statistics::spread;
use glam::Vec3;

use super::border::{Contact, Rim};
use super::segments::{NO_PART, Segments};
use super::visibility::VisibilityMap;

/// By the two labels, the lower first.
pub(crate) type Contacts = BTreeMap<[usize; 2], Contact>;

impl Segments {
    /// Each sample of a segment that touches another label, with the nearest such sample.
    pub(super) fn border_pairs(&self) -> impl Iterator<Item = (u32, u32)> {
        self.segments.iter().zip(0..).flat_map(move |(segment, own)| {
            let is_other = move |other: &u32| ![own, NO_PART].contains(&self.labels[*other as usize]);
            let is_near_other =
                move |sample: &&u32| self.surface.neighbours[**sample as usize][1..9].iter().any(is_other);
            segment
                .samples
                .iter()
                .filter(is_near_other)
                .filter_map(move |&sample| Some((sample, self.touching(sample).find(is_other)?)))
        })
    }

    pub(super) fn contacts(&self) -> Contacts {
        let mut contacts = Contacts::new();
        for (sample, other) in self.border_pairs() {
            let [a, b] = [sample, other].map(|sample| self.labels[sample as usize] as usize);
            let (from, to) = (&self.surface.samples[sample as usize], &self.surface.samples[other as usize]);
            let (chord, normals) = (to.position - from.position, [self.normal_at(sample), self.normal_at(other)]);
            // A band about 1.3 samples wide is listed on each side, but a support's side is not listed.
            let length = from.spacing() / if b == self.segments.len() { 1.3 } else { 2.6 };
            let turn = normals[1] - normals[0];
            let contact = contacts.entry([a.min(b), a.max(b)]).or_default();
            contact.length += length;
            contact.fold += length
                * turn.length()
                * (3.0 * turn.normalize_or_zero().dot(chord.normalize_or_zero())).clamp(-1.0, 1.0);
            contact.step += length * normals[0].dot(chord).abs().min(normals[1].dot(chord).abs());
        }
        for contact in contacts.values_mut() {
            (contact.fold, contact.step) = (contact.fold / contact.length, contact.step / contact.length);
        }
        contacts
    }

    pub(super) fn rim_of(
        &self,
        segment: usize,
        contacts: &Contacts,
        visibility: Option<&VisibilityMap>,
        unit: f32,
    ) -> Rim {
        let on_support = contacts.get(&[segment, self.segments.len()]).copied().unwrap_or_default();
        let mut rim = Rim { on_support, ..Rim::default() };
        let some = spread(&self.segments[segment].samples, 512);
        let stands_for = self.segments[segment].samples.len() as f32 / some.len() as f32;
        for &index in some {
            let sample = &self.surface.samples[index as usize];
            let around = self.surface.neighbours[index as usize]
                .iter()
                .map(|&other| self.surface.samples[other as usize].position);
            // At an open edge the neighbours all lie to one side.
            let outward = (sample.position - around.sum::<Vec3>() / geons_surface::NEIGHBOURS as f32)
                .reject_from_normalized(sample.normal);
            if outward.length() > 0.27 * sample.reach {
                let beyond = [1.0, 2.0].map(|steps| sample.position + outward.normalize() * sample.reach * steps);
                let clearances = beyond.map(|point| visibility.map_or(0.0, |visibility| visibility.clearance(point)));
                let length = if clearances.iter().any(|&clearance| clearance < -0.2 * unit) {
                    &mut rim.hidden
                } else if clearances[1].is_nan() {
                    &mut rim.unread
                } else {
                    &mut rim.open
                };
                *length += 0.7 * sample.spacing() * stands_for;
            }
        }
        rim
    }
}

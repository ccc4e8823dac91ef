//! Measuring whether a group of parts is one whole object.

use geons_surface::statistics::Moments;

use super::affinities::Affinities;
use super::features::{Cohesion, GroupFeatures, GroupShape, Separation};
use crate::scene::{Part, spread_over};

impl Affinities<'_> {
    /// What tells whether `group` is one whole object.
    pub fn features(&self, group: &[usize]) -> GroupFeatures {
        let (scene, unit) = (self.scene, self.scene.unit);
        let area: f32 = scene.parts_of(group).map(|part| part.area).sum();
        let mean =
            |measure: fn(&Part) -> f32| scene.parts_of(group).map(|part| part.area * measure(part)).sum::<f32>() / area;
        GroupFeatures {
            area: area / (unit * unit),
            parts: group.len() as f32,
            blur: [mean(|part| part.blur[0]), mean(|part| part.blur[1])],
            resolution: [mean(|part| part.noise) / unit, mean(|part| part.spacing) / unit],
            cohesion: self.cohesion(group, area),
            separation: self.separation(group, area),
            shape: self.shape(group, area),
        }
    }

    /// How well its parts hold together.
    fn cohesion(&self, group: &[usize], area: f32) -> Cohesion {
        let parts = &self.scene.parts;
        // Each two parts, weighted by their areas: the chance that two of its points are of one object.
        let (mut together, mut linked, mut concave, mut weakest) = (0.0, 0.0, 0.0, 1.0f32);
        let mut loosest = 0.0f32;
        for &part in group {
            let share = parts[part].area / area;
            (together, linked) = (together + share * share, linked + share * share);
            let (mut hold, mut is_largest) = (0.0f32, true);
            for (other, link) in self.scene.neighbours(part).filter(|(other, _)| group.binary_search(other).is_ok()) {
                let (weight, affinity, link) =
                    (share * parts[other].area / area, self.of_link[link], &self.scene.links[link]);
                (together, linked) = (together + weight * affinity, linked + weight);
                concave += weight * link.concavity[0].max(link.concavity[1]);
                weakest = if weight > 0.02 { weakest.min(affinity) } else { weakest };
                if link.ends[1] == part {
                    (hold, is_largest) = (hold.max(affinity), false);
                }
            }
            loosest = if is_largest { loosest } else { loosest.max(share * (1.0 - hold)) };
        }
        let largest = self.scene.parts_of(group).map(|part| part.area).fold(0.0, f32::max);
        Cohesion {
            affinity: together / linked,
            linked,
            concavity: concave,
            weakest,
            loosest,
            largest_share: largest / area,
        }
    }

    /// How much is left outside that seems to belong to it, and what lies along its edges.
    fn separation(&self, group: &[usize], area: f32) -> Separation {
        let parts = &self.scene.parts;
        // For each part outside: its strongest affinity, the weighted sum of them and of the weights.
        let mut pulls: Vec<(usize, [f32; 3])> = Vec::new();
        let [mut convex, mut smooth, mut concave, mut on_support, mut off_support, mut hidden, mut open, mut unread] =
            [0.0; 8];
        for &part in group {
            for (other, link) in self.scene.neighbours(part).filter(|(other, _)| group.binary_search(other).is_err()) {
                let (affinity, contact) = (self.of_link[link], self.scene.links[link].contact);
                *(if contact.fold > 0.35 {
                    &mut convex
                } else if contact.fold < -0.35 {
                    &mut concave
                } else {
                    &mut smooth
                }) += contact.length;
                let at = pulls.iter().position(|pull| pull.0 == other).unwrap_or(pulls.len());
                pulls.resize(pulls.len().max(at + 1), (other, [0.0; 3]));
                let [strongest, sum, weight] = pulls[at].1;
                pulls[at].1 = [strongest.max(affinity), sum + affinity * parts[part].area, weight + parts[part].area];
            }
            let rim = parts[part].rim;
            *(if rim.on_support.fold < 0.0 { &mut on_support } else { &mut off_support }) += rim.on_support.length;
            (hidden, open, unread) = (hidden + rim.hidden, open + rim.open, unread + rim.unread);
        }
        let left_out = |pull: fn([f32; 3]) -> f32| {
            pulls.iter().map(|&(other, sums)| pull(sums) * parts[other].area / area).sum::<f32>()
        };
        let sizeable = pulls.iter().filter(|(other, _)| parts[*other].area > 0.15 * area);
        let [strongest, strongest_mean] =
            sizeable.fold([0.0f32; 2], |[a, b], (_, sums)| [a.max(sums[0]), b.max(sums[1] / sums[2])]);
        let [convex, smooth, concave, on_support, off_support, hidden, open, unread] =
            [convex, smooth, concave, on_support, off_support, hidden, open, unread].map(|length| length / area.sqrt());
        Separation {
            left_out: [left_out(|sums| sums[0]), left_out(|sums| sums[1] / sums[2])],
            strongest_pull: [strongest, strongest_mean],
            convex,
            smooth,
            concave,
            on_support,
            off_support,
            hidden,
            open,
            unread,
        }
    }

    /// Its size and shape, and how it lies to the nearest support.
    fn shape(&self, group: &[usize], area: f32) -> GroupShape {
        let (scene, unit) = (self.scene, self.scene.unit);
        let points = spread_over(scene.parts_of(group), 48);
        let (positions, normals) =
            (Moments::of(points.iter().map(|p| p.position)), Moments::of(points.iter().map(|p| p.normal)));
        let [thickness, width, length] = positions.axes_about_mean().values.map(|value| (12.0 * value).sqrt() / unit);
        let turns = normals.axes_about_zero().values;
        let heights =
            scene.supports.iter().filter(|support| support.plane.normal.dot(scene.up) > 0.9).filter_map(|support| {
                let middle = support.height_of(positions.mean())?;
                Some(
                    points
                        .iter()
                        .map(|p| middle + (p.position - positions.mean()).dot(support.plane.normal))
                        .fold(f32::MAX, f32::min),
                )
            });
        let clearance = heights.min_by(|a, b| a.abs().total_cmp(&b.abs())).map_or(20.0, |height| height / unit);
        let flat: f32 = scene.parts_of(group).filter(|part| part.is_flat()).map(|part| part.area).sum();
        let bend: f32 = scene.parts_of(group).map(|part| part.area * (part.bends[0] + part.bends[1]).tanh()).sum();
        let fill = area / (length * width * unit * unit);
        GroupShape {
            extents: [length, width, thickness],
            fill,
            scatter: [turns[0], turns[1]],
            one_sidedness: normals.mean().length(),
            normal_up: normals.mean().dot(scene.up),
            clearance,
            flat_share: flat / area,
            bend: bend / area,
        }
    }
}

//! The edges of the scene's graph, and the features that tell whether their ends are of one object.

use geons_shapes::OrientedPoint;
use geons_surface::statistics::spread;
use glam::Vec3;
use rayon::prelude::*;

use super::border::Contact;
use super::contacts::Contacts;
use super::link_features::{EndFeatures, LinkFeatures, Overlap, SpaceShares};
use super::part::Part;
use super::visibility::{Visibility, VisibilityMap};
use crate::scale::Scale;

/// Points of each part that a link is measured on.
const POINTS: usize = 24;
/// In units: the widest gap that an occluder may leave in one surface.
const WIDEST_BREAK: f32 = 3.0;
/// The same between any two parts of an object.
const WIDEST_GAP: f32 = 1.8;

/// Two parts that lie near each other.
#[derive(Clone, Debug)]
pub struct Link {
    /// The larger part first.
    pub ends: [usize; 2],
    /// Of no length unless they touch.
    pub contact: Contact,
    /// Between their nearest points; zero if they touch.
    pub gap: f32,
    /// The share of each one's points that lie outside the other's tangent planes: none on a convex object.
    pub concavity: [f32; 2],
    /// All that is known of the pair, for the boosted trees that judge it.
    pub features: LinkFeatures,
}

pub(super) fn link(parts: &[Part], contacts: &Contacts, visibility: &Visibility, up: Vec3, scale: Scale) -> Vec<Link> {
    let points: Vec<Vec<OrientedPoint>> =
        parts.iter().map(|part| spread(&part.points, POINTS).copied().collect()).collect();
    let mut by_x: Vec<usize> = (0..parts.len()).collect();
    let start = |part: usize| parts[part].center.x - parts[part].radius;
    by_x.sort_by(|&a, &b| start(a).total_cmp(&start(b)));
    let links_after = |(rank, &first): (usize, &usize)| {
        let end = parts[first].center.x + parts[first].radius + WIDEST_BREAK * scale.unit;
        let points = &points;
        by_x[rank + 1..].iter().take_while(move |&&second| start(second) < end).filter_map(move |&second| {
            let ends = if parts[first].area >= parts[second].area { [first, second] } else { [second, first] };
            let contact = contacts.get(&[first.min(second), first.max(second)]).copied().unwrap_or_default();
            let pair =
                Pair { parts: ends.map(|end| &parts[end]), points: ends.map(|end| &points[end][..]), unit: scale.unit };
            pair.link(ends, contact, visibility.of_part(ends[0]), up, scale.largest)
        })
    };
    by_x.par_iter().enumerate().flat_map_iter(links_after).collect()
}

struct Pair<'a> {
    parts: [&'a Part; 2],
    points: [&'a [OrientedPoint]; 2],
    unit: f32,
}

impl Pair<'_> {
    fn link(
        &self,
        ends: [usize; 2],
        contact: Contact,
        visibility: Option<&VisibilityMap>,
        up: Vec3,
        largest: f32,
    ) -> Option<Link> {
        let ([a, b], unit) = (self.parts, self.unit);
        // A small segment far from a part says nothing of it.
        let carries_on = a
            .primitive
            .is_some_and(|primitive| primitive.distance(b.points[b.points.len() / 2].position).abs() < 0.1 * unit)
            && a.direction.dot(b.direction).abs() > 0.97;
        let widest = (if carries_on { WIDEST_BREAK } else { WIDEST_GAP } * unit).min(2.5 * b.area.sqrt() + 0.2 * unit);
        let offset = b.center - a.center;
        if contact.length == 0.0 && offset.length() > (a.radius + b.radius + widest).min(largest) {
            return None;
        }
        let (mut nearest, mut least, mut outside) = ([a.center, b.center], f32::INFINITY, [0; 2]);
        for p in self.points[0] {
            for q in self.points[1] {
                let (chord, margin) = (q.position - p.position, 0.08 * unit);
                let squared = chord.length_squared();
                let is_above = |height: f32| height > margin && height * height > 0.04 * squared;
                outside[0] += usize::from(is_above(p.normal.dot(chord)));
                outside[1] += usize::from(is_above(-q.normal.dot(chord)));
                if squared < least {
                    (nearest, least) = ([p.position, q.position], squared);
                }
            }
        }
        // Twice more, on all of one part's points and then of the other's.
        for side in [0, 1] {
            let distance = |point: &Vec3| point.distance_squared(nearest[1 - side]);
            let positions = self.parts[side].points.iter().map(|point| point.position);
            nearest[side] = positions.min_by(|p, q| distance(p).total_cmp(&distance(q)))?;
        }
        let gap = if contact.length > 0.0 { 0.0 } else { nearest[0].distance(nearest[1]) };
        if gap > widest {
            return None;
        }
        let concavity = outside.map(|count| count as f32 / (self.points[0].len() * self.points[1].len()) as f32);

        // Faces of one solid end together along the edge that they share; so do the walls of one vessel.
        let along_crease =
            a.direction.cross(b.direction).try_normalize().filter(|_| a.direction.dot(b.direction).abs() < 0.9);
        let across_gap = a.direction.cross(nearest[1] - nearest[0] + offset).normalize_or(a.lengthwise);
        let [across_gap_shares, between_parts] = self.what_lies_between(nearest, visibility);
        let features = LinkFeatures {
            gap: gap / unit,
            distance: offset.length() / unit,
            area_ratio: b.area / a.area,
            concavity,
            contact_length: contact.length / unit,
            contact_shares: [b, a].map(|part| contact.length / part.extents[0]),
            fold: contact.fold,
            step: contact.step / unit,
            direction_cosine: a.direction.dot(b.direction).abs(),
            normal_cosine: a.mean_normal.dot(b.mean_normal),
            lengthwise_cosine: a.lengthwise.dot(b.lengthwise).abs(),
            rise: offset.dot(up) / unit,
            level_distance: offset.reject_from_normalized(up).length() / unit,
            ends: [0, 1].map(|side| self.features_of(side, up)),
            overlaps: [along_crease.unwrap_or(across_gap), a.lengthwise, a.direction.cross(a.lengthwise), up]
                .map(|direction| self.overlap(direction)),
            across_gap: across_gap_shares,
            between_parts,
        };
        Some(Link { ends, contact, gap, concavity, features })
    }

    /// One part's own shape, and how the other lies to its primitive.
    fn features_of(&self, side: usize, up: Vec3) -> EndFeatures {
        let (part, others, unit) = (self.parts[side], self.points[1 - side], self.unit);
        let height = |point: Vec3| match part.primitive {
            Some(primitive) => {
                primitive.distance(point)
                    * primitive.probe(part.points[0].position).1.dot(part.points[0].normal).signum()
            }
            None => (point - part.center).dot(part.mean_normal),
        };
        let heights = others.iter().map(|point| height(point.position) / unit);
        let (low, high, sum) =
            heights.fold((f32::MAX, f32::MIN, 0.0), |(low, high, sum), h| (low.min(h), high.max(h), sum + h.abs()));
        EndFeatures {
            area: part.area / (unit * unit),
            length: part.extents[0] / unit,
            width: part.extents[1] / unit,
            fill: part.area / (part.extents[0] * part.extents[1]),
            scatter: part.scatter,
            bend: part.bends[0] + part.bends[1],
            normal_up: part.mean_normal.dot(up),
            direction_up: part.direction.dot(up).abs(),
            hidden_rim: part.rim.hidden / part.area.sqrt(),
            unread_rim: part.rim.unread / part.area.sqrt(),
            supported_rim: part.rim.on_support.length / part.area.sqrt(),
            other_heights: [low, high],
            other_distance: sum / others.len() as f32,
            resolution: [part.noise / unit, part.spacing / unit],
        }
    }

    /// How the parts' spans along `direction` agree.
    fn overlap(&self, direction: Vec3) -> Overlap {
        let [a, b] = self.parts.map(|part| {
            let along = spread(&part.points, 64).map(|point| point.position.dot(direction) / self.unit);
            along.fold([f32::MAX, f32::MIN], |[low, high], at| [low.min(at), high.max(at)])
        });
        let union = a[1].max(b[1]) - a[0].min(b[0]);
        Overlap { shared: (a[1].min(b[1]) - a[0].max(b[0])) / (union + 0.05), excess: union - (a[1] - a[0]), union }
    }

    /// The shares of free and of hidden space across the gap, and between the parts at large.
    fn what_lies_between(&self, nearest: [Vec3; 2], visibility: Option<&VisibilityMap>) -> [SpaceShares; 2] {
        let Some(visibility) = visibility else { return [SpaceShares { free: -1.0, hidden: -1.0 }; 2] };
        let shares = |points: &mut dyn ExactSizeIterator<Item = Vec3>| {
            let (each, margin) = (1.0 / points.len() as f32, 0.15 * self.unit);
            points.map(|point| visibility.clearance(point)).fold([0.0; 2], |[free, hidden], clearance| {
                [free + each * f32::from(clearance > margin), hidden + each * f32::from(clearance < -margin)]
            })
        };
        let across = shares(&mut (1..8).map(|step| nearest[0].lerp(nearest[1], step as f32 / 8.0)));
        let [a, b] = self.points;
        let at_large = shares(&mut (0..32).map(|i| a[i % a.len()].position.midpoint(b[7 * i % b.len()].position)));
        [across, at_large].map(|[free, hidden]| SpaceShares { free, hidden })
    }
}

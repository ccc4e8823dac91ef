//! A scene and its graph, and the steps that make them.

use std::collections::BTreeSet;

use geons_error::Result;
use geons_scan::Scan;
use geons_surface::{Cancelled, Control, Surface};
use glam::Vec3;
use rayon::prelude::*;

use super::gravity::up_direction;
use super::links::{Link, link};
use super::part::Part;
use super::segments::{NO_PART, Segments};
use super::supports::Support;
use super::views::ExactScene;
use super::visibility::{Visibility, VisibilityMap};
use crate::options::FindOptions;
use crate::room::Room;
use crate::scale::Scale;

/// What may be objects in a scan. It holds a few points of each part, and not the scan.
#[derive(Clone, Debug, Default)]
pub struct SceneGraph {
    /// Its nodes. The supports are not among them.
    pub parts: Vec<Part>,
    /// One for each two parts that lie near enough to be of one object.
    pub links: Vec<Link>,
    /// For each part, the indices of its links.
    pub links_of: Vec<Vec<usize>>,
    /// Tables, floors and walls.
    pub supports: Vec<Support>,
    /// Against gravity; zero where nothing shows it.
    pub up: Vec3,
    /// As in [`Scale`].
    pub unit: f32,
    /// As in [`Scale`].
    pub largest: f32,
}

/// A [`SceneGraph`] with the scan that it was made from.
#[derive(Clone, Debug)]
pub struct Scene {
    /// Its parts, links and supports.
    pub graph: SceneGraph,
    /// The thinned scan.
    pub surface: Surface,
    /// For each sample, an index into the graph's parts or [`NO_PART`].
    pub part_of: Vec<u32>,
    /// The scan at the scale of furniture, if that is searched.
    pub room: Option<Room>,
    pub(crate) visibility: Visibility,
    /// The scan as depth maps, if exact parts are searched for.
    pub(crate) exact: Option<ExactScene>,
}

impl Scene {
    /// The scene of parts alone: thins `scan`, breaks it into parts, sets the supports aside and links the rest.
    pub fn new(scan: &Scan, scale: Scale, options: &FindOptions, control: &Control) -> Result<Self, Cancelled> {
        Self::in_room(scan, scale, None, options, control)
    }

    /// The same beside the scan's `room`, if it has one.
    pub(crate) fn in_room(
        scan: &Scan,
        scale: Scale,
        room: Option<Room>,
        options: &FindOptions,
        control: &Control,
    ) -> Result<Self, Cancelled> {
        let segments = Segments::new(scan, scale.voxel, options.seed, control)?;
        control.report("making the graph", 0, 1)?;
        Ok(Self::with_room(segments, scale, options.unit_up(), room))
    }

    pub(crate) fn of_segments(segments: Segments, scale: Scale, up: Option<Vec3>) -> Self {
        Self::with_room(segments, scale, up, None)
    }

    fn with_room(mut segments: Segments, scale: Scale, up: Option<Vec3>, room: Option<Room>) -> Self {
        let mut supports = segments.take_supports(scale);
        // The supports are the finer guide to how small objects stand, but in a room they may take a wall for the
        // floor.
        let of_room = room.as_ref().and_then(Room::sure_up);
        let of_supports =
            || up_direction(&supports, &segments, scale).filter(|own| of_room.is_none_or(|up| up.dot(*own) > 0.95));
        let up = up.or_else(of_supports).or(of_room).unwrap_or_default();
        if !segments.surface.oriented {
            let level = supports.iter_mut().filter(|support| support.plane.normal.dot(up) < -0.9);
            level.for_each(|support| support.plane.normal = -support.plane.normal);
        }
        segments.orient(up);
        segments.cut_at_seams(scale.unit);
        let (contacts, mut parts) = rayon::join(|| segments.contacts(), || segments.parts());
        let visibility = Visibility::new(&segments.surface, segments.viewpoint, &segments.views, &parts);
        let usual =
            [segments.surface.typical(|sample| sample.noise), segments.surface.typical(|sample| sample.spacing())];
        parts.par_iter_mut().enumerate().for_each(|(index, part)| {
            part.blur = [part.noise / usual[0], part.spacing / usual[1]];
            part.rim = segments.rim_of(index, &contacts, visibility.of_part(index), scale.unit);
        });

        let links = link(&parts, &contacts, &visibility, up, scale);
        let mut links_of = vec![Vec::new(); parts.len()];
        links.iter().enumerate().for_each(|(index, link)| link.ends.iter().for_each(|&end| links_of[end].push(index)));
        let graph = SceneGraph { parts, links, links_of, supports, up, unit: scale.unit, largest: scale.largest };
        let part_of =
            segments.labels.iter().map(|&label| if label < graph.parts.len() as u32 { label } else { NO_PART });
        Self { part_of: part_of.collect(), graph, surface: segments.surface, room, visibility, exact: None }
    }

    /// With no parts, since no small object is searched for.
    pub(crate) fn of_room(room: Option<Room>, scan: &Scan) -> Self {
        let surface = room.as_ref().map_or_else(|| Room::thinned(scan), |room| room.surface.clone());
        Self {
            graph: SceneGraph::default(),
            part_of: vec![NO_PART; surface.samples.len()],
            surface,
            room,
            visibility: Visibility::default(),
            exact: None,
        }
    }

    /// The map that a group of parts is judged in: its largest part's.
    pub(crate) fn visibility_of(&self, group: &[usize]) -> Option<&VisibilityMap> {
        let area = |part: &&usize| self.graph.parts[**part].area.to_bits();
        self.visibility.of_part(*group.iter().max_by_key(area)?)
    }

    /// Against gravity, if anything shows it.
    pub fn up(&self) -> Option<Vec3> {
        let of_parts = self.graph.up.try_normalize();
        // One view bends what is far, so there the table under the objects is the better guide.
        let of_whole_room = self.room.as_ref().filter(|room| room.eye.is_none()).and_then(Room::sure_up);
        of_whole_room.or(of_parts).or(self.room.as_ref().map(|room| room.up))
    }
}

impl SceneGraph {
    /// The parts with these indices.
    pub fn parts_of<'a>(&'a self, group: &'a [usize]) -> impl Iterator<Item = &'a Part> + Clone {
        group.iter().map(|&part| &self.parts[part])
    }

    /// Of a group of parts, in units squared.
    pub fn area_of(&self, group: &[usize]) -> f32 {
        self.parts_of(group).map(|part| part.area / self.unit.powi(2)).sum()
    }

    /// The nearest level support under `point`.
    pub fn support_under(&self, point: Vec3) -> Option<&Support> {
        let level = self.supports.iter().filter(|support| support.plane.normal.dot(self.up) > 0.9);
        let under =
            level.filter_map(|support| Some((support.height_of(point).filter(|&height| height > 0.0)?, support)));
        under.min_by(|a, b| a.0.total_cmp(&b.0)).map(|nearest| nearest.1)
    }

    /// The parts that are linked to a `group` but not in it, ascending.
    pub fn parts_beside(&self, group: &[usize]) -> Vec<&Part> {
        let linked: BTreeSet<usize> =
            group.iter().flat_map(|&part| self.neighbours(part)).map(|(other, _)| other).collect();
        linked.into_iter().filter(|other| !group.contains(other)).map(|other| &self.parts[other]).collect()
    }

    /// The parts linked to `part`, each with the link's index.
    pub fn neighbours(&self, part: usize) -> impl Iterator<Item = (usize, usize)> {
        self.links_of[part].iter().map(move |&link| (self.links[link].ends[0] + self.links[link].ends[1] - part, link))
    }
}

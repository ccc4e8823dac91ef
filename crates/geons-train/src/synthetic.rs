//! A scene whose truth is known, and what the grouping learns from it.

use geons_detect::grouping::{Affinities, Group, Grouper};
use geons_detect::{FindOptions, Scale, Scene};
use geons_error::Result;
use geons_io::Scan;
use geons_learn::{BoostedTrees, Features, Row};
use geons_surface::{Cancelled, Control};
use rayon::prelude::*;

use crate::cast::Role;

/// The search's first stage, with its truth.
pub(crate) struct SyntheticScene {
    pub scene: Scene,
    /// Of each object.
    pub roles: Vec<Role>,
    /// For each object, the area that was seen of it.
    seen: Vec<f32>,
    /// For each part, its area on each object.
    shares: Vec<Vec<f32>>,
    /// What a group that is no object is.
    pub rest: Role,
}

impl SyntheticScene {
    /// `labels` give the object of each of the scan's points.
    pub fn new(scene: Scene, roles: Vec<Role>, labels: &[i32]) -> Self {
        let (mut seen, mut shares) = (vec![0.0; roles.len()], vec![vec![0.0; roles.len()]; scene.graph.parts.len()]);
        for (index, (sample, &part)) in scene.surface.samples.iter().zip(&scene.part_of).enumerate() {
            if let Ok(object) = usize::try_from(labels[scene.surface.source_of(index)]) {
                seen[object] += sample.area();
                shares.get_mut(part as usize).into_iter().for_each(|shares| shares[object] += sample.area());
            }
        }
        Self { scene, roles, seen, shares, rest: Role::Nothing }
    }

    /// Of a user's scan that holds nothing of any category.
    pub fn of_background(scan: &Scan, scale: Scale, seed: u64, control: &Control) -> Result<Self, Cancelled> {
        let scene = Scene::new(scan, scale, &FindOptions { seed, ..FindOptions::default() }, control)?;
        let shares = vec![Vec::new(); scene.graph.parts.len()];
        Ok(Self { scene, roles: Vec::new(), seen: Vec::new(), shares, rest: Role::Background }.lightened())
    }

    /// Without the samples, which only poses need, so that many fit in memory.
    pub fn lightened(mut self) -> Self {
        (self.scene.surface, self.scene.part_of) = Default::default();
        self
    }

    /// The object that `group` overlaps best, the intersection over the union, and the share of the group that is on
    /// it.
    pub fn best_match(&self, group: &[usize]) -> Option<(usize, f32, f32)> {
        let area: f32 = self.scene.graph.parts_of(group).map(|part| part.area).sum();
        let overlaps = self.seen.iter().enumerate().map(|(object, seen)| {
            let shared: f32 = group.iter().map(|&part| self.shares[part][object]).sum();
            (object, shared / (area + seen - shared), shared / area)
        });
        overlaps.max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Each link, with the chance that a point of one end and a point of the other are on one object.
    fn link_rows(&self) -> impl Iterator<Item = Row> {
        self.scene.graph.links.iter().enumerate().filter_map(|(index, link)| {
            let [a, b] = link.ends.map(|end| &self.scene.graph.parts[end]);
            let together =
                self.shares[link.ends[0]].iter().zip(&self.shares[link.ends[1]]).map(|(a, b)| a * b).sum::<f32>()
                    / (a.area * b.area);
            // Most links are far and plainly apart; one in four stands for them.
            let stands_for = if together < 0.1 && link.gap > 0.3 * self.scene.graph.unit { 4 } else { 1 };
            let weight = stands_for as f32 * (b.area.sqrt() / self.scene.graph.unit).min(1.5);
            (index % stands_for == 0).then(|| Row {
                features: link.features.to_vector(),
                target: (1.15 * together).min(1.0),
                weight,
            })
        })
    }

    /// Each proposal that the `links` give, with how much of a whole object it is.
    fn group_rows(&self, links: &BoostedTrees) -> Vec<Row> {
        let affinities = Affinities::new(&self.scene.graph, links);
        let row = |group: &Group| {
            let overlap = self.best_match(group).map_or(0.0, |(_, overlap, _)| overlap);
            let features = affinities.features(group);
            Row {
                weight: features.area.sqrt().min(1.5),
                features: features.to_vector(),
                target: ((overlap - 0.42) / 0.45).clamp(0.0, 1.0),
            }
        };
        affinities.proposals().iter().map(row).collect()
    }
}

/// `grouper` with this many more `trees` in each of its two sets, which correct its errors on `scenes`.
pub(crate) fn boosted(grouper: Grouper, scenes: &[SyntheticScene], trees: usize, seed: u64) -> Result<Grouper> {
    let rows: Vec<Row> = scenes.par_iter().flat_map_iter(SyntheticScene::link_rows).collect();
    let links = grouper.links.boosted(&rows, trees, seed)?;
    let rows: Vec<Row> = scenes.par_iter().flat_map_iter(|scene| scene.group_rows(&links)).collect();
    Ok(Grouper { groups: grouper.groups.boosted(&rows, trees, seed)?, links })
}

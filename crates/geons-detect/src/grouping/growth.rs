//! Algorithm 1 of *Learning 3D Object Recognition Using Graphs Based on Primitive Shapes*: grow a group from a good
//! seed for as long as its category's probability rises.

use geons_learn::{GraphSet, Kernel};

use super::affinities::Group;
use crate::method::Method;
use crate::scene::{Part, SceneGraph};

/// In units: the widest gap between parts that are near, with affinities and without. The first is about four
/// spacings of the samples. With no clustering beside it, growth must also cross what an overhang hides.
const NEAR: [f32; 2] = [0.3, 0.7];
/// Parts round a seed that its goodness is measured among.
const SURROUNDINGS: usize = 6;
/// Parts that one growth tries: with affinities to lead it, and without.
const TRIES: [usize; 2] = [6, 32];
/// Seeds that one scene tries where it takes only a few, for each so many parts of it.
const PARTS_A_SEED: usize = 16;

/// Growth among some of a scene's parts.
pub(crate) struct Growth<'a> {
    pub scene: &'a SceneGraph,
    /// For each part, whether it may be taken.
    pub free: &'a [bool],
    /// For each link, the probability that its ends are of one object. The papers know of none.
    pub affinities: Option<&'a [f32]>,
}

impl Growth<'_> {
    /// The free parts, the best first. A node's goodness counts the walks from it that it shares with the closest of
    /// `examples`. With affinities, small segments and lone parts are left out, since clustering has proposed those.
    pub fn seeds(&self, method: Method, kernel: &Kernel, examples: &GraphSet) -> Vec<usize> {
        let scene = self.scene;
        let is_worth_it =
            |part: usize| scene.parts[part].area > 0.3 * scene.unit.powi(2) && self.next(&[part], &[part]).is_some();
        let free = (0..self.free.len()).filter(|&part| self.free[part]);
        let mut seeds: Vec<usize> = free.filter(|&part| self.affinities.is_none() || is_worth_it(part)).collect();
        seeds.sort_by(|&a, &b| scene.parts[b].area.total_cmp(&scene.parts[a].area));
        let mut goodness = vec![None; self.free.len()];
        for &part in &seeds {
            if goodness[part].is_some() {
                continue;
            }
            let mut around = vec![part];
            while let Some(next) = self.next(&around, &around).filter(|_| around.len() < SURROUNDINGS) {
                around.push(next);
            }
            let parts: Vec<&Part> = scene.parts_of(&around).collect();
            let graph = method.nodes_and_edges(&parts, parts.iter().map(|part| part.area).sum(), scene.unit);
            for (&part, own) in around.iter().zip(kernel.goodness(&graph, examples)) {
                goodness[part].get_or_insert(own);
            }
        }
        seeds.sort_by(|&a, &b| goodness[b].unwrap_or(0.0).total_cmp(&goodness[a].unwrap_or(0.0)));
        seeds
    }

    /// The first of `seeds`, but none that is tied to an earlier one: it would mostly grow into the same group.
    pub fn few_of(&self, seeds: Vec<usize>) -> Vec<usize> {
        let mut few: Vec<usize> = Vec::new();
        for seed in seeds {
            let is_tied = |(other, link): (usize, usize)| few.contains(&other) && self.affinity(link) > 0.5;
            let is_wanted = few.len() <= self.free.len() / PARTS_A_SEED && !self.scene.neighbours(seed).any(is_tied);
            few.extend(is_wanted.then_some(seed));
        }
        few
    }

    /// The group that `seed` grows into, and its `probability`. Each near part is tried once.
    pub fn grow(&self, seed: usize, probability: impl Fn(&[usize]) -> f32) -> (Group, f32) {
        let tries = TRIES[usize::from(self.affinities.is_none())];
        let (mut group, mut tried, mut best) = (vec![seed], vec![seed], probability(&[seed]));
        while let Some(next) = self.next(&group, &tried).filter(|_| tried.len() <= tries) {
            tried.push(next);
            let mut larger = [&group[..], &[next]].concat();
            larger.sort_unstable();
            let raised = probability(&larger);
            if raised > best {
                (group, best) = (larger, raised);
            }
        }
        (group, best)
    }

    /// Of the parts near `group` that have not been `tried`, the largest and likeliest to belong.
    fn next(&self, group: &[usize], tried: &[usize]) -> Option<usize> {
        let (scene, near) = (self.scene, NEAR[usize::from(self.affinities.is_none())]);
        let links = group.iter().flat_map(|&part| scene.neighbours(part)).filter(|&(other, link)| {
            self.free[other] && !tried.contains(&other) && scene.links[link].gap < near * scene.unit
        });
        let appeal = |&(other, link): &(usize, usize)| (self.affinity(link) + 0.05) * scene.parts[other].area.sqrt();
        links.max_by(|a, b| appeal(a).total_cmp(&appeal(b))).map(|(other, _)| other)
    }

    fn affinity(&self, link: usize) -> f32 {
        self.affinities.map_or(0.0, |affinities| affinities[link])
    }
}

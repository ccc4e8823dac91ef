//! Algorithm 1 of *Learning 3D Object Recognition Using Graphs Based on Primitive Shapes*: grow a group from a good
//! seed for as long as its category's probability rises.

use geons_learn::{GraphSet, Kernel};

use super::affinities::Group;
use crate::method::Method;
use crate::scene::{Part, SceneGraph};

/// Parts round a seed that its goodness is measured among.
const SURROUNDINGS: usize = 6;

/// In units: the widest gap between parts that are near. Growth must cross what an overhang hides.
const NEAR: f32 = 0.7;
/// Parts that one growth tries.
const TRIES: usize = 32;

/// Growth among a scene's parts.
pub(crate) struct Growth<'a> {
    pub scene: &'a SceneGraph,
}

impl Growth<'_> {
    /// The parts, the best first. A node's goodness counts the walks from it that it shares with the closest of
    /// `examples`.
    pub fn seeds(&self, method: Method, kernel: &Kernel, examples: &GraphSet) -> Vec<usize> {
        let scene = self.scene;
        let mut seeds: Vec<usize> = (0..scene.parts.len()).collect();
        seeds.sort_by(|&a, &b| scene.parts[b].area.total_cmp(&scene.parts[a].area));
        let mut goodness = vec![None; seeds.len()];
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

    /// The group that `seed` grows into, and its `probability`. Each near part is tried once.
    pub fn grow(&self, seed: usize, probability: impl Fn(&[usize]) -> f32) -> (Group, f32) {
        let (mut group, mut tried, mut best) = (vec![seed], vec![seed], probability(&[seed]));
        while let Some(next) = self.next(&group, &tried).filter(|_| tried.len() <= TRIES) {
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

    /// Of the parts near `group` that have not been `tried`, the largest.
    fn next(&self, group: &[usize], tried: &[usize]) -> Option<usize> {
        let scene = self.scene;
        let links = group
            .iter()
            .flat_map(|&part| scene.neighbours(part))
            .filter(|&(other, link)| !tried.contains(&other) && scene.links[link].gap < NEAR * scene.unit);

        links.max_by(|a, b| scene.parts[a.0].area.total_cmp(&scene.parts[b.0].area)).map(|(other, _)| other)
    }
}

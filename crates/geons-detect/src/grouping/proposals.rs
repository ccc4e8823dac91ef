//! Groups that may be objects: every cluster on the way from single parts to whole heaps.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use fastrand::Rng;
use geons_surface::Draw;

use super::affinities::{Affinities, Group};

/// Clusterings of one scene. Past the first two, the affinities are shaken so that close calls go both ways.
const RUNS: usize = 6;
/// In diagonals of the largest example: the centres of a cluster's parts lie no farther apart.
const WIDEST: f32 = 1.5;
/// Clusters are not joined below this affinity.
const LEAST_AFFINITY: f32 = 0.04;

/// All the links between two clusters.
#[derive(Clone, Copy, Default)]
struct Bond {
    strongest: f32,
    /// Their affinities' weighted sum, and the sum of the weights.
    sum: f32,
    weight: f32,
}

impl Bond {
    /// Between the mean affinity and the strongest, by `boldness` from 0 to 1.
    fn strength(&self, boldness: f32) -> f32 {
        boldness * self.strongest + (1.0 - boldness) * self.sum / self.weight
    }
}

impl Affinities<'_> {
    /// None is much wider than the largest example.
    pub fn proposals(&self) -> Vec<Group> {
        let largest = WIDEST * self.scene.largest;
        let mut groups: BTreeSet<Group> = (0..self.scene.parts.len()).map(|part| vec![part]).collect();
        let mut rng = Rng::with_seed(0);
        for run in 0..RUNS {
            let shake = if run < 2 { 0.0 } else { 1.2 };
            let shaken = self.of_link.iter().map(|&p| p / (p + (1.0 - p) * (shake * rng.normal()).exp()));
            self.cluster(shaken, [0.0, 0.8, 0.3][run % 3], largest, &mut groups);
        }
        groups.into_iter().collect()
    }

    fn cluster(
        &self,
        affinities: impl Iterator<Item = f32>,
        boldness: f32,
        largest: f32,
        groups: &mut BTreeSet<Group>,
    ) {
        let parts = &self.scene.parts;
        let mut members: Vec<Group> = (0..parts.len()).map(|part| vec![part]).collect();
        let mut bonds = vec![BTreeMap::<usize, Bond>::new(); parts.len()];
        // The bits of floats above zero sort as the floats do.
        let mut queue = BinaryHeap::new();
        for (link, affinity) in self.scene.links.iter().zip(affinities) {
            let [a, b] = link.ends;
            let weight = (parts[a].area * parts[b].area).sqrt()
                / self.scene.unit.powi(2)
                / (1.0 + 4.0 * link.gap / self.scene.unit);
            let bond = Bond { strongest: affinity, sum: affinity * weight, weight };
            bonds[a].insert(b, bond);
            bonds[b].insert(a, bond);
            queue.extend((affinity > LEAST_AFFINITY).then_some((bond.strength(boldness).to_bits(), a, b)));
        }
        while let Some((strength, a, b)) = queue.pop() {
            let is_current = bonds[a].get(&b).is_some_and(|bond| bond.strength(boldness).to_bits() == strength);
            let is_far = |&first: &usize| {
                members[b].iter().any(|&second| parts[first].center.distance(parts[second].center) > largest)
            };
            if !is_current || members[a].iter().any(is_far) {
                continue;
            }
            let joined = std::mem::take(&mut members[b]);
            members[a].extend(joined);
            members[a].sort_unstable();
            groups.insert(members[a].clone());
            bonds[a].remove(&b);
            for (other, added) in std::mem::take(&mut bonds[b]).into_iter().filter(|(other, _)| *other != a) {
                let Bond { strongest, sum, weight } = bonds[a].get(&other).copied().unwrap_or_default();
                let bond = Bond {
                    strongest: strongest.max(added.strongest),
                    sum: sum + added.sum,
                    weight: weight + added.weight,
                };
                bonds[other].remove(&b);
                bonds[other].insert(a, bond);
                bonds[a].insert(other, bond);
                queue.extend((bond.strength(boldness) > LEAST_AFFINITY).then_some((
                    bond.strength(boldness).to_bits(),
                    a,
                    other,
                )));
            }
        }
    }
}

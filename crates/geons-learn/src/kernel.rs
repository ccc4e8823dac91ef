//! The walk kernel of *Learning 3D Object Recognition Using Graphs Based on Primitive Shapes*.
//!
//! K = Σₖ w(k)·sᵀAᵏs on the product of two graphs: s compares their nodes, and A[(i,j),(k,l)] compares edge ik of one
//! with edge jl of the other.

use fearless_simd::{Level, dispatch, prelude::*};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::walk::{LANES, Pack, Product, decay};
use crate::{Gram, Graph};

/// How two values of a node's feature are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Difference {
    /// |a − b|
    Absolute,
    /// |a − b| / (a + b) of values that are not negative, with 0/0 as 0.
    Relative,
}

/// What the sum over the walks is divided by.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Normalisation {
    /// √(K(a,a)·K(b,b)), so that each graph is 1 with itself.
    Cosine,
    /// (m·n)^power · divisor, for graphs of m and n nodes.
    Size {
        /// ε of *Learning Shape Matching for Augmented Reality*.
        power: f32,
        /// `None` is 1, until [`Kernel::fitted_to`] makes it the mean K(a,a) of the training set.
        divisor: Option<f32>,
    },
}

/// A kernel between [`Graph`]s.
///
/// Two nodes, or two edges, compare as the product of their weights and exp(−Σ rate·difference).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Kernel {
    /// One for each feature of a node.
    pub node_rates: Vec<f32>,
    /// Edges are always compared by their absolute differences.
    pub node_difference: Difference,
    /// One for each feature of an edge.
    pub edge_rates: Vec<f32>,
    /// Two edges also decay by this times the mean of their first features, so that long ones count less.
    pub length_rate: f32,
    /// w(k) for walks of length 0, 1 and so on.
    pub walk_weights: Vec<f32>,
    /// Of the walk kernel.
    pub normalisation: Normalisation,
    /// The normalised walk kernel K becomes floor + (1 − floor)·K, so that it cannot overrule the summaries.
    pub walk_floor: f32,
    /// The result is multiplied by exp(−rate·Σ (a − b)²) over the two summaries.
    pub summary_rate: f32,
}

/// Graphs laid out to be compared with one other graph at a time.
#[derive(Clone, Debug, Default)]
pub struct GraphSet {
    packs: Vec<Pack>,
    /// What each graph divides the sum over the walks by.
    norms: Vec<f32>,
    summaries: Vec<Vec<u8>>,
}

impl Kernel {
    /// Whether `graph` has as many numbers as whole nodes and their edges need.
    pub fn accepts(&self, graph: &Graph) -> bool {
        let count = self.node_count(graph);
        graph.nodes.len() == count * (self.node_rates.len() + 1)
            && graph.edges.len() == count * count.saturating_sub(1) / 2 * (self.edge_rates.len() + 1)
    }

    /// How many nodes `graph` has.
    pub fn node_count(&self, graph: &Graph) -> usize {
        graph.nodes.len() / (self.node_rates.len() + 1)
    }

    /// The same with the divisor that its [`Normalisation`] left open.
    pub fn fitted_to(mut self, graphs: &[&Graph]) -> Self {
        if let Normalisation::Size { power, divisor: None } = self.normalisation {
            let mut product = Product::default();
            let own = |graph: &&Graph| self.with_itself(graph, &mut product) / self.norm(graph, || 0.0).powi(2);
            let mean = graphs.iter().map(own).sum::<f32>() / graphs.len() as f32;
            self.normalisation = Normalisation::Size { power, divisor: Some(if mean > 0.0 { mean } else { 1.0 }) };
        }
        self
    }

    /// Lays out graphs that the kernel [accepts](Self::accepts).
    pub fn prepare(&self, graphs: &[&Graph]) -> GraphSet {
        let mut by_size: Vec<usize> = (0..graphs.len()).collect();
        by_size.sort_by_key(|&index| graphs[index].nodes.len());
        // On this thread alone: callers fill a lock with the result, and a thread that waited would ask for it again.
        let mut product = Product::default();
        let norm = |graph: &&Graph| self.norm(graph, || self.with_itself(graph, &mut product));
        GraphSet {
            packs: by_size.chunks(LANES).map(|indices| Pack::new(graphs, indices)).collect(),
            norms: graphs.iter().map(norm).collect(),
            summaries: graphs.iter().map(|graph| graph.summary.clone()).collect(),
        }
    }

    /// The kernel between `graph` and each of `set`.
    pub fn row(&self, graph: &Graph, set: &GraphSet) -> Vec<f32> {
        let mut product = Product::default();
        let norm = self.norm(graph, || self.with_itself(graph, &mut product));
        self.partial_row((graph, norm), set, set.packs.len(), &mut product)
    }

    /// The kernel between each two of `graphs`.
    pub fn gram(&self, graphs: &[&Graph]) -> Gram {
        let set = self.prepare(graphs);
        let mut pack_of = vec![0; graphs.len()];
        set.packs.iter().enumerate().for_each(|(at, pack)| pack.graphs.iter().for_each(|&graph| pack_of[graph] = at));
        // Each pair is worked out once, by the graph that comes later in the set.
        let row = |product: &mut Product, a: usize| {
            self.partial_row((graphs[a], set.norms[a]), &set, pack_of[a] + 1, product)
        };
        let rows: Vec<Vec<f32>> = (0..graphs.len()).into_par_iter().map_init(Product::default, row).collect();
        Gram::from_fn(graphs.len(), |a, b| if (pack_of[a], a) >= (pack_of[b], b) { rows[a][b] } else { rows[b][a] })
    }

    /// For each node i of `graph`, the walks that start there: Σⱼ (s ⊙ Σₖ w(k)·Aᵏs)ᵢⱼ against the graph of `set`
    /// that gives most, over that graph's norm.
    pub fn goodness(&self, graph: &Graph, set: &GraphSet) -> Vec<f32> {
        let mut product = Product::default();
        let mut goodness = vec![0.0f32; self.node_count(graph)];
        for pack in &set.packs {
            let by_node = dispatch!(Level::new(), simd => product.by_node(simd, self, graph, pack));
            for (best, lanes) in goodness.iter_mut().zip(by_node) {
                let sums = pack.graphs.iter().zip(lanes.0);
                *best = sums.map(|(&other, sum)| sum / set.norms[other]).fold(*best, f32::max);
            }
        }
        goodness
    }

    fn partial_row(
        &self,
        (graph, norm): (&Graph, f32),
        set: &GraphSet,
        packs: usize,
        product: &mut Product,
    ) -> Vec<f32> {
        let mut row = vec![0.0; set.norms.len()];
        for pack in &set.packs[..packs] {
            dispatch!(Level::new(), simd => {
                let mut distances = [0.0; LANES];
                for (distance, &other) in distances.iter_mut().zip(&pack.graphs) {
                    *distance = squared_distance(simd, &graph.summary, &set.summaries[other]) as f32 * self.summary_rate;
                }
                let summaries = decay(distances.simd_into(simd));
                let walks = if self.has_walks() { product.total(simd, self, graph, pack) } else { [0.0; LANES].simd_into(simd) };
                for (lane, &other) in pack.graphs.iter().enumerate() {
                    row[other] = self.floored(walks[lane] / (norm * set.norms[other])) * summaries[lane];
                }
            });
        }
        row
    }

    #[inline(always)]
    pub(crate) fn floored(&self, normalised: f32) -> f32 {
        self.walk_floor + (1.0 - self.walk_floor) * normalised
    }

    /// At a floor of 1 they do not count, and are not computed.
    fn has_walks(&self) -> bool {
        self.walk_floor < 1.0
    }

    /// One graph's factor of the normalisation.
    pub(crate) fn norm(&self, graph: &Graph, with_itself: impl FnOnce() -> f32) -> f32 {
        let norm = match self.normalisation {
            Normalisation::Cosine if !self.has_walks() => 1.0,
            Normalisation::Cosine => with_itself().sqrt(),
            Normalisation::Size { power, divisor } => {
                (self.node_count(graph) as f32).powf(power) * divisor.unwrap_or(1.0).sqrt()
            }
        };
        norm.max(1e-18)
    }

    fn with_itself(&self, graph: &Graph, product: &mut Product) -> f32 {
        dispatch!(Level::new(), simd => product.total(simd, self, graph, &Pack::new(&[graph], &[0])))[0]
    }
}

/// Integer sums have no order to keep, so the compiler vectorises this by itself.
#[inline(always)]
pub(crate) fn squared_distance<S: Simd>(_: S, a: &[u8], b: &[u8]) -> i32 {
    let differences = a.iter().zip(b).map(|(&a, &b)| i32::from(i16::from(a) - i16::from(b)));
    differences.fold(0, |sum: i32, difference| sum.wrapping_add(difference.wrapping_mul(difference)))
}

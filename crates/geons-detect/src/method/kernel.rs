//! Each method's graph of an object, and its kernel.

use geons_learn::{Difference, Graph, Kernel, Normalisation};

use super::choice::Method;
use super::hyperparameters::{Hyperparameter, Hyperparameters};
use super::{papers, standard, summary};
use crate::scene::{Part, SceneGraph, spread_over};

/// Points whose pairs describe a group of parts in a scene.
const POINTS_OF_A_GROUP: usize = 128;
/// Points whose pairs describe an object that is given alone.
pub(crate) const POINTS_OF_A_WHOLE: usize = 400;

impl Method {
    /// How many features a node has, after its weight.
    pub fn node_features(self) -> usize {
        if self == Self::Standard { standard::NODE_RATES.len() } else { papers::FEATURES }
    }

    /// The graph of an object that is made of `parts`, with pairs of about `points` points where the method has them.
    pub(crate) fn graph<'a>(self, parts: impl Iterator<Item = &'a Part> + Clone, unit: f32, points: usize) -> Graph {
        let mut largest: Vec<&Part> = parts.clone().collect();
        largest.sort_by(|a, b| b.area.total_cmp(&a.area));
        let area = largest.iter().map(|part| part.area).sum();
        if self != Self::Standard {
            largest.truncate(papers::MOST_NODES);
            return self.nodes_and_edges(&largest, area, unit);
        }
        let summary = summary::summary(&spread_over(parts, points), unit);
        Graph { summary, ..self.nodes_and_edges(standard::weighty(&largest), area, unit) }
    }

    /// The graph of a `group` of a scene's parts.
    pub fn graph_of(self, scene: &SceneGraph, group: &[usize]) -> Graph {
        self.graph(scene.parts_of(group), scene.unit, POINTS_OF_A_GROUP)
    }

    /// One node for each of `parts`, in their order, as parts of an object of this `area`.
    pub(crate) fn nodes_and_edges(self, parts: &[&Part], area: f32, unit: f32) -> Graph {
        let nodes = || parts.iter().map(|part| papers::Node::of(part, unit)).collect::<Vec<_>>();
        match self {
            Self::Standard => standard::nodes_and_edges(parts, area, unit),
            Self::PaperRecognition => papers::graph(&nodes(), papers::RECOGNITION_EDGE),
            Self::PaperMatching => papers::graph(&nodes(), papers::MATCHING_EDGE),
        }
    }
}

impl Hyperparameters {
    /// The kernel that they give.
    pub fn kernel(&self) -> Kernel {
        use Hyperparameter::*;
        let (node_rates, angle_rates, node_difference): (&[f32], &[f32], _) = match self.method {
            Method::Standard => (&standard::NODE_RATES, &standard::ANGLE_RATES, Difference::Absolute),
            _ => (&[1.0; papers::FEATURES], &[1.0], Difference::Relative),
        };
        let is_normalised = self[Normalise] > 0.0;
        // No step multiplies the walks by more than this, so one that is lost in an f32 even so is dropped.
        let fade = 2.0 * (papers::MOST_NODES as f32).ln() - self[Xi];
        let steps = (0..self[N] as usize).take_while(|&step| step as f32 * fade > f32::EPSILON.ln());
        let weights = [self[W0]].into_iter().chain(steps.map(|step| (-self[Xi] * step as f32).exp()));
        let first_weight = if is_normalised { 1.0 } else { (-self[Xi]).exp() };
        Kernel {
            node_rates: node_rates.iter().map(|rate| rate * self[Theta]).collect(),
            node_difference,
            edge_rates: [self[Delta]].into_iter().chain(angle_rates.iter().map(|rate| rate * self[Gamma])).collect(),
            length_rate: self[Mu],
            walk_weights: weights.map(|weight| weight * first_weight).collect(),
            normalisation: match self.method {
                Method::Standard | Method::PaperRecognition if is_normalised => Normalisation::Cosine,
                _ => Normalisation::Size { power: self[Epsilon], divisor: (!is_normalised).then_some(1.0) },
            },
            walk_floor: self[Floor],
            summary_rate: self[Pairs] / summary::FULL_SCALE.powi(2),
        }
    }
}

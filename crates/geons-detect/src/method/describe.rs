//! A scan as a graph, for those who bring their own learning.

use geons_error::{Error, Result};
use geons_learn::Graph;
use geons_scan::Scan;
use geons_surface::{Cancelled, Control, rms_radius};

use super::choice::Method;
use super::kernel::POINTS_OF_A_WHOLE;
use crate::scale::Scale;
use crate::scene::{Part, Segments};

/// The graph of one object.
#[derive(Clone, Debug)]
pub struct Description {
    /// Its nodes are the largest parts, the largest first.
    pub graph: Graph,
    /// For each of the scan's points, in its order: its node, or −1.
    pub labels: Vec<i32>,
}

impl Method {
    /// The graph of a scan that is one object, at a detector's `scale`.
    pub fn graph_of_object(
        self,
        object: &Scan,
        scale: Scale,
        seed: u64,
        control: &Control,
    ) -> Result<Graph, Cancelled> {
        let (parts, _) = Segments::of_object(object, scale.voxel, seed, control)?;
        Ok(self.graph(parts.iter(), scale.unit, POINTS_OF_A_WHOLE))
    }

    /// The graph of a scan that is one object. Lengths are measured in `unit`, which should be about the RMS radius of
    /// a usual object; by default in this one's own, which leaves the graph blind to size.
    pub fn describe(self, object: &Scan, unit: Option<f32>, seed: u64, control: &Control) -> Result<Description> {
        let radius = Some(rms_radius(object)).filter(|radius| radius.is_normal()).ok_or(Error::TooFewPoints)?;
        let unit = unit.unwrap_or(radius);
        if !(unit > 0.0 && unit.is_normal()) {
            return Err(Error::BadSetting("the unit must be a length above zero".into()));
        }
        let (parts, segments) = Segments::of_object(object, unit / Scale::VOXELS, seed, control)?;
        let graph = self.graph(parts.iter(), unit, POINTS_OF_A_WHOLE);
        let mut node_of = vec![-1; parts.len()];
        let mut largest: Vec<(usize, &Part)> = parts.iter().enumerate().collect();
        largest.sort_by(|a, b| b.1.area.total_cmp(&a.1.area));
        let nodes = graph.nodes.len() / (self.node_features() + 1);
        largest.iter().take(nodes).zip(0..).for_each(|(&(part, _), node)| node_of[part] = node);
        let label = |sample: usize| node_of.get(segments.labels[sample] as usize).copied().unwrap_or(-1);
        Ok(Description { graph, labels: segments.surface.labels_of_samples(label) })
    }
}

//! The `standard` method: the features that turn some parts into a graph, and the kernel's rates for them.
//!
//! The papers' features are fitted parameters, which swing with the kind that the detector happened to choose. These
//! are measured on the points.

use geons_learn::Graph;
use geons_shapes::Kind;

use crate::scene::Part;

/// A graph keeps its largest parts. The rest weigh little, and still count in the point pairs.
const MOST_NODES: usize = 6;

/// Length, width, thickness over width, two scatters, two bends, share of the area, and one flag for each kind.
pub(super) const NODE_RATES: [f32; 13] = [0.3, 0.3, 1.5, 1.5, 1.5, 0.3, 0.3, 0.15, 0.1, 0.1, 0.1, 0.1, 0.1];
/// After the distance: the angle between the directions, and the two angles to the line between the nodes.
pub(super) const ANGLE_RATES: [f32; 3] = [1.0, 0.5, 0.5];

/// Those of an object's parts, the largest first, that become nodes.
pub(super) fn weighty<'a, 'b>(parts: &'a [&'b Part]) -> &'a [&'b Part] {
    &parts[..parts.iter().take(MOST_NODES).filter(|part| part.area >= 0.03 * parts[0].area).count()]
}

pub(super) fn nodes_and_edges(parts: &[&Part], area: f32, unit: f32) -> Graph {
    let node = |part: &&Part| {
        let ([length, width, thickness], share) = (part.extents, part.area / area);
        let measures = [(length / unit).ln(), (width / unit).ln(), thickness / width, part.scatter[0], part.scatter[1]];
        let flags = Kind::ALL.map(|kind| f32::from(part.kind() == Some(kind)));
        [share.sqrt()].into_iter().chain(measures).chain(part.bends.map(f32::tanh)).chain([share.ln()]).chain(flags)
    };
    let edge = |(first, second): (usize, usize)| {
        let (a, b) = (parts[first], parts[second]);
        let (line, distance) = (b.center - a.center).normalize_and_length();
        let (to_a, to_b) = (a.direction.dot(line).abs(), b.direction.dot(line).abs());
        [1.0, distance / area.sqrt(), a.direction.dot(b.direction).abs(), to_a.min(to_b), to_a.max(to_b)]
    };
    Graph {
        nodes: parts.iter().flat_map(node).collect(),
        edges: Graph::pairs(parts.len()).flat_map(edge).collect(),
        summary: Vec::new(),
    }
}

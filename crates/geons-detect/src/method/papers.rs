//! The features of both papers: a primitive's fitted parameters, and the motion between two primitives' frames.

use std::f32::consts::FRAC_PI_2;

use geons_learn::Graph;
use geons_shapes::Primitive;
use glam::Vec3;

use crate::scene::Part;

/// Of a node: three for a plane, one for a sphere, two for a cylinder, three for a cone and two for a torus.
pub(super) const FEATURES: usize = 11;
/// A graph keeps its largest parts.
pub(super) const MOST_NODES: usize = 16;
/// In units. A nearly flat cone's apex is not followed farther, so that squared distances stay finite.
const FARTHEST_APEX: f32 = 1e3;

/// What the two papers compare of an edge, from its length and its angle.
pub(super) type EdgeFeatures = fn(f32, f32) -> [f32; 2];
pub(super) const RECOGNITION_EDGE: EdgeFeatures = |distance, angle| [distance, angle];
pub(super) const MATCHING_EDGE: EdgeFeatures = |distance, angle| [distance * distance, (angle / 2.0).cos()];

/// A primitive as the papers see it. Lengths are in units.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    /// Zero for those of another kind, and all zero for a part that no primitive fits.
    pub features: [f32; FEATURES],
    pub center: Vec3,
    /// Without a sign. A sphere has none.
    pub direction: Option<Vec3>,
}

impl Node {
    pub fn of(part: &Part, unit: f32) -> Self {
        let range = |axis: Vec3, from: Vec3| {
            let heights = part.points.iter().map(|point| (point.position - from).dot(axis) / unit);
            heights.fold([f32::MAX, f32::MIN], |[low, high], height| [low.min(height), high.max(height)])
        };
        let span = |axis: Vec3| Some(range(axis, part.center)).map_or(0.0, |[low, high]| high - low);
        let (first, own, center, direction): (usize, &[f32], _, _) = match part.primitive {
            None => (0, &[], part.center, None),
            Some(Primitive::Plane(plane)) => {
                let to_farthest = |a: Vec3| part.points.iter().map(|b| a.distance(b.position)).fold(0.0, f32::max);
                let diameter = part.points.iter().step_by(4).map(|a| to_farthest(a.position)).fold(0.0, f32::max);
                let box_area = span(part.lengthwise) * span(part.lengthwise.cross(plane.normal));
                (0, &[part.area / (unit * unit), diameter / unit, box_area], part.center, Some(plane.normal))
            }
            Some(Primitive::Sphere(sphere)) => (3, &[sphere.radius / unit], sphere.center, None),
            Some(Primitive::Cylinder(cylinder)) => {
                let [low, high] = range(cylinder.axis, cylinder.center);
                let middle = cylinder.center + cylinder.axis * (low.midpoint(high) * unit);
                (4, &[cylinder.radius / unit, high - low], middle, Some(cylinder.axis))
            }
            Some(Primitive::Cone(cone)) => {
                let widest = cone.radius / unit + range(cone.axis, cone.center)[1] * cone.half_angle().tan();
                let apex = cone.center + (cone.apex() - cone.center).clamp_length_max(FARTHEST_APEX * unit);
                (6, &[widest, span(cone.axis), cone.half_angle()], apex, Some(cone.axis))
            }
            Some(Primitive::Torus(torus)) => {
                (9, &[torus.major_radius / unit, torus.minor_radius / unit], torus.center, Some(torus.axis))
            }
        };
        let mut features = [0.0; FEATURES];
        features[first..].iter_mut().zip(own).for_each(|(feature, own)| *feature = own.abs().min(FARTHEST_APEX));
        Self { features, center: if center.is_finite() { center } else { part.center } / unit, direction }
    }
}

/// Every node and edge weighs 1.
pub(super) fn graph(nodes: &[Node], edge_features: EdgeFeatures) -> Graph {
    let edge = |(first, second): (usize, usize)| {
        let (a, b) = (nodes[first], nodes[second]);
        // Folded into a quarter turn, since the signs of axes and normals are chance.
        let angle = a.direction.zip(b.direction).map_or(0.0, |(a, b)| FRAC_PI_2 - a.dot(b).abs().min(1.0).asin());
        [1.0].into_iter().chain(edge_features(a.center.distance(b.center), angle))
    };
    Graph {
        nodes: nodes.iter().flat_map(|node| [1.0].into_iter().chain(node.features)).collect(),
        edges: Graph::pairs(nodes.len()).flat_map(edge).collect(),
        summary: Vec::new(),
    }
}

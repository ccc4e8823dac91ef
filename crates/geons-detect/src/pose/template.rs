use std::sync::OnceLock;

use geons_learn::Graph;
use geons_shapes::OrientedPoint;
use geons_surface::PointTree;
use glam::{DAffine3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::node::Node;
use super::symmetry::Symmetry;
use crate::object_frame::Geometry;

/// An example as it is needed to pose a found object: the whole of it, in its own frame.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Template {
    /// The example's.
    pub name: String,
    /// An index into the detector's.
    pub category: usize,
    /// From the numbers in the example's file.
    pub template_from_example: DAffine3,
    /// The sides of its box.
    pub size: Vec3,
    /// What is round in it stays round when it is stretched.
    pub geometry: Geometry,
    /// Which poses look the same.
    pub symmetry: Symmetry,
    /// Whether it is the same upside down.
    pub flips: bool,
    /// Evenly spread, `spacing` apart.
    #[serde(with = "geons_shapes::packed")]
    pub points: Vec<OrientedPoint>,
    /// In metres.
    pub spacing: f32,
    /// The largest first.
    pub(crate) nodes: Vec<Node>,
    /// Graphs of it from a few sides, to find the most similar example by.
    pub views: Vec<Graph>,
    #[serde(skip)]
    pub(super) tree: OnceLock<PointTree>,
}

impl Template {
    pub(crate) fn tree(&self) -> &PointTree {
        self.tree.get_or_init(|| PointTree::new(&self.points.iter().map(|point| point.position).collect::<Vec<_>>()))
    }

    /// For each axis, the first axis that it is stretched together with: what is round stays round.
    pub(super) fn ties(&self) -> [usize; 3] {
        match self.geometry {
            Geometry::Box | Geometry::Free => [0, 1, 2],
            Geometry::Revolution | Geometry::Handled => [0, 1, 0],
            Geometry::Ball => [0, 0, 0],
        }
    }

    /// The stretch that keeps its ties and is at least `least` along each axis.
    pub(super) fn stretch(&self, least: Vec3) -> Vec3 {
        let ties = self.ties();
        Vec3::from_array(
            ties.map(|tie| (0..3).filter(|&axis| ties[axis] == tie).map(|axis| least[axis]).fold(0.0, f32::max)),
        )
    }
}

impl Template {
    /// How far apart two of its rotations look, in radians. A handle is turned to its place later, so it counts little.
    pub(super) fn angle_between(&self, a: Quat, b: Quat) -> f32 {
        let between = |axis: Vec3, either_way: bool| {
            let cosine = (a * axis).dot(b * axis);
            (2.0 - 2.0 * if either_way { cosine.abs() } else { cosine }).max(0.0).sqrt()
        };
        let tilt = between(Vec3::Y, self.flips || self.symmetry == Symmetry::Box);
        match self.geometry {
            Geometry::Ball => 0.0,
            Geometry::Revolution => tilt,
            Geometry::Handled => tilt.max(0.25 * between(Vec3::X, false)),
            Geometry::Box | Geometry::Free => tilt.max(between(Vec3::X, self.symmetry != Symmetry::None)),
        }
    }
}

//! The distance from any place to a part's outer surface.

use geons_shapes::{OrientedPoint, packed};
use geons_surface::NormalEquations;
use geons_surface::PointTree;
use glam::{Affine3A, UVec3, Vec3, Vec3A};
use serde::{Deserialize, Serialize};

/// Points of a surface, and a grid that holds the nearest of them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct DistanceField {
    /// Each stands for a disc. Every start of the list is spread over the whole surface.
    #[serde(with = "packed")]
    pub points: Vec<OrientedPoint>,
    /// Between the points, and between the grid's nodes.
    pub spacing: f32,
    /// Nodes along each axis. The grid is centred on the origin.
    nodes: UVec3,
    nearest: Vec<u16>,
}

impl DistanceField {
    /// The points fill a box of this `size` about the origin.
    pub fn new(points: &[OrientedPoint], spacing: f32, size: Vec3) -> Self {
        let points = packed::rounded(&points[..points.len().min(u16::MAX.into())]);
        let nodes = (size / spacing).as_uvec3() + 5;
        let place = |index: u32| {
            let node = UVec3::new(index % nodes.x, index / nodes.x % nodes.y, index / (nodes.x * nodes.y));
            (node.as_vec3() - 0.5 * (nodes - 1).as_vec3()) * spacing
        };
        let tree = PointTree::new(&points.iter().map(|point| point.position).collect::<Vec<_>>());
        let nearest = tree.nearest(&(0..nodes.element_product()).map(place).collect::<Vec<_>>());
        Self { points, spacing, nodes, nearest: nearest.into_iter().map(|[index]| index as u16).collect() }
    }

    pub fn is_consistent(&self) -> bool {
        self.nodes.min_element() > 0
            && self.nodes.max_element() < 1024
            && self.nearest.len() == self.nodes.element_product() as usize
            && self.nearest.iter().all(|&index| usize::from(index) < self.points.len())
    }

    /// The point of the surface that is about the nearest.
    #[inline]
    pub fn nearest(&self, place: Vec3A) -> &OrientedPoint {
        &self.points[self.index_near(place)]
    }

    /// Its index.
    #[inline]
    pub fn index_near(&self, place: Vec3A) -> usize {
        let node = (place / self.spacing + 0.5 * self.nodes.as_vec3a()).as_uvec3().min(self.nodes - 1);
        self.nearest[((node.z * self.nodes.y + node.y) * self.nodes.x + node.x) as usize].into()
    }

    /// Negative inside the part.
    #[inline]
    pub fn distance(&self, place: Vec3A) -> f32 {
        let own = self.nearest(place);
        let offset = place - Vec3A::from(own.position);
        let height = offset.dot(own.normal.into());
        let aside = ((offset.length_squared() - height * height).max(0.0).sqrt() - 1.2 * self.spacing).max(0.0);
        (height * height + aside * aside).sqrt().copysign(height)
    }

    /// `motion`, which carries `points` near the surface, after iterative closest points. What does not overlap has
    /// less and less say.
    pub fn registered(&self, points: &[OrientedPoint], diameter: f32, mut motion: Affine3A) -> Affine3A {
        for step in 0..14 {
            let (reach, mut equations) =
                (diameter * (0.15 * 0.75f32.powi(step)).max(0.015), NormalEquations::new(0.4 * diameter));
            for point in points {
                let (place, facing) =
                    (motion.transform_point3a(point.position.into()), motion.transform_vector3a(point.normal.into()));
                // Asked from a little outside, so that a thin wall answers with the side that faces the same way.
                let own = self.nearest(place + facing * self.spacing);
                let (normal, offset) = (Vec3A::from(own.normal), Vec3A::from(own.position) - place);
                let aside = (offset.length() - 2.0 * self.spacing).max(normal.dot(offset).abs());
                if normal.dot(facing) > 0.7 {
                    equations.add(
                        place - motion.translation,
                        normal,
                        normal.dot(offset),
                        (1.0 + (aside / reach).powi(2)).powi(-2),
                    );
                }
            }
            motion = equations.step(motion, 0.004).0;
        }
        motion
    }

    /// The distances of the first `count` points from the surface once they have been moved.
    pub fn distances_after(&self, motion: Affine3A, count: usize) -> impl Iterator<Item = f32> {
        self.points
            .iter()
            .take(count)
            .map(move |point| self.distance(motion.transform_point3a(point.position.into())).abs())
    }
}

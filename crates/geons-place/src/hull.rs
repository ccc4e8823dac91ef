//! A convex solid round an asset, to tell whether it stands in something else.

use glam::{Affine3A, IVec3, Vec3};

/// Points along each side of the lattice that fills it.
const LATTICE: i32 = 7;

/// The planes that touch a mesh from 124 directions, in the mesh's own frame.
#[derive(Clone, Debug)]
pub(crate) struct Hull {
    /// Each with the corner that lies farthest that way.
    planes: Vec<(Vec3, Vec3)>,
    /// Evenly spread through it; never empty.
    pub inside: Vec<Vec3>,
}

impl Hull {
    /// Of `corners`, whose box has these sides and lies about zero.
    pub fn new(corners: &[Vec3], size: Vec3) -> Self {
        let lattice = |side: i32| {
            (0..side.pow(3)).map(move |index| (IVec3::new(index, index / side, index / side / side) % side).as_vec3())
        };
        let farthest = |way: Vec3| Some((way, *corners.iter().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)))?));
        let ways = lattice(5).map(|way| way - 2.0).filter(|&way| way != Vec3::ZERO);
        let hull = Self { planes: ways.filter_map(|way| farthest(way / size)).collect(), inside: Vec::new() };
        let inside = lattice(LATTICE)
            .map(|place| ((place + 0.5) / LATTICE as f32 - 0.5) * size)
            .filter(|&place| hull.holds(place));
        Self { inside: inside.chain([Vec3::ZERO]).collect(), ..hull }
    }

    pub fn holds(&self, place: Vec3) -> bool {
        self.planes.iter().all(|(way, corner)| way.dot(place - corner) <= 1e-4)
    }

    /// Its outermost corners, in another frame.
    pub fn corners(&self, frame_from_own: Affine3A) -> impl Iterator<Item = Vec3> + Clone {
        self.planes.iter().map(move |plane| frame_from_own.transform_point3(plane.1))
    }

    /// The sides of the box round it in another frame.
    pub fn size_in(&self, frame_from_own: Affine3A) -> Vec3 {
        let corners = self.corners(frame_from_own);
        corners.clone().fold(Vec3::MIN, Vec3::max) - corners.fold(Vec3::MAX, Vec3::min)
    }

    /// The share of its volume, in another frame, that `holds` is true of.
    pub fn share(&self, frame_from_own: Affine3A, holds: impl Fn(Vec3) -> bool) -> f32 {
        self.inside.iter().filter(|&&place| holds(frame_from_own.transform_point3(place))).count() as f32
            / self.inside.len() as f32
    }
}

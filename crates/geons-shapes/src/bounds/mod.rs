//! The part of a primitive that its points cover.

mod lattice;
mod outline;
mod sweep;

pub use outline::Outline;
pub use sweep::Sweep;

use glam::Vec3;

use self::lattice::{Lattice, discs_round};
use crate::Primitive;

/// The part of a primitive that was seen.
#[derive(Clone, Debug, PartialEq)]
pub enum Bounds {
    /// Of a plane.
    Outline(Outline),
    /// Of a curved surface.
    Sweep(Sweep),
}

impl Bounds {
    /// Round some points of `primitive`, each with the widest gap that may lie beside it. There must be some.
    pub fn round(primitive: &Primitive, points: &[(Vec3, f32)]) -> Self {
        match primitive {
            Primitive::Plane(plane) => {
                Self::Outline(Outline::of(plane, plane.normal.any_orthonormal_vector(), points.iter().copied()))
            }
            _ => Self::Sweep(Sweep::of(primitive, &points.iter().map(|point| point.0).collect::<Vec<_>>())),
        }
    }

    /// The bounded surface as a mesh: corners measured from the scan's origin, and triangles that face along
    /// the primitive's [normal](Primitive::probe).
    pub fn mesh(&self, primitive: &Primitive) -> (Vec<Vec3>, Vec<[u32; 3]>) {
        match self {
            Self::Outline(outline) => (outline.corners.clone(), outline.triangles.clone()),
            Self::Sweep(sweep) => Lattice::new(sweep, primitive, f32::INFINITY).mesh(|_| true),
        }
    }

    /// The same, but only where it has `points`, each with the widest gap that may lie beside it. A sweep spans all
    /// that lies between its points, and an outline does not. Some corners may be left unused.
    pub fn mesh_at(&self, primitive: &Primitive, points: &[(Vec3, f32)]) -> (Vec<Vec3>, Vec<[u32; 3]>) {
        let Self::Sweep(sweep) = self else { return self.mesh(primitive) };
        let (discs, usual_radius) = discs_round(points);
        let lattice = Lattice::new(sweep, primitive, usual_radius);
        let is_covered = lattice.covered_by(&discs);
        lattice.mesh(|cell| is_covered[cell])
    }
}

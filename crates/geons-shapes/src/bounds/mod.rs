//! The part of a primitive that its points cover.

mod outline;
mod sweep;

pub use outline::Outline;
pub use sweep::Sweep;

use glam::Vec3;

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
            Self::Sweep(sweep) => sweep.mesh(primitive),
        }
    }
}

//! Meshes with their materials and textures, as an artist made them.

mod material;
mod piece;
mod rig;

use glam::{DAffine3, DVec3, Quat, Vec3};

pub use self::material::{Material, Texture, linear_from_srgb, srgb_from_linear};
pub use self::piece::Piece;
pub use self::rig::Rig;

use crate::Scan;

/// In radians: faces that meet at less than this are shaded as one smooth surface, where a file has no normals.
pub(crate) const CREASE: f32 = 0.7;

/// A mesh in pieces of one material each, in its file's own unit and axes.
#[derive(Clone, Debug, Default)]
pub struct Artwork {
    /// Where the pieces' positions are measured from.
    pub origin: DVec3,
    /// None is empty.
    pub pieces: Vec<Piece>,
    /// What the materials' indices refer to.
    pub textures: Vec<Texture>,
    /// Set if it has skins or animations. `pieces` then show it at rest.
    pub rig: Option<Rig>,
    /// What was left out, such as a texture that is missing.
    pub notes: Vec<String>,
}

impl Artwork {
    /// The most triangles in one.
    pub const MOST_TRIANGLES: usize = 20_000_000;
    /// The most pieces in one.
    pub const MOST_PIECES: usize = 65_536;

    /// With the triangles of `mesh` as one more piece, which keeps the mesh's normals and colours.
    pub fn with(mut self, mesh: Scan, material: Material) -> Self {
        self.add(mesh, Piece { material, ..Piece::default() }, CREASE);
        self
    }

    /// `dress` has the material, and any texture coordinates and tangents of the mesh's points.
    pub(crate) fn add(&mut self, mesh: Scan, dress: Piece, crease: f32) {
        if self.pieces.is_empty() {
            self.origin = mesh.origin;
        }
        let shift = (mesh.origin - self.origin).as_vec3();
        let Scan { points, normals, colors, triangles, .. } = mesh;
        let positions = points.into_iter().map(|point| point + shift).collect();
        let piece = Piece { positions, normals, colors, triangles, ..dress }.mended(crease);
        self.pieces.extend(Some(piece).filter(|piece| !piece.triangles.is_empty()));
    }

    /// Measures its positions from `center`, and then turns them. `origin` becomes zero.
    pub fn reframe(&mut self, center: Vec3, turn: Quat) {
        let motion = DAffine3::from_quat(turn.as_dquat().normalize())
            * DAffine3::from_translation(-self.origin - center.as_dvec3());
        self.rig.iter_mut().for_each(|rig| rig.frame_from_file = motion * rig.frame_from_file);
        self.origin = DVec3::ZERO;
        for piece in &mut self.pieces {
            piece.positions.iter_mut().for_each(|position| *position = turn * (*position - center));
            piece.normals.iter_mut().for_each(|normal| *normal = (turn * *normal).normalize());
            for tangent in &mut piece.tangents {
                *tangent = (turn * tangent.truncate()).normalize().extend(tangent.w);
            }
        }
    }

    /// Every corner.
    pub fn positions(&self) -> impl Iterator<Item = Vec3> + Clone {
        self.pieces.iter().flat_map(|piece| piece.positions.iter().copied())
    }

    /// All of it as one bare mesh, about zero instead of `origin`.
    pub fn mesh(&self) -> Scan {
        let mut mesh = Scan::default();
        for piece in &self.pieces {
            let first = mesh.points.len() as u32;
            mesh.points.extend(&piece.positions);
            mesh.triangles.extend(piece.triangles.iter().map(|triangle| triangle.map(|corner| corner + first)));
        }
        mesh
    }
}

//! Triangles from polygons.

use std::ops::Range;

use earcut::Earcut;
use glam::DVec3;

use crate::contents::{Contents, Positions};
use crate::error::{Result, bail};
use crate::limits;

/// Fills the places of a fan that its polygon's triangles do not need.
const UNUSED: [u32; 3] = [u32::MAX; 3];

/// The faces of a mesh, which may be read before its vertices.
#[derive(Default)]
pub(crate) struct Faces {
    triangles: Vec<[u32; 3]>,
    /// The triangles of each polygon with more than three corners.
    fans: Vec<Range<usize>>,
}

/// The vertex that a face names, counted from zero.
pub(crate) fn corner(index: f64, vertices: usize) -> Result<u32> {
    let corner = index as u32;
    if f64::from(corner) != index || corner as usize >= vertices {
        bail!("a face names vertex {index}, but there are {vertices} vertices");
    }
    Ok(corner)
}

pub(crate) fn fan(corners: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    corners.array_windows().skip(1).map(|&[b, c]| [corners[0], b, c])
}

/// Every other triangle is turned, so that all face the same way.
pub(crate) fn strip(corners: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    corners.array_windows().enumerate().map(|(index, &[a, b, c])| if index % 2 == 0 { [a, b, c] } else { [b, a, c] })
}

impl Faces {
    /// Points and edges add nothing.
    pub fn add_polygon(&mut self, corners: &[u32]) -> Result<()> {
        limits::check(corners.len(), limits::POLYGON_CORNERS, "corners of a polygon")?;
        limits::reserve(&mut self.triangles, corners.len())?;
        let start = self.triangles.len();
        self.triangles.extend(fan(corners));
        if corners.len() > 3 {
            limits::reserve(&mut self.fans, 1)?;
            self.fans.push(start..self.triangles.len());
        }
        limits::check(self.triangles.len(), limits::TRIANGLES, "triangles")
    }

    /// The mesh of these faces and those vertices, which must include every corner.
    pub fn join(mut self, vertices: Contents) -> Contents {
        for fan in self.fans {
            recut_if_concave(&mut self.triangles[fan], &vertices.positions);
        }
        self.triangles.retain(|&triangle| triangle != UNUSED);
        Contents { triangles: self.triangles, ..vertices }
    }
}

/// The fan of a concave polygon may fold over, and cover what lies outside it.
fn recut_if_concave(fan: &mut [[u32; 3]], positions: &Positions) {
    let position = |corner: u32| positions.get(corner as usize);
    let area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(position);
        (b - a).cross(c - a)
    };
    let Some(normal) = fan.iter().map(area).sum::<DVec3>().try_normalize() else { return };
    if fan.iter().all(|triangle| area(triangle).dot(normal) >= 0.0) {
        return;
    }
    let corners: Vec<u32> = fan[0][..2].iter().copied().chain(fan.iter().map(|triangle| triangle[2])).collect();
    let (across, up) = normal.any_orthonormal_pair();
    let offsets = corners.iter().map(|&corner| position(corner) - position(corners[0]));
    let mut ears: Vec<u32> = Vec::new();
    Earcut::new().earcut(offsets.map(|offset| [offset.dot(across), offset.dot(up)]), &[], &mut ears);
    fan.fill(UNUSED);
    for (place, ear) in fan.iter_mut().zip(ears.as_chunks::<3>().0) {
        *place = ear.map(|index| corners[index as usize]);
        if area(place).dot(normal) < 0.0 {
            place.reverse();
        }
    }
}

/// A flat polygon, which need not be convex, cut into triangles. It has none if it has too many corners.
pub fn polygon_mesh(corners: &[glam::DVec3]) -> crate::Mesh {
    let mut faces = Faces::default();
    _ = faces.add_polygon(&(0..corners.len() as u32).collect::<Vec<_>>());
    let contents =
        faces.join(Contents { positions: crate::Positions::Double(corners.to_vec()), ..Contents::default() });
    crate::Mesh { corners: corners.iter().map(|corner| corner.as_vec3()).collect(), triangles: contents.triangles }
}

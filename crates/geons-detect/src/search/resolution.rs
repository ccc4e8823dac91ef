//! Whether a scan is fine enough to show objects of some size.

use geons_scan::Scan;

use geons_surface::statistics::{quantile, spread};
use glam::Vec3;

use crate::room::Room;
use crate::scale::Scale;

/// In units. Points that lie farther apart than this put only a few dozen on a usual object.
const WIDEST_SPACING: f32 = 0.2;
/// So many of a room's voxels must be that dense.
const FEWEST_VOXELS: usize = 20;

/// Whether some part of `scan`, which `room` was made of, shows objects of `scale`.
pub(super) fn resolves(scan: &Scan, room: &Room, scale: Scale) -> bool {
    if scan.grid.is_some() {
        return true;
    } else if scan.triangles.is_empty() {
        let fewest_points = (Room::VOXEL / (WIDEST_SPACING * scale.unit)).powi(2);
        let is_dense = |&sample: &usize| room.surface.points_of(sample).len() as f32 >= fewest_points;
        return (0..room.points.len()).filter(is_dense).nth(FEWEST_VOXELS).is_some();
    }
    let corners =
        |triangle: &[u32; 3]| triangle.map(|corner| scan.points.get(corner as usize).copied().unwrap_or(Vec3::NAN));
    let longest = |[a, b, c]: [Vec3; 3]| a.distance(b).max(b.distance(c)).max(c.distance(a));
    let mut edges: Vec<f32> =
        spread(&scan.triangles, 4096).map(corners).map(longest).filter(|edge| edge.is_normal()).collect();
    quantile(&mut edges, 0.05).is_some_and(|edge| edge < 2.0 * WIDEST_SPACING * scale.unit)
        || is_designed(scan, corners)
}

/// Whether a mesh is a designer's model, whose large faces say nothing of its detail. Many of those are exactly in
/// line with the next, or exactly square to it.
fn is_designed(scan: &Scan, corners: impl Fn(&[u32; 3]) -> [Vec3; 3]) -> bool {
    let normal = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).normalize_or_zero();
    let pairs = scan.triangles.windows(2).step_by(scan.triangles.len() / 2048 + 1);
    let cosines = pairs.map(|pair| normal(corners(&pair[0])).dot(normal(corners(&pair[1]))).abs());
    let (exact, all) =
        cosines.fold((0, 0), |(exact, all), cosine| (exact + u32::from(!(1e-4..0.999_999).contains(&cosine)), all + 1));
    4 * exact > all
}

use geons_detect::scene::oriented_points;
use geons_scan::Scan;
use geons_shapes::OrientedPoint;
use geons_surface::PointTree;
use glam::{Affine3A, Vec3};

const POINTS: usize = 2500;
/// The radius of the disc that each point stands for, in sides of the cube.
const DISC: f32 = 0.045;

/// An asset's surface, squeezed into a unit cube so that one tree serves at any stretch.
#[derive(Clone, Debug)]
pub(crate) struct Skin {
    points: Vec<OrientedPoint>,
    tree: PointTree,
    size: Vec3,
}

impl Skin {
    /// Of a mesh whose box has these sides and lies about zero; `None` if it has no area.
    pub fn new(mut mesh: Scan, size: Vec3) -> Option<Self> {
        mesh.points.iter_mut().for_each(|point| *point /= size);
        let points = Some(oriented_points(&mesh, POINTS)).filter(|points| !points.is_empty())?;
        let tree = PointTree::new(&points.iter().map(|point| point.position).collect::<Vec<_>>());
        Some(Self { points, tree, size })
    }

    /// In the cube from −½ to ½.
    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.points.iter().map(|point| point.position)
    }

    /// For each of `points`: its distance from the asset in their frame, and the angle between the two surfaces there.
    pub fn gaps(&self, points: &[OrientedPoint], frame_from_own: Affine3A) -> impl Iterator<Item = (f32, f32)> {
        let frame_from_cube = frame_from_own * Affine3A::from_scale(self.size);
        let cube_from_frame = frame_from_cube.inverse();
        let turn_normal = cube_from_frame.matrix3.transpose();
        let queries: Vec<Vec3> = points.iter().map(|point| cube_from_frame.transform_point3(point.position)).collect();
        let nearest = self.tree.nearest::<4>(&queries);
        queries.into_iter().zip(nearest).zip(points).map(move |((query, nearest), point)| {
            let gaps = nearest.map(|index| {
                let OrientedPoint { position, normal } = self.points[index as usize];
                let within = (query - position).reject_from_normalized(normal).clamp_length_max(DISC);
                let distance = frame_from_cube.transform_vector3(query - position - within).length();
                // Either side may face out: assets are often wound any way.
                (distance, (turn_normal * normal).normalize_or_zero().dot(point.normal).abs())
            });
            // By an edge the nearest point may lie on the other face, so each is the best of the few.
            let (distance, cosine) =
                gaps.into_iter().fold((f32::MAX, 0.0f32), |best, gap| (best.0.min(gap.0), best.1.max(gap.1)));
            (distance, cosine.min(1.0).acos())
        })
    }
}

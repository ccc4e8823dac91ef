//! The whole object that one scan of it shows.

/// Voxels across the object's own RMS radius.
const VOXELS: f32 = 16.0;
const POINTS: usize = 3000;

/// An object with its hidden side filled in.
#[derive(Clone, Debug)]
pub struct WholeObject {
    /// In its own frame: centred, +Y up, and any handle along +X.
    pub mesh: Mesh,
    /// Where that lies in the scan.
    pub frame: ObjectFrame,
    /// Whether the scan showed it from all round.
    pub was_complete: bool,
}

impl WholeObject {
    /// Of a scan or mesh that shows nothing else.
    pub fn new(scan: &Scan, seed: u64, control: &Control) -> Result<Self, Cancelled> {
        let (parts, segments) = Segments::new(scan, rms_radius(scan) / VOXELS, seed, control)?.into_object();
        let samples: Vec<u32> = segments.segments.iter().flat_map(|segment| &segment.samples).copied().collect();
        // A mesh's own normals stay true on a wall that is thinner than a voxel.
        let points = if scan.triangles.is_empty() {
            even_points(&segments.surface, &samples, POINTS).0
        } else {
            oriented_points(scan, POINTS)
        };
        let upright = segments.viewpoint.map_or(Upright::InFile, Upright::SeenFrom);
        let frame = ObjectFrame::of(&points, &parts.iter().collect::<Vec<_>>(), upright);

        let object_from_scan = frame.scan_from_object.inverse();
        let tiles = || {
            let samples = samples.iter().map(|&sample| &segments.surface.samples[sample as usize]);
            Mesh::tiles(samples.map(|sample| (sample.position, sample.normal, sample.spacing())))
                .transformed(object_from_scan)
        };
        let mesh = if scan.triangles.is_empty() {
            frame.completed(&points, tiles, segments.viewpoint.is_some())
        } else {
            Mesh { corners: scan.points.clone(), triangles: scan.triangles.clone() }.transformed(object_from_scan)
        };
        Ok(Self { mesh, frame, was_complete: segments.viewpoint.is_none() })
    }
}

impl ObjectFrame {
    /// The whole surface in the object's frame. `seen` gives the part of it that `points` are of.
    fn completed(&self, points: &[OrientedPoint], seen: impl Fn() -> Mesh, is_one_view: bool) -> Mesh {
        match self.geometry {
            Geometry::Box => Mesh::cuboid(self.size).at(0.0, -self.size.y / 2.0, 0.0),
            _ if !is_one_view => seen(),
            Geometry::Ball => Mesh::ball(self.size.x / 2.0),
            Geometry::Revolution | Geometry::Handled => revolution::completed(self, points, seen()),
            Geometry::Free => seen().with(seen().turned(Quat::from_rotation_y(std::f32::consts::PI))),
        }
    }
}

use geons_error::Result;
use geons_scan::{Mesh, Scan};
use geons_shapes::OrientedPoint;
use geons_surface::{Cancelled, Control, rms_radius};
use glam::Quat;

use super::frame::{Geometry, ObjectFrame, Upright};
use super::revolution;
use crate::scene::{Segments, even_points, oriented_points};

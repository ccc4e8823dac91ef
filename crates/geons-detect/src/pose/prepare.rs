//! Making a template of an example.

use std::f32::consts::{FRAC_PI_2, PI};
use std::sync::OnceLock;

use geons_error::Result;
use geons_scan::Scan;
use geons_surface::statistics::spread;
use geons_surface::{Cancelled, Control, points_on_mesh, rms_radius};
use glam::{DAffine3, Quat, Vec3};

use super::node::Node;
use super::refine;
use super::symmetry::Symmetry;
use super::target::Pose;
use super::template::Template;
use crate::object_frame::{Geometry, WholeObject};
use crate::scene::{Segments, oriented_points};

const POINTS: usize = 700;

const MOST_NODES: usize = 6;

impl Template {
    /// `scan_from_file` carries the numbers in the example's file into the scan that `whole` is of.
    pub fn new(
        name: &str,
        category: usize,
        whole: &WholeObject,
        scan_from_file: DAffine3,
        seed: u64,
        control: &Control,
    ) -> Result<Self, Cancelled> {
        let mesh = Scan::from(whole.mesh.clone());
        let (mut parts, _) =
            Segments::new(&points_on_mesh(&mesh, 6000), rms_radius(&mesh) / 12.0, seed, control)?.into_object();
        parts.sort_by(|a, b| b.area.total_cmp(&a.area));
        let mut template = Self {
            name: name.to_owned(),
            category,
            template_from_example: whole.frame.scan_from_object.as_daffine3().inverse() * scan_from_file,
            size: whole.frame.size,
            geometry: whole.frame.geometry,
            symmetry: Symmetry::None,
            flips: false,
            points: geons_shapes::packed::rounded(&oriented_points(&mesh, POINTS)),
            spacing: (parts.iter().map(|part| part.area).sum::<f32>() / POINTS as f32).sqrt(),
            nodes: parts.iter().take(MOST_NODES).map(Node::of).collect(),
            views: Vec::new(),
            tree: OnceLock::new(),
        };
        (template.symmetry, template.flips) = template.find_symmetry(whole.was_complete);
        Ok(template)
    }

    /// With whether it is the same upside down. What was mirrored to complete a view is no evidence.
    fn find_symmetry(&self, was_complete: bool) -> (Symmetry, bool) {
        let points: Vec<_> = spread(&self.points, 200).copied().collect();
        let keeps = |rotation: Quat, tolerance: f32| {
            let pose = Pose { scale: Vec3::ONE, rotation, center: Vec3::ZERO };
            let apart =
                refine::matches(self, &pose, &points).filter(|near| near.distance > tolerance * self.size.length());
            50 * apart.count() < points.len()
        };
        let symmetry = match self.geometry {
            Geometry::Box => Symmetry::Box,
            Geometry::Ball => Symmetry::Ball,
            Geometry::Revolution => Symmetry::Round,
            Geometry::Free if was_complete && keeps(Quat::from_rotation_y(FRAC_PI_2), 0.02) => Symmetry::QuarterTurn,
            Geometry::Free if was_complete && keeps(Quat::from_rotation_y(PI), 0.02) => Symmetry::HalfTurn,
            Geometry::Free | Geometry::Handled => Symmetry::None,
        };
        // No sensor tells a can's lid from its bottom.
        let tolerance = if symmetry == Symmetry::Round { 0.045 } else { 0.02 };
        (symmetry, symmetry != Symmetry::None && keeps(Quat::from_rotation_x(PI), tolerance))
    }
}

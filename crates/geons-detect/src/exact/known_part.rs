//! One exact part, with its name and the frame that it is reported in.

use std::sync::Arc;

use geons_error::{Error, Result};
use geons_exact::{Capture, ExactPart, RangeImage, Turns, mesh_of};
use geons_scan::{Mesh, Scan};
use geons_shapes::OrientedPoint;
use geons_surface::{Surface, rms_radius};
use glam::{Affine3A, DAffine3, DVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::object_frame::rotation_from_axes;
use crate::pose::Symmetry;
use crate::scene::from_station;

/// A scan of a part is thinned to voxels of its RMS radius over this.
const VOXELS: f32 = 28.0;

/// An exact part of a model.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KnownPart {
    /// What it is reported as.
    pub category: String,
    /// Its example's, or its first capture's.
    pub name: String,
    /// From the numbers in that file.
    pub part_from_example: DAffine3,
    /// Its surface, and all that is prepared from it.
    pub part: Arc<ExactPart>,
    /// From its box, whose +Y is its axis of symmetry. Without one, the axes are the file's.
    pub(super) part_from_object: Affine3A,
    /// The sides of that box.
    pub size: Vec3,
    pub(super) symmetry: Symmetry,
}

impl KnownPart {
    /// From one mesh, or from one or more clouds of the part alone, each with its name. The first one's file has
    /// lengths of `file_unit` metres, and gives the frame.
    pub fn new(category: &str, scans: &[(&str, &Scan)], file_unit: f64) -> Result<Self> {
        let &(name, first) = scans.first().ok_or(Error::NoExamples)?;
        let mesh = if first.triangles.is_empty() {
            let captures: Vec<Capture> = scans.iter().map(|(_, scan)| capture_of(scan)).collect();
            mesh_of(&captures).map_err(|index| Error::LoneCapture.in_file(scans[index].0))?
        } else {
            Mesh { corners: first.points.clone(), triangles: first.triangles.clone() }
        };
        let part = ExactPart::new(&mesh).ok_or_else(|| Error::TooFewPoints.in_file(name))?;
        let Turns { axis, order, cross_axis, is_ball } = part.turns;
        let symmetry = match order {
            _ if is_ball => Symmetry::Ball,
            0 => Symmetry::Round,
            _ if order % 4 == 0 => Symmetry::QuarterTurn,
            2 if cross_axis.is_some() => Symmetry::Box,
            _ if order % 2 == 0 => Symmetry::HalfTurn,
            _ => Symmetry::None,
        };
        let across = cross_axis.filter(|_| order != 0).unwrap_or(if axis.x.abs() < 0.8 { Vec3::X } else { Vec3::Z });
        let rotation = rotation_from_axes(across, axis);
        let (low, high) = part.mesh().clone().turned(rotation.inverse()).bounds();
        let center = first.origin + part.center.as_dvec3();
        Ok(Self {
            category: category.into(),
            name: name.into(),
            part_from_example: DAffine3::from_translation(-center) * DAffine3::from_scale(DVec3::splat(file_unit)),
            part: Arc::new(part),
            part_from_object: Affine3A::from_rotation_translation(rotation, rotation * low.midpoint(high)),
            size: (high - low).max(Vec3::splat(1e-3 * low.distance(high))),
            symmetry,
        })
    }
}

fn capture_of(scan: &Scan) -> Capture {
    let surface = Surface::even(scan, rms_radius(scan) / VOXELS);
    let points =
        surface.samples.iter().map(|sample| OrientedPoint { position: sample.position, normal: sample.normal });
    let seen = scan.sole_viewpoint().and_then(|eye| from_station(surface.points.clone(), eye));
    let image = seen.and_then(|(cloud, views)| Some(RangeImage::of_points(&cloud.corners, *views.first()?)));
    Capture { points: points.collect(), spacing: surface.typical(|sample| sample.spacing()), image }
}

//! Planes, spheres, cylinders, cones and tori in a scan, with no settings.
//!
//! ```
//! use geons_shapes::{Kind, ShapeOptions, find_shapes};
//! use geons_scan::Scan;
//! use glam::Vec3;
//!
//! let floor = (0..2500).map(|i| Vec3::new((i % 50) as f32, (i / 50) as f32, 0.0) * 0.02);
//! let found = find_shapes(&Scan::from_points(floor.collect()), &ShapeOptions::default(), &Default::default())?;
//! assert_eq!(found.shapes[0].primitive.kind(), Kind::Plane);
//! # Ok::<(), geons_surface::Cancelled>(())
//! ```

mod assign;
mod bounds;
mod fit;
mod options;
pub mod packed;
mod pipes;
mod primitive;
mod report;
mod search;
mod shape;

use geons_scan::Scan;
use geons_surface::{Cancelled, Control, Surface};
use glam::Vec3;
use rayon::prelude::*;

pub use bounds::{Bounds, Outline, Sweep};
pub use options::ShapeOptions;
pub use primitive::{Cone, Cylinder, Kind, OrientedPoint, Plane, Primitive, Sphere, Torus};
pub use report::{ShapeReport, ShapesReport};
pub use search::{NO_SHAPE, Patch, Patches, find_patches};
pub use shape::{Shape, Side};

/// The shapes in a scan.
#[derive(Clone, Debug, Default)]
pub struct Shapes {
    /// Most points first.
    pub shapes: Vec<Shape>,
    /// What was searched. The shapes are measured from its origin.
    pub surface: Surface,
    /// For each of the surface's points, its patch.
    patch_of_point: Vec<u32>,
    shape_of_patch: Vec<i32>,
}

impl Shapes {
    /// For each of the scan's points, in its order: an index into [`Self::shapes`], or −1.
    pub fn labels(&self) -> Vec<i32> {
        self.surface.labels_in_input_order(|point| self.label_of(point))
    }

    /// For each shape, one of its points from each sample that has any, with the widest gap that may lie beside it.
    pub fn sites(&self) -> Vec<Vec<(Vec3, f32)>> {
        let mut sites = vec![Vec::new(); self.shapes.len()];
        let mut latest = vec![usize::MAX; self.shapes.len()];
        for (index, sample) in self.surface.samples.iter().enumerate() {
            for point in self.surface.points_of(index) {
                let Ok(shape) = usize::try_from(self.label_of(point)) else { continue };
                if std::mem::replace(&mut latest[shape], index) != index {
                    sites[shape].push((self.surface.points[point], sample.reach));
                }
            }
        }
        sites
    }

    /// Of one of the surface's points.
    fn label_of(&self, point: usize) -> i32 {
        self.shape_of_patch.get(self.patch_of_point[point] as usize).copied().unwrap_or(-1)
    }
}

/// Searches a thinned copy of `scan`, then assigns and refits on all of its points.
pub fn find_shapes(scan: &Scan, options: &ShapeOptions, control: &Control) -> Result<Shapes, Cancelled> {
    control.report("estimating normals", 0, 1)?;
    let surface = Surface::new(scan, options.min_voxel);
    let found = find_patches(&surface, options, control)?;
    control.report("fitting shapes", 0, 1)?;
    let assign::Assignment { labels, members, counts, gains } =
        assign::assign_points(&surface, &found, options.tolerance);

    let measure = |(index, patch): (usize, &Patch)| {
        let evidence = shape::Evidence {
            surface: &surface,
            samples: &found.patches[index].samples,
            members: &members[index],
            gain: gains[index],
        };
        Some((index, (evidence.shape(&patch.primitive, counts[index], options)?, evidence)))
    };
    let mut measured: Vec<_> = found.patches.par_iter().enumerate().with_max_len(1).filter_map(measure).collect();
    measured.sort_by_key(|(_, (shape, _))| std::cmp::Reverse(shape.points));
    let mut shape_of_patch = vec![-1; found.patches.len()];
    measured.iter().zip(0..).for_each(|((patch, _), shape)| shape_of_patch[*patch] = shape);
    let (mut shapes, evidence): (Vec<_>, Vec<_>) = measured.into_iter().map(|(_, measured)| measured).unzip();
    pipes::link_pipes(&mut shapes, &evidence, options);
    Ok(Shapes { shapes, surface, patch_of_point: labels, shape_of_patch })
}

use std::io::{self, Write};

use geons_io::Scan;
use geons_render::Exhibit;
use geons_surface::Surface;
use glam::Vec3;
use rayon::prelude::*;

use super::graph::PageGraph;

/// Advice for a page on which nothing was found.
pub(super) const CHECK_THE_SCALE: &str =
    "Check the scale bar. If it is wrong, give the scan's --unit, or a depth image's --depth-scale.";

/// What each format needs of a result.
pub(crate) trait Findings: Sync {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()>;
    /// `file` is the scan's name.
    fn write_csv(&self, out: &mut dyn Write, file: &str) -> io::Result<()>;
    fn write_glb(&self, out: &mut dyn Write) -> io::Result<()>;
    /// One for each input point.
    fn labels(&self) -> Vec<i32>;
    /// One for each label.
    fn colors(&self) -> Vec<[u8; 3]>;
    fn exhibit(&self, scan: &Scan) -> Exhibit;
    /// One line.
    fn summary(&self) -> String;
    /// What the page shows of how it was found.
    fn graph(&self, scan: &Scan) -> PageGraph;
}

/// For each input point, the normal of the surface round it, or zero. It blends the nearest samples that share a side.
pub(super) fn normals(surface: &Surface, scan: &Scan) -> Vec<Vec3> {
    let normal = |(sample, &point): (i32, &Vec3)| {
        let Some(own) = surface.samples.get(sample as usize) else { return Vec3::ZERO };
        let near = surface.neighbours[sample as usize][..9].iter().map(|&other| &surface.samples[other as usize]);
        let blend = near.map(|other| {
            let nearness = (1.0 + (2.0 * point.distance(other.position) / own.reach).powi(4)).recip();
            other.normal * nearness * other.normal.dot(own.normal).powi(3)
        });
        blend.sum::<Vec3>().normalize_or(own.normal)
    };
    surface.labels_of_samples(|sample| sample as i32).into_par_iter().zip(&scan.points).map(normal).collect()
}

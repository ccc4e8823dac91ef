//! Where a scan was seen from, where its file does not say.

use geons_scan::Scan;
use geons_surface::statistics::{Moments, spread};
use geons_surface::{PointTree, Surface};
use glam::Vec3;

/// The sensor's position, if the scan is one view. A cloud or mesh that was saved in its camera's frame has lost its
/// viewpoint, but gives itself away: seen from the origin, no point hides another. Its normals are then turned there.
pub(super) fn viewpoint(scan: &Scan, surface: &mut Surface) -> Option<Vec3> {
    if !scan.stations.is_empty() || !scan.views.is_empty() {
        return scan.sole_viewpoint();
    }
    let origin = -scan.origin.as_vec3();
    let rays: Vec<Vec3> = surface.samples.iter().map(|sample| (sample.position - origin).normalize_or_zero()).collect();
    // From inside, a whole convex object is one layer too.
    let ahead = Moments::of(rays.iter().copied()).mean().normalize_or_zero();
    if rays.len() < 30 || scan.origin != glam::DVec3::ZERO || spread(&rays, 512).any(|ray| ray.dot(ahead) < 0.4) {
        return None;
    }
    let probes: Vec<&geons_surface::Sample> = spread(&surface.samples, 512).collect();
    let nearest = PointTree::new(&rays).nearest::<2>(&spread(&rays, 512).copied().collect::<Vec<_>>());
    let is_hidden_or_hides = |(probe, [_, other]): &(&&geons_surface::Sample, [u32; 2])| {
        let offset = surface.samples[*other as usize].position - probe.position;
        let across = offset.reject_from(probe.position - origin).length();
        across < 0.5 * probe.spacing() && offset.length() > 2.0 * probe.reach
    };
    if 25 * probes.iter().zip(nearest).filter(is_hidden_or_hides).count() > probes.len() {
        return None;
    }
    for (sample, ray) in surface.samples.iter_mut().zip(rays) {
        sample.normal *= -sample.normal.dot(ray).signum();
    }
    surface.oriented = true;
    Some(origin)
}

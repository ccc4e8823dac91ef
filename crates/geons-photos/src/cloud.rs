//! Points, gathered into a scan.

use geons_io::{Scan, Station};
use glam::Vec3;

use crate::sparse::Model;

pub struct Point {
    pub position: Vec3,
    /// Towards the cameras that saw it.
    pub normal: Option<Vec3>,
    pub color: [u8; 3],
    /// The standard deviation along its line of sight.
    pub noise: f32,
}

/// From each photo's points, with one station for each photo that has any.
pub fn gathered(model: &Model, points: Vec<Vec<Point>>) -> Scan {
    let mut scan = Scan::default();
    for (pose, points) in model.cameras.poses.iter().zip(points) {
        let viewpoint = pose.filter(|_| !points.is_empty()).map(|pose| pose.center.as_vec3());
        scan.stations.extend(viewpoint.map(|viewpoint| Station { first_point: scan.points.len(), viewpoint }));
        scan.points.extend(points.iter().map(|point| point.position));
        scan.normals.extend(points.iter().filter_map(|point| point.normal));
        scan.colors.extend(points.iter().map(|point| point.color));
        scan.noise.extend(points.iter().map(|point| point.noise));
    }
    scan
}

/// The model's own points, each under the middle one of the photos that see it.
pub fn sparse_points(model: &Model) -> Vec<Vec<Point>> {
    let (cameras, noise) = (&model.cameras, model.noise());
    let mut points: Vec<Vec<Point>> = cameras.poses.iter().map(|_| Vec::new()).collect();
    for (point, track) in model.points() {
        let Some(seen) = track.fitting().nth(track.fitting().count() / 2) else { continue };
        let range = cameras.poses[seen.photo].map_or(0.0, |pose| pose.center.distance(point));
        let across = noise * seen.spread * range / cameras.optics_of(seen.photo).focal;
        let noise = (across * std::f64::consts::SQRT_2 / track.widest_angle(cameras, point).min(1.0)) as f32;
        points[seen.photo].push(Point { position: point.as_vec3(), normal: None, color: seen.color, noise });
    }
    points
}

//! One cloud from the depths on which several maps agree.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use geons_io::{Grid, Photo};
use glam::{Affine3A, DVec2, Vec3, Vec3A};
use rayon::prelude::*;

use super::depth_map::{Depth, DepthMap};
use crate::cloud::Point;

/// A point needs so many more pairs for it than see through it. Two may be the same photos, each way round.
const LEAST_VOTES: i32 = 3;
/// A normal is taken from the points so many pixels to each side.
const NORMAL_REACH: usize = 2;
/// A surface that is seen at a smaller cosine is more likely the blur between two.
const GRAZING: f32 = 0.15;

pub struct Witness {
    pub map: DepthMap,
    world_from_camera: Affine3A,
    /// The largest x/z and y/z that it sees. Further out, a lens model may fold back.
    reach: DVec2,
    /// The pixels that already have their point in the cloud.
    taken: Vec<AtomicBool>,
}

impl Witness {
    pub fn new(map: DepthMap) -> Self {
        let last = DVec2::new(map.size.width as f64, map.size.height as f64) - 1.0;
        let places = (0..81).map(|index| DVec2::new(f64::from(index % 9), f64::from(index / 9)) / 8.0 * last);
        let reach = places
            .filter_map(|place| map.camera.ray(place))
            .fold(DVec2::ZERO, |reach, ray| reach.max(ray.truncate().abs()));
        let taken = map.depths.iter().map(|_| AtomicBool::new(false)).collect();
        Self { world_from_camera: map.camera_from_world.inverse(), reach, taken, map }
    }

    /// The pixel that looks at a point in the camera's frame, and the depth there.
    #[inline]
    fn depth_towards(&self, point: Vec3A) -> Option<(usize, Depth)> {
        let (Grid { width, height }, point) = (self.map.size, point.as_dvec3());
        let place = point
            .truncate()
            .abs()
            .cmplt(self.reach * point.z)
            .all()
            .then(|| self.map.camera.project(point).as_vec2())?;
        let corner = (place.min_element() >= 0.0)
            .then(|| place.as_usizevec2())
            .filter(|at| at.x + 1 < width && at.y + 1 < height)?;
        let (first, part) = (corner.y * width + corner.x, place - corner.as_vec2());
        let pixel = first + usize::from(part.x > 0.5) + width * usize::from(part.y > 0.5);
        let nearest = Some(self.map.depths[pixel]).filter(|nearest| nearest.votes > 0)?;
        let [a, b, c, d] = [0, 1, width, width + 1].map(|offset| self.map.depths[first + offset].depth);
        let is_smooth = [a, b, c, d].iter().all(|depth| (depth - nearest.depth).abs() < 0.02 * nearest.depth);
        let (top, bottom) = (a + (b - a) * part.x, c + (d - c) * part.x);
        Some((pixel, Depth { depth: if is_smooth { top + (bottom - top) * part.y } else { nearest.depth }, ..nearest }))
    }

    /// The points of its pixels that are not taken and that `others` bear out. Their own pixels are then taken.
    pub fn fuse(&self, others: &[&Self], photo: &Photo) -> Vec<Point> {
        let DepthMap { size, camera, depths, .. } = &self.map;
        let in_camera = |(pixel, depth): (usize, &Depth)| {
            let place = DVec2::new((pixel % size.width) as f64, (pixel / size.width) as f64);
            (depth.votes > 0).then(|| camera.ray(place)).flatten().map_or(Vec3::NAN, |ray| ray.as_vec3() * depth.depth)
        };
        let points: Vec<Vec3> = depths.par_iter().enumerate().with_min_len(4096).map(in_camera).collect();
        let step = photo.size().width / size.width;
        let of_row = |row: usize| {
            let mut agreeing = Vec::new();
            let point = |column: usize| {
                let pixel = row * size.width + column;
                let normal = (!self.taken[pixel].load(Relaxed)).then(|| normal(&points, *size, column, row))??;
                let (position, noise) = self.consensus(points[pixel], depths[pixel], others, &mut agreeing)?;
                let normal = Some(self.world_from_camera.transform_vector3(normal));
                Some(Point { position, normal, color: photo.color(column * step, row * step), noise })
            };
            (0..size.width).filter_map(point).collect::<Vec<_>>()
        };
        (0..size.height).into_par_iter().flat_map_iter(of_row).collect()
    }

    /// The weighted mean of the maps that agree with one of its points, in the world, and that mean's noise.
    fn consensus<'a>(
        &self,
        point: Vec3,
        own: Depth,
        others: &[&'a Self],
        agreeing: &mut Vec<&'a AtomicBool>,
    ) -> Option<(Vec3, f32)> {
        let in_world = self.world_from_camera.transform_point3a(point.into());
        let (mut votes, mut weights, mut shift) = (i32::from(own.votes), own.noise.powi(-2), Vec3A::ZERO);
        agreeing.clear();
        for other in others {
            let seen = other.map.camera_from_world.transform_point3a(in_world);
            let Some((pixel, found)) = other.depth_towards(seen) else { continue };
            let gap = Depth { depth: seen.z, ..own }.gap_to(found);
            if gap.abs() < 1.0 {
                let weight = found.noise.powi(-2);
                shift += (in_world - other.world_from_camera.translation) * ((found.depth / seen.z - 1.0) * weight);
                (votes, weights) = (votes + i32::from(found.votes), weights + weight);
                agreeing.push(&other.taken[pixel]);
            } else if gap > 2.0 {
                votes -= i32::from(found.votes);
            }
        }
        (votes >= LEAST_VOTES).then(|| {
            agreeing.iter().for_each(|taken| taken.store(true, Relaxed));
            // The maps share photos, so their errors cancel only in part: this is the geometric mean of all and none.
            let noise = ((agreeing.len() + 1) as f32).powf(0.25) / weights.sqrt();
            ((in_world + shift / weights).into(), noise * point.length() / point.z)
        })
    }
}

/// Towards the camera. Along each axis, a side that lies on another surface is left out.
fn normal(points: &[Vec3], size: Grid, column: usize, row: usize) -> Option<Vec3> {
    let here = Some(points[row * size.width + column]).filter(|point| point.z > 0.0)?;
    let near = |column: usize, row: usize| {
        let point = (column < size.width && row < size.height).then(|| points[row * size.width + column]);
        point.filter(|point| (point.z - here.z).abs() < 0.03 * here.z).unwrap_or(here)
    };
    let across = near(column + NORMAL_REACH, row) - near(column.wrapping_sub(NORMAL_REACH), row);
    let down = near(column, row + NORMAL_REACH) - near(column, row.wrapping_sub(NORMAL_REACH));
    Some(down.cross(across).normalize()).filter(|normal| normal.dot(here) < -GRAZING * here.length())
}

//! One frame, made ready to fuse: binned, with a normal at each pixel and no stray pixels at its edges.

use geons_surface::{Pinhole, PixelMap};
use glam::Vec3A;
use rayon::prelude::*;

use crate::free_space::FreeSpace;

/// A surface whose normal's cosine to the ray is under this is not measured well, or is a blur between two.
const GRAZING: f32 = 0.17;
/// Depths that change by more than this many pixel widths from one pixel to the next are on different surfaces.
const STEEPEST: f32 = 5.0;
/// How far two frames may disagree on one surface, as a share of the depth, beside their noise. It allows for errors in
/// the poses and the calibration.
const DISAGREEMENT: f32 = 0.02;
/// Rows that are worth a task.
const ROWS: usize = 16;

/// All is in the camera's frame.
pub(crate) struct Readings {
    pub camera: Pinhole,
    /// NaN where nothing was seen.
    pub points: Vec<Vec3A>,
    /// Towards the camera; NaN where the reading is not to be trusted.
    pub normals: Vec<Vec3A>,
    pub free_space: FreeSpace,
    /// The standard deviation of a depth of 1.
    noise: f32,
}

impl Readings {
    /// With one pixel for each `factor` × `factor` of the frame's.
    pub fn new(frame: &PixelMap, factor: usize) -> Self {
        let (camera, noise) = (frame.camera.binned(factor), frame.noise(1.0));
        let mut points = vec![Vec3A::NAN; camera.width * camera.height];
        points.par_chunks_mut(camera.width).with_min_len(ROWS).enumerate().for_each(|(y, row)| {
            row.iter_mut()
                .enumerate()
                .for_each(|(x, point)| *point = binned(frame, factor, x, y).unwrap_or(Vec3A::NAN));
        });
        let mut normals = vec![Vec3A::NAN; points.len()];
        let (free_space, ()) = rayon::join(
            || FreeSpace::new(&camera, &points.iter().map(|point| point.z).collect::<Vec<_>>()),
            || {
                normals.par_chunks_mut(camera.width).with_min_len(ROWS).enumerate().for_each(|(y, row)| {
                    row.iter_mut().enumerate().for_each(|(x, normal)| {
                        *normal = normal_at(&camera, &points, noise, x, y).unwrap_or(Vec3A::NAN);
                    });
                });
            },
        );
        Self { camera, points, normals, free_space, noise }
    }

    /// The standard deviation of a reading at this depth.
    #[inline(always)]
    pub fn noise(&self, depth: f32) -> f32 {
        self.noise * depth * depth
    }

    /// How far a reading at this depth may lie from a surface that it is of.
    #[inline(always)]
    pub fn tolerance(&self, depth: f32) -> f32 {
        tolerance(self.noise, depth)
    }
}

/// As [`Readings::tolerance`], for a sensor with this `noise` at a depth of 1.
#[inline(always)]
pub(crate) fn tolerance(noise: f32, depth: f32) -> f32 {
    (DISAGREEMENT + 3.0 * noise * depth) * depth
}

/// The mean of a bin's points that are on the surface of its middle one.
#[inline(always)]
fn binned(frame: &PixelMap, factor: usize, x: usize, y: usize) -> Option<Vec3A> {
    let Pinhole { width, height, camera_from_scan, .. } = &frame.camera;
    let point = |x: usize, y: usize| Some(camera_from_scan.transform_point3a(frame.point_of(y * width + x)?.into()));
    let [columns, rows] = [(x, width), (y, height)].map(|(at, &end)| at * factor..end.min((at + 1) * factor));
    let middle = point(columns.start.midpoint(columns.end), rows.start.midpoint(rows.end))?;
    if factor == 1 {
        return Some(middle);
    }
    let reach = STEEPEST * factor as f32 * frame.camera.pixel_width(middle.z) / 2.0 + 3.0 * frame.noise(middle.z);
    let near = rows
        .flat_map(|y| columns.clone().filter_map(move |x| point(x, y)))
        .filter(|own| (own.z - middle.z).abs() <= reach);
    let (sum, count) = near.fold((Vec3A::ZERO, 0.0), |(sum, count), own| (sum + own, count + 1.0));
    Some(sum / count)
}

/// From the points two pixels away on each side; beside an edge, from one side or from nearer ones.
#[inline(always)]
fn normal_at(camera: &Pinhole, points: &[Vec3A], noise: f32, x: usize, y: usize) -> Option<Vec3A> {
    let (pixel, own) = (y * camera.width + x, points[y * camera.width + x]);
    (!own.z.is_nan()).then_some(())?;
    let (rise, slack) = (STEEPEST * camera.pixel_width(own.z), 3.0 * noise * own.z * own.z);
    let tangent = |stride: usize, at: usize, end: usize| {
        let over = |steps: usize| {
            let is_near = |other: &Vec3A| (other.z - own.z).abs() < rise * steps as f32 + slack;
            let before = (at >= steps).then(|| points[pixel - steps * stride]).filter(is_near);
            let after = (at + steps < end).then(|| points[pixel + steps * stride]).filter(is_near);
            (before.is_some() || after.is_some()).then(|| after.unwrap_or(own) - before.unwrap_or(own))
        };
        over(2).or_else(|| over(1))
    };
    let normal = tangent(camera.width, y, camera.height)?.cross(tangent(1, x, camera.width)?).normalize();
    let facing = -normal.dot(own);
    (facing * facing.abs() > GRAZING * GRAZING * own.length_squared()).then_some(normal)
}

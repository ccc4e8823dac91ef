//! All that the looks have seen of one object. It is followed by these points, since no example fits it as they do.

use geons_shapes::OrientedPoint;
use geons_surface::statistics::spread;
use geons_surface::{PixelMap, PointTree};
use glam::{Affine3A, Vec3};

use super::alignment::{Verdict, judge};
use super::body::Body;
use super::shape::{Reading, moved};

const MOST_POINTS: usize = 1200;

/// In the object's frame.
#[derive(Clone)]
pub(super) struct Memory {
    pub points: Vec<OrientedPoint>,
    pub spacing: f32,
}

/// The frame of a look, and an object's pose in it.
#[derive(Clone, Copy)]
pub(super) struct Sight<'a> {
    pub frame: &'a PixelMap<'a>,
    pub scan_from_object: Affine3A,
}

impl Sight<'_> {
    /// Where the camera stood, in the object's frame.
    pub fn eye(&self) -> Vec3 {
        self.scan_from_object.inverse().transform_point3(self.frame.eye)
    }

    pub fn tolerance(&self, reading: &Reading) -> f32 {
        Body::tolerance(self.frame, reading.object.size, self.scan_from_object.translation.into())
    }

    fn sees_through(&self, point: &OrientedPoint, tolerance: f32) -> bool {
        judge(self.frame, &self.scan_from_object, point, tolerance) == Verdict::SeenThrough
    }
}

impl Memory {
    /// For each of `points`, whether it has one within `reach` that faces the same side.
    pub fn knows(&self, points: &[OrientedPoint], reach: f32) -> Vec<bool> {
        let places = |points: &[OrientedPoint]| points.iter().map(|point| point.position).collect::<Vec<_>>();
        let is_known = |(point, nearest): (&OrientedPoint, [u32; 3])| {
            let mut near = nearest.iter().filter_map(|&index| self.points.get(index as usize));
            near.any(|own| own.position.distance(point.position) < reach && own.normal.dot(point.normal) > 0.3)
        };
        if self.points.len() < 3 {
            return vec![false; points.len()];
        }
        points.iter().zip(PointTree::new(&places(&self.points)).nearest(&places(points))).map(is_known).collect()
    }

    /// Those of `points` that it does not have yet.
    pub fn news(&self, points: &[OrientedPoint], tolerance: f32) -> Vec<OrientedPoint> {
        let known = self.knows(points, (1.5 * self.spacing).max(tolerance));
        points.iter().zip(known).filter(|own| !own.1).map(|own| *own.0).collect()
    }

    /// Forgets what `sight` sees through, and takes in those of `news` that lie about in the box of `reading`.
    pub fn learn(&mut self, news: &[OrientedPoint], reading: &Reading, sight: Sight) {
        let tolerance = sight.tolerance(reading);
        self.points.retain(|point| !sight.sees_through(point, 2.0 * tolerance));
        let (box_from_object, half) = (reading.frame_from_box().inverse(), 0.55 * reading.object.size + tolerance);
        let inside =
            news.iter().filter(|point| box_from_object.transform_point3(point.position).abs().cmplt(half).all());
        self.points.extend(inside.take(MOST_POINTS.saturating_sub(self.points.len())));
    }

    /// How badly `reading` explains its points and `news`, and how much of it `sight` sees through. Zero is perfect.
    pub fn misfit(&self, news: &[OrientedPoint], reading: &Reading, sight: Sight, tolerance: f32) -> f32 {
        let all = [&self.points[..], news].concat();
        let distances = reading.distances_to(spread(&all, 300).map(|point| point.position));
        let apart = distances.iter().map(|distance| (distance / (2.0 * tolerance)).powi(2).min(1.0)).sum::<f32>();
        let through = reading.surface().map_or(0.0, |(points, _)| {
            let (through, all) = points.fold((0.0, 0.0), |(through, all), point| {
                (through + f32::from(sight.sees_through(&point, tolerance)), all + 1.0)
            });
            through / all
        });
        apart / distances.len().max(1) as f32 + through
    }

    pub fn move_by(&mut self, motion: &Affine3A) {
        self.points.iter_mut().for_each(|point| *point = moved(point, motion));
    }

    /// What to follow: an exact part's mesh; or else these points, and the example's on the sides that they leave open.
    pub fn body(&self, reading: &Reading, sight: Sight) -> Body {
        let (tolerance, mut spacing, mut points) = (sight.tolerance(reading), self.spacing, Vec::new());
        if !reading.is_exact() {
            points.extend(self.points.iter().map(|&point| (point, false)));
        }
        if let Some((surface, own_spacing)) = reading.surface() {
            let surface: Vec<OrientedPoint> = surface.collect();
            if reading.is_exact() {
                (spacing, points) = (own_spacing, surface.into_iter().map(|point| (point, false)).collect());
            } else {
                let known = self.knows(&surface, (2.0 * self.spacing).max(3.0 * tolerance));
                let open = surface
                    .iter()
                    .zip(known)
                    .filter(|(point, is_known)| !is_known && !sight.sees_through(point, tolerance));
                points.extend(open.map(|(&point, _)| (point, true)));
                spacing = spacing.max(own_spacing);
            }
        }
        let (size, symmetry) = (reading.object.size, reading.object.symmetry);
        Body { points, edges: Vec::new(), spacing, size, symmetry, is_built_in: false }
            .taught(sight.frame, sight.scan_from_object)
    }
}

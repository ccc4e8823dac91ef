//! What the search of a pair has found, on the pixels of its first photo.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use geons_io::{Camera, Grid, Scan, Station};
use glam::{DVec2, Vec2, Vec3};
use rayon::prelude::*;

use crate::layer::Layer;
use crate::warp::Square;
use crate::{Raster, Rectification, certainty};

/// A point is left out if its expected error is more than this share of its distance.
const MOST_RELATIVE_NOISE: f32 = 0.05;

/// The disparities of a [`Pair`](crate::Pair).
pub struct Matches {
    rectification: Rectification,
    /// The real first camera, and the size of its photo.
    first: (Camera, Grid),
    pub(crate) layer: Layer,
}

impl Matches {
    pub(crate) fn new(rectification: Rectification, first: (Camera, Grid), layer: Layer) -> Self {
        Self { rectification, first, layer }
    }

    /// The cameras that the disparities are measured in.
    pub fn rectification(&self) -> &Rectification {
        &self.rectification
    }

    /// The disparities that were searched.
    pub fn range(&self) -> RangeInclusive<i32> {
        self.layer.range.clone()
    }

    /// The share of the first image that has a disparity.
    pub fn coverage(&self) -> f32 {
        self.layer.coverage()
    }

    /// For each pixel of the first photo, in pixels of the rectified pair; NaN where unknown.
    pub fn disparities(&self) -> Cow<'_, Raster<f32>> {
        if self.rectification.is_identity {
            return Cow::Borrowed(&self.layer.disparities);
        }
        let (camera, size) = &self.first;
        Cow::Owned(self.rectification.to_rectified(camera, *size).map(|place| self.disparity_between_pixels(place)))
    }

    /// A point for each pixel of the first photo, in its camera's frame, with its noise. An unsure point is NaN.
    pub fn cloud(&self) -> Scan {
        let (rectification, (camera, size)) = (&self.rectification, &self.first);
        let (ideal, camera_from_rectified) =
            (&rectification.cameras[0], rectification.rectified_from_camera[0].transpose());
        let point = |place: Vec2, disparity: f32| {
            let ray =
                ((place.as_dvec2() - DVec2::new(ideal.cx, ideal.cy)) / DVec2::new(ideal.fx, ideal.fy)).extend(1.0);
            (camera_from_rectified * ray * rectification.depth_at(disparity.into())).as_vec3()
        };
        let (disparities, mut noise) = (&self.layer.disparities, certainty::of_pixels(&self.layer));
        // An error in the disparity makes the same share of error in the distance.
        let offset = rectification.disparity_offset() as f32;
        noise.values.iter_mut().zip(&disparities.values).for_each(|(noise, disparity)| *noise /= disparity + offset);
        let mut points = if rectification.is_identity {
            Raster::from_fn(*size, |column, row| {
                point(Vec2::new(column as f32, row as f32), disparities.row(row)[column])
            })
        } else {
            let warp = rectification.to_rectified(camera, *size);
            noise = warp.map(|place| Square::around(place, &noise).map_or(f32::NAN, |square| square.nearest()));
            warp.map(|place| point(place, self.disparity_between_pixels(place)))
        };
        points.values.par_iter_mut().zip(&mut noise.values).with_min_len(1 << 14).for_each(|(point, noise)| {
            let is_sure = (0.0..MOST_RELATIVE_NOISE).contains(noise) && point.is_finite();
            (*point, *noise) = if is_sure { (*point, *noise * point.length()) } else { (Vec3::NAN, f32::NAN) };
        });
        let stations = vec![Station { first_point: 0, viewpoint: Vec3::ZERO }];
        Scan { grid: Some(*size), stations, noise: noise.values, ..Scan::from_points(points.values) }
    }

    #[inline]
    fn disparity_between_pixels(&self, place: Vec2) -> f32 {
        Square::around(place, &self.layer.disparities).map_or(f32::NAN, |square| square.disparity())
    }
}

//! One photo's depth, from two stereo pairs.

use geons_io::{Camera, Grid, Scan, StereoRig};
use geons_stereo::Pair;
use geons_surface::statistics::quantile;
use geons_surface::{Cancelled, Control};
use glam::{Affine3A, DVec3};
use rayon::prelude::*;

use super::halo::halo;
use super::partners::Neighbourhood;
use crate::error::Result;
use crate::lenses::camera_of;
use crate::sparse::Model;
use crate::view::View;

/// The depth of a larger photo is kept at half its size: it is smooth over a few pixels anyway.
const FULL_PIXELS: usize = 500_000;
/// Partners that are tried, of which some may stand ahead of the photo rather than beside it.
const CANDIDATES: usize = 6;
/// Two depths agree within so many standard deviations of their difference.
const AGREEMENT: f32 = 3.0;

/// A depth along the camera's axis. Without votes there is none.
#[derive(Clone, Copy, Default)]
pub struct Depth {
    pub depth: f32,
    /// Its standard deviation.
    pub noise: f32,
    /// The stereo pairs that gave it.
    pub votes: u8,
}

impl Depth {
    /// How much further `other` lies, in units of what still agrees.
    #[inline]
    pub fn gap_to(self, other: Self) -> f32 {
        (other.depth - self.depth) / (AGREEMENT * (self.noise.powi(2) + other.noise.powi(2)).sqrt())
    }

    /// None if the two disagree.
    fn merged(self, other: Self) -> Self {
        match (self.votes, other.votes) {
            (0, _) => other,
            (_, 0) => self,
            _ if self.gap_to(other).abs() > 1.0 => Self::default(),
            _ => {
                let share = self.noise.powi(2) / (self.noise.powi(2) + other.noise.powi(2));
                let depth = self.depth + share * (other.depth - self.depth);
                Self { depth, noise: other.noise * share.sqrt(), votes: self.votes + other.votes }
            }
        }
    }
}

pub struct DepthMap {
    pub photo: usize,
    /// For `size`.
    pub camera: Camera,
    pub camera_from_world: Affine3A,
    pub size: Grid,
    pub depths: Vec<Depth>,
}

impl DepthMap {
    pub fn new(model: &Model, views: &[View], around: &Neighbourhood, control: &Control) -> Result<Self> {
        let (photo, pose_of) = (around.photo, |photo: usize| model.cameras.poses[photo].unwrap_or_default());
        let camera = |photo: usize| camera_of(&views[photo], model.cameras.optics_of(photo));
        let (pose, full) = (pose_of(photo), views[photo].photo.size());
        let step = if full.width * full.height > FULL_PIXELS { 2 } else { 1 };
        let size = Grid { width: full.width / step, height: full.height / step };
        let pair_with = |other: usize| {
            let second_from_first = pose_of(other).camera_from_world() * pose.camera_from_world().inverse();
            let rig = StereoRig { first: camera(photo), second: camera(other), second_from_first };
            Some((other, Pair::new([&views[photo].photo, &views[other].photo], &rig).ok()?))
        };
        let mut candidates = around.others.iter().copied().take(CANDIDATES);
        let first = candidates.find_map(pair_with);
        // What one partner cannot see behind a thing, a partner on the other side can.
        let side = |other: usize| (pose_of(other).center - pose.center).normalize();
        let is_beside_first =
            |&other: &usize| first.as_ref().is_some_and(|(first, _)| side(*first).dot(side(other)) > 0.5);
        let (same_side, other_side): (Vec<usize>, Vec<usize>) = candidates.partition(is_beside_first);
        let second = other_side.into_iter().chain(same_side).find_map(pair_with);

        let points: Vec<DVec3> = around.points.iter().map(|&point| pose.to_camera(point)).collect();
        let halo = halo(&views[photo].photo);
        let depths_of = |pair: Option<(usize, Pair)>| {
            let cloud = pair.map(|(_, pair)| cloud_of(pair, &points, control)).transpose()?.flatten();
            Ok::<_, Cancelled>(cloud.map_or_else(
                || vec![Depth::default(); size.width * size.height],
                |cloud| depths(&cloud, &halo, full, step),
            ))
        };
        let (first, second) = rayon::join(|| depths_of(first), || depths_of(second));
        let depths = first?.into_par_iter().zip(second?).map(|(first, second)| first.merged(second)).collect();
        let covered = Grid { width: size.width * step, height: size.height * step };
        let camera = Camera { size: Some(covered), ..camera(photo) }.for_image(size)?;
        Ok(Self { photo, camera, camera_from_world: pose.camera_from_world().as_affine3a(), size, depths })
    }
}

/// Searches somewhat beyond the depths of the known `points`. `None` if the pair cannot be searched there.
fn cloud_of(pair: Pair, points: &[DVec3], control: &Control) -> Result<Option<Scan>, Cancelled> {
    let turn = pair.rectification().rectified_from_camera[0];
    let mut depths: Vec<f32> =
        points.iter().map(|&point| (turn * point).z as f32).filter(|&depth| depth > 0.0).collect();
    let [near, far] = [0.005, 0.995].map(|share| quantile(&mut depths, share).map_or(1.0, f64::from));
    let range = pair.range_between(0.85 * near, 1.25 * far);
    match pair.search(range, &control.silent()) {
        Err(geons_stereo::Error::Cancelled(cancelled)) => Err(cancelled),
        searched => Ok(searched.ok().map(|matches| matches.cloud())),
    }
}

/// The mean over each square of `step` pixels a side, where all lie on one surface.
fn depths(cloud: &Scan, halo: &[bool], full: Grid, step: usize) -> Vec<Depth> {
    let (width, height) = (full.width / step, full.height / step);
    let of_square = |index: usize| {
        let corner = (index / width * full.width + index % width) * step;
        let pixels = [0, 1, full.width, full.width + 1].map(|offset| corner + offset * (step - 1));
        let (point, depths) = (cloud.points[corner], glam::Vec4::from(pixels.map(|pixel| cloud.points[pixel].z)));
        let (depth, noise) = (depths.element_sum() / 4.0, cloud.noise[corner] * point.z / point.length());
        let is_one_surface = depth > 0.0 && noise > 0.0 && depths.max_element() - depths.min_element() < 0.02 * depth;
        if is_one_surface && !pixels.iter().all(|&pixel| halo[pixel]) {
            Depth { depth, noise, votes: 1 }
        } else {
            Depth::default()
        }
    };
    (0..width * height).into_par_iter().with_min_len(4096).map(of_square).collect()
}

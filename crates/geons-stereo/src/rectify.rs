//! Two ideal cameras, side by side and facing one way, in place of two real ones.

use geons_io::{Camera, Grid, Lens, StereoRig};
use glam::{DMat3, DVec2, DVec3};

use crate::warp::Warp;
use crate::{Error, Result};

/// A camera that looks nearer to the baseline than this cosine would be stretched beyond use.
const MOST_ALONG_BASELINE: f64 = 0.8;
/// A rectified image reaches at most this many of the photo's diagonals each way from the photo's middle.
const FURTHEST: f64 = 0.7;

/// The geometry of a rectified pair. Its left camera is the rig's first, and its x axis points to the second: where
/// that is not to the right, the images are turned about their axis.
#[derive(Clone, Debug, PartialEq)]
pub struct Rectification {
    /// Of both rectified images.
    pub size: Grid,
    /// The rectified cameras: pinholes that differ only in `cx`.
    pub cameras: [Camera; 2],
    /// Turns each real camera's frame into the rectified one.
    pub rectified_from_camera: [DMat3; 2],
    /// In the unit of the rig.
    pub baseline: f64,
    /// Whether the real cameras are the rectified ones, so that their images are left alone.
    pub is_identity: bool,
}

impl Rectification {
    /// For a rig whose cameras have the sizes of their images.
    pub(crate) fn new(rig: &StereoRig, sizes: [Grid; 2]) -> Result<Self> {
        let (real, baseline) = ([&rig.first, &rig.second], rig.baseline());
        if sizes[0] == sizes[1] && is_rectified(rig) {
            let (cameras, rectified_from_camera) = (real.map(Camera::clone), [DMat3::IDENTITY; 2]);
            return Ok(Self { size: sizes[0], cameras, rectified_from_camera, baseline, is_identity: true });
        }
        let first_from_second = rig.second_from_first.inverse();
        let (right, axes) = (first_from_second.translation / baseline, [DVec3::Z, first_from_second.matrix3.z_axis]);
        if !axes.iter().all(|axis| axis.dot(right).abs() < MOST_ALONG_BASELINE) {
            return Err(Error::NotSideBySide);
        }
        let down = (axes[0] + axes[1]).cross(right).try_normalize().ok_or(Error::NotSideBySide)?;
        let rectified_from_first = DMat3::from_cols(right, down, right.cross(down)).transpose();
        let rectified_from_camera = [rectified_from_first, rectified_from_first * first_from_second.matrix3];

        let focal = real[0].fx.midpoint(real[0].fy);
        let extent = |side: usize| extent(real[side], sizes[side], rectified_from_camera[side], focal);
        let [(left_low, left_high), (right_low, right_high)] = [extent(0)?, extent(1)?];
        let (top, bottom) = (left_low.y.max(right_low.y), left_high.y.min(right_high.y));
        let width = (left_high.x - left_low.x).max(right_high.x - right_low.x);
        if bottom - top < crate::FEWEST_PIXELS_A_SIDE as f64 || width < crate::FEWEST_PIXELS_A_SIDE as f64 {
            return Err(Error::NotSideBySide);
        }
        let size = Grid { width: width as usize + 2, height: (bottom - top) as usize + 2 };
        let ideal = Camera { size: Some(size), fx: focal, fy: focal, cy: -top, rectified: true, ..Camera::default() };
        let cameras = [left_low, right_low].map(|low| Camera { cx: -low.x, ..ideal.clone() });
        Ok(Self { size, cameras, rectified_from_camera, baseline, is_identity: false })
    }

    /// What must be added to a disparity to make it inversely proportional to depth: Middlebury's `doffs`.
    pub fn disparity_offset(&self) -> f64 {
        self.cameras[1].cx - self.cameras[0].cx
    }

    /// The disparity of what lies this far along the rectified axis.
    pub fn disparity_at(&self, depth: f64) -> f64 {
        self.cameras[0].fx * self.baseline / depth - self.disparity_offset()
    }

    /// The depth along the rectified axis. It is not positive and finite for a disparity beyond infinity.
    #[inline]
    pub fn depth_at(&self, disparity: f64) -> f64 {
        self.cameras[0].fx * self.baseline / (disparity + self.disparity_offset())
    }

    /// From the pixels of a rectified image to those of the `real` camera on its side.
    pub(crate) fn to_photo(&self, side: usize, real: &Camera) -> Warp {
        let camera_from_rectified = self.rectified_from_camera[side].transpose();
        Warp::new(self.size, |pixel| {
            let ray = camera_from_rectified * self.cameras[side].ray(pixel)?;
            let place = real.project(ray);
            // Far from its axis, a lens model folds back into the image.
            (ray.z > 0.0 && real.ray(place)?.abs_diff_eq(ray / ray.z, 1e-4)).then_some(place)
        })
    }

    /// From the pixels of the `real` left camera to those of the rectified one.
    pub(crate) fn to_rectified(&self, real: &Camera, size: Grid) -> Warp {
        Warp::new(size, |pixel| {
            let ray = self.rectified_from_camera[0] * real.ray(pixel)?;
            (ray.z > 0.0).then(|| self.cameras[0].project(ray))
        })
    }
}

fn is_rectified(StereoRig { first, second, second_from_first }: &StereoRig) -> bool {
    let is_ideal = |camera: &Camera| camera.lens == Lens::Pinhole && camera.skew == 0.0;
    let optics = |camera: &Camera| DVec3::new(camera.fx, camera.fy, camera.cy);
    // KITTI's rectified cameras stand a few millimetres off their common axis.
    let tolerance = if first.rectified && second.rectified { 0.05 } else { 1e-5 };
    is_ideal(first)
        && is_ideal(second)
        && optics(first).abs_diff_eq(optics(second), 0.01)
        && second_from_first.matrix3.abs_diff_eq(DMat3::IDENTITY, 1e-5)
        && second_from_first.translation.normalize().abs_diff_eq(DVec3::NEG_X, tolerance)
}

/// The lowest and highest corner of a photo once it is rectified, in pixels from the axis.
fn extent(camera: &Camera, size: Grid, rectified_from_camera: DMat3, focal: f64) -> Result<(DVec2, DVec2)> {
    const STEPS: u32 = 32;
    let last = DVec2::new(size.width as f64, size.height as f64) - 1.0;
    let place = |share: DVec2| {
        let ray = rectified_from_camera * camera.ray(share * last)?;
        Some(ray.truncate() * focal / ray.z).filter(|place| ray.z > 0.0 && place.is_finite())
    };
    let middle = place(DVec2::splat(0.5)).ok_or(Error::NotSideBySide)?;
    let shares = (0..=STEPS).flat_map(|row| (0..=STEPS).map(move |column| DVec2::new(column.into(), row.into())));
    let places = shares.filter_map(|share| place(share / f64::from(STEPS)));
    let (low, high) = places.fold((middle, middle), |(low, high), place| (low.min(place), high.max(place)));
    let reach = FURTHEST * last.length();
    Ok((low.max(middle - reach), high.min(middle + reach)))
}

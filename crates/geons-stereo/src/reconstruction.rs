//! A matched pair, and what can be made of it.

use std::io::{self, Write};

use geons_io::{Bounds, Photo, Scan, StereoRig};
use geons_surface::statistics::{quantile, spread};
use glam::Vec3;
use serde::Serialize;

use crate::Matches;

/// The colours of a picture of disparities, from far to near.
const RAMP: [[f32; 3]; 6] =
    [[50., 30., 130.], [40., 120., 230.], [40., 200., 170.], [170., 225., 60.], [250., 170., 40.], [210., 40., 30.]];

/// The result of matching a pair.
pub struct Reconstruction {
    /// The disparities, and the rectified cameras.
    pub matches: Matches,
    left: Photo,
    cameras: [String; 2],
    crop: Option<Bounds>,
}

/// What was derived on the way. Depth along the rectified axis is `focal` × `baseline` / (disparity +
/// `disparity_offset`).
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Summary {
    /// Of the left image, its disparities and its cloud.
    pub width: usize,
    /// Likewise.
    pub height: usize,
    /// The calibration's names for the left and the right camera.
    pub cameras: [String; 2],
    /// Whether the images were matched as they came.
    pub already_rectified: bool,
    /// In metres.
    pub baseline: f64,
    /// Of the rectified cameras, in pixels.
    pub focal: f64,
    /// In pixels.
    pub disparity_offset: f64,
    /// The lowest and the highest disparity that was searched.
    pub disparity_range: [i32; 2],
    /// The share of the left image that has a disparity.
    pub coverage: f32,
}

impl Reconstruction {
    pub(crate) fn new(left: Photo, matches: Matches, rig: &StereoRig, crop: Option<Bounds>) -> Self {
        Self { matches, left, cameras: [rig.first.name.clone(), rig.second.name.clone()], crop }
    }

    /// A coloured point for each pixel of the left photo, in metres in its camera's frame. An unsure point is NaN.
    pub fn scan(&self) -> Scan {
        let mut scan = Scan { colors: self.left.pixels().to_vec(), ..self.matches.cloud() };
        if let Some(crop) = self.crop {
            scan.points
                .iter_mut()
                .filter(|point| !crop.contains(point.as_dvec3()))
                .for_each(|point| *point = Vec3::NAN);
        }
        scan
    }

    /// The cameras and the range that were used.
    pub fn summary(&self) -> Summary {
        let rectification = self.matches.rectification();
        Summary {
            width: self.left.size().width,
            height: self.left.size().height,
            cameras: self.cameras.clone(),
            already_rectified: rectification.is_identity,
            baseline: rectification.baseline,
            focal: rectification.cameras[0].fx,
            disparity_offset: rectification.disparity_offset(),
            disparity_range: self.matches.range().into_inner().into(),
            coverage: self.matches.coverage(),
        }
    }

    /// Writes the disparities as a portable float map, with infinity where they are unknown.
    pub fn write_pfm(&self, out: &mut dyn Write) -> io::Result<()> {
        let disparities = self.matches.disparities();
        write!(out, "Pf\n{} {}\n-1\n", disparities.size.width, disparities.size.height)?;
        let mut bytes = vec![[0; 4]; disparities.size.width];
        disparities.values.rchunks(bytes.len()).try_for_each(|row| {
            bytes.iter_mut().zip(row).for_each(|(bytes, value)| *bytes = value.min(f32::INFINITY).to_le_bytes());
            out.write_all(bytes.as_flattened())
        })
    }

    /// Writes the disparities as a PNG for people: blue is far, red is near, black is unknown.
    pub fn write_picture(&self, out: &mut dyn Write) -> io::Result<()> {
        let disparities = self.matches.disparities();
        let mut some: Vec<f32> =
            spread(&disparities.values, 1 << 16).copied().filter(|value| value.is_finite()).collect();
        let [low, high] = [0.005, 0.995].map(|share| quantile(&mut some, share).unwrap_or(0.0));
        let color = |disparity: &f32| {
            let place = ((disparity - low) / (high - low).max(1.0)).clamp(0.0, 0.9999) * (RAMP.len() - 1) as f32;
            let [from, to] = [0, 1].map(|step| Vec3::from(RAMP[place as usize + step]));
            if disparity.is_nan() { [0; 3] } else { from.lerp(to, place.fract()).to_array().map(|part| part as u8) }
        };
        Photo::new(disparities.size, disparities.values.iter().map(color).collect())
            .map_err(io::Error::other)?
            .write_png(out)
    }
}

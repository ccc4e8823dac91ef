use glam::{DAffine3, DMat4, DVec2, DVec3};
use serde::{Serialize, Serializer};

use crate::error::{Error, Result, bail};
use crate::{Grid, Lens};

/// A camera: x right, y down, z forward. Pixel (0, 0) is the centre of the top left pixel.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Camera {
    /// What its file calls it.
    pub name: String,
    /// The size of the images that it was calibrated on, where the file says.
    pub size: Option<Grid>,
    /// Focal length along x, in pixels.
    pub fx: f64,
    /// Focal length along y, in pixels.
    pub fy: f64,
    /// The principal point's column.
    pub cx: f64,
    /// The principal point's row.
    pub cy: f64,
    /// Columns gained per unit of y/z; nearly always zero.
    pub skew: f64,
    /// How its lens distorts.
    pub lens: Lens,
    /// Whether this is the ideal camera of images that were rectified for stereo.
    pub rectified: bool,
    /// What a depth pixel holds at one metre, where the file says.
    pub depth_units_per_metre: Option<f64>,
    /// Its place among the cameras of its calibration, in that calibration's unit.
    /// The rectified cameras share one frame, and the others another.
    #[serde(serialize_with = "four_rows")]
    pub camera_from_rig: Option<DAffine3>,
}

fn four_rows<S: Serializer>(pose: &Option<DAffine3>, serializer: S) -> std::result::Result<S::Ok, S::Error> {
    pose.map(|pose| DMat4::from(pose).transpose().to_cols_array_2d()).serialize(serializer)
}

impl Camera {
    /// The pixel that sees a point in front of the camera.
    pub fn project(&self, point: DVec3) -> DVec2 {
        let bent = self.lens.distort(point.truncate() / point.z);
        DVec2::new(self.fx * bent.x + self.skew * bent.y + self.cx, self.fy * bent.y + self.cy)
    }

    /// The point at z = 1 that a pixel sees. `None` beyond where the lens model can be inverted.
    #[inline]
    pub fn ray(&self, pixel: DVec2) -> Option<DVec3> {
        let y = (pixel.y - self.cy) / self.fy;
        let bent = DVec2::new((pixel.x - self.cx - self.skew * y) / self.fx, y);
        Some(self.lens.undistort(bent)?.extend(1.0))
    }

    /// This camera for images of another size, which must have the same shape.
    pub fn for_image(&self, size: Grid) -> Result<Self> {
        self.check()?;
        let advice = "Give the calibration of this image's own camera and size.";
        let Some(calibrated) = self.size.filter(|&calibrated| calibrated != size) else {
            let inside = (0.0..size.width as f64).contains(&self.cx) && (0.0..size.height as f64).contains(&self.cy);
            if self.size.is_none() && !inside {
                let cause = format!("the camera's centre ({}, {}) lies outside the {size} image", self.cx, self.cy);
                return Err(Error::new(cause).advise(advice));
            }
            return Ok(Self { size: Some(size), ..self.clone() });
        };
        if !calibrated.has_shape_of(size) {
            return Err(Error::new(format!("the image is {size}, but the camera is for {calibrated}")).advise(advice));
        }
        let (across, down) =
            (size.width as f64 / calibrated.width as f64, size.height as f64 / calibrated.height as f64);
        // An image scales about its corner, which lies at (−0.5, −0.5).
        Ok(Self {
            size: Some(size),
            fx: self.fx * across,
            fy: self.fy * down,
            cx: (self.cx + 0.5) * across - 0.5,
            cy: (self.cy + 0.5) * down - 0.5,
            skew: self.skew * across,
            ..self.clone()
        })
    }

    /// An error unless the focal lengths are positive, and they and the centre are finite.
    pub fn check(&self) -> Result<()> {
        let Self { fx, fy, cx, cy, .. } = *self;
        if !(fx > 0.0 && fy > 0.0 && [fx, fy, cx, cy].iter().all(|value| value.is_finite())) {
            bail!("{fx}, {fy}, {cx}, {cy} is no camera: fx and fy must be positive, and all four finite");
        }
        Ok(())
    }

    /// Whether both turn a depth image into the same points.
    pub fn sees_like(&self, other: &Self) -> bool {
        let optics = |camera: &Self| {
            (
                [camera.fx, camera.fy, camera.cx, camera.cy, camera.skew],
                camera.size,
                camera.lens,
                camera.depth_units_per_metre,
            )
        };
        optics(self) == optics(other)
    }
}

//! A photo, reduced and described.

use geons_io::{Camera, Grid, Lens, Photo};
use glam::{DVec2, Vec2};

use crate::error::Result;
use crate::features::{Features, Plane};
use crate::input::{NamedPhoto, reduced};

/// All pixels and cameras are those of the reduced photo.
pub struct View {
    pub name: String,
    pub original: Grid,
    pub photo: Photo,
    pub features: Features,
    /// What took it, as [`NamedPhoto::camera`].
    pub camera: String,
    pub focal: Option<f64>,
    /// A camera to refine.
    pub start: Option<Camera>,
    /// A camera to keep as it is.
    pub calibration: Option<Camera>,
}

impl View {
    pub fn new(NamedPhoto { name, photo, camera, focal }: NamedPhoto, longest_side: usize) -> Result<Self> {
        let (original, photo) = (photo.size(), reduced(photo, longest_side)?);
        let (Grid { width, height }, features) = (photo.size(), Features::of(&grey(&photo)));
        let shrink = width.max(height) as f64 / original.width.max(original.height) as f64;
        let focal = focal.filter(|focal| focal.is_normal() && *focal > 0.0).map(|focal| focal * shrink);
        Ok(Self { name, original, photo, features, camera, focal, start: None, calibration: None })
    }

    /// Takes the camera of the original photo. One with a lens model is a calibration, and so is any that `is_exact`.
    pub fn set_camera(&mut self, camera: &Camera, is_exact: bool) -> Result<()> {
        let camera = Camera { camera_from_rig: None, ..camera.for_image(self.original)?.for_image(self.photo.size())? };
        self.focal = Some(camera.fx);
        let is_kept = is_exact || camera.lens != Lens::Pinhole;
        *(if is_kept { &mut self.calibration } else { &mut self.start }) = Some(camera);
        Ok(())
    }

    pub fn extent(&self) -> DVec2 {
        DVec2::new(self.photo.size().width as f64, self.photo.size().height as f64)
    }

    pub fn longer_side(&self) -> f64 {
        self.extent().max_element()
    }

    pub fn middle(&self) -> DVec2 {
        (self.extent() - 1.0) / 2.0
    }

    /// A pixel from the middle. With a calibration: where an ideal camera of its focal length would see it, or NaN.
    pub fn centred(&self, pixel: Vec2) -> DVec2 {
        let ideal = |camera: &Camera| camera.ray(pixel.as_dvec2()).map_or(DVec2::NAN, |ray| ray.truncate() * camera.fx);
        self.calibration.as_ref().map_or(pixel.as_dvec2() - self.middle(), ideal)
    }
}

fn grey(photo: &Photo) -> Plane {
    let brightness = |&[red, green, blue]: &[u8; 3]| {
        f32::from(77 * u16::from(red) + 150 * u16::from(green) + 29 * u16::from(blue)) / 65280.0
    };
    Plane {
        width: photo.size().width,
        height: photo.size().height,
        values: photo.pixels().iter().map(brightness).collect(),
    }
}

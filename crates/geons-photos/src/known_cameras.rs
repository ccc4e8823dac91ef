//! What the options say of each photo's camera.

use geons_io::{Calibration, Camera, CameraSource, Grid};

use crate::error::{Error, Result};
use crate::geometry::Pose;
use crate::view::View;
use crate::{PhotoOptions, PlacedCamera};

/// Cameras that another program has placed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GivenCameras(pub Vec<PlacedCamera>);

impl GivenCameras {
    /// The camera of this name, or else the only one of this name within a folder.
    pub(crate) fn of(&self, name: &str) -> Option<&PlacedCamera> {
        let mut within = self.0.iter().filter(|placed| placed.image.rsplit(['/', '\\']).next() == Some(name));
        self.0.iter().find(|placed| placed.image == name).or_else(|| within.next().filter(|_| within.next().is_none()))
    }

    pub(crate) fn poses(&self, views: &[View]) -> Vec<Option<Pose>> {
        let pose = |placed: &PlacedCamera| Pose { rotation: placed.camera_from_world.matrix3, center: placed.center() };
        views.iter().map(|view| self.of(&view.name).map(pose)).collect()
    }
}

/// The cameras that [`PhotoOptions::camera`] offers.
pub fn calibration(options: &PhotoOptions) -> Result<Option<Calibration>> {
    let alone = |camera: &Camera| Calibration { cameras: vec![camera.clone()], ..Calibration::default() };
    let calibration = match &options.camera {
        None => return Ok(None),
        Some(CameraSource::Given(camera)) => alone(camera),
        Some(CameraSource::File(path)) => Calibration::read(&[path])?,
    };
    let named = options.camera_name.as_ref().map(|name| calibration.camera(name).map(alone)).transpose()?;
    Ok(Some(named.unwrap_or(calibration)))
}

/// Gives a view its camera, if the options have one.
pub fn assign(view: &mut View, calibration: Option<&Calibration>, options: &PhotoOptions) -> Result<()> {
    let assigned = match (options.given_cameras.as_ref().and_then(|given| given.of(&view.name)), calibration) {
        (Some(placed), _) => view.set_camera(&placed.camera, true),
        (None, Some(calibration)) => calibrate(view, calibration),
        (None, None) => Ok(()),
    };
    assigned.map_err(|error: Error| error.within(&view.name))
}

fn calibrate(view: &mut View, calibration: &Calibration) -> Result<()> {
    let Grid { width, height } = view.original;
    let fitting = |size: Grid| {
        let camera = calibration.camera_for(size);
        // Without a size, only the centre tells which way up the camera was calibrated.
        let is_crosswise = |camera: &Camera| (camera.cx - camera.cy) * (size.width as f64 - size.height as f64) < 0.0;
        (camera.as_ref().is_ok_and(|camera| !is_crosswise(camera)), camera)
    };
    match (fitting(view.original), fitting(Grid { width: height, height: width })) {
        // It was turned upright, one way or the other, so only the focal length still holds.
        ((false, _), (true, Ok(camera))) => view.focal = Some(camera.fx * view.extent().x / width as f64),
        ((_, camera), _) => view.set_camera(&camera?, false)?,
    }
    Ok(())
}

//! The keyword arguments that say how to read a scan.

use std::path::PathBuf;

use geons::scan::{Bounds, Calibration, Camera, CameraSource, Photo, ReadOptions};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::arrays::Array;
use crate::error::{bad_value, checked};
use crate::keywords::{Keywords, parsed};

#[derive(Clone, Default)]
pub struct Reading {
    pub options: ReadOptions,
    /// A depth image's colours, where they came as an array.
    pub photo: Option<Photo>,
    pub unit_is_auto: bool,
}

impl Keywords<'_> {
    /// With `unit="auto"` among the choices.
    pub fn reading_at_any_scale(&self) -> PyResult<Reading> {
        let unit = self.with("unit", |unit| if unit.eq("auto")? { Ok(None) } else { parsed(unit).map(Some) })?;
        let color = self.with("color", |color| match path_of(color)? {
            Some(path) => Ok((Some(path), None)),
            None => Ok((None, Some(Array::new(color, "it")?.photo()?))),
        })?;
        let (color, photo) = color.unwrap_or_default();
        let options = ReadOptions {
            camera: self.with("camera", camera)?,
            camera_name: self.get("camera_name")?,
            color,
            unit: unit.flatten(),
            depth_units_per_metre: self.get("depth_scale")?,
            crop: self.crop()?,
        };
        Ok(Reading { options: checked(options, ReadOptions::check)?, photo, unit_is_auto: unit == Some(None) })
    }

    pub fn reading(&self) -> PyResult<Reading> {
        let reading = Some(self.reading_at_any_scale()?).filter(|reading| !reading.unit_is_auto);
        reading.ok_or_else(|| bad_value("unit=\"auto\" looks for a model's objects, so only find and place take it"))
    }

    /// Two opposite corners.
    pub fn crop(&self) -> PyResult<Option<Bounds>> {
        self.with("crop", |corners| {
            let numbers: Vec<String> = Array::new(corners, "it")?.values()?.iter().map(f64::to_string).collect();
            numbers.join(",").parse().map_err(bad_value)
        })
    }
}

/// `None` unless it is text or a path.
pub fn path_of(value: &Bound<'_, PyAny>) -> PyResult<Option<PathBuf>> {
    (value.is_instance_of::<PyString>() || value.hasattr("__fspath__")?).then(|| value.extract()).transpose()
}

/// A file, a dict with the keys of one, four numbers, a 3 × 3 matrix, or Open3D's intrinsics.
pub fn camera(value: &Bound<'_, PyAny>) -> PyResult<CameraSource> {
    if value.is_instance_of::<PyString>() {
        return parsed(value);
    }
    if let Some(path) = path_of(value)? {
        return Ok(CameraSource::File(path));
    }
    if value.is_instance_of::<PyDict>() {
        let text: String = value.py().import("json")?.call_method1("dumps", (value,))?.extract()?;
        let cameras = Calibration::parse(text.as_bytes()).map_err(bad_value)?.cameras;
        let [camera] = cameras.try_into().map_err(|_| bad_value("give one camera's calibration"))?;
        return Ok(CameraSource::Given(Box::new(camera)));
    }
    let numbers = Array::new(&value.getattr_opt("intrinsic_matrix")?.unwrap_or_else(|| value.clone()), "it")?;
    let (fx, fy, cx, cy, skew) = match (&numbers.shape[..], &numbers.values::<f64>()?[..]) {
        ([4], &[fx, fy, cx, cy]) => (fx, fy, cx, cy, 0.0),
        ([3, 3], &[fx, skew, cx, 0.0, fy, cy, 0.0, 0.0, 1.0]) if skew.is_finite() => (fx, fy, cx, cy, skew),
        _ => return Err(bad_value("give a file, (fx, fy, cx, cy) or [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]")),
    };
    Ok(CameraSource::Given(Box::new(Camera { fx, fy, cx, cy, skew, ..Camera::default() })))
}

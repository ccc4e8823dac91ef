//! Clouds from images.

use std::path::PathBuf;

use geons::photos::{Distance, GivenCameras, PhotoOptions, reconstruct_folder};
use geons::scan::{Calibration, CameraSource, Photo};
use geons::stereo::{self, StereoOptions};
use pyo3::PyTypeInfo;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};
use serde::Serialize;

use crate::arrays::{Array, to_numpy};
use crate::error::{Result, checked};
use crate::keywords::{Given, Keywords};
use crate::reading::{self, path_of};
use crate::record::plain;
use crate::records::{Photos, Stereo};
use crate::scan::Scan;
use crate::work::work;

enum Images {
    Files([PathBuf; 2]),
    Arrays([Photo; 2]),
}

/// Makes a metric cloud from a stereo pair: two files, or two grey or RGB arrays of uint8.
///
/// `camera` is a calibration file or a list of them; or, with `baseline`, the one camera of a rectified pair. The
/// options are `camera_names`, `unit`, `baseline`, `nearest`, `farthest` and `crop`.
#[pyfunction(name = "stereo")]
#[pyo3(signature = (left, right, camera, **options))]
pub fn match_pair<'py>(
    left: &Bound<'py, PyAny>,
    right: &Bound<'py, PyAny>,
    camera: &Bound<'py, PyAny>,
    options: Option<&Given>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = left.py();
    let options = Keywords::parse(py, options, |given| {
        Ok(StereoOptions {
            camera_names: given.get("camera_names")?.unwrap_or_default(),
            unit: given.named("unit")?,
            baseline: given.get("baseline")?,
            nearest: given.get("nearest")?,
            farthest: given.get("farthest")?,
            crop: given.crop()?,
        })
    })?;
    let cameras = match camera.extract::<Vec<PathBuf>>() {
        Ok(files) => files.into_iter().map(CameraSource::File).collect(),
        Err(_) => vec![reading::camera(camera)?],
    };
    let mut files: Vec<PathBuf> = cameras.iter().filter_map(CameraSource::file).map(PathBuf::from).collect();
    let images = match (path_of(left)?, path_of(right)?) {
        (Some(left), Some(right)) => Images::Files([left, right]),
        (None, None) => Images::Arrays([Array::new(left, "left")?.photo()?, Array::new(right, "right")?.photo()?]),
        _ => return Err(PyTypeError::new_err("give both images as files, or both as arrays")),
    };
    let (pair, scan) = work(py, |control| {
        let pair = match images {
            Images::Files([left, right]) => {
                files.extend([left.clone(), right.clone()]);
                stereo::read([&left, &right], &cameras, &options, control)?
            }
            Images::Arrays([left, right]) => {
                stereo::reconstruct(left, &right, &calibration(&cameras, &files)?, &options, control)?
            }
        };
        let scan = pair.scan();
        Ok((pair, scan))
    })?;
    let disparities = pair.matches.disparities();
    let values = disparities.values.iter().map(|value| value.min(f32::INFINITY));
    let disparity = to_numpy(py, &[disparities.size.height, disparities.size.width], values)?;
    with_scan::<Stereo>(&pair.summary(), Scan { files, ..scan.into() }, [("disparity", disparity)].into_py_dict(py)?)
}

fn calibration(cameras: &[CameraSource], files: &[PathBuf]) -> Result<Calibration> {
    match cameras {
        [CameraSource::Given(camera)] => Ok(Calibration { cameras: vec![(**camera).clone()], ..Default::default() }),
        _ => Ok(Calibration::read(files)?),
    }
}

/// Makes a cloud from a folder of overlapping photos of one still scene.
///
/// `distance=("a.jpg", "b.jpg", metres)`, between the places where two were taken, makes it metric. The other options
/// are `sparse`, `camera`, `camera_name`, `colmap`, `longest_side` and `seed`.
#[pyfunction]
#[pyo3(signature = (folder, **options))]
pub fn photos<'py>(py: Python<'py>, folder: PathBuf, options: Option<&Given>) -> PyResult<Bound<'py, PyAny>> {
    let (mut options, colmap) = Keywords::parse(py, options, |given| {
        let (usual, distance) = (PhotoOptions::default(), given.get::<(PathBuf, PathBuf, f64)>("distance")?);
        let name = |path: PathBuf| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let options = PhotoOptions {
            sparse: given.get("sparse")?.unwrap_or(usual.sparse),
            longest_side: given.get("longest_side")?.unwrap_or(usual.longest_side),
            camera: given.with("camera", reading::camera)?,
            camera_name: given.get("camera_name")?,
            given_cameras: None,
            distance: distance.map(|(first, second, metres)| Distance { photos: [first, second].map(name), metres }),
            seed: given.get("seed")?.unwrap_or(usual.seed),
        };
        Ok((options, given.get::<PathBuf>("colmap")?))
    })?;
    let (made, files) = work(py, |control| {
        options.given_cameras = colmap.as_deref().map(GivenCameras::read_colmap).transpose()?;
        checked(&options, |options| options.check())?;
        Ok((reconstruct_folder(&folder, &options, control)?, geons::photos::photo_files(&folder)?))
    })?;
    with_scan::<Photos>(&made, Scan { files, ..made.scan.clone().into() }, PyDict::new(py))
}

fn with_scan<'py, T: PyTypeInfo>(
    report: &impl Serialize,
    scan: Scan,
    extras: Bound<'py, PyDict>,
) -> PyResult<Bound<'py, PyAny>> {
    extras.set_item("scan", scan)?;
    extras.py().get_type::<T>().call1((plain(extras.py(), report)?, extras))
}

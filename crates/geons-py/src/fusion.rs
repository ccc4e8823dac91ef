//! Sequences of frames, and one scan of them.

use std::path::PathBuf;

use geons::FuseOptions;
use geons::scan::Sequence;
use glam::DMat4;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;

use crate::arrays::{Array, to_numpy};
use crate::keywords::{Given, Keywords};
use crate::reading::path_of;
use crate::scan::Scan;
use crate::source::Source;
use crate::work::work;

/// Makes one scan of posed depth frames, a frame at a time. `spacing` is about how far apart its points are to lie.
#[pyclass(module = "geons")]
pub struct Fusion(geons::Fusion);

#[pymethods]
impl Fusion {
    #[new]
    #[pyo3(signature = (*, spacing = None))]
    fn new(py: Python<'_>, spacing: Option<f32>) -> PyResult<Self> {
        work(py, |_| Ok(Self(geons::Fusion::new(FuseOptions { spacing }).map_err(geons::Error::from)?)))
    }

    /// Takes in a frame, with its camera's pose as a rigid 4 × 4 matrix. The options are those of `read`.
    #[pyo3(signature = (frame, world_from_camera, **options))]
    fn add(
        &mut self,
        frame: &Bound<'_, PyAny>,
        world_from_camera: &Bound<'_, PyAny>,
        options: Option<&Given>,
    ) -> PyResult<()> {
        let reading = Keywords::parse(frame.py(), options, Keywords::reading)?;
        let (source, pose) = (Source::new(frame, &reading)?, pose_of(world_from_camera)?);
        work(frame.py(), |control| {
            let frame = source.read(&reading, control)?;
            Ok(self.0.add(&frame.scan, pose).map_err(|cause| frame.blame(cause))?)
        })
    }

    /// The surface so far, in the world's frame. More frames may follow.
    fn scan(&self, py: Python<'_>) -> PyResult<Scan> {
        work(py, |_| Ok(self.0.scan().into()))
    }
}

/// One scan of a capture's folder, or of frames' files with a JSON file of `poses`. The options are those of `read`.
#[pyfunction]
#[pyo3(signature = (frames, *, poses = None, spacing = None, **options))]
pub fn fuse(
    frames: &Bound<'_, PyAny>,
    poses: Option<PathBuf>,
    spacing: Option<f32>,
    options: Option<&Given>,
) -> PyResult<Scan> {
    let (paths, reading) = (paths_of(frames)?, Keywords::parse(frames.py(), options, Keywords::reading)?.options);
    work(frames.py(), |control| {
        let fused = geons::fuse(&paths, poses.as_deref(), &reading, FuseOptions { spacing }, control)?;
        let files = paths.iter().map(PathBuf::as_path).chain(poses.as_deref()).chain(reading.files());
        Ok(Scan { files: files.filter_map(|file| std::path::absolute(file).ok()).collect(), ..fused.scan.into() })
    })
}

/// Frames that are read as they are asked for. Each is a `Scan` and its `world_from_camera`, or `None` for that.
#[pyclass(module = "geons", frozen, sequence)]
pub struct Frames(Sequence);

/// The frames of a capture's folder, or of files with a JSON file of `poses`. The options are those of `read`.
#[pyfunction]
#[pyo3(signature = (frames, *, poses = None, **options))]
pub fn frames(frames: &Bound<'_, PyAny>, poses: Option<PathBuf>, options: Option<&Given>) -> PyResult<Frames> {
    let (paths, reading) = (paths_of(frames)?, Keywords::parse(frames.py(), options, Keywords::reading)?.options);
    work(frames.py(), |_| Ok(Frames(Sequence::open(&paths, poses.as_deref(), &reading)?)))
}

#[pymethods]
impl Frames {
    fn __len__(&self) -> usize {
        self.0.frames.len()
    }

    fn __getitem__<'py>(&self, py: Python<'py>, index: isize) -> PyResult<(Scan, Option<Bound<'py, PyAny>>)> {
        let index = if index < 0 { self.__len__().wrapping_add_signed(index) } else { index.unsigned_abs() };
        let file = self.0.frames.get(index).ok_or_else(|| PyIndexError::new_err("there is no such frame"))?;
        let scan = work(py, |_| Ok(self.0.read(file)?))?;
        let rows = file.world_from_camera.map(|pose| DMat4::from(pose).transpose().to_cols_array());
        let scan = Scan {
            path: Some(file.path.clone()),
            files: std::path::absolute(&file.path).into_iter().collect(),
            ..scan.into()
        };
        Ok((scan, rows.map(|rows| to_numpy(py, &[4, 4], rows)).transpose()?))
    }

    fn __iter__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        let builtins = this.py().import("builtins")?;
        builtins.call_method1(
            "map",
            (this.getattr("__getitem__")?, builtins.call_method1("range", (this.get().__len__(),))?),
        )
    }
}

/// One path, or several.
fn paths_of(frames: &Bound<'_, PyAny>) -> PyResult<Vec<PathBuf>> {
    path_of(frames)?.map_or_else(|| frames.try_iter()?.map(|path| path?.extract()).collect(), |path| Ok(vec![path]))
}

/// From four rows.
pub fn pose_of(world_from_camera: &Bound<'_, PyAny>) -> PyResult<DMat4> {
    Ok(DMat4::from_cols_slice(&Array::new(world_from_camera, "world_from_camera")?.exactly(&[4, 4])?).transpose())
}

//! A scan, and the ways to one.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use geons::output::save_cloud;
use geons::output::text::count;
use geons::scan::{self, Arrays, refuse_overwriting};
use glam::DVec3;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyType};

use crate::arrays::{Array, Number, to_numpy};
use crate::error::bad_value;
use crate::keywords::{Given, Keywords};
use crate::reading::Reading;
use crate::record::{Recipe, pickled, unpickled};
use crate::source::{Source, mesh};
use crate::work::work;

/// A point cloud, a mesh or a back-projected depth image, in metres.
///
/// `points` is (n, 3), or (height, width, 3) for a camera's image. The options are `normals`, `colors`, `triangles`,
/// `viewpoint` (where the sensor stood), `unit` and `crop`.
#[pyclass(module = "geons", frozen)]
#[derive(Clone)]
pub struct Scan {
    pub scan: Arc<scan::Scan>,
    /// As it was given.
    pub path: Option<PathBuf>,
    /// All that it was made from, which no output may replace.
    pub files: Vec<PathBuf>,
}

/// Reads a cloud, a mesh or a depth image, from a file, an array or Open3D. A capture's folder is fused.
///
/// The options are `camera`, `camera_name`, `color`, `depth_scale`, `unit` and `crop`. Every function that takes a scan
/// also takes what this one does.
#[pyfunction]
#[pyo3(signature = (scan, **options))]
pub fn read(py: Python<'_>, scan: &Bound<'_, PyAny>, options: Option<&Given>) -> PyResult<Scan> {
    let reading = Keywords::parse(py, options, Keywords::reading)?;
    let source = Source::new(scan, &reading)?;
    work(py, |control| source.read(&reading, control))
}

#[pymethods]
impl Scan {
    #[new]
    #[pyo3(signature = (points, **options))]
    fn new(py: Python<'_>, points: &Bound<'_, PyAny>, options: Option<&Given>) -> PyResult<Self> {
        let (arrays, reading) = Keywords::parse(py, options, |given| {
            let viewpoint = given.with("viewpoint", |at| {
                let at = DVec3::from_slice(&Array::new(at, "it")?.exactly(&[3])?);
                if at.is_finite() { Ok(at) } else { Err(bad_value("give three finite numbers")) }
            })?;
            let arrays = mesh(points, [given.get("normals")?, given.get("colors")?, given.get("triangles")?])?;
            let options = scan::ReadOptions { unit: given.named("unit")?, crop: given.crop()?, ..Default::default() };
            Ok((Arrays { viewpoint, ..arrays }, Reading { options, ..Reading::default() }))
        })?;
        work(py, |control| Source::Arrays(arrays).read(&reading, control))
    }

    /// From a (height, width) array of integers in millimetres or of floats in metres, with the options of `read`.
    ///
    /// `camera` is a calibration file, `(fx, fy, cx, cy)` or a 3 × 3 matrix.
    #[staticmethod]
    #[pyo3(signature = (depth, **options))]
    fn from_depth(py: Python<'_>, depth: &Bound<'_, PyAny>, options: Option<&Given>) -> PyResult<Self> {
        let reading = Keywords::parse(py, options, Keywords::reading)?;
        let source = Source::depth(&Array::new(depth, "depth")?)?;
        work(py, |control| source.read(&reading, control))
    }

    /// A copy of shape (n, 3): one for each input point or pixel, in input order. An invalid one is NaN.
    #[getter]
    fn points<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let scan::Scan { points, origin, .. } = &*self.scan;
        to_numpy(py, &[points.len(), 3], points.iter().flat_map(|point| (origin + point.as_dvec3()).to_array()))
    }

    /// One for each point, if it came with any.
    #[getter]
    fn normals<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        rows(py, self.scan.normals.iter().map(|normal| normal.to_array()))
    }

    /// One for each point, in sRGB, if it came with any.
    #[getter]
    fn colors<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        rows(py, self.scan.colors.iter().copied())
    }

    /// Indices into `points`, if it is a mesh.
    #[getter]
    fn triangles<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        rows(py, self.scan.triangles.iter().map(|corners| corners.map(i64::from)))
    }

    /// (height, width), if the points are the pixels of an image.
    #[getter]
    fn grid(&self) -> Option<(usize, usize)> {
        self.scan.grid.map(|grid| (grid.height, grid.width))
    }

    /// Whether its lengths are in no known unit, as when they come from photos alone.
    #[getter]
    fn unscaled(&self) -> bool {
        self.scan.unscaled
    }

    /// Writes it as .ply, or a picture of it as .png.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        work(py, |_| {
            refuse_overwriting(&path, &self.files)?;
            Ok(save_cloud(&self.scan, &path)?)
        })
    }

    fn __len__(&self) -> usize {
        self.scan.points.len()
    }

    fn __repr__(&self) -> String {
        let scan::Scan { points, triangles, grid, unscaled, .. } = &*self.scan;
        let facts = [
            Some(count(points.iter().filter(|point| point.is_finite()).count(), "point")),
            (!triangles.is_empty()).then(|| count(triangles.len(), "triangle")),
            grid.map(|grid| grid.to_string()),
            unscaled.then(|| "unscaled".into()),
        ];
        format!("<Scan: {}>", facts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Recipe<'py, Bound<'py, PyBytes>>> {
        let state = (
            &*self.scan,
            &self.scan.noise,
            [self.scan.unscaled, self.scan.is_unit_stated],
            self.path.as_deref().map(Path::to_string_lossy),
        );
        Ok((py.get_type::<Self>().getattr("_unpickle")?, (pickled(py, &state)?,)))
    }

    #[classmethod]
    fn _unpickle(_class: &Bound<'_, PyType>, state: &[u8]) -> PyResult<Self> {
        let (scan, noise, [unscaled, is_unit_stated], path): (scan::Scan, _, [bool; 2], Option<String>) =
            unpickled(state)?;
        let scan = Some(scan::Scan { noise, unscaled, is_unit_stated, ..scan }).filter(scan::Scan::is_consistent);
        let scan = scan.ok_or_else(|| bad_value("the pickled scan is damaged"))?;
        Ok(Self { path: path.map(PathBuf::from), ..scan.into() })
    }
}

impl Scan {
    /// With its file in front, if it has one.
    pub fn blame(&self, cause: geons::Error) -> geons::Error {
        if let Some(path) = &self.path { cause.in_file(path) } else { cause }
    }
}

impl From<scan::Scan> for Scan {
    fn from(scan: scan::Scan) -> Self {
        Self { scan: Arc::new(scan), path: None, files: Vec::new() }
    }
}

/// `None` if there are none.
fn rows<'py, T: Number>(
    py: Python<'py>,
    rows: impl ExactSizeIterator<Item = [T; 3]>,
) -> PyResult<Option<Bound<'py, PyAny>>> {
    (rows.len() > 0).then(|| to_numpy(py, &[rows.len(), 3], rows.flatten())).transpose()
}

//! All that may stand for a scan. It is copied out with the GIL, and made a scan without.

use std::path::PathBuf;
use std::sync::Arc;

use geons::Control;
use geons::scan::{self, Arrays, Grid, Positions, ReadOptions, Unit};
use glam::{DVec3, Vec3};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::arrays::Array;
use crate::error::{Result, bad_value};
use crate::reading::{Reading, path_of};
use crate::scan::Scan;

pub enum Source {
    Scan(Scan),
    File(PathBuf),
    Arrays(Arrays),
    /// With the unit that holds unless the camera or the caller gives another.
    Depth(Grid, Vec<f32>, Unit),
}

impl Source {
    pub fn new(value: &Bound<'_, PyAny>, reading: &Reading) -> PyResult<Self> {
        // A result stands for the scan that it has.
        let inner = value.getattr_opt("scan")?.filter(Bound::is_instance_of::<Scan>);
        if let Ok(scan) = inner.as_ref().unwrap_or(value).cast::<Scan>() {
            if reading.options != ReadOptions::default() || reading.photo.is_some() {
                return Err(bad_value("this scan has been read already, so it takes no camera, color, unit or crop"));
            }
            return Ok(Self::Scan(scan.get().clone()));
        }
        if let Some(path) = path_of(value)? {
            return Ok(Self::File(path));
        }
        if let Some(arrays) = geometry(value)? {
            return Ok(Self::Arrays(arrays));
        }
        let array = Array::new(value, "a scan")?;
        match array.shape[..] {
            [_, 3] | [_, _, 3] => Ok(Self::Arrays(cloud(&array)?)),
            [_, _] | [_, _, 1] if reading.options.camera.is_some() => Self::depth(&array),
            _ => Err(array.wrong_shape("(n, 3), (height, width, 3) or, with a camera, (height, width)")),
        }
    }

    pub fn depth(array: &Array) -> PyResult<Self> {
        let ([height, width] | [height, width, 1]) = array.shape[..] else {
            return Err(array.wrong_shape("(height, width)"));
        };
        let unit = if array.is_float { Unit::Metre } else { Unit::Millimetre };
        Ok(Self::Depth(Grid { width, height }, array.values()?, unit))
    }

    pub fn read(self, Reading { options, photo, .. }: &Reading, control: &Control) -> Result<Scan> {
        let (mut scan, path) = match self {
            Self::Scan(scan) => return Ok(scan),
            Self::File(path) => (geons::read(&path, options, control)?, Some(path)),
            Self::Arrays(arrays) => (scan::Scan::from_arrays(arrays, options)?, None),
            Self::Depth(size, depths, unit) => (scan::Scan::from_depth(size, depths, unit, options)?, None),
        };
        if let Some(photo) = photo {
            if scan.grid != Some(photo.size()) {
                return Err(
                    bad_value(format!("color is {}, but the scan is no image of that size", photo.size())).into()
                );
            }
            scan.colors = photo.pixels().to_vec();
        }
        let files = options.files().chain(path.as_deref()).filter_map(|file| std::path::absolute(file).ok()).collect();
        Ok(Scan { scan: Arc::new(scan), path, files })
    }
}

/// Points, which may be in the rows and columns of an image.
pub fn cloud(points: &Array) -> PyResult<Arrays> {
    let positions = match points.is_float && points.width <= 4 {
        true => Positions::Single(points.triples(Vec3::from_array)?),
        false => Positions::Double(points.triples(DVec3::from_array)?),
    };
    let grid = if let [height, width, _] = points.shape[..] { Some(Grid { width, height }) } else { None };
    Ok(Arrays { positions, grid, ..Arrays::default() })
}

/// The same with what else is known of them.
pub fn mesh(
    points: &Bound<'_, PyAny>,
    [normals, colors, triangles]: [Option<Bound<'_, PyAny>>; 3],
) -> PyResult<Arrays> {
    let mut arrays = cloud(&Array::new(points, "points")?)?;
    if let Some(normals) = normals {
        arrays.normals = Array::new(&normals, "normals")?.triples(Vec3::from_array)?;
    }
    if let Some(colors) = colors {
        arrays.colors = Array::new(&colors, "colors")?.colors()?;
    }
    if let Some(triangles) = triangles {
        let triangles = Array::new(&triangles, "triangles")?;
        if triangles.is_float {
            return Err(PyTypeError::new_err("triangles must be an array of integers"));
        }
        let indices = triangles.triples(|corners: [i64; 3]| corners.map(|corner| u32::try_from(corner).ok()))?;
        let indices = indices.into_iter().map(|[a, b, c]| Some([a?, b?, c?])).collect::<Option<_>>();
        arrays.triangles = indices.ok_or_else(|| bad_value("triangles must be indices of points, counted from 0"))?;
    }
    Ok(arrays)
}

/// One of Open3D's clouds or meshes, known by its attributes so that Open3D need not be installed.
fn geometry(value: &Bound<'_, PyAny>) -> PyResult<Option<Arrays>> {
    let value = if value.hasattr("to_legacy")? { &value.call_method0("to_legacy")? } else { value };
    let (points, [normals, colors, triangles]) = if value.hasattr("has_triangles")? {
        ("vertices", ["vertex_normals", "vertex_colors", "triangles"])
    } else if value.hasattr("has_points")? {
        ("points", ["normals", "colors", "triangles"])
    } else {
        return Ok(None);
    };
    let rest = [value.getattr_opt(normals)?, value.getattr_opt(colors)?, value.getattr_opt(triangles)?];
    mesh(&value.getattr(points)?, rest).map(Some)
}

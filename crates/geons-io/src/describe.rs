use std::path::Path;

use serde::Serialize;

use crate::error::Result;
use crate::file::open;
use crate::formats::has_extension;
use crate::read::contents;
use crate::{Bounds, Calibration, Format, Grid, Layout, ReadOptions, Sequence, Unit};

/// What a file holds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Description {
    /// A cloud, a mesh or a depth image.
    Scan(ScanDescription),
    /// A camera file.
    Calibration(Calibration),
    /// A capture's folder.
    Capture {
        /// What saved it.
        layout: Layout,
        /// How many depth images it has.
        frames: usize,
        /// How many of those have a pose.
        posed_frames: usize,
    },
}

/// A scan in the file's own numbers; a depth image's are metres.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ScanDescription {
    /// The file's format.
    pub format: Format,
    /// How many points are valid, and inside the crop.
    pub points: usize,
    /// How many are not.
    pub invalid_points: usize,
    /// The box round the valid points, if there are any.
    pub bounds: Option<Bounds>,
    /// Zero unless this is a mesh.
    pub triangles: usize,
    /// Whether the points have normals.
    pub normals: bool,
    /// Whether the points have colours.
    pub colors: bool,
    /// How many positions of the sensor are known.
    pub stations: usize,
    /// The image's size, where the points are pixels.
    pub grid: Option<Grid>,
    /// The unit, where the file says.
    pub unit: Option<Unit>,
}

/// Reads a scan, a camera file or a capture's folder and sums it up.
pub fn describe(path: &Path, options: &ReadOptions) -> Result<Description> {
    if path.is_dir() {
        let Sequence { layout, frames, .. } = Sequence::open(&[path], None, options)?;
        let posed_frames = frames.iter().filter(|frame| frame.world_from_camera.is_some()).count();
        return Ok(Description::Capture { layout, frames: frames.len(), posed_frames });
    }
    summarise(&open(path)?, path, options).map_err(|error| error.in_file(path))
}

fn summarise(bytes: &[u8], path: &Path, options: &ReadOptions) -> Result<Description> {
    if has_extension(path, &["json", "yml", "yaml", "xml"]) {
        return Calibration::parse(bytes).map(Description::Calibration);
    }
    // Clouds and calibrations share this extension; the latter take a few kilobytes.
    if has_extension(path, &["txt"])
        && bytes.len() < 1 << 16
        && let Ok(calibration) = Calibration::parse(bytes)
    {
        return Ok(Description::Calibration(calibration));
    }
    let (format, contents) = contents(bytes, path, options)?;
    let (points, bounds) = contents.positions.valid().unzip();
    let points = points.unwrap_or(0);
    Ok(Description::Scan(ScanDescription {
        format,
        points,
        invalid_points: contents.positions.len() - points,
        bounds,
        triangles: contents.triangles.len(),
        normals: !contents.normals.is_empty(),
        colors: !contents.colors.is_empty(),
        stations: contents.stations.len(),
        grid: contents.grid,
        unit: contents.unit,
    }))
}

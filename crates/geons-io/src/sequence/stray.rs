//! The Stray Scanner app's folder. Its depths are millimetres, and its calibration is that of its colour video.

use std::collections::BTreeMap;
use std::path::Path;

use glam::DAffine3;

use super::frame_file::{FrameFile, pose_of};
use crate::error::{Error, Result, bail};
use crate::file::open;
use crate::formats::lines::{Lines, count, decode, number};
use crate::{Calibration, Camera, CameraSource, Grid, ReadOptions, Remedy, read};

pub(super) const ODOMETRY: &str = "odometry.csv";
pub(super) const MATRIX: &str = "camera_matrix.csv";
const POSE: [&str; 7] = ["x", "y", "z", "qx", "qy", "qz", "qw"];
/// Newer versions of the app give these for each frame, since focusing changes them.
const INTRINSICS: [&str; 4] = ["fx", "fy", "cx", "cy"];
/// The widths of the videos that phones record with depth.
const VIDEO_WIDTHS: [usize; 6] = [1920, 1440, 1280, 640, 3840, 4032];

/// A frame's pose and camera.
type Row = (Option<DAffine3>, Option<Camera>);

pub(super) fn frames(folder: &Path, options: &ReadOptions) -> Result<Vec<FrameFile>> {
    let path = folder.join(ODOMETRY);
    let mut rows = odometry(&decode(&open(&path)?)).map_err(|error| error.in_file(&path))?;
    let frames = FrameFile::numbered(&folder.join("depth"))?;
    let Some((_, first)) = frames.first() else { return Ok(Vec::new()) };
    let any = CameraSource::Given(Camera { fx: 1.0, fy: 1.0, ..Camera::default() }.into());
    let size = read(&first.path, &ReadOptions { camera: Some(any), ..ReadOptions::default() })?.grid;
    let matrix = Calibration::read(&[folder.join(MATRIX)]);

    let frame = |(number, file): (u64, FrameFile)| {
        let (world_from_camera, own) = rows.remove(&number).unwrap_or_default();
        let camera =
            |size: Grid| for_depth(own.map_or_else(|| matrix.clone().map(|own| own.cameras[0].clone()), Ok)?, size);
        let confidence =
            folder.join("confidence").join(file.path.with_extension("png").file_name().unwrap_or_default());
        Ok(FrameFile {
            world_from_camera,
            confidence: confidence.exists().then_some(confidence),
            camera: size.filter(|_| options.camera.is_none()).map(camera).transpose()?,
            depth_units_per_metre: Some(1000.0),
            ..file
        })
    };
    frames.into_iter().map(frame).collect()
}

/// By the frame's number.
fn odometry(text: &str) -> Result<BTreeMap<u64, Row>> {
    fn cells(line: &[u8]) -> Vec<&[u8]> {
        line.split(|byte| b",;\t".contains(byte)).map(|cell| cell.trim_ascii()).map(unquoted).collect()
    }
    fn unquoted(cell: &[u8]) -> &[u8] {
        cell.strip_prefix(b"\"").and_then(|rest| rest.strip_suffix(b"\"")).map_or(cell, <[u8]>::trim_ascii)
    }
    let mut lines = Lines::new(text.as_bytes());
    let heading = lines.next().map(cells).unwrap_or_default();
    let column = |name: &str| heading.iter().position(|own| own.eq_ignore_ascii_case(name.as_bytes()));
    if let Some(name) = ["frame"].into_iter().chain(POSE).find(|name| column(name).is_none()) {
        bail!("its first line names no column `{name}`");
    }
    let row = |cells: Vec<&[u8]>| {
        if cells.len() != heading.len() {
            bail!("it has {} values for {} columns", cells.len(), heading.len());
        }
        let cell = |name: &str| column(name).map(|index| cells[index]).filter(|cell| !cell.is_empty());
        let values = POSE.iter().chain(&INTRINSICS).map(|name| cell(name).map_or(Ok(f64::NAN), number));
        let values = values.collect::<Result<Vec<f64>>>()?;
        let [fx, fy, cx, cy] = std::array::from_fn(|index| values[POSE.len() + index]);
        let camera = Some(Camera { fx, fy, cx, cy, ..Camera::default() }).filter(|camera| camera.check().is_ok());
        let pose = pose_of(std::array::from_fn(|index| values[index]))?;
        Ok((count(cell("frame").unwrap_or_default())? as u64, (pose, camera)))
    };
    let mut rows = BTreeMap::new();
    while let Some(line) = lines.find(|line| cells(line).iter().any(|cell| !cell.is_empty())) {
        let (frame, own) = row(cells(line)).map_err(|error| lines.locate(error))?;
        if rows.insert(frame, own).is_some() {
            return Err(lines.locate(Error::new(format!("frame {frame} is listed twice"))));
        }
    }
    Ok(rows)
}

/// The folder does not say which size its calibration is for, but the principal point lies near that image's middle.
fn for_depth(camera: Camera, depth: Grid) -> Result<Camera> {
    let is_middle = |at: f64, side: usize| (2.0 * at / side as f64 - 1.0).abs() < 0.05;
    let sizes = VIDEO_WIDTHS.into_iter().chain([depth.width]);
    let mut sizes = sizes.map(|width| Grid { width, height: (width * depth.height + depth.width / 2) / depth.width });
    let size =
        sizes.find(|size| is_middle(camera.cx, size.width) && is_middle(camera.cy, size.height)).ok_or_else(|| {
            Error::new(format!(
                "its camera's centre ({}, {}) is that of no video with the shape of {depth}",
                camera.cx, camera.cy
            ))
            .advise("Give the camera of its depth images.")
            .mended_by(&[Remedy::CAMERA])
        })?;
    Camera { size: Some(size), ..camera }.for_image(depth)
}

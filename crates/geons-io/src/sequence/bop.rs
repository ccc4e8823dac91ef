//! A scene of a BOP data set: numbered depth images, and one file with each one's camera.

use std::collections::BTreeMap;
use std::path::Path;

use geons_scan::rigid;
use glam::{DAffine3, DMat3, DVec3};
use serde::Deserialize;

use super::frame_file::FrameFile;
use crate::error::{Error, Result};
use crate::{Calibration, Camera, read_json};

pub(super) const CAMERAS: &str = "scene_camera.json";

/// `camera_from_world`, which only some data sets give.
#[derive(Deserialize)]
struct Pose {
    /// Row by row.
    #[serde(rename = "cam_R_w2c")]
    rotation: Option<[f64; 9]>,
    #[serde(rename = "cam_t_w2c")]
    millimetres: Option<[f64; 3]>,
}

pub(super) fn frames(folder: &Path) -> Result<Vec<FrameFile>> {
    let path = folder.join(CAMERAS);
    let numbered = |camera: Camera| Some((camera.name.parse().ok()?, camera));
    let mut cameras: BTreeMap<u64, Camera> =
        Calibration::read(&[&path])?.cameras.into_iter().filter_map(numbered).collect();
    let poses: BTreeMap<String, Pose> = read_json(&path)?;
    let frame = |(number, file): (u64, FrameFile)| {
        let fault = |cause: &str| Error::new(format!("frame {number} {cause}")).in_file(&path);
        let camera = cameras.remove(&number).ok_or_else(|| fault("has no camera"))?;
        let inverted = |(rows, millimetres)| {
            let pose = DAffine3::from_mat3_translation(
                DMat3::from_cols_array(&rows).transpose(),
                DVec3::from(millimetres) / 1000.0,
            );
            Ok::<_, Error>(rigid(pose.into()).ok_or_else(|| fault("has a `cam_R_w2c` that is no rotation"))?.inverse())
        };
        let pose = poses.get(&camera.name).and_then(|pose| pose.rotation.zip(pose.millimetres));
        let depth_units_per_metre = camera.depth_units_per_metre;
        Ok(FrameFile {
            world_from_camera: pose.map(inverted).transpose()?,
            camera: Some(camera),
            depth_units_per_metre,
            ..file
        })
    };
    FrameFile::numbered(&folder.join("depth"))?.into_iter().map(frame).collect()
}

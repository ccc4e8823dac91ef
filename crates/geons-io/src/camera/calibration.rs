use std::path::Path;

use serde_json::Value;

use super::{Calibration, layouts};
use crate::Camera;
use crate::error::{Error, Result, quoted};
use crate::file::open;
use crate::formats::lines::decode;
use crate::{Grid, document, limits};

impl Calibration {
    /// Reads one camera file, or those of one rig: OpenCV's intrinsics and extrinsics, or ROS's left and right.
    ///
    /// Where each file has cameras of its own, their names start with the file's.
    pub fn read(paths: &[impl AsRef<Path>]) -> Result<Self> {
        let paths: Vec<&Path> = paths.iter().map(AsRef::as_ref).collect();
        let documents = paths.iter().map(|path| tree(&open(path)?).map_err(|error| error.in_file(path)));
        let documents: Vec<Value> = documents.collect::<Result<_>>()?;
        let Some(first) = paths.first() else { return Err(Error::new("no camera file is given")) };
        if let Some(whole) = merged(&documents) {
            return Self::of(&whole).map_err(|error| error.in_file(first));
        }
        let mut whole = Self::default();
        for (path, document) in paths.iter().zip(&documents) {
            let part = Self::of(document).map_err(|error| error.in_file(path))?;
            let file = path.file_stem().unwrap_or_default().display();
            whole.unit = whole.unit.or(part.unit);
            whole.cameras.extend(
                part.cameras.into_iter().map(|camera| Camera { name: format!("{file}.{}", camera.name), ..camera }),
            );
        }
        Ok(whole)
    }

    /// Parses one camera file that is already in memory.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        Self::of(&tree(bytes)?)
    }

    fn of(document: &Value) -> Result<Self> {
        let calibration = layouts::cameras(document)?;
        if calibration.cameras.is_empty() {
            return Err(Error::new("this file holds no camera").advise(
                r#"The simplest camera file is {"width", "height", "fx", "fy", "cx", "cy"}, each with its number."#,
            ));
        }
        calibration
            .cameras
            .iter()
            .try_for_each(|camera| camera.check().map_err(|error| error.at(quoted(&camera.name))))?;
        Ok(calibration)
    }

    /// The camera of this name, in any case.
    pub fn camera(&self, name: &str) -> Result<&Camera> {
        let camera = self.cameras.iter().find(|camera| camera.name.eq_ignore_ascii_case(name));
        camera.ok_or_else(|| {
            choose(Error::new(format!("no camera is named {}", quoted(name))), "which is meant", &self.cameras)
        })
    }

    /// The camera that took an image of this size, scaled to it. An error where different cameras could have.
    pub fn camera_for(&self, size: Grid) -> Result<Camera> {
        let mut candidates: Vec<&Camera> = self.cameras.iter().collect();
        prefer(&mut candidates, |camera| camera.size.is_none_or(|calibrated| calibrated.has_shape_of(size)));
        prefer(&mut candidates, |camera| camera.size.is_none_or(|calibrated| calibrated == size));
        prefer(&mut candidates, |camera| !camera.rectified);
        let Some(first) = candidates.first() else { return Err(Error::new("there is no camera")) };
        let camera = first.for_image(size)?;
        if !candidates.iter().all(|other| other.sees_like(first)) {
            let cause = format!("{} different cameras fit a {size} image", candidates.len());
            return Err(choose(Error::new(cause), "which is meant", candidates));
        }
        Ok(camera)
    }
}

fn tree(bytes: &[u8]) -> Result<Value> {
    limits::check(bytes.len(), limits::CAMERA_FILE_BYTES, "bytes in a camera file")?;
    document::parse(&decode(bytes))
}

/// The documents as one, unless they give one key different values.
fn merged(documents: &[Value]) -> Option<Value> {
    let (first, others) = documents.split_first()?;
    let mut whole = first.clone();
    for other in others {
        for (key, value) in other.as_object()? {
            if whole.as_object_mut()?.entry(key).or_insert_with(|| value.clone()) != value {
                return None;
            }
        }
    }
    Some(whole)
}

/// Keeps the cameras that are `wanted`, if there are any.
pub(super) fn prefer(cameras: &mut Vec<&Camera>, wanted: impl Fn(&Camera) -> bool) {
    if cameras.iter().any(|camera| wanted(camera)) {
        cameras.retain(|camera| wanted(camera));
    }
}

pub(super) fn choose<'a>(error: Error, what: &str, cameras: impl IntoIterator<Item = &'a Camera>) -> Error {
    let names: Vec<String> = cameras.into_iter().take(8).map(|camera| quoted(&camera.name)).collect();
    error.advise(format!("Say {what}: {}.", names.join(", "))).mended_by(&[crate::Remedy::CAMERA_NAME])
}

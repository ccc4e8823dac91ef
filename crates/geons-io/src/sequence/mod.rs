//! One camera's frames in order, with their poses: a list of files, or a folder as an app saved it.

mod bop;
mod frame_file;
mod stray;
mod tum;

use std::path::Path;

use geons_scan::rigid;
use glam::DMat4;
use serde::Serialize;

pub use self::frame_file::FrameFile;
use crate::error::{Error, Result};
use crate::{ReadOptions, Scan, read_json};

/// How a sequence's files are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Layout {
    /// Files that were named one by one.
    Files,
    /// The Stray Scanner app's folder.
    StrayScanner,
    /// A sequence of the TUM RGB-D data set.
    Tum,
    /// A scene of a BOP data set.
    Bop,
}

/// Frames that are read when they are asked for.
#[derive(Clone, Debug)]
pub struct Sequence {
    /// What it was read as.
    pub layout: Layout,
    /// At least one.
    pub frames: Vec<FrameFile>,
    options: ReadOptions,
}

impl Sequence {
    /// Of one capture's folder, or of frames' files. `poses` is a JSON list with each frame's `world_from_camera` as
    /// four rows, or null; it replaces a capture's own. So do a camera and a depth scale in `options`.
    pub fn open(paths: &[impl AsRef<Path>], poses: Option<&Path>, options: &ReadOptions) -> Result<Self> {
        let (layout, mut frames) = match paths {
            [] => return Err(Error::new("no frame is given")),
            [folder] if folder.as_ref().is_dir() => {
                capture(folder.as_ref(), options).map_err(|error| error.in_file(folder.as_ref()))?
            }
            _ => (Layout::Files, paths.iter().map(|path| FrameFile::new(path.as_ref().into())).collect()),
        };
        if let Some(path) = poses {
            set_poses(&mut frames, read_json(path)?).map_err(|error| error.in_file(path))?;
        }
        Ok(Self { layout, frames, options: options.clone() })
    }

    /// Whether any frame has a pose.
    pub fn is_posed(&self) -> bool {
        self.frames.iter().any(|frame| frame.world_from_camera.is_some())
    }

    /// Leaves out the frames that have no pose, and says how many those were.
    pub fn keep_posed(&mut self) -> Result<usize> {
        if !self.is_posed() {
            let advice = "Frames are fused from their poses. Give those, or give one frame alone as the scan.";
            return Err(Error::new("no frame has a pose")
                .advise(advice)
                .mended_by(const { &[crate::Remedy::of("poses")] }));
        }
        Ok(self.frames.extract_if(.., |frame| frame.world_from_camera.is_none()).count())
    }

    /// One of its frames, in its camera's own coordinates.
    pub fn read(&self, frame: &FrameFile) -> Result<Scan> {
        frame.read(&self.options)
    }
}

/// Whether `file` would be read as a part of a capture in `folder`.
pub(crate) fn is_read_from(folder: &Path, file: &Path) -> bool {
    let names = ["depth", "confidence", stray::ODOMETRY, stray::MATRIX, tum::LIST, tum::TRAJECTORY, bop::CAMERAS];
    let inside = || Some(file.canonicalize().ok()?.strip_prefix(folder.canonicalize().ok()?).ok()?.to_owned());
    inside().is_some_and(|inside| names.iter().any(|name| inside.starts_with(name)))
}

fn capture(folder: &Path, options: &ReadOptions) -> Result<(Layout, Vec<FrameFile>)> {
    let has = |name: &str| folder.join(name).exists();
    let (layout, frames) = if has(stray::ODOMETRY) {
        (Layout::StrayScanner, stray::frames(folder, options)?)
    } else if has(tum::LIST) {
        (Layout::Tum, tum::frames(folder)?)
    } else if has(bop::CAMERAS) {
        (Layout::Bop, bop::frames(folder)?)
    } else {
        return Err(Error::new("this is a folder, but no capture").advise(format!(
            "Give a file, or the folder that holds Stray Scanner's {}, TUM's {} or BOP's {}.",
            stray::ODOMETRY,
            tum::LIST,
            bop::CAMERAS
        )));
    };
    if frames.is_empty() {
        return Err(Error::new("this capture has no depth image"));
    }
    Ok((layout, frames))
}

fn set_poses(frames: &mut [FrameFile], poses: Vec<Option<[[f64; 4]; 4]>>) -> Result<()> {
    if poses.len() != frames.len() {
        let count = |count: usize, thing: &str| format!("{count} {thing}{}", if count == 1 { "" } else { "s" });
        return Err(Error::new(format!("it has {} for {}", count(poses.len(), "pose"), count(frames.len(), "frame"))));
    }
    for (index, (frame, rows)) in frames.iter_mut().zip(poses).enumerate() {
        let not_rigid = || {
            Error::new(format!("pose {index} is not a turn and a shift"))
                .advise("Give four rows, with the shift in the last column, and no scale or mirror.")
        };
        let pose = |rows| rigid(DMat4::from_cols_array_2d(&rows).transpose()).ok_or_else(not_rigid);
        frame.world_from_camera = rows.map(pose).transpose()?;
    }
    Ok(())
}

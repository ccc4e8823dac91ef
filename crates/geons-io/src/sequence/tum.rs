//! A sequence of the TUM RGB-D data set: a list of depth images and a trajectory, each with times of its own.

use std::path::Path;

use glam::DAffine3;

use super::frame_file::{FrameFile, pose_of};
use crate::error::{Error, Result, bail};
use crate::file::open;
use crate::formats::lines::{Lines, decode, is_comment, number, numbers, words};
use crate::{Camera, Grid};

pub(super) const LIST: &str = "depth.txt";
pub(super) const TRAJECTORY: &str = "groundtruth.txt";
const DEPTH_UNITS_PER_METRE: f64 = 5000.0;
/// In seconds. A pose is interpolated over no longer a gap, and is taken as it is from no farther away.
const LONGEST_GAP: f64 = 0.1;
const NEAR_IN_TIME: f64 = 0.02;
/// The published fx, fy, cx and cy of its three cameras, which a sequence's name tells apart.
const CAMERAS: [(&str, [f64; 4]); 3] = [
    ("freiburg1", [517.3, 516.5, 318.6, 255.3]),
    ("freiburg2", [520.9, 521.0, 325.1, 249.7]),
    ("freiburg3", [535.4, 539.2, 320.1, 247.6]),
];

pub(super) fn frames(folder: &Path) -> Result<Vec<FrameFile>> {
    let path = folder.join(TRAJECTORY);
    let timed_pose = |line: &[u8]| match *numbers(words(line), &mut [0.0; 9])? {
        [time, x, y, z, qx, qy, qz, qw] => Ok(pose_of([x, y, z, qx, qy, qz, qw])?.map(|pose| (time, pose))),
        _ => bail!("a pose is a time, a place and a quaternion: eight numbers"),
    };
    let trajectory = if path.exists() { rows(&path, timed_pose)? } else { Vec::new() };
    let mut trajectory: Vec<(f64, DAffine3)> = trajectory.into_iter().flatten().collect();
    trajectory.sort_by(|a, b| a.0.total_cmp(&b.0));

    // The list's first lines name the recording, which a folder that was renamed no longer does.
    let path = folder.join(LIST);
    let names = [
        decode(&open(&path)?).into_owned(),
        folder.canonicalize()?.file_name().unwrap_or_default().display().to_string(),
    ];
    let known = names.iter().find_map(|text| CAMERAS.iter().find(|camera| text.contains(camera.0)));
    let size = Some(Grid { width: 640, height: 480 });
    let camera = known.map(|&(_, [fx, fy, cx, cy])| Camera { fx, fy, cx, cy, size, ..Camera::default() });
    rows(&path, |line| {
        let (time, file) = str::from_utf8(line).map_err(Error::new)?.trim().split_once(char::is_whitespace).unzip();
        let Some((time, file)) = time.zip(file) else { bail!("a frame is a time and a file") };
        Ok(FrameFile {
            world_from_camera: pose_at(&trajectory, number(time.as_bytes())?),
            camera: camera.clone(),
            depth_units_per_metre: Some(DEPTH_UNITS_PER_METRE),
            ..FrameFile::new(folder.join(file.trim()))
        })
    })
}

/// One for each line that is no comment.
fn rows<T>(path: &Path, row: impl Fn(&[u8]) -> Result<T>) -> Result<Vec<T>> {
    let bytes = open(path)?;
    let text = decode(&bytes);
    let (mut lines, mut rows) = (Lines::new(text.as_bytes()), Vec::new());
    while let Some(line) = lines.find(|line| !is_comment(line)) {
        rows.push(row(line).map_err(|error| lines.locate(error).in_file(path))?);
    }
    Ok(rows)
}

fn pose_at(trajectory: &[(f64, DAffine3)], time: f64) -> Option<DAffine3> {
    let next = trajectory.partition_point(|own| own.0 < time);
    match &trajectory[next.saturating_sub(1)..trajectory.len().min(next + 1)] {
        [(start, from), (end, to)] if end - start <= LONGEST_GAP => {
            let (share, [from, to]) =
                ((time - start) / (end - start), [from, to].map(DAffine3::to_scale_rotation_translation));
            Some(DAffine3::from_rotation_translation(from.1.slerp(to.1, share), from.2.lerp(to.2, share)))
        }
        near => near.iter().find(|own| (own.0 - time).abs() <= NEAR_IN_TIME).map(|own| own.1),
    }
}

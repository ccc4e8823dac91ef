//! Captures as their apps save them.

use std::fs;
use std::path::Path;

use geons_io::{
    Frustum, Grid, Layout, Photo, ReadOptions, Scan, Sequence, refuse_overwriting, write_depth_png, write_ply,
};
use glam::{DVec3, Quat, Vec2, Vec3};
use tempfile::TempDir;

use crate::common::{assert_refused, parse};

const PHONE: Grid = Grid { width: 256, height: 192 };
const HEADING: &str = "timestamp, frame, x, y, z, qx, qy, qz, qw";

fn write(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
    fs::write(folder.join(name), bytes).unwrap();
}

/// Of a wall 2 m ahead.
fn depth(size: Grid, units_per_metre: f32) -> Vec<u8> {
    let (mut bytes, points) = (Vec::new(), vec![2.0 * Vec3::Z; size.width * size.height]);
    write_depth_png(&mut bytes, &Scan { grid: Some(size), ..Scan::from_points(points) }, units_per_metre).unwrap();
    bytes
}

fn open(folder: &TempDir) -> Result<Sequence, geons_io::Error> {
    Sequence::open(&[folder.path()], None, &ReadOptions::default())
}

/// The last pixel of a frame, in the world.
fn corner(sequence: &Sequence, frame: usize) -> DVec3 {
    let (file, scan) = (&sequence.frames[frame], sequence.read(&sequence.frames[frame]).unwrap());
    file.world_from_camera.unwrap_or_default().transform_point3(scan.points.last().unwrap().as_dvec3())
}

/// Frames 0 and 20. The first's pixels have the confidences 0, 1 and 2 in turn.
fn stray(odometry: &str) -> TempDir {
    let (folder, mut confidence) = (TempDir::new().unwrap(), Vec::new());
    let levels = (0..256 * 192).map(|pixel| (pixel % 3) as u8).collect();
    Photo::from_samples(PHONE, 1, levels).unwrap().write_png(&mut confidence).unwrap();
    write(folder.path(), "confidence/000000.png", confidence);
    ["depth/000020.png", "depth/000000.png", "depth/._000000.png"]
        .iter()
        .for_each(|name| write(folder.path(), name, depth(PHONE, 1000.0)));
    write(folder.path(), "camera_matrix.csv", "1500.0, 0.0, 959.5\n0.0, 1500.0, 719.5\n0.0, 0.0, 1.0");
    write(folder.path(), "odometry.csv", odometry);
    folder
}

#[test]
fn stray_scanner_s_calibration_is_scaled_its_poses_go_by_number_and_doubted_pixels_are_dropped() {
    let rows = "1.0, 000000, 0, 0, 0, 0, 0, 0, 1\n1.1, 000001, 9, 9, 9, 0, 0, 0, 1\n1.3, 000020, 1, 2, 3, 1, 0, 0, 0\n";
    let sequence = open(&stray(&format!("{HEADING}\n{rows}"))).map(|own| (own.layout, own.frames.len()));
    assert_eq!(sequence, Ok((Layout::StrayScanner, 2)));
    let folder = stray(&format!("\u{feff}{HEADING}\n{rows},,,\n").replace(',', ";").replace('\n', "\r\n"));
    let sequence = open(&folder).unwrap();
    assert!(corner(&sequence, 1).abs_diff_eq(DVec3::new(2.275, 1.045, 1.0), 1e-5), "{}", corner(&sequence, 1));
    let first = sequence.read(&sequence.frames[0]).unwrap();
    assert!(first.points.iter().enumerate().all(|(pixel, point)| point.is_nan() == (pixel % 3 == 0)));
    for name in ["depth/000020.png", "odometry.csv"] {
        assert_refused(refuse_overwriting(&folder.path().join(name), [folder.path()]), "also an input");
    }
    write(folder.path(), "room.png", "an earlier result");
    assert_eq!(refuse_overwriting(&folder.path().join("room.png"), [folder.path()]), Ok(()));
}

#[test]
fn stray_scanner_s_newer_columns_give_each_frame_its_camera_or_no_pose() {
    let rows = "1.0, 000000, 0, 0, 0, 0, 0, 0, 1, 750, 750, 959.5, 719.5, , \n1.3, 000020, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, nan, , \n";
    let folder = stray(&format!("{HEADING}, fx, fy, cx, cy, distortion_center_x, distortion_center_y\n{rows}"));
    let mut sequence = open(&folder).unwrap();
    assert!((corner(&sequence, 0).x - 2.55).abs() < 1e-5 && (corner(&sequence, 1).x - 1.275).abs() < 1e-5);
    assert_eq!((sequence.keep_posed(), sequence.frames.len()), (Ok(1), 1));
}

#[test]
fn a_broken_capture_is_refused_with_its_cause() {
    for (rows, cause) in [
        ("1, 0, 0, 0, 0, 0, 0, 0", "line 2: it has 8 values for 9 columns"),
        ("1, 0, 0, 0, 0, 0, 0, 0, 3", "quaternion"),
        ("1, 0, 0, x, 0, 0, 0, 0, 1", "`x` is not a number"),
        ("1, 0, 0, 0, 0, 0, 0, 0, 1\n1, 0, 0, 0, 0, 0, 0, 0, 1", "listed twice"),
    ] {
        assert_refused(open(&stray(&format!("{HEADING}\n{rows}"))), cause);
    }
    assert_refused(open(&stray("time;frame")), "no column `x`");
    let folder = stray(HEADING);
    assert_refused(open(&folder).unwrap().keep_posed(), "no frame has a pose");
    write(folder.path(), "camera_matrix.csv", "500, 0, 450\n0, 500, 100\n0, 0, 1");
    assert_refused(open(&folder), "no video with the shape of 256 × 192");
    assert_refused(open(&TempDir::new().unwrap()), "no capture");
}

#[test]
fn a_tum_sequence_has_its_own_depth_scale_and_camera_and_poses_between_those_of_its_trajectory() {
    let folder = TempDir::new().unwrap();
    write(folder.path(), "depth/a.png", depth(Grid { width: 640, height: 480 }, 5000.0));
    let list =
        "# depth maps\n# file: 'rgbd_dataset_freiburg3_x.bag'\n1305031102.01 depth/a.png\n1305031102.5 depth/a.png\n";
    write(folder.path(), "depth.txt", list);
    write(
        folder.path(),
        "groundtruth.txt",
        "# t\n1305031102.00 0 0 0 0 0 0 1\n1305031102.04 4 0 0 0 0 0 1\n1305031103 0 0 0 0 0 0 1\n",
    );
    let sequence = open(&folder).unwrap();
    let expected = DVec3::new(1.0 + 2.0 * (639.0 - 320.1) / 535.4, 2.0 * (479.0 - 247.6) / 539.2, 2.0);
    assert!(corner(&sequence, 0).abs_diff_eq(expected, 1e-4) && sequence.frames[1].world_from_camera.is_none());
    write(folder.path(), "depth.txt", "1305031102.01 depth/a.png");
    let sequence = open(&folder).unwrap();
    assert_refused(sequence.read(&sequence.frames[0]), "needs its camera");
}

#[test]
fn a_bop_scene_s_poses_are_inverted_and_made_metres() {
    let folder = TempDir::new().unwrap();
    ["depth/000002.png", "depth/000010.png"].iter().for_each(|name| write(folder.path(), name, depth(PHONE, 10_000.0)));
    let camera = r#""cam_K": [200, 0, 127.5, 0, 200, 95.5, 0, 0, 1], "depth_scale": 0.1"#;
    let pose = r#""cam_R_w2c": [0, -1, 0, 1, 0, 0, 0, 0, 1], "cam_t_w2c": [0, 0, 500]"#;
    write(folder.path(), "scene_camera.json", format!(r#"{{"10": {{{camera}, {pose}}}, "2": {{{camera}}}}}"#));
    let sequence = open(&folder).unwrap();
    assert!(corner(&sequence, 0).abs_diff_eq(DVec3::new(1.275, 0.955, 2.0), 1e-5));
    assert!(corner(&sequence, 1).abs_diff_eq(DVec3::new(0.955, -1.275, 1.5), 1e-5));
}

#[test]
fn a_fused_scan_s_views_come_back_from_its_ply() {
    let view = Frustum {
        viewpoint: Vec3::new(1.0, 2.0, 3.0),
        rotation: Quat::from_rotation_y(0.3),
        half_sides: Vec2::new(0.6, 0.45),
    };
    let (scan, mut bytes) = (Scan { views: vec![view; 2], ..Scan::from_points(vec![Vec3::ONE]) }, Vec::new());
    write_ply(&mut bytes, &scan, None).unwrap();
    assert_eq!(parse("a.ply", &bytes).unwrap().views, scan.views);
    assert_refused(
        parse("a.ply", "ply\ncomment geons view 0 0 0 0 0 0 1 0 0\nend_header\n"),
        "no camera has this view",
    );
}

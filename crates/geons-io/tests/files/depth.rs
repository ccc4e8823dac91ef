//! Depth images, and which camera they get.

use std::path::Path;

use geons_io::{CameraSource, Error, Grid, ReadOptions, Scan, Unit, read, read_bytes};
use glam::{DVec2, Vec3};

use crate::common::*;

fn read_ramp(options: &ReadOptions) -> Result<Scan, Error> {
    read(&sample("images/depth.png"), options)
}

fn read_ramp_with(camera_file: &str) -> Result<Scan, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("camera");
    std::fs::write(&path, camera_file).unwrap();
    read_ramp(&ReadOptions { camera: Some(CameraSource::File(path)), ..ReadOptions::default() })
}

fn scaled_ramp(scale: f32) -> Vec<Vec3> {
    ramp_points().iter().map(|point| point * scale).collect()
}

#[test]
fn every_depth_format_gives_the_same_cloud() {
    for name in [
        "images/depth.png",
        "arrays/depth.pfm",
        "arrays/depth.npy",
        #[cfg(feature = "more-formats")]
        "images/integers.tif",
        #[cfg(feature = "more-formats")]
        "images/floats.tif",
    ] {
        let scan = read(&sample(name), &with_camera("simple.json")).unwrap();
        assert_close(&scan.points, &ramp_points(), 1e-6, name);
        assert_eq!((scan.grid, scan.viewpoint_of(5)), (Some(Grid { width: 16, height: 12 }), Some(Vec3::ZERO)));
    }
}

#[test]
fn every_layout_of_one_camera_gives_the_same_cloud() {
    let named = |file, name: &str| ReadOptions { camera_name: Some(name.into()), ..with_camera(file) };
    for options in [
        with_camera("open3d.json"),
        with_camera("matrix.txt"),
        with_camera("kitti.txt"),
        named("bop.json", "0"),
        named("realsense.json", "Depth"),
        named("middlebury.txt", "cam0"),
        ReadOptions { camera: Some("20, 21,7.5,5.25".parse().unwrap()), ..ReadOptions::default() },
    ] {
        assert_close(&read_ramp(&options).unwrap().points, &ramp_points(), 1e-6, &format!("{options:?}"));
    }
}

#[test]
fn depth_scale_means_what_each_tool_means() {
    for file in [
        r#"{"fx": 20, "fy": 21, "cx": 7.5, "cy": 5.25, "depth_units_per_metre": 4000}"#,
        r#"{"intrinsic_matrix": [20, 0, 0, 0, 21, 0, 7.5, 5.25, 1], "depth_scale": 4000}"#,
        r#"{"fx": 20, "fy": 21, "ppx": 7.5, "ppy": 5.25, "depth_scale": 0.00025}"#,
        r#"{"3": {"cam_K": [20, 0, 7.5, 0, 21, 5.25, 0, 0, 1], "depth_scale": 0.25}}"#,
        r#"{"fx": 20, "fy": 21, "cx": 7.5, "cy": 5.25, "depth_scale": 0.25}"#,
    ] {
        assert_close(&read_ramp_with(file).unwrap().points, &scaled_ramp(0.25), 1e-6, file);
    }
    assert_refused(read_ramp_with(r#"{"fx": 20, "fy": 21, "cx": 7, "cy": 5, "depth_scale": 10}"#), "may be units per");
}

#[test]
fn the_caller_may_give_the_depth_scale() {
    let in_centimetres = ReadOptions { unit: Some(Unit::Centimetre), ..with_camera("simple.json") };
    assert_close(&read_ramp(&in_centimetres).unwrap().points, &scaled_ramp(10.0), 1e-5, "unit");
    let overridden = ReadOptions { depth_units_per_metre: Some(5000.0), ..with_camera("open3d.json") };
    assert_close(&read_ramp(&overridden).unwrap().points, &scaled_ramp(0.2), 1e-6, "scale");
}

#[test]
fn a_calibration_for_another_size_is_scaled_or_refused() {
    let larger = r#"{"width": 160, "height": 120, "fx": 200, "fy": 210, "cx": 79.5, "cy": 57}"#;
    assert_close(&read_ramp_with(larger).unwrap().points, &ramp_points(), 1e-6, larger);
    assert_refused(
        read_ramp_with(&larger.replace("120", "90")),
        "the image is 16 × 12, but the camera is for 160 × 90",
    );
    assert_refused(read_ramp_with(r#"{"fx": 200, "fy": 210, "cx": 79.5, "cy": 57}"#), "outside the 16 × 12 image");
}

#[test]
fn two_cameras_that_fit_are_never_guessed_between() {
    assert_refused(read_ramp(&with_camera("realsense.json")), "Say which is meant: `color`, `depth`");
    let wrong_name = ReadOptions { camera_name: Some("ir".into()), ..with_camera("realsense.json") };
    assert_refused(read_ramp(&wrong_name), "no camera is named `ir`");
    let sizes_differ = String::from_utf8(sample_bytes("cameras/realsense.json")).unwrap().replacen("16", "20", 1);
    assert_close(&read_ramp_with(&sizes_differ).unwrap().points, &ramp_points(), 1e-6, "the size tells");
}

#[test]
fn a_bop_frame_gets_its_own_camera() {
    let frame = |name| read_bytes(&sample_bytes("images/depth.png"), Path::new(name), &with_camera("bop.json"));
    assert_eq!(frame("000000.png").unwrap().points[1].x, 2.0 * frame("000007.png").unwrap().points[1].x);
    assert_refused(frame("000003.png"), "2 different cameras");
}

#[test]
fn points_seen_through_a_lens_project_back_to_their_pixels() {
    let camera = geons_io::Calibration::read(&[sample("cameras/opencv.xml")]).unwrap().cameras.remove(0);
    let points = read_ramp(&with_camera("opencv.xml")).unwrap().points;
    assert!(camera.project(points[191].into()).abs_diff_eq(DVec2::new(15.0, 11.0), 1e-4));
    assert!(points[191].x > ramp_points()[191].x + 0.01 && points[191].z == ramp_points()[191].z);
}

#[test]
fn a_photo_of_the_same_shape_colours_the_points() {
    for name in [
        "images/photo.png",
        #[cfg(feature = "more-formats")]
        "images/photo.jpg",
    ] {
        let colors =
            read_ramp(&ReadOptions { color: Some(sample(name)), ..with_camera("simple.json") }).unwrap().colors;
        for (pixel, expected) in [(16 + 6, [250, 20, 30]), (16 + 9, [10, 200, 150])] {
            assert!(
                colors[pixel].iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= 2),
                "{name}"
            );
        }
    }
    let square = npy("{'descr': '<u2', 'fortran_order': False, 'shape': (16, 16), }", &[1; 512]);
    let options = ReadOptions { color: Some(sample("images/photo.png")), ..with_camera("matrix.txt") };
    assert_refused(
        read_bytes(&square, Path::new("a.npy"), &options),
        "the photo is 32 × 24, but the depth image is 16 × 16",
    );
}

#[test]
fn a_picture_is_not_metric_depth() {
    for name in ["images/grey.png", "images/photo.png"] {
        assert_refused(read(&sample(name), &with_camera("simple.json")), "not metric depth");
    }
    for shape in ["(12, 16)", "(12, 16, 3)"] {
        let array = npy(&format!("{{'descr': '|u1', 'fortran_order': False, 'shape': {shape}, }}"), &[1; 576]);
        assert_refused(parse("a.npy", array), "not metric depth");
    }
}

#[test]
fn only_depth_needs_a_camera() {
    assert_refused(read_ramp(&ReadOptions::default()), "needs its camera");
    assert_refused(read_ramp(&with_camera("missing.json")), "missing.json");
    assert_eq!(read(&sample("text/plain.xyz"), &with_camera("missing.json")).unwrap().points, box_points());
}

//! Lenses, camera files and stereo rigs.

use geons_io::{Calibration, Camera, CameraSource, Unit};
use glam::{DVec2, DVec3};

use crate::common::*;

const COEFFICIENTS: [f64; 14] =
    [-0.2, 0.05, 0.003, -0.002, 0.01, 0.02, -0.01, 0.004, 0.002, -0.001, 0.003, 0.0005, 0.02, -0.03];
const POINT: DVec3 = DVec3::new(0.6, -0.4, 1.5);

fn camera_with(distortion: &str) -> Camera {
    let file = format!("%YAML:1.0\n---\ncamera_matrix: [[20, 0, 7.5], [0, 21, 5.25], [0, 0, 1]]\n{distortion}\n");
    Calibration::parse(file.as_bytes()).unwrap().cameras.remove(0)
}

#[track_caller]
fn assert_sees(camera: &Camera, pixel: [f64; 2]) {
    assert!(camera.project(POINT).abs_diff_eq(pixel.into(), 1e-9), "{:?}: {}", camera.lens, camera.project(POINT));
    assert!(camera.ray(pixel.into()).unwrap().abs_diff_eq(POINT / POINT.z, 1e-8));
}

fn rig(names: &[&str]) -> Calibration {
    Calibration::read(&names.iter().map(|name| sample("cameras").join(name)).collect::<Vec<_>>()).unwrap()
}

/// The pixels are those of OpenCV's `projectPoints`.
#[test]
fn distortion_is_applied_in_full_from_a_row_or_a_column() {
    for (count, pixel) in [
        (4, [15.116742716049384, -0.07363101234567893]),
        (5, [15.117730250973937, -0.07432228679286546]),
        (8, [15.086198372943683, -0.05224997217168692]),
        (12, [15.094374570474546, -0.03712914254205746]),
        (14, [15.146434026339781, -0.06722428716539941]),
    ] {
        for (rows, columns) in [(1, count), (count, 1)] {
            let data = &COEFFICIENTS[..count];
            let matrix = format!(
                "distortion_coefficients: !!opencv-matrix\n  rows: {rows}\n  cols: {columns}\n  data: {data:?}"
            );
            assert_sees(&camera_with(&matrix), pixel);
        }
    }
    let fisheye = format!("distortion_model: equidistant\nD: {:?}", &COEFFICIENTS[..4]);
    assert_sees(&camera_with(&fisheye), [14.672883314040183, 0.22898168017187093]);
}

#[test]
fn realsense_applies_tangential_distortion_after_radial() {
    let camera = camera_with("model: distortion.inverse_brown_conrady\ncoeffs: [0.5, 0, 0, 0.1, 0]");
    // r² = 0.16, so x = 0.4 × 1.08 = 0.432 before the tangential term 0.1 (r² + 2 x²).
    let column = 7.5 + 20.0 * (0.432 + 0.1 * (0.16 + 2.0 * 0.432 * 0.432));
    assert!(camera.project(DVec3::new(0.4, 0.0, 1.0)).abs_diff_eq(DVec2::new(column, 5.25), 1e-9));
}

#[test]
fn a_pixel_beyond_the_fold_of_the_lens_has_no_ray() {
    // r − r³/2 reaches no further than 0.544.
    let camera = camera_with("dist: [-0.5, 0, 0, 0]");
    assert!(camera.ray(DVec2::new(7.5 + 20.0 * 0.54, 5.25)).is_some_and(|ray| ray.x < 0.817));
    assert_eq!(camera.ray(DVec2::new(7.5 + 20.0 * 0.6, 5.25)), None);
}

#[test]
fn a_baseline_comes_out_in_metres() {
    let baseline = |calibration: Calibration, names| {
        calibration.stereo_rig(names, None).map(|rig| (rig.baseline(), rig.first_is_left()))
    };
    assert_eq!(baseline(rig(&["middlebury.txt"]), None), Ok((0.12, true)));
    assert_eq!(baseline(rig(&["kitti.txt"]), None), Ok((0.5, true)));
    assert_eq!(baseline(rig(&["kitti.txt"]), Some(["rect_01", "rect_00"])), Ok((0.5, false)));
    assert_refused(baseline(rig(&["opencv-intrinsics.yml", "opencv-extrinsics.yml"]), None), "but not its unit");
    assert_refused(baseline(rig(&["opencv-intrinsics.yml"]), None), "the file with R and T");
    assert_refused(baseline(rig(&["ros-left.yaml"]), None), "two cameras");
}

#[test]
fn opencv_and_ros_describe_the_same_rig() {
    let opencv =
        rig(&["opencv-extrinsics.yml", "opencv-intrinsics.yml"]).stereo_rig(None, Some(Unit::Millimetre)).unwrap();
    let ros = rig(&["ros-left.yaml", "ros-right.yaml"]).stereo_rig(None, None).unwrap();
    assert!(opencv.second_from_first.translation.abs_diff_eq(DVec3::new(-0.06, 0.001, 0.002), 1e-12));
    assert!(ros.second_from_first.abs_diff_eq(opencv.second_from_first, 1e-7));
    assert_eq!((ros.second.fx, ros.second.lens), (opencv.second.fx, opencv.second.lens));
    assert!(!rig(&["ros-right.yaml", "ros-left.yaml"]).stereo_rig(None, None).unwrap().first_is_left());
}

#[test]
fn a_broken_camera_file_names_its_fault() {
    for (file, words) in [
        (r#"{"fx": 20, "fy": 21, "cx": 7}"#, "no `cy`"),
        (r#"{"fx": 0, "fy": 21, "cx": 7, "cy": 5}"#, "must be positive"),
        (r#"{"fx": 20, "fy": "21,5", "cx": 7, "cy": 5}"#, "`fy`: 2 numbers"),
        (r#"{"fx": 20,"#, "invalid JSON"),
        (r#"{"name": "lab"}"#, "holds no camera"),
        ("K: [1, 2, 3, 4, 5, 6, 7, 8, 9]", "`K`: this is not a camera matrix"),
        ("K: [20, 21, 7, 5]\nD: [0.1, 0.2, 0.3]", "3 distortion numbers"),
        ("K: [20, 21, 7, 5]\nmodel: ftheta\nD: [0.1, 0, 0, 0]", "`ftheta` with 4 numbers is not known"),
        ("a: &a [1, 1]\nb: [*a, *a]", "line 2: YAML aliases"),
        (&"- ".repeat(10_000), "levels of nesting"),
        (&("<a>".repeat(10_000) + &"</a>".repeat(10_000)), "levels of nesting"),
        (&"[".repeat(10_000), "recursion limit"),
        (&"a: 1\n".repeat(geons_io::limits::YAML_BYTES), "bytes of YAML"),
        (&" ".repeat(geons_io::limits::CAMERA_FILE_BYTES + 1), "limit"),
    ] {
        assert_refused(Calibration::parse(file.as_bytes()), words);
    }
    assert_refused("525,525,320".parse::<CameraSource>(), "not four numbers");
    assert_eq!("lab,2.json".parse(), Ok(CameraSource::File("lab,2.json".into())));
}

//! Rigs of every kind, and their files.

use geons_io::{Calibration, Camera, Grid, Lens, Unit};
use geons_stereo::{Pair, StereoOptions};
use geons_surface::Control;
use glam::{DAffine3, DQuat, DVec3};

use crate::studio::*;

const COEFFICIENTS: [f64; 14] =
    [-0.2, 0.05, 0.003, -0.002, 0.06, 0.05, -0.04, 0.04, 0.01, -0.01, -0.01, 0.01, 0.02, -0.03];

/// With unlike lenses, and not quite parallel.
fn raw_rig(coefficients: &[f64]) -> Studio {
    let mut studio = Studio::default();
    let lens =
        |factor: f64| Lens::BrownConrady(std::array::from_fn(|index| factor * coefficients.get(index).unwrap_or(&0.0)));
    studio.cameras[0].lens = lens(1.0);
    studio.cameras[1] =
        Camera { fx: 460.0, fy: 457.0, cx: 232.0, cy: 186.0, lens: lens(0.5), ..studio.cameras[1].clone() };
    let turn = DQuat::from_scaled_axis(DVec3::new(0.01, 0.03, -0.02));
    studio.right_from_left = DAffine3::from_rotation_translation(turn, DVec3::new(-BASELINE, 0.002, 0.001));
    studio
}

/// As `stereoCalibrate` writes it, in millimetres, with the distortion in this shape.
fn opencv_file(studio: &Studio, [rows, columns]: [usize; 2]) -> Calibration {
    let matrix = |name: String, rows: usize, columns: usize, data: &[f64]| {
        format!("{name}: !!opencv-matrix\n  rows: {rows}\n  cols: {columns}\n  dt: d\n  data: {data:?}\n")
    };
    let mut file = "%YAML:1.0\n---\n".to_owned();
    for (number, &Camera { fx, fy, cx, cy, lens, .. }) in (1..).zip(&studio.cameras) {
        let Lens::BrownConrady(coefficients) = lens else { panic!("OpenCV has no {lens:?}") };
        file += &matrix(format!("M{number}"), 3, 3, &[fx, 0.0, cx, 0.0, fy, cy, 0.0, 0.0, 1.0]);
        file += &matrix(format!("D{number}"), rows, columns, &coefficients[..rows * columns]);
    }
    file += &matrix("R".into(), 3, 3, &studio.right_from_left.matrix3.transpose().to_cols_array());
    file += &matrix("T".into(), 3, 1, &(1000.0 * studio.right_from_left.translation).to_array());
    Calibration::parse(file.as_bytes()).unwrap()
}

#[test]
fn all_distortion_numbers_are_applied_and_a_baseline_of_no_unit_is_asked_about() {
    let in_millimetres = StereoOptions { unit: Some(Unit::Millimetre), ..StereoOptions::default() };
    for (count, shape) in [(4, [1, 4]), (5, [5, 1]), (8, [1, 8]), (12, [12, 1]), (14, [1, 14])] {
        let studio = raw_rig(&COEFFICIENTS[..count]);
        let (shots, calibration) = (studio.shoot(), opencv_file(&studio, shape));
        shots.assert_gives(&shots.matched(&calibration, &in_millimetres).unwrap().scan(), 0.75, 0.6);
        assert_refused(shots.matched(&calibration, &StereoOptions::default()), "Give the unit");
    }
}

#[test]
fn fisheyes_converging_cameras_and_one_above_the_other_are_rectified() {
    let mut fisheyes = Studio::default();
    fisheyes.cameras.iter_mut().for_each(|camera| camera.lens = Lens::Fisheye([0.05, -0.01, 0.0, 0.0]));
    let placed = |turn: f64, position: DVec3| Studio {
        right_from_left: DAffine3::from_rotation_translation(DQuat::from_rotation_y(turn), position).inverse(),
        ..Studio::default()
    };
    for studio in [fisheyes, placed(-0.3, DVec3::new(0.2, 0.0, 0.03)), placed(0.0, DVec3::NEG_Y * BASELINE)] {
        let (shots, scan) = studio.run();
        shots.assert_gives(&scan, 0.7, 0.7);
    }
}

#[test]
fn a_first_camera_on_the_right_gives_the_same_cloud() {
    let studio = raw_rig(&COEFFICIENTS[..5]);
    let (shots, mut calibration) = (studio.shoot(), studio.calibration());
    calibration.cameras.reverse();
    shots.assert_gives(&shots.matched(&calibration, &StereoOptions::default()).unwrap().scan(), 0.75, 0.6);
    assert_refused(shots.swapped().matched(&calibration, &StereoOptions::default()), "left and right are swapped");
}

#[test]
fn a_pair_takes_its_cameras_in_either_order() {
    let studio = Studio { right_from_left: DAffine3::from_translation(DVec3::X * BASELINE), ..Studio::default() };
    let (shots, rig) = (studio.shoot(), studio.calibration().stereo_rig(None, None).unwrap());
    let pair = Pair::new([&shots.left.photo, &shots.right], &rig).unwrap();
    let range = pair.range_between(0.4, 1.5);
    shots.assert_gives(&pair.search(range, &Control::default()).unwrap().cloud(), 0.8, 0.6);
}

#[test]
fn a_middlebury_file_gives_its_range_its_offset_and_metres_at_any_size_of_the_same_shape() {
    let mut studio = Studio::default();
    studio.cameras[1].cx += 15.0;
    let file = |height: usize| {
        let cameras = "cam0=[900 0 479.5; 0 900 359.5; 0 0 1]\ncam1=[900 0 509.5; 0 900 359.5; 0 0 1]";
        Calibration::parse(
            format!("{cameras}\ndoffs=30\nbaseline=60\nwidth=960\nheight={height}\nndisp=100").as_bytes(),
        )
        .unwrap()
    };
    let shots = studio.shoot();
    let result = shots.matched(&file(720), &StereoOptions::default()).unwrap();
    let summary = result.summary();
    assert_eq!((summary.already_rectified, summary.disparity_range, summary.disparity_offset), (true, [0, 50], 15.0));
    shots.assert_gives(&result.scan(), 0.85, 0.5);
    assert_refused(shots.matched(&file(540), &StereoOptions::default()), "480 × 360, but the camera is for 960 × 540");
    assert_refused(shots.swapped().matched(&file(720), &StereoOptions::default()), "left and right are swapped");
}

#[test]
fn the_images_tell_whether_they_are_the_raw_or_the_rectified_ones_of_their_calibration() {
    let (raw, rectified) = (raw_rig(&COEFFICIENTS[..5]), Studio::default());
    let mut both = raw.calibration();
    both.cameras.extend(rectified.calibration().cameras.into_iter().map(|camera| Camera { rectified: true, ..camera }));
    for (studio, is_rectified) in [(raw, false), (rectified, true)] {
        let shots = studio.shoot();
        let result = shots.matched(&both, &StereoOptions::default()).unwrap();
        assert_eq!(result.summary().already_rectified, is_rectified);
        shots.assert_gives(&result.scan(), 0.75, 0.6);
    }
}

#[test]
fn four_cameras_need_two_names_and_one_camera_needs_a_baseline() {
    let shots = Studio::default().shoot();
    let camera = |number: usize, x: f64| format!("P{number}: 450 0 239.5 {} 0 450 179.5 0 0 0 1 0\n", -FOCAL * x);
    let kitti: String =
        [0.0, 0.5, -0.02, BASELINE - 0.02].into_iter().enumerate().map(|(number, x)| camera(number, x)).collect();
    let kitti = Calibration::parse(kitti.as_bytes()).unwrap();
    let named = |names: &[&str]| StereoOptions {
        camera_names: names.iter().map(|&name| name.into()).collect(),
        ..StereoOptions::default()
    };
    assert_refused(shots.matched(&kitti, &named(&[])), "Say which two");
    assert_refused(shots.matched(&kitti, &named(&["P2"])), "two cameras, not 1");
    shots.assert_gives(&shots.matched(&kitti, &named(&["P2", "P3"])).unwrap().scan(), 0.85, 0.5);

    let single = Calibration::parse(br#"{"fx": 450, "fy": 450, "cx": 239.5, "cy": 179.5}"#).unwrap();
    let apart = StereoOptions { baseline: Some(BASELINE), ..StereoOptions::default() };
    assert_refused(shots.matched(&single, &StereoOptions::default()), "the baseline in metres");
    assert_refused(shots.matched(&Studio::default().calibration(), &apart), "Leave the baseline out");
    shots.assert_gives(&shots.matched(&single, &apart).unwrap().scan(), 0.85, 0.5);
}

#[test]
fn the_cameras_may_differ_in_size() {
    let mut studio = Studio::default();
    studio.cameras[1] = Camera {
        size: Some(Grid { width: 600, height: 400 }),
        fx: 500.0,
        fy: 500.0,
        cx: 300.0,
        cy: 200.0,
        ..Camera::default()
    };
    let (shots, scan) = studio.run();
    shots.assert_gives(&scan, 0.85, 0.6);
}

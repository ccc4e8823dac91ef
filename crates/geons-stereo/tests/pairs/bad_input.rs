//! Pairs that must give a message, and never a confident wrong cloud.

use geons_io::{Calibration, Grid, Photo};
use geons_sim::Look;
use geons_stereo::{Error, StereoOptions, match_rectified, reconstruct};
use geons_surface::Control;
use glam::{DAffine3, DQuat, DVec3};

use crate::studio::*;

fn noise(width: usize, height: usize, seed: u64) -> Photo {
    let mut rng = fastrand::Rng::with_seed(seed);
    Photo::new(Grid { width, height }, (0..width * height).map(|_| [rng.u8(..); 3]).collect()).unwrap()
}

#[test]
fn swapped_repeated_unrelated_and_blank_images_are_named() {
    let (studio, options) = (Studio::default(), StereoOptions::default());
    let (calibration, with_looks) = (studio.calibration(), |looks| Studio { looks, ..studio.clone() }.shoot());
    assert_refused(studio.shoot().swapped().matched(&calibration, &options), "left and right are swapped");

    let mut shots = studio.shoot();
    shots.right = shots.left.photo.clone();
    assert_refused(shots.matched(&calibration, &options), "the same picture");
    shots.right = noise(240, 180, 0);
    assert_refused(shots.matched(&calibration, &options), "480 × 360, but the right one is 240 × 180");

    let unrelated = with_looks([Look::default(), Look { pattern: 9, ..Look::default() }]);
    assert_refused(unrelated.matched(&calibration, &options), "of the image matches");
    for noise in [0.3, 3.0] {
        let blank = with_looks([Look { exposure: 1e-3, contrast: 0.0, noise, ..Look::default() }; 2]);
        assert_refused(blank.matched(&calibration, &options), "of the image matches");
    }
}

#[test]
fn a_calibration_whose_rows_do_not_line_up_is_named() {
    for (rows, words) in [(7.0, "about 6 pixels apart"), (-17.0, "about 18 pixels apart")] {
        let mut studio = Studio::default();
        studio.cameras[1].cy += rows;
        assert_refused(studio.shoot().matched(&Studio::default().calibration(), &StereoOptions::default()), words);
    }
}

#[test]
fn cameras_that_do_not_stand_side_by_side_are_refused() {
    let shots = Studio::default().shoot();
    for (turn, position) in [
        (DQuat::IDENTITY, DVec3::Z),
        (DQuat::from_rotation_x(2.0), DVec3::X),
        (DQuat::from_rotation_y(std::f64::consts::PI), DVec3::X),
    ] {
        let studio = Studio {
            right_from_left: DAffine3::from_rotation_translation(turn, position).inverse(),
            ..Studio::default()
        };
        assert_refused(shots.matched(&studio.calibration(), &StereoOptions::default()), "side by side");
    }
}

#[test]
fn impossible_depths_are_refused() {
    let studio = Studio::default();
    let shots = studio.shoot();
    for (nearest, farthest, words) in [
        (2.0, 1.0, "range of depths"),
        (0.001, 0.002, "range of depths"),
        (-1.0, 1.0, "above zero"),
        (1.0, f64::NAN, "above zero"),
    ] {
        let options = StereoOptions { nearest: Some(nearest), farthest: Some(farthest), ..StereoOptions::default() };
        assert_refused(shots.matched(&studio.calibration(), &options), words);
    }
}

#[test]
fn odd_sizes_and_ranges_are_matched_or_refused() {
    let search = |width, height, range| {
        match_rectified([&noise(width, height, 1), &noise(width, height, 2)], range, &Control::default())
    };
    for (width, height) in [(16, 16), (17, 65), (301, 49), (16, 700), (903, 145)] {
        assert_eq!(search(width, height, i32::MIN..=i32::MAX).unwrap().size, Grid { width, height });
        assert_eq!(search(width, height, 3..=3).unwrap().values.len(), width * height);
    }
    assert_refused(search(15, 100, 0..=4), "16 pixels a side");
    assert_refused(search(100, 100, 200..=300), "range of depths");
    assert_refused(search(3000, 16, 0..=2500), "more than the limit of 2000");
}

#[test]
fn absurd_calibrations_give_a_result_or_a_message() {
    let shots = Studio::default().shoot();
    let mut refusals = 0;
    for (focal, centre, baseline, count) in [
        ("1e-9", "0", "60", "9"),
        ("1e30", "240", "1e300", "1e30"),
        ("450", "-1e12", "60", "50"),
        ("450", "1e12", "1e-200", "1"),
    ] {
        for other_focal in [focal, "400"] {
            let cameras = format!(
                "cam0=[{focal} 0 240; 0 {focal} 180; 0 0 1]\ncam1=[{other_focal} 0 {centre}; 0 {other_focal} 180; 0 0 1]"
            );
            let file = format!("{cameras}\nbaseline={baseline}\nwidth=480\nheight=360\nndisp={count}");
            match shots.matched(&Calibration::parse(file.as_bytes()).unwrap(), &StereoOptions::default()) {
                Ok(result) => assert_eq!(result.scan().grid, Some(SIZE)),
                Err(_) => refusals += 1,
            }
        }
    }
    assert!(refusals >= 4, "{refusals}");
}

#[test]
fn matching_reports_its_progress_and_can_be_cancelled() {
    let (studio, (sender, stages)) = (Studio::default(), std::sync::mpsc::channel());
    let (shots, control) =
        (studio.shoot(), Control::reporting_to(move |progress| sender.send(progress.stage).unwrap()));
    let run = || {
        reconstruct(shots.left.photo.clone(), &shots.right, &studio.calibration(), &StereoOptions::default(), &control)
    };
    assert!(run().is_ok() && stages.try_iter().filter(|&stage| stage == "matching").count() > 3);
    control.cancel();
    assert!(matches!(run(), Err(Error::Cancelled(_))));
}

//! Placing cameras.

use std::sync::{Arc, Mutex};

use geons_io::{Camera, CameraSource, Grid, Lens};
use geons_photos::{Distance, Error, NamedPhoto, PhotoOptions, reconstruct};
use geons_sim::Look;
use geons_surface::Control;
use glam::DAffine3;

use crate::studio::{ARC, Album, BEND, FOCAL, arc, camera, on_floor, refusal, run, sparse, toys};

#[test]
fn the_poses_the_focal_length_and_the_distortion_come_from_the_photos_alone() {
    let made = run(&ARC.photos, &sparse()).unwrap();
    ARC.assert_placed(&made, 8);
    let Camera { fx, lens: Lens::BrownConrady([bend, ..]), .. } = made.cameras[0].camera else { panic!("no lens") };
    assert!((fx / FOCAL - 1.0).abs() < 0.005 && (bend - BEND).abs() < 0.015, "{fx} {bend}");
    assert!(made.scan.unscaled && made.left_out.is_empty() && made.reprojection_error < 0.3);
    assert!(made.sparse_points > 1000 && made.scan.points.len() == made.sparse_points);
    assert!(made.cameras[0].camera_from_world.abs_diff_eq(DAffine3::IDENTITY, 1e-9));
}

#[test]
fn a_wide_lens_a_long_one_and_a_flat_scene_are_placed() {
    for (scene, focal) in [(toys(), 210.0), (toys(), 1100.0), (on_floor(Vec::new()), FOCAL)] {
        let album = Album::looking(&scene, &Look::default(), &Camera { fx: focal, fy: focal, ..camera() }, arc(6));
        album.assert_placed(&run(&album.photos, &sparse()).unwrap(), 6);
    }
}

#[test]
fn a_shuffled_ring_closes_although_not_every_pair_is_matched() {
    let mut album = Album::new(&toys(), 0, arc(30));
    fastrand::Rng::with_seed(1).shuffle(&mut album.photos);
    let pairs = Arc::new(Mutex::new(0));
    let counted = pairs.clone();
    let control = Control::reporting_to(move |progress| {
        *counted.lock().unwrap() += usize::from(progress.stage == "matching photos")
    });
    album.assert_placed(&reconstruct(&album.photos, &sparse(), &control).unwrap(), 30);
    assert!((30..30 * 6).contains(&*pairs.lock().unwrap()));
}

#[test]
fn a_second_camera_gets_a_lens_of_its_own_and_large_photos_keep_their_pixels() {
    let other = Camera {
        size: Some(Grid { width: 720, height: 480 }),
        fx: 900.0,
        fy: 900.0,
        cx: 359.5,
        cy: 239.5,
        ..Camera::default()
    };
    let mut photos = ARC.photos.clone();
    photos.splice(6.., Album::looking(&toys(), &Look::default(), &other, arc(8)).photos.split_off(6));
    let made = run(&photos, &PhotoOptions { longest_side: 500, ..sparse() }).unwrap();
    ARC.assert_placed(&made, 8);
    let found = &made.cameras[7].camera;
    assert!(found.size == other.size && (found.fx - 900.0).abs() < 9.0 && (found.cx - 359.5).abs() < 4.0, "{found:?}");
}

#[test]
fn a_calibration_is_kept_and_bare_numbers_are_refined() {
    let with = |camera: Camera| PhotoOptions { camera: Some(CameraSource::Given(Box::new(camera))), ..sparse() };
    let photos = &ARC.photos[..5];
    let made = run(photos, &with(camera())).unwrap();
    ARC.assert_placed(&made, 5);
    assert_eq!(made.cameras[0].camera, camera());

    let made =
        run(photos, &with(Camera { size: None, fx: 450.0, fy: 450.0, lens: Lens::Pinhole, ..camera() })).unwrap();
    ARC.assert_placed(&made, 5);
    assert!((made.cameras[0].camera.fx - FOCAL).abs() < 4.0);
    let message = refusal(photos, &with(Camera { size: Some(Grid { width: 1920, height: 1080 }), ..camera() }));
    assert!(message.contains("0-00.png") && message.contains("400") && message.contains("1920"), "{message}");
}

#[test]
fn a_distance_gives_metres_and_a_wrong_one_is_named() {
    let between = |a: &str, b: &str, metres| PhotoOptions {
        distance: Some(Distance { photos: [a.into(), b.into()], metres }),
        ..sparse()
    };
    let metres = ARC.truth[0].center().distance(ARC.truth[3].center());
    let mut photos = ARC.photos[..5].to_vec();
    let made = run(&photos, &between("0-00.png", "0-03.png", metres)).unwrap();
    assert!(!made.scan.unscaled && (ARC.scene_from_cloud(&made).matrix3.determinant() - 1.0).abs() < 0.01);

    photos.push(NamedPhoto { name: "copy.png".into(), ..photos[0].clone() });
    for (other, metres, cause) in [
        ("x.png", 1.0, "no photo"),
        ("0-00.png", 1.0, "twice"),
        ("0-01.png", f64::NAN, "no distance"),
        ("copy.png", 1.0, "one spot"),
    ] {
        assert!(refusal(&photos, &between("0-00.png", other, metres)).contains(cause), "{cause}");
    }
}

#[test]
fn every_stage_reports_and_can_be_cancelled() {
    let stages = [
        "finding features",
        "matching photos",
        "placing cameras",
        "adjusting cameras",
        "measuring depth",
        "fusing depth",
    ];
    for stage in stages {
        let handle = Arc::new(Mutex::new(Control::default()));
        let shared = handle.clone();
        let control = Control::reporting_to(move |progress| {
            if progress.stage == stage {
                shared.lock().unwrap().cancel();
            }
        });
        *handle.lock().unwrap() = control.silent();
        assert!(
            matches!(reconstruct(&ARC.photos[..3], &PhotoOptions::default(), &control), Err(Error::Cancelled(_))),
            "{stage}"
        );
    }
}

//! Cameras from a COLMAP model.

use std::path::Path;

use geons_io::{Grid, Lens};
use geons_photos::{GivenCameras, PhotoOptions, Reason};
use glam::{DAffine3, DVec2, DVec3};

use crate::studio::{ARC, refusal, run, sparse};

const TEXT: [&str; 2] = [include_str!("../samples/text/cameras.txt"), include_str!("../samples/text/images.txt")];
const BINARY: [&[u8]; 2] =
    [include_bytes!("../samples/binary/cameras.bin"), include_bytes!("../samples/binary/images.bin")];

fn parse(cameras: &str, images: &str) -> Result<GivenCameras, String> {
    GivenCameras::parse_colmap(cameras.as_bytes(), images.as_bytes(), false).map_err(|error| error.to_string())
}

#[test]
fn every_camera_model_projects_as_colmap_does_from_text_and_binary() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples");
    let [text, binary] =
        ["text/images.txt", "binary"].map(|path| GivenCameras::read_colmap(&samples.join(path)).unwrap());
    assert!(text == binary && text.0.len() == 11);
    // Each image's one feature is where COLMAP projects this point.
    let features = TEXT[1].lines().filter(|line| !line.starts_with('#')).skip(1).step_by(2);
    for (placed, feature) in text.0.iter().zip(features) {
        let expected: Vec<f64> = feature.split_whitespace().map(|word| word.parse().unwrap()).collect();
        let found = placed.camera.project(placed.camera_from_world.transform_point3(DVec3::new(1.0, -0.5, 3.0)));
        assert!(found.abs_diff_eq(DVec2::from_slice(&expected) - 0.5, 1e-6), "{}", placed.image);
    }
    assert!(GivenCameras::read_colmap(&samples).unwrap_err().to_string().contains("no model here"));
}

#[test]
fn a_model_written_by_hand_is_read_and_a_broken_one_is_explained() {
    let (cameras, images) = (
        "\u{feff}7\tPINHOLE 64 48 50 51 32 24\r\n",
        "1 1 0 0 0 0 0 0 7 my photo.jpg\r\n2 1 0 0 0 1 0 0 7 b.jpg\r\n\r\n",
    );
    let GivenCameras(placed) = parse(cameras, images).unwrap();
    assert_eq!((placed.len(), placed[0].image.as_str(), placed[1].center()), (2, "my photo.jpg", DVec3::NEG_X));
    assert_eq!((placed[0].camera.size, placed[0].camera.lens), (Some(Grid { width: 64, height: 48 }), Lens::Pinhole));
    for (from, to, cause) in [
        ("PINHOLE", "FOV", "image_undistorter"),
        (" 24", "", "4 parameters, not 3"),
        ("50", "nan", "no camera"),
        ("64", "0", "no size"),
        ("51", "51,5", "line 1: \"51,5\" is not a number"),
        ("7 b", "8 b", "lacks"),
        ("2 1", "2 0", "no valid pose"),
        (" my photo.jpg", "", "no name"),
    ] {
        let message = parse(&cameras.replace(from, to), &images.replace(from, to)).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
    assert!((0..BINARY[0].len()).all(|end| GivenCameras::parse_colmap(&BINARY[0][..end], BINARY[1], true).is_err()));
    assert!((0..BINARY[1].len()).all(|end| GivenCameras::parse_colmap(BINARY[0], &BINARY[1][..end], true).is_err()));
}

#[test]
fn given_cameras_keep_their_frame_even_in_map_coordinates() {
    let shift = DVec3::new(500_000.0, 100.0, 5_000_000.0);
    let mut given = ARC.truth[..4].to_vec();
    // The truth has single precision, which does not stay rigid over such a distance.
    for (placed, truth) in given.iter_mut().zip(&ARC.truth) {
        placed.image.insert_str(0, "day 1/");
        let rotation = glam::DQuat::from_mat3(&truth.camera_from_world.matrix3).normalize();
        placed.camera_from_world =
            DAffine3::from_rotation_translation(rotation, -(rotation * (truth.center() + shift)));
    }
    let made = run(
        &ARC.photos[..5],
        &PhotoOptions { given_cameras: Some(GivenCameras(given.clone())), ..PhotoOptions::default() },
    )
    .unwrap();
    assert!(made.cameras.iter().zip(&given).all(|(made, given)| made.center().distance(given.center()) < 1e-6));
    assert_eq!((made.cameras.len(), &made.left_out[0].reason), (4, &Reason::NotGiven));
    let on_floor =
        made.scan.points.iter().filter(|point| (made.scan.origin.y + f64::from(point.y) - shift.y).abs() < 0.001);
    assert!(on_floor.count() > 40_000);
}

#[test]
fn the_cameras_of_other_photos_are_refused() {
    let mut given = ARC.truth[..4].to_vec();
    given.iter_mut().zip(ARC.truth[..4].iter().rev()).for_each(|(placed, other)| placed.image.clone_from(&other.image));
    let message = refusal(&ARC.photos[..4], &PhotoOptions { given_cameras: Some(GivenCameras(given)), ..sparse() });
    assert!(message.contains("do not fit the photos"), "{message}");
}

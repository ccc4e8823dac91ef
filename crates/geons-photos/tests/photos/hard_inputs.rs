//! Photos that break other tools.

use std::fs;
use std::io::Cursor;

use exif::experimental::Writer;
use exif::{Field, In, Tag, Value};
use geons_io::{Camera, CameraSource, Grid, Photo};
use geons_photos::{MOST_PHOTOS, NamedPhoto, PhotoOptions, Reason, reconstruct_folder};
use geons_render::View;
use geons_sim::Look;
use geons_surface::Control;
use glam::{Affine3A, Vec3};

use crate::studio::{ARC, Album, FOCAL, TARGET, arc, camera, on_floor, refusal, run, sparse, toys};

fn blank_wall() -> Album {
    Album::looking(
        &on_floor(Vec::new()),
        &Look { pattern: 9, contrast: 0.0, ..Look::default() },
        &camera(),
        arc(4).map(|pose| Affine3A::from_translation(Vec3::Z * -0.4) * pose),
    )
}

/// A quarter turn clockwise.
fn turned(photo: &Photo) -> Photo {
    let Grid { width, height } = photo.size();
    let pixels = (0..width * height).map(|pixel| photo.color(pixel / height, height - 1 - pixel % height));
    Photo::new(Grid { width: height, height: width }, pixels.collect()).unwrap()
}

/// A PNG file that gives an orientation and a focal length on 35 mm film.
fn with_exif(photo: &Photo, orientation: u16, focal: u16) -> Vec<u8> {
    with_tags(
        photo,
        [(Tag::Orientation, orientation), (Tag::FocalLengthIn35mmFilm, focal)]
            .map(|(tag, value)| (tag, Value::Short(vec![value]))),
    )
}

fn with_tags<const N: usize>(photo: &Photo, tags: [(Tag, Value); N]) -> Vec<u8> {
    let fields = tags.map(|(tag, value)| Field { tag, ifd_num: In::PRIMARY, value });
    let (mut writer, mut data) = (Writer::new(), Cursor::new(Vec::new()));
    fields.iter().for_each(|field| writer.push_field(field));
    writer.write(&mut data, true).unwrap();
    let chunk = [b"eXIf".as_slice(), data.get_ref()].concat();
    let mut file = Vec::new();
    photo.write_png(&mut file).unwrap();
    let framed = [&(chunk.len() as u32 - 4).to_be_bytes()[..], &chunk, &crc32fast::hash(&chunk).to_be_bytes()].concat();
    file.splice(33..33, framed);
    file
}

#[test]
fn photos_from_one_spot_are_refused() {
    let eye = Vec3::new(0.0, 0.42, 0.5);
    let pans = (0..6).map(|index| {
        View::aim(eye, TARGET + Vec3::new(0.08 * index as f32 - 0.2, 0.03 * (index % 2) as f32, 0.0) - eye, Vec3::Y)
    });
    for photos in [Album::new(&toys(), 0, pans).photos, vec![ARC.photos[0].clone(); 4]] {
        let message = refusal(&photos, &PhotoOptions::default());
        assert!(message.contains("one spot") && message.contains("Walk round"), "{message}");
    }
}

#[test]
fn photos_of_a_blank_wall_are_refused_by_name() {
    let message = refusal(&blank_wall().photos, &PhotoOptions::default());
    assert!(message.contains("too little texture") && message.contains("9-00.png"), "{message}");
}

#[test]
fn of_two_places_the_larger_is_made_and_the_rest_are_named() {
    let (elsewhere, stray) = (Album::new(&toys(), 1, arc(4)).photos, Album::new(&toys(), 2, arc(1)).photos);
    let made = run(&[&elsewhere, &ARC.photos[..5], &stray, &blank_wall().photos[..1]].concat(), &sparse()).unwrap();
    ARC.assert_placed(&made, 5);
    let reasons: Vec<Reason> = made.left_out.into_iter().map(|photo| photo.reason).collect();
    assert_eq!(reasons, [vec![Reason::OtherPlace; 4], vec![Reason::Alone, Reason::Featureless]].concat());

    let message = refusal(&[&elsewhere[..2], &ARC.photos[..2]].concat(), &sparse());
    assert!(message.contains("no three photos") && message.contains("another place"), "{message}");
}

#[test]
fn two_places_that_share_a_look_are_not_folded_into_one() {
    // The two differ only in the texture beyond the plane x = 0.
    let (scene, mut rng) = (toys(), fastrand::Rng::with_seed(1));
    let twin = arc(5).enumerate().map(|(index, pose)| {
        let [same, other] =
            [0, 1].map(|pattern| scene.photograph(&camera(), pose, &Look { pattern, ..Look::default() }, &mut rng));
        let beyond = same.truth.scan.points.iter().map(|&point| pose.inverse().transform_point3(point).x > 0.0);
        let pixels =
            beyond.enumerate().map(|(pixel, beyond)| if beyond { &other } else { &same }.photo.pixels()[pixel]);
        NamedPhoto::new(format!("twin-{index}.png"), Photo::new(same.photo.size(), pixels.collect()).unwrap())
    });
    let message = refusal(&[ARC.photos[..5].to_vec(), twin.collect()].concat(), &sparse());
    assert!(message.contains("folded") && message.contains("twin-"), "{message}");
}

#[test]
fn a_sideways_walk_needs_the_focal_length_and_tiny_steps_are_too_weak() {
    let walk = |step: f32| {
        let first = arc(1).next().unwrap();
        Album::new(
            &toys(),
            0,
            (0..5).map(move |index| Affine3A::from_translation(Vec3::X * step * index as f32) * first),
        )
    };
    let mut album = walk(0.05);
    assert!(refusal(&album.photos, &sparse()).contains("Give the camera"));
    album.photos.iter_mut().for_each(|photo| photo.focal = Some(FOCAL));
    album.assert_placed(&run(&album.photos, &sparse()).unwrap(), 5);
    let message =
        refusal(&walk(0.006).photos, &PhotoOptions { camera: Some(CameraSource::Given(camera().into())), ..sparse() });
    assert!(message.contains("Walk round"), "{message}");
}

#[test]
fn exif_rotations_and_upright_photos_are_all_placed() {
    let photos = ARC.photos.iter().enumerate().map(|(index, NamedPhoto { name, photo, .. })| {
        let file = match index % 4 {
            0 => with_exif(photo, 1, 35),
            1 => with_exif(&turned(photo), 1, 35),
            2 => with_exif(&turned(&turned(photo)), 3, 35),
            _ => with_exif(&turned(&turned(&turned(photo))), 6, 35),
        };
        NamedPhoto::decode(name, &file).unwrap()
    });
    let photos: Vec<NamedPhoto> = photos.collect();
    assert!(photos.iter().all(|photo| (photo.focal.unwrap() - 404.5).abs() < 0.1));
    let made = run(&photos, &PhotoOptions::default()).unwrap();
    ARC.assert_placed(&made, 8);
    assert!(made.scan.points.len() > 50_000 && made.cameras[1].camera.size == Some(Grid { width: 300, height: 400 }));
    let bare = CameraSource::Given(Camera { size: None, lens: Default::default(), ..camera() }.into());
    ARC.assert_placed(&run(&photos, &PhotoOptions { camera: Some(bare), ..sparse() }).unwrap(), 8);
}

#[test]
fn a_sensors_resolution_gives_the_focal_length_of_a_reduced_photo() {
    let ratio = |above: u32, below: u32| Value::Rational(vec![(above, below).into()]);
    let focal = |millimetres: Value| {
        let tags = [
            (Tag::FocalLength, millimetres),
            (Tag::FocalPlaneXResolution, ratio(2000, 1)),
            (Tag::FocalPlaneResolutionUnit, Value::Short(vec![3])),
            (Tag::PixelXDimension, Value::Long(vec![4000])),
            (Tag::PixelYDimension, Value::Long(vec![3000])),
        ];
        NamedPhoto::decode("", &with_tags(&ARC.photos[0].photo, tags)).unwrap().focal
    };
    assert_eq!([ratio(42, 2), ratio(1, 0), ratio(0, 1)].map(focal), [Some(420.0), None, None]);
}

#[test]
fn a_folder_may_hold_broken_tiny_and_other_files() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    let attempt = || reconstruct_folder(folder.path(), &sparse(), &Control::default());
    assert!(
        attempt()
            .unwrap_err()
            .to_string()
            .starts_with(&format!("{}: it takes 3 photos, and 0", folder.path().display()))
    );

    ARC.photos[..4].iter().for_each(|named| write(&named.name, &with_exif(&named.photo, 1, 0)));
    write("cut.PNG", &with_exif(&ARC.photos[4].photo, 1, 35)[..5000]);
    write("dot.png", &with_exif(&Photo::new(Grid { width: 1, height: 1 }, vec![[0; 3]]).unwrap(), 1, 35));
    ["._0-00.png", "notes.txt", "phone.HEIC"].iter().for_each(|name| write(name, b"no photo"));
    fs::create_dir(folder.path().join("more.jpg")).unwrap();
    let made = attempt().unwrap();
    ARC.assert_placed(&made, 4);
    let left_out =
        made.left_out.iter().map(|photo| (photo.image.as_str(), matches!(photo.reason, Reason::Unreadable(_))));
    assert_eq!(Vec::from_iter(left_out), [("cut.PNG", true), ("dot.png", false), ("phone.HEIC", true)]);

    (0..MOST_PHOTOS).for_each(|index| write(&format!("{index}.jpg"), b""));
    assert!(attempt().unwrap_err().to_string().contains("limit of 500"));
}

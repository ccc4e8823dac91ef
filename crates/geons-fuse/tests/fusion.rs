//! Simulated walks round a box.

use fastrand::Rng;
use geons_error::Error;
use geons_fuse::{FuseOptions, Fusion};
use geons_scan::{Camera, Grid, Lens, Scan, Unit};
use geons_sim::{Mesh, Scene, Sensor};
use geons_surface::View;
use glam::{DMat4, DVec3, Mat4, Quat, Vec3, vec3};

const BOX: Vec3 = vec3(0.5, 0.4, 0.3);
const SENSOR: Sensor = Sensor { width: 200, height: 150, focal: 170.0, baseline: 0.0, ..Sensor::STRUCTURED_LIGHT };

/// Of `objects` on a floor, from 1.5 m away at this heading; and its pose.
fn frame(objects: &[Mesh], heading: f32, rng: &mut Rng) -> (Scan, DMat4) {
    let mut scene = Scene::new(objects.to_vec(), rng);
    let tiles = (0..144).map(|tile| {
        Mesh::cuboid(vec3(0.25, 0.02, 0.25)).at(
            (tile % 12) as f32 * 0.25 - 1.375,
            -0.02,
            (tile / 12) as f32 * 0.25 - 1.375,
        )
    });
    scene.room = tiles.fold(Mesh::default(), Mesh::with);
    let back = Quat::from_rotation_y(heading) * Quat::from_rotation_x(-0.7) * Vec3::Z;
    let camera_from_scene = View::aim(1.5 * back + 0.15 * Vec3::Y, -back, Vec3::Y);
    (scene.seen_by(camera_from_scene, &SENSOR, rng).scan, Mat4::from(camera_from_scene.inverse()).as_dmat4())
}

/// Each frame has its objects and its heading.
fn fused(frames: impl Iterator<Item = (Vec<Mesh>, f32)>) -> Fusion {
    let (mut fusion, rng) = (Fusion::default(), &mut Rng::with_seed(0));
    for (objects, heading) in frames {
        let (scan, pose) = frame(&objects, heading, rng);
        fusion.add(&scan, pose).unwrap();
    }
    fusion
}

fn round_the_box(frames: u16, step: f32) -> Fusion {
    fused((0..frames).map(|index| (vec![Mesh::cuboid(BOX)], step * f32::from(index))))
}

/// From the box or the floor.
fn distance(point: Vec3) -> f32 {
    let outside = (point - Vec3::Y * BOX.y / 2.0).abs() - BOX / 2.0;
    (outside.max(Vec3::ZERO).length() + outside.max_element().min(0.0)).abs().min(point.y.abs())
}

fn mean(values: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = values.len() as f32;
    values.sum::<f32>() / count
}

#[test]
fn all_sides_are_there_with_outward_normals_and_less_noise_than_in_one_frame() {
    let (one, all) = (round_the_box(1, 0.0).scan(), round_the_box(40, 0.16).scan());
    let [before, after] = [&one, &all].map(|scan| mean(scan.points.iter().map(|&point| distance(point))));
    assert!(after < 0.5 * before && after < 0.001, "{before} {after}");
    let stated = mean(all.noise.iter().copied());
    assert!((0.5 * after..3.0 * after).contains(&stated), "{stated} for {after}");
    for side in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z, Vec3::Y] {
        let middle = Vec3::Y * BOX.y / 2.0 + side * BOX / 2.0;
        let near = all.points.iter().zip(&all.normals).filter(|own| own.0.distance(middle) < 0.1);
        assert!(near.clone().count() > 100 && near.clone().all(|own| own.1.dot(side) > 0.9), "{side}");
    }
    assert!(all.is_consistent() && all.views.len() >= 4 && all.stations.is_empty() && one.stations.len() == 1);
}

#[test]
fn more_rounds_add_next_to_no_surfels() {
    let [twice, ten_times] = [60, 300].map(|frames| round_the_box(frames, 0.207).surfels());
    assert!(10 * ten_times < 13 * twice, "{twice} {ten_times}");
}

#[test]
fn a_person_leaves_no_ghost_whenever_they_walk_through() {
    let person = |x: f32| Mesh::frustum(0.15, 0.15, 0.7).at(x, 0.0, 0.45);
    // First, in the middle, and as the last frame is taken; and one who stands there for most of the time. The camera
    // sways, so it sees each place before or after them.
    for (frames, pace) in [(0..15, 0.08), (12..27, 0.08), (32..40, 0.08), (0..30, 0.0)] {
        let objects = |index: u16| {
            [Mesh::cuboid(BOX)]
                .into_iter()
                .chain(frames.contains(&index).then(|| person(pace * (f32::from(index - frames.start) - 6.0))))
        };
        let scan = fused((0..40).map(|index| (objects(index).collect(), 0.1 * f32::from(index).sin()))).scan();
        let ghosts = scan.points.iter().filter(|&&point| distance(point) > 0.15).count();
        let front = scan.points.iter().filter(|point| point.distance(vec3(0.0, 0.2, 0.15)) < 0.1).count();
        assert!(ghosts < 10 && front > 100, "{frames:?}: {ghosts} ghosts, {front} on the box");
    }
}

#[test]
fn what_is_put_down_and_stays_is_kept() {
    let objects = |index: u16| (index >= 70).then(|| Mesh::cuboid(BOX)).into_iter().collect();
    let scan = fused((0..135).map(|index| (objects(index), 0.0))).scan();
    assert!(scan.points.iter().filter(|point| point.y > 0.3).count() > 1000);
}

#[test]
fn a_thin_board_keeps_both_faces() {
    let board = Mesh::cuboid(vec3(0.6, 0.5, 0.015));
    let scan = fused((0..24).map(|index| (vec![board.clone()], 0.27 * index as f32))).scan();
    for side in [1.0, -1.0] {
        let face = scan
            .points
            .iter()
            .zip(&scan.normals)
            .filter(|own| own.0.distance(0.25 * Vec3::Y) < 0.15 && own.1.z * side > 0.9);
        let depths: Vec<f32> = face.map(|own| own.0.z * side).collect();
        assert!(depths.len() > 200 && (mean(depths.into_iter()) - 0.0075).abs() < 0.001);
    }
}

#[test]
fn map_coordinates_colours_and_a_cloud_in_any_order_are_kept() {
    let (image, pose) = frame(&[Mesh::cuboid(BOX)], 0.3, &mut Rng::with_seed(0));
    let cloud = Scan::from_points(image.points.iter().rev().copied().filter(|point| point.is_finite()).collect());
    let shift = DVec3::new(5e5, 5e6, 100.0);
    for frame in [image, cloud] {
        let is_high = |point: &Vec3| pose.transform_point3(point.as_dvec3()).y > 0.2;
        let frame =
            Scan { colors: frame.points.iter().map(|point| [255 * u8::from(is_high(point)), 0, 0]).collect(), ..frame };
        let mut fusion = Fusion::default();
        fusion.add(&frame, DMat4::from_translation(shift) * pose).unwrap();
        let scan = fusion.scan();
        let points: Vec<Vec3> =
            scan.points.iter().map(|point| (scan.origin - shift + point.as_dvec3()).as_vec3()).collect();
        assert!(points.len() > 5000 && mean(points.iter().map(|&point| distance(point))) < 0.003);
        assert!(
            points
                .iter()
                .zip(&scan.colors)
                .all(|(point, color)| (point.y > 0.2) == (color[0] > 0) || (point.y - 0.2).abs() < 0.01)
        );
    }
}

#[test]
fn a_bad_frame_or_pose_is_refused_and_a_blank_one_changes_nothing() {
    let mut fusion = round_the_box(2, 0.1);
    let (before, (scan, pose)) = (fusion.scan(), frame(&[], 0.0, &mut Rng::with_seed(0)));
    assert!(matches!(fusion.add(&scan, pose * 2.0), Err(Error::NotRigid)));
    assert!(matches!(fusion.add(&Mesh::ball(1.0).into(), pose), Err(Error::NotOneView)));
    for blank in [Scan::default(), Scan { points: vec![Vec3::NAN; scan.points.len()], ..scan }] {
        fusion.add(&blank, pose).unwrap();
    }
    assert!(fusion.scan() == before && Fusion::default().scan().points.is_empty());
    assert!([0.0, -1.0, f32::NAN].iter().all(|&own| Fusion::new(FuseOptions { spacing: Some(own) }).is_err()));
}

#[test]
fn the_result_is_the_same_on_any_number_of_threads() {
    let on = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| round_the_box(8, 0.3).scan())
    };
    assert!(on(1) == on(3));
}

#[test]
fn a_frame_through_a_lens_or_of_a_thin_pole_keeps_its_points() {
    let points = |width: usize, k1: f64, is_seen: fn(usize) -> bool| {
        let (size, focal) = (Grid { width, height: width * 9 / 16 }, width as f64 * 0.7);
        let lens = Lens::named("", &[k1, 0.0, 0.0, 0.0]).unwrap();
        let camera = Camera {
            fx: focal,
            fy: focal,
            cx: width as f64 / 2.0,
            cy: size.height as f64 / 2.0,
            lens,
            ..Camera::default()
        };
        let depths = (0..width * size.height).map(|pixel| 2.0 * f32::from(is_seen(pixel % width))).collect();
        let mut fusion = Fusion::default();
        fusion.add(&Scan::from_depth(size, depths, Unit::Metre, &camera).unwrap(), DMat4::IDENTITY).unwrap();
        fusion.surfels()
    };
    for width in [640, 1280, 1920] {
        assert!(4 * points(width, 0.05, |_| true) > points(width, 0.0, |_| true), "{width}");
    }
    assert!(points(640, 0.0, |column| (311..330).contains(&column)) > 1500);
}

//! The built-in model on any sensor, from any side, in any room and at any density.

mod tables;

use fastrand::Rng;
use geons::scan::Scan;
use geons::{Control, FindOptions, Objects};
use geons_sim::{Body, Capture, Draw, EVERYDAY, Mesh, Scene, Sensor, Viewing, arrange, distractor};
use geons_surface::View;
use glam::{Affine3A, Quat, Vec3};
use rayon::prelude::*;
use tables::{BUILT_IN, assert_finds, find, found_as, is_small, plain_view, three_things};

/// Six of what `make` gives, in a room of any kind.
fn six(mut make: impl FnMut(usize, &mut Rng) -> Mesh, viewing: Viewing, seed: u64) -> Capture {
    let mut rng = Rng::with_seed(9000 + seed);
    let meshes: Vec<Mesh> = (0..6).map(|index| make(index, &mut rng)).collect();
    let bodies: Vec<Body> = meshes.iter().map(|mesh| Body { mesh, resting_from_mesh: Affine3A::IDENTITY }).collect();
    let poses = arrange(&bodies, 0.0, &mut rng);
    let placed = meshes.into_iter().zip(poses).map(|(mesh, pose)| mesh.transformed(pose.unwrap()));
    Scene::in_any_room(placed.collect(), &mut rng).scanned(viewing, &mut rng)
}

fn table_with(objects: Vec<Mesh>) -> Scene {
    let mut scene = Scene::new(objects, &mut Rng::with_seed(0));
    scene.room = Mesh::cuboid(Vec3::new(0.9, 0.02, 0.9)).at(0.0, -0.02, 0.0);
    scene
}

fn sorted_names(found: &Objects) -> Vec<&str> {
    let mut names: Vec<_> = found.objects.iter().filter_map(|object| object.category.as_deref()).collect();
    names.sort_unstable();
    names
}

#[test]
fn under_one_distractor_in_twenty_gets_a_category() {
    let named = [(Viewing::OneView, 80), (Viewing::Fused, 40)].map(|(viewing, scenes)| {
        let named_in = |seed| {
            let capture = six(|_, rng| distractor(rng), viewing, seed);
            let found = find(&BUILT_IN, &capture.scan);
            (0..6).filter_map(|object| found_as(&found, &capture, object)).count()
        };
        let named: usize = (0..scenes).into_par_iter().map(named_in).sum();
        println!("{viewing:?}: {named} of {} distractors named", 6 * scenes);
        named as f32 / (6 * scenes) as f32
    });
    assert!(named.iter().all(|&share| share < 0.05), "{named:?}");
}

#[test]
fn everyday_objects_are_found_on_any_sensor_and_their_probabilities_hold() {
    let finds_in = |seed| {
        let capture = six(|index, rng| EVERYDAY[index].1(rng), Viewing::random(&mut Rng::with_seed(seed)), seed);
        let found = find(&BUILT_IN, &capture.scan);
        let truths = geons::match_labels(&found.labels(), &capture.labels);
        let is_right = |truth: Option<usize>, name: Option<&str>| truth.map(|truth| EVERYDAY[truth].0) == name;
        let finds = found.objects.iter().zip(truths).filter(|(object, truth)| is_small(object) || truth.is_some());
        finds
            .map(|(object, truth)| (object.probability, is_right(truth, object.category.as_deref())))
            .collect::<Vec<_>>()
    };
    let finds: Vec<(f32, bool)> = (0..80).into_par_iter().flat_map_iter(finds_in).collect();
    let right = finds.iter().filter(|find| find.1).count() as f32;
    let (f1, expected) = (2.0 * right / (480 + finds.len()) as f32, finds.iter().map(|find| find.0).sum::<f32>());
    let sure: Vec<bool> = finds.iter().filter(|find| find.0 >= 0.9).map(|find| find.1).collect();
    let wrong = sure.iter().filter(|is_right| !**is_right).count();
    println!(
        "F1 {f1:.3}; {right} right where the probabilities add up to {expected:.0}; {wrong} of {} sure ones wrong",
        sure.len()
    );
    assert!(f1 > 0.82 && (expected / right - 1.0).abs() < 0.06 && 33 * wrong < sure.len());
}

#[test]
fn a_box_seen_from_straight_above_stands_on_the_table() {
    for (seed, size) in (0..).zip([[0.2, 0.09, 0.14], [0.12, 0.16, 0.1], [0.24, 0.03, 0.17]].map(Vec3::from)) {
        let camera = View::aim(Vec3::new(0.01, 0.9, 0.01), Vec3::NEG_Y, Vec3::Z);
        let capture =
            table_with(vec![Mesh::cuboid(size)]).seen_by(camera, &Sensor::STRUCTURED_LIGHT, &mut Rng::with_seed(seed));
        let found = assert_finds(&BUILT_IN, &capture, &["box"]);
        let center = camera.inverse().transform_point3(found.objects[0].center.as_vec3());
        assert!(found.objects[0].size.abs_diff_eq(size, 0.012) && (center.y - size.y / 2.0).abs() < 0.005, "{center}");
    }
}

#[test]
fn a_box_has_the_same_size_whatever_the_seed() {
    for scene in 0..6 {
        let mut rng = Rng::with_seed(scene);
        let size = Vec3::new(rng.between(0.12, 0.25), rng.between(0.04, 0.2), rng.between(0.05, 0.12));
        let capture = plain_view(vec![Mesh::cuboid(size), Mesh::frustum(0.04, 0.04, 0.12).at(0.0, 0.0, 0.11)], scene);
        let sizes = [0, 1, 2, 3].map(|seed| {
            let found = BUILT_IN.find(&capture.scan, &FindOptions { seed, ..Default::default() }, &Control::default());
            found_as(&found.unwrap(), &capture, 0).unwrap().size
        });
        assert!(sizes.iter().all(|size| size.abs_diff_eq(sizes[0], 0.01)), "{sizes:?}");
    }
}

#[test]
fn upright_cans_have_their_y_axis_up() {
    for seed in 0..8 {
        let mut rng = Rng::with_seed(seed);
        let capture = plain_view([-0.22, 0.0, 0.22].map(|x| EVERYDAY[4].1(&mut rng).at(x, 0.0, 0.0)).into(), seed);
        let (found, up) = (find(&BUILT_IN, &capture.scan), capture.scan_from_scene.transform_vector3(Vec3::Y));
        let cosines: Vec<f32> = found.objects.iter().map(|can| (can.rotation.as_quat() * Vec3::Y).dot(up)).collect();
        assert!(cosines.len() >= 2 && cosines.iter().all(|&cosine| cosine > 0.95), "{seed}: {cosines:?}");
    }
}

#[test]
fn up_is_right_in_a_closed_room_however_it_is_turned() {
    let things = Mesh::cuboid(Vec3::new(0.16, 0.06, 0.1)).with(Mesh::frustum(0.04, 0.04, 0.12).at(0.25, 0.0, 0.0));
    let table = Mesh::cuboid(Vec3::new(1.0, 0.03, 0.7)).at(0.0, -0.03, 0.0);
    let mut walls = Mesh::cuboid(Vec3::new(2.4, 2.2, 2.0)).at(0.0, -0.7, 0.0);
    walls.triangles.iter_mut().for_each(|triangle| triangle.reverse());
    for turn in [Vec3::ZERO, Vec3::new(1.57, 0.0, 0.0), Vec3::new(2.9, 0.4, -0.7)].map(Quat::from_scaled_axis) {
        let found = find(&BUILT_IN, &things.clone().with(table.clone()).with(walls.clone()).turned(turn).into());
        assert!(found.up.unwrap().dot(turn * Vec3::Y) > 0.999, "{:?}", found.up);
        assert_eq!(sorted_names(&found), ["box", "can"]);
    }
}

#[test]
fn a_wide_coarse_floor_does_not_spoil_a_dense_table() {
    let mut capture = three_things(0);
    (capture.scan.stations, capture.scan.grid) = (Vec::new(), None);
    for index in 0..250_000 {
        let place = Vec3::new((index % 500) as f32 * 0.02 - 5.0, -0.7, (index / 500) as f32 * 0.02 - 5.0);
        capture.scan.points.push(capture.scan_from_scene.transform_point3(place));
        capture.labels.push(geons_sim::ROOM);
    }
    assert_finds(&BUILT_IN, &capture, &["box", "can", "bowl"]);
}

#[test]
fn a_mesh_of_one_view_does_as_well_as_its_points() {
    let Scan { points, .. } = three_things(0).scan;
    let cells = (0..479 * 640).filter(|pixel| pixel % 640 < 639);
    let triangles = cells.flat_map(|at: u32| [[at, at + 640, at + 1], [at + 1, at + 640, at + 641]]);
    let is_joined = |triangle: &[u32; 3]| {
        triangle.iter().all(|&corner| points[corner as usize].distance(points[triangle[0] as usize]) < 0.02)
    };
    let triangles = triangles.filter(is_joined).collect();
    let corners = points.iter().map(|point| if point.is_finite() { *point } else { Vec3::Z }).collect();
    assert_eq!(sorted_names(&find(&BUILT_IN, &Mesh { corners, triangles }.into())), ["bowl", "box", "can"]);
}

#[test]
fn a_depth_scale_that_cannot_be_right_is_named_unless_it_was_given() {
    let mut scan = three_things(0).scan;
    assert_eq!(find(&BUILT_IN, &scan).suspected_depth_scale, None);
    scan.rescale(5.0);
    assert_eq!(find(&BUILT_IN, &scan).suspected_depth_scale, Some(5000.0));
    scan.is_unit_stated = true;
    assert_eq!(find(&BUILT_IN, &scan).suspected_depth_scale, None);
}

#[test]
fn a_unit_that_was_given_is_not_doubted() {
    let mut scan = Scan { is_unit_stated: true, ..three_things(0).scan };
    scan.rescale(1000.0);
    assert_eq!(find(&BUILT_IN, &scan).objects, []);
}

#[test]
fn balls_of_every_size_are_found_whichever_example_fits_them_best() {
    for (seed, radius) in (0..).zip([0.025, 0.033, 0.05, 0.08]) {
        let balls = [-2.0, 0.0, 2.0].map(|place| Mesh::ball(radius).at(place * radius, radius, 0.0));
        let (camera, sharp) =
            (Vec3::new(0.0, 0.6, 0.6), Sensor { smoothing: 0, step: 0.0, ..Sensor::STRUCTURED_LIGHT });
        let capture = table_with(balls.into()).seen_by(
            View::aim(camera, -camera.normalize(), Vec3::Y),
            &sharp,
            &mut Rng::with_seed(seed),
        );
        assert_finds(&BUILT_IN, &capture, &["ball"; 3]);
    }
}

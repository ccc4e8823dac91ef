//! The search, with the built-in model.

mod tables;

use fastrand::Rng;
use geons::scan::Scan;
use geons::{Control, Error, FindOptions, Progress, Symmetry};
use geons_sim::{Capture, Mesh, Scene, Sensor, distractor};
use glam::{Affine3A, DVec3, Quat, Vec3};
use tables::{BUILT_IN, assert_finds, find, found_as, make, plain_view, three_things, view};

const THREE: [&str; 3] = ["box", "can", "bowl"];

#[test]
fn objects_get_their_whole_box_and_an_upright_pose() {
    for seed in 0..4 {
        let capture = three_things(seed);
        let found = assert_finds(&BUILT_IN, &capture, &THREE);
        let up = capture.scan_from_scene.transform_vector3(Vec3::Y);
        assert!(found.up.unwrap().dot(up) > 0.999, "{:?} against {up} in {seed}, {}", found.up, found.supports);
        let truths = [
            ([-0.15, 0.03, -0.1], [0.16, 0.06, 0.1], Symmetry::Box),
            ([0.17, 0.06, -0.1], [0.08, 0.12, 0.08], Symmetry::Round),
        ];
        for (index, (center, size, symmetry)) in truths.into_iter().enumerate() {
            let object = found_as(&found, &capture, index).unwrap();
            assert!(
                object.center.as_vec3().distance(capture.scan_from_scene.transform_point3(center.into())) < 0.006,
                "{object:?}"
            );
            assert!(object.size.abs_diff_eq(size.into(), 0.012) && object.symmetry == symmetry, "{object:?}");
            assert!(
                object.scene_from_object.y_axis.truncate().as_vec3().dot(up) > 0.995
                    && object.fit.as_ref().unwrap().fit_error < 0.003,
                "{object:?}"
            );
        }
    }
}

#[test]
fn a_rigid_motion_of_the_scan_only_moves_the_result() {
    let mut capture = three_things(1);
    let before = find(&BUILT_IN, &capture.scan);
    let (turn, shift) = (Quat::from_scaled_axis(Vec3::new(2.0, -0.7, 1.1)), DVec3::new(500_000.0, 5_000_000.0, 100.0));
    capture.scan.points.iter_mut().for_each(|point| *point = turn * *point);
    capture.scan.origin = shift;
    let after = assert_finds(&BUILT_IN, &capture, &THREE);
    for (a, b) in (0..3).map(|object| [&before, &after].map(|found| found_as(found, &capture, object).unwrap()).into())
    {
        assert!(
            (turn.as_dquat() * a.center + shift).distance(b.center) < 0.006
                && (a.probability - b.probability).abs() < 0.15,
            "{a:?} {b:?}"
        );
    }
}

#[test]
fn a_cloud_that_has_lost_its_viewpoint_and_a_mesh_are_searched_too() {
    let mut capture = three_things(2);
    (capture.scan.stations, capture.scan.grid) = (Vec::new(), None);
    assert_finds(&BUILT_IN, &capture, &THREE);

    let table = Mesh::cuboid(Vec3::new(0.9, 0.02, 0.7)).at(0.0, -0.02, 0.0);
    let room =
        table.with(make("mug", &mut Rng::with_seed(1)).at(0.2, 0.0, 0.0)).with(Mesh::ball(0.05).at(-0.2, 0.05, 0.0));
    let mut names: Vec<_> =
        find(&BUILT_IN, &room.into()).objects.into_iter().filter_map(|object| object.category).collect();
    names.sort();
    assert_eq!(names, ["ball", "mug"]);
}

#[test]
fn an_empty_table_its_furniture_and_a_wall_hold_no_objects() {
    for seed in 0..10 {
        let mut rng = Rng::with_seed(seed);
        let mut scene = Scene::new(Vec::new(), &mut rng);
        let wall = Mesh::cuboid(Vec3::new(1.2, 0.6, 0.02)).at(0.0, 0.0, -0.3);
        scene.room = Mesh::cuboid(Vec3::new(0.8, 0.05, 0.6)).at(0.0, -0.05, 0.0).with(if seed % 2 == 0 {
            wall
        } else {
            Mesh::default()
        });
        assert_finds(&BUILT_IN, &scene.view(&Sensor::STRUCTURED_LIGHT, &mut rng), &[]);
    }
    for seed in 0..20 {
        let mut rng = Rng::with_seed(seed);
        assert_finds(&BUILT_IN, &Scene::new(Vec::new(), &mut rng).view(&Sensor::STRUCTURED_LIGHT, &mut rng), &[]);
    }
    let wall = (0..90_000).map(|index| Vec3::new((index % 300) as f32 * 0.004, (index / 300) as f32 * 0.004, 1.0));
    for points in [wall.collect(), Vec::new(), vec![Vec3::ONE; 3]] {
        assert_eq!(find(&BUILT_IN, &Scan::from_points(points)).objects, []);
    }
}

#[test]
fn distractors_are_seldom_named_and_are_reported_on_request() {
    let (mut named, mut unknown) = (0, 0);
    for seed in 0..8 {
        let mut rng = Rng::with_seed(100 + seed);
        let capture =
            view([(-0.2, -0.1), (0.2, -0.1), (0.0, 0.2)].map(|(x, z)| distractor(&mut rng).at(x, 0.0, z)).into(), seed);
        named += find(&BUILT_IN, &capture.scan).objects.len();
        let found = BUILT_IN
            .find(&capture.scan, &FindOptions { unknown: true, ..FindOptions::default() }, &Control::default())
            .unwrap();
        unknown += (0..3)
            .filter_map(|object| found_as(&found, &capture, object))
            .filter(|o| o.category.is_none() && o.fit.is_none())
            .count();
    }
    assert!(named <= 2 && unknown >= 20, "{named} named and {unknown} unknown of 24");
}

#[test]
fn six_cans_of_which_some_touch_are_six() {
    let places = [(-0.08, 0.0), (0.0, 0.0), (0.08, 0.0), (-0.2, 0.2), (0.16, 0.2), (0.24, 0.2)];
    // From these sides each can shows some of its wall.
    for seed in 0..2 {
        assert_finds(
            &BUILT_IN,
            &plain_view(places.map(|(x, z)| Mesh::frustum(0.04, 0.04, 0.1).at(x, 0.0, z)).into(), seed),
            &["can"; 6],
        );
    }
}

#[test]
fn a_box_that_an_occluder_cuts_in_two_is_one() {
    let across =
        Mesh::frustum(0.033, 0.033, 0.2).at(0.0, -0.1, 0.0).turned(Quat::from_rotation_x(std::f32::consts::FRAC_PI_2));
    for seed in 0..3 {
        let objects = vec![Mesh::cuboid(Vec3::new(0.26, 0.04, 0.12)), across.clone().at(0.0, 0.073, 0.0)];
        let capture = plain_view(objects, seed);
        let found = find(&BUILT_IN, &capture.scan);
        let cut = found_as(&found, &capture, 0).unwrap();
        assert!(
            found.objects.len() == 2 && cut.category.as_deref() == Some("box") && (cut.size.x - 0.26).abs() < 0.02,
            "{cut:?}"
        );
    }
}

#[test]
fn a_round_object_does_not_spin_between_like_frames() {
    let scene = Scene::new(
        vec![Mesh::frustum(0.04, 0.04, 0.12), Mesh::cuboid([0.16, 0.06, 0.1].into()).at(0.2, 0.0, 0.0)],
        &mut Rng::with_seed(3),
    );
    let frames = [0.0012, 0.0009, 0.0016].map(|noise| {
        let capture = scene.view(&Sensor { noise, ..Sensor::STRUCTURED_LIGHT }, &mut Rng::with_seed(3));
        let found = find(&BUILT_IN, &capture.scan);
        [0, 1].map(|object| found_as(&found, &capture, object).unwrap().rotation)
    });
    assert!(
        frames.iter().all(|frame| (0..2).all(|object| frame[object].angle_between(frames[0][object]) < 0.06)),
        "{frames:?}"
    );
}

#[test]
fn each_of_several_tables_in_one_room_is_searched() {
    let mut room = Capture { scan: Scan::default(), labels: Vec::new(), scan_from_scene: Affine3A::IDENTITY };
    for table in 0..4 {
        let capture = three_things(table);
        let room_from_scan =
            Affine3A::from_translation(Vec3::new(9.0, 0.3, 0.0) * table as f32) * capture.scan_from_scene.inverse();
        room.scan.stations.push(geons::scan::Station {
            first_point: room.labels.len(),
            viewpoint: room_from_scan.translation.into(),
        });
        room.scan.points.extend(capture.scan.points.iter().map(|&point| room_from_scan.transform_point3(point)));
        room.labels
            .extend(capture.labels.iter().map(|&label| if label < 0 { label } else { label + 3 * table as i32 }));
    }
    assert_finds(&BUILT_IN, &room, &THREE.repeat(4));
}

#[test]
fn a_scan_in_millimetres_is_named_as_such_or_scaled_on_request() {
    for (factor, advice) in [(1000.0, Some("millimetres")), (100.0, Some("centimetres")), (4.3, None)] {
        let mut scan = three_things(0).scan;
        scan.points.iter_mut().for_each(|point| *point *= factor);
        let outcome = BUILT_IN.find(&scan, &FindOptions::default(), &Control::default());
        assert!(advice.is_none_or(|advice| outcome.is_err_and(|error| error.to_string().contains(advice))), "{factor}");
        let found = BUILT_IN.find_at_any_scale(&mut scan, &FindOptions::default(), &Control::default()).unwrap();
        let error = (found.metres_per_unit.unwrap() * factor).ln().abs();
        assert!(
            found.objects.len() == 3 && error < if factor > 10.0 { 1e-6 } else { 0.2 },
            "{factor}: {error} {:?}",
            found.objects.len()
        );
    }
}

#[test]
fn a_scan_far_smaller_than_the_objects_is_named_as_such() {
    let mut scan = three_things(0).scan;
    scan.points.iter_mut().for_each(|point| *point *= 0.001);
    assert!(
        BUILT_IN
            .find(&scan, &FindOptions::default(), &Control::default())
            .unwrap_err()
            .to_string()
            .contains("units differ")
    );
}

#[test]
fn a_cancelled_search_stops() {
    let stages = std::sync::Arc::new(std::sync::Mutex::new(Vec::<Progress>::new()));
    let seen = stages.clone();
    let control = Control::reporting_to(move |progress| seen.lock().unwrap().push(progress));
    control.cancel();
    assert!(matches!(
        BUILT_IN.find(&three_things(0).scan, &FindOptions::default(), &control),
        Err(Error::Cancelled(_))
    ));
    assert_eq!(stages.lock().unwrap().len(), 1);
}

#[test]
fn the_steps_of_whole_millimetres_are_no_shapes_of_their_own() {
    let mut scan = plain_view(vec![Mesh::ball(0.08).at(0.0, 0.08, 0.0)], 3).scan;
    scan.points.iter_mut().for_each(|point| *point *= (point.z * 1e3).round() / (point.z * 1e3));
    let found = geons::shapes::find_shapes(&scan, &Default::default(), &Default::default()).unwrap();
    let points: Vec<usize> = found.shapes.iter().map(|shape| shape.points).collect();
    assert!((2..=3).contains(&points.len()), "{points:?}");
}

//! Learning from what users have.

mod tables;

use fastrand::Rng;
use geons::scan::Scan;
use geons::{Control, Error, Examples, TrainOptions};
use geons_sim::{Capture, HOUSEHOLD, Mesh, Scene, Sensor, TOYS};
use glam::{Affine3A, Quat, Vec3};
use tables::{
    QUICK, assert_finds, examples, find, found_as, make, median, plain_view, quick, three_things, train, view,
};

const TINY: TrainOptions = quick(8);

fn only(capture: &Capture, object: i32) -> Scan {
    let points = capture.scan.points.iter().zip(&capture.labels).filter(|(_, label)| **label == object);
    Scan::from_points(points.map(|(&point, _)| point).collect())
}

#[test]
fn one_example_of_one_category_finds_it_a_tenth_larger_with_its_scale_and_pose() {
    // The file is in a frame of its own, with Z up.
    let mug = TOYS[3].1(&mut Rng::with_seed(2));
    let file_from_mug = Affine3A::from_rotation_translation(
        Quat::from_rotation_x(90f32.to_radians()) * Quat::from_rotation_y(2.0),
        Vec3::splat(3.0),
    );
    let mut examples = Examples::default();
    examples.add("mug", "mug/mine.ply", &mug.clone().transformed(file_from_mug).into()).unwrap();
    let model = train(&examples, quick(120));

    let grown = Affine3A::from_scale(Vec3::splat(1.1));
    let error_in = |seed: u64| {
        let capture = plain_view(
            vec![mug.clone().transformed(grown), Mesh::cuboid([0.16, 0.06, 0.1].into()).at(-0.26, 0.0, 0.0)],
            seed,
        );
        let fit = assert_finds(&model, &capture, &["mug"]).objects[0].fit.clone().unwrap();
        assert_eq!(fit.example, "mug/mine.ply");
        let error = |&corner: &Vec3| {
            let posed = fit.scene_from_example.transform_point3(file_from_mug.transform_point3(corner).as_dvec3());
            posed.as_vec3().distance((capture.scan_from_scene * grown).transform_point3(corner))
        };
        ((fit.scale - 1.1).abs().max_element(), mug.corners.iter().map(error).sum::<f32>() / mug.corners.len() as f32)
    };
    // The median, since some views hide the handle.
    let (scales, places): (Vec<f32>, Vec<f32>) = (0..7).map(error_in).unzip();
    assert!(median(scales.clone()) < 0.04 && median(places.clone()) < 0.006, "{scales:?} {places:?}");
}

#[test]
fn three_examples_hold_their_own_against_two_hundred() {
    let mut rng = Rng::with_seed(3);
    let mut examples = examples(&HOUSEHOLD[4..5], 3, &mut rng);
    (0..200).for_each(|number| examples.add("box", &number.to_string(), &make("box", &mut rng).into()).unwrap());
    let model = train(&examples, QUICK);
    for name in ["can", "box"].repeat(5) {
        assert_eq!(model.classify(&make(name, &mut rng).into(), &Control::default()).unwrap().category, name);
    }
}

#[test]
fn raw_captures_are_cut_out_and_teach_the_whole_object() {
    let (mut examples, mut rng) = (Examples::default(), Rng::with_seed(4));
    for (seed, name) in (0..).zip(["box", "can", "bowl"].repeat(3)) {
        let mut scene = Scene::new(vec![make(name, &mut rng)], &mut rng);
        scene.room = scene.room.with(Mesh::cuboid(Vec3::new(0.7, 0.02, 0.7)).at(0.0, -0.02, 0.0));
        let capture = scene.view(&Sensor::STRUCTURED_LIGHT, &mut rng);
        examples.add(name, name, &capture.scan).unwrap();
        let (example, truth) = (examples.objects().last().unwrap(), only(&capture, 0));
        let [cut, truth] =
            [&example.scan, &truth].map(|scan| Mesh { corners: scan.points.clone(), triangles: Vec::new() }.bounds());
        assert!(
            example.was_cut_out && cut.0.abs_diff_eq(truth.0, 0.02) && cut.1.abs_diff_eq(truth.1, 0.02),
            "{seed}: {cut:?} {truth:?}"
        );
    }
    let capture = three_things(1);
    let found = assert_finds(&train(&examples, quick(120)), &capture, &["box", "can", "bowl"]);
    assert!(found_as(&found, &capture, 1).unwrap().size.abs_diff_eq(Vec3::new(0.08, 0.12, 0.08), 0.012));
}

#[test]
fn examples_that_cannot_be_used_are_named() {
    let can = Mesh::frustum(0.04, 0.04, 0.12);
    let mut examples = Examples::default();
    let twins = view(vec![can.clone().at(-0.1, 0.0, 0.0), can.clone().at(0.1, 0.0, 0.0)], 1).scan;
    assert!(
        examples.add("can", "can/twins.pcd", &twins).unwrap_err().to_string().starts_with("can/twins.pcd: 2 objects")
    );
    assert!(
        examples
            .add("can", "can/dot.xyz", &Scan::from_points(vec![Vec3::X; 99]))
            .unwrap_err()
            .to_string()
            .starts_with("can/dot.xyz: too few")
    );
    assert!(matches!(geons::train(&examples, &TINY, &Control::default()), Err(Error::NoExamples)));

    for (name, scale) in [("can/a.ply", 1.0), ("can/b.ply", 1.1), ("can/in-cm.stl", 100.0)] {
        examples.add("can", name, &can.clone().transformed(Affine3A::from_scale(Vec3::splat(scale))).into()).unwrap();
    }
    let message = geons::train(&examples, &TINY, &Control::default()).unwrap_err().to_string();
    assert!(message.starts_with("can/in-cm.stl") && message.contains("unit"), "{message}");
    // Millimetres need no other example to give them away.
    let message =
        examples.add("can", "can/in-mm.stl", &can.stretched(Vec3::splat(1000.0)).into()).unwrap_err().to_string();
    assert!(message.starts_with("can/in-mm.stl") && message.contains("unit"), "{message}");
}

#[test]
fn background_teaches_what_to_pass_over() {
    let mut examples = examples(&HOUSEHOLD[4..5], 3, &mut Rng::with_seed(5));
    let stub = Mesh::prism(&[[0.0, 0.0], [0.045, 0.0], [0.045, 0.11], [0.0, 0.11]], 7, 0.0);
    let likelihood = |examples: &Examples| {
        let found = find(&train(examples, QUICK), &view(vec![stub.clone()], 9).scan);
        found.objects.first().map_or(0.0, |object| object.probability)
    };
    assert!(likelihood(&examples) > 0.5);
    (0..6).for_each(|seed| examples.add_background(&view(vec![stub.clone()], seed).scan));
    assert_eq!(likelihood(&examples), 0.0);
}

#[test]
fn training_and_finding_give_the_same_bytes_on_one_thread_and_on_two() {
    let run = |threads: usize| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let model = train(&examples(&HOUSEHOLD[2..5], 1, &mut Rng::with_seed(1)), TINY);
            let found = find(&tables::BUILT_IN, &three_things(0).scan);
            (model.to_bytes(), serde_json::to_string(&found).unwrap(), found.labels())
        })
    };
    assert!(run(1) == run(2));
}

#[test]
fn an_example_stretched_threefold_is_a_different_object() {
    let (mut examples, tin) = (Examples::default(), |height| Mesh::frustum(0.04, 0.04, height));
    examples.add("tin", "tin", &tin(0.07).into()).unwrap();
    let model = train(&examples, QUICK);
    for seed in 0..3 {
        assert_finds(
            &model,
            &plain_view(vec![tin(0.07).at(-0.12, 0.0, 0.0), tin(0.22).at(0.12, 0.0, 0.0)], seed),
            &["tin"],
        );
    }
}

//! Exact parts, on simulated scans.

use std::f32::consts::{FRAC_PI_2, PI};
use std::sync::LazyLock;

use fastrand::Rng;
use geons::scan::{Scan, Station};
use geons::{Control, Error, Examples, FindOptions, Model, Object, State, Symmetry, TrainOptions};
use geons_sim::{Mesh, Scene, Sensor, heap};
use geons_surface::{View, points_on_mesh};
use glam::{Affine3A, DMat4, Quat, Vec2, Vec3};

/// An industrial scanner.
const FINE: Sensor = Sensor {
    focal: 900.0,
    noise: 0.0006,
    grain: 1.0,
    step: 0.0,
    edge_jitter: 0.0,
    smoothing: 0,
    baseline: 0.0,
    ..Sensor::STRUCTURED_LIGHT
};

/// It has no symmetry.
fn bracket() -> Mesh {
    let boss = Mesh::frustum(0.012, 0.012, 0.025).at(0.025, 0.0, 0.012);
    Mesh::cuboid(Vec3::new(0.1, 0.008, 0.06))
        .with(Mesh::cuboid(Vec3::new(0.008, 0.045, 0.06)).at(-0.046, 0.0, 0.0))
        .with(boss)
}

fn mug() -> Mesh {
    let cup = Mesh::lathe(&[[0.0, 0.0], [0.04, 0.0], [0.04, 0.09], [0.036, 0.09], [0.036, 0.005], [0.0, 0.005]]);
    cup.with(Mesh::arc(0.026, 0.005, FRAC_PI_2).at(0.04, 0.04, 0.0))
}

fn model_of(parts: &[(&str, Scan)]) -> Model {
    let mut examples = Examples::default();
    for (index, (name, scan)) in parts.iter().enumerate() {
        examples.add_exact(name, &format!("{name}/{index}"), scan).unwrap();
    }
    geons::train(&examples, &TrainOptions::default(), &Control::default()).unwrap()
}

static PARTS: LazyLock<Model> = LazyLock::new(|| model_of(&[("bracket", bracket().into()), ("mug", mug().into())]));

fn camera(heading: f32, pitch: f32) -> Affine3A {
    let back = Quat::from_rotation_y(heading) * Quat::from_rotation_x(-pitch) * Vec3::Z;
    View::aim(back * 0.6, -back, Vec3::Y)
}

/// Of `objects` on a wide table.
fn view(objects: Vec<Mesh>, camera: Affine3A, sensor: &Sensor) -> Scan {
    let mut rng = Rng::with_seed(1);
    let mut scene = Scene::new(objects, &mut rng);
    scene.room = Mesh::cuboid(Vec3::new(0.9, 0.02, 0.9)).at(0.0, -0.02, 0.0).subdivided(0.1);
    scene.seen_by(camera, sensor, &mut rng).scan
}

fn find(model: &Model, scan: &Scan) -> Vec<Object> {
    model.find(scan, &FindOptions::default(), &Control::default()).unwrap().objects
}

/// The greatest distance between a corner's two places.
fn error(mesh: &Mesh, truth: Affine3A, found: DMat4) -> f32 {
    let apart =
        |&corner: &Vec3| truth.transform_point3(corner).distance(found.transform_point3(corner.into()).as_vec3());
    mesh.corners.iter().map(apart).fold(0.0, f32::max)
}

fn pose_of(object: &Object) -> DMat4 {
    object.fit.as_ref().unwrap().scene_from_example
}

fn resting(mesh: &Mesh, turn: Quat) -> Affine3A {
    Affine3A::from_rotation_translation(turn, Vec3::NEG_Y * mesh.clone().turned(turn).bounds().0.y)
}

#[test]
fn a_bracket_is_posed_on_each_of_its_sides() {
    let turns = [
        Quat::IDENTITY,
        Quat::from_rotation_x(FRAC_PI_2),
        Quat::from_rotation_x(-FRAC_PI_2),
        Quat::from_rotation_z(FRAC_PI_2),
    ];
    for (sensor, limit) in [(FINE, 0.0005), (Sensor::STRUCTURED_LIGHT, 0.004)] {
        for (index, turn) in turns.into_iter().enumerate() {
            let (pose, camera) = (resting(&bracket(), turn), camera(0.5 + index as f32 * 0.1, 0.9));
            let found = find(&PARTS, &view(vec![bracket().transformed(pose)], camera, &sensor));
            assert_eq!(found.iter().map(Object::name).collect::<Vec<_>>(), ["bracket"], "side {index}");
            let error = error(&bracket(), camera * pose, pose_of(&found[0]));
            assert!(error < limit && found[0].probability > 0.5, "side {index}: {error} m, {}", found[0].probability);
        }
    }
}

#[test]
fn a_heap_is_taken_apart() {
    let (mesh, camera) = (bracket(), camera(0.2, 1.4));
    let poses = heap(&[&mesh; 7], Vec2::new(0.15, 0.11), &mut Rng::with_seed(2));
    let scan = view(poses.iter().map(|&pose| mesh.clone().transformed(pose)).collect(), camera, &FINE);
    let found = PARTS.find(&scan, &FindOptions::default(), &Control::default()).unwrap();
    let is_right = |object: &&Object| poses.iter().any(|&pose| error(&mesh, camera * pose, pose_of(object)) < 0.002);
    assert!(
        found.objects.iter().filter(is_right).count() >= 6,
        "{:?}",
        found.objects.iter().map(|own| (own.probability, is_right(&own))).collect::<Vec<_>>()
    );
    assert!(found.objects.iter().all(|object| is_right(&object) || object.probability < 0.9));
    let labels = found.labels();
    assert!((0..found.objects.len() as i32).all(|index| labels.iter().filter(|&&label| label == index).count() > 1000));
}

#[test]
fn a_frame_without_the_part_gives_nothing() {
    let others = [
        Mesh::cuboid(Vec3::new(0.2, 0.12, 0.07)),
        Mesh::ball(0.05).at(0.0, 0.05, 0.13),
        bracket().stretched(Vec3::splat(1.5)).at(0.0, 0.0, -0.14),
    ];
    for sensor in [FINE, Sensor::STRUCTURED_LIGHT] {
        assert_eq!(find(&PARTS, &view(others.to_vec(), camera(1.0, 0.8), &sensor)), []);
    }
    let blank = Scan { points: vec![Vec3::NAN; 640 * 480], ..view(Vec::new(), camera(0.0, 1.0), &FINE) };
    assert_eq!(find(&PARTS, &blank), []);
}

#[test]
fn a_hidden_handle_gives_alternatives_and_one_in_sight_does_not() {
    let [seen, hidden] =
        [0.0, -FRAC_PI_2].map(|heading| find(&PARTS, &view(vec![mug()], camera(heading, 0.35), &FINE)).remove(0));
    assert!(seen.probability > 0.9 && error(&mug(), camera(0.0, 0.35), pose_of(&seen)) < 0.002, "{seen:?}");
    let others = hidden.alternatives.as_ref().unwrap();
    let all = hidden.presence();
    assert!(hidden.probability < 0.6 && others.len() >= 2 && (0.6..=1.001).contains(&all), "{hidden:?}");
    // Each has its handle behind it.
    for pose in others.iter().filter(|other| other.probability > 0.1).map(|other| other.scene_from_example) {
        assert!(pose.transform_vector3(glam::DVec3::X).z > 0.5);
    }
}

#[test]
fn symmetries_come_from_the_mesh_however_it_is_turned() {
    let meshes = [
        (bracket(), Symmetry::None),
        (Mesh::cuboid(Vec3::new(0.1, 0.03, 0.06)), Symmetry::Box),
        (Mesh::cuboid(Vec3::new(0.05, 0.12, 0.05)), Symmetry::QuarterTurn),
        (Mesh::frustum(0.04, 0.025, 0.1), Symmetry::Round),
        (
            Mesh::prism(&[[0.0, 0.0], [0.04, 0.0], [0.0, 0.08]], 4, 0.25 * PI).stretched(Vec3::new(1.6, 1.0, 1.0)),
            Symmetry::HalfTurn,
        ),
        (Mesh::ball(0.04), Symmetry::Ball),
    ];
    let askew = Quat::from_scaled_axis(Vec3::new(0.4, 0.9, -0.3));
    for (mesh, symmetry) in meshes {
        let model = model_of(&[("part", mesh.clone().turned(askew).into())]);
        let found = find(
            &model,
            &view(vec![mesh.clone().transformed(resting(&mesh, Quat::IDENTITY))], camera(0.6, 0.7), &FINE),
        );
        assert_eq!(found.iter().map(|object| object.symmetry).collect::<Vec<_>>(), [symmetry]);
    }
}

#[test]
fn a_part_is_found_in_a_cloud_and_in_a_mesh_with_no_viewpoint() {
    let pose = Affine3A::from_rotation_translation(
        Quat::from_scaled_axis(Vec3::new(1.0, 2.0, 0.5)),
        Vec3::new(2.0, 1.08, 3.0),
    );
    let table = Mesh::cuboid(Vec3::new(0.5, 0.02, 0.4)).at(2.0, 1.0, 3.0);
    let mesh = Scan::from(bracket().transformed(pose).with(table));
    for scan in [Scan::from_points(points_on_mesh(&mesh, 200_000).points), mesh] {
        let found = find(&PARTS, &scan);
        assert_eq!(found.len(), 1);
        assert!(error(&bracket(), pose, pose_of(&found[0])) < 0.001 && found[0].probability > 0.8);
    }
}

#[test]
fn a_view_is_found_in_as_a_bare_cloud_too() {
    let camera = camera(0.5, 0.9);
    let seen = view(vec![bracket()], camera, &FINE).points.into_iter().filter(|point| point.is_finite());
    let bare = Scan::from_points(seen.collect());
    let stations = vec![Station { first_point: 0, viewpoint: Vec3::ZERO }];
    for scan in [Scan { stations, ..bare.clone() }, bare] {
        let found = find(&PARTS, &scan);
        assert!(found.len() == 1 && error(&bracket(), camera, pose_of(&found[0])) < 0.001);
    }
}

#[test]
fn scans_serve_as_the_mesh_and_the_first_keeps_its_frame() {
    let cameras = [0.6, 1.5, 2.4, -0.3].map(|heading| camera(heading, 0.8));
    let captures = cameras.map(|camera| ("bracket", view(vec![bracket()], camera, &FINE)));
    let all_round = Scan::from_points(points_on_mesh(&bracket().transformed(cameras[0]).into(), 30_000).points);
    let (now, in_first) = (camera(1.0, 0.9), bracket().transformed(cameras[0]));
    let scan = view(vec![bracket()], now, &FINE);
    for scans in [&captures[..2], &captures[..], &[("bracket", all_round)]] {
        let found = find(&model_of(scans), &scan);
        assert_eq!(found.len(), 1, "{} scans", scans.len());
        let error = error(&in_first, now * cameras[0].inverse(), pose_of(&found[0]));
        assert!(error < 0.002, "{} scans: {error} m", scans.len());
    }
}

#[test]
fn captures_of_different_things_are_refused() {
    let mut examples = Examples::default();
    for (name, mesh) in [("first", bracket()), ("second", Mesh::ball(0.05).at(0.0, 0.05, 0.0))] {
        examples.add_exact("part", name, &view(vec![mesh], camera(0.5, 0.8), &FINE)).unwrap();
    }
    let refusal = geons::train(&examples, &TrainOptions::default(), &Control::default()).unwrap_err();
    assert!(refusal.to_string().starts_with("second: this capture has too little in common"), "{refusal}");
}

#[test]
fn millimetres_with_no_unit_are_refused_at_once() {
    let in_millimetres = Scan::from(bracket().stretched(Vec3::splat(1000.0)));
    for add in [Examples::add, Examples::add_exact] {
        let refusal: Error = add(&mut Examples::default(), "bracket", "bracket.stl", &in_millimetres).unwrap_err();
        assert!(refusal.to_string().contains("100 m long, so its unit seems to be millimetres"), "{refusal}");
    }
}

#[test]
fn one_model_holds_categories_and_parts_and_keeps_them_in_its_file() {
    let mut examples = Examples::default();
    examples.add("ball", "ball/1", &Mesh::ball(0.04).into()).unwrap();
    examples.add("cup", "cup/1", &mug().stretched(Vec3::splat(1.1)).into()).unwrap();
    examples.add_exact("my mug", "mug.stl", &mug().into()).unwrap();
    let (options, control) = (TrainOptions { scenes: Some(40), ..TrainOptions::default() }, Control::default());
    let bytes = geons::train(&examples, &options, &control).unwrap().to_bytes();
    let model = Model::from_bytes(&bytes, &control).unwrap();
    assert!(model.to_bytes() == bytes && model.source().unwrap().examples == examples);

    let scan = view(vec![mug(), Mesh::ball(0.04).at(-0.13, 0.04, 0.0)], camera(0.1, 0.7), &Sensor::STRUCTURED_LIGHT);
    let names = |categories: &[&str]| {
        let options =
            FindOptions { categories: categories.iter().map(|&name| name.into()).collect(), ..FindOptions::default() };
        let mut names: Vec<String> =
            model.find(&scan, &options, &control).unwrap().objects.into_iter().flat_map(|own| own.category).collect();
        names.sort();
        names
    };
    assert_eq!(names(&[]), ["ball", "my mug"]);
    assert_eq!([names(&["my mug"]), names(&["ball"])], [["my mug"], ["ball"]]);
    assert_eq!(model.classify(&view(vec![mug()], camera(0.1, 0.7), &FINE), &control).unwrap().category, "my mug");
}

#[test]
fn a_part_is_tracked() {
    let mut tracker = PARTS.tracker();
    for frame in 0..6 {
        let (pose, camera) = (Affine3A::from_translation(Vec3::X * 0.003 * frame as f32), camera(0.5, 0.9));
        let tracked = tracker.update(&view(vec![bracket().transformed(pose)], camera, &FINE)).unwrap();
        assert_eq!(tracked.iter().map(|own| (own.id, own.state)).collect::<Vec<_>>(), [(0, State::Tracked)]);
        assert!(error(&bracket(), camera * pose, pose_of(&tracked[0].object)) < 0.003);
    }
}

#[test]
fn a_tracked_part_s_pose_is_decided_once_its_handle_comes_into_sight() {
    // At first the handle points away, behind the mug.
    let (mut tracker, mut errors) = (PARTS.tracker(), Vec::new());
    for frame in 0..70 {
        let turn = Affine3A::from_rotation_y(std::f32::consts::FRAC_PI_2 + 0.5 - 0.04 * (frame as f32).min(50.0));
        let camera = camera(0.5, 0.2);
        let tracked = tracker.update(&view(vec![mug().transformed(turn)], camera, &Sensor::STRUCTURED_LIGHT)).unwrap();
        assert!(tracked.iter().all(|own| own.id == 0));
        errors.extend(
            tracked.iter().map(|own| (error(&mug(), camera * turn, pose_of(&own.object)), own.object.probability)),
        );
    }
    assert!(
        errors.len() > 50 && errors[errors.len() - 1].0 < 0.004 && errors[errors.len() - 1].1 > errors[0].1,
        "{errors:?}"
    );
}

#[test]
fn parts_are_found_in_a_fused_scan() {
    let (mut fusion, objects) = (geons::Fusion::default(), vec![bracket(), mug().at(0.13, 0.0, 0.0)]);
    for camera in (0..8).map(|frame| camera(0.5 * frame as f32, 0.8)) {
        fusion.add(&view(objects.clone(), camera, &FINE), glam::Mat4::from(camera.inverse()).as_dmat4()).unwrap();
    }
    let found = PARTS.find(&fusion.scan(), &FindOptions::default(), &Control::default()).unwrap().objects;
    let own = found.iter().find(|own| own.name() == "bracket").unwrap();
    assert!(found.len() == 2 && error(&bracket(), Affine3A::IDENTITY, pose_of(own)) < 0.002, "{found:?}");
}

#[test]
fn the_result_is_the_same_on_any_number_of_threads() {
    let scan = view(vec![bracket(), mug().at(0.13, 0.0, 0.0)], camera(0.3, 0.8), &Sensor::STRUCTURED_LIGHT);
    let on = |threads: usize| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| find(&PARTS, &scan))
    };
    assert!(on(1).len() == 2 && on(1) == on(3));
}

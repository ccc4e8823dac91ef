//! Tracks that tell the truth, and frames that become one scan.

mod tables;

use fastrand::Rng;
use geons::scan::Scan;
use geons::{FindOptions, Fusion, Model, State, TrackedObject, Tracker};
use geons_sim::{Mesh, Scene, Sensor};
use geons_surface::View;
use glam::{Affine3A, DMat4, Mat4, Quat, Vec3, vec3};
use tables::{BUILT_IN, find, is_small, make};

const SENSOR: Sensor = Sensor { width: 400, height: 300, focal: 480.0, ..Sensor::STRUCTURED_LIGHT };

/// `camera_from_scene`, 0.8 m from the table's middle.
fn camera(heading: f32, elevation: f32) -> Affine3A {
    let back = Quat::from_rotation_y(heading) * Quat::from_rotation_x(-elevation) * Vec3::Z;
    View::aim(0.8 * back + 0.05 * Vec3::Y, -back, Vec3::Y)
}

fn frame(objects: &[Mesh], camera: Affine3A, seed: u64) -> Scan {
    let rng = &mut Rng::with_seed(seed);
    let mut scene = Scene::new(objects.to_vec(), rng);
    scene.room = Mesh::cuboid(vec3(0.9, 0.02, 0.9)).at(0.0, -0.02, 0.0);
    scene.seen_by(camera, &SENSOR, rng).scan
}

fn world_from(camera: Affine3A) -> DMat4 {
    Mat4::from(camera.inverse()).as_dmat4()
}

fn tracked(objects: Vec<TrackedObject>) -> Vec<TrackedObject> {
    objects.into_iter().filter(|own| own.state == State::Tracked).collect()
}

/// What is tracked in each of `count` frames of a still scene.
fn watch(tracker: &mut Tracker<&Model>, objects: &[Mesh], count: usize) -> Vec<Vec<TrackedObject>> {
    let takes: Vec<Scan> = (0..count.min(7) as u64).map(|seed| frame(objects, camera(0.2, 0.7), seed)).collect();
    takes.iter().cycle().take(count).map(|take| tracked(tracker.update(take).unwrap())).collect()
}

fn can(diameter: f32, height: f32) -> Mesh {
    Mesh::frustum(diameter / 2.0, diameter / 2.0, height)
}

fn carton(size: Vec3, heading: f32) -> Mesh {
    Mesh::cuboid(size).turned(Quat::from_rotation_y(heading))
}

fn three() -> [Mesh; 3] {
    [
        make("mug", &mut Rng::with_seed(2)).at(0.15, 0.0, 0.05),
        can(0.07, 0.12).at(-0.16, 0.0, 0.05),
        carton(vec3(0.15, 0.05, 0.1), 0.5).at(0.0, 0.0, -0.12),
    ]
}

#[test]
fn what_takes_an_object_s_place_gets_a_new_id_and_the_old_one_is_lost_at_once() {
    let (old, like_it) = (can(0.08, 0.11), carton(vec3(0.08, 0.12, 0.07), 0.5));
    for (old, new, name) in [
        (&old, &like_it, "box"),
        (&like_it, &old, "can"),
        (&old, &can(0.1, 0.16), "can"),
        (&can(0.08, 0.2), &old, "can"),
    ] {
        for pause in [0, 20] {
            let mut tracker = BUILT_IN.tracker();
            assert_eq!(watch(&mut tracker, std::slice::from_ref(old), 3)[2].len(), 1);
            assert!(watch(&mut tracker, &[], pause).iter().all(Vec::is_empty));
            let after = watch(&mut tracker, std::slice::from_ref(new), 45);
            assert!(after.iter().flatten().all(|own| own.id == 1 && own.object.name() == name), "{name}, {pause}");
            assert!(
                after[44].len() == 1 && (after[44][0].object.size.y - new.bounds().1.y).abs() < 0.02,
                "{name}, {pause}"
            );
        }
    }
}

#[test]
fn still_things_before_a_still_camera_keep_their_poses_exactly() {
    let frames = watch(&mut BUILT_IN.tracker(), &three(), 150);
    let poses = |objects: &[TrackedObject]| {
        objects.iter().map(|own| (own.id, own.object.scene_from_object)).collect::<Vec<_>>()
    };
    assert_eq!(frames[0].len(), 3);
    for (index, objects) in frames.iter().enumerate() {
        let is_same = |(a, b): ((u64, DMat4), (u64, DMat4))| a.0 == b.0 && a.1.abs_diff_eq(b.1, 1e-6);
        assert!(objects.len() == 3 && poses(objects).into_iter().zip(poses(&frames[0])).all(is_same), "frame {index}");
    }
}

#[test]
fn still_things_stay_while_the_camera_goes_round_them_with_or_without_its_pose() {
    let (objects, [mut posed, mut unposed]) = (three(), [(); 2].map(|()| BUILT_IN.tracker()));
    let mut poses: [Vec<Vec<DMat4>>; 2] = Default::default();
    for index in 0..90 {
        let camera = camera(0.015 * index as f32, 0.7);
        let scan = frame(&objects, camera, index);
        let results = [
            (posed.update_in_world(&scan, world_from(camera)), DMat4::IDENTITY),
            (unposed.update(&scan), world_from(camera)),
        ];
        for (poses, (objects, world_from_results)) in poses.iter_mut().zip(results) {
            poses.push(
                tracked(objects.unwrap()).iter().map(|own| world_from_results * own.object.scene_from_object).collect(),
            );
        }
    }
    for poses in poses {
        assert!(poses.iter().all(|own| own.len() == 3));
        for (first, last) in poses[0].iter().zip(&poses[89]) {
            let (_, turn, shift) = (first.inverse() * *last).to_scale_rotation_translation();
            assert!(
                shift.length() < 0.005 && turn.to_scaled_axis().length() < 0.07,
                "{shift} {}",
                turn.to_scaled_axis()
            );
        }
    }
}

#[test]
fn a_lifted_object_of_a_category_or_of_none_is_followed_to_three_millimetres() {
    let ball = |radius: f32, x: f32, y: f32| Mesh::ball(radius).at(x, y, 0.0);
    let odd = Mesh::frustum(0.06, 0.005, 0.1).with(ball(0.025, 0.035, 0.04)).with(ball(0.02, -0.03, 0.06));
    for (mesh, name) in [(carton(vec3(0.15, 0.08, 0.1), 0.5), "box"), (can(0.07, 0.12), "can"), (odd, "(unknown)")] {
        let (mut tracker, camera) =
            (Tracker::new(&*BUILT_IN, FindOptions { unknown: true, ..Default::default() }), camera(0.2, 0.6));
        let mut start = None;
        for index in 0..50 {
            let way = (index as f32 - 4.0).max(0.0) / 45.0;
            let motion =
                Affine3A::from_rotation_translation(Quat::from_rotation_z(0.4 * way), vec3(0.08, 0.14, 0.03) * way);
            let objects = tracked(
                tracker
                    .update_in_world(&frame(&[mesh.clone().transformed(motion)], camera, index), world_from(camera))
                    .unwrap(),
            );
            assert_eq!(
                objects.iter().map(|own| (own.id, own.object.name())).collect::<Vec<_>>(),
                [(0, name)],
                "frame {index}"
            );
            let center = motion.inverse().transform_point3(objects[0].object.center.as_vec3());
            let error = center.distance(*start.get_or_insert(center));
            assert!(error < 0.003, "{name}, frame {index}: {error}");
        }
    }
}

#[test]
fn a_size_that_was_guessed_is_mended_once_another_side_is_seen() {
    // At first the camera is level with its top, and square to its narrow end.
    let (objects, mut tracker) = ([carton(vec3(0.12, 0.2, 0.22), 0.0)], BUILT_IN.tracker());
    let depth_errors: Vec<f32> = (0..70)
        .map(|index| {
            let camera = camera(0.012 * index as f32, 0.19);
            let objects =
                tracked(tracker.update_in_world(&frame(&objects, camera, index), world_from(camera)).unwrap());
            assert_eq!(objects.iter().map(|own| own.id).collect::<Vec<_>>(), [0], "frame {index}");
            ((objects[0].object.rotation.as_quat() * objects[0].object.size).z.abs() - 0.22).abs()
        })
        .collect();
    assert!(depth_errors[0] > 0.04 && depth_errors[69] < 0.012, "{depth_errors:?}");
}

#[test]
fn the_first_frame_that_shows_anything_is_searched_at_once() {
    let mut tracker = BUILT_IN.tracker();
    assert!(tracker.update(&Scan::default()).unwrap().is_empty());
    assert_eq!(watch(&mut tracker, &three(), 1)[0].len(), 3);
}

#[test]
fn the_tracks_are_the_same_on_any_number_of_threads() {
    let run = || {
        let mut tracker = BUILT_IN.tracker();
        [watch(&mut tracker, &three()[..1], 2), watch(&mut tracker, &three(), 25)].concat()
    };
    let on = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(run);
    let one = on(1);
    assert!(one[26].len() == 3 && one == on(3));
}

#[test]
fn a_fused_scan_shows_what_one_view_hides_and_its_free_space_is_used() {
    let objects = [carton(vec3(0.25, 0.25, 0.06), 0.0), can(0.07, 0.1).at(0.0, 0.0, -0.12)];
    let mut fusion = Fusion::default();
    for index in 0..12 {
        let camera = camera(0.17 * index as f32, 0.5);
        fusion.add(&frame(&objects, camera, index), world_from(camera)).unwrap();
    }
    let names = |scan: &Scan| {
        let found = find(&BUILT_IN, scan);
        assert!(found.sightings.iter().all(|own| own.eye.is_some()));
        let mut names: Vec<String> =
            found.objects.iter().filter(|own| is_small(own)).map(|own| own.name().into()).collect();
        names.sort();
        names
    };
    assert_eq!(names(&frame(&objects, camera(0.0, 0.5), 0)), ["box"]);
    assert_eq!(names(&fusion.scan()), ["box", "can"]);
}

use fastrand::Rng;
use geons_scan::{Mesh, Scan};
use geons_sim::{Scene, Sensor};
use geons_surface::{PixelMap, View};
use glam::{Affine3A, Vec3};

use super::belief::Belief;
use super::body::Body;
use super::shape::{Reading, Shape};
use crate::scene::oriented_points;
use crate::{Object, Symmetry};

const SIZE: Vec3 = Vec3::new(0.16, 0.08, 0.1);

fn body() -> Body {
    let mesh = Mesh::cuboid(SIZE).at(0.0, -SIZE.y / 2.0, 0.0);
    let points = oriented_points(&mesh.into(), 700).into_iter().map(|point| (point, false)).collect();
    Body { points, edges: Vec::new(), spacing: 0.01, size: SIZE, symmetry: Symmetry::Box, is_built_in: false }
}

/// A depth image of `objects` on a table, and the pose in it of a box that stands on the origin.
fn view(objects: Vec<Mesh>) -> (Scan, Affine3A) {
    let (mut rng, eye) = (Rng::with_seed(0), Vec3::new(0.4, 0.45, 0.5));
    let mut scene = Scene::new(objects, &mut rng);
    scene.room = Mesh::cuboid([0.8, 0.02, 0.8].into()).at(0.0, -0.02, 0.0);
    let capture = scene.seen_by(View::aim(eye, -eye, Vec3::Y), &Sensor::STRUCTURED_LIGHT, &mut rng);
    (capture.scan, capture.scan_from_scene * Affine3A::from_translation(Vec3::Y * SIZE.y / 2.0))
}

#[test]
fn a_frame_gives_back_a_point_beside_each_of_its_own() {
    let (scan, _) = view(vec![Mesh::cuboid(SIZE)]);
    let (frame, points) =
        (PixelMap::new(&scan).unwrap(), scan.points.iter().step_by(97).filter(|point| point.is_finite()));
    let near =
        points.clone().filter(|&&point| frame.seen_towards(point).is_some_and(|seen| seen.distance(point) < 0.01));
    assert!(100 * near.count() > 97 * points.count());
}

#[test]
fn a_body_is_drawn_onto_its_object_from_a_wrong_guess() {
    let (scan, truth) = view(vec![Mesh::cuboid(SIZE)]);
    let guess = truth * Affine3A::from_translation([0.012, 0.005, -0.01].into()) * Affine3A::from_rotation_y(0.1);
    let found = body().fit(&PixelMap::new(&scan).unwrap(), guess, 7.0);
    assert!(
        found.holds([0.7, 0.1]) && found.scan_from_object.translation.distance(truth.translation) < 0.002,
        "{found:?}"
    );
}

#[test]
fn a_body_whose_object_has_gone_does_not_hold() {
    let (scan, truth) = view(Vec::new());
    assert!(
        [2.0, 7.0].iter().all(|&reach| !body().fit(&PixelMap::new(&scan).unwrap(), truth, reach).holds([0.12, 0.5]))
    );
}

#[test]
fn a_small_cube_that_lies_in_a_noisy_table_does_not_hold_but_one_on_it_does() {
    let (side, sensor) = (0.05, Sensor { noise: 0.004, ..Sensor::STRUCTURED_LIGHT });
    let cube = Mesh::cuboid(Vec3::splat(side));
    let points =
        oriented_points(&cube.clone().at(0.0, -side / 2.0, 0.0).into(), 700).into_iter().map(|point| (point, false));
    let body = Body { points: points.collect(), spacing: 0.005, size: Vec3::splat(side), ..body() };
    let (mut rng, eye) = (Rng::with_seed(0), Vec3::new(0.1, 0.9, 0.3));
    let mut scene = Scene::new(vec![cube], &mut rng);
    scene.room = Mesh::cuboid([0.8, 0.02, 0.8].into()).at(0.0, -0.02, 0.0);
    let capture = scene.seen_by(View::aim(eye, -eye, Vec3::Y), &sensor, &mut rng);
    let frame = PixelMap::new(&capture.scan).unwrap();
    let holds = |place: Vec3| {
        body.fit(&frame, capture.scan_from_scene * Affine3A::from_translation(place), 2.0).holds([0.12, 0.5])
    };
    assert!(holds(Vec3::Y * side / 2.0));
    assert!((0..40).all(|index| !holds(Vec3::new(0.01 * index as f32 - 0.2, -side / 2.0, 0.15))));
}

fn look(category: &str, probability: f32) -> [Reading; 1] {
    let object = Object::unknown(probability, Default::default(), Default::default(), SIZE, Symmetry::Box);
    let (object, shape) = (Object { category: Some(category.into()), ..object }, Shape::Unknown.into());
    [Reading { object, shape, has_handle: false, is_furniture: false, frame_from_shape: Affine3A::IDENTITY }]
}

#[test]
fn the_less_sure_a_find_is_the_more_looks_must_agree_on_it() {
    let looks_needed = |probability: f32, is_missed_between: bool| {
        let mut belief = Belief::new(&look("box", probability));
        (1..50).find(|_| {
            let is_shown = belief.is_convincing(0.3);
            belief.miss(f32::from(is_missed_between));
            belief.hit(&look("box", probability));
            is_shown
        })
    };
    assert_eq!([0.9, 0.6, 0.45, 0.36].map(|own| looks_needed(own, false)), [1, 2, 3, 7].map(Some));
    assert_eq!(looks_needed(0.45, true), None);
}

#[test]
fn looks_that_stop_agreeing_refute_it_and_one_odd_look_does_not_rename_it() {
    let mut belief = Belief::new(&look("can", 0.9));
    (0..3).for_each(|_| _ = belief.hit(&look("can", 0.9)));
    let odd_looks = (1..9).find(|_| belief.hit(&look("mug", 0.9)) == 1 && belief.challenger() == Some(1));
    assert_eq!(odd_looks, Some(3));
    belief.promote(1);
    assert_eq!(belief.object().name(), "mug");
    let misses = (1..20).find(|_| {
        belief.miss(1.0);
        belief.is_refuted(0.3)
    });
    assert_eq!(misses, Some(8));
}

use fastrand::Rng;
use geons_scan::{Mesh, Scan};
use geons_sim::{Scene, Sensor};
use geons_surface::View;
use glam::{Affine3A, Vec3};

use super::body::Body;
use super::frame::Frame;
use crate::Symmetry;
use crate::scene::oriented_points;

const SIZE: Vec3 = Vec3::new(0.16, 0.08, 0.1);

fn body() -> Body {
    let mesh = Mesh::cuboid(SIZE).at(0.0, -SIZE.y / 2.0, 0.0);
    Body::new(oriented_points(&mesh.into(), 700), 0.01, SIZE, Symmetry::Box)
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
        (Frame::new(&scan).unwrap(), scan.points.iter().step_by(97).filter(|point| point.is_finite()));
    let near =
        points.clone().filter(|&&point| frame.seen_towards(point).is_some_and(|seen| seen.distance(point) < 0.01));
    assert!(100 * near.count() > 97 * points.count());
}

#[test]
fn a_body_is_drawn_onto_its_object_from_a_wrong_guess() {
    let (scan, truth) = view(vec![Mesh::cuboid(SIZE)]);
    let guess = truth * Affine3A::from_translation([0.012, 0.005, -0.01].into()) * Affine3A::from_rotation_y(0.1);
    let found = body().fit(&Frame::new(&scan).unwrap(), guess, 7.0);
    assert!(found.holds(0.7) && found.scan_from_object.translation.distance(truth.translation) < 0.002, "{found:?}");
}

#[test]
fn a_body_whose_object_has_gone_does_not_hold() {
    let (scan, truth) = view(Vec::new());
    assert!([2.0, 7.0].iter().all(|&reach| !body().fit(&Frame::new(&scan).unwrap(), truth, reach).holds(0.12)));
}

//! An object's own frame, and its hidden side.

use fastrand::Rng;
use geons_detect::object_frame::{Geometry, WholeObject};
use geons_scan::{Mesh, Scan};
use geons_sim::{Scene, Sensor, TOYS};
use glam::{Quat, Vec3};

fn whole(scan: &Scan) -> WholeObject {
    WholeObject::new(scan, 0, &Default::default()).unwrap()
}

#[test]
fn a_mesh_gets_its_geometry_and_its_sides_however_it_is_turned() {
    let shapes = [
        (Mesh::cuboid([0.2, 0.05, 0.1].into()), Geometry::Box, [0.05, 0.1, 0.2]),
        (Mesh::ball(0.05), Geometry::Ball, [0.1; 3]),
        (Mesh::frustum(0.04, 0.03, 0.15), Geometry::Revolution, [0.08, 0.08, 0.15]),
    ];
    for (mesh, geometry, sides) in shapes {
        for turn in [Vec3::ZERO, Vec3::new(0.5, 1.0, -0.3), Vec3::new(2.0, 0.1, 0.7)] {
            let frame = whole(&mesh.clone().turned(Quat::from_scaled_axis(turn)).at(1.0, 2.0, 3.0).into()).frame;
            let mut found = frame.size.to_array();
            found.sort_by(f32::total_cmp);
            assert!(frame.geometry == geometry && Vec3::from(found).abs_diff_eq(sides.into(), 0.004), "{frame:?}");
        }
    }
}

#[test]
fn a_handle_points_along_x() {
    let turn = Quat::from_rotation_y(2.2);
    let frame = whole(&TOYS[3].1(&mut Rng::with_seed(1)).turned(turn).into()).frame;
    assert_eq!(frame.geometry, Geometry::Handled);
    assert!(frame.scan_from_object.transform_vector3(Vec3::X).dot(turn * Vec3::X) > 0.99);
}

#[test]
fn the_back_of_a_can_that_is_seen_from_one_side_is_filled_in() {
    let mut rng = Rng::with_seed(2);
    let mut capture =
        Scene::new(vec![Mesh::frustum(0.04, 0.04, 0.12)], &mut rng).view(&Sensor::STRUCTURED_LIGHT, &mut rng);
    let others = capture.scan.points.iter_mut().zip(&capture.labels).filter(|(_, label)| **label != 0);
    others.for_each(|(point, _)| *point = Vec3::NAN);
    let can = whole(&capture.scan);
    let (low, high) = can.mesh.bounds();
    assert!(!can.was_complete && (high - low).abs_diff_eq([0.08, 0.12, 0.08].into(), 0.012), "{low} {high}");
    let center = capture.scan_from_scene.transform_point3(Vec3::Y * 0.06);
    assert!(center.distance(can.frame.scan_from_object.translation.into()) < 0.005);
}

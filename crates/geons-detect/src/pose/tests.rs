use geons_scan::Mesh;
use geons_shapes::OrientedPoint;
use geons_surface::Control;
use glam::{DAffine3, Quat, Vec3};

use super::refine::{matches, refine};
use super::target::Pose;
use super::{Symmetry, Template};
use crate::object_frame::WholeObject;

fn template_of(mesh: Mesh) -> Template {
    let whole = WholeObject::new(&mesh.into(), 0, &Control::default()).unwrap();
    Template::new("example", 0, &whole, DAffine3::IDENTITY, 0, &Control::default()).unwrap()
}

fn posed_points(template: &Template, pose: &Pose) -> Vec<OrientedPoint> {
    let posed = |point: &OrientedPoint| OrientedPoint {
        position: pose.scene_from_template().transform_point3(point.position),
        normal: pose.rotation * (point.normal / pose.scale).normalize(),
    };
    template.points.iter().step_by(3).map(posed).collect()
}

#[test]
fn refinement_finds_a_known_pose_and_stretch_from_near_by() {
    let template = template_of(Mesh::cuboid([0.2, 0.06, 0.1].into()));
    let truth = Pose { scale: [1.1, 0.9, 1.0].into(), rotation: Quat::from_rotation_y(0.8), center: Vec3::X };
    let start =
        Pose { scale: Vec3::ONE, rotation: Quat::from_scaled_axis([0.1, 0.7, 0.0].into()), center: Vec3::X + 0.005 };
    let found = refine(&template, start, &posed_points(&template, &truth), true, 12);
    assert!(
        found.center.distance(truth.center) < 0.001 && found.rotation.angle_between(truth.rotation) < 0.01,
        "{found:?}"
    );
    assert!(found.scale.abs_diff_eq(truth.scale, 0.03), "{found:?}");
}

#[test]
fn distances_to_a_template_agree_with_the_true_surface() {
    let template = template_of(Mesh::ball(0.05));
    let pose = Pose { scale: Vec3::ONE, rotation: Quat::IDENTITY, center: Vec3::ZERO };
    let outside = posed_points(&template, &Pose { scale: Vec3::splat(1.2), ..pose });
    assert!(matches(&template, &pose, &outside).all(|near| (near.distance - 0.01).abs() < 0.0015));
}

#[test]
fn a_template_knows_its_symmetry() {
    let symmetry = |mesh: Mesh| Some(template_of(mesh)).map(|template| (template.symmetry, template.flips)).unwrap();
    assert_eq!(symmetry(Mesh::frustum(0.04, 0.04, 0.12)), (Symmetry::Round, true));
    assert_eq!(symmetry(Mesh::frustum(0.05, 0.02, 0.12)), (Symmetry::Round, false));
    assert_eq!(symmetry(Mesh::cuboid([0.2, 0.06, 0.1].into())), (Symmetry::Box, true));
}

#[test]
fn poses_that_look_alike_are_reported_as_one() {
    let rotation = Quat::from_scaled_axis([0.2, 0.5, -0.1].into());
    let half_turn = std::f32::consts::PI;
    for (symmetry, alike) in [
        (Symmetry::Round, Quat::from_rotation_y(1.0) * Quat::from_rotation_x(half_turn)),
        (Symmetry::HalfTurn, Quat::from_rotation_y(half_turn)),
        (Symmetry::Box, Quat::from_rotation_z(half_turn)),
    ] {
        let [first, second] = [rotation, rotation * alike].map(|own| symmetry.steadiest(true, own, Vec3::Y));
        assert!(first.angle_between(second) < 0.01 && (first * Vec3::Y).y > 0.9, "{symmetry:?}");
    }
}

//! Each of the papers' equations on a case small enough to work by hand.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2, FRAC_PI_4};

use geons_scan::Scan;
use geons_sim::Mesh;
use geons_surface::Control;
use glam::Vec3;

use super::papers::{self, Node};
use super::{Hyperparameter::*, *};
use crate::scene::Segments;
use geons_learn::*;

fn sphere(radius: f32, x: f32) -> Node {
    Node { features: std::array::from_fn(|at| radius * f32::from(at == 3)), center: Vec3::X * x, direction: None }
}

fn cylinder(radius: f32, height: f32, x: f32, axis: Vec3) -> Node {
    let features = [0.0, 0.0, 0.0, 0.0, radius, height, 0.0, 0.0, 0.0, 0.0, 0.0];
    Node { features, center: Vec3::X * x, direction: Some(axis) }
}

/// Two cylinders 2 apart at a right angle; two alike ones 3 apart and parallel, one with its axis reversed.
fn pair_of_graphs(edge: papers::EdgeFeatures) -> [Graph; 2] {
    let crossed = [cylinder(1.0, 2.0, 0.0, Vec3::Y), cylinder(3.0, 2.0, 2.0, Vec3::Z)];
    let parallel = [cylinder(1.0, 2.0, 0.0, Vec3::Y), cylinder(1.0, 2.0, 3.0, Vec3::NEG_Y)];
    [crossed, parallel].map(|nodes| papers::graph(&nodes, edge))
}

fn between(method: Method, changes: &[(Hyperparameter, f32)], [a, b]: [&Graph; 2]) -> f32 {
    let kernel = method.hyperparameters(&changes.iter().copied().collect()).unwrap().kernel();
    kernel.fitted_to(&[a, b]).gram(&[a, b]).row(0)[1]
}

#[track_caller]
fn assert_close(found: f32, expected: f32) {
    assert!((found / expected - 1.0).abs() < 1e-4, "{found} against {expected}");
}

#[test]
fn nodes_differ_relatively_and_another_kind_counts_one_a_feature() {
    let alone = |node: Node| papers::graph(&[node], papers::RECOGNITION_EDGE);
    let with = |other: Node| between(Method::PaperRecognition, &[], [&alone(sphere(1.0, 0.0)), &alone(other)]);
    // Walks of length 0 give K_N².
    assert_close(with(sphere(3.0, 5.0)), (-0.638f32 * 2.0 / 4.0).exp().powi(2));
    assert_close(with(cylinder(1.0, 2.0, 0.0, Vec3::Y)), (-0.638f32 * 3.0).exp().powi(2));
}

#[test]
fn the_recognition_kernel_as_printed() {
    let [a, b] = pair_of_graphs(papers::RECOGNITION_EDGE);
    // s = (1, 1, n, n), and A joins (i, j) with (1 − i, 1 − j) alone.
    let n = (-0.638f32 * 0.5).exp();
    let edge = (-0.527 * FRAC_PI_2 - 0.355 * 1.0 - 0.023 * 2.5f32).exp();
    let (odd, even) = (4.0 * n, 2.0 + 2.0 * n * n);
    let printed = |more: &[(Hyperparameter, f32)]| {
        between(Method::PaperRecognition, &[&[(Normalise, 0.0), (W0, 0.0)], more].concat(), [&a, &b])
    };
    assert_close(printed(&[]), (-12.6f32).exp() * edge * odd);
    let step = edge / std::f32::consts::E;
    assert_close(printed(&[(Xi, 1.0), (N, 3.0)]), step * odd + step.powi(2) * even + step.powi(3) * odd);

    let with_itself = [even + 2.0 * (1.0 + n * n) * (-0.046f32).exp(), 4.0 + 4.0 * (-0.069f32).exp()];
    let normalised = (even + edge * odd) / (with_itself[0] * with_itself[1]).sqrt();
    assert_close(between(Method::PaperRecognition, &[], [&a, &b]), normalised);
}

#[test]
fn the_matching_kernel_as_printed() {
    let [a, b] = pair_of_graphs(papers::MATCHING_EDGE);
    let edge = (-0.01 * (1.0 - FRAC_1_SQRT_2) - 0.01 * (9.0 - 4.0) - 1e-4 * 6.5f32).exp();
    let expected = (-16.0f32).exp() * edge * 4.0 * (-0.005f32).exp() / 4f32.powf(3.5);
    assert_close(between(Method::PaperMatching, &[(Normalise, 0.0), (W0, 0.0)], [&a, &b]), expected);
}

#[test]
fn an_edge_at_a_sphere_has_no_angle() {
    let graph = papers::graph(&[sphere(1.0, 0.0), cylinder(1.0, 1.0, 2.0, Vec3::X)], papers::RECOGNITION_EDGE);
    assert_eq!(graph.edges, [1.0, 2.0, 0.0]);
}

#[test]
fn features_are_the_fitted_parameters_in_units() {
    let largest = |mesh: Mesh| {
        let (parts, _) = Segments::new(&Scan::from(mesh), 0.002, 0, &Control::default()).unwrap().into_object();
        Node::of(parts.iter().max_by(|a, b| a.area.total_cmp(&b.area)).unwrap(), 0.05)
    };
    for (mesh, first, expected, center) in [
        (Mesh::cuboid(Vec3::new(0.2, 0.02, 0.15)), 0, &[12.0, 5.0, 12.0][..], None),
        (Mesh::ball(0.1), 3, &[2.0], Some(Vec3::ZERO)),
        (Mesh::frustum(0.05, 0.05, 0.2), 4, &[1.0, 4.0], Some(Vec3::Y * 2.0)),
        (Mesh::frustum(0.1, 0.0, 0.1), 6, &[2.0, 2.0, FRAC_PI_4], Some(Vec3::Y * 2.0)),
        (Mesh::arc(0.1, 0.025, std::f32::consts::PI), 9, &[2.0, 0.5], Some(Vec3::ZERO)),
    ] {
        let node = largest(mesh);
        for (at, found) in node.features.into_iter().enumerate() {
            let expected = at.checked_sub(first).and_then(|at| expected.get(at)).unwrap_or(&0.0);
            // An area is summed from the samples' spacings, and its rim may go to a neighbour.
            assert!((found - expected).abs() <= if at == 0 { 0.15 } else { 0.08 } * expected, "{node:?}");
        }
        assert!(center.is_none_or(|center| center.distance(node.center) < 0.1), "{node:?}");
    }
}

#[test]
fn a_wrong_setting_is_named() {
    let fault = |method: Method, name, value| method.hyperparameters(&[(name, value)].into()).unwrap_err().to_string();
    assert_eq!(fault(Method::Standard, Epsilon, 1.0), "the method standard has no epsilon");
    assert!(fault(Method::PaperMatching, N, 2.5).starts_with("N must be a whole number"));
    assert!(fault(Method::Standard, C, f32::NAN).starts_with("C must be a number"));
}

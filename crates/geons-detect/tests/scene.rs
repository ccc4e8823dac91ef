//! The first stage: parts, links, supports and gravity.

use fastrand::Rng;
use geons_detect::scene::NO_PART;
use geons_detect::{FindOptions, Scale, Scene};
use geons_scan::{Mesh, Scan};
use geons_shapes::Kind;
use geons_sim::{Capture, Sensor};
use glam::Vec3;

const SCALE: Scale = Scale { unit: 0.066, voxel: 0.0044, largest: 0.35 };

/// A box and a ball on a table.
fn capture(seed: u64) -> Capture {
    let mut rng = Rng::with_seed(seed);
    let objects =
        vec![Mesh::cuboid([0.16, 0.08, 0.1].into()).at(-0.15, 0.0, 0.0), Mesh::ball(0.05).at(0.15, 0.05, 0.0)];
    let mut table = geons_sim::Scene::new(objects, &mut rng);
    table.room = Mesh::cuboid([0.9, 0.02, 0.9].into()).at(0.0, -0.02, 0.0);
    table.view(&Sensor::STRUCTURED_LIGHT, &mut rng)
}

fn scene_of(scan: &Scan) -> Scene {
    Scene::new(scan, SCALE, &FindOptions::default(), &Default::default()).unwrap()
}

#[test]
fn the_table_is_set_aside_and_gives_gravity() {
    for seed in 0..4 {
        let capture = capture(seed);
        let Scene { graph, surface, part_of, .. } = scene_of(&capture.scan);
        assert!(graph.up.dot(capture.scan_from_scene.transform_vector3(Vec3::Y)) > 0.999);
        let share_in_parts = |is_counted: fn(i32) -> bool| {
            let counted = (0..part_of.len()).filter(|&sample| is_counted(capture.labels[surface.source_of(sample)]));
            counted.clone().filter(|&sample| part_of[sample] != NO_PART).count() as f32 / counted.count() as f32
        };
        let (of_objects, of_table) = (share_in_parts(|label| label >= 0), share_in_parts(|label| label < 0));
        assert!(of_objects > 0.93 && of_table < 0.03, "{seed}: {of_objects} {of_table}");
    }
}

#[test]
fn a_ball_is_one_sphere_and_the_faces_of_a_box_meet_in_convex_folds() {
    for seed in 0..4 {
        let graph = scene_of(&capture(seed).scan).graph;
        let large = |part: usize| graph.area_of(&[part]) > 0.8;
        let spheres =
            (0..graph.parts.len()).filter(|&part| large(part) && graph.parts[part].kind() == Some(Kind::Sphere));
        let radii: Vec<f32> = spheres.filter_map(|part| graph.parts[part].primitive?.radius()).collect();
        assert!(radii.len() == 1 && (radii[0] - 0.05).abs() < 0.003, "{seed}: {radii:?}");

        let is_face = |part: usize| large(part) && graph.parts[part].is_flat();
        let edges = graph.links.iter().filter(|link| {
            link.gap == 0.0 && link.ends.into_iter().all(is_face) && link.features.direction_cosine < 0.5
        });
        let folds: Vec<f32> = edges.map(|link| link.contact.fold).collect();
        assert!(!folds.is_empty() && folds.iter().all(|&fold| fold > 0.7), "{seed}: {folds:?}");
    }
}

#[test]
fn each_part_lists_the_links_that_a_scan_of_all_finds() {
    let graph = scene_of(&capture(0).scan).graph;
    assert!(!graph.links.is_empty());
    for part in 0..graph.parts.len() {
        let by_scan =
            graph.links.iter().enumerate().filter(|(_, link)| link.ends.contains(&part)).map(|(index, _)| index);
        assert!(graph.neighbours(part).map(|(_, link)| link).eq(by_scan));
    }
}

#[test]
fn a_cloud_with_no_viewpoint_gets_outward_normals() {
    let table = Mesh::cuboid([0.9, 0.001, 0.9].into()).with(Mesh::ball(0.05).at(0.0, 0.05, 0.0)).at(3.0, 2.0, 0.0);
    let cloud = Scan::from_points(geons_surface::points_on_mesh(&table.into(), 150_000).points);
    let graph = scene_of(&cloud).graph;
    let ball = graph.parts.iter().find(|part| part.kind() == Some(Kind::Sphere)).unwrap();
    assert!(ball.points.iter().all(|point| point.normal.dot(point.position - ball.center) > 0.0) && graph.up.y > 0.999);
}

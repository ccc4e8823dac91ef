//! The five toys, from rendered photos to objects. `SCENES=20` measures on more scenes than the default.
#![cfg(feature = "vision")]

mod tables;

use fastrand::Rng;
use geons::Control;
use geons::photos::{Distance, NamedPhoto, PhotoOptions, reconstruct};
use geons::scan::{Camera, Grid};
use geons_render::View;
use geons_sim::{Body, Draw, Look, Mesh, Scene, TOYS, arrange};
use geons_surface::statistics::spread;
use glam::{Affine3A, Quat, Vec3};
use tables::{examples, find, median, quick, train};

const PHOTOS: usize = 10;

fn distance_to(mesh: &Mesh, point: Vec3) -> f32 {
    let to_triangle = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|corner| mesh.corners[corner as usize] - point);
        let (normal, edges) = ((b - a).cross(c - a), [(a, b), (b, c), (c, a)]);
        if edges.iter().all(|(from, to)| from.cross(*to).dot(normal) > 0.0) {
            return a.dot(normal.normalize()).abs();
        }
        let to_edge = |(from, to): (Vec3, Vec3)| {
            from.lerp(to, (from.dot(from - to) / from.distance_squared(to)).clamp(0.0, 1.0)).length()
        };
        edges.map(to_edge).into_iter().fold(f32::INFINITY, f32::min)
    };
    mesh.triangles.iter().map(to_triangle).fold(f32::INFINITY, f32::min)
}

#[test]
fn the_cloud_lies_on_the_toys_and_they_are_found() {
    let mut rng = Rng::with_seed(8);
    let model = train(&examples(&TOYS, 5, &mut rng), quick(200));
    let scenes = std::env::var("SCENES").map_or(3, |count| count.parse().unwrap());
    let camera = Camera {
        size: Some(Grid { width: 640, height: 480 }),
        fx: 600.0,
        fy: 600.0,
        cx: 319.5,
        cy: 239.5,
        ..Camera::default()
    };
    // Each point's distance from the true surface over the diagonal of the box round the toys, and whether it is a
    // toy's.
    let mut misses = Vec::new();
    // The right and the reported objects: in metres, and in an unknown unit.
    let mut tallies = [("metric", 0, 0), ("unscaled", 0, 0)];
    for pattern in 0..scenes {
        let meshes = TOYS.map(|(_, make)| make(&mut rng));
        let bodies = meshes.each_ref().map(|mesh| Body { mesh, resting_from_mesh: Affine3A::IDENTITY });
        let poses: Vec<Affine3A> = arrange(&bodies, 0.2, &mut rng).into_iter().map(Option::unwrap).collect();
        let scene = Scene::new(
            meshes.iter().zip(&poses).map(|(mesh, &pose)| mesh.clone().transformed(pose)).collect(),
            &mut rng,
        );
        let toys = scene.objects.iter().cloned().fold(Mesh::default(), Mesh::with);
        let (low, high) = toys.bounds();
        let (target, size) = (low.midpoint(high), low.distance(high));

        // From the side on which the scene has no wall.
        let front =
            scene.view(&geons_sim::Sensor::PHONE, &mut rng).scan_from_scene.inverse().transform_vector3(Vec3::NEG_Z);
        let eye = |index: usize| {
            let turn = Quat::from_rotation_y(0.2 * (index as f32 - 4.5));
            target + (turn * front.with_y(0.0).normalize() + Vec3::Y * rng.between(0.65, 0.8)) * size
        };
        let eyes: Vec<Vec3> = (0..PHOTOS).map(eye).collect();
        let aim = |eye: Vec3| View::aim(eye, target - eye, Vec3::Y);
        let shoot = |(index, &eye): (usize, &Vec3)| {
            NamedPhoto::new(
                index.to_string(),
                scene.photograph(&camera, aim(eye), &Look { pattern, ..Look::default() }, &mut rng).photo,
            )
        };
        let photos: Vec<NamedPhoto> = eyes.iter().enumerate().map(shoot).collect();
        let distance = Distance {
            photos: [0, PHOTOS - 1].map(|index| index.to_string()),
            metres: eyes[0].distance(eyes[PHOTOS - 1]).into(),
        };
        let made = reconstruct(
            &photos,
            &PhotoOptions { distance: Some(distance), ..PhotoOptions::default() },
            &Control::default(),
        )
        .unwrap();

        // The cloud is in the first camera's frame, so nothing is fitted to the truth.
        let scene_from_cloud = aim(eyes[0]).inverse();
        for point in spread(&made.scan.points, 3000).map(|&point| scene_from_cloud.transform_point3(point)) {
            let [toy, room] = [&toys, &scene.room].map(|mesh| distance_to(mesh, point) / size);
            misses.push((toy.min(room), toy < room));
        }
        let mut unscaled = made.scan.clone();
        unscaled.rescale(1.0 / size);
        unscaled.unscaled = true;
        for ((scan, unit), (_, right, reported)) in [(&made.scan, 1.0), (&unscaled, size)].into_iter().zip(&mut tallies)
        {
            let found = find(&model, scan);
            *reported += found.objects.len();
            for (((category, _), mesh), pose) in TOYS.iter().zip(&meshes).zip(&poses) {
                let (low, high) = mesh.bounds();
                let center = (aim(eyes[0]) * *pose).transform_point3(low.midpoint(high));
                let mut named = found.objects.iter().filter(|object| object.category.as_deref() == Some(category));
                *right += usize::from(named.any(|object| (object.center.as_vec3() * unit).distance(center) < 0.02));
            }
        }
    }
    let scores = tallies.map(|(name, right, reported)| {
        let f1 = 2.0 * right as f32 / (reported + TOYS.len() * scenes as usize) as f32;
        println!("{name}: F1 {f1:.3} ({right} right, {reported} reported)");
        f1
    });
    for (name, only_toys) in [("all", false), ("the toys'", true)] {
        let misses: Vec<f32> =
            misses.iter().filter(|(_, is_toy)| *is_toy || !only_toys).map(|(miss, _)| *miss).collect();
        let near = misses.iter().filter(|&&miss| miss < 0.01).count() as f32 / misses.len() as f32;
        println!(
            "{:.2} % of {name} points lie within 1 %; the median is {:.3} %",
            100.0 * near,
            100.0 * median(misses)
        );
        assert!(near >= 0.95);
    }
    assert!(scores.iter().all(|&f1| f1 >= 0.9));
}

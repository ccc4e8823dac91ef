//! Neighbours, normals, spacing and noise.

use fastrand::Rng;
use geons_scan::{Scan, Station};
use geons_surface::{PointTree, Surface};
use glam::Vec3;

fn in_cube(rng: &mut Rng) -> Vec3 {
    Vec3::new(rng.f32(), rng.f32(), rng.f32())
}

/// Normal, with a deviation of 1.
fn normal(rng: &mut Rng) -> f32 {
    (0..12).map(|_| rng.f32()).sum::<f32>() - 6.0
}

fn check_against_brute_force<const K: usize>(points: &[Vec3], queries: &[Vec3]) {
    for (query, found) in queries.iter().zip(PointTree::new(points).nearest::<K>(queries)) {
        let mut distances: Vec<f32> =
            points.iter().filter(|p| p.is_finite()).map(|point| point.distance(*query)).collect();
        distances.sort_by(f32::total_cmp);
        for (rank, index) in found.into_iter().enumerate() {
            let expected = distances[rank.min(distances.len() - 1)];
            assert!(
                (points[index as usize].distance(*query) - expected).abs() <= 5e-4 * expected,
                "rank {rank} of {K}"
            );
        }
    }
}

#[test]
fn the_tree_agrees_with_brute_force_on_awkward_clouds() {
    let mut rng = Rng::with_seed(1);
    let even: Vec<Vec3> = (0..3000).map(|_| in_cube(&mut rng)).collect();
    let line = even.iter().map(|point| point * Vec3::X).collect();
    let clumped = even.iter().map(|point| point.powf(8.0)).collect();
    let copies = [&even[..500], &[Vec3::splat(0.5); 900], &[Vec3::NAN, Vec3::splat(1e4)]].concat();
    let queries: Vec<Vec3> = (0..61).map(|_| in_cube(&mut rng) * 1.4 - 0.2).collect();
    for points in [line, clumped, copies, even[..5].to_vec(), even] {
        check_against_brute_force::<1>(&points, &queries);
        check_against_brute_force::<5>(&points, &queries);
        check_against_brute_force::<16>(&points, &queries);
    }
    assert!(PointTree::new(&[]).nearest::<1>(&queries).is_empty());
}

#[test]
fn noise_is_measured_where_it_is() {
    let mut rng = Rng::with_seed(2);
    let deviation = |x: f32| if x < 0.5 { 0.0007 } else { 0.0025 };
    let mut point = |_| {
        let point = in_cube(&mut rng);
        point.with_z(deviation(point.x) * normal(&mut rng))
    };
    let surface = Surface::new(&Scan::from_points((0..4000).map(&mut point).collect()), 0.0);
    for x in [0.2, 0.8] {
        let near = surface.samples.iter().filter(|sample| (sample.position.x - x).abs() < 0.1);
        let noise = near.clone().map(|sample| sample.noise).sum::<f32>() / near.count() as f32;
        assert!((0.7..1.6).contains(&(noise / deviation(x))), "{noise} at {x}");
    }
    assert!((surface.samples.iter().map(|sample| sample.area()).sum::<f32>() - 1.0).abs() < 0.15);
}

#[test]
fn normals_are_true_and_face_the_sensor() {
    let mut rng = Rng::with_seed(3);
    let points = (0..20_000).map(|_| Vec3::new(normal(&mut rng), normal(&mut rng), normal(&mut rng)).normalize());
    let scan = Scan {
        stations: vec![Station { first_point: 0, viewpoint: Vec3::ZERO }],
        ..Scan::from_points(points.collect())
    };
    let surface = Surface::new(&scan, 0.0);
    assert!(surface.oriented && !surface.samples.is_empty());
    assert!(surface.samples.iter().all(|sample| sample.normal.dot(-sample.position.normalize()) > 0.995));
}

#[test]
fn normals_whose_signs_are_random_do_not_orient_the_surface() {
    let mut rng = Rng::with_seed(4);
    let mut scan = Scan::from_points((0..3000).map(|_| in_cube(&mut rng).with_z(0.0)).collect());
    scan.normals = vec![Vec3::NEG_Z; 3000];
    let surface = Surface::new(&scan, 0.0);
    assert!(surface.oriented && surface.samples.iter().all(|sample| sample.normal.z < -0.99));
    scan.normals.iter_mut().for_each(|normal| *normal *= if rng.bool() { 1.0 } else { -1.0 });
    assert!(!Surface::new(&scan, 0.0).oriented);
}

#[test]
fn queries_that_lie_far_apart_in_a_large_tree_get_their_own_nearest() {
    let mut rng = fastrand::Rng::with_seed(1);
    let points: Vec<Vec3> = (0..200_000).map(|_| Vec3::new(rng.f32(), rng.f32(), 0.0)).collect();
    let nearest = PointTree::new(&points).nearest::<1>(&points[..400]);
    assert_eq!(nearest.as_flattened(), (0..400).collect::<Vec<u32>>());
}

#[test]
fn a_spread_of_every_pixel_of_a_large_frame_is_every_pixel() {
    let pixels: Vec<u32> = (0..1280 * 720).collect();
    assert!(geons_surface::statistics::spread(&pixels, pixels.len()).eq(&pixels));
}

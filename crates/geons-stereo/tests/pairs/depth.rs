//! How true the points are.

use geons_io::{Bounds, Grid, Photo, Station};
use geons_sim::{Look, Mesh};
use geons_stereo::{StereoOptions, match_rectified};
use geons_surface::Control;
use geons_surface::statistics::median;
use glam::{DVec3, Vec3};

use crate::studio::*;

#[test]
fn the_cloud_has_metres_colours_and_a_viewpoint_on_the_left_pixels() {
    let (shots, scan) = Studio::default().run();
    shots.assert_gives(&scan, 0.85, 0.5);
    assert_eq!((scan.grid, &scan.stations[..]), (Some(SIZE), &[Station { first_point: 0, viewpoint: Vec3::ZERO }][..]));
    assert!(scan.colors == shots.left.photo.pixels());
}

#[test]
fn a_gentle_slope_has_no_stairs() {
    let mut studio = Studio { eye: Vec3::new(0.0, 0.7, 0.1), ..Studio::default() };
    studio.scene.objects.clear();
    let (shots, scan) = studio.run();
    let disparity = |point: &Vec3| (FOCAL * BASELINE) as f32 / point.z;
    let mut by_fraction = [const { Vec::new() }; 8];
    for (point, truth) in scan.points.iter().zip(&shots.left.truth.scan.points).filter(|(point, _)| point.is_finite()) {
        by_fraction[(disparity(truth).fract() * 8.0) as usize].push(disparity(point) - disparity(truth));
    }
    let biases = by_fraction.map(|errors| median(errors).unwrap());
    assert!(biases.iter().all(|bias| bias.abs() < 0.04), "{biases:?}");
}

#[test]
fn no_point_flies_between_surfaces_or_against_a_blank_backdrop() {
    let mut studio = Studio { eye: Vec3::new(0.0, 0.25, 0.6), ..Studio::default() };
    studio.scene.room = Mesh::cuboid(Vec3::new(0.6, 0.1, 0.3)).at(0.0, -0.1, 0.0);
    let (shots, scan) = studio.run();
    let scene_from_scan = shots.left.truth.scan_from_scene.inverse();
    let off_box = |point: Vec3, (middle, half): (Vec3, Vec3)| ((point - middle).abs() - half).max_element().abs();
    let table = (Vec3::new(0.0, -0.05, 0.0), Vec3::new(0.3, 0.05, 0.15));
    let points =
        scan.points.iter().filter(|point| point.is_finite()).map(|&point| scene_from_scan.transform_point3(point));
    let offsets: Vec<f32> =
        points.map(|p| (p.distance(BALL.0) - BALL.1).abs().min(off_box(p, BOX)).min(off_box(p, table))).collect();
    let flying = offsets.iter().filter(|&&offset| offset > 0.008).count();
    assert!(offsets.len() > 70_000 && 300 * flying < offsets.len(), "{flying} of {}", offsets.len());
}

#[test]
fn the_left_margin_is_matched_as_far_as_the_right_camera_sees() {
    let (shots, scan) = Studio::default().run();
    for row in (10..SIZE.height - 10).step_by(10) {
        let first = scan.points[row * SIZE.width..].iter().position(|point| point.is_finite()).unwrap();
        let disparity = (FOCAL * BASELINE) as f32 / shots.left.truth.scan.points[row * SIZE.width].z;
        assert!((disparity..disparity + 8.0).contains(&(first as f32)), "row {row} starts at {first}, not {disparity}");
    }
}

#[test]
fn a_change_of_exposure_or_light_costs_little() {
    for look in
        [Look { exposure: 0.2, ..Look::default() }, Look { light: Vec3::new(-0.8, 0.5, 0.0), ..Look::default() }]
    {
        let (shots, scan) = Studio { looks: [Look::default(), look], ..Studio::default() }.run();
        shots.assert_gives(&scan, 0.85, 0.7);
    }
}

#[test]
fn faint_texture_under_noise_is_still_matched_and_its_points_say_that_they_are_noisier() {
    let noises = [(0.45, 1.5, 0.85, 0.5), (0.1, 4.0, 0.6, 4.0)].map(|(contrast, noise, share, millimetres)| {
        let (shots, scan) =
            Studio { looks: [Look { contrast, noise, ..Look::default() }; 2], ..Studio::default() }.run();
        shots.assert_gives(&scan, share, millimetres);
        let errors = shots.errors(&scan);
        // Half of all normal errors lie within 0.67 deviations. These allow for a calibration that is not perfect.
        let ratio = median(errors.iter().map(|&(pixel, error)| error / scan.noise[pixel])).unwrap() / 0.67;
        assert!((0.25..1.5).contains(&ratio), "the errors are {ratio} times the stated noise");
        median(errors.iter().map(|&(pixel, _)| scan.noise[pixel])).unwrap()
    });
    assert!(noises[1] > 2.0 * noises[0], "{noises:?}");
}

#[test]
fn the_estimated_range_holds_the_scene_and_little_more() {
    let studio = Studio { right_from_left: glam::DAffine3::from_translation(DVec3::NEG_X * 0.15), ..Studio::default() };
    let shots = studio.shoot();
    let [lowest, highest] =
        shots.matched(&studio.calibration(), &StereoOptions::default()).unwrap().summary().disparity_range;
    let disparities = || shots.left.truth.scan.points.iter().map(|point| (FOCAL as f32 * 0.15 / point.z) as i32);
    let margins = [disparities().min().unwrap() - lowest, highest - disparities().max().unwrap()];
    assert!(margins.iter().all(|margin| (1..20).contains(margin)), "{margins:?}");
}

#[test]
fn depths_and_a_box_narrow_the_cloud() {
    let (studio, crop) =
        (Studio::default(), Some(Bounds { min: DVec3::NEG_INFINITY, max: DVec3::INFINITY.with_x(0.0) }));
    let (shots, options) =
        (studio.shoot(), StereoOptions { nearest: Some(0.5), farthest: Some(0.8), crop, ..StereoOptions::default() });
    let result = shots.matched(&studio.calibration(), &options).unwrap();
    assert_eq!(result.summary().disparity_range, [33, 54]);
    shots.assert_gives(&result.scan(), 0.2, 0.5);
    assert!(!result.scan().points.iter().any(|point| point.x > 0.0));
}

#[test]
fn disparities_may_be_negative_or_many() {
    let (mut rng, size) = (fastrand::Rng::with_seed(4), Grid { width: 700, height: 40 });
    let wide: Vec<[u8; 3]> = (0..1500 * size.height).map(|_| [rng.u8(..); 3]).collect();
    let from = |column: i32| {
        Photo::new(size, wide.chunks(1500).flat_map(|row| &row[column as usize..][..size.width]).copied().collect())
    };
    for shift in [-90, 0, 155, 156, 157, 411] {
        let found =
            match_rectified([&from(300).unwrap(), &from(300 + shift).unwrap()], -100..=412, &Control::default());
        let right = found.unwrap().values.iter().filter(|disparity| (*disparity - shift as f32).abs() < 0.2).count();
        assert!(right > (size.width - shift.unsigned_abs() as usize - 10) * size.height, "{right} at {shift}");
    }
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let mut studio = Studio::default();
    studio.cameras[1].fx += 5.0;
    let shots = studio.shoot();
    let [one, five] = [1, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let scan = pool.install(|| shots.matched(&studio.calibration(), &StereoOptions::default()).unwrap().scan());
        scan.points.iter().flat_map(|point| point.to_array()).chain(scan.noise).map(f32::to_bits).collect::<Vec<_>>()
    });
    assert!(one == five);
}

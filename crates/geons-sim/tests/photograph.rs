//! The virtual colour camera.

use fastrand::Rng;
use geons_io::{Camera, Grid, Lens, Photo};
use geons_render::View;
use geons_sim::{Look, Mesh, ROOM, Scene, Shot};
use glam::Vec3;

const BALL: Vec3 = Vec3::new(0.0, 0.08, 0.0);

fn camera(lens: Lens) -> Camera {
    let size = Some(Grid { width: 320, height: 240 });
    Camera { size, fx: 300.0, fy: 300.0, cx: 159.5, cy: 119.5, lens, ..Camera::default() }
}

/// A ball on a floor that reaches behind the camera.
fn shot(camera: &Camera, eye: Vec3, look: Look) -> Shot {
    let mut rng = Rng::with_seed(1);
    let mut scene = Scene::new(vec![Mesh::ball(BALL.y).at(0.0, BALL.y, 0.0)], &mut rng);
    scene.room = Mesh::cuboid(Vec3::new(4.0, 0.1, 4.0)).at(0.0, -0.1, 0.0);
    scene.photograph(camera, View::aim(eye, BALL - eye, Vec3::Y), &look, &mut rng)
}

#[test]
fn each_pixel_has_the_point_that_its_lens_sees() {
    for camera in [Lens::Pinhole, Lens::Fisheye([0.1, 0.0, 0.0, 0.0])].map(camera) {
        let truth = shot(&camera, Vec3::new(0.0, 0.5, 0.5), Look::default()).truth;
        assert!(truth.labels.contains(&0));
        for (pixel, (&point, &label)) in truth.scan.points.iter().zip(&truth.labels).enumerate() {
            let place = [(pixel % 320) as f64, (pixel / 320) as f64];
            assert!(camera.project(point.as_dvec3()).abs_diff_eq(place.into(), 1e-3), "{place:?}");
            let point = truth.scan_from_scene.inverse().transform_point3(point);
            let off = if label == ROOM { point.y } else { point.distance(BALL) - BALL.y };
            assert!(off.abs() < if camera.lens == Lens::Pinhole { 0.0015 } else { 0.01 }, "{place:?}: {off}");
        }
    }
}

#[test]
fn a_point_keeps_its_colour_from_view_to_view_and_differs_from_those_near_it() {
    let (camera, look) = (camera(Lens::Pinhole), Look { noise: 0.0, ..Look::default() });
    let [first, second] = [0.0, 0.05].map(|x| shot(&camera, Vec3::new(x, 0.5, 0.5), look));
    let second_from_first = second.truth.scan_from_scene * first.truth.scan_from_scene.inverse();
    let difference = |aside: f64| -> u32 {
        let pixels = (60..180).flat_map(|row| (60..260).map(move |column| row * 320 + column));
        let differences = pixels.map(|pixel| {
            let at = camera.project(second_from_first.transform_point3(first.truth.scan.points[pixel]).as_dvec3());
            first.photo.pixels()[pixel][1]
                .abs_diff(second.photo.color((at.x + aside + 0.5) as usize, (at.y + 0.5) as usize)[1])
        });
        differences.map(u32::from).sum()
    };
    assert!(3 * difference(0.0) < difference(4.0), "{} {}", difference(0.0), difference(4.0));
}

#[test]
fn a_photo_comes_back_from_its_png() {
    let (photo, mut file) = (shot(&camera(Lens::Pinhole), Vec3::ONE / 4.0, Look::default()).photo, Vec::new());
    photo.write_png(&mut file).unwrap();
    assert!(Photo::decode(&file).unwrap() == photo);
}

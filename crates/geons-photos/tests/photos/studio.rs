//! Photos of toys on a floor, with their truth.

use std::sync::LazyLock;

use fastrand::Rng;
use geons_io::{Camera, Grid, Lens};
use geons_photos::{Error, NamedPhoto, PhotoOptions, PlacedCamera, Reconstruction, reconstruct};
use geons_render::View;
use geons_sim::{Look, Mesh, Scene, TOYS};
use geons_surface::Control;
use glam::{Affine3A, DAffine3, Quat, Vec3};

pub const FOCAL: f64 = 420.0;
pub const BEND: f64 = -0.08;
pub const TARGET: Vec3 = Vec3::new(0.0, 0.04, 0.0);

/// Eight photos, 12° apart.
pub static ARC: LazyLock<Album> = LazyLock::new(|| Album::new(&toys(), 0, arc(8)));

pub fn camera() -> Camera {
    let lens = Lens::BrownConrady(std::array::from_fn(|index| if index == 0 { BEND } else { 0.0 }));
    Camera {
        size: Some(Grid { width: 400, height: 300 }),
        fx: FOCAL,
        fy: FOCAL,
        cx: 199.5,
        cy: 149.5,
        lens,
        ..Camera::default()
    }
}

pub fn on_floor(objects: Vec<Mesh>) -> Scene {
    let mut scene = Scene::new(objects, &mut Rng::with_seed(0));
    scene.room = Mesh::cuboid(Vec3::new(1.2, 0.02, 1.2)).at(0.0, -0.02, 0.0);
    scene
}

pub fn toys() -> Scene {
    let mut rng = Rng::with_seed(1);
    let places = (0..).map(|index| glam::Vec2::from_angle(1.25 * index as f32) * 0.14);
    on_floor(TOYS.iter().zip(places).map(|((_, make), place)| make(&mut rng).at(place.x, 0.0, place.y)).collect())
}

/// Cameras from scene, on a wavering way round the target.
pub fn arc(count: usize) -> impl Iterator<Item = Affine3A> + Clone {
    (0..count).map(|index| {
        let waver = (index as f32 * 2.1).sin();
        let eye = Quat::from_rotation_y(12f32.to_radians() * index as f32) * Vec3::new(0.0, 0.42 + 0.03 * waver, 0.5);
        View::aim(eye, TARGET + Vec3::X * 0.02 * waver - eye, Vec3::Y)
    })
}

#[derive(Clone)]
pub struct Album {
    pub photos: Vec<NamedPhoto>,
    pub truth: Vec<PlacedCamera>,
}

impl Album {
    /// The photos are named after the `pattern` of their texture and their number, as `0-03.png`.
    pub fn new(scene: &Scene, pattern: u32, poses: impl Iterator<Item = Affine3A>) -> Self {
        Self::looking(scene, &Look { pattern, ..Look::default() }, &camera(), poses)
    }

    pub fn looking(scene: &Scene, look: &Look, camera: &Camera, poses: impl Iterator<Item = Affine3A>) -> Self {
        let mut rng = Rng::with_seed(2);
        let shoot = |(index, pose): (usize, Affine3A)| {
            let image = format!("{}-{index:02}.png", look.pattern);
            let photo = NamedPhoto::new(&image, scene.photograph(camera, pose, look, &mut rng).photo);
            (photo, PlacedCamera { image, camera: camera.clone(), camera_from_world: pose.as_daffine3() })
        };
        let (photos, truth) = poses.enumerate().map(shoot).unzip();
        Self { photos, truth }
    }

    fn truth_of(&self, placed: &PlacedCamera) -> &PlacedCamera {
        self.truth.iter().find(|truth| truth.image == placed.image).unwrap()
    }

    /// By the first camera's pose, and its distance from the furthest.
    pub fn scene_from_cloud(&self, made: &Reconstruction) -> DAffine3 {
        let first = &made.cameras[0];
        let span = |other: &PlacedCamera| other.center().distance(first.center());
        let furthest = made.cameras.iter().max_by(|a, b| span(a).total_cmp(&span(b))).unwrap();
        let scale = self.truth_of(furthest).center().distance(self.truth_of(first).center()) / span(furthest);
        self.truth_of(first).camera_from_world.inverse()
            * DAffine3::from_scale(glam::DVec3::splat(scale))
            * first.camera_from_world
    }

    /// Checks that so many photos are placed, each within 3 mm.
    #[track_caller]
    pub fn assert_placed(&self, made: &Reconstruction, count: usize) {
        let scene_from_cloud = self.scene_from_cloud(made);
        let miss = |placed: &PlacedCamera| {
            scene_from_cloud.transform_point3(placed.center()).distance(self.truth_of(placed).center())
        };
        let worst = made.cameras.iter().map(miss).fold(0.0, f64::max);
        assert!(
            made.cameras.len() == count && worst < 0.003,
            "{} placed, to {worst} m; {:?}",
            made.cameras.len(),
            made.left_out
        );
    }
}

pub fn sparse() -> PhotoOptions {
    PhotoOptions { sparse: true, ..PhotoOptions::default() }
}

pub fn run(photos: &[NamedPhoto], options: &PhotoOptions) -> Result<Reconstruction, Error> {
    reconstruct(photos, options, &Control::default())
}

/// The message of a run that must fail.
#[track_caller]
pub fn refusal(photos: &[NamedPhoto], options: &PhotoOptions) -> String {
    run(photos, options).map(|made| (made.cameras.len(), made.cameras[0].camera.fx)).unwrap_err().to_string()
}

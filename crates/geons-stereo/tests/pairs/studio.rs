//! A ball and a box on a floor, and the rigs that photograph them.

use fastrand::Rng;
use geons_io::{Calibration, Camera, Grid, Photo, Scan, Unit};
use geons_render::View;
use geons_sim::{Look, Mesh, Scene, Shot};
use geons_stereo::{Reconstruction, Result, StereoOptions, reconstruct};
use geons_surface::Control;
use geons_surface::statistics::median;
use glam::{DAffine3, DVec3, Vec3};

pub const SIZE: Grid = Grid { width: 480, height: 360 };
pub const FOCAL: f64 = 450.0;
pub const BASELINE: f64 = 0.06;
pub const BALL: (Vec3, f32) = (Vec3::new(-0.1, 0.08, 0.0), 0.08);
/// Its middle and half its size.
pub const BOX: (Vec3, Vec3) = (Vec3::new(0.13, 0.07, 0.02), Vec3::new(0.05, 0.07, 0.04));

/// Left camera first.
#[derive(Clone)]
pub struct Studio {
    pub scene: Scene,
    pub cameras: [Camera; 2],
    pub right_from_left: DAffine3,
    pub looks: [Look; 2],
    pub eye: Vec3,
}

impl Default for Studio {
    /// A rectified rig.
    fn default() -> Self {
        let ball = Mesh::ball(BALL.1).at(BALL.0.x, BALL.0.y, BALL.0.z);
        let mut scene =
            Scene::new(vec![ball, Mesh::cuboid(2.0 * BOX.1).at(BOX.0.x, 0.0, BOX.0.z)], &mut Rng::with_seed(0));
        scene.room = Mesh::cuboid(Vec3::new(6.0, 0.1, 6.0)).at(0.0, -0.1, 0.0);
        let camera = Camera { size: Some(SIZE), fx: FOCAL, fy: FOCAL, cx: 239.5, cy: 179.5, ..Camera::default() };
        let right_from_left = DAffine3::from_translation(DVec3::NEG_X * BASELINE);
        let (cameras, looks) = ([camera.clone(), camera], [Look::default(); 2]);
        Self { scene, cameras, right_from_left, looks, eye: Vec3::new(0.0, 0.5, 0.5) }
    }
}

impl Studio {
    pub fn shoot(&self) -> Shots {
        let (left_from_scene, mut rng) = (View::aim(self.eye, -self.eye, Vec3::Y), Rng::with_seed(1));
        let poses = [left_from_scene, self.right_from_left.as_affine3a() * left_from_scene];
        let [left, right] =
            [0, 1].map(|side| self.scene.photograph(&self.cameras[side], poses[side], &self.looks[side], &mut rng));
        Shots { left, right: right.photo }
    }

    pub fn calibration(&self) -> Calibration {
        let placed = self.cameras.iter().zip([DAffine3::IDENTITY, self.right_from_left]);
        let cameras = placed.map(|(camera, pose)| Camera { camera_from_rig: Some(pose), ..camera.clone() }).collect();
        Calibration { cameras, unit: Some(Unit::Metre), disparities: None }
    }

    /// The photos, and their cloud at default settings.
    pub fn run(&self) -> (Shots, Scan) {
        let shots = self.shoot();
        let scan = shots.matched(&self.calibration(), &StereoOptions::default()).unwrap().scan();
        (shots, scan)
    }
}

pub struct Shots {
    pub left: Shot,
    pub right: Photo,
}

impl Shots {
    pub fn matched(&self, calibration: &Calibration, options: &StereoOptions) -> Result<Reconstruction> {
        reconstruct(self.left.photo.clone(), &self.right, calibration, options, &Control::default())
    }

    pub fn swapped(mut self) -> Self {
        std::mem::swap(&mut self.left.photo, &mut self.right);
        self
    }

    /// Each valid point's pixel, and its distance from the true one.
    pub fn errors(&self, scan: &Scan) -> Vec<(usize, f32)> {
        let pairs = scan.points.iter().zip(&self.left.truth.scan.points).enumerate();
        pairs
            .filter(|(_, (point, _))| point.is_finite())
            .map(|(pixel, (point, truth))| (pixel, point.distance(*truth)))
            .collect()
    }

    /// That at least `share` of the pixels have a point, and that the median one lies within `millimetres`.
    #[track_caller]
    pub fn assert_gives(&self, scan: &Scan, share: f32, millimetres: f32) {
        let errors = self.errors(scan);
        let found = errors.len() as f32 / scan.points.len() as f32;
        let error = 1000.0 * median(errors.iter().map(|error| error.1)).unwrap();
        assert!(found >= share && error <= millimetres, "{found} of the pixels, off by {error} mm");
    }
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T>, words: &str) {
    let message = result.err().expect("an error").to_string();
    assert!(message.contains(words) && message.lines().count() <= 2, "{message}");
}

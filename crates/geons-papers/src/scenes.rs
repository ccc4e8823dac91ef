//! The scenes that the papers describe, and the cameras that look at them.

use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::str::FromStr;

use fastrand::Rng;
use geons_error::Result;
use geons_io::{Camera, Grid};
use geons_scan::Mesh;
use geons_sim::{Body, Capture, Look, Sensor, Shot, TOYS, arrange};
use geons_surface::{Draw, View};
use glam::{Affine3A, Quat, Vec3};
use serde::Serialize;

/// Of every depth image and photo.
pub(crate) const SENSOR: Sensor = Sensor { width: 512, height: 384, focal: 500.0, ..Sensor::STRUCTURED_LIGHT };
/// Of the stereo pairs, in metres.
pub(crate) const BASELINE: f32 = 0.09;
pub(crate) const SOLIDS: [&str; 5] = ["cube", "sphere", "cone", "cylinder", "torus"];
const VARIATIONS: usize = 5;
/// In one set for structure from motion, and the radians between them.
const PHOTOS: usize = 8;
const TURN: f32 = 0.22;

/// Whose data set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Paper {
    /// One scene of five solids, in stereo pairs from all round.
    Matching,
    /// Five toys in five variations under changing light: alone to learn from, and together to test on.
    Recognition,
}

impl FromStr for Paper {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "matching" => Ok(Self::Matching),
            "recognition" => Ok(Self::Recognition),
            _ => Err("the sets are matching and recognition"),
        }
    }
}

impl Paper {
    /// How many takes it has in full.
    pub(crate) fn usual_count(self) -> usize {
        if self == Self::Matching { 200 } else { 150 }
    }

    /// Whether a take has every category in it, or one alone.
    pub(crate) fn is_test(self, index: usize) -> bool {
        self == Self::Recognition && index % (TOYS.len() + 1) == TOYS.len()
    }
}

/// One stereo pair, or one set of photos under one light.
pub(crate) struct Take {
    pub paper: Paper,
    pub scene: geons_sim::Scene,
    /// For each object: its category, and the rigid pose of the middle of its box.
    pub objects: Vec<(&'static str, Affine3A)>,
    /// Each `camera_from_scene`.
    pub cameras: Vec<Affine3A>,
    look: Look,
    pub rng: Rng,
}

/// What is known of a take, in its first camera's frame.
#[derive(Serialize)]
pub(crate) struct Truth {
    pub objects: Vec<TrueObject>,
    /// In metres, from its first camera to its last.
    pub distance: f32,
}

#[derive(Serialize)]
pub(crate) struct TrueObject {
    category: &'static str,
    /// Left, top, right and bottom in the first image, in pixels; none if it is wholly hidden.
    #[serde(rename = "box", skip_serializing_if = "Option::is_none")]
    pub in_image: Option<[f32; 4]>,
    center: Vec3,
    #[serde(serialize_with = "geons_detect::rows")]
    scene_from_object: glam::DMat4,
}

impl Take {
    pub fn new(paper: Paper, index: usize, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed ^ (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let placed = if paper == Paper::Matching { solids() } else { toys(index, seed, &mut rng) };
        let objects = placed.iter().map(|(name, mesh, pose)| {
            let (low, high) = mesh.bounds();
            (*name, *pose * Affine3A::from_translation(low.midpoint(high)))
        });
        let objects = objects.collect();
        let mut scene =
            geons_sim::Scene::new(placed.into_iter().map(|(_, mesh, pose)| mesh.transformed(pose)).collect(), &mut rng);
        scene.room = Mesh::cuboid(Vec3::new(1.4, 0.02, 1.4)).at(0.0, -0.02, 0.0);
        let (low, high) = scene.objects.iter().cloned().fold(Mesh::default(), Mesh::with).bounds();
        let (heading, slope) = (rng.between(0.0, TAU), rng.between(0.35, 0.85));
        let distance = (1.2 * low.distance(high)).max(0.42);
        let camera = |turn: f32, slope: f32| {
            let backward = Quat::from_rotation_y(heading + turn) * Quat::from_rotation_x(-slope) * Vec3::Z;
            View::aim(low.midpoint(high) + backward * distance, -backward, Vec3::Y)
        };
        let (cameras, look) = if paper == Paper::Matching {
            let left = camera(0.0, slope);
            (vec![left, Affine3A::from_translation(Vec3::NEG_X * BASELINE) * left], Look::default())
        } else {
            let cameras =
                (0..PHOTOS).map(|photo| camera(TURN * photo as f32, slope + rng.between(-0.06, 0.06))).collect();
            let light = rng.direction().with_y(rng.between(0.4, 1.2));
            let (ambient, exposure) = (rng.between(0.25, 0.6), rng.scale_between(0.7, 1.3));
            (cameras, Look { pattern: rng.u32(..), light, ambient, exposure, ..Look::default() })
        };
        Self { paper, scene, objects, cameras, look, rng }
    }

    pub fn camera() -> Camera {
        let Sensor { width, height, focal, .. } = SENSOR;
        let [cx, cy] = [width, height].map(|side| (side as f64 - 1.0) / 2.0);
        Camera { size: Some(Grid { width, height }), fx: focal.into(), fy: focal.into(), cx, cy, ..Camera::default() }
    }

    /// From each camera.
    pub fn photograph(&mut self) -> Vec<Shot> {
        self.cameras
            .iter()
            .map(|&pose| self.scene.photograph(&Self::camera(), pose, &self.look, &mut self.rng))
            .collect()
    }

    /// `first` is what its first camera saw.
    pub fn truth(&self, first: &Capture) -> Truth {
        let object = |(&(category, pose), label): (&(&'static str, Affine3A), i32)| {
            let pixels = (0..first.labels.len()).filter(|&pixel| first.labels[pixel] == label);
            let corners = pixels.map(|pixel| [(pixel % SENSOR.width) as f32, (pixel / SENSOR.width) as f32]);
            let boxes = corners.map(|[x, y]| [x, y, x, y]);
            let in_image = boxes.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]);
            let pose = self.cameras[0] * pose;
            TrueObject {
                category,
                in_image,
                center: pose.translation.into(),
                scene_from_object: pose.as_daffine3().into(),
            }
        };
        let last = self.cameras[0] * self.cameras[self.cameras.len() - 1].inverse();
        Truth { objects: self.objects.iter().zip(0..).map(object).collect(), distance: last.translation.length() }
    }
}

type Placed = (&'static str, Mesh, Affine3A);

/// Near enough to hide each other from many sides.
fn solids() -> Vec<Placed> {
    let meshes = [
        Mesh::cuboid(Vec3::splat(0.08)),
        Mesh::ball(0.048).at(0.0, 0.048, 0.0),
        Mesh::frustum(0.05, 0.0, 0.11),
        Mesh::frustum(0.038, 0.038, 0.11),
        Mesh::arc(0.045, 0.018, PI).turned(Quat::from_rotation_x(FRAC_PI_2)).at(0.0, 0.018, 0.0),
    ];
    let place =
        |turn: usize| Affine3A::from_rotation_y(TAU * turn as f32 / 5.0) * Affine3A::from_translation(Vec3::X * 0.125);
    SOLIDS.into_iter().zip(meshes).enumerate().map(|(turn, (name, mesh))| (name, mesh, place(turn))).collect()
}

/// Each toy alone in turn, and then all five; the next round has their next variations.
fn toys(index: usize, seed: u64, rng: &mut Rng) -> Vec<Placed> {
    let (round, own) = (index / (TOYS.len() + 1), index % (TOYS.len() + 1));
    let toy = |kind: usize, variation: usize| {
        TOYS[kind].1(&mut Rng::with_seed(seed ^ ((kind * VARIATIONS + variation + 1) as u64) << 32))
    };
    let cast: Vec<(usize, Mesh)> = match TOYS.get(own) {
        Some(_) => vec![(own, toy(own, round % VARIATIONS))],
        None => (0..TOYS.len()).map(|kind| (kind, toy(kind, rng.index(VARIATIONS)))).collect(),
    };
    let bodies: Vec<Body> = cast.iter().map(|(_, mesh)| Body { mesh, resting_from_mesh: Affine3A::IDENTITY }).collect();
    let poses = arrange(&bodies, 0.2, rng);
    cast.into_iter().zip(poses).filter_map(|((kind, mesh), pose)| Some((TOYS[kind].0, mesh, pose?))).collect()
}

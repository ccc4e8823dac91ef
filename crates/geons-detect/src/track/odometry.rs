//! The camera's own motion, where the caller does not give it: iterative closest points against a keyframe.
//!
//! It only predicts where still things are. Each is then checked on its own, and results are in the camera's frame, so
//! this may drift or slip with no harm to them.

use geons_shapes::OrientedPoint;
use geons_surface::{NormalEquations, PixelMap};
use glam::{Affine3A, DAffine3, Vec2, Vec3};

use super::alignment::{Verdict, judge};
use super::follow::{CALM_FRAMES, rigid_again};

/// The columns and rows of places at which a keyframe is sampled.
const PROBES: [usize; 2] = [64, 48];
/// The most points whose normals point about the same way. A table would else outvote the things on it, which alone
/// show a slide along it.
const MOST_ALIKE: usize = 100;
/// For each step, how far a point is matched, as a share of its distance.
const REACHES: [f32; 8] = [0.08, 0.05, 0.03, 0.02, 0.012, 0.008, 0.005, 0.005];
/// A new keyframe is taken once less than this share of the old one agrees. Under the second, the view is a new one.
const STALE: f32 = 0.55;
const CUT: f32 = 0.15;
/// A camera at rest is taken to move once that makes this much more agree.
const LEAST_GAIN: f32 = 1.03;

/// It works between scans' own frames, which are measured from their origins.
#[derive(Default)]
pub(super) struct Odometry {
    /// In the keyframe's frame, each with its distance from the camera.
    points: Vec<(OrientedPoint, f32)>,
    world_from_key: DAffine3,
    scan_from_key: Affine3A,
    /// The last frame's change in that.
    motion: Affine3A,
    /// Frames since the camera last moved.
    calm: u32,
}

impl Odometry {
    /// One whose first frame has this pose.
    pub fn starting_at(world_from_scan: DAffine3) -> Self {
        Self { world_from_key: world_from_scan, ..Self::default() }
    }

    pub fn world_from_scan(&self) -> DAffine3 {
        rigid_again(self.world_from_key * self.scan_from_key.as_daffine3().inverse())
    }

    /// Moves on to `frame`. False if that has next to nothing in common with those before it.
    pub fn follow(&mut self, frame: &PixelMap) -> bool {
        let last = self.scan_from_key;
        let fitted = REACHES.iter().fold(self.motion * last, |pose, &reach| self.step(frame, pose, reach));
        let [before, after] = [last, fitted].map(|pose| self.agreement(frame, &pose));
        let is_joined = before.max(after) > CUT;
        self.calm = if after > LEAST_GAIN * before { 0 } else { self.calm.saturating_add(1) };
        if is_joined && self.calm < CALM_FRAMES && after > before {
            (self.scan_from_key, self.motion) = (fitted, fitted * last.inverse());
        } else {
            self.motion = Affine3A::IDENTITY;
        }
        if before.max(after) < STALE {
            let points = sampled(frame);
            if !points.is_empty() {
                (self.world_from_key, self.scan_from_key, self.points) =
                    (self.world_from_scan(), Affine3A::IDENTITY, points);
                self.calm = if is_joined { self.calm } else { CALM_FRAMES };
            }
        }
        is_joined
    }

    /// Each point that agrees with `frame`, with its distance along its normal, and that over its tolerance.
    fn matches(
        &self,
        frame: &PixelMap,
        pose: &Affine3A,
        reach: f32,
    ) -> impl Iterator<Item = (&(OrientedPoint, f32), f32, f32)> {
        self.points.iter().filter_map(move |own @ (point, range)| {
            let tolerance = reach * range + 3.0 * frame.noise(*range);
            let Verdict::Agrees(distance) = judge(frame, pose, point, tolerance) else { return None };
            Some((own, distance, distance / tolerance))
        })
    }

    fn step(&self, frame: &PixelMap, pose: Affine3A, reach: f32) -> Affine3A {
        // Turns are about the middle of the scene, where they are least like shifts.
        let Some(&(middle, range)) = self.points.get(self.points.len() / 2) else { return pose };
        let (pivot, mut equations) = (Affine3A::from_translation(middle.position), NormalEquations::new(0.4 * range));
        for ((point, own_range), distance, share) in self.matches(frame, &pose, reach) {
            let [arm, normal] =
                [point.position - middle.position, point.normal].map(|own| pose.transform_vector3a(own.into()));
            equations.add(arm, normal, distance, ((1.0 - share * share) * range / own_range).powi(2));
        }
        equations.step(pose * pivot, 0.002).0 * pivot.inverse()
    }

    /// The share of the points that agree, each counting less the farther off it is.
    fn agreement(&self, frame: &PixelMap, pose: &Affine3A) -> f32 {
        let weights = self.matches(frame, pose, REACHES[REACHES.len() - 1]).map(|(.., share)| 1.0 - share * share);
        weights.sum::<f32>() / self.points.len().max(1) as f32
    }
}

/// Points on smooth surfaces all over `frame`, with about as many facing each way.
fn sampled(frame: &PixelMap) -> Vec<(OrientedPoint, f32)> {
    let size = Vec2::new(frame.camera.width as f32, frame.camera.height as f32);
    let (cell, step) = (size / Vec2::from(PROBES.map(|count| count as f32)), (0.008 * frame.camera.focal.x).max(2.0));
    let oriented = |probe: usize| {
        let at = (Vec2::new((probe % PROBES[0]) as f32, (probe / PROBES[0]) as f32) + 0.5) * cell;
        let own = frame.point_at(at)?;
        let range = own.distance(frame.eye);
        let tangent = |way: Vec2| {
            let (before, after) = (frame.point_at(at - way * step)?, frame.point_at(at + way * step)?);
            let middle = before.midpoint(after);
            (middle.distance(own) < 0.004 * range + 3.0 * frame.noise(range)).then_some(after - before)
        };
        let normal = tangent(Vec2::Y)?.cross(tangent(Vec2::X)?).try_normalize()?;
        (normal.dot(frame.eye - own) > 0.2 * range).then_some((OrientedPoint { position: own, normal }, range))
    };
    let (probes, mut counts) = (PROBES[0] * PROBES[1], [0; 27]);
    let is_wanted = |(point, _): &(OrientedPoint, f32)| {
        let way = ((point.normal * 1.3).round() + 1.0).dot(Vec3::new(1.0, 3.0, 9.0)) as usize;
        counts[way] += 1;
        counts[way] <= MOST_ALIKE
    };
    // A stride that is prime to the count, so that the first of each kind lie all over the image.
    (0..probes).filter_map(|index| oriented(index * 1181 % probes)).filter(is_wanted).collect()
}

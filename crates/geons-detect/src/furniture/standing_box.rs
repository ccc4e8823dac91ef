//! The upright box round some points of a level frame.

use std::f32::consts::FRAC_PI_2;

use geons_scan::Furniture;
use geons_surface::statistics::{Moments, quantile, spread};
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use super::votes::Vote;

/// Headings that are tried within a quarter turn.
const HEADINGS: usize = 45;
/// Beside the votes for a front: how much it counts that the highest points lie at the back, and that the sides have
/// their voted proportions.
const BACK_WEIGHT: f32 = 0.4;
const PROPORTION_WEIGHT: f32 = 0.4;
/// The share of the points that may lie outside each side.
const STRAYS: f32 = 0.004;

/// Its +Y is up, and its +X is its front. With no front, +X runs along its shorter side.
#[derive(Clone, Copy, Debug)]
pub struct StandingBox {
    /// From its axes to the level frame's.
    pub rotation: Quat,
    /// Its lowest corner, along its own axes.
    pub low: Vec3,
    /// The opposite one.
    pub high: Vec3,
    /// Whether it is of a kind that has a front.
    pub has_front: bool,
}

impl StandingBox {
    /// The one with the least footprint, but square to the front of the mean `vote` where the footprint leaves that
    /// open.
    pub fn round(points: &[Vec3], vote: &Vote) -> Self {
        let (front, has_front) = (vote.front, vote.share_of(Furniture::has_front) > 0.5);
        let some: Vec<Vec2> = spread(points, 256).map(|point| point.xz()).collect();
        let sides = |way: Vec2| {
            let places = some.iter().map(|place| Vec2::new(way.dot(*place), way.perp_dot(*place)));
            let (low, high) =
                places.fold((Vec2::MAX, Vec2::MIN), |(low, high), place| (low.min(place), high.max(place)));
            high - low
        };
        let cost = |way: Vec2| {
            (sides(way) + 0.05).element_product() * (1.0 + 4.0 * (way.dot(front) * way.perp_dot(front)).powi(2))
        };
        let ways = (0..HEADINGS).map(|step| Vec2::from_angle(FRAC_PI_2 * step as f32 / HEADINGS as f32));
        let way = ways.map(|way| (cost(way), way)).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Vec2::X, |best| best.1);
        let facing = front - BACK_WEIGHT * towards_the_top(points, sides(way).length());
        let merit = |&way: &Vec2| {
            let wideness = ((sides(way).y + 0.05) / (sides(way).x + 0.05)).ln();
            let agreement = (4.0 * wideness * (vote.log_size.x - vote.log_size.z)).clamp(-1.0, 1.0);
            if has_front { way.dot(facing) + PROPORTION_WEIGHT * agreement } else { wideness }
        };
        let way = [way, way.perp(), -way, -way.perp()]
            .into_iter()
            .max_by(|a, b| merit(a).total_cmp(&merit(b)))
            .unwrap_or(way);

        let rotation = Quat::from_rotation_y(-way.to_angle());
        let [x, y, z] = Vec3::AXES.map(|axis| {
            let mut along: Vec<f32> = spread(points, 2000).map(|point| point.dot(rotation * axis)).collect();
            [STRAYS, 1.0 - STRAYS].map(|share| quantile(&mut along, share).unwrap_or(0.0))
        });
        let [low, high] = [0, 1].map(|end| Vec3::new(x[end], y[end], z[end]));
        Self { rotation, low, high: high.max(low + 0.01), has_front }
    }

    /// Along its own axes.
    pub fn size(&self) -> Vec3 {
        self.high - self.low
    }

    /// In the level frame.
    pub fn center(&self) -> Vec3 {
        self.rotation * self.low.midpoint(self.high)
    }
}

/// Along the floor, from the middle of all `points` to that of the highest fifth. It has a length of 1 if that is a
/// quarter of their `diagonal` or more.
fn towards_the_top(points: &[Vec3], diagonal: f32) -> Vec2 {
    let some = spread(points, 512).copied();
    let shoulder = quantile(&mut some.clone().map(|point| point.y).collect::<Vec<_>>(), 0.8).unwrap_or(0.0);
    let offset = Moments::of(some.clone().filter(|point| point.y >= shoulder)).mean() - Moments::of(some).mean();
    (4.0 * offset.xz() / (diagonal + 0.05)).clamp_length_max(1.0)
}

//! A room's samples in a frame that is level, square to the walls, and measured from the floor.

use geons_learn::Network;
use geons_scan::Scan;
use geons_shapes::OrientedPoint;
use geons_surface::Surface;
use geons_surface::statistics::{Moments, median, spread};
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use super::floor::Floor;
use super::gravity::{reported_up, up_of};

/// In metres. Half of a scan's points must lie this far from its middle if it is to hold furniture. One view needs some
/// floor too.
const LEAST_RADIUS: f32 = 0.28;
const LEAST_RADIUS_OF_A_VIEW: f32 = 0.5;
const FEWEST_SAMPLES: usize = 100;

/// A scan that is large enough to hold furniture.
#[derive(Clone, Debug)]
pub struct Room {
    /// The scan on voxels of 4 cm.
    pub surface: Surface,
    /// Its samples in the level frame, where y is the height above the floor under each.
    pub points: Vec<OrientedPoint>,
    /// Against gravity, in the scan's frame.
    pub up: Vec3,
    /// Where the sensor stood, if the scan is one view.
    pub eye: Option<Vec3>,
    is_up_sure: bool,
    pub(crate) scan_from_level: Quat,
    pub(crate) floor: Floor,
}

impl Room {
    /// The side of its voxels, in metres.
    pub const VOXEL: f32 = 0.04;

    /// The samples that a room is made of.
    pub fn thinned(scan: &Scan) -> Surface {
        Surface::even(scan, Self::VOXEL)
    }

    /// The same, unless `scan` is too small to hold furniture.
    pub fn samples_of(scan: &Scan) -> Option<Surface> {
        let some: Vec<Vec3> = spread(&scan.points, 1021).copied().filter(|point| point.is_finite()).collect();
        let middle = Moments::of(some.iter().copied()).mean();
        let radius = median(some.iter().map(|point| point.distance(middle)))?;
        let is_large = radius > if scan.grid.is_some() { LEAST_RADIUS_OF_A_VIEW } else { LEAST_RADIUS };
        is_large.then(|| Self::thinned(scan)).filter(|surface| surface.samples.len() >= FEWEST_SAMPLES)
    }

    /// With the given `up`, or else the one that the network for `gravity` finds.
    pub fn new(scan: &Scan, up: Option<Vec3>, gravity: &Network) -> Option<Self> {
        let surface = Self::samples_of(scan)?;
        let eye = scan.sole_viewpoint();
        let (measured, is_up_sure) = up.map_or_else(|| up_of(&surface.samples, eye, gravity), |up| (up, true));
        let room = Self { eye, is_up_sure, ..Self::levelled(surface, measured) };
        Some(Self { up: up.unwrap_or_else(|| reported_up(&room.surface.samples, measured)), ..room })
    }

    /// Of [thinned](Self::thinned) samples whose `up` is known.
    pub fn levelled(surface: Surface, up: Vec3) -> Self {
        let rough = Quat::from_rotation_arc(Vec3::Y, up);
        // Four times a wall's heading is the same for all four walls.
        let fourfold = |normal: Vec2| normal.rotate(normal).rotate(normal.rotate(normal));
        let sum: Vec2 = spread(&surface.samples, 4096).map(|own| fourfold((rough.inverse() * own.normal).xz())).sum();
        let scan_from_level = rough * Quat::from_rotation_y(-sum.to_angle() / 4.0);
        let turn = scan_from_level.inverse();
        let turned = surface
            .samples
            .iter()
            .map(|own| OrientedPoint { position: turn * own.position, normal: turn * own.normal });
        let mut points: Vec<OrientedPoint> = turned.collect();
        let floor = Floor::of(&points);
        floor.subtract_from(&mut points);
        Self { surface, points, up, eye: None, is_up_sure: true, scan_from_level, floor }
    }

    /// Its up, if that is sure enough to overrule what the supports of small objects suggest.
    pub(crate) fn sure_up(&self) -> Option<Vec3> {
        (self.is_up_sure && self.is_spacious()).then_some(self.up)
    }

    /// Whether it is more than a table with things on it: it is taller, or far wider.
    pub(crate) fn is_spacious(&self) -> bool {
        let some = spread(&self.points, 512).map(|point| point.position);
        let (tall, spread_of) =
            (some.clone().filter(|point| point.y > 0.6).count(), Moments::of(some.clone()).axes_about_mean());
        10 * tall > some.len() || spread_of.values[1].sqrt() > 0.7
    }

    /// A point that is measured from the scan's origin, in the level frame.
    pub fn level(&self, point: Vec3) -> Vec3 {
        let turned = self.scan_from_level.inverse() * point;
        turned - Vec3::Y * self.floor.height_at(turned.xz())
    }

    /// The reverse.
    pub fn unlevel(&self, point: Vec3) -> Vec3 {
        self.scan_from_level * (point + Vec3::Y * self.floor.height_at(point.xz()))
    }

    /// A direction of the scan's frame, in the level one.
    pub fn level_direction(&self, direction: Vec3) -> Vec3 {
        self.scan_from_level.inverse() * direction
    }
}

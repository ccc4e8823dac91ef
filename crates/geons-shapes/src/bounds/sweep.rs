use std::f32::consts::{FRAC_PI_2, TAU};

use geons_surface::statistics::{Moments, spread};
use glam::{Vec2, Vec3};

use crate::Primitive;
use crate::primitive::{Revolution, each_kind};

/// Points whose angles are measured; more would move the ends of an arc by under a degree.
const ANGLE_POINTS: usize = 1500;

/// The stretch of a curved primitive's profile that was seen, and how far round the axis.
#[derive(Clone, Debug, PartialEq)]
pub struct Sweep {
    /// The primitive's axis. For a sphere, the direction from its centre to the middle of what was seen.
    pub axis: Vec3,
    /// The direction across the axis in which the covered arc starts; it runs anticlockwise about the axis.
    pub start: Vec3,
    /// The angle covered round the axis, in radians.
    pub angle: f32,
    /// The ends of the profile: heights along the axis from the centre for a cylinder or cone, latitudes for a
    /// sphere, and angles round the tube from its outermost line for a torus.
    pub profile: [f32; 2],
}

impl Sweep {
    pub(crate) fn of(primitive: &Primitive, points: &[Vec3]) -> Self {
        let (origin, mut axis) = primitive.frame();
        let some = spread(points, ANGLE_POINTS).map(|&point| point - origin);
        if let Primitive::Sphere(_) = primitive {
            axis = Moments::of(some.clone()).mean().normalize_or(axis);
        }
        let (east, north) = axis.any_orthonormal_pair();
        let (from, angle) = covered_arc(some.clone().map(|offset| offset.dot(north).atan2(offset.dot(east))));
        let station = |offset: Vec3| station_of(primitive, axis, offset);
        let widen = |[low, high]: [f32; 2], station: f32| [low.min(station), high.max(station)];
        let empty = [f32::INFINITY, f32::NEG_INFINITY];
        let profile = match primitive {
            Primitive::Torus(_) => {
                let (from, angle) = covered_arc(some.map(station));
                [from, from + angle]
            }
            // Few points fall near a pole, so a rim that close to one is no rim.
            Primitive::Sphere(_) => some.map(station).fold(empty, widen).map(|latitude| {
                let pole = FRAC_PI_2.copysign(latitude);
                if (pole - latitude).abs() < 0.15 { pole } else { latitude }
            }),
            _ => points.iter().map(|&point| station(point - origin)).fold(empty, widen),
        };
        let Vec2 { x: cosine, y: sine } = Vec2::from_angle(from);
        Self { axis, start: east * cosine + north * sine, angle, profile }
    }

    /// The distance from the axis and the height along it, at the two ends of the profile.
    pub fn ends(&self, primitive: &Primitive) -> [Vec2; 2] {
        self.profile.map(|station| each_kind!(primitive, surface => surface.place(station)))
    }

    /// The same at some share of the way from the first end to the second.
    pub(super) fn place(&self, primitive: &Primitive, share: f32) -> Vec2 {
        let station = self.profile[0] + (self.profile[1] - self.profile[0]) * share;
        each_kind!(primitive, surface => surface.place(station))
    }
}

/// Where on the [profile](Sweep::profile) a point lies, from its offset from the primitive's centre.
pub(super) fn station_of(primitive: &Primitive, axis: Vec3, offset: Vec3) -> f32 {
    let place = Vec2::new(offset.reject_from_normalized(axis).length(), offset.dot(axis));
    each_kind!(primitive, surface => surface.station(place))
}

/// The start and size of the arc that is left by the widest gap between `angles`; a full turn if that gap is no
/// wider than random points leave.
fn covered_arc(angles: impl Iterator<Item = f32>) -> (f32, f32) {
    let mut angles: Vec<f32> = angles.collect();
    angles.sort_unstable_by(f32::total_cmp);
    let Some(&last) = angles.last() else { return (0.0, 0.0) };
    let before = std::iter::once(last - TAU).chain(angles.iter().copied());
    let gaps = angles.iter().zip(before).map(|(&angle, before)| (angle, angle - before));
    let (from, gap) = gaps.fold((0.0, 0.0), |widest, gap| if gap.1 > widest.1 { gap } else { widest });
    let count = angles.len() as f32;
    let by_chance = (TAU * (count.ln() + 5.0) / count).clamp(0.2, 1.0);
    (from, if gap < by_chance { TAU } else { TAU - gap })
}

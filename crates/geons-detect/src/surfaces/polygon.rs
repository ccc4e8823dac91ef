//! A surface's outline, and what lies over it.

use geons_shapes::{Bounds, Plane, Primitive};
use geons_surface::statistics::spread;
use glam::{DVec3, Vec3};

use crate::object::Object;
use crate::room_surface::{RoomSurface, SurfaceKind};

/// In metres, plus this share of an object's height: how far its foot may be from what it rests on.
const GAP: f32 = 0.03;
const GAP_SHARE: f32 = 0.25;

impl RoomSurface {
    /// Round `points`, which are measured from `origin`, across gaps of up to about twice `reach`.
    pub(super) fn round(kind: SurfaceKind, plane: Plane, points: &[Vec3], reach: f32, origin: DVec3) -> Option<Self> {
        let sites: Vec<(Vec3, f32)> = spread(points, 6000).map(|&point| (point, reach)).collect();
        let Bounds::Outline(outline) = (sites.len() >= 3).then(|| Bounds::round(&Primitive::Plane(plane), &sites))?
        else {
            return None;
        };
        let outline = outline.rings.first()?.iter().map(|corner| origin + corner.as_dvec3()).collect();
        Some(Self { kind, point: origin + plane.point.as_dvec3(), normal: plane.normal, outline, object: None })
    }

    /// How far `point` is in front of its plane.
    pub fn height_of(&self, point: DVec3) -> f32 {
        self.normal.dot((point - self.point).as_vec3())
    }

    /// Whether `point` lies over it or under it, or within `margin` of doing so.
    pub fn covers(&self, point: DVec3, margin: f32) -> bool {
        let flat = |corner: &DVec3| (corner - point).as_vec3().reject_from_normalized(self.normal);
        let edges = self.outline.iter().map(flat).zip(self.outline.iter().cycle().skip(1).map(flat));
        let turn: f32 = edges.clone().map(|(from, to)| from.cross(to).dot(self.normal).atan2(from.dot(to))).sum();
        let is_near = |(from, to): (Vec3, Vec3)| {
            from.lerp(to, (from.dot(from - to) / from.distance_squared(to)).clamp(0.0, 1.0)).length() < margin
        };
        turn.abs() > std::f32::consts::PI || edges.into_iter().any(is_near)
    }
}

/// The level surface that is nearest to the foot of the object of this `index`, if one is near.
pub(crate) fn resting_place(object: &Object, index: usize, up: Vec3, surfaces: &[RoomSurface]) -> Option<usize> {
    let height = (object.rotation.as_quat().inverse() * up).abs().dot(object.size);
    let gap = |(at, surface): (usize, &RoomSurface)| {
        let gap = (surface.height_of(object.center) - height / 2.0).abs();
        let is_level = surface.normal.dot(up) > 0.9 && surface.object != Some(index);
        (is_level && gap < GAP + GAP_SHARE * height && surface.covers(object.center, object.size.length() / 2.0))
            .then_some((gap, at))
    };
    surfaces.iter().enumerate().filter_map(gap).min_by(|a, b| a.0.total_cmp(&b.0)).map(|nearest| nearest.1)
}

//! A real object, as an asset is fitted to it. Positions are measured from the scan's origin.

use geons_detect::object_frame::rotation_from_axes;
use geons_detect::{Object, Objects, Sighting, Symmetry};
use geons_shapes::OrientedPoint;
use geons_surface::statistics::{quantile, spread};
use glam::{Affine3A, DVec3, Quat, Vec3};

use crate::axes::snapped;
use crate::profile::Profile;

const POINTS: usize = 160;
/// The cosine of the tilt that is taken for an error in the pose: of a box, and of what has no flat sides to go by.
const LEVEL: [f32; 2] = [0.99, 0.96];

pub(crate) struct StandIn {
    pub category: Option<String>,
    pub probability: f32,
    /// The box that users are given: its rotation, and its sides.
    pub reported: (Quat, Vec3),
    /// If it is furniture: the height of its seat or its top, as in a [`Profile`].
    pub level: Option<f32>,
    pub center: Vec3,
    /// Its own, but level if it nearly is. If any heading would do, +Z is towards the sensor.
    pub rotation: Quat,
    /// Round all that was seen of it, and down to what it stands on.
    pub size: Vec3,
    pub symmetry: Symmetry,
    pub has_handle: bool,
    /// In its own frame.
    pub points: Vec<OrientedPoint>,
    /// The same, of unit length.
    pub to_sensor: Vec3,
    /// In the scan's frame.
    pub up: Vec3,
    /// How far below `center` it stands.
    pub depth: f32,
    /// The metres in one of these lengths.
    pub metres: f32,
}

impl StandIn {
    pub fn all(found: &Objects) -> Vec<Self> {
        found
            .objects
            .iter()
            .zip(&found.sightings)
            .map(|(object, sighting)| {
                Self::new(object, sighting, found.scene.surface.origin, found.up, found.metres_per_length)
            })
            .collect()
    }

    /// `origin` is the scan's, and `up` is against gravity.
    pub fn new(object: &Object, sighting: &Sighting, origin: DVec3, up: Option<Vec3>, metres: f32) -> Self {
        let (mut center, mut size) = ((object.center - origin).as_vec3(), object.size);
        let mut rotation = object.rotation.as_quat();
        let reported = (rotation, size);
        let up = up.unwrap_or(rotation * Vec3::Y);
        let to_sensor =
            sighting.eye.map_or(rotation_from_axes(Vec3::X, up) * Vec3::Z, |eye| (eye - center).normalize_or(up));
        if matches!(object.symmetry, Symmetry::Round | Symmetry::Ball) {
            let axis = rotation * Vec3::Y;
            rotation = rotation_from_axes(axis.cross(if axis.dot(up).abs() > 0.5 { to_sensor } else { up }), axis);
        }

        let upward = rotation * snapped(rotation.inverse() * up, 0.0);
        let is_level = upward.dot(up) > LEVEL[usize::from(object.symmetry != Symmetry::Box)];
        if is_level {
            rotation = Quat::from_rotation_arc(upward, up) * rotation;
        }

        // An example that is posed on it may be a little smaller than it is.
        let seen = |share: f32| {
            let along =
                |axis: Vec3| sighting.points.iter().map(move |point| (point.position - center).dot(rotation * axis));
            Vec3::from(Vec3::AXES.map(|axis| quantile(&mut along(axis).collect::<Vec<_>>(), share).unwrap_or(0.0)))
        };
        let (low, high) = (seen(0.01).min(-size / 2.0), seen(0.99).max(size / 2.0));
        (center, size) = (center + rotation * low.midpoint(high), high - low);

        let own_up = rotation.inverse() * up;
        let reach = match object.symmetry {
            Symmetry::Round => (own_up.y.abs() * size.y + own_up.with_y(0.0).length() * size.z) / 2.0,
            _ => own_up.abs().dot(size) / 2.0,
        };
        // The foot of what stands on a table is lost in the table; a wider gap means that it stands on something else.
        let widest_gap = (0.08 * size.length()).min(reach);
        let height = sighting.support.map(|plane| plane.normal.dot(center - plane.point));
        let mut depth = height.filter(|&height| height - reach < widest_gap && height > 0.3 * reach).unwrap_or(reach);
        if is_level {
            let axis = own_up.abs().max_position();
            let top = size[axis] / 2.0;
            center += up * (top - depth) / 2.0;
            (size[axis], depth) = (top + depth, top.midpoint(depth));
        }

        let inverse = rotation.inverse();
        let local = |point: &OrientedPoint| OrientedPoint {
            position: inverse * (point.position - center),
            normal: inverse * point.normal,
        };
        let points = spread(&sighting.points, POINTS).map(local).collect();
        let (symmetry, has_handle) = (object.symmetry, sighting.has_handle);
        let profile = || Profile::of(sighting.points.iter().map(|point| local(point).position / size));
        Self {
            category: object.category.clone(),
            probability: object.presence().min(1.0),
            reported,
            level: sighting.is_furniture.then(profile).flatten().map(|profile| profile.level),
            center,
            rotation,
            size,
            symmetry,
            has_handle,
            points,
            to_sensor: inverse * to_sensor,
            up,
            depth,
            metres,
        }
    }

    /// Its own up, and if it lies down, its axis that is nearest to the scene's.
    pub fn ups(&self) -> impl Iterator<Item = Vec3> + Clone {
        let upward = snapped(self.rotation.inverse() * self.up, 0.0);
        [Vec3::Y].into_iter().chain((upward != Vec3::Y).then_some(upward))
    }

    /// Whether a place in the scan lies in its box, once that is scaled by this factor.
    pub fn holds(&self, place: Vec3, factor: f32) -> bool {
        (self.rotation.inverse() * (place - self.center)).abs().cmplt(factor * self.size / 2.0).all()
    }

    pub fn scan_from_object(&self) -> Affine3A {
        Affine3A::from_rotation_translation(self.rotation, self.center)
    }
}

//! How well a posed example agrees with the scan.

use geons_shapes::OrientedPoint;
use geons_surface::statistics::spread;
use glam::Vec3;

use super::refine::matches;
use super::target::{Pose, Target};
use super::template::Template;
use crate::object_frame::Geometry;
use crate::scene::VisibilityMap;

geons_learn::features! {
    /// Lengths are in [units](crate::Scale::unit).
    pub struct Agreement {
        /// The RMS distance of the object's points from the example: over their noise, and over the example's diagonal.
        pub error: [f32; 2],
        /// The share of those points that lie on it, given their noise.
        pub inliers: f32,
        /// The mean cosine between their normals and its own.
        pub normal_cosine: f32,
        /// The shares of its side towards the sensor that were seen, seen through, hidden, and had no reading.
        pub visible: [f32; 4],
        /// The share of it that lies under the table.
        pub sunk: f32,
        /// The area that was seen, over its whole area.
        pub coverage: f32,
        /// The logarithms of its stretches along its three axes, the least first.
        pub stretch: [f32; 3],
        /// The cosine between its +Y and up; 1 if it has no up.
        pub uprightness: f32,
    }
}

impl Target<'_> {
    pub(crate) fn agreement(&self, template: &Template, pose: &Pose) -> Agreement {
        let (noise, diagonal) = (self.parts[0].noise, (template.size * pose.scale).length());
        let tolerance = 2.0 * noise + 0.02 * diagonal;
        let some: Vec<OrientedPoint> = spread(self.points, 160).copied().collect();
        let terms = matches(template, pose, &some)
            .map(|near| Vec3::new(near.distance.powi(2), f32::from(near.distance < tolerance), near.cosine.abs()));
        let [square, inliers, normal_cosine] = (terms.sum::<Vec3>() / some.len() as f32).into();

        let (scene_from_template, probes) = (pose.scene_from_template(), spread(&template.points, 160));
        let (mut visible, mut sunk, each) = ([0.0; 4], 0.0, 1.0 / probes.len() as f32);
        for probe in probes {
            let place = scene_from_template.transform_point3(probe.position);
            sunk += each
                * f32::from(
                    self.support.and_then(|support| support.height_of(place)).is_some_and(|height| height < -tolerance),
                );
            let faces = |map: &&VisibilityMap| {
                (pose.rotation * probe.normal).dot((map.viewpoint - place).normalize_or_zero()) > 0.25
            };
            match self.visibility.filter(faces).map(|map| map.clearance(place) / (2.0 * tolerance)) {
                None => {}
                Some(-1.0..=1.0) => visible[0] += 1.0,
                Some(1.0..) => visible[1] += 1.0,
                Some(..-1.0) => visible[2] += 1.0,
                Some(_) => visible[3] += 1.0,
            }
        }
        let facing = visible.iter().sum::<f32>().max(1.0);
        let area =
            template.points.len() as f32 * template.spacing.powi(2) * pose.scale.element_product().powf(2.0 / 3.0);
        let [least, most] = [pose.scale.min_element(), pose.scale.max_element()].map(f32::ln);
        let has_up = !template.flips && template.geometry != Geometry::Box;
        Agreement {
            error: [square.sqrt() / noise, square.sqrt() / diagonal],
            inliers,
            normal_cosine,
            visible: visible.map(|count| count / facing),
            sunk,
            coverage: self.parts.iter().map(|part| part.area).sum::<f32>() / area,
            stretch: [least, pose.scale.element_product().ln() - least - most, most],
            uprightness: if has_up { (pose.rotation * Vec3::Y).dot(self.up) } else { 1.0 },
        }
    }
}

//! What one full search has found, made ready for the tracks.

use geons_shapes::OrientedPoint;
use geons_surface::statistics::spread;
use glam::{Affine3A, DAffine3};

use super::shape::{Reading, moved};
use crate::detector::Detector;
use crate::object::Objects;
use crate::room::Room;

/// The most points that are kept of what was seen of an object.
const MOST_SEEN: usize = 400;

/// One found object.
pub(super) struct Find {
    /// Rigid. It gives offsets from the scan's origin.
    pub scan_from_object: Affine3A,
    /// In its own frame: the likeliest, and then its alternatives.
    pub readings: Vec<Reading>,
    /// What was seen of it, in its own frame.
    pub seen: Vec<OrientedPoint>,
    /// Between those.
    pub spacing: f32,
}

impl Find {
    /// The likeliest first.
    pub fn all_in(model: &Detector, found: &Objects) -> Vec<Self> {
        let (scene, mut samples) = (&found.scene, vec![Vec::new(); found.objects.len()]);
        for (sample, &part) in scene.surface.samples.iter().zip(&scene.part_of) {
            found
                .object_of_part
                .get(part as usize)
                .into_iter()
                .flatten()
                .for_each(|&object| samples[object].push(sample));
        }
        let mut areas = vec![0.0; found.objects.len()];
        found.object_of_sample.iter().flatten().for_each(|&object| areas[object] += Room::VOXEL.powi(2));
        let find = |index: usize| {
            let (object, sighting, origin) = (&found.objects[index], &found.sightings[index], scene.surface.origin);
            let scan_from_object =
                (DAffine3::from_translation(-origin) * DAffine3::from_mat4(object.scene_from_object)).as_affine3a();
            let own = spread(&samples[index], MOST_SEEN)
                .map(|own| OrientedPoint { position: own.position, normal: own.normal });
            let seen: Vec<OrientedPoint> = if samples[index].is_empty() {
                spread(&sighting.points, MOST_SEEN).copied().collect()
            } else {
                own.collect()
            };
            let area = areas[index] + samples[index].iter().map(|sample| sample.area()).sum::<f32>();
            let object_from_scan = scan_from_object.inverse();
            Self {
                scan_from_object,
                readings: Reading::all_of(model, object, sighting, origin),
                spacing: (area / seen.len().max(1) as f32).sqrt().max(0.01 * object.size.length()),
                seen: seen.iter().map(|point| moved(point, &object_from_scan)).collect(),
            }
        };
        (0..found.objects.len()).map(find).collect()
    }

    /// That it is there.
    pub fn presence(&self) -> f32 {
        self.readings.iter().map(|reading| reading.object.probability).sum()
    }
}

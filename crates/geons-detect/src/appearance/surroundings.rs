//! What lies in and round a candidate's box.

use geons_surface::statistics::spread;
use glam::Vec3;

use super::features::Surroundings;
use super::upright_box::UprightBox;
use crate::scene::Scene;

/// In units: how far outside the box its surroundings are probed.
const SHELL: f32 = 0.25;

impl Surroundings {
    pub(super) fn of(scene: &Scene, group: &[usize], upright: &UprightBox) -> Self {
        let (unit, half, scene_from_box) = (scene.graph.unit, upright.size / 2.0, upright.scene_from_box());
        let outer = half + SHELL * unit;
        let thirds = [-0.66, 0.0, 0.66];
        let sheet = |height: f32| {
            thirds.iter().flat_map(|x| thirds.map(|z| Vec3::new(x * half.x, height, z * half.z))).collect()
        };
        let ring = |height: f32| {
            let sides = thirds.iter().flat_map(|&at| [[at, -1.0], [at, 1.0], [-1.0, at], [1.0, at]]);
            sides.map(|[x, z]| Vec3::new(x * outer.x, height, z * outer.z)).collect()
        };
        let [low, middle, high] = thirds.map(|third| sheet(third * half.y));
        let places: [Vec<Vec3>; 7] =
            [low, middle, high, sheet(outer.y), ring(-0.3 * half.y), ring(0.7 * half.y), sheet(-outer.y)];
        let visibility = scene.visibility_of(group);
        let space = places.map(|probes| {
            let Some(visibility) = visibility else { return [0.0; 3] };
            let clearances =
                probes.iter().map(|&probe| visibility.clearance(scene_from_box.transform_point3(probe)) / unit);
            let counts = clearances
                .map(|clear| Vec3::new(f32::from(clear > 0.15), f32::from(clear < -0.15), f32::from(clear.is_nan())));
            (counts.sum::<Vec3>() / probes.len() as f32).into()
        });

        let (mut areas, box_from_scene) = ([0.0; 4], scene_from_box.inverse());
        for part in scene.graph.parts_beside(group) {
            let some = spread(&part.points, 16).map(|point| box_from_scene.transform_point3(point.position));
            let each = part.area / some.len() as f32;
            for place in some.filter(|place| place.abs().cmplt(outer + SHELL * unit).all()) {
                let is_within = place.abs().cmplt(half);
                let region = match (is_within.x && is_within.z, is_within.y) {
                    (true, true) => 0,
                    (false, true) => 2,
                    _ if place.y > 0.0 => 1,
                    _ => 3,
                };
                areas[region] += each;
            }
        }
        let own = scene.graph.area_of(group) * unit * unit;
        Self { space, neighbours: areas.map(|area| (area / own).sqrt()) }
    }
}

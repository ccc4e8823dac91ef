//! Measuring a candidate.

use geons_learn::Graph;
use geons_shapes::{Kind, OrientedPoint};
use glam::Vec3;

use super::features::{CandidateFeatures, ExtentFeatures, GRID, SolidFeatures, Surroundings, ViewFeatures};
use super::solids::{fit_round, headings, profile, squareness};
use super::upright_box::UprightBox;
use crate::grouping::GroupFeatures;
use crate::method::coarse_summary;
use crate::scene::{Scene, spread_over};

/// Points that its shape is measured on.
const POINTS: usize = 192;

impl CandidateFeatures {
    /// Of a `group` with these features and this objectness, whose `graph` is the `standard` method's.
    pub fn of(scene: &Scene, group: &[usize], features: GroupFeatures, objectness: f32, graph: &Graph) -> Self {
        let (parts, unit) = (scene.graph.parts_of(group), scene.graph.unit);
        let points = spread_over(parts.clone(), POINTS);
        let largest = parts.clone().max_by(|a, b| a.area.total_cmp(&b.area)).expect("a group has a part");
        let up = scene.graph.up.try_normalize().unwrap_or(largest.direction);
        let upright = UprightBox::round(&points, up, 0.05 * unit);
        let [noise, spacing] = features.resolution.map(|length| length * unit);

        let eye = scene
            .visibility_of(group)
            .map(|visibility| upright.rotation.inverse() * (visibility.viewpoint - upright.center));
        let (to_sensor, distance) = eye.map_or((Vec3::ZERO, 12.0 * unit), Vec3::normalize_and_length);
        let height = scene.graph.support_under(upright.center).and_then(|support| support.height_of(upright.center));
        let above = |rise: f32| height.map_or(0.0, |height| (4.0 * (height + rise).max(0.0) / unit).ln_1p());

        let fit = |mask: Vec3| fit_round(&upright.points, mask, upright.size.length() / 2.0, [noise, unit]);
        let (sphere, (layers, rings)) = (fit(Vec3::ONE), profile(&upright));
        let area_of =
            |kind: Kind| parts.clone().filter(|part| part.kind() == Some(kind)).map(|part| part.area).sum::<f32>();
        Self {
            objectness: log_odds(objectness),
            group: features,
            view: ViewFeatures {
                is_one_view: f32::from(eye.is_some()),
                has_gravity: f32::from(scene.graph.up != Vec3::ZERO),
                to_sensor: to_sensor.abs().into(),
                log_lengths: [distance, noise, spacing].map(|length| (length / unit).ln()),
            },
            extent: ExtentFeatures {
                log_size: (upright.size / unit).to_array().map(f32::ln),
                log_area: features.area.ln(),
                has_support: f32::from(height.is_some()),
                heights: [-0.5, 0.5].map(|end| above(end * upright.size.y)),
            },
            solids: SolidFeatures {
                sphere: sphere.features,
                sphere_height: height
                    .map_or(0.0, |height| ((height + sphere.center.y) / sphere.radius).clamp(-2.0, 4.0)),
                upright: fit(Vec3::ONE - Vec3::Y).features,
                lying: fit(Vec3::ONE - Vec3::X).features,
                headings: headings(&upright.points),
                squareness: squareness(&points, largest.direction),
                kinds: Kind::ALL.map(|kind| area_of(kind) / (features.area * unit * unit)),
            },
            layers,
            rings,
            occupancy: occupancy(&upright, if to_sensor.x < 0.0 { -1.0 } else { 1.0 }),
            slopes: slopes(&upright.points),
            surroundings: Surroundings::of(scene, group, &upright),
            invariants: coarse_summary(&graph.summary),
        }
    }
}

/// Kept within ±7.
pub(crate) fn log_odds(probability: f32) -> f32 {
    ((probability + 1e-3) / (1.001 - probability)).ln()
}

/// The two knots of `count` that a value from 0 to 1 lies between, each with its share.
fn knots(value: f32, count: usize) -> [(usize, f32); 2] {
    let place = (value * (count - 1) as f32).clamp(0.0, count as f32 - 1.001);
    [(place as usize, 1.0 - place.fract()), (place as usize + 1, place.fract())]
}

/// Mirrored by the sign `side`, so that the sensor is always towards +X.
fn occupancy(upright: &UprightBox, side: f32) -> [f32; GRID[0] * GRID[1] * GRID[2]] {
    let mut grid = [0.0; GRID[0] * GRID[1] * GRID[2]];
    for point in &upright.points {
        let place = point.position * Vec3::new(side, 1.0, 1.0) / upright.size + 0.5;
        let [along, up, across] = [0, 1, 2].map(|axis| knots(place[axis], GRID[axis]));
        for corner in 0..8 {
            let (x, y, z) = (along[corner & 1], up[corner >> 1 & 1], across[corner >> 2]);
            grid[(x.0 * GRID[1] + y.0) * GRID[2] + z.0] += x.1 * y.1 * z.1;
        }
    }
    grid.map(|sum| (sum / upright.points.len() as f32).sqrt())
}

fn slopes(points: &[OrientedPoint]) -> [f32; 8] {
    let mut sums = [0.0; 8];
    points.iter().flat_map(|point| knots(0.5 + 0.5 * point.normal.y, 8)).for_each(|(knot, share)| sums[knot] += share);
    sums.map(|sum| (sum / points.len() as f32).sqrt())
}

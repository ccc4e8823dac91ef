//! Which way is up in a room. The common directions of its normals are the candidates, and a network judges how the
//! scan is spread along each: floors have furniture on them, and ceilings do not.

use std::collections::BTreeMap;

use geons_learn::{Features, Network};
use geons_surface::Sample;
use geons_surface::statistics::{quantile, spread};
use glam::Vec3;

use crate::usual_up::{camera_up, prior_of_up};

/// The height of a band, in metres.
const BAND: f32 = 0.2;
const BANDS: usize = 15;
const CANDIDATES: usize = 5;
/// The network's log odds count for at most this much, so that a file's or a camera's own up can settle a doubt.
const SUREST: f32 = 5.0;
/// How much more that counts in a room than on a table: whatever scans rooms has an accelerometer.
const PRIOR_WEIGHT: f32 = 2.5;
/// In log odds.
const SURE_LEAD: f32 = 6.0;
/// In radians. No scan drifts farther from the up that it was saved with.
const MOST_DRIFT: f32 = 0.2;

geons_learn::features! {
    /// How a scan is spread along a direction. Each triple holds the roots of the shares of the samples that are level,
    /// slanting and upright.
    pub struct UpFeatures {
        /// Band by band from the bottom.
        pub from_below: [[f32; 3]; BANDS],
        /// The same from the top.
        pub from_above: [[f32; 3]; 5],
        /// Of all samples.
        pub all: [f32; 3],
        /// The logarithm of the distance from bottom to top.
        pub height: f32,
    }
}

impl UpFeatures {
    /// Of `samples`, if `up` were up.
    pub fn of(samples: &[Sample], up: Vec3) -> Self {
        let some = spread(samples, 3000);
        let mut heights: Vec<f32> = some.clone().map(|sample| sample.position.dot(up)).collect();
        let [bottom, top] = [0.01, 0.99].map(|share| quantile(&mut heights, share).unwrap_or(0.0));
        let (mut below, mut above, mut all) = ([[0.0; 3]; BANDS], [[0.0; 3]; 5], [0.0; 3]);
        for sample in some.clone() {
            let (height, slant) = (sample.position.dot(up), sample.normal.dot(up).abs());
            let kind = usize::from(slant < 0.93) + usize::from(slant < 0.25);
            let bands =
                [below.get_mut(((height - bottom) / BAND) as usize), above.get_mut(((top - height) / BAND) as usize)];
            bands.into_iter().flatten().chain([&mut all]).for_each(|counts| counts[kind] += 1.0);
        }
        let roots = |counts: [f32; 3]| counts.map(|count| (count / some.len() as f32).sqrt());
        Self {
            from_below: below.map(roots),
            from_above: above.map(roots),
            all: roots(all),
            height: (top - bottom + 0.1).ln(),
        }
    }
}

/// The commonest directions of the normals, and the one across the first two; each both ways.
pub fn up_candidates(samples: &[Sample]) -> Vec<Vec3> {
    let normals: Vec<Vec3> = spread(samples, 1500).map(|sample| sample.normal).collect();
    let count = |way: Vec3| normals.iter().filter(|normal| normal.dot(way).abs() > 0.975).count();
    let mut seeds: Vec<Vec3> = spread(&normals, 100).copied().collect();
    seeds.sort_by_cached_key(|&seed| std::cmp::Reverse(count(seed)));
    let mut ways: Vec<Vec3> = Vec::new();
    for seed in seeds {
        if ways.len() < CANDIDATES && ways.iter().all(|way| way.dot(seed).abs() < 0.85) {
            ways.push(squared(seed, &normals));
            if let [first, second] = ways[..] {
                ways.extend(first.cross(second).try_normalize().map(|third| squared(third, &normals)));
            }
        }
    }
    ways.into_iter().flat_map(|way| [way, -way]).collect()
}

/// `up`, turned until the normals that are nearly along it or nearly across it are as exactly so as they can be.
fn squared(up: Vec3, normals: &[Vec3]) -> Vec3 {
    let step = |up: Vec3, width: f32| {
        let (mut pull, mut stiffness) = (Vec3::ZERO, 1e-6);
        for &normal in normals {
            let cosine = normal.dot(up);
            let (miss, share) = match cosine.abs() > 0.7 {
                true => (normal * cosine.signum() - up, 1.0),
                false => (-normal * cosine, 0.7),
            };
            let weight = (1.0 + miss.length_squared() / (width * width)).powi(-2);
            (pull, stiffness) = (pull + miss * weight, stiffness + share * weight);
        }
        (up + pull / stiffness).normalize_or(up)
    };
    [0.25, 0.2, 0.15, 0.12, 0.1, 0.1, 0.1].into_iter().fold(up, step)
}

/// The best candidate, and whether it is far better than every other.
pub(super) fn up_of(samples: &[Sample], eye: Option<Vec3>, network: &Network) -> (Vec3, bool) {
    let camera_up = eye.and_then(|eye| camera_up(samples, eye));
    let merit = |up: Vec3| {
        let odds =
            network.probabilities(&UpFeatures::of(samples, up).to_vector()).map_or(1.0, |both| both[1] / both[0]);
        odds.ln().clamp(-2.0 * SUREST, SUREST) + PRIOR_WEIGHT * prior_of_up(up, camera_up).ln()
    };
    let ranked: Vec<(f32, Vec3)> = up_candidates(samples).into_iter().map(|up| (merit(up), up)).collect();
    let (most, best) = ranked.iter().copied().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((0.0, Vec3::Y));
    let is_sure = ranked.iter().all(|&(merit, up)| up.dot(best) > 0.95 || merit < most - SURE_LEAD);
    (squared(best, &spread(samples, 8000).map(|own| own.normal).collect::<Vec<_>>()), is_sure)
}

/// The file's own +Y or +Z, if the room leans from it by no more than its parts lean from each other. Such a scan began
/// level and drifted.
pub(super) fn reported_up(samples: &[Sample], measured: Vec3) -> Vec3 {
    let mut regions = BTreeMap::<[i32; 3], Vec3>::new();
    for sample in samples.iter().filter(|sample| sample.normal.dot(measured).abs() > 0.95) {
        let region = regions.entry((sample.position / 1.5).floor().as_ivec3().into()).or_default();
        *region += sample.normal * sample.normal.dot(measured).signum();
    }
    let leans = regions.into_values().filter(|sum| sum.length() > 60.0).map(|sum| sum.angle_between(measured));
    let warp = quantile(&mut leans.collect::<Vec<_>>(), 0.9).unwrap_or(0.0);
    [Vec3::Y, Vec3::Z]
        .into_iter()
        .find(|axis| axis.angle_between(measured) < (2.0 * warp).min(MOST_DRIFT))
        .unwrap_or(measured)
}

use glam::Vec3;
use rayon::prelude::*;

use crate::morton::CHUNK;
use crate::statistics::{median, quantile, spread};
use crate::{Draw, NEIGHBOURS, PointTree};

/// A cloud of up to this many points is searched whole. Above it, the count grows as the square root.
const WHOLE_CLOUD: f32 = 160_000.0;

/// The size and density of a cloud, from a part of it. Strays and repeated points do not move them.
#[derive(Clone, Debug)]
pub struct Extent {
    /// How many are valid.
    pub points: usize,
    /// The median along each axis.
    pub center: Vec3,
    /// The median distance from `center`.
    pub radius: f32,
    /// The distance between points where they are dense: the first decile.
    pub spacing: f32,
    spacings: Vec<f32>,
}

impl Extent {
    /// `None` if the points all lie in one place.
    pub fn of(cloud: &[Vec3]) -> Option<Self> {
        let points = cloud.par_chunks(CHUNK).map(|chunk| chunk.iter().filter(|point| point.is_finite()).count()).sum();
        let stride = usize::clamp(points / 2048, 1, 128);
        let mut rng = fastrand::Rng::with_seed(0);
        let mut picks: Vec<Vec3> = cloud.chunks(stride).map(|chunk| chunk[rng.index(chunk.len())]).collect();
        // A heap of copies would have no spacing, and hide the rest.
        picks.retain(|point| point.is_finite());
        picks.sort_unstable_by_key(|point| point.to_array().map(f32::to_bits));
        picks.dedup();
        let tree = PointTree::new(&picks);
        let probes: Vec<Vec3> = spread(tree.points(), 128).copied().collect();
        let center = Vec3::from_array([0, 1, 2].map(|axis| median(probes.iter().map(|p| p[axis])).unwrap_or(0.0)));
        let radius = median(probes.iter().map(|probe| probe.distance(center)))?;

        // On a surface, a disc that holds k of one point in `stride` has the area of k·stride spacings squared.
        let spacing_per_reach = (std::f32::consts::PI / (NEIGHBOURS * stride) as f32).sqrt();
        let reaches = probes.iter().zip(tree.nearest::<NEIGHBOURS>(&probes));
        let reaches = reaches.map(|(probe, near)| probe.distance(picks[near[NEIGHBOURS - 1] as usize]));
        let mut spacings: Vec<f32> = reaches.map(|reach| reach * spacing_per_reach).filter(|s| s.is_normal()).collect();
        Some(Self { points, center, radius, spacing: quantile(&mut spacings, 0.1)?, spacings })
    }

    /// The distance between points where they are densest, which may be under a hundredth of them.
    pub fn finest_spacing(&self) -> f32 {
        self.spacings.iter().copied().fold(self.spacing, f32::min)
    }

    /// The finest voxels that are worth using.
    pub(crate) fn finest_voxel(&self) -> f32 {
        // Random points, λ to a voxel on average, fill (1 − e^−λ)/λ voxels each.
        let share_kept = |voxel: f32| {
            let loads = self.spacings.iter().map(|spacing| (1.4 * (voxel / spacing).powi(2)).max(1e-3));
            loads.map(|load| -(-load).exp_m1() / load).sum::<f32>() / self.spacings.len() as f32
        };
        let mut voxel = 0.75 * self.spacing;
        while share_kept(voxel) > (WHOLE_CLOUD / self.points as f32).sqrt() {
            voxel *= 1.05;
        }
        voxel
    }
}

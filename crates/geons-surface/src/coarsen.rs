//! Choosing the size of the voxels, region by region.
//!
//! A region is coarsened for one of two reasons. It is plain, so that larger voxels lose nothing and save time. Or it
//! is rough, and larger voxels make it smooth: noise wider than the spacing, a depth camera's steps and a laser's
//! lines all vanish at some size. A region that never gets smooth stays as it is.

use fearless_simd::{Level, dispatch};
use glam::Vec3;
use rayon::prelude::*;

use crate::lanes::{LANES, Packet};
use crate::local_fit::{LocalFits, fit_around};
use crate::statistics::{median, quantile, spread};
use crate::voxels::Voxels;

/// Successive voxels that are coarsened together.
const REGION: usize = 352;
/// Up to this roughness, normals are good to about ten degrees.
const SMOOTH: f32 = 0.14;
/// Up to this relief, a neighbourhood is flat.
const PLAIN: f32 = 0.035;
/// How many times a region's voxels may double in size.
const MAX_DOUBLINGS: u8 = 9;
/// Fewer voxels than this no longer show a shape.
const FEWEST_VOXELS: usize = 150;
/// A cloud this small is quick to search whole.
const FEW_VOXELS: usize = 4096;

pub(crate) fn coarsen(finest: Voxels) -> Voxels {
    let coarser = || {
        let once = finest.merged(|_| 1);
        let twice = once.merged(|_| 2);
        _ = (once.tree(), twice.tree());
        [once, twice]
    };
    let (_, [once, mut coarsest]) = rayon::join(|| finest.tree(), coarser);
    let fit = |voxels: &Voxels, region: usize| dispatch!(Level::new(), simd => fit_around(simd, voxels, &probes(&finest, region)));
    let first_choice = |region: usize| {
        let doubled = (once.len() >= FEWEST_VOXELS).then(|| fit(&once, region));
        if finest.len() > FEW_VOXELS && doubled.as_ref().is_some_and(is_gentle) {
            let is_worth_asking =
                doubled.is_some_and(|fits| fits.relief.into_iter().filter(|&relief| relief > 2.0 * PLAIN).count() < 2);
            return Some(if is_worth_asking && is_plain(&fit(&coarsest, region)) { 2 } else { 1 });
        }

        if is_smooth(&fit(&finest, region), 0) {
            return Some(0);
        }
        doubled.filter(|fits| is_smooth(fits, 1)).map(|_| 1)
    };
    let mut doublings: Vec<Option<u8>> = (0..finest.len().div_ceil(REGION)).into_par_iter().map(first_choice).collect();
    for level in 2..=MAX_DOUBLINGS {
        if !doublings.contains(&None) {
            break;
        }
        if level > 2 {
            coarsest = coarsest.merged(|_| level);
        }
        if coarsest.len() < FEWEST_VOXELS {
            break;
        }
        let finer = Finer {
            region_starts: finest.starts[..finest.len()].iter().step_by(REGION).copied().collect(),
            doublings: &doublings,
        };
        let choice = |(region, &chosen): (usize, &Option<u8>)| {
            chosen.or_else(|| {
                let fits = fit(&coarsest, region);
                let around = fits.neighbours.map(|neighbours| finer.level_among(&neighbours, &coarsest));
                let mut finer: Vec<f32> = around.into_iter().flatten().collect();
                if 2 * finer.len() > LANES {
                    return quantile(&mut finer, 0.5).map(|level| level.round() as u8);
                }
                is_smooth(&fits, level).then_some(level)
            })
        };
        doublings = doublings.par_iter().enumerate().map(choice).collect();
    }
    let is_thick =
        finest.len() > FEW_VOXELS && 5 * doublings.iter().filter(|level| level.is_none()).count() > 4 * doublings.len();
    is_thick
        .then(|| collapsed(&finest))
        .flatten()
        .unwrap_or_else(|| finest.merged(|voxel| doublings[voxel / REGION].unwrap_or(0)))
}

/// Places in a region, spread by points and not by voxels so that strays count for little.
fn probes(finest: &Voxels, region: usize) -> Packet {
    let starts = &finest.starts[region * REGION..=finest.len().min((region + 1) * REGION)];
    let (first, count) = (starts[0] as usize, (starts[starts.len() - 1] - starts[0]) as usize);
    Packet::from_fn(|lane| {
        let point = first + ((2 * lane as u64 + 1) * count as u64 / (2 * LANES as u64)) as usize;
        finest.means[region * REGION + starts.partition_point(|&start| start as usize <= point) - 1]
    })
}

/// Whether the surface holds no crease, and no bend tighter than the reach.
fn is_gentle(fits: &LocalFits) -> bool {
    holds_but_for_strays(fits, |lane| fits.relief[lane] < 0.1 && fits.roughness[lane] < 0.065)
}

/// Whether the surface is flat and has no edge in reach: at an edge, the neighbours lie farther off.
fn is_plain(fits: &LocalFits) -> bool {
    let nearest = fits.reach.into_iter().fold(f32::INFINITY, f32::min);
    holds_but_for_strays(fits, |lane| {
        fits.relief[lane].max(fits.roughness[lane]) < PLAIN && fits.reach[lane] < 1.3 * nearest
    })
}

/// Whether `holds` for every probe but one or two strays, whose neighbours lie far off.
fn holds_but_for_strays(fits: &LocalFits, holds: impl Fn(usize) -> bool) -> bool {
    let nearest = fits.reach.into_iter().fold(f32::INFINITY, f32::min);
    let mut failing = (0..LANES).filter(|&lane| !holds(lane));
    failing.clone().count() <= 2 && failing.all(|lane| fits.reach[lane] > 1.6 * nearest)
}

/// Whether half the probes are smooth. Each doubling loses detail, so less is asked of the next.
fn is_smooth(fits: &LocalFits, level: u8) -> bool {
    let limit = SMOOTH + 0.02 * f32::from(level.min(2));
    2 * fits.roughness.into_iter().filter(|&roughness| roughness < limit).count() >= LANES
}

/// The regions that have settled on finer voxels. Strays round them look like a thick smooth layer from afar, so a
/// region among them takes their size.
struct Finer<'a> {
    /// The first point of each region.
    region_starts: Vec<u32>,
    doublings: &'a [Option<u8>],
}

impl Finer<'_> {
    /// Their mean level, if they hold most of the points of these of `voxels`.
    fn level_among(&self, neighbours: &[u32], voxels: &Voxels) -> Option<f32> {
        let (mut all, mut settled, mut levels) = (0.0, 0.0, 0.0);
        for &voxel in neighbours {
            let (start, end) = (voxels.starts[voxel as usize], voxels.starts[voxel as usize + 1]);
            let region = self.region_of(start.midpoint(end));
            all += (end - start) as f32;
            if let Some(level) = self.doublings[region] {
                (settled, levels) = (settled + (end - start) as f32, levels + (end - start) as f32 * f32::from(level));
            }
        }
        (settled > 0.6 * all).then(|| levels / settled)
    }

    fn region_of(&self, point: u32) -> usize {
        self.region_starts.partition_point(|&first| first <= point) - 1
    }
}

/// For a cloud that is rough nearly everywhere: its finest voxels that are smooth once drawn into the middle of their
/// layer. Where noise is not much below the size of the shape, voxels that span the layer would lose the shape.
fn collapsed(finest: &Voxels) -> Option<Voxels> {
    let levels = (1..=MAX_DOUBLINGS)
        .map(|level| finest.merged(|_| level))
        .take_while(|voxels| voxels.len() >= 2 * FEWEST_VOXELS);
    levels.filter(|voxels| 6 * voxels.len() < finest.starts[finest.len()] as usize).map(Voxels::diffused).find(|voxels| {
        let places: Vec<Vec3> = spread(&voxels.means, 8 * LANES).copied().collect();
        let fit = |places: &[Vec3]| dispatch!(Level::new(), simd => fit_around(simd, voxels, &Packet::padded(places, |&p| p)));
        median(places.chunks(LANES).flat_map(|places| fit(places).roughness)).is_some_and(|roughness| roughness < 0.7 * SMOOTH)
    })
}

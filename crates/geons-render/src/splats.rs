//! A cloud as discs that just close the gaps between its points.

use geons_io::Scan;
use geons_surface::PointTree;
use geons_surface::statistics::{quantile, spread};
use glam::Vec3;
use rayon::prelude::*;

use crate::Exhibit;

/// A disc is at most this many times as wide as is usual among its neighbours.
const MOST_GROWTH: f32 = 1.3;

pub(crate) struct Splats {
    /// Indices into the scan's points.
    pub points: Vec<u32>,
    pub radii: Vec<f32>,
}

impl Splats {
    /// At most `limit` of the valid points that are `wanted`. Up to half are kept for those on an object, which may be
    /// few.
    pub fn of(scan: &Scan, exhibit: &Exhibit, limit: usize, wanted: impl Fn(usize) -> bool + Sync) -> Self {
        let all = (0..scan.points.len() as u32).into_par_iter().with_min_len(4096);
        let valid = all.filter(|&point| scan.points[point as usize].is_finite() && wanted(point as usize));
        let (on_objects, rest): (Vec<u32>, Vec<u32>) = valid.partition(|&point| exhibit.is_on_object(point as usize));
        // Pixels lie in rows, and leave narrower gaps than points that are strewn.
        let reach = if scan.grid.is_some() && on_objects.len() + rest.len() <= limit { 0.62 } else { 0.85 };
        let mut points = thinned(on_objects, limit - rest.len().min(limit / 2));
        points.extend(thinned(rest, limit - points.len()));

        let mut placed: Vec<(Vec3, u32)> =
            points.into_iter().map(|point| (scan.points[point as usize], point)).collect();
        gather_near_ones(&mut placed);
        let (positions, points): (Vec<Vec3>, Vec<u32>) = placed.into_iter().unzip();
        let tree = PointTree::new(&positions);
        let nearest: Vec<[u32; 7]> = positions.par_chunks(4096).flat_map_iter(|some| tree.nearest(some)).collect();
        let gap = |(position, near): (&Vec3, &[u32; 7])| reach * position.distance(positions[near[6] as usize]);
        let gaps: Vec<f32> = positions.par_iter().zip(&nearest).map(gap).collect();
        // A point on a rim or off a dense surface has its neighbours far away, but they have theirs near.
        let radius = |(&own, near): (&f32, &[u32; 7])| {
            let mut around = near.map(|other| gaps[other as usize]);
            own.min(MOST_GROWTH * quantile(&mut around, 0.4).unwrap_or(own))
        };
        let mut radii: Vec<f32> = gaps.par_iter().zip(&nearest).map(radius).collect();
        // A stray is far from its neighbours, but stands for no surface.
        let widest = 1.3 * quantile(&mut spread(&radii, 4096).copied().collect::<Vec<_>>(), 0.93).unwrap_or(0.0);
        radii.iter_mut().for_each(|radius| *radius = radius.min(widest));
        Self { points, radii }
    }
}

/// Orders them so that each eight lie close together, which a search of a large tree needs of its queries.
fn gather_near_ones(placed: &mut [(Vec3, u32)]) {
    if placed.len() <= 8 {
        return;
    }
    let some = spread(placed, 16).map(|placed| placed.0);
    let axis = (some.clone().fold(Vec3::MIN, Vec3::max) - some.fold(Vec3::MAX, Vec3::min)).max_position();
    let middle = (placed.len() / 2).next_multiple_of(8);
    placed.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let (low, high) = placed.split_at_mut(middle);
    rayon::join(|| gather_near_ones(low), || gather_near_ones(high));
}

/// One from each of `limit` runs, at a place that steps by the golden ratio: even steps would stripe an image.
fn thinned(points: Vec<u32>, limit: usize) -> Vec<u32> {
    if points.len() <= limit {
        return points;
    }
    let run = points.len() as f64 / limit as f64;
    let place = |rank: usize| ((rank as f64 + (rank as f64 * 0.618_033_988_749_895).fract()) * run) as usize;
    let mut kept: Vec<u32> = (0..limit).map(|rank| points[place(rank).min(points.len() - 1)]).collect();
    kept.dedup();
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cloud_in_no_order_is_thinned_to_discs_that_fit_its_spacing() {
        let strewn = |index: u32| {
            Vec3::from([0.754_877_666, 0.569_840_291, 0.0].map(|step: f64| (step * f64::from(index)).fract() as f32))
        };
        let Splats { points, radii } =
            Splats::of(&Scan::from_points((0..500_000).map(strewn).collect()), &Exhibit::default(), 250_000, |_| true);
        assert_eq!(points.len(), 250_000);
        assert!(radii.iter().all(|radius| (0.001..0.005).contains(radius)));
    }

    #[test]
    fn points_beside_a_dense_surface_get_discs_of_its_size() {
        let grid =
            |step: f32, z: f32| (0..10_000).map(move |at| Vec3::new((at % 100) as f32, (at / 100) as f32, z) * step);
        // A sparse surface elsewhere must not make them any wider.
        let fringe = (0..20).map(|at| Vec3::new(0.05 * at as f32, 0.5, 0.04));
        let scan = Scan::from_points(fringe.chain(grid(0.01, 0.0)).chain(grid(0.05, 100.0)).collect());
        let Splats { points, radii } = Splats::of(&scan, &Exhibit::default(), usize::MAX, |_| true);
        for (point, radius) in points.into_iter().zip(radii) {
            assert!(if point < 10_020 { 0.007..0.025 } else { 0.035..0.1 }.contains(&radius), "{point}: {radius}");
        }
    }
}

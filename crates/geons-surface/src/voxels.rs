//! Averaging a cloud into voxels that are as fine as its size allows.

use std::sync::OnceLock;

use glam::Vec3;
use rayon::prelude::*;

use crate::NEIGHBOURS;
use crate::morton::{CHUNK, Sorted};
use crate::tree::PointTree;

/// The means of runs of sorted points.
pub(crate) struct Voxels {
    pub means: Vec<Vec3>,
    tree: OnceLock<PointTree>,
    codes: Vec<u64>,
    /// Where each voxel's points start, and then the end.
    pub starts: Vec<u32>,
    /// Each voxel's say in a local fit: a stray point has little beside a full voxel.
    pub weights: Vec<f32>,
}

impl Voxels {
    /// `points` are in the order of `sorted`.
    pub fn new(points: &[Vec3], Sorted { codes, starts, .. }: Sorted) -> Self {
        let means = starts.par_windows(2).with_min_len(CHUNK / 4).map(|run| {
            let run = &points[run[0] as usize..run[1] as usize];
            run[0] + run.iter().map(|&point| point - run[0]).sum::<Vec3>() / run.len() as f32
        });
        Self::of_means(means.collect(), codes, starts)
    }

    fn of_means(means: Vec<Vec3>, codes: Vec<u64>, starts: Vec<u32>) -> Self {
        let weights = starts.windows(2).map(|run| (run[1] - run[0]).min(16) as f32).collect();
        Self { means, tree: OnceLock::new(), codes, starts, weights }
    }

    pub fn tree(&self) -> &PointTree {
        self.tree.get_or_init(|| PointTree::of_sorted(self.means.clone(), &self.codes))
    }

    pub fn len(&self) -> usize {
        self.codes.len()
    }

    /// With each moved to the mean of its neighbours' points, a few times over: that drifts to where points are
    /// densest.
    pub fn diffused(self) -> Self {
        let neighbours: Vec<[u32; NEIGHBOURS]> =
            self.means.par_chunks(1024).flat_map_iter(|means| self.tree().nearest(means)).collect();
        let count = |voxel: &u32| (self.starts[*voxel as usize + 1] - self.starts[*voxel as usize]) as f32;
        let step = |means: Vec<Vec3>, _| {
            let mean = |near: &[u32; NEIGHBOURS]| {
                near.iter().map(|v| means[*v as usize] * count(v)).sum::<Vec3>() / near.iter().map(count).sum::<f32>()
            };
            neighbours.par_iter().map(mean).collect()
        };
        Self::of_means((0..4).fold(self.means.clone(), step), self.codes, self.starts)
    }

    /// Joins the voxels that share an octree cell `doublings(voxel)` levels above the finest.
    pub fn merged(&self, doublings: impl Fn(usize) -> u8) -> Self {
        let cell = |voxel: usize| (doublings(voxel), self.codes[voxel] >> (3 * doublings(voxel)));
        let room = self.len() + 1;
        let (mut means, mut codes, mut starts) =
            (Vec::<Vec3>::with_capacity(room), Vec::with_capacity(room), Vec::<u32>::with_capacity(room));
        for (voxel, &mean) in self.means.iter().enumerate() {
            let (start, end) = (self.starts[voxel], self.starts[voxel + 1]);
            match (means.last_mut(), starts.last()) {
                (Some(last), Some(first)) if cell(voxel) == cell(voxel - 1) => {
                    *last += (mean - *last) * ((end - start) as f32 / (end - first) as f32);
                }
                _ => {
                    means.push(mean);
                    codes.push(self.codes[voxel]);
                    starts.push(start);
                }
            }
        }
        starts.push(self.starts[self.len()]);
        Self::of_means(means, codes, starts)
    }
}

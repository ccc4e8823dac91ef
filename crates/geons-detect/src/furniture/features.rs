//! What a cluster of votes is named by.

use geons_learn::sparse::UNet;
use geons_surface::statistics::spread;
use glam::{Vec3, Vec3Swizzles};

use super::ballot::{Ballot, Voter};
use super::standing_box::StandingBox;
use super::votes::{CLASSES, Vote};
use crate::appearance::log_odds;
use crate::room::Room;

/// Samples that stand for a cluster.
const SAMPLES: usize = 400;
/// Cells of the occupancy grid: from back to front, from the floor to the top, and from the middle to either side.
const GRID: [usize; 3] = [4, 6, 3];

geons_learn::features! {
    /// A cluster in its own upright box. Lengths are metres.
    pub struct ClusterFeatures {
        /// The log odds of its mean vote.
        pub classes: [f32; CLASSES],
        /// The mean of the U-Net's last features.
        pub hidden: [f32; UNet::HIDDEN],
        /// The logarithms of its samples' count and of their area.
        pub amount: [f32; 2],
        /// Those of the sides of the box round them.
        pub seen: [f32; 3],
        /// Of that box's bottom and top.
        pub heights: [f32; 2],
        /// The logarithms of the voted sides over the seen ones.
        pub voted: [f32; 3],
        /// From the middle of the seen box to the voted one, over the voted reach.
        pub offset: [f32; 3],
        /// The length of the mean vote for a front.
        pub front: f32,
        /// How far the votes disagree: on the centre, over the reach; on the size; and on the class.
        pub scatter: [f32; 3],
        /// The logarithm of the kindred votes within three radii of its own, over its count.
        pub rivals: [f32; 3],
        /// The roots of the shares of its samples' neighbours that are outside it: of its kind, of another, and of the
        /// building.
        pub border: [f32; 3],
        /// The root of the share of its samples in each cell.
        pub occupancy: [[[f32; GRID[2]]; GRID[1]]; GRID[0]],
        /// The same of the level ones, by height.
        pub levels: [f32; GRID[1]],
    }
}

impl Ballot {
    /// A cluster's mean vote, and the box round what was seen of it.
    pub(super) fn summary(&self, room: &Room, cluster: &[u32]) -> (Vote, StandingBox) {
        let mean = Vote::mean(spread(cluster, SAMPLES).map(|&sample| &self.votes[sample as usize]));
        let points: Vec<Vec3> =
            spread(cluster, 5 * SAMPLES).map(|&sample| room.points[sample as usize].position).collect();
        let seen = StandingBox::round(&points, &mean);
        (mean, seen)
    }

    /// Of one of its clusters.
    pub fn features(&self, room: &Room, cluster: &[u32]) -> ClusterFeatures {
        let ((mean, seen), some) =
            (self.summary(room, cluster), spread(cluster, SAMPLES).map(|&sample| sample as usize));
        let (middle, reach, share) = (Voter::new(&mean, 0), mean.reach(), (some.len() as f32).recip());
        let (mut scatter, mut area, mut border) = (Vec3::ZERO, 0.0, [0.0; 3]);
        let (mut occupancy, mut levels) = ([[[0.0; GRID[2]]; GRID[1]]; GRID[0]], [0.0; GRID[1]]);
        for sample in some {
            let (vote, point) = (&self.votes[sample], room.points[sample]);
            let discord = vote.classes.iter().zip(&mean.classes).map(|(own, mean)| (own - mean).abs()).sum();
            scatter += share
                * Vec3::new(vote.center.distance(mean.center) / reach, vote.log_size.distance(mean.log_size), discord);
            area += share * room.surface.samples[sample].area() * cluster.len() as f32;

            let beside = room.surface.neighbours[sample].into_iter().skip(3).step_by(4);
            for other in
                beside.filter(|other| cluster.binary_search(other).is_err()).map(|other| &self.votes[other as usize])
            {
                let kindred: f32 = other.classes.iter().zip(&mean.classes).take(CLASSES - 1).map(|(a, b)| a * b).sum();
                let shares = [kindred, other.of_a_piece() - kindred, other.classes[CLASSES - 1]];
                border.iter_mut().zip(shares).for_each(|(sum, own)| *sum += share * own.max(0.0));
            }

            let inside = (seen.rotation.inverse() * point.position - seen.low) / seen.size();
            let place = [inside.x, point.position.y / seen.high.y, (2.0 * inside.z - 1.0).abs()];
            let [x, y, z] =
                std::array::from_fn(|axis| ((place[axis] * GRID[axis] as f32) as usize).min(GRID[axis] - 1));
            occupancy[x][y][z] += share;
            levels[y] += share * f32::from(point.normal.y.abs() > 0.85);
        }
        let rivals = |radius: f32| self.near(middle, radius).map(|other| other.kinship(&middle)).sum::<f32>();
        let log_seen = (seen.size() + 0.05).map(f32::ln);
        ClusterFeatures {
            classes: mean.classes.map(log_odds),
            hidden: mean.hidden,
            amount: [(cluster.len() as f32).ln(), area.ln()],
            seen: log_seen.into(),
            heights: [seen.low.y, seen.high.y],
            voted: (mean.log_size.zyx() - log_seen).into(),
            offset: (seen.rotation.inverse() * (mean.center - seen.center()) / reach).abs().into(),
            front: mean.front.length(),
            scatter: scatter.into(),
            rivals: [0.3, 0.6, 1.0].map(|radius| (rivals(radius) / cluster.len() as f32 + 0.05).ln()),
            border: border.map(f32::sqrt),
            occupancy: occupancy.map(|slice| slice.map(|row| row.map(f32::sqrt))),
            levels: levels.map(f32::sqrt),
        }
    }
}

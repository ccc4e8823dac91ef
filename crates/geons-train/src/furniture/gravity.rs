//! Training the network that tells which way is up in a room.

use fastrand::Rng;
use geons_detect::room::{UpFeatures, up_candidates};
use geons_error::Result;
use geons_learn::{Features, Network, Schedule, Target, TrainingCase};
use geons_surface::statistics::spread;
use geons_surface::{Control, Draw, Sample};
use glam::Vec3;

use super::rooms::LabelledRoom;
use crate::naming::learnt_afresh;

/// Versions of each room.
const VERSIONS: usize = 4;
const HIDDEN: [usize; 2] = [64, 32];
const SCHEDULE: Schedule = Schedule { epochs: 30, rate: 0.004, seed: 0 };

/// One for each direction that the search would try, in versions of the room from a cubicle to a hall, and from bare to
/// full. Otherwise the network would learn that a room's height is its shortest side.
pub(super) fn gravity_cases(truth: &LabelledRoom, rng: &mut Rng) -> Vec<TrainingCase> {
    let mut cases = Vec::new();
    for _ in 0..VERSIONS {
        let (wider, deeper, taller) =
            (rng.scale_between(0.4, 1.8), rng.scale_between(0.5, 1.8), rng.scale_between(0.8, 1.7));
        let fullness = rng.between(0.15, 1.6);
        let is_kept: Vec<bool> = truth.pieces.iter().map(|_| rng.chance(fullness)).collect();
        let all = spread(&truth.room.surface.samples, 4000).zip(spread(&truth.piece_of, 4000));
        let stretched = all.filter(|(_, piece)| piece.is_none_or(|piece| is_kept[piece])).map(|(&own, _)| {
            let Vec3 { x, y, z } = own.position;
            // Furniture keeps its height.
            Sample { position: Vec3::new(wider * x, y + (taller - 1.0) * (y - 1.3).max(0.0), deeper * z), ..own }
        });
        let samples: Vec<Sample> = stretched.collect();
        cases.extend(up_candidates(&samples).into_iter().map(|up| TrainingCase {
            features: UpFeatures::of(&samples, up).to_vector(),
            targets: vec![Target { classes: vec![usize::from(up.y > 0.95)], share: 1.0 }],
            weight: 1.0,
        }));
    }
    cases
}

pub(super) fn learn_gravity(cases: &[TrainingCase], control: &Control) -> Result<Network> {
    learnt_afresh(cases, &HIDDEN, 2, SCHEDULE, control)
}

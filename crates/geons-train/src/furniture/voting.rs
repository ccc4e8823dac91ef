//! Training the U-Net whose cells vote.

use std::f32::consts::{FRAC_PI_2, TAU};

use fastrand::Rng;
use geons_detect::furniture::{CLASSES, Cells, Prediction};
use geons_error::Result;
use geons_learn::softmax;
use geons_learn::sparse::{Gradient, Muon, PackedUNet, UNet};
use geons_scan::Furniture;
use geons_shapes::OrientedPoint;
use geons_surface::{Control, Draw};
use glam::{Mat3, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::rooms::{LabelledRoom, TruePiece};

const SEED: u64 = 1;
const ROUNDS: usize = 90;
/// Rooms that are simulated at a time, and how often each is then shown, turned and stretched anew.
const ROUND: usize = 240;
const SHOWINGS: usize = 3;
/// Rooms in one step.
const BATCH: usize = 4;
/// The greatest step. It rises over the first fiftieth of the steps, and falls to zero over the rest.
const RATE: f32 = 0.016;
/// How much each part of a prediction counts beside its class.
const OFFSET_WEIGHT: f32 = 1.6;
const SIZE_WEIGHT: f32 = 0.4;
const FRONT_WEIGHT: f32 = 0.3;
/// How much a cell of the building counts, and one of an object that has `USUAL_CELLS`. A larger object's count less.
const BUILDING_WEIGHT: f32 = 0.35;
const USUAL_CELLS: f32 = 200.0;

/// A new network, trained on rooms that are simulated as it goes.
pub(crate) fn learn_votes(control: &Control) -> Result<PackedUNet> {
    let mut network = UNet::new(SEED);
    let (mut muon, mut rng) = (Muon::new(&network), Rng::with_seed(SEED));
    for round in 0..ROUNDS {
        control.report("learning to vote", round, ROUNDS)?;
        let rooms = (ROUND * round..ROUND * (round + 1)).into_par_iter();
        let rooms: Vec<LabelledRoom> = rooms.filter_map(|index| LabelledRoom::simulated(&[], SEED, index)).collect();
        let mut batches = Vec::new();
        for _ in 0..SHOWINGS {
            let mut order: Vec<(u64, &LabelledRoom)> = rooms.iter().map(|room| (rng.u64(..), room)).collect();
            order.sort_by_key(|own| own.0);
            batches.extend(order.chunks(BATCH).map(<[_]>::to_vec));
        }
        for (index, batch) in batches.iter().enumerate() {
            let gradient = |&(seed, room): &(u64, _)| gradient(&network, room, &mut Rng::with_seed(seed));
            let gradients: Vec<Gradient> = batch.par_iter().with_max_len(1).map(gradient).collect();
            let progress = (round as f32 + (index + 1) as f32 / (SHOWINGS * ROUND / BATCH + 1) as f32) / ROUNDS as f32;
            muon.step(&mut network, &gradients, RATE * (50.0 * progress).min(1.0 - progress));
        }
    }
    Ok(PackedUNet::of(&network))
}

/// Of the loss on a room that has been turned, mirrored, stretched and leant at random.
fn gradient(network: &UNet, truth: &LabelledRoom, rng: &mut Rng) -> Gradient {
    let heading =
        if rng.chance(0.2) { rng.between(0.0, TAU) } else { FRAC_PI_2 * rng.index(4) as f32 + 0.04 * rng.normal() };
    let lean = Mat3::from_cols(Vec3::X, Vec3::new(0.03 * rng.normal(), 1.0, 0.03 * rng.normal()), Vec3::Z);
    let turn = Mat3::from_rotation_y(heading) * Mat3::from_diagonal(Vec3::new(*rng.pick(&[1.0, -1.0]), 1.0, 1.0));
    let [wider, taller] = [0.06, 0.04].map(|deviation| (deviation * rng.normal()).exp());
    let (stretch, lift) = (Vec3::new(wider, taller, wider), Vec3::Y * 0.012 * rng.normal());
    let moved = |point: Vec3| lean * (turn * point * stretch) + lift;
    let points =
        truth.room.points.iter().map(|own| OrientedPoint { position: moved(own.position), normal: turn * own.normal });
    // Many scans do not reach high, and the walls up there take most of the time.
    let top = rng.between(1.1, 2.8);
    let points =
        points.map(|own| if own.position.y < top { own } else { OrientedPoint { position: Vec3::ZERO, ..own } });
    let cells = Cells::new(&points.collect::<Vec<_>>(), Vec3::new(rng.f32(), rng.f32(), rng.f32()));
    let pieces = truth.pieces.iter().map(|&own| TruePiece {
        center: moved(own.center),
        size: own.size * stretch,
        front: turn * own.front,
        ..own
    });
    let pieces: Vec<TruePiece> = pieces.collect();

    let (mut piece_of, mut counts) = (vec![None; cells.positions.len()], vec![0.0; pieces.len()]);
    cells
        .members
        .iter()
        .zip(&cells.lattice.rows)
        .for_each(|(&own, &row)| piece_of[row as usize] = truth.piece_of[own as usize]);
    piece_of.iter().flatten().for_each(|&piece| counts[piece] += 1.0);
    network.gradient(&cells.lattice, &cells.inputs, |outputs| {
        let slope = |((outputs, piece), &position): ((_, Option<usize>), _)| {
            let weight = piece.map_or(BUILDING_WEIGHT, |piece| (USUAL_CELLS / (counts[piece] + 60.0)).sqrt());
            let slopes: [f32; UNet::OUTPUTS] =
                slopes(Prediction::from(outputs), position, piece.map(|piece| &pieces[piece])).into();
            // Next to nothing counts as nothing, since subnormal floats are slow.
            slopes.map(|slope| if slope.abs() < 1e-6 { 0.0 } else { weight * slope })
        };
        outputs.iter().zip(piece_of).zip(&cells.positions).map(slope).collect()
    })
}

/// Of the cross-entropy of the class, the distances of the centre and the size, and the square of the front's.
fn slopes(own: Prediction, position: Vec3, piece: Option<&TruePiece>) -> Prediction {
    let mut classes = own.classes;
    softmax(&mut classes);
    classes[piece.map_or(CLASSES - 1, |piece| piece.kind as usize)] -= 1.0;
    let Some(&TruePiece { kind, center, size, front, .. }) = piece else {
        return Prediction { classes, ..Prediction::default() };
    };
    let size = if kind.has_front() || size.x > size.z { size } else { size.zyx() };
    let softly = |miss: Vec3, knee: f32| miss / miss.length().max(knee);
    let share = if kind == Furniture::Other { 0.5 } else { 1.0 };
    Prediction {
        classes,
        offset: share * OFFSET_WEIGHT * softly(position + own.offset - center, 0.04)
            / (0.45 + 0.5 * size.xz().length()),
        log_size: share * SIZE_WEIGHT * softly(own.log_size - size.map(f32::ln), 0.1),
        front: FRONT_WEIGHT * (own.front - front.xz() * f32::from(kind.has_front())),
    }
}

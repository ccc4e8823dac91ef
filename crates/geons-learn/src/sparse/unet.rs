//! The layers. Each level has a stream of features, and each layer adds a convolution of one stream to another.

use super::lattice::{LEVELS, Lattice, Pair};
use super::product::{Rows, scatter};
use crate::matrix::BLOCK;

/// The streams past those of the levels. They have a row for each of the finest cells.
pub(super) const INPUT: usize = LEVELS;
const HEAD: usize = LEVELS + 1;
pub(super) const OUTPUT: usize = LEVELS + 2;
pub(super) const WIDTHS: [usize; LEVELS + 3] = [32, 48, 64, 64, 64, UNet::INPUTS, UNet::HIDDEN, UNet::OUTPUTS];

/// The stream that each layer reads, and the one that it adds to.
#[rustfmt::skip]
pub(super) const LAYERS: [[usize; 2]; 25] = [
    [INPUT, 0],
    [0, 1], [1, 1], [1, 1],
    [1, 2], [2, 2], [2, 2],
    [2, 3], [3, 3], [3, 3],
    [3, 4], [4, 4],
    [4, 3], [3, 3],
    [3, 2], [2, 2], [2, 2], [2, 2],
    [2, 1], [1, 1], [1, 1],
    [1, 0], [0, 0],
    [0, HEAD], [HEAD, OUTPUT],
];

/// Gives each occupied cell [`Self::OUTPUTS`] values, from the [`Self::INPUTS`] values of the cells round it.
#[derive(Clone, Debug, PartialEq)]
pub struct UNet {
    /// For each layer and each of its taps, a row for each input.
    pub(super) weights: Vec<Vec<f32>>,
}

/// What the network made of one input.
#[derive(Clone, Debug)]
pub struct Pass {
    pub(super) streams: Vec<Rows>,
    /// For each layer, what it read.
    pub(super) read: Vec<Activation>,
}

/// A stream with each row scaled to a mean square of 1.
#[derive(Clone, Debug)]
pub(super) struct Activation {
    /// With the negative values cut to zero.
    pub rectified: Rows,
    /// These two are kept only for training.
    pub scaled: Vec<f32>,
    pub gains: Vec<f32>,
}

impl UNet {
    /// Values that each cell is given.
    pub const INPUTS: usize = BLOCK;
    /// Features of each cell that the outputs are made from.
    pub const HIDDEN: usize = 4 * BLOCK;
    /// Values that each cell gives.
    pub const OUTPUTS: usize = BLOCK;

    /// With random weights.
    pub fn new(seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let layer = |&[from, to]: &[usize; 2]| {
            // A surface fills about half of a kernel, and a cell has one parent.
            let rows = WIDTHS[from] * if from == to + 1 { 1 } else { taps([from, to]).div_ceil(2) };
            let reach = (if from == to || to == OUTPUT { 0.7 } else { 5.0 } / rows as f32).sqrt();
            (0..weight_count([from, to])).map(|_| reach * (2.0 * rng.f32() - 1.0)).collect()
        };
        Self { weights: LAYERS.iter().map(layer).collect() }
    }

    /// `inputs` has a row for each of the lattice's distinct cells.
    pub fn apply(&self, lattice: &Lattice, inputs: &[[f32; Self::INPUTS]]) -> Pass {
        self.forward(lattice, inputs, false)
    }

    pub(super) fn forward(&self, lattice: &Lattice, inputs: &[[f32; Self::INPUTS]], is_training: bool) -> Pass {
        let (mut streams, mut kept) = (blank_streams(lattice), Vec::new());
        for (&[from, to], weights) in LAYERS.iter().zip(&self.weights) {
            let read = match from {
                INPUT => Activation::plain(Rows { values: inputs.as_flattened().to_vec(), width: Self::INPUTS }),
                _ => Activation::of(&streams[from], is_training),
            };
            let (taps, side) = joined(lattice, [from, to]);
            for (pairs, weights) in taps.iter().zip(weights.chunks(WIDTHS[from] * WIDTHS[to])) {
                scatter(&mut streams[to], &read.rectified, weights, pairs, side);
            }
            kept.extend((is_training || to == OUTPUT).then_some(read));
        }
        Pass { streams, read: kept }
    }
}

impl Pass {
    /// A row for each cell.
    pub fn outputs(&self) -> &[[f32; UNet::OUTPUTS]] {
        self.streams[OUTPUT].values.as_chunks().0
    }

    /// The same of the last hidden features.
    pub fn hidden(&self) -> &[[f32; UNet::HIDDEN]] {
        self.read.last().map_or(&[], |last| last.rectified.values.as_chunks().0)
    }
}

impl Activation {
    fn plain(rectified: Rows) -> Self {
        Self { rectified, scaled: Vec::new(), gains: Vec::new() }
    }

    fn of(stream: &Rows, is_training: bool) -> Self {
        let (mut values, width) = (stream.values.clone(), stream.width);
        let scale = |row: &mut [f32]| {
            let gain = (mean_product(row, row) + 1e-4).sqrt().recip();
            row.iter_mut().for_each(|value| *value *= gain);
            gain
        };
        let gains = values.chunks_exact_mut(width).map(scale).collect();
        let scaled = if is_training { values.clone() } else { Vec::new() };
        values.iter_mut().for_each(|value| *value = if *value > 0.0 { *value } else { 0.0 });
        Self { rectified: Rows { values, width }, scaled, gains }
    }
}

/// In eight running sums, which the compiler keeps in vectors.
pub(super) fn mean_product(a: &[f32], b: &[f32]) -> f32 {
    let eights = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0);
    let sums = eights.fold([0.0; 8], |sums, (a, b)| std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]));
    sums.iter().sum::<f32>() / a.len() as f32
}

pub(super) fn blank_streams(lattice: &Lattice) -> Vec<Rows> {
    let cells = |stream: usize| lattice.levels.get(stream).map_or(lattice.count(), |level| level.cells);
    WIDTHS.iter().enumerate().map(|(stream, &width)| Rows::zeros(cells(stream), width)).collect()
}

fn taps([from, to]: [usize; 2]) -> usize {
    match to {
        HEAD | OUTPUT => 1,
        _ if from == to || from == INPUT => 27,
        _ => 8,
    }
}

pub(super) fn weight_count(layer: [usize; 2]) -> usize {
    taps(layer) * WIDTHS[layer[0]] * WIDTHS[layer[1]]
}

/// The rows that each of a layer's taps joins, and which side of a pair is read.
pub(super) fn joined(lattice: &Lattice, [from, to]: [usize; 2]) -> (&[Vec<Pair>], usize) {
    match taps([from, to]) {
        1 => (&lattice.levels[0].around[13..14], 0),
        27 => (&lattice.levels[to].around, 0),
        _ => (&lattice.levels[from.min(to)].parents, usize::from(to < from)),
    }
}

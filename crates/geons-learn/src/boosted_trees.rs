//! Gradient-boosted trees for a probability, after Friedman, *Greedy Function Approximation: A Gradient Boosting
//! Machine*. They suit features of mixed meaning, which a kernel would need a rate for each of.

use fastrand::Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::WrongLength;
use crate::platt::logistic;

const DEPTH: usize = 5;
const LEAVES: usize = 1 << DEPTH;
const BINS: usize = 32;
const LEARNING_RATE: f32 = 0.12;
/// Shrinks a leaf that has little weight behind it.
const SHRINKAGE: f32 = 4.0;
/// Each tree sees this share of the features and of the rows, so that none leans on one feature alone.
const SHARE: f32 = 0.5;

/// One case to learn from.
#[derive(Clone, Debug)]
pub struct Row {
    /// As many in every row.
    pub features: Vec<f32>,
    /// The wanted probability.
    pub target: f32,
    /// How much it counts; about 1.
    pub weight: f32,
}

/// A full binary tree: the children of branch i are 2i + 1 and 2i + 2.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Tree {
    /// A feature, and the value above which the second child is taken.
    branches: [(u8, f32); LEAVES - 1],
    /// Log odds.
    leaves: [f32; LEAVES],
}

/// A learnt probability.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BoostedTrees {
    width: usize,
    trees: Vec<Tree>,
}

/// One feature: the limits between its bins, and each row's bin.
struct Column {
    limits: Vec<f32>,
    bins: Vec<u8>,
}

impl BoostedTrees {
    /// No trees yet, for `width` features, which is at most 256.
    pub fn new(width: usize) -> Self {
        Self { width, trees: Vec::new() }
    }

    /// With `count` more trees, which correct its errors on `rows`.
    pub fn boosted(mut self, rows: &[Row], count: usize, seed: u64) -> Result<Self, WrongLength> {
        let width = self.width;
        if let Some(row) = rows.iter().find(|row| row.features.len() != width) {
            return Err(WrongLength { given: row.features.len(), expected: width });
        }
        let columns: Vec<Column> = (0..width).into_par_iter().map(|feature| Column::new(rows, feature)).collect();
        let mut rng = Rng::with_seed(seed);
        let mut log_odds: Vec<f32> = rows.par_iter().map(|row| self.log_odds(&row.features)).collect();
        let trees = (0..count).map(|_| {
            let features: Vec<usize> = (0..width).filter(|_| rng.f32() < SHARE).collect();
            let seen: Vec<u32> = (0..rows.len() as u32).filter(|_| rng.f32() < SHARE).collect();
            let derivatives = seen.iter().map(|&row| {
                let (Row { target, weight, .. }, p) = (&rows[row as usize], logistic(log_odds[row as usize]));
                [weight * (target - p), weight * p * (1.0 - p)]
            });
            let tree = Tree::grow(&columns, &features, &seen, &derivatives.collect::<Vec<_>>());
            log_odds
                .par_iter_mut()
                .zip(rows)
                .with_min_len(2048)
                .for_each(|(sum, row)| *sum += tree.value(&row.features));
            tree
        });
        self.trees.extend(trees);
        Ok(self)
    }

    /// For features in the order of the rows that it learnt from.
    pub fn probability(&self, features: &[f32]) -> Result<f32, WrongLength> {
        if features.len() != self.width {
            return Err(WrongLength { given: features.len(), expected: self.width });
        }
        Ok(logistic(self.log_odds(features)))
    }

    fn log_odds(&self, features: &[f32]) -> f32 {
        self.trees.iter().map(|tree| tree.value(features)).sum()
    }

    /// How many features it takes.
    pub fn width(&self) -> usize {
        self.width
    }
}

impl Column {
    fn new(rows: &[Row], feature: usize) -> Self {
        let mut sorted: Vec<f32> =
            rows.iter().map(|row| row.features[feature]).filter(|value| !value.is_nan()).collect();
        sorted.sort_unstable_by(f32::total_cmp);
        let mut limits: Vec<f32> = (1..BINS).filter_map(|bin| sorted.get(bin * sorted.len() / BINS).copied()).collect();
        limits.dedup();
        let bins =
            rows.iter().map(|row| limits.partition_point(|&limit| row.features[feature] > limit) as u8).collect();
        Self { limits, bins }
    }
}

impl Tree {
    /// `derivatives` are the loss's negative slope and its second derivative at each of the `seen` rows.
    fn grow(columns: &[Column], features: &[usize], seen: &[u32], derivatives: &[[f32; 2]]) -> Self {
        let add = |a: [f32; 2], b: [f32; 2]| [a[0] + b[0], a[1] + b[1]];
        let worth = |[slope, hessian]: [f32; 2]| slope * slope / (hessian + SHRINKAGE);
        let mut branches = [(0, f32::INFINITY); LEAVES - 1];
        // Each row's place within the level that is being split.
        let mut places = vec![0u8; seen.len()];
        for width in (0..DEPTH).map(|level| 1 << level) {
            let best_cuts = |&feature: &usize| {
                let Column { limits, bins } = &columns[feature];
                let mut sums = vec![[[0.0; 2]; BINS]; width];
                for ((&row, &place), &derivative) in seen.iter().zip(&places).zip(derivatives) {
                    let sum = &mut sums[place as usize][bins[row as usize] as usize % BINS];
                    *sum = add(*sum, derivative);
                }
                let best_cut = |sums: [[f32; 2]; BINS]| {
                    let (all, mut below, mut best) =
                        (sums.into_iter().fold([0.0; 2], add), [0.0; 2], (0.0, feature, 0));
                    for (bin, &sum) in sums[..limits.len()].iter().enumerate() {
                        below = add(below, sum);
                        let gain = worth(below) + worth([all[0] - below[0], all[1] - below[1]]) - worth(all);
                        best = if gain > best.0 { (gain, feature, bin) } else { best };
                    }
                    best
                };
                sums.into_iter().map(best_cut).collect()
            };
            let by_feature: Vec<Vec<(f32, usize, usize)>> = features.par_iter().map(best_cuts).collect();
            let best_at = |place: usize| by_feature.iter().map(|cuts| cuts[place]).max_by(|a, b| a.0.total_cmp(&b.0));
            let cuts: Vec<_> = (0..width).map(|place| best_at(place).filter(|cut| cut.0 > 1e-3)).collect();
            for (branch, cut) in branches[width - 1..].iter_mut().zip(&cuts) {
                *branch = cut.map_or(*branch, |(_, feature, bin)| (feature as u8, columns[feature].limits[bin]));
            }
            for (place, &row) in places.iter_mut().zip(seen) {
                let above = cuts[*place as usize]
                    .is_some_and(|(_, feature, bin)| columns[feature].bins[row as usize] as usize > bin);
                *place = 2 * *place + u8::from(above);
            }
        }
        let mut sums = [[0.0; 2]; LEAVES];
        places.iter().zip(derivatives).for_each(|(&place, &d)| sums[place as usize] = add(sums[place as usize], d));
        Self { branches, leaves: sums.map(|[slope, hessian]| LEARNING_RATE * slope / (hessian + SHRINKAGE)) }
    }

    #[inline]
    fn value(&self, features: &[f32]) -> f32 {
        let leaf = (0..DEPTH).fold(0, |at, _| {
            let (feature, limit) = self.branches[at];
            2 * at + 1 + usize::from(features.get(feature as usize).is_some_and(|&value| value > limit))
        });
        self.leaves[leaf + 1 - LEAVES]
    }
}

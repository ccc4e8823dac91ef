//! Training one SVM for each category on some samples, and trying them on the rest.

use rayon::prelude::*;

use crate::{Gram, Graph, Svm};

/// A graph to learn from.
#[derive(Clone, Debug)]
pub struct LabelledGraph {
    /// What was seen.
    pub graph: Graph,
    /// `None` for what is of no category.
    pub category: Option<usize>,
    /// Samples of one origin, such as views of one example, stay in one fold.
    pub origin: usize,
    /// How much it counts beside others of its category.
    pub weight: f32,
}

/// Samples, weighted so that every category counts the same however many it has. So does "none of these".
#[derive(Clone, Debug)]
pub struct Dataset<'a> {
    samples: Vec<&'a LabelledGraph>,
    categories: usize,
    weights: Vec<f32>,
}

impl<'a> Dataset<'a> {
    /// Each sample's category must be below `categories`.
    pub fn new(samples: Vec<&'a LabelledGraph>, categories: usize) -> Self {
        let slot = |sample: &LabelledGraph| sample.category.unwrap_or(categories);
        let mut totals = vec![0.0; categories + 1];
        samples.iter().for_each(|sample| totals[slot(sample)] += sample.weight);
        let mean = totals.iter().sum::<f32>() / totals.len() as f32;
        let weights = samples.iter().map(|sample| sample.weight * mean / totals[slot(sample)]).collect();
        Self { samples, categories, weights }
    }

    /// In the order of a Gram matrix's rows.
    pub fn samples(&self) -> &[&'a LabelledGraph] {
        &self.samples
    }

    /// Each sample's fold, dealt by origin within each category; `None` in a category of under `fewest` origins.
    pub fn folds(&self, count: usize, fewest: usize) -> Vec<Option<usize>> {
        let mut origins: Vec<_> = self.samples.iter().map(|sample| (sample.category, sample.origin)).collect();
        origins.sort_unstable();
        origins.dedup();
        let fold = |&&LabelledGraph { category, origin, .. }: &&LabelledGraph| {
            let own = origins.partition_point(|o| o.0 <= category) - origins.partition_point(|o| o.0 < category);
            (own >= fewest).then(|| origins.partition_point(|&other| other < (category, origin)) % count)
        };
        self.samples.iter().map(fold).collect()
    }

    /// For each category, an SVM against everything else, from the samples of these indices. `cost` is its C.
    pub fn machines(&self, gram: &Gram, cost: f32, is_used: impl Fn(usize) -> bool + Sync) -> Vec<Svm> {
        let train = |category: usize| {
            let costs = self.samples.iter().zip(&self.weights).enumerate().map(|(index, (sample, weight))| {
                let sign = if sample.category == Some(category) { 1.0 } else { -1.0 };
                if is_used(index) { sign * cost * weight } else { 0.0 }
            });
            Svm::train(gram, &costs.collect::<Vec<_>>())
        };
        (0..self.categories).into_par_iter().with_max_len(1).map(train).collect()
    }

    /// For each sample, each category's decision by SVMs that did not see its fold. A sample in no fold gets none.
    pub fn held_out(&self, gram: &Gram, cost: f32, folds: &[Option<usize>]) -> Vec<Vec<f32>> {
        let count = folds.iter().flatten().max().map_or(0, |last| last + 1);
        let without = |fold: usize| self.machines(gram, cost, |index| folds[index] != Some(fold));
        let machines: Vec<Vec<Svm>> = (0..count).into_par_iter().map(without).collect();
        let decide = |(index, fold): (usize, &Option<usize>)| {
            fold.iter().flat_map(|&fold| &machines[fold]).map(|svm| svm.decide(gram.row(index))).collect()
        };
        folds.par_iter().enumerate().map(decide).collect()
    }

    /// The weighted share of the held-out samples that are named rightly. Where some samples are of no category, a
    /// category must also say yes.
    pub fn accuracy(&self, gram: &Gram, cost: f32, folds: &[Option<usize>]) -> f32 {
        let least = if self.samples.iter().any(|sample| sample.category.is_none()) { 0.0 } else { f32::MIN };
        let (mut right, mut all) = (0.0, f32::MIN_POSITIVE);
        for (index, decisions) in self.held_out(gram, cost, folds).into_iter().enumerate() {
            if let Some((best, decision)) = decisions.into_iter().enumerate().max_by(|a, b| a.1.total_cmp(&b.1)) {
                let is_right = (decision > least).then_some(best) == self.samples[index].category;
                right += self.weights[index] * f32::from(is_right);
                all += self.weights[index];
            }
        }
        right / all
    }
}

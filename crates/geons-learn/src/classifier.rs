use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::{Dataset, Graph, GraphSet, Kernel, LabelledGraph, Sigmoid, Svm};

/// Folds whose held-out decisions calibrate the probabilities.
const FOLDS: usize = 3;

/// One SVM for each category, against everything else. They share their support vectors, so one kernel row serves all.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Classifier {
    kernel: Kernel,
    supports: Vec<Graph>,
    /// For each category: its bias, and a coefficient for each support vector.
    machines: Vec<(f32, Vec<f32>)>,
    /// The same from the clean samples alone, which nothing hidden or noisy has blurred. They are the first supports.
    clean_machines: Vec<(f32, Vec<f32>)>,
    /// One for all categories, since a rare one has too few held-out decisions for its own.
    sigmoid: Sigmoid,
    #[serde(skip)]
    prepared: OnceLock<GraphSet>,
}

impl Classifier {
    /// `cost` is the SVM's C. Every category weighs the same, however many samples it has. The first `clean`
    /// samples are the examples themselves.
    pub fn train(kernel: Kernel, samples: &[LabelledGraph], clean: usize, categories: usize, cost: f32) -> Self {
        let graphs: Vec<&Graph> = samples.iter().map(|sample| &sample.graph).collect();
        let kernel = kernel.fitted_to(&graphs);
        let (gram, dataset) = (kernel.gram(&graphs), Dataset::new(samples.iter().collect(), categories));
        // A category with too few origins to leave one out is split by samples instead.
        let folds = dataset.folds(FOLDS, FOLDS).into_iter().enumerate();
        let folds: Vec<_> = folds.map(|(index, fold)| fold.or(Some(index % FOLDS))).collect();
        let (decisions, machines) =
            rayon::join(|| dataset.held_out(&gram, cost, &folds), || dataset.machines(&gram, cost, |_| true));
        let held_out = decisions.iter().zip(samples).flat_map(|(decisions, sample)| {
            decisions.iter().enumerate().map(|(category, &decision)| (decision, sample.category == Some(category)))
        });
        let sigmoid = Sigmoid::fit(&held_out.collect::<Vec<_>>());

        let clean_machines = dataset.machines(&gram, cost, |index| index < clean);
        let is_support =
            |&index: &usize| machines.iter().chain(&clean_machines).any(|svm| svm.coefficients[index] != 0.0);
        let kept: Vec<usize> = (0..samples.len()).filter(is_support).collect();
        let kept_clean = &kept[..kept.partition_point(|&index| index < clean)];
        let thinned =
            |svm: &Svm, kept: &[usize]| (svm.bias, kept.iter().map(|&index| svm.coefficients[index]).collect());
        Self {
            kernel,
            supports: kept.iter().map(|&index| samples[index].graph.clone()).collect(),
            machines: machines.iter().map(|svm| thinned(svm, &kept)).collect(),
            clean_machines: clean_machines.iter().map(|svm| thinned(svm, kept_clean)).collect(),
            sigmoid,
            prepared: OnceLock::new(),
        }
    }

    /// For each category, the probability that `graph` is of it. They add up to 1 at most; the rest is "none of these".
    pub fn probabilities(&self, graph: &Graph) -> Vec<f32> {
        self.probabilities_from(&self.row(graph))
    }

    /// The category of what is known to be one object, with its probability. Both sets of SVMs have a say; the clean
    /// ones have little of what is unlike all their samples.
    pub fn name(&self, graph: &Graph) -> (usize, f32) {
        let row = self.row(graph);
        let votes =
            self.machines.iter().zip(&self.clean_machines).map(|(all, clean)| decide(all, &row) + decide(clean, &row));
        let best = votes.enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
        best.map(|(category, _)| (category, self.probabilities_from(&row)[category])).unwrap_or_default()
    }

    fn row(&self, graph: &Graph) -> Vec<f32> {
        self.kernel
            .row(graph, self.prepared.get_or_init(|| self.kernel.prepare(&self.supports.iter().collect::<Vec<_>>())))
    }

    fn probabilities_from(&self, row: &[f32]) -> Vec<f32> {
        let each: Vec<f32> =
            self.machines.iter().map(|machine| self.sigmoid.probability(decide(machine, row))).collect();
        let total = each.iter().sum::<f32>().max(1.0);
        each.into_iter().map(|probability| probability / total).collect()
    }

    /// What it compares graphs with.
    pub fn kernel(&self) -> &Kernel {
        &self.kernel
    }

    /// The graphs that it has kept.
    pub fn supports(&self) -> &[Graph] {
        &self.supports
    }

    /// Whether one that was read from a file is whole, and of this many categories.
    pub fn is_consistent(&self, categories: usize) -> bool {
        [self.machines.len(), self.clean_machines.len()] == [categories; 2]
            && self.machines.iter().all(|(_, coefficients)| coefficients.len() == self.supports.len())
            && self.supports.iter().all(|graph| self.kernel.accepts(graph))
    }
}

fn decide((bias, coefficients): &(f32, Vec<f32>), row: &[f32]) -> f32 {
    bias + coefficients.iter().zip(row).map(|(c, k)| c * k).sum::<f32>()
}

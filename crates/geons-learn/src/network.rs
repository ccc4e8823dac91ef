//! A multilayer perceptron with rectified units and a softmax. `network_training.rs` trains it.

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use crate::WrongLength;
use crate::matrix::{BLOCK, Left, add_product};

/// A standardised feature counts as at most this many deviations from its mean, so that no odd one decides alone.
const FARTHEST: f32 = 5.0;

/// Class probabilities from a feature vector.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Network {
    /// Each feature's mean, and one over its deviation.
    pub(crate) standards: Vec<[f32; 2]>,
    pub(crate) layers: Vec<Layer>,
    pub(crate) classes: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Layer {
    /// A multiple of [`BLOCK`].
    pub outputs: usize,
    /// A row for each input, and then a row of biases.
    pub weights: Vec<f32>,
}

impl Network {
    /// With random weights, for vectors like `some`. `hidden` gives each hidden layer's units.
    pub fn new(some: &[&[f32]], hidden: &[usize], classes: usize, seed: u64) -> Self {
        let (mut rng, mut inputs) = (Rng::with_seed(seed), some.first().map_or(0, |first| first.len()));
        let standard = |feature: usize| {
            let values = some.iter().filter_map(|vector| vector.get(feature)).filter(|value| value.is_finite());
            let values = values.map(|&value| f64::from(value));
            let mean = values.clone().sum::<f64>() / some.len() as f64;
            let variance = values.map(|value| (value - mean).powi(2)).sum::<f64>() / some.len() as f64;
            [mean as f32, (variance + 1e-4).sqrt().recip() as f32]
        };
        let standards = (0..inputs).map(standard).collect();
        let layers = hidden.iter().chain([&classes]).map(|units| {
            let (outputs, reach) = (units.next_multiple_of(BLOCK), (3.0 / inputs as f32).sqrt());
            let weights = (0..inputs * outputs).map(|_| reach * (2.0 * rng.f32() - 1.0));
            let layer = Layer { outputs, weights: weights.chain(vec![0.0; outputs]).collect() };
            inputs = outputs;
            layer
        });
        Self { standards, layers: layers.collect(), classes }
    }

    /// The same network for other classes. Each starts as a mixture of the old ones, with the shares given.
    pub fn with_classes(&self, mixtures: &[Vec<f32>]) -> Self {
        let mut network = Self { classes: mixtures.len(), ..self.clone() };
        if let Some(last) = network.layers.last_mut() {
            let outputs = mixtures.len().next_multiple_of(BLOCK);
            let rows = last.weights.chunks(last.outputs).flat_map(|row| {
                let mixed =
                    mixtures.iter().map(move |shares| shares.iter().zip(row).map(|(share, old)| share * old).sum());
                mixed.chain(vec![0.0; outputs - mixtures.len()])
            });
            *last = Layer { outputs, weights: rows.collect() };
        }
        network
    }

    /// One for each class. They add up to 1.
    pub fn probabilities(&self, features: &[f32]) -> Result<Vec<f32>, WrongLength> {
        let mut values = self.standardised(features)?;
        for (index, layer) in self.layers.iter().enumerate() {
            values = layer.apply(&values, index + 1 < self.layers.len());
        }
        values.truncate(self.classes);
        softmax(&mut values);
        Ok(values)
    }

    /// Whether one that was read from a file is whole, and takes and gives this many values.
    pub fn is_consistent(&self, features: usize, classes: usize) -> bool {
        let last = self.layers.iter().try_fold(features, |inputs, Layer { outputs, weights }| {
            let is_whole = (inputs + 1).checked_mul(*outputs) == Some(weights.len());
            (is_whole && *outputs > 0 && outputs.is_multiple_of(BLOCK)).then_some(*outputs)
        });
        (self.standards.len(), self.classes) == (features, classes) && last.is_some_and(|outputs| outputs >= classes)
    }

    /// A feature that is not finite counts as its mean.
    pub(crate) fn standardised(&self, features: &[f32]) -> Result<Vec<f32>, WrongLength> {
        if features.len() != self.standards.len() {
            return Err(WrongLength { given: features.len(), expected: self.standards.len() });
        }
        let standardised = features.iter().zip(&self.standards).map(|(value, [mean, gain])| (value - mean) * gain);
        Ok(standardised.map(|value| if value.is_finite() { value.clamp(-FARTHEST, FARTHEST) } else { 0.0 }).collect())
    }
}

impl Layer {
    pub fn inputs(&self) -> usize {
        self.weights.len() / self.outputs - 1
    }

    /// Of a row of inputs for each case.
    pub fn apply(&self, inputs: &[f32], is_rectified: bool) -> Vec<f32> {
        let (weights, biases) = self.weights.split_at(self.weights.len() - self.outputs);
        let mut outputs = biases.repeat(inputs.len() / self.inputs());
        add_product(&mut outputs, Left { values: inputs, strides: [self.inputs(), 1] }, weights, self.outputs);
        if is_rectified {
            outputs.iter_mut().for_each(|output| *output = output.max(0.0));
        }
        outputs
    }
}

/// Turns log odds into probabilities that add up to 1.
pub fn softmax(values: &mut [f32]) {
    let greatest = values.iter().copied().fold(f32::MIN, f32::max);
    values.iter_mut().for_each(|value| *value = (*value - greatest).max(-40.0).exp());
    let sum: f32 = values.iter().sum();
    values.iter_mut().for_each(|value| *value /= sum);
}

//! Backpropagation with dropout, and the steps of *Decoupled Weight Decay Regularization* (AdamW).

use fastrand::Rng;
use rayon::prelude::*;

use crate::WrongLength;
use crate::matrix::{Left, add_product};
use crate::network::{Layer, Network, softmax};

/// A batch is this many shards of this many cases. Their sums are added in order, whatever the number of threads.
const SHARDS: usize = 2;
const SHARD: usize = 128;
/// The share of the inputs, and of each hidden layer's units, that each case is trained without.
const DROPOUT: f32 = 0.2;
/// The share of the steps that have it. The rest undo its bias, since the network is used with all its units.
const WITH_DROPOUT: f32 = 0.85;
const WEIGHT_DECAY: f32 = 0.08;
/// How much of the running means of the gradient and of its square each step keeps.
const MEMORY: [f32; 2] = [0.9, 0.99];

/// One case to learn from.
#[derive(Clone, Debug)]
pub struct TrainingCase {
    /// As many in every case.
    pub features: Vec<f32>,
    /// Their shares add up to 1.
    pub targets: Vec<Target>,
    /// How much it counts; about 1.
    pub weight: f32,
}

/// A share of a case's probability, which should go to some classes. It does not matter to which of them.
#[derive(Clone, Debug)]
pub struct Target {
    /// Their indices.
    pub classes: Vec<usize>,
    /// From 0 to 1.
    pub share: f32,
}

/// How long and how fast a network learns.
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    /// Passes over all cases.
    pub epochs: usize,
    /// The greatest step. It rises over the first twentieth of the steps, and falls to zero over the rest.
    pub rate: f32,
    /// Of the order of the cases, and of the dropout.
    pub seed: u64,
}

impl Network {
    /// Minimises the cross-entropy on `cases`. It stops early once `goes_on`, which is given the epoch, says no.
    pub fn train(
        &mut self,
        cases: &[TrainingCase],
        schedule: Schedule,
        goes_on: impl Fn(usize) -> bool,
    ) -> Result<(), WrongLength> {
        let inputs: Vec<Vec<f32>> =
            cases.par_iter().map(|case| self.standardised(&case.features)).collect::<Result<_, _>>()?;
        let mut moments: Vec<[Vec<f32>; 2]> =
            self.layers.iter().map(|layer| [(); 2].map(|()| vec![0.0; layer.weights.len()])).collect();
        let (mut rng, mut order) = (Rng::with_seed(schedule.seed), Vec::from_iter(cases.iter().zip(&inputs)));
        let (steps, mut step) = (schedule.epochs * cases.len().div_ceil(SHARDS * SHARD), 0);
        for _ in (0..schedule.epochs).take_while(|&epoch| goes_on(epoch)) {
            (1..order.len()).for_each(|last| order.swap(last, rng.u64(..=last as u64) as usize));
            for batch in order.chunks(SHARDS * SHARD) {
                let seed = rng.u64(..);
                let dropout = if (step as f32) < WITH_DROPOUT * steps as f32 { DROPOUT } else { 0.0 };
                let gradient = |(shard, cases)| self.gradients(cases, dropout, Rng::with_seed(seed ^ shard as u64));
                let shards: Vec<Vec<Vec<f32>>> = batch.par_chunks(SHARD).enumerate().map(gradient).collect();
                step += 1;
                let progress = step as f32 / (steps + 1) as f32;
                let rate = schedule.rate * (20.0 * progress).min(1.0 - progress);
                for (index, (layer, moments)) in self.layers.iter_mut().zip(&mut moments).enumerate() {
                    let mut gradient = shards[0][index].clone();
                    shards[1..]
                        .iter()
                        .for_each(|shard| gradient.iter_mut().zip(&shard[index]).for_each(|(sum, own)| *sum += own));
                    adam_step(&mut layer.weights, moments, &gradient, rate, step);
                }
            }
        }
        Ok(())
    }

    /// For each layer, the gradient of the loss on `cases`, each of which comes with its standardised features.
    fn gradients(&self, cases: &[(&TrainingCase, &Vec<f32>)], dropout: f32, mut rng: Rng) -> Vec<Vec<f32>> {
        let mut values = vec![cases.iter().map(|case| &case.1[..]).collect::<Vec<_>>().concat()];
        for (index, layer) in self.layers.iter().enumerate() {
            drop_out(&mut values[index], dropout, &mut rng);
            values.push(layer.apply(&values[index], index + 1 < self.layers.len()));
        }
        let mut errors = values.pop().unwrap_or_default();
        let width = errors.len() / cases.len();
        errors.chunks_mut(width).zip(cases).for_each(|(outputs, case)| output_errors(outputs, self.classes, case.0));

        let mut gradients = vec![Vec::new(); self.layers.len()];
        for (index, (layer, inputs)) in self.layers.iter().zip(&values).enumerate().rev() {
            gradients[index] = layer.gradient(inputs, &errors);
            if index > 0 {
                errors = layer.input_errors(inputs, &errors, dropout);
            }
        }
        gradients
    }
}

impl Layer {
    fn gradient(&self, inputs: &[f32], errors: &[f32]) -> Vec<f32> {
        let mut gradient = vec![0.0; self.weights.len()];
        let (of_weights, of_biases) = gradient.split_at_mut(self.weights.len() - self.outputs);
        add_product(of_weights, Left { values: inputs, strides: [1, self.inputs()] }, errors, self.outputs);
        add_product(of_biases, Left { values: &[1.0], strides: [0, 0] }, errors, self.outputs);
        gradient
    }

    /// The errors of the rectified units that gave `inputs`.
    fn input_errors(&self, inputs: &[f32], errors: &[f32], dropout: f32) -> Vec<f32> {
        let count = self.inputs();
        let transposed = (0..self.outputs)
            .flat_map(|output| (0..count).map(move |input| self.weights[input * self.outputs + output]));
        let mut before = vec![0.0; inputs.len()];
        add_product(
            &mut before,
            Left { values: errors, strides: [self.outputs, 1] },
            &transposed.collect::<Vec<_>>(),
            count,
        );
        before.iter_mut().zip(inputs).for_each(|(error, &input)| *error *= f32::from(input > 0.0) / (1.0 - dropout));
        before
    }
}

/// Turns the last layer's `outputs` into the slope of −Σ share · ln(the probability of the target's classes).
fn output_errors(outputs: &mut [f32], classes: usize, case: &TrainingCase) {
    let mut probabilities = outputs[..classes].to_vec();
    softmax(&mut probabilities);
    outputs.fill(0.0);
    outputs[..classes].copy_from_slice(&probabilities);
    for Target { classes, share } in &case.targets {
        let total: f32 = classes.iter().map(|&class| probabilities[class]).sum();
        classes.iter().for_each(|&class| outputs[class] -= share * probabilities[class] / total);
    }
    // Next to nothing counts as nothing, since subnormal floats are slow.
    outputs.iter_mut().for_each(|error| *error = if error.abs() < 1e-9 { 0.0 } else { *error * case.weight });
}

fn drop_out(values: &mut [f32], share: f32, rng: &mut Rng) {
    for eight in values.chunks_mut(8) {
        for (value, draw) in eight.iter_mut().zip(rng.u64(..).to_le_bytes()) {
            *value *= f32::from(draw >= (256.0 * share) as u8) * (1.0 - share).recip();
        }
    }
}

fn adam_step(weights: &mut [f32], [means, squares]: &mut [Vec<f32>; 2], gradient: &[f32], rate: f32, step: usize) {
    let [first, second] = MEMORY.map(|memory| (1.0 - memory.powi(step.min(2000) as i32)).recip());
    for (((weight, mean), square), slope) in weights.iter_mut().zip(means).zip(squares).zip(gradient) {
        // The small terms keep the means of a unit that never fires from becoming subnormal.
        *mean = MEMORY[0] * *mean + (1.0 - MEMORY[0]) * slope + 1e-20;
        *square = MEMORY[1] * *square + (1.0 - MEMORY[1]) * slope * slope + 1e-12;
        *weight -= rate * (first * *mean / (second * *square).sqrt() + WEIGHT_DECAY * *weight);
    }
}

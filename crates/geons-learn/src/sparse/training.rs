//! Backpropagation, and the steps of *Muon is Scalable for LLM Training*: momentum, made orthogonal.

use rayon::prelude::*;

use super::lattice::Lattice;
use super::product::{Rows, correlate, scatter};
use super::unet::{Activation, INPUT, LAYERS, OUTPUT, UNet, WIDTHS, blank_streams, joined, mean_product};
use crate::matrix::{Left, add_product};

const MOMENTUM: f32 = 0.92;
const WEIGHT_DECAY: f32 = 0.03;
/// Of the odd polynomial that, repeated, takes every singular value to about 1.
const NEWTON_SCHULZ: [f32; 3] = [3.4445, -4.775, 2.0315];
const ITERATIONS: usize = 5;

/// The slope of a loss, for each of a [`UNet`]'s weights.
#[derive(Clone, Debug)]
pub struct Gradient(Vec<Vec<f32>>);

/// The state of training.
#[derive(Clone, Debug)]
pub struct Muon {
    momenta: Vec<Vec<f32>>,
}

impl UNet {
    /// `slopes_of` is given the outputs, and gives the loss's slope at each.
    pub fn gradient(
        &self,
        lattice: &Lattice,
        inputs: &[[f32; Self::INPUTS]],
        slopes_of: impl FnOnce(&[[f32; Self::OUTPUTS]]) -> Vec<[f32; Self::OUTPUTS]>,
    ) -> Gradient {
        let (pass, mut errors) = (self.forward(lattice, inputs, true), blank_streams(lattice));
        errors[OUTPUT].values = slopes_of(pass.outputs()).into_flattened();
        let backwards = LAYERS.iter().zip(&self.weights).zip(pass.read).rev().map(|((&[from, to], weights), read)| {
            let ((taps, side), size) = (joined(lattice, [from, to]), WIDTHS[from] * WIDTHS[to]);
            let mut gradient = vec![0.0; weights.len()];
            for (pairs, gradient) in taps.iter().zip(gradient.chunks_mut(size)) {
                correlate(gradient, &read.rectified, &errors[to], pairs, side);
            }
            if from != INPUT {
                let mut before = Rows::zeros(read.gains.len(), WIDTHS[from]);
                for (pairs, weights) in taps.iter().zip(weights.chunks(size)) {
                    scatter(&mut before, &errors[to], &transposed(weights, WIDTHS[to]), pairs, 1 - side);
                }
                read.pass_back(before, &mut errors[from]);
            }
            gradient
        });
        let mut layers: Vec<Vec<f32>> = backwards.collect();
        layers.reverse();
        Gradient(layers)
    }
}

impl Activation {
    /// Adds to the stream's `errors` those that give `after` in the rectified values.
    fn pass_back(&self, mut after: Rows, errors: &mut Rows) {
        let width = after.width;
        let rows = after.values.chunks_exact_mut(width).zip(errors.values.chunks_exact_mut(width));
        for (((after, errors), scaled), gain) in rows.zip(self.scaled.chunks_exact(width)).zip(&self.gains) {
            after.iter_mut().zip(scaled).for_each(|(error, &value)| *error = if value > 0.0 { *error } else { 0.0 });
            let along = mean_product(after, scaled);
            for ((error, after), value) in errors.iter_mut().zip(&*after).zip(scaled) {
                *error += gain * (after - along * value);
            }
        }
    }
}

impl Muon {
    /// At rest.
    pub fn new(network: &UNet) -> Self {
        Self { momenta: network.weights.iter().map(|weights| vec![0.0; weights.len()]).collect() }
    }

    /// One step down the sum of a batch's gradients. `rate` is the step's largest singular value.
    pub fn step(&mut self, network: &mut UNet, batch: &[Gradient], rate: f32) {
        let layers = (&mut network.weights, &mut self.momenta, &LAYERS[..]).into_par_iter();
        layers.enumerate().with_max_len(1).for_each(|(index, (weights, momentum, &[_, to]))| {
            let mut ahead = vec![0.0; weights.len()];
            for gradient in batch {
                ahead.iter_mut().zip(&gradient.0[index]).for_each(|(sum, slope)| *sum += slope);
            }
            for (momentum, slope) in momentum.iter_mut().zip(&mut ahead) {
                // The small term keeps a tap that is never used from becoming subnormal.
                *momentum = MOMENTUM * *momentum + *slope + 1e-12;
                *slope += MOMENTUM * *momentum;
            }
            for (weight, step) in weights.iter_mut().zip(orthogonalised(&ahead, WIDTHS[to])) {
                *weight -= rate * (step + WEIGHT_DECAY * *weight);
            }
        });
    }
}

/// X·(XᵀX)^−½, roughly. The iteration runs on XᵀX, which is far smaller than X.
fn orthogonalised(tall: &[f32], width: usize) -> Vec<f32> {
    let product = |left: &[f32], right: &[f32]| {
        let mut result = vec![0.0; left.len()];
        add_product(&mut result, Left { values: left, strides: [width, 1] }, right, width);
        result
    };
    let diagonal = |value: f32| (0..width * width).map(move |at| if at % (width + 1) == 0 { value } else { 0.0 });
    let mut gram = vec![0.0; width * width];
    add_product(&mut gram, Left { values: tall, strides: [1, width] }, tall, width);
    let trace = gram.iter().step_by(width + 1).sum::<f32>().max(1e-12);
    gram.iter_mut().for_each(|value| *value /= trace);
    let mut whitening: Vec<f32> = diagonal(trace.sqrt().recip()).collect();
    for _ in 0..ITERATIONS {
        let [a, b, c] = NEWTON_SCHULZ;
        let terms = diagonal(a).zip(&gram).zip(product(&gram, &gram));
        let factor: Vec<f32> = terms.map(|((constant, first), second)| constant + b * first + c * second).collect();
        (whitening, gram) = (product(&whitening, &factor), product(&product(&factor, &gram), &factor));
    }
    product(tall, &whitening)
}

fn transposed(matrix: &[f32], width: usize) -> Vec<f32> {
    let (mut result, height) = (vec![0.0; matrix.len()], matrix.len() / width);
    for (row, values) in matrix.chunks_exact(width).enumerate() {
        result[row..].iter_mut().step_by(height).zip(values).for_each(|(slot, &value)| *slot = value);
    }
    result
}

#[cfg(test)]
mod tests {
    use super::super::{Cell, Lattice, PackedUNet};
    use super::{Muon, UNet};

    type Row = [f32; UNet::OUTPUTS];

    fn case() -> (Lattice, Vec<Row>, Vec<Row>) {
        let mut rng = fastrand::Rng::with_seed(1);
        let cells: Vec<Cell> = (0..200).map(|_| [rng.u16(..20), rng.u16(..3), rng.u16(..9)]).collect();
        let lattice = Lattice::new(&cells);
        let mut rows = || (0..lattice.count()).map(|_| std::array::from_fn(|_| rng.f32() - 0.5)).collect();
        let (inputs, targets) = (rows(), rows());
        (lattice, inputs, targets)
    }

    fn misses(outputs: &[Row], targets: &[Row]) -> Vec<Row> {
        outputs.iter().zip(targets).map(|(own, target)| std::array::from_fn(|at| own[at] - target[at])).collect()
    }

    fn loss(network: &UNet, (lattice, inputs, targets): &(Lattice, Vec<Row>, Vec<Row>)) -> f64 {
        let misses = misses(network.apply(lattice, inputs).outputs(), targets);
        misses.as_flattened().iter().map(|&miss| f64::from(miss).powi(2) / 2.0).sum()
    }

    #[test]
    fn each_layers_gradient_agrees_with_a_finite_difference() {
        let (network, case) = (UNet::new(1), case());
        let gradient = network.gradient(&case.0, &case.1, |outputs| misses(outputs, &case.2));
        for (layer, slopes) in gradient.0.iter().enumerate() {
            let length = slopes.iter().map(|slope| slope * slope).sum::<f32>().sqrt();
            let [behind, ahead] = [-0.003, 0.003].map(|step| {
                let mut moved = network.clone();
                moved.weights[layer]
                    .iter_mut()
                    .zip(slopes)
                    .for_each(|(weight, slope)| *weight += step * slope / length);
                loss(&moved, &case)
            });
            let ratio = (ahead - behind) / 0.006 / f64::from(length);
            assert!((ratio - 1.0).abs() < 0.05, "{ratio} in layer {layer}");
        }
    }

    #[test]
    fn it_learns_a_case_by_heart_and_keeps_that_when_packed() {
        let (mut network, case) = (UNet::new(1), case());
        let (mut muon, before) = (Muon::new(&network), loss(&network, &case));
        for _ in 0..40 {
            let gradient = network.gradient(&case.0, &case.1, |outputs| misses(outputs, &case.2));
            muon.step(&mut network, &[gradient], 0.02);
        }
        assert!(loss(PackedUNet::of(&network).unpacked(), &case) < 0.1 * before);
    }
}

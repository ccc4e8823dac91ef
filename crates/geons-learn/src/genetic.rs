//! The genetic algorithm of *Learning 3D Object Recognition Using Graphs Based on Primitive Shapes*: real genes,
//! stochastic universal selection, and no overlap of generations.

use fastrand::Rng;

/// Genes, each from 0 to 1.
pub type Genome = Vec<f32>;

/// How far past its parents' genes a child's may lie, as a share of their distance.
const OVERSHOOT: f32 = 0.25;
/// The share of genes that mutate, and their greatest step.
const MUTATIONS: f32 = 0.25;
const MUTATION_STEP: f32 = 0.25;

/// As many children as there are `parents`, each of which comes with its fitness.
pub fn next_generation(parents: &[(Genome, f32)], rng: &mut Rng) -> Vec<Genome> {
    // By rank, since accuracies differ too little to select by.
    let rank = |fitness: f32| parents.iter().filter(|other| other.1 <= fitness).count() as f32;
    let shares: Vec<f32> = parents.iter().map(|parent| rank(parent.1).powi(2)).collect();
    let mut chosen = universal_sample(&shares, 2 * parents.len(), rng.f32());
    // `Rng::shuffle` draws other numbers where a `usize` has 32 bits.
    (1..chosen.len()).for_each(|last| chosen.swap(last, rng.u64(..=last as u64) as usize));
    let child = |couple: &[usize; 2]| {
        let genes = parents[couple[0]].0.iter().zip(&parents[couple[1]].0).map(|(a, b)| {
            let blend = a + (b - a) * (rng.f32() * (1.0 + 2.0 * OVERSHOOT) - OVERSHOOT);
            let mutation = if rng.f32() < MUTATIONS { MUTATION_STEP * (rng.f32() - rng.f32()) } else { 0.0 };
            (blend + mutation).clamp(0.0, 1.0)
        });
        genes.collect()
    };
    chosen.as_chunks().0.iter().map(child).collect()
}

/// The indices under `count` evenly spaced pointers on a wheel of `shares`. `turn`, from 0 to 1, places the first.
fn universal_sample(shares: &[f32], count: usize, turn: f32) -> Vec<usize> {
    let ends: Vec<f32> = shares.iter().scan(0.0, |sum, share| Some(*sum + share).inspect(|end| *sum = *end)).collect();
    let spacing = ends.last().unwrap_or(&0.0) / count as f32;
    let under = |pointer: usize| ends.partition_point(|&end| end <= (pointer as f32 + turn) * spacing);
    (0..count).map(|pointer| under(pointer).min(shares.len() - 1)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_is_chosen_as_often_as_its_share_says_at_any_turn() {
        for turn in [0.0, 0.4, 0.99] {
            assert_eq!(universal_sample(&[1.0, 0.0, 3.0, 2.0], 6, turn), [0, 2, 2, 2, 3, 3]);
        }
    }

    #[test]
    fn generations_climb_a_hill() {
        let mut rng = Rng::with_seed(1);
        let fitness = |genome: &Genome| -genome.iter().map(|gene| (gene - 0.8).powi(2)).sum::<f32>();
        let mut genomes: Vec<Genome> = (0..30).map(|_| (0..6).map(|_| 0.3 * rng.f32()).collect()).collect();
        for _ in 0..25 {
            let parents: Vec<_> = genomes.iter().map(|genome| (genome.clone(), fitness(genome))).collect();
            genomes = next_generation(&parents, &mut rng);
        }
        assert_eq!(genomes.len(), 30);
        assert!(genomes.iter().any(|genome| fitness(genome) > -0.01));
    }
}

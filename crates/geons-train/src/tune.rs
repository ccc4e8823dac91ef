//! The search for hyperparameters: a rough one on a part of the samples, then the recognition paper's genetic one.

use std::collections::BTreeSet;
use std::time::Instant;

use fastrand::Rng;
use geons_detect::{Hyperparameter, Hyperparameters, Settings};
use geons_error::{Error, Result};
use geons_learn::{Dataset, Genome, Graph, LabelledGraph, Processor, next_generation};
use geons_surface::Control;
use rayon::prelude::*;
use serde::Serialize;

use crate::options::{TrainOptions, TuneOptions};

/// Of the cross-validation that gives a genome its fitness.
const FOLDS: usize = 10;
/// One origin in this many is kept from the search, to try its result on.
const KEPT_BACK: usize = 5;
/// A category needs this many to spare one.
pub(crate) const FEWEST_ORIGINS: usize = 3;
/// The search runs on at most about this many samples, and the rough one on a third of them.
const MOST_SAMPLES: usize = 700;
/// Genomes between two looks at the clock, on the CPU and on a GPU.
const AT_ONCE: [usize; 2] = [8, 64];

/// What the search found. Accuracies are shares, with every category and "none of these" counting the same.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Tuning {
    /// Every hyperparameter: the best that were found, or the starting ones if those validate no worse.
    pub settings: Settings,
    /// How the starting ones do.
    pub before: Accuracy,
    /// How `settings` do.
    pub after: Accuracy,
    /// How many were finished.
    pub generations: usize,
    /// Which GPU did the work, if one did.
    pub gpu: Option<String>,
}

/// How some hyperparameters do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Accuracy {
    /// In ten-fold cross-validation on what the search saw.
    pub cross_validated: f32,
    /// On the examples that it never saw.
    pub unseen: f32,
}

/// Searches for the hyperparameters of `options.method` that tell the categories of `samples` apart best. Those that
/// `options.settings` give stay as they are. [`Control::interrupt`] ends the search with its best so far.
pub fn tune(samples: &[LabelledGraph], options: &TrainOptions, control: &Control) -> Result<Tuning> {
    options.check()?;
    let (start, limits) = (options.method.hyperparameters(&options.settings)?, options.tune.unwrap_or_default());
    let categories = samples.iter().filter_map(|sample| sample.category).max().map_or(0, |last| last + 1);
    let mut origins: Vec<_> = samples.iter().map(|sample| (sample.category, sample.origin)).collect();
    origins.sort_unstable();
    origins.dedup();
    let by_category = origins.chunk_by(|a, b| a.0 == b.0).filter(|own| own.len() >= FEWEST_ORIGINS);
    let kept_back: BTreeSet<_> = by_category.flat_map(|own| own.iter().skip(2).step_by(KEPT_BACK)).collect();
    let part = |is_kept: bool| {
        samples
            .iter()
            .filter(|sample| kept_back.contains(&(sample.category, sample.origin)) == is_kept)
            .collect::<Vec<_>>()
    };
    let (seen, unseen) = (part(false), part(true));
    if !unseen.iter().any(|sample| sample.category.is_some()) {
        return Err(Error::TooFewToTune);
    }
    let genes = start.values().keys().copied().filter(|name| name.is_gene() && !options.settings.contains_key(name));
    let mut search = Search { genes: genes.collect(), start, processor: Processor::open(limits.device)?, categories };
    let some = thinned(&seen, MOST_SAMPLES);
    let baseline = search.accuracies(&[search.start.clone()], &some, None)?[0];
    let (best, generations) = control.improve(|is_interrupted| {
        let began = Instant::now();
        let goes_on = |stage, done, total| {
            control.report(stage, done, total)?;
            Ok(!is_interrupted() && limits.budget.is_none_or(|budget| began.elapsed() < budget))
        };
        search.evolve(&some, limits, Rng::with_seed(options.seed), goes_on)
    })?;

    let (best, fitness) = best.filter(|best| best.1 > baseline).unwrap_or((search.start.clone(), baseline));
    let seen = thinned(&seen, 3 * MOST_SAMPLES);
    let all = [&seen[..], &thinned(&unseen, MOST_SAMPLES)].concat();
    let unseen = search.accuracies(&[search.start.clone(), best.clone()], &all, Some(seen.len()))?;
    let before = Accuracy { cross_validated: baseline, unseen: unseen[0] };
    let after = Accuracy { cross_validated: fitness, unseen: unseen[1] };
    let (best, after) = if after.unseen < before.unseen { (search.start, before) } else { (best, after) };
    Ok(Tuning {
        settings: best.values().clone(),
        before,
        after,
        generations,
        gpu: search.processor.gpu_name().map(String::from),
    })
}

struct Search {
    start: Hyperparameters,
    genes: Vec<Hyperparameter>,
    processor: Processor,
    categories: usize,
}

impl Search {
    /// The fittest of any generation with its fitness, and how many generations were finished.
    fn evolve(
        &mut self,
        samples: &[&LabelledGraph],
        TuneOptions { genomes, generations, .. }: TuneOptions,
        mut rng: Rng,
        goes_on: impl Fn(&'static str, usize, usize) -> Result<bool>,
    ) -> Result<(Option<(Hyperparameters, f32)>, usize)> {
        let random = (0..2 * genomes).map(|_| self.genes.iter().map(|_| rng.f32()).collect()).collect();
        let rough = thinned(samples, (samples.len() / 3).max(10 * self.categories));
        let mut ranked = self.rank(random, &rough, |done| goes_on("searching roughly", done, 2 * genomes))?;
        let own: Genome = self.genes.iter().map(|&name| name.gene_of(self.start[name])).collect();
        let mut population: Vec<Genome> = ranked.into_iter().take(genomes - 1).map(|r| r.0).chain([own]).collect();
        let (mut best, mut finished) = (None::<(Hyperparameters, f32)>, 0);
        while finished < generations {
            let total = generations.saturating_mul(genomes);
            ranked = self.rank(population, samples, |done| goes_on("tuning", finished * genomes + done, total))?;
            let better = ranked.first().filter(|fittest| best.as_ref().is_none_or(|best| fittest.1 > best.1));
            best = better.map(|(genome, fitness)| (self.expressed(genome), *fitness)).or(best);
            if ranked.len() < genomes {
                break;
            }
            (population, finished) = (next_generation(&ranked, &mut rng), finished + 1);
        }
        Ok((best, finished))
    }

    /// As many of `genomes` as there was time for, with their fitness, the fittest first.
    fn rank(
        &mut self,
        genomes: Vec<Genome>,
        samples: &[&LabelledGraph],
        goes_on: impl Fn(usize) -> Result<bool>,
    ) -> Result<Vec<(Genome, f32)>> {
        let mut ranked = Vec::new();
        for some in genomes.chunks(AT_ONCE[usize::from(self.processor.gpu_name().is_some())]) {
            if !goes_on(ranked.len())? {
                break;
            }
            let expressed: Vec<_> = some.iter().map(|genome| self.expressed(genome)).collect();
            ranked.extend(some.iter().cloned().zip(self.accuracies(&expressed, samples, None)?));
        }
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        Ok(ranked)
    }

    fn expressed(&self, genome: &Genome) -> Hyperparameters {
        self.start.clone().with(self.genes.iter().zip(genome).map(|(&name, &gene)| (name, name.value_of(gene))))
    }

    /// Of each candidate: on the samples from `first_unseen` on, or else in cross-validation.
    fn accuracies(
        &mut self,
        candidates: &[Hyperparameters],
        samples: &[&LabelledGraph],
        first_unseen: Option<usize>,
    ) -> Result<Vec<f32>> {
        let dataset = Dataset::new(samples.to_vec(), self.categories);
        let folds = match first_unseen {
            Some(first) => (0..samples.len()).map(|index| (index >= first).then_some(0)).collect(),
            None => dataset.folds(FOLDS, 2),
        };
        let graphs: Vec<&Graph> = samples.iter().map(|sample| &sample.graph).collect();
        let grams =
            self.processor.grams(&candidates.iter().map(Hyperparameters::kernel).collect::<Vec<_>>(), &graphs)?;
        let tried = candidates.par_iter().zip(&grams);
        Ok(tried.map(|(candidate, gram)| dataset.accuracy(gram, candidate[Hyperparameter::C], &folds)).collect())
    }
}

/// At most about `count` of `samples`. The common categories give way first.
fn thinned<'a>(samples: &[&'a LabelledGraph], count: usize) -> Vec<&'a LabelledGraph> {
    let mut sorted = samples.to_vec();
    sorted.sort_by_key(|sample| (sample.category, sample.origin));
    let mut categories: Vec<&[&LabelledGraph]> = sorted.chunk_by(|a, b| a.category == b.category).collect();
    categories.sort_by_key(|own| own.len());
    let mut kept = Vec::new();
    for (index, own) in categories.iter().enumerate() {
        let share = count.saturating_sub(kept.len()) / (categories.len() - index);
        kept.extend(geons_surface::statistics::spread(own, share.max(4)));
    }
    kept
}

/// The SVMs, after any tuning that `options` ask for. The first `clean` samples are the examples themselves. With them
/// come the options that give them again without tuning.
pub(crate) fn classifier_of(
    samples: &[LabelledGraph],
    clean: usize,
    categories: usize,
    options: &TrainOptions,
    control: &Control,
) -> Result<(geons_learn::Classifier, TrainOptions, Option<Tuning>)> {
    let tuning = options.tune.map(|_| tune(samples, options, control)).transpose()?;
    let settings = tuning.as_ref().map_or(&options.settings, |tuning| &tuning.settings).clone();
    let (chosen, options) =
        (options.method.hyperparameters(&settings)?, TrainOptions { settings, tune: None, ..*options });
    control.report("learning categories", 0, 1)?;
    let classifier =
        geons_learn::Classifier::train(chosen.kernel(), samples, clean, categories, chosen[Hyperparameter::C]);
    Ok((classifier, options, tuning))
}

//! Learning a model: from the examples themselves, and from simulated scans of them among distractors.

use geons_detect::{Detector, Hyperparameter, Learnt, Method};
use geons_error::{Error, Result};
use geons_learn::Classifier;
use geons_surface::Control;
use rayon::prelude::*;

use crate::cast::Cast;
use crate::examples::Examples;
use crate::generator::SceneGenerator;
use crate::naming::fine_tuned;
use crate::options::{TrainOptions, TuneOptions};
use crate::prior::Prior;
use crate::progress::each;
use crate::samples::gather;
use crate::study::Study;
use crate::synthetic::{SyntheticScene, boosted};
use crate::tune::{FEWEST_ORIGINS, Tuning, tune};

/// Procedural objects for each share of a kind.
const VARIETY: usize = 10;
/// The shares of jumbles of solids: many, since they are what is most often mistaken for an odd shape.
const JUMBLES: usize = 32;
/// Trees that are added to each of the shipped sets, for how the examples' own parts go together.
const MORE_TREES: usize = 30;

/// What training gives.
#[derive(Clone, Debug)]
pub struct Trained {
    /// What was learnt.
    pub detector: Detector,
    /// Those that give it again from the same examples: with what tuning found, so that it need not search again.
    pub options: TrainOptions,
    /// What the search for hyperparameters found, if there was one.
    pub tuning: Option<Tuning>,
}

/// Learns to find and tell apart the categories of `examples`.
pub fn train(examples: &Examples, options: &TrainOptions, control: &Control) -> Result<Trained> {
    options.check()?;
    if examples.objects.is_empty() {
        return Err(Error::NoExamples);
    }
    let (method, categories) = (options.method, examples.categories.len());
    method.hyperparameters(&options.settings)?;
    if let Some(TuneOptions { device, .. }) = options.tune {
        // Asked now, so that a refusal costs no time.
        let count = |category: usize| examples.objects.iter().filter(|example| example.category == category).count();
        (0..categories).any(|category| count(category) >= FEWEST_ORIGINS).then_some(()).ok_or(Error::TooFewToTune)?;
        geons_learn::Processor::open(device)?;
    }
    let study = Study::of(examples, method, options.seed, control)?;
    let scale = study.scale;
    let (learnt, options, tuning) = learn(examples, study, Prior::shipped(), true, options, control)?;
    Ok(Trained {
        detector: Detector::new(method, options.seed, examples.categories.clone(), scale, learnt),
        options,
        tuning,
    })
}

/// Simulates scenes of the examples and trains the SVMs on them. If it `adapts`, the `prior` is fitted to them too.
pub(crate) fn learn(
    examples: &Examples,
    Study { scale, solids, mut templates, graphs }: Study,
    Prior { mut grouper, mut judge }: Prior,
    adapts: bool,
    options: &TrainOptions,
    control: &Control,
) -> Result<(Learnt, TrainOptions, Option<Tuning>)> {
    let (seed, method, categories) = (options.seed, options.method, examples.categories.len());
    let cast = Cast::procedural(VARIETY, JUMBLES, seed).with_examples(examples, &solids);
    let generator = SceneGenerator::new(&cast, scale, seed);
    let scenes: Vec<usize> = (0..options.scenes.unwrap_or((70 * categories).clamp(420, 840))).collect();
    let mut scenes = each(control, "simulating scenes", &scenes, |&index| {
        Ok(generator.scene(index, &control.silent())?.lightened())
    })?;
    if adapts {
        control.report("learning to group", 0, 1)?;
        grouper = boosted(grouper, &scenes, MORE_TREES, seed)?;
    }
    scenes.extend(each(control, "studying background", &examples.background, |scan| {
        SyntheticScene::of_background(scan, scale, seed, &control.silent())
    })?);

    control.report("learning categories", 0, 1)?;
    let views = scenes.par_iter().flat_map_iter(|scene| scene.views(method, &grouper)).collect();
    let (kernel, clean) = (method.hyperparameters(&options.settings)?.kernel(), graphs.iter().map(Vec::len).sum());
    let (samples, nearest_kinds) = gather(kernel, graphs, views, &mut templates, categories);
    if adapts && method == Method::Standard {
        let contenders = scenes.par_iter().flat_map_iter(|scene| scene.contenders(&grouper)).collect();
        judge.network = fine_tuned(&judge.network, examples, contenders, &nearest_kinds, seed, control)?;
    }
    drop(scenes);

    let tuning = options.tune.map(|_| tune(&samples, options, control)).transpose()?;
    let settings = tuning.as_ref().map_or(&options.settings, |tuning| &tuning.settings).clone();
    let (chosen, options) = (method.hyperparameters(&settings)?, TrainOptions { settings, tune: None, ..*options });
    control.report("learning categories", 0, 1)?;
    let classifier = Classifier::train(chosen.kernel(), &samples, clean, categories, chosen[Hyperparameter::C]);
    let judge = (method == Method::Standard).then_some(judge);
    Ok((Learnt { grouper, judge, classifier, templates }, options, tuning))
}

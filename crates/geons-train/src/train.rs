//! Learning a model: from the examples themselves, and from simulated scans of them among distractors.

use geons_detect::{Catalogue, Detector, Method, PartDetector};
use geons_error::{Error, Result};
use geons_sim::EVERYDAY;
use geons_surface::Control;
use rayon::prelude::*;

use crate::cast::Cast;
use crate::exact::prepare_exact;
use crate::examples::Examples;
use crate::furniture::{furniture_categories, learn_furniture};
use crate::generator::SceneGenerator;
use crate::naming::fine_tuned;
use crate::options::{TrainOptions, TuneOptions};
use crate::prior::{PartPrior, Prior};
use crate::progress::each;
use crate::samples::gather;
use crate::study::{Study, solids_of};
use crate::synthetic::{SyntheticScene, boosted};
use crate::tune::{FEWEST_ORIGINS, Tuning, classifier_of};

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
    train_for(Purpose::Finding, examples, options, control)
}

/// A detector that will only classify needs no rooms.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Finding,
    Classifying,
}

pub(crate) fn train_for(
    purpose: Purpose,
    examples: &Examples,
    options: &TrainOptions,
    control: &Control,
) -> Result<Trained> {
    options.check()?;
    if examples.objects.is_empty() {
        return Err(Error::NoExamples);
    }
    let (names, exact) = (examples.categories.clone(), prepare_exact(examples, control)?);
    let learnt = (!exact.parts.is_empty()).then(|| examples.of_no_exact_part());
    let examples = learnt.as_ref().unwrap_or(examples);
    let (method, categories) = (options.method, examples.categories.len());
    method.hyperparameters(&options.settings)?;
    if let Some(TuneOptions { device, .. }) = options.tune {
        // Asked now, so that a refusal costs no time.
        let count = |category: usize| examples.objects.iter().filter(|example| example.category == category).count();
        (0..categories).any(|category| count(category) >= FEWEST_ORIGINS).then_some(()).ok_or(Error::TooFewToTune)?;
        geons_learn::Processor::open(device)?;
    }
    if examples.objects.is_empty() {
        let detector = Detector::new(names, None, None).with_exact(exact);
        return Ok(Trained { detector, options: options.clone(), tuning: None });
    }
    let (is_furniture, Prior { parts: prior, rooms }) = (furniture_categories(examples, method), Prior::shipped());
    let [small, large] =
        [false, true].map(|wanted| examples.of_categories(|category| is_furniture[category] == wanted));
    let (mut options, mut tuning, mut parts, mut furniture) = (options.clone(), None, None, None);
    if !small.objects.is_empty() {
        let study = Study::of(&small, solids_of(&small, options.seed, control)?, method, options.seed, control)?;
        let learnt = learn(&small, study, prior, true, &options, control)?;
        (parts, options, tuning) = (Some(learnt.0.into()), learnt.1, learnt.2);
    }
    if !large.objects.is_empty() {
        let learnt = learn_furniture(&large, rooms, purpose == Purpose::Finding, &options, control)?;
        (furniture, options, tuning) = (Some(learnt.0), learnt.1, tuning.or(learnt.2));
    }
    Ok(Trained { detector: Detector::new(names, parts, furniture).with_exact(exact), options, tuning })
}

/// What is learnt of the categories that are found as groups of parts.
#[derive(Clone)]
pub(crate) struct Learnt {
    pub catalogue: Catalogue,
    pub prior: PartPrior,
}

impl From<Learnt> for PartDetector {
    fn from(Learnt { catalogue, prior: PartPrior { grouper, judge } }: Learnt) -> Self {
        let judge = (catalogue.method == Method::Standard).then_some(judge);
        Self::new(catalogue, grouper, judge)
    }
}

/// Simulates scenes of the examples and trains the SVMs on them. If it `adapts`, the `prior` is fitted to them too.
pub(crate) fn learn(
    examples: &Examples,
    Study { scale, solids, mut templates, graphs }: Study,
    PartPrior { mut grouper, mut judge }: PartPrior,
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
        judge.network =
            fine_tuned(&judge.network, EVERYDAY.len(), examples, contenders, &nearest_kinds, seed, control)?;
    }
    drop(scenes);

    let (classifier, options, tuning) = classifier_of(&samples, clean, categories, options, control)?;
    let catalogue = Catalogue { method, categories: examples.categories.clone(), scale, classifier, templates, seed };
    Ok((Learnt { catalogue, prior: PartPrior { grouper, judge } }, options, tuning))
}

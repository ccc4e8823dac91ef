//! Learning a model: from the examples themselves, and from simulated scans of them among distractors.

use geons_detect::grouping::{Affinities, GroupFeatures, Grouper};
use geons_detect::scene::LinkFeatures;
use geons_detect::{Detector, Hyperparameter, Scale, Template};
use geons_error::{Error, Result};
use geons_io::Scan;
use geons_learn::{BoostedTrees, Classifier, Features, LabelledGraph};
use geons_surface::Control;
use geons_surface::statistics::median;
use glam::{Affine3A, DAffine3, DVec3};
use rayon::prelude::*;

use crate::examples::Examples;
use crate::options::{TrainOptions, TuneOptions};
use crate::samples::gather;
use crate::solid::Solid;
use crate::synthetic::{SceneGenerator, SyntheticScene};
use crate::tune::{FEWEST_ORIGINS, Tuning, tune};

/// Stretched copies of the examples, in all. They tell the SVMs what does not matter when examples are few.
const VARIANTS: usize = 400;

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
    let (seed, method, categories) = (options.seed, options.method, examples.categories.len());
    let start = method.hyperparameters(&options.settings)?;
    if let Some(TuneOptions { device, .. }) = options.tune {
        // Asked now, so that a refusal costs no time.
        let count = |category: usize| examples.objects.iter().filter(|example| example.category == category).count();
        (0..categories).any(|category| count(category) >= FEWEST_ORIGINS).then_some(()).ok_or(Error::TooFewToTune)?;
        geons_learn::Processor::open(device)?;
    }
    let solids = each(control, "studying examples", &examples.objects, |example| {
        Solid::new(&example.scan, seed, &control.silent())
    })?;
    let scale = scale_of(examples, &solids)?;
    let studies: Vec<_> = examples.objects.iter().zip(&solids).collect();
    let studied = each(control, "describing examples", &studies, |(example, solid)| {
        let variants =
            (0..(VARIANTS / solids.len()).clamp(1, 12)).map(|variant| varied(&example.scan, solid, variant, seed));
        let graphs = variants.map(|scan| method.graph_of_object(&scan, scale, seed, &control.silent()));
        let scan_from_file =
            DAffine3::from_translation(-example.scan.origin) * DAffine3::from_scale(DVec3::splat(example.file_unit));
        let template =
            Template::new(&example.name, example.category, &solid.whole, scan_from_file, seed, &control.silent())?;
        Ok((graphs.collect::<Result<Vec<_>, _>>()?, template))
    })?;
    let (graphs, mut templates): (Vec<_>, Vec<_>) = studied.into_iter().unzip();

    let generator = SceneGenerator::new(examples, &solids, scale, seed);
    let scenes: Vec<usize> = (0..options.scenes.unwrap_or((70 * categories).clamp(420, 840))).collect();
    let scenes = each(control, "simulating scenes", &scenes, |&index| generator.scene(index, &control.silent()))?;
    let background = each(control, "studying background", &examples.background, |scan| {
        SyntheticScene::of_background(scan, scale, seed, &control.silent())
    })?;

    control.report("learning to group", 0, 2)?;
    let links = BoostedTrees::train(
        &scenes.par_iter().flat_map_iter(|scene| scene.link_rows()).collect::<Vec<_>>(),
        LinkFeatures::COUNT,
        seed,
    )?;
    control.report("learning to group", 1, 2)?;
    let study = |scene: &SyntheticScene| {
        let affinities = Affinities::new(&scene.graph, &links);
        let proposals = affinities.proposals();
        (scene.group_rows(&affinities, &proposals), scene.views(method, &proposals))
    };
    let (rows, views): (Vec<_>, Vec<_>) = scenes.par_iter().map(study).unzip();
    let groups = BoostedTrees::train(&rows.concat(), GroupFeatures::COUNT, seed)?;

    control.report("learning categories", 0, 1)?;
    let views = views.into_iter().chain(background.iter().map(|scene| study(scene).1)).flatten();
    let clean = graphs.iter().map(Vec::len).sum();
    let samples: Vec<LabelledGraph> = gather(start.kernel(), graphs, views.collect(), &mut templates, categories);
    let tuning = options.tune.map(|_| tune(&samples, options, control)).transpose()?;
    let settings = tuning.as_ref().map_or(&options.settings, |tuning| &tuning.settings).clone();
    let (chosen, options) = (method.hyperparameters(&settings)?, TrainOptions { settings, tune: None, ..*options });
    control.report("learning categories", 0, 1)?;
    let classifier = Classifier::train(chosen.kernel(), &samples, clean, categories, chosen[Hyperparameter::C]);
    let detector = Detector::new(
        (method, seed),
        examples.categories.clone(),
        scale,
        Grouper { links, groups },
        classifier,
        templates,
    );
    Ok(Trained { detector, options, tuning })
}

/// The example stretched a little along its own axes; variant 0 is as it was given.
fn varied(scan: &Scan, solid: &Solid, variant: usize, seed: u64) -> Scan {
    let mut rng = fastrand::Rng::with_seed(seed ^ u64::from(solid.radius.to_bits()) << 8 ^ variant as u64);
    let stretch = Affine3A::from_scale(solid.random_stretch(if variant == 0 { 0.0 } else { 0.2 }, &mut rng));
    let stretch = solid.whole.frame.scan_from_object * stretch * solid.whole.frame.scan_from_object.inverse();
    Scan { points: scan.points.iter().map(|&point| stretch.transform_point3(point)).collect(), ..scan.clone() }
}

/// `work` on each of `items` in parallel, with progress.
fn each<T: Sync, R: Send>(
    control: &Control,
    stage: &'static str,
    items: &[T],
    work: impl Fn(&T) -> Result<R, geons_surface::Cancelled> + Sync,
) -> Result<Vec<R>> {
    let done = std::sync::atomic::AtomicUsize::new(0);
    let step = |item| {
        control
            .report(stage, done.fetch_add(1, std::sync::atomic::Ordering::Relaxed), items.len())
            .and_then(|()| work(item))
    };
    Ok(items.par_iter().map(step).collect::<Result<_, _>>()?)
}

/// Fails where one example is so unlike the rest in size that its file must be in another unit.
fn scale_of(examples: &Examples, solids: &[Solid]) -> Result<Scale> {
    let radii = |category: usize| {
        examples.objects.iter().zip(solids).filter(move |(e, _)| e.category == category).map(|(_, s)| s.radius)
    };
    let usual: Vec<f32> = (0..examples.categories.len()).filter_map(|category| median(radii(category))).collect();
    let overall = median(solids.iter().map(|solid| solid.radius)).unwrap_or(1.0);
    for (example, solid) in examples.objects.iter().zip(solids) {
        let (within, across) = (solid.radius / usual[example.category], solid.radius / overall);
        if !(1.0 / 20.0..20.0).contains(&within) || !(1.0 / 60.0..60.0).contains(&across) {
            let ratio = if within.ln().abs() > across.ln().abs() { within } else { across };
            return Err(Error::OddSize(ratio).in_file(&example.name));
        }
    }
    let unit = (usual.iter().map(|radius| radius.ln()).sum::<f32>() / usual.len() as f32).exp();
    let smallest = usual.iter().copied().fold(unit, f32::min);
    let largest = solids.iter().map(|solid| solid.whole.frame.size.length()).fold(0.0, f32::max);
    Ok(Scale { unit, voxel: (1.5 * smallest).clamp(0.5 * unit, unit) / Scale::VOXELS, largest })
}

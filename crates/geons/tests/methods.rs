//! The papers' methods from examples to poses, and the search for hyperparameters.

mod tables;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use fastrand::Rng;
use geons::learn::{Device, Graph, LabelledGraph};
use geons::{Control, Error, Hyperparameter, Method, Model, TrainOptions, TuneOptions, tune};
use geons_sim::{Draw, HOUSEHOLD, Mesh};
use glam::Vec3;
use tables::{QUICK, examples, find, found_as, plain_view, train};

#[test]
fn each_paper_s_method_finds_a_ball_and_a_can_and_survives_its_file() {
    let examples = examples(&[HOUSEHOLD[0], HOUSEHOLD[4]], 4, &mut Rng::with_seed(1));
    let capture =
        plain_view(vec![Mesh::ball(0.05).at(-0.15, 0.05, 0.0), Mesh::frustum(0.04, 0.04, 0.11).at(0.15, 0.0, 0.0)], 2);
    for method in [Method::PaperRecognition, Method::PaperMatching] {
        let tune = TuneOptions { genomes: 8, generations: 2, device: Device::Cpu, ..TuneOptions::default() };
        let trained = train(&examples, TrainOptions { method, tune: Some(tune), ..QUICK });
        let model = Model::from_bytes(&trained.to_bytes(), &Control::default()).unwrap();
        assert_eq!(model.summary(), trained.summary());
        assert_eq!(model.summary().options.settings, model.summary().tuning.unwrap().settings);
        let found = find(&model, &capture.scan);
        for (index, (category, center)) in
            [("ball", [-0.15, 0.05, 0.0]), ("can", [0.15, 0.055, 0.0])].into_iter().enumerate()
        {
            let object = found_as(&found, &capture, index).unwrap();
            assert_eq!(object.category.as_deref(), Some(category), "{method}");
            let center = capture.scan_from_scene.transform_point3(Vec3::from(center));
            assert!(object.center.as_vec3().distance(center) < 0.04, "{method} {object:?}");
        }
    }
}

/// Pairs of spheres that differ only in how far apart they are, which the matching paper's δ all but ignores.
/// Each origin has three views that are nearly the same; with `is_chance`, nothing else tells its category.
fn samples(is_chance: bool) -> Vec<LabelledGraph> {
    let mut rng = Rng::with_seed(3);
    let views = (0..60).flat_map(|origin| {
        let (category, radius) = (origin % 2, rng.between(0.3, 3.0));
        let distance = rng.between(0.2, 0.5) + if is_chance { rng.between(0.0, 2.0) } else { 0.4 * category as f32 };
        [0.999, 1.0, 1.001].map(|jitter| {
            let node = [1.0, 0.0, 0.0, 0.0, radius * jitter, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0];
            let graph = Graph { nodes: [node; 2].concat(), edges: vec![1.0, distance, 1.0], summary: Vec::new() };
            LabelledGraph { graph, category: Some(category), origin, weight: 1.0 }
        })
    });
    views.collect()
}

fn tuned(generations: usize, budget: Option<Duration>) -> TrainOptions {
    let tune = TuneOptions { genomes: 12, generations, budget, device: Device::Cpu };
    let settings = [(Hyperparameter::C, 0.5)].into();
    TrainOptions { method: Method::PaperMatching, settings, tune: Some(tune), ..QUICK }
}

#[test]
fn tuning_improves_on_poor_defaults_and_leaves_what_was_set() {
    let tuning = tune(&samples(false), &tuned(4, None), &Control::default()).unwrap();
    assert!(
        tuning.after.cross_validated > 0.97 && tuning.after.unseen > 0.9 && tuning.before.cross_validated < 0.9,
        "{tuning:?}"
    );
    assert_eq!((tuning.generations, tuning.settings[&Hyperparameter::C]), (4, 0.5));
    let on_one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    assert_eq!(on_one_thread.install(|| tune(&samples(false), &tuned(4, None), &Control::default()).unwrap()), tuning);
}

#[test]
fn views_of_one_example_do_not_vouch_for_each_other() {
    let tuning = tune(&samples(true), &tuned(4, None), &Control::default()).unwrap();
    assert!(tuning.after.cross_validated < 0.8, "{tuning:?}");
    assert!(
        tuning.after.cross_validated >= tuning.before.cross_validated && tuning.after.unseen >= tuning.before.unseen
    );
}

#[test]
fn an_interrupt_keeps_the_best_so_far_and_a_spent_budget_the_defaults() {
    let shared = Arc::new(OnceLock::<Control>::new());
    let listening = shared.clone();
    let control = Control::reporting_to(move |progress| {
        if progress.stage == "tuning" && progress.done == 24 {
            assert!(listening.get().unwrap().interrupt());
        }
    });
    shared.get_or_init(|| control.clone());
    let interrupted = tune(&samples(false), &tuned(1_000_000, None), &control).unwrap();
    assert_eq!(interrupted, tune(&samples(false), &tuned(2, None), &Control::default()).unwrap());

    let spent = tune(&samples(false), &tuned(1_000_000, Some(Duration::ZERO)), &Control::default()).unwrap();
    assert_eq!((spent.generations, spent.after, spent.settings[&Hyperparameter::Epsilon]), (0, spent.before, 3.5));
}

#[test]
fn two_examples_are_too_few_to_tune_on() {
    let examples = examples(&HOUSEHOLD[..2], 2, &mut Rng::with_seed(1));
    assert!(matches!(geons::train(&examples, &tuned(1, None), &Control::default()), Err(Error::TooFewToTune)));
}

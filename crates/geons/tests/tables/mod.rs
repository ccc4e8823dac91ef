//! Simulated tables with known objects.
#![allow(dead_code, reason = "each test file uses a part of this")]

use std::sync::LazyLock;

use fastrand::Rng;
use geons::scan::Scan;
use geons::{Control, Examples, FindOptions, Method, Model, Object, Objects, Settings, TrainOptions, match_labels};
use geons_sim::interior::Furniture;
use geons_sim::{Capture, HOUSEHOLD, Maker, Mesh, Scene, Sensor};

pub static BUILT_IN: LazyLock<Model> = LazyLock::new(|| Model::built_in().unwrap());
/// Enough for a model that works on an easy scene.
pub const QUICK: TrainOptions = quick(60);

pub const fn quick(scenes: usize) -> TrainOptions {
    TrainOptions { method: Method::Standard, settings: Settings::new(), tune: None, scenes: Some(scenes), seed: 0 }
}

pub fn make(name: &str, rng: &mut Rng) -> Mesh {
    HOUSEHOLD.iter().find(|maker| maker.0 == name).unwrap().1(rng)
}

pub fn examples(makers: &[Maker], each: usize, rng: &mut Rng) -> Examples {
    let mut examples = Examples::default();
    for ((category, make), number) in makers.iter().flat_map(|maker| (0..each).map(move |number| (maker, number))) {
        examples.add(category, &format!("{category}/{number}"), &make(rng).into()).unwrap();
    }
    examples
}

pub fn train(examples: &Examples, options: TrainOptions) -> Model {
    geons::train(examples, &options, &Control::default()).unwrap()
}

pub fn view(objects: Vec<Mesh>, seed: u64) -> Capture {
    let mut rng = Rng::with_seed(seed);
    Scene::new(objects, &mut rng).view(&Sensor::STRUCTURED_LIGHT, &mut rng)
}

/// The same with nothing but a wide table round them.
pub fn plain_view(objects: Vec<Mesh>, seed: u64) -> Capture {
    let mut rng = Rng::with_seed(seed);
    let mut scene = Scene::new(objects, &mut rng);
    scene.room = Mesh::cuboid([0.9, 0.02, 0.9].into()).at(0.0, -0.02, 0.0);
    scene.view(&Sensor::STRUCTURED_LIGHT, &mut rng)
}

/// A box, a can and a bowl, well apart.
pub fn three_things(seed: u64) -> Capture {
    let bowl = make("bowl", &mut Rng::with_seed(seed)).at(0.0, 0.0, 0.2);
    plain_view(
        vec![
            Mesh::cuboid([0.16, 0.06, 0.1].into()).at(-0.15, 0.0, -0.1),
            Mesh::frustum(0.04, 0.04, 0.12).at(0.17, 0.0, -0.1),
            bowl,
        ],
        seed,
    )
}

pub fn find(model: &Model, scan: &Scan) -> Objects {
    model.find(scan, &FindOptions::default(), &Control::default()).unwrap()
}

/// Whether it is no furniture. The tables that small things stand on are, and so is what stands round those.
pub fn is_small(object: &Object) -> bool {
    !Furniture::NAMES.contains(&object.name())
}

/// The find whose points are those of the true `object`.
pub fn found_as<'a>(found: &'a Objects, capture: &Capture, object: usize) -> Option<&'a Object> {
    match_labels(&found.labels(), &capture.labels)
        .iter()
        .position(|&truth| truth == Some(object))
        .map(|index| &found.objects[index])
}

/// That the true objects, and no other small ones, are found as these categories.
#[track_caller]
pub fn assert_finds(model: &Model, capture: &Capture, categories: &[&str]) -> Objects {
    let found = find(model, &capture.scan);
    let names: Vec<_> =
        (0..categories.len()).filter_map(|object| found_as(&found, capture, object)?.category.as_deref()).collect();
    let all: Vec<_> = found
        .objects
        .iter()
        .filter(|object| is_small(object))
        .map(|object| (&object.category, object.probability, object.size))
        .collect();
    assert!(names == categories && all.len() == names.len(), "{names:?} among {all:?}");
    found
}

pub fn median(values: Vec<f32>) -> f32 {
    geons_surface::statistics::median(values).unwrap()
}

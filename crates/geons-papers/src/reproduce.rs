//! Table 1 of each paper, measured with that paper's method and with `standard`.

use std::path::Path;

use geons_detect::{FindOptions, Hyperparameter, Hyperparameters, Method, Scene};
use geons_error::Result;
use geons_io::write_json;
use geons_learn::{Dataset, Gram, LabelledGraph};
use geons_surface::Control;
use geons_train::{Examples, LabelledScene, TrainOptions, TuneOptions, train};
use rayon::prelude::*;
use serde::Serialize;

use crate::clouds::cloud;
use crate::files::save;
use crate::scenes::{Paper, SOLIDS};

/// In metres: about the RMS radius of these objects.
const UNIT: f32 = 0.06;
const TOYS: [&str; 5] = ["mug", "column", "snowman", "house", "ice cream"];
/// The papers' own, in the order of [`SOLIDS`] and of [`TOYS`].
const PUBLISHED: [[Errors; 5]; 2] = [
    [[7.5, 11.66, 15.0], [2.14, 3.33, 8.33], [4.28, 8.33, 10.0], [4.28, 6.66, 11.66], [1.78, 6.66, 6.66]],
    [[4.05, 7.15, 9.85], [1.34, 3.97, 8.85], [4.28, 5.98, 6.46], [2.48, 4.02, 7.36], [5.25, 8.41, 8.15]],
];

/// In percent: training, validation, and then test (matching) or localisation (recognition).
pub type Errors = [f32; 3];

/// Settings of [`reproduce`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ReproduceOptions {
    /// Whether to use an eighth of the data and a short search, which only shows that it works.
    pub quick: bool,
    /// Of the data and of the learning.
    pub seed: u64,
}

/// One paper's Table 1.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Table {
    /// The paper that it is from.
    pub paper: Paper,
    /// Its rows.
    pub categories: [&'static str; 5],
    /// The paper's own figures.
    pub published: [Errors; 5],
    /// Of its method here, after tuning.
    pub tuned: [Errors; 5],
    /// Of `standard`, untuned.
    pub standard: [Errors; 5],
    /// Stereo pairs or sets of photos that gave a cloud.
    pub clouds: usize,
    /// Those that did not.
    pub refused: usize,
}

/// Renders, reconstructs, learns and measures. What is done is kept under `folder`, and is not done again.
pub fn reproduce(paper: Paper, folder: &Path, options: &ReproduceOptions, control: &Control) -> Result<Table> {
    let (name, method, categories) = match paper {
        Paper::Matching => ("matching", Method::PaperMatching, SOLIDS),
        Paper::Recognition => ("recognition", Method::PaperRecognition, TOYS),
    };
    let (folder, count) =
        (folder.join(format!("{name}-{}", options.seed)), paper.usual_count() / if options.quick { 8 } else { 1 });
    let mut scenes = Vec::new();
    for index in 0..count {
        control.report("reconstructing", index, count)?;
        scenes.extend(cloud(paper, index, options.seed, &folder, &control.silent())?.map(|scene| (index, scene)));
    }
    let errors = |method: Method| -> Result<[Errors; 5]> {
        let path = folder.join(format!("{method}-on-{count}.json"));
        if !path.is_file() {
            let tune = if options.quick {
                TuneOptions { genomes: 8, generations: 2, ..Default::default() }
            } else {
                TuneOptions::default()
            };
            let (tune, simulated) = ((method != Method::Standard).then_some(tune), options.quick.then_some(60));
            let training = TrainOptions { method, tune, scenes: simulated, seed: options.seed, ..Default::default() };
            let experiment = Experiment { scenes: &scenes, categories, training, control };
            let errors =
                if paper == Paper::Matching { experiment.matching(count)? } else { experiment.recognition()? };
            save(&path, |out| write_json(out, &errors))?;
        }
        Ok(geons_io::read_json(&path)?)
    };
    let (published, clouds) = (PUBLISHED[paper as usize], scenes.len());
    Ok(Table {
        paper,
        categories,
        published,
        tuned: errors(method)?,
        standard: errors(Method::Standard)?,
        clouds,
        refused: count - clouds,
    })
}

struct Experiment<'a> {
    /// Each with its take's index.
    scenes: &'a [(usize, LabelledScene)],
    categories: [&'static str; 5],
    training: TrainOptions,
    control: &'a Control,
}

impl Experiment<'_> {
    /// For each solid, a positive and a negative graph from each image; the images are split 70 : 15 : 15.
    fn matching(&self, images: usize) -> Result<[Errors; 5]> {
        let split_of =
            |sample: &LabelledGraph| [14, 17].iter().filter(|&&end| 20 * sample.origin >= end * images).count();
        let samples = self.samples(|_| true)?;
        let chosen = self.tuned(&samples.iter().filter(|sample| split_of(sample) == 0).cloned().collect::<Vec<_>>())?;
        Ok(std::array::from_fn(|category| {
            let of_image = |own: &[LabelledGraph]| {
                let (positive, others): (Vec<_>, Vec<_>) =
                    own.iter().partition(|sample| sample.category == Some(category));
                let negative = others.get(own[0].origin % others.len().max(1)).copied();
                positive
                    .into_iter()
                    .chain(negative)
                    .map(|sample| one_against_rest(sample, category))
                    .collect::<Vec<_>>()
            };
            let samples: Vec<LabelledGraph> =
                samples.chunk_by(|a, b| a.origin == b.origin).flat_map(of_image).collect();
            let (gram, dataset) = (gram_of(&chosen, &samples), Dataset::new(samples.iter().collect(), 1));
            let svm =
                dataset.machines(&gram, chosen[Hyperparameter::C], |index| split_of(&samples[index]) == 0).remove(0);
            [0, 1, 2].map(|split| {
                let own = samples.iter().enumerate().filter(|(_, sample)| split_of(sample) == split);
                percent_wrong(own.map(|(index, sample)| (svm.decide(gram.row(index)) > 0.0, sample.category.is_some())))
            })
        }))
    }

    /// Each toy against the rest, trained on all and in ten folds; then the nodes that are labelled wrongly in the test
    /// scenes.
    fn recognition(&self) -> Result<[Errors; 5]> {
        let samples = self.samples(|index| !Paper::Recognition.is_test(index))?;
        let chosen = self.tuned(&samples)?;
        let (gram, cost) = (gram_of(&chosen, &samples), chosen[Hyperparameter::C]);
        let dataset = Dataset::new(samples.iter().collect(), self.categories.len());
        let (machines, held_out) =
            (dataset.machines(&gram, cost, |_| true), dataset.held_out(&gram, cost, &dataset.folds(10, 1)));
        let nodes = self.localised()?;
        Ok(std::array::from_fn(|category| {
            let wrong = |decision: &dyn Fn(usize) -> f32| {
                percent_wrong(
                    samples
                        .iter()
                        .enumerate()
                        .map(|(index, sample)| (decision(index) > 0.0, sample.category == Some(category))),
                )
            };
            let localisation = percent_wrong(nodes.iter().map(|node| node.map(|own| own == Some(category)).into()));
            [
                wrong(&|index| machines[category].decide(gram.row(index))),
                wrong(&|index| held_out[index][category]),
                localisation,
            ]
        }))
    }

    /// For each node of the test scenes: the category that most of it was given, and the one that most of it is of.
    fn localised(&self) -> Result<Vec<[Option<usize>; 2]>> {
        let (tests, alone): (Vec<_>, Vec<_>) =
            self.scenes.iter().partition(|scene| Paper::Recognition.is_test(scene.0));
        let mut examples = Examples::default();
        for (index, scene) in alone {
            scene
                .categories
                .iter()
                .flatten()
                .try_for_each(|name| examples.add(name, &index.to_string(), &scene.object(0)))?;
        }
        let (model, silent) = (train(&examples, &self.training, self.control)?.detector, self.control.silent());
        let options = FindOptions { seed: self.training.seed, ..FindOptions::default() };
        let mut nodes = Vec::new();
        for (_, test) in tests {
            let found = model.find(&test.scan, &options, &silent)?;
            let Scene { graph, surface, part_of, .. } = &found.scene;
            let (given, mut votes) = (found.labels(), vec![[[0; 6]; 2]; graph.parts.len()]);
            for (sample, &part) in part_of.iter().enumerate().filter(|(_, part)| (**part as usize) < graph.parts.len())
            {
                let point = surface.source_of(sample);
                let names = [
                    found.objects.get(given[point] as usize).map(|own| &own.category),
                    test.categories.get(test.labels[point] as usize),
                ];
                for (votes, name) in votes[part as usize].iter_mut().zip(names) {
                    votes[name.and_then(|name| self.category_of(name)).unwrap_or(5)] += 1;
                }
            }
            nodes.extend(
                votes
                    .iter()
                    .map(|both| both.map(|votes| (0..6).max_by_key(|&slot| votes[slot]).filter(|&slot| slot < 5))),
            );
        }
        Ok(nodes)
    }

    /// The graph of each object that shows in the takes of the wanted indices.
    fn samples(&self, is_wanted: impl Fn(usize) -> bool + Sync) -> Result<Vec<LabelledGraph>> {
        self.control.report("making graphs", 0, 1)?;
        let objects = self.scenes.par_iter().filter(|scene| is_wanted(scene.0)).flat_map_iter(|(origin, scene)| {
            scene.categories.iter().enumerate().map(move |(object, name)| (*origin, scene.object(object), name))
        });
        let samples = objects.filter_map(|(origin, scan, name)| {
            let graph =
                self.training.method.describe(&scan, Some(UNIT), self.training.seed, &Control::default()).ok()?.graph;
            Some(LabelledGraph { graph, category: self.category_of(name), origin, weight: 1.0 })
        });
        Ok(samples.collect())
    }

    fn tuned(&self, samples: &[LabelledGraph]) -> Result<Hyperparameters> {
        let tuning =
            self.training.tune.map(|_| geons_train::tune(samples, &self.training, self.control)).transpose()?;
        self.training.method.hyperparameters(&tuning.map(|tuning| tuning.settings).unwrap_or_default())
    }

    fn category_of(&self, name: &Option<String>) -> Option<usize> {
        self.categories.iter().position(|&own| Some(own) == name.as_deref())
    }
}

fn one_against_rest(sample: &LabelledGraph, category: usize) -> LabelledGraph {
    LabelledGraph { category: (sample.category == Some(category)).then_some(0), ..sample.clone() }
}

fn gram_of(chosen: &Hyperparameters, samples: &[LabelledGraph]) -> Gram {
    let graphs: Vec<_> = samples.iter().map(|sample| &sample.graph).collect();
    chosen.kernel().fitted_to(&graphs).gram(&graphs)
}

/// Of pairs of an answer and the truth.
fn percent_wrong(verdicts: impl Iterator<Item = (bool, bool)>) -> f32 {
    let (wrong, all) =
        verdicts.fold((0, 0), |(wrong, all), (answer, truth)| (wrong + u32::from(answer != truth), all + 1));
    100.0 * wrong as f32 / all.max(1) as f32
}

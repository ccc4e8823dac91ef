//! How well a model does: on held-out examples, and on labelled scenes.

use std::collections::BTreeMap;

use geons_detect::{Catalogue, Detector, FindOptions};
use geons_error::{Error, Result};
use geons_surface::Control;
use rayon::prelude::*;
use serde::Serialize;

use crate::examples::{Example, Examples};
use crate::labelled::LabelledScenes;
use crate::options::TrainOptions;
use crate::tally::SceneScores;
use crate::train::{Purpose, train_for};

const FOLDS: usize = 5;

/// Which categories were taken for which.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Confusion {
    /// The mean over the true categories of the share that was named rightly.
    pub accuracy: f32,
    /// The names of the rows and of the columns.
    pub categories: Vec<String>,
    /// For each true category, how many were named as each category.
    pub confusion: Vec<Vec<usize>>,
}

/// Trains five times, each time without a fifth of each category, and classifies that fifth.
/// A category's only example is never left out, so its row is empty.
pub fn cross_validate(examples: &Examples, options: &TrainOptions, control: &Control) -> Result<Confusion> {
    let of_category =
        |category: usize| examples.objects.iter().enumerate().filter(move |(_, example)| example.category == category);
    let fold_of = |(index, example): (usize, &Example)| {
        let rank = of_category(example.category).position(|(other, _)| other == index)?;
        (of_category(example.category).count() > 1).then_some(rank % FOLDS)
    };
    let folds: Vec<Option<usize>> = examples.objects.iter().enumerate().map(fold_of).collect();
    let mut named = Vec::new();
    for fold in (0..FOLDS).filter(|&fold| folds.contains(&Some(fold))) {
        control.report("cross-validating", fold, FOLDS)?;
        let [kept, held] = [false, true].map(|held| {
            let objects = examples.objects.iter().zip(&folds).filter(|(_, own)| (**own == Some(fold)) == held);
            Examples { objects: objects.map(|(example, _)| example.clone()).collect(), ..examples.clone() }
        });
        named.extend(verdicts(
            &train_for(Purpose::Classifying, &kept, options, &control.silent())?.detector,
            &held,
            control,
        )?);
    }
    if named.is_empty() { Err(Error::TooFewToValidate) } else { Ok(Confusion::of(examples.categories.clone(), named)) }
}

/// Classifies each of `examples`.
pub fn confusion(detector: &Detector, examples: &Examples, control: &Control) -> Result<Confusion> {
    Ok(Confusion::of(examples.categories.clone(), verdicts(detector, examples, control)?))
}

/// Each example's true category, and the name that it was given.
fn verdicts(detector: &Detector, examples: &Examples, control: &Control) -> Result<Vec<(usize, String)>> {
    let verdict = |example: &Example| {
        let named =
            detector.classify(&example.scan, &control.silent()).map_err(|cause| cause.in_file(&example.name))?;
        Ok((example.category, named.category))
    };
    examples.objects.par_iter().map(verdict).collect::<Vec<_>>().into_iter().collect()
}

/// Searches each of `scenes`.
pub fn score_scenes(
    detector: &Detector,
    scenes: &LabelledScenes,
    options: &FindOptions,
    control: &Control,
) -> Result<SceneScores> {
    // Right, reported and owed.
    let mut counts = BTreeMap::<String, [usize; 3]>::new();
    for (done, path) in scenes.scans.iter().enumerate() {
        control.report("scoring scenes", done, scenes.scans.len())?;
        let scene = scenes.read(path)?;
        let found = detector.find(&scene.scan, options, &control.silent()).map_err(|cause| cause.in_file(path))?;
        for (object, truth) in found.objects.iter().zip(match_labels(&found.labels(), &scene.labels)) {
            let truth = truth.map(|truth| scene.categories[truth].as_ref());
            if let Some(category) = object.category.as_ref().filter(|_| truth != Some(None)) {
                let [right, reported, _] = counts.entry(category.clone()).or_default();
                (*right, *reported) = (*right + usize::from(truth == Some(Some(category))), *reported + 1);
            }
        }
        scene.categories.into_iter().flatten().for_each(|category| counts.entry(category).or_default()[2] += 1);
    }
    // Scenes of things on tables are seldom labelled with the table, nor rooms with their mugs.
    let is_owed = |counts: &BTreeMap<String, [usize; 3]>, name: &String| counts.get(name).is_some_and(|own| own[2] > 0);
    for Catalogue { categories, .. } in detector.catalogues().filter(|_| detector.catalogues().count() > 1) {
        if !categories.iter().any(|name| is_owed(&counts, name)) {
            counts.retain(|name, _| !categories.contains(name));
        }
    }
    Ok(SceneScores::of(counts))
}

/// For each label from 0 up in `found`, the one in `truth` that shares over half of their union. Negative ones are
/// none.
pub fn match_labels(found: &[i32], truth: &[i32]) -> Vec<Option<usize>> {
    let sizes = |labels: &[i32]| {
        let mut sizes = vec![0; labels.iter().max().map_or(0, |&last| (last + 1).max(0) as usize)];
        labels.iter().filter(|&&label| label >= 0).for_each(|&label| sizes[label as usize] += 1);
        sizes
    };
    let (found_sizes, true_sizes) = (sizes(found), sizes(truth));
    let mut shared = BTreeMap::<(usize, usize), usize>::new();
    for (&own, &other) in found.iter().zip(truth).filter(|(own, other)| **own >= 0 && **other >= 0) {
        *shared.entry((own as usize, other as usize)).or_default() += 1;
    }
    let mut matches = vec![None; found_sizes.len()];
    let over_half =
        shared.into_iter().filter(|&((own, other), count)| 3 * count > found_sizes[own] + true_sizes[other]);
    over_half.for_each(|((own, other), _)| matches[own] = Some(other));
    matches
}

impl Confusion {
    fn of(mut categories: Vec<String>, verdicts: Vec<(usize, String)>) -> Self {
        for (_, named) in &verdicts {
            categories.extend((!categories.contains(named)).then(|| named.clone()));
        }
        let count = |row: usize, column: &String| {
            verdicts.iter().filter(|(truth, named)| *truth == row && named == column).count()
        };
        let confusion: Vec<Vec<usize>> =
            (0..categories.len()).map(|row| categories.iter().map(|c| count(row, c)).collect()).collect();
        let shares =
            confusion.iter().enumerate().map(|(row, counts)| counts[row] as f32 / counts.iter().sum::<usize>() as f32);
        let shares: Vec<f32> = shares.filter(|share| !share.is_nan()).collect();
        Self { accuracy: shares.iter().sum::<f32>() / shares.len().max(1) as f32, categories, confusion }
    }
}

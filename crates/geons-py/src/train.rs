//! Learning from examples, and measuring what was learnt.

use std::path::PathBuf;
use std::sync::Arc;

use geons::{BACKGROUND, Control, Evaluation, Examples, ModelSource, TestSet, TrainOptions};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyMapping;

use crate::error::{Result, bad_value, named, warn};
use crate::keywords::{Given, Keywords};
use crate::model::Model;
use crate::reading::{Reading, path_of};
use crate::record::record;
use crate::records::{Confusion, PoseScores, SceneScores};
use crate::source::Source;
use crate::work::work;

/// Learns categories from a folder of examples or of labelled scenes, or from `{"mug": [scan, ...], ...}`.
///
/// With `exact=True`, each mesh is one rigid part at its true size, and a category's clouds are captures of one.
/// With `model`, a model or its file, it starts from that one's examples and options. The options are those of `read`,
/// and `method`, `settings`, `scenes` and `seed`. With `tune=True` it searches for the hyperparameters, within
/// `budget`, `genomes`, `generations` and `device`; Ctrl-C then keeps the best so far.
#[pyfunction]
#[pyo3(signature = (examples = None, *, model = None, exact = false, **options))]
pub fn train(
    py: Python<'_>,
    examples: Option<&Bound<'_, PyAny>>,
    model: Option<&Bound<'_, PyAny>>,
    exact: bool,
    options: Option<&Given>,
) -> PyResult<Model> {
    let (reading, changes) = Keywords::parse(py, options, |given| Ok((given.reading()?, given.train()?)))?;
    let examples = examples.map(|examples| ExampleSource::new(examples, &reading)).transpose()?;
    let old = model.map(source_of).transpose()?.unwrap_or_default();
    let more = work(py, |control| examples.map(|examples| examples.read(&reading, exact, control)).transpose())?
        .unwrap_or_default();
    more.notes().iter().try_for_each(|note| warn(py, note))?;
    work(py, |control| Ok(Model(Arc::new(old.updated(more, &changes)?.train(control)?))))
}

fn source_of(model: &Bound<'_, PyAny>) -> PyResult<ModelSource> {
    if let Some(path) = path_of(model)? {
        return work(model.py(), |_| Ok(ModelSource::load(&path)?));
    }
    let Model(loaded) = model.cast::<Model>()?.get();
    work(model.py(), |_| Ok(loaded.source()?))
}

/// Scores a model on labelled scenes, on poses in BOP's layout, or on examples. Without a model, examples are cross-validated, and scenes are
/// searched with the built-in one. The options are those of `train`.
#[pyfunction]
#[pyo3(signature = (examples, model = None, **options))]
pub fn evaluate<'py>(
    examples: &Bound<'py, PyAny>,
    model: Option<&Model>,
    options: Option<&Given>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = examples.py();
    let (reading, options) = Keywords::parse(py, options, |given| Ok((given.reading()?, given.train()?)))?;
    let examples = ExampleSource::new(examples, &reading)?;
    let evaluation = work(py, |control| {
        let set = match examples {
            ExampleSource::Folder(folder) => TestSet::read(&folder, &reading.options, control)?,
            listed => TestSet::Examples(listed.read(&reading, false, control)?),
        };
        Ok(set.evaluate(model.map(|model| &*model.0), &options.applied_to(&TrainOptions::default()), control)?)
    })?;
    match evaluation {
        Evaluation::Scenes(scores) => record::<SceneScores>(py, &scores),
        Evaluation::Poses(scores) => record::<PoseScores>(py, &scores),
        Evaluation::Examples(confusion) => record::<Confusion>(py, &confusion),
    }
}

enum ExampleSource {
    Folder(PathBuf),
    /// Each scan with its category and its name.
    Listed(Vec<(String, String, Source)>),
}

impl ExampleSource {
    fn new(examples: &Bound<'_, PyAny>, reading: &Reading) -> PyResult<Self> {
        if let Some(folder) = path_of(examples)? {
            return Ok(Self::Folder(folder));
        }
        let advice =
            || PyTypeError::new_err("give a folder, or a list of scans for each category: {\"mug\": [scan, ...]}");
        let mut listed = Vec::new();
        for item in examples.cast::<PyMapping>().map_err(|_| advice())?.items()? {
            let (category, scans): (String, Bound<'_, PyAny>) = item.extract().map_err(|_| advice())?;
            let is_one_cloud = scans.getattr_opt("ndim")?.is_some_and(|axes| axes.eq(2).unwrap_or(false));
            if is_one_cloud || path_of(&scans)?.is_some() {
                return Err(advice());
            }
            let before = listed.len();
            for (index, scan) in scans.try_iter().map_err(|_| advice())?.enumerate() {
                let name = format!("{category}/{index}");
                let source = Source::new(&scan?, reading).map_err(|cause| named(examples.py(), &name, cause))?;
                listed.push((category.clone(), name, source));
            }
            if listed.len() == before && category != BACKGROUND {
                return Err(bad_value(format!("the category {category:?} has no example")));
            }
        }
        Ok(Self::Listed(listed))
    }

    fn read(self, reading: &Reading, is_exact: bool, control: &Control) -> Result<Examples> {
        let listed = match self {
            Self::Folder(folder) if is_exact => return Ok(Examples::read_exact(&folder, &reading.options, control)?),
            Self::Folder(folder) => return Ok(Examples::read(&folder, &reading.options, control)?),
            Self::Listed(listed) => listed,
        };
        let (mut examples, total) = (Examples::default(), listed.len());
        for (done, (category, name, source)) in listed.into_iter().enumerate() {
            control.report("reading examples", done, total)?;
            let scan = source
                .read(reading, control)
                .map_err(|cause| Python::attach(|py| named(py, &name, cause.into())))?
                .scan;
            if category == BACKGROUND {
                examples.add_background(&scan);
            } else if is_exact {
                examples.add_exact(&category, &name, &scan)?;
            } else {
                examples.add(&category, &name, &scan)?;
            }
        }
        Ok(examples)
    }
}

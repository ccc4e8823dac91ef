//! Which measure suits a folder.

use std::path::Path;

use geons_detect::FindOptions;
use geons_error::Result;
use geons_io::ReadOptions;
use geons_surface::Control;
use geons_train::{Confusion, Examples, LabelledScenes, SceneScores, TrainOptions, cross_validate};
use serde::Serialize;

use crate::model::Model;

/// What a model is measured on.
#[derive(Clone, Debug)]
pub enum TestSet {
    /// They are searched.
    Scenes(LabelledScenes),
    /// They are classified.
    Examples(Examples),
}

/// How a model does on a [`TestSet`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Evaluation {
    /// On labelled scenes.
    Scenes(SceneScores),
    /// On examples.
    Examples(Confusion),
}

impl TestSet {
    /// Labelled scenes if `folder` has their layout, or else examples.
    pub fn read(folder: &Path, options: &ReadOptions, control: &Control) -> Result<Self> {
        match LabelledScenes::open(folder, options)? {
            Some(scenes) => Ok(Self::Scenes(scenes)),
            None => Ok(Self::Examples(Examples::read(folder, options, control)?)),
        }
    }

    /// Measures `model`. Without one, scenes are searched with the built-in model, and examples are cross-validated
    /// with `options`.
    pub fn evaluate(&self, model: Option<&Model>, options: &TrainOptions, control: &Control) -> Result<Evaluation> {
        let find = FindOptions { seed: options.seed, ..FindOptions::default() };
        Ok(match (self, model) {
            (Self::Scenes(scenes), Some(model)) => Evaluation::Scenes(model.score(scenes, &find, control)?),
            (Self::Scenes(scenes), None) => Evaluation::Scenes(Model::built_in()?.score(scenes, &find, control)?),
            (Self::Examples(examples), Some(model)) => Evaluation::Examples(model.confusion(examples, control)?),
            (Self::Examples(examples), None) => Evaluation::Examples(cross_validate(examples, options, control)?),
        })
    }
}

//! Which measure suits a folder.

use std::path::Path;

use geons_detect::FindOptions;
use geons_error::Result;
use geons_io::ReadOptions;
use geons_surface::Control;
use geons_train::{
    BopFolder, Confusion, Examples, LabelledScenes, PoseScores, SceneScores, TrainOptions, cross_validate,
};
use serde::Serialize;

use crate::model::Model;

/// What a model is measured on.
#[derive(Clone, Debug)]
pub enum TestSet {
    /// They are searched.
    Scenes(LabelledScenes),
    /// Exact parts are searched for in its frames.
    Poses(BopFolder),
    /// They are classified.
    Examples(Examples),
}

/// How a model does on a [`TestSet`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Evaluation {
    /// On labelled scenes.
    Scenes(SceneScores),
    /// On frames with true poses.
    Poses(PoseScores),
    /// On examples.
    Examples(Confusion),
}

impl TestSet {
    /// Frames with true poses or labelled scenes if `folder` has their layout, or else examples.
    pub fn read(folder: &Path, options: &ReadOptions, control: &Control) -> Result<Self> {
        if let Some(frames) = BopFolder::open(folder)? {
            return Ok(Self::Poses(frames));
        }
        match LabelledScenes::open(folder, options)? {
            Some(scenes) => Ok(Self::Scenes(scenes)),
            None => Ok(Self::Examples(Examples::read(folder, options, control)?)),
        }
    }

    /// Measures `model`. Without one, scenes are searched with the built-in model, frames with their folder's meshes, and examples are cross-validated
    /// with `options`.
    pub fn evaluate(&self, model: Option<&Model>, options: &TrainOptions, control: &Control) -> Result<Evaluation> {
        let find = FindOptions { seed: options.seed, ..FindOptions::default() };
        Ok(match (self, model) {
            (Self::Scenes(scenes), Some(model)) => Evaluation::Scenes(model.score(scenes, &find, control)?),
            (Self::Scenes(scenes), None) => Evaluation::Scenes(Model::built_in()?.score(scenes, &find, control)?),
            (Self::Poses(frames), Some(model)) => Evaluation::Poses(frames.score(model.detector(), &find, control)?),
            (Self::Poses(frames), None) => Evaluation::Poses(frames.score(
                &geons_train::train(&frames.parts()?, options, control)?.detector,
                &find,
                control,
            )?),
            (Self::Examples(examples), Some(model)) => Evaluation::Examples(model.confusion(examples, control)?),
            (Self::Examples(examples), None) => Evaluation::Examples(cross_validate(examples, options, control)?),
        })
    }
}

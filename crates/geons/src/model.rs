//! The documented API over a detector and its file.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use geons_detect::{Classification, Detector, FindOptions, Objects, Tracker};
use geons_error::Result;
use geons_io::{Scan, Unit};
use geons_learn::Kernel;
use geons_place::PlaceOptions;
use geons_surface::Control;
use geons_train::{Confusion, Examples, Kept, LabelledScenes, Pretrained, Prior, SceneScores, TrainOptions, Trained};

use crate::assets::{Assets, Placements};
use crate::model_file::{ModelFile, ModelSource, is_model_file, read_model_file};
use crate::summary::ModelSummary;

/// What has been learnt of some categories, with all that it was learnt from.
#[derive(Clone, Debug)]
pub struct Model {
    file: ModelFile,
}

/// Learns to find and tell apart the categories of `examples`.
///
/// ```
/// use geons::{Control, Examples, TrainOptions};
/// use geons_sim::Mesh;
///
/// // Or `Examples::read` a folder that has a folder for each category.
/// let mut examples = Examples::default();
/// examples.add("ball", "ball/1", &Mesh::ball(0.05).into())?;
/// examples.add("can", "can/1", &Mesh::frustum(0.035, 0.035, 0.12).into())?;
///
/// let (options, control) = (TrainOptions { scenes: Some(40), ..Default::default() }, Control::default());
/// let model = geons::train(&examples, &options, &control)?;
/// assert_eq!(model.classify(&Mesh::frustum(0.04, 0.04, 0.11).into(), &control)?.category, "can");
/// # Ok::<(), geons::Error>(())
/// ```
pub fn train(examples: &Examples, options: &TrainOptions, control: &Control) -> Result<Model> {
    Ok(Model { file: ModelFile::new(geons_train::train(examples, options, control)?, examples) })
}

impl Model {
    /// The model that needs no training: ball, bottle, bowl, box, can and mug; bed, cabinet, chair, shelf, sofa and
    /// table.
    pub fn built_in() -> Result<Self> {
        Ok(Self { file: ModelFile::decode(Cow::Borrowed(include_bytes!("../built-in.geons")), &Control::default())? })
    }

    /// Learns the built-in model again, and with it what all training starts from. With nothing `kept`, it takes over
    /// an hour on two cores.
    pub fn pretrain(kept: Kept, control: &Control) -> Result<(Self, Prior)> {
        let Pretrained { prior, examples, trained } = geons_train::pretrain(kept, control)?;
        Ok((Self { file: ModelFile::new(trained, &examples) }, prior))
    }

    /// Exact parts from their files, each under its file's stem, beside all that `model` finds. Nothing is trained.
    /// `unit` is for files that do not say.
    pub fn of_parts(paths: &[PathBuf], unit: Option<Unit>, model: Option<Self>, control: &Control) -> Result<Self> {
        let parts = geons_train::read_parts(paths, unit)?;
        let Some(model) = model else { return train(&parts, &TrainOptions::default(), control) };
        let mut examples = model.source()?.examples;
        examples.merge(parts)?;
        let detector = model.file.trained.detector.with_exact(geons_train::prepare_exact(&examples, control)?);
        Ok(Self { file: ModelFile::new(Trained { detector, ..model.file.trained }, &examples) })
    }

    /// Reads a model file. One whose features are another release's is [trained again](Self::was_rebuilt).
    pub fn load(path: &Path, control: &Control) -> Result<Self> {
        let file = ModelFile::decode(read_model_file(path)?.into(), control);
        Ok(Self { file: file.map_err(|cause| cause.in_file(path))? })
    }

    /// [`Self::load`] from memory.
    pub fn from_bytes(bytes: &[u8], control: &Control) -> Result<Self> {
        Ok(Self { file: ModelFile::decode(bytes.to_vec().into(), control)? })
    }

    /// Whether the file at `path` begins as a model does.
    pub fn is_model_file(path: &Path) -> bool {
        is_model_file(path)
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.file.encode()
    }

    /// Writes its file, whole or not at all.
    pub fn save(&self, path: &Path) -> Result<()> {
        Ok(geons_io::write_atomically(path, |out| out.write_all(&self.to_bytes()))?)
    }

    /// Whether its file came from a release with other features, so that loading had to train it again.
    /// Saving it avoids that the next time.
    pub fn was_rebuilt(&self) -> bool {
        self.file.was_rebuilt
    }

    /// What it was trained from.
    pub fn source(&self) -> Result<ModelSource> {
        self.file.source()
    }

    /// Its categories and sizes.
    pub fn summary(&self) -> ModelSummary {
        ModelSummary::of(&self.file.trained)
    }

    /// What has been learnt. The stages of the search are its methods.
    pub fn detector(&self) -> &Detector {
        &self.file.trained.detector
    }

    /// What it compares graphs with; the default one, if it has only exact parts.
    pub fn kernel(&self) -> &Kernel {
        static DEFAULT: LazyLock<Kernel> = LazyLock::new(|| {
            let TrainOptions { method, settings, .. } = TrainOptions::default();
            method.hyperparameters(&settings).expect("no setting is given").kernel()
        });
        self.detector().catalogues().next().map_or_else(|| &*DEFAULT, |own| own.classifier.kernel())
    }

    /// The objects in `scan`, with their poses, in the scan's own unit. Finding none is a result, not an error.
    ///
    /// An [unscaled](Scan::unscaled) scan is searched at any scale, and [`Objects::metres_per_unit`] gives the one
    /// found.
    pub fn find(&self, scan: &Scan, options: &FindOptions, control: &Control) -> Result<Objects> {
        self.detector().find(scan, options, control)
    }

    /// [`Self::find`] in a scan whose unit is unknown. It scales `scan` to metres by the factor that explains it best:
    /// a common unit's if one does about as well as any.
    pub fn find_at_any_scale(&self, scan: &mut Scan, options: &FindOptions, control: &Control) -> Result<Objects> {
        self.detector().find_at_any_scale(scan, options, control)
    }

    /// The category of the one object in `scan`.
    pub fn classify(&self, scan: &Scan, control: &Control) -> Result<Classification> {
        self.detector().classify(scan, control)
    }

    /// Finds the objects in `scan`, and puts `assets` on them.
    pub fn place(&self, scan: &Scan, assets: &Assets, options: &PlaceOptions, control: &Control) -> Result<Placements> {
        assets.place(self.find(scan, &options.find, control)?, options, control)
    }

    /// A [`Tracker`] with the default options.
    pub fn tracker(&self) -> Tracker<&Self> {
        Tracker::new(self, FindOptions::default())
    }

    /// Classifies each of `examples`.
    pub fn confusion(&self, examples: &Examples, control: &Control) -> Result<Confusion> {
        geons_train::confusion(self.detector(), examples, control)
    }

    /// Searches each of `scenes`.
    pub fn score(&self, scenes: &LabelledScenes, options: &FindOptions, control: &Control) -> Result<SceneScores> {
        geons_train::score_scenes(self.detector(), scenes, options, control)
    }
}

impl AsRef<Detector> for Model {
    fn as_ref(&self) -> &Detector {
        self.detector()
    }
}

impl ModelSource {
    /// Trains a model from it.
    pub fn train(&self, control: &Control) -> Result<Model> {
        Ok(Model { file: ModelFile::of_source(self, control)? })
    }
}

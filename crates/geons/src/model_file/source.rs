//! All that a model was trained from.

use std::path::Path;

use geons_detect::{Method, Settings};
use geons_error::{Error, ModelFault, Result};
use geons_train::{Examples, TrainOptions, TuneOptions, Tuning};

use super::layout::{Sections, read_model_file};
use super::stored::{Features1, StoredExamples, StoredOptions, StoredTuning};

/// What a model file keeps so that it can be trained again, with more examples or by a later release.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ModelSource {
    /// Thinned.
    pub examples: Examples,
    /// With any hyperparameters that tuning found.
    pub options: TrainOptions,
    /// What that tuning reported.
    pub tuning: Option<Tuning>,
}

/// Options of training that replace those of a [`ModelSource`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TrainChanges {
    /// With another method, the old hyperparameters are dropped.
    pub method: Option<Method>,
    /// They are added to the old ones.
    pub settings: Settings,
    /// With tuning, the old hyperparameters are searched for again.
    pub tune: Option<TuneOptions>,
    /// As in [`TrainOptions`].
    pub scenes: Option<usize>,
    /// As in [`TrainOptions`].
    pub seed: Option<u64>,
}

impl TrainChanges {
    /// `options` with these changes.
    pub fn applied_to(&self, options: &TrainOptions) -> TrainOptions {
        let method = self.method.unwrap_or(options.method);
        let kept = options.settings.iter().filter(|_| method == options.method && self.tune.is_none());
        TrainOptions {
            method,
            settings: kept.chain(&self.settings).map(|(&name, &value)| (name, value)).collect(),
            tune: self.tune,
            scenes: self.scenes.or(options.scenes),
            seed: self.seed.unwrap_or(options.seed),
        }
    }
}

impl ModelSource {
    /// Of the model file at `path`, whichever release wrote it. It trains nothing.
    pub fn load(path: &Path) -> Result<Self> {
        let source = Sections::of(&read_model_file(path)?).and_then(|sections| Self::of(&sections));
        source.map_err(|fault| Error::from(fault).in_file(path))
    }

    /// With `more` examples [merged](Examples::merge) into its own, and its options changed.
    pub fn updated(mut self, more: Examples, changes: &TrainChanges) -> Result<Self> {
        let options = changes.applied_to(&self.options);
        let is_as_tuned = more == Examples::default() && options == self.options;
        self.examples.merge(more)?;
        Ok(Self { examples: self.examples, options, tuning: self.tuning.filter(|_| is_as_tuned) })
    }

    pub(super) fn of(sections: &Sections) -> Result<Self, ModelFault> {
        let (options, examples) = take_options(sections.source)?;
        let examples = miniz_oxide::inflate::decompress_to_vec(examples).ok();
        let examples = examples.and_then(|bytes| {
            let (stored, rest) = postcard::take_from_bytes::<StoredExamples>(&bytes).ok()?;
            stored.restored(if rest.is_empty() { Vec::new() } else { postcard::from_bytes(rest).ok()? })
        });
        let derived = match sections.features_version {
            1 => postcard::take_from_bytes::<Features1>(sections.derived).map_err(|_| ModelFault::Damaged)?.1,
            _ => sections.derived,
        };
        Ok(Self { examples: examples.ok_or(ModelFault::Damaged)?, options, tuning: take_tuning(derived)?.0 })
    }
}

/// The options at the start of a source section, and what follows them.
pub(super) fn take_options(source: &[u8]) -> Result<(TrainOptions, &[u8]), ModelFault> {
    let taken = postcard::take_from_bytes::<StoredOptions>(source).ok();
    taken.and_then(|(options, rest)| Some((options.restored()?, rest))).ok_or(ModelFault::Damaged)
}

/// The same for the report of tuning.
pub(super) fn take_tuning(bytes: &[u8]) -> Result<(Option<Tuning>, &[u8]), ModelFault> {
    let (tuning, rest) = postcard::take_from_bytes::<Option<StoredTuning>>(bytes).map_err(|_| ModelFault::Damaged)?;
    Ok((tuning.map(|tuning| tuning.restored().ok_or(ModelFault::Damaged)).transpose()?, rest))
}

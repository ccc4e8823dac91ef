//! A model to and from its bytes.

use std::borrow::Cow;

use geons_detect::Detector;
use geons_error::{ModelFault, Result};
use geons_surface::Control;
use geons_train::{Examples, Trained};
use serde::Serialize;

use super::layout::{FEATURES_VERSION, HEADER, Sections};
use super::source::{ModelSource, take_options, take_tuning};
use super::stored::{StoredExactness, StoredExamples, StoredOptions, StoredTuning};

/// What was learnt, with the source section that it was learnt from.
#[derive(Clone, Debug)]
pub(crate) struct ModelFile {
    pub trained: Trained,
    pub was_rebuilt: bool,
    /// The source section is left where it lies in a file's bytes: only a rebuild or a save reads it.
    bytes: Cow<'static, [u8]>,
    source: std::ops::Range<usize>,
}

impl ModelFile {
    pub fn new(trained: Trained, examples: &Examples) -> Self {
        let exactness: StoredExactness = examples.objects().iter().map(|example| example.is_exact).collect();
        let mut stored = encoded(&StoredExamples::of(examples));
        if exactness.contains(&true) {
            stored.extend(encoded(&exactness));
        }
        let examples = miniz_oxide::deflate::compress_to_vec(&stored, 1);
        let bytes = [encoded(&StoredOptions::of(&trained.options)), examples].concat();
        Self { trained, was_rebuilt: false, source: 0..bytes.len(), bytes: bytes.into() }
    }

    pub fn of_source(source: &ModelSource, control: &Control) -> Result<Self> {
        let mut trained = geons_train::train(&source.examples, &source.options, control)?;
        trained.tuning = trained.tuning.or_else(|| source.tuning.clone());
        Ok(Self::new(trained, &source.examples))
    }

    pub fn decode(bytes: Cow<'static, [u8]>, control: &Control) -> Result<Self> {
        let sections = Sections::of(&bytes)?;
        if sections.features_version != FEATURES_VERSION {
            return Ok(Self { was_rebuilt: true, ..Self::of_source(&ModelSource::of(&sections)?, control)? });
        }
        let ((options, _), (tuning, learnt)) = (take_options(sections.source)?, take_tuning(sections.derived)?);
        let detector = postcard::take_from_bytes::<Detector>(learnt).ok().and_then(|(detector, rest)| {
            match sections.has_exact_parts {
                true => Some(detector.with_exact(postcard::from_bytes(rest).ok()?)),
                false => rest.is_empty().then_some(detector),
            }
        });
        let detector = detector.filter(Detector::is_consistent).ok_or(ModelFault::Damaged)?;
        let source = HEADER..HEADER + sections.source.len();
        Ok(Self { trained: Trained { detector, options, tuning }, was_rebuilt: false, bytes, source })
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut derived = encoded(&(self.stored_tuning(), &self.trained.detector));
        if self.has_exact_parts() {
            derived.extend(encoded(self.trained.detector.exact()));
        }
        self.sections(&derived).to_bytes()
    }

    pub fn source(&self) -> Result<ModelSource> {
        Ok(ModelSource::of(&self.sections(&encoded(&self.stored_tuning())))?)
    }

    fn has_exact_parts(&self) -> bool {
        !self.trained.detector.exact().parts.is_empty()
    }

    fn stored_tuning(&self) -> Option<StoredTuning> {
        self.trained.tuning.as_ref().map(StoredTuning::of)
    }

    fn sections<'a>(&'a self, derived: &'a [u8]) -> Sections<'a> {
        Sections {
            has_exact_parts: self.has_exact_parts(),
            features_version: FEATURES_VERSION,
            source: &self.bytes[self.source.clone()],
            derived,
        }
    }
}

fn encoded(value: &impl Serialize) -> Vec<u8> {
    postcard::to_vec(value).expect("every list has a length")
}

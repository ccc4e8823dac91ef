//! The model file. `docs/model-file.md` gives its layout and the rules for changing it.

mod convert;
mod file;
mod layout;
mod source;
mod stored;

pub(crate) use self::file::ModelFile;
pub(crate) use self::layout::{is_model_file, read_model_file};
pub use self::source::{ModelSource, TrainChanges};

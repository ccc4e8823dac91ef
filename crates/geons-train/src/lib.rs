//! Examples, synthetic scenes, training, tuning and evaluation. Start at [`train()`].

mod evaluate;
mod examples;
mod folder;
mod labelled;
mod options;
mod samples;
mod solid;
mod synthetic;
mod train;
mod tune;

pub use evaluate::{Confusion, SceneScores, Tally, confusion, cross_validate, match_labels, score_scenes};
pub use examples::{Example, Examples, MOST_EXAMPLES};
pub use folder::BACKGROUND;
pub use labelled::{LabelledScene, LabelledScenes};
pub use options::{MOST_SCENES, TrainOptions, TuneOptions};
pub use train::{Trained, train};
pub use tune::{Accuracy, Tuning, tune};

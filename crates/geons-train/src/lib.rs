//! Examples, synthetic scenes, training, tuning and evaluation. Start at [`train()`].

mod cast;
mod evaluate;
mod exact;
mod examples;
mod folder;
mod furniture;
mod generator;
mod labelled;
mod naming;
mod options;
mod pretrain;
mod prior;
mod progress;
mod samples;
mod solid;
mod study;
mod synthetic;
mod tally;
mod train;
mod tune;

pub use evaluate::{Confusion, confusion, cross_validate, match_labels, score_scenes};
pub use exact::{BopFolder, PoseError, PoseScores, learn_verifier, prepare_exact, read_parts};
pub use examples::{Example, Examples, MOST_EXAMPLES};
pub use folder::BACKGROUND;
pub use labelled::{LabelledScene, LabelledScenes};
pub use options::{MOST_SCENES, TrainOptions, TuneOptions};
pub use pretrain::{Kept, Pretrained, pretrain};
pub use prior::{PartPrior, Prior};
pub use tally::{SceneScores, Tally};
pub use train::{Trained, train};
pub use tune::{Accuracy, Tuning, tune};

//! A walk kernel on graphs, support vector machines, boosted trees, small neural networks and a genetic search.
//! Nothing here knows of geometry.

mod boosted_trees;
mod classifier;
mod dataset;
mod features;
mod genetic;
#[cfg(feature = "gpu")]
mod gpu;
mod gram;
mod graph;
mod kernel;
mod matrix;
mod network;
mod network_training;
mod platt;
mod population;
pub mod sparse;
mod svm;
mod walk;

pub use boosted_trees::{BoostedTrees, Row};
pub use classifier::Classifier;
pub use dataset::{Dataset, LabelledGraph};
pub use features::{Features, WrongLength};
pub use genetic::{Genome, next_generation};
pub use gram::Gram;
pub use graph::Graph;
pub use kernel::{Difference, GraphSet, Kernel, Normalisation};
pub use network::{Network, softmax};
pub use network_training::{Schedule, Target, TrainingCase};
pub use platt::Sigmoid;
pub use population::{Device, GpuError, Processor};
pub use svm::Svm;

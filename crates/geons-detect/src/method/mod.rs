//! The three methods. Each is a choice of features and settings for one graph type, one kernel and one SVM.

mod choice;
mod describe;
mod hyperparameters;
mod kernel;
mod papers;
mod point_pairs;
mod standard;
mod summary;
#[cfg(test)]
mod worked_cases;

pub use self::choice::Method;
pub use self::describe::Description;
pub use self::hyperparameters::{Hyperparameter, Hyperparameters, Settings};
pub(crate) use self::summary::{COARSE_SUMMARY, coarse_summary};

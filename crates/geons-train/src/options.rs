use std::time::Duration;

use geons_detect::{Method, Settings};
use geons_learn::Device;
use geons_scan::BadOption;
use serde::Serialize;

/// Training compares every two objects in the scenes, and keeps the table.
pub const MOST_SCENES: usize = 2000;

/// Each generation is ranked pair by pair.
const MOST_GENOMES: usize = 65_535;

/// Settings of training.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct TrainOptions {
    /// The features, kernel and search.
    pub method: Method,
    /// Hyperparameters that differ from the method's own.
    pub settings: Settings,
    /// Whether, and how, to search for the rest.
    #[serde(skip)]
    pub tune: Option<TuneOptions>,
    /// Cluttered scenes to simulate. By default 70 for each category, from 420 to 840; at most [`MOST_SCENES`].
    pub scenes: Option<usize>,
    /// Of the simulation and of every other random draw.
    pub seed: u64,
}

/// Settings of the search for hyperparameters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TuneOptions {
    /// In each generation; at least two.
    pub genomes: usize,
    /// After the rough search.
    pub generations: usize,
    /// The search ends with its best so far once this has passed.
    pub budget: Option<Duration>,
    /// Where the kernels are computed.
    pub device: Device,
}

impl Default for TuneOptions {
    fn default() -> Self {
        Self { genomes: 50, generations: 20, budget: None, device: Device::Auto }
    }
}

impl TrainOptions {
    /// An error that names the first option whose value is not allowed. The settings are checked by their method.
    pub fn check(&self) -> std::result::Result<(), BadOption> {
        let is_allowed = self.scenes.is_none_or(|scenes| (1..=MOST_SCENES).contains(&scenes));
        BadOption::unless(is_allowed, "scenes", format!("give from 1 to {MOST_SCENES}"))?;
        let is_allowed = self.tune.is_none_or(|tune| (2..=MOST_GENOMES).contains(&tune.genomes));
        BadOption::unless(is_allowed, "genomes", format!("give from 2 to {MOST_GENOMES}"))
    }
}

impl TuneOptions {
    /// A [budget](Self::budget) of this many seconds. One that no clock could reach is none.
    pub fn budget_of(seconds: Option<f32>) -> std::result::Result<Option<Duration>, BadOption> {
        BadOption::unless_positive("budget", seconds)?;
        Ok(seconds.and_then(|seconds| Duration::try_from_secs_f32(seconds).ok()))
    }
}

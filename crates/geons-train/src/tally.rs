//! Counts of right and wrong finds.

use std::collections::BTreeMap;

use serde::Serialize;

/// Finds against the truth. A find is right if its category is, and its points overlap the object's by over half of
/// their union.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Tally {
    /// Finds that are right.
    pub right: usize,
    /// All finds, but for those on an object of no category.
    pub reported: usize,
    /// True objects that have a category.
    pub owed: usize,
    /// `right` over `reported`.
    pub precision: f32,
    /// `right` over `owed`.
    pub recall: f32,
    /// Their harmonic mean.
    pub f1: f32,
}

/// How a model does on labelled scenes.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SceneScores {
    /// Over all categories.
    #[serde(flatten)]
    pub all: Tally,
    /// By name.
    pub categories: BTreeMap<String, Tally>,
}

impl Tally {
    fn of([right, reported, owed]: [usize; 3]) -> Self {
        let share = |part: usize, whole: usize| part as f32 / whole.max(1) as f32;
        Self {
            right,
            reported,
            owed,
            precision: share(right, reported),
            recall: share(right, owed),
            f1: share(2 * right, reported + owed),
        }
    }
}

impl SceneScores {
    /// From each category's counts of right, reported and owed.
    pub(crate) fn of(counts: BTreeMap<String, [usize; 3]>) -> Self {
        let all = Tally::of([0, 1, 2].map(|column| counts.values().map(|counts| counts[column]).sum()));
        Self { all, categories: counts.into_iter().map(|(name, counts)| (name, Tally::of(counts))).collect() }
    }
}

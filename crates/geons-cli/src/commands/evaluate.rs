use std::path::PathBuf;

use anyhow::Result;
use geons::{Confusion, Evaluation, PoseScores, SceneScores, Tally, TestSet, TrainOptions};

use super::train::Training;
use crate::arguments::{ModelChoice, Reading};
use crate::console::Console;
use crate::table::{length, table};

#[derive(clap::Args)]
pub struct Evaluate {
    /// Labelled scenes (scans/ and truth/), poses in BOP's layout (models/ and test/), or examples as for `train`, which are cross-validated unless -m is given
    folder: PathBuf,
    #[command(flatten)]
    model: ModelChoice,
    #[command(flatten)]
    training: Training,
    #[command(flatten)]
    reading: Reading,
}

impl Evaluate {
    pub fn run(&self, console: &Console) -> Result<()> {
        let (reading, control) = (self.reading.options()?, &console.control);
        let options = self.training.changes(console)?.applied_to(&TrainOptions::default());
        let set = TestSet::read(&self.folder, &reading, control)?;
        let model = self.model.path().map(|path| console.load_model(path)).transpose()?;
        let evaluation = set.evaluate(model.as_ref(), &options, control)?;
        Ok(console.show(&evaluation, || match &evaluation {
            Evaluation::Scenes(scores) => tallies(scores),
            Evaluation::Poses(PoseScores { scores, median_error, .. }) => {
                let error =
                    median_error.map(|error| format!("right poses are off by {}, as the median\n", length(error)));
                tallies(scores) + &error.unwrap_or_default()
            }
            Evaluation::Examples(confusion) => matrix(confusion),
        })?)
    }
}

fn tallies(scores: &SceneScores) -> String {
    let row = |(name, tally): (&str, &Tally)| {
        let counts = [tally.right, tally.reported, tally.owed].map(|count| count.to_string());
        [&[name.to_owned()][..], &counts, &[tally.precision, tally.recall, tally.f1].map(|share| format!("{share:.2}"))]
            .concat()
    };
    let rows = scores.categories.iter().map(|(name, tally)| (name.as_str(), tally)).chain([("(all)", &scores.all)]);
    table(["category", "right", "reported", "owed", "precision", "recall", "F1"], rows.map(row))
}

fn matrix(Confusion { accuracy, categories, confusion }: &Confusion) -> String {
    let rows = categories
        .iter()
        .zip(confusion)
        .map(|(name, counts)| [name.clone()].into_iter().chain(counts.iter().map(usize::to_string)));
    let heading = ["true \\ named"].into_iter().chain(categories.iter().map(String::as_str));
    format!("{}accuracy {:.1} %, as the mean over the categories\n", table(heading, rows), 100.0 * accuracy)
}

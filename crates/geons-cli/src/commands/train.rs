use std::path::PathBuf;

use anyhow::{Context, Result};
use geons::learn::Device;
use geons::output::save_cloud;
use geons::scan::refuse_overwriting;
use geons::{
    Accuracy, Examples, Hyperparameter, Method, ModelSource, ModelSummary, TrainChanges, TrainOptions, TuneOptions,
    Tuning,
};

use crate::arguments::Reading;
use crate::console::Console;
use crate::table::{count, length, table};

#[derive(clap::Args)]
pub struct Train {
    /// A folder with one folder of scans or meshes for each category; `_background` holds what is of none. Or labelled
    /// scenes
    #[arg(required_unless_present = "model")]
    examples: Option<PathBuf>,

    /// Each mesh is one rigid part, at its true size; other scans in a category's folder are captures of one part
    #[arg(long, requires = "examples")]
    exact: bool,
    /// Start from this model's examples and options; with no folder, write it again for this release
    #[arg(short, long, value_name = "OLD")]
    model: Option<PathBuf>,
    /// The model file to write
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// Write a picture of each example, as it was cut out, under this folder
    #[arg(long, value_name = "DIR")]
    pictures: Option<PathBuf>,
    #[command(flatten)]
    training: Training,
    #[command(flatten)]
    reading: Reading,
}

/// How to train.
#[derive(clap::Args)]
pub struct Training {
    /// standard, paper-recognition or paper-matching [default: standard]
    #[arg(long)]
    method: Option<Method>,
    /// Hyperparameters, as in C=10,theta=0.5: C, N, xi, theta, gamma, delta, mu, epsilon, w0, normalise, pairs, floor
    #[arg(long = "set", value_name = "NAME=VALUE", value_delimiter = ',', value_parser = setting)]
    settings: Vec<(Hyperparameter, f32)>,
    /// Search for the hyperparameters that are not set; Ctrl-C keeps the best so far
    #[arg(long)]
    tune: bool,
    /// End that search after this long
    #[arg(long, value_name = "SECONDS", requires = "tune")]
    budget: Option<f32>,
    /// In each generation of that search
    #[arg(long, requires = "tune", default_value_t = TuneOptions::default().genomes)]
    genomes: usize,
    /// Of that search
    #[arg(long, requires = "tune", default_value_t = TuneOptions::default().generations)]
    generations: usize,
    /// Where that search computes its kernels: auto, cpu or gpu [default: auto]
    #[arg(long, requires = "tune")]
    device: Option<Device>,
    /// Cluttered scenes to simulate [default: 70 for each category, from 420 to 840]
    #[arg(long)]
    scenes: Option<usize>,
}

fn setting(text: &str) -> Result<(Hyperparameter, f32)> {
    let (name, value) = text.split_once('=').context("give NAME=VALUE, as in C=10")?;
    Ok((name.parse()?, value.trim().parse()?))
}

impl Training {
    pub fn changes(&self, console: &Console) -> Result<TrainChanges> {
        let tune = TuneOptions {
            genomes: self.genomes,
            generations: self.generations,
            budget: TuneOptions::budget_of(self.budget)?,
            device: self.device.unwrap_or_default(),
        };
        if self.tune {
            let control = console.control.clone();
            // 130 is what a shell reports of a program that Ctrl-C ended. Only a second handler is refused.
            _ = ctrlc::set_handler(move || {
                if !control.interrupt() {
                    std::process::exit(130)
                }
            });
        }
        let changes = TrainChanges {
            method: self.method,
            settings: self.settings.iter().copied().collect(),
            tune: self.tune.then_some(tune),
            scenes: self.scenes,
            seed: console.seed,
        };
        changes.applied_to(&TrainOptions::default()).check()?;
        Ok(changes)
    }
}

impl Train {
    pub fn run(&self, console: &Console) -> Result<()> {
        let (reading, changes) = (self.reading.options()?, self.training.changes(console)?);
        let files_in = if self.exact { Examples::exact_files_in } else { Examples::files_in };
        let read = if self.exact { Examples::read_exact } else { Examples::read };
        let files = self.examples.as_ref().map(|folder| files_in(folder, &reading)).transpose()?.unwrap_or_default();
        let inputs =
            || files.iter().map(|(_, path)| path.as_path()).chain(reading.files()).chain(self.model.as_deref());
        refuse_overwriting(&self.output, inputs())?;
        let old = self.model.as_deref().map(ModelSource::load).transpose()?.unwrap_or_default();
        let examples = self.examples.as_ref().map(|folder| read(folder, &reading, &console.control));
        let examples = examples.transpose()?.unwrap_or_default();
        self.examples.iter().for_each(|folder| examples.notes().iter().for_each(|note| console.note(folder, note)));
        for (folder, example) in
            self.pictures.iter().flat_map(|folder| examples.objects().iter().map(move |e| (folder, e)))
        {
            let path = folder.join(format!("{}.png", example.name));
            let named = |cause| geons::Error::Io { path: path.clone(), cause };
            path.parent().map(std::fs::create_dir_all).transpose().map_err(named)?;
            save_cloud(&example.scan, &path)?;
        }

        let cut_out = examples.objects().iter().filter(|example| example.was_cut_out).count();
        let model = old.updated(examples, &changes)?.train(&console.control)?;
        model.save(&self.output)?;
        let summary = model.summary();
        let note = if cut_out > 0 {
            format!("cut {} out of their surroundings; --pictures DIR shows them\n", count(cut_out, "example"))
        } else {
            String::new()
        };
        Ok(console.show(&summary, || format!("{}{note}wrote {}\n", categories(&summary), self.output.display()))?)
    }
}

pub fn categories(summary: &ModelSummary) -> String {
    let rows = summary.categories.iter().map(|c| {
        [format!("{}{}", c.name, if c.exact { " (exact)" } else { "" }), c.examples.to_string(), length(c.diagonal)]
    });
    table(["category", "examples", "diagonal"], rows) + &summary.tuning.as_ref().map(tuned).unwrap_or_default()
}

fn tuned(Tuning { settings, before, after, generations, gpu }: &Tuning) -> String {
    let row = |(name, accuracy): (&str, &Accuracy)| {
        let percent = |share: f32| format!("{:.1} %", 100.0 * share);
        [name.into(), percent(accuracy.cross_validated), percent(accuracy.unseen)]
    };
    let rows = [("before tuning", before), ("after", after)].into_iter().map(row);
    let settings: Vec<String> = settings.iter().map(|(name, value)| format!("{name}={value}")).collect();
    format!(
        "\n{}{} on {} gave --set {}\n",
        table(["accuracy", "cross-validated", "on unseen examples"], rows),
        count(*generations, "generation"),
        gpu.as_deref().unwrap_or("the CPU"),
        settings.join(",")
    )
}

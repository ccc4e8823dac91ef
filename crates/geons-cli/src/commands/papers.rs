use std::path::PathBuf;

use anyhow::Result;
use geons::papers::{Errors, Paper, ReproduceOptions, SimulateOptions, Table, reproduce, simulate};
use serde::Serialize;

use crate::console::Console;
use crate::table::{count, table};

#[derive(clap::Args)]
pub struct Simulate {
    /// matching (five solids from all round) or recognition (five toys, alone and together)
    set: Paper,
    /// A new or empty folder
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Write stereo pairs or sets of photos, in place of depth images
    #[arg(long)]
    images: bool,
    /// Scenes to make [default: 200 for matching, 150 for recognition]
    #[arg(long)]
    count: Option<usize>,
}

impl Simulate {
    pub fn run(&self, console: &Console) -> Result<()> {
        let seed = console.seed.unwrap_or(SimulateOptions::default().seed);
        let options = SimulateOptions { images: self.images, count: self.count, seed };
        let made = simulate(self.set, &self.output, &options, &console.control)?;
        let (scenes, objects) = (count(made.scenes, "scene"), count(made.objects, "object"));
        Ok(console.show(&made, || format!("wrote {scenes} with {objects} to {}\n", self.output.display()))?)
    }
}

#[derive(clap::Args)]
pub struct Reproduce {
    /// matching or recognition [default: both]
    set: Option<Paper>,
    /// Where the work is kept, so that a stopped run goes on where it was
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Use an eighth of the data and a short search
    #[arg(long)]
    quick: bool,
}

#[derive(Serialize)]
struct Report {
    tables: Vec<Table>,
}

impl Reproduce {
    pub fn run(&self, console: &Console) -> Result<()> {
        let options =
            ReproduceOptions { quick: self.quick, seed: console.seed.unwrap_or(ReproduceOptions::default().seed) };
        let papers = self.set.map_or(vec![Paper::Matching, Paper::Recognition], |paper| vec![paper]);
        let tables = papers.into_iter().map(|paper| reproduce(paper, &self.output, &options, &console.control));
        let report = Report { tables: tables.collect::<geons::Result<_>>()? };
        Ok(console.show(&report, || report.tables.iter().map(text).collect::<Vec<_>>().join("\n"))?)
    }
}

fn text(own: &Table) -> String {
    let (method, last) =
        if own.paper == Paper::Matching { ("paper-matching", "test") } else { ("paper-recognition", "localisation") };
    let cell = |errors: Errors| errors.map(|error| format!("{error:5.1}")).join(" ");
    let rows =
        own.categories.iter().enumerate().map(|(row, name)| {
            [name.to_string(), cell(own.published[row]), cell(own.tuned[row]), cell(own.standard[row])]
        });
    let (clouds, refused) = (count(own.clouds, "cloud"), own.refused);
    format!(
        "error in %: training, validation, {last} ({clouds}, {refused} refused)\n{}",
        table(["", "published", method, "standard"], rows)
    )
}

//! What goes to the terminal: one result on stdout, and progress on stderr.

use std::io::{self, BufWriter, Write};

use geons::{Control, Model};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use std::path::Path;

use crate::arguments::Arguments;

pub struct Console {
    /// Moves the progress bar, which shows only on a terminal.
    pub control: Control,
    pub seed: Option<u64>,
    bar: ProgressBar,
    json: bool,
    quiet: bool,
}

impl Console {
    pub fn new(&Arguments { json, quiet, seed, .. }: &Arguments) -> Self {
        let bar = if quiet { ProgressBar::hidden() } else { ProgressBar::new(1).with_finish(ProgressFinish::AndClear) };
        if let Ok(style) = ProgressStyle::with_template("{msg:24} {bar:30} {pos}/{len} {elapsed}") {
            bar.set_style(style);
        }
        let shown = bar.clone();
        let control = Control::reporting_to(move |progress| {
            shown.update(|state| {
                state.set_len(progress.total as u64);
                state.set_pos(progress.done as u64);
            });
            shown.set_message(progress.stage);
        });
        Self { control, seed, bar, json, quiet }
    }

    /// Says so if the model has to be rebuilt.
    pub fn load_model(&self, path: &Path) -> geons::Result<Model> {
        let model = Model::load(path, &self.control)?;
        if model.was_rebuilt() {
            let note = "another release made this model, so it was rebuilt from its examples; `geons train -m OLD -o NEW` saves that time";
            self.note(path, note);
        }
        Ok(model)
    }

    /// Tells the user something about a file that is no error.
    pub fn note(&self, path: &Path, note: &str) {
        if !self.quiet {
            self.bar.suspend(|| _ = writeln!(io::stderr(), "note: {}: {note}", path.display()));
        }
    }

    /// Prints `result` as JSON, or else the text for people.
    pub fn show(&self, result: &impl Serialize, text: impl FnOnce() -> String) -> io::Result<()> {
        self.bar.finish_and_clear();
        let mut out = BufWriter::new(io::stdout().lock());
        if self.json {
            serde_json::to_writer(&mut out, result)?;
            writeln!(out)?;
        } else if !self.quiet {
            write!(out, "{}", text())?;
        }
        out.flush()
    }
}

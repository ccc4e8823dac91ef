//! The same work on many scans, where a bad one must not stop the rest.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, bail};
use geons::scan::Scan;
use geons::{Control, Error};
use rayon::prelude::*;
use serde::Serialize;

use crate::arguments::Reading;
use crate::console::Console;
use crate::failure::with_flags;

/// One scan's result, or why it has none.
#[derive(Serialize)]
pub struct Entry<T> {
    pub file: String,
    #[serde(flatten)]
    pub result: Option<T>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl<T> Entry<T> {
    pub fn of(path: &Path, outcome: geons::Result<T>) -> Self {
        Self {
            file: path.to_string_lossy().into(),
            error: outcome.as_ref().err().map(|error| with_flags(error, error.remedies())),
            result: outcome.ok(),
        }
    }
}

/// In the order of `paths`.
pub fn each_scan<T: Send>(
    paths: &[PathBuf],
    reading: &Reading,
    console: &Console,
    work: impl Fn(&Scan, &Control) -> geons::Result<T> + Sync,
) -> Vec<Entry<T>> {
    let done = AtomicUsize::new(0);
    let outcome = |path: &PathBuf| {
        console.control.report("scans", done.fetch_add(1, Ordering::Relaxed), paths.len())?;
        if reading.is_pair() && paths.len() > 1 {
            return Err(Error::from(geons::stereo::Error::SeveralLeftImages).in_file(path));
        }
        let control = console.control.silent();
        work(&reading.read(path, &control)?, &control).map_err(|cause| cause.in_file(path))
    };
    let entry = |path: &PathBuf| Entry::of(path, outcome(path));
    // A few at a time: a thread that waits takes up another scan, and all of them would not fit in memory.
    paths
        .chunks(2 * rayon::current_num_threads())
        .flat_map(|few| few.par_iter().map(entry).collect::<Vec<_>>())
        .collect()
}

/// An error that lists each entry's, if there are any.
pub fn fail_if_any<T>(entries: &[Entry<T>]) -> Result<()> {
    let errors: Vec<&str> = entries.iter().filter_map(|entry| entry.error.as_deref()).collect();
    if !errors.is_empty() {
        bail!("{}", errors.join("\nerror: "));
    }
    Ok(())
}

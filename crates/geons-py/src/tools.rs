//! The command line, and its commands that work on files alone.

use std::ffi::OsString;
use std::path::PathBuf;

use geons::DemoOptions;
use geons::papers::SimulateOptions;
use pyo3::prelude::*;

use crate::keywords::{Given, Keywords, parsed};
use crate::model::load;
use crate::record::plain;
use crate::work::work;

/// The `geons` command, on `sys.argv`. It gives the exit code.
#[pyfunction]
pub fn _main(py: Python<'_>) -> PyResult<u8> {
    // Python's own handler would only note a Ctrl-C until the command had ended.
    let signal = py.import("signal")?;
    signal.call_method1("signal", (signal.getattr("SIGINT")?, signal.getattr("SIG_DFL")?))?;
    let arguments: Vec<OsString> = py.import("sys")?.getattr("argv")?.extract()?;
    Ok(py.detach(|| geons_cli::run(["geons".into()].into_iter().chain(arguments.into_iter().skip(1)))))
}

/// What a scan, mesh, calibration or model file holds. The options are those of `read`.
#[pyfunction]
#[pyo3(signature = (path, **options))]
pub fn info<'py>(py: Python<'py>, path: PathBuf, options: Option<&Given>) -> PyResult<Bound<'py, PyAny>> {
    let reading = Keywords::parse(py, options, Keywords::reading)?;
    if geons::Model::is_model_file(&path) {
        return plain(py, &load(py, Some(path), None, None)?.0.summary());
    }
    plain(py, &work(py, |_| Ok(geons::scan::describe(&path, &reading.options)?))?)
}

/// Simulates a table, learns its toys, finds them and dresses them. The options are `folder` and `seed`.
#[pyfunction]
#[pyo3(signature = (**options))]
pub fn demo<'py>(py: Python<'py>, options: Option<&Given>) -> PyResult<Bound<'py, PyAny>> {
    let options = Keywords::parse(py, options, |given| {
        let DemoOptions { folder, seed } = DemoOptions::default();
        Ok(DemoOptions { folder: given.get("folder")?.unwrap_or(folder), seed: given.get("seed")?.unwrap_or(seed) })
    })?;
    plain(py, &work(py, |control| Ok(geons::demo(&options, control)?))?)
}

/// Writes the data set of a paper, "matching" or "recognition", with its truth into a new or empty folder.
///
/// The options are `images`, `count` and `seed`.
#[pyfunction]
#[pyo3(signature = (paper, folder, **options))]
pub fn simulate<'py>(
    paper: &Bound<'py, PyAny>,
    folder: PathBuf,
    options: Option<&Given>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, paper, usual) = (paper.py(), parsed(paper)?, SimulateOptions::default());
    let options = Keywords::parse(py, options, |given| {
        Ok(SimulateOptions {
            images: given.get("images")?.unwrap_or(usual.images),
            count: given.get("count")?,
            seed: given.get("seed")?.unwrap_or(usual.seed),
        })
    })?;
    plain(py, &work(py, |control| Ok(geons::papers::simulate(paper, &folder, &options, control)?))?)
}

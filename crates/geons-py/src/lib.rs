//! The `geons` module for Python. It converts arguments, calls the `geons` crate and wraps what comes back.
#![cfg(feature = "python")]

mod arrays;
mod error;
mod findings;
mod fusion;
mod gram;
mod graph;
mod keywords;
mod model;
mod options;
mod reading;
mod record;
mod records;
mod scan;
mod source;
mod tiling;
mod tools;
mod tracker;
mod train;
mod vision;
mod work;

use pyo3::prelude::*;

// As in the program: with the system's allocator, faulting large buffers in again is a fifth of a run.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pymodule]
mod _geons {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        findings::{Findings, shapes},
        fusion::{Frames, Fusion, frames, fuse},
        gram::gram,
        graph::{Graph, graph},
        model::{Model, load},
        record::Record,
        records::{
            Alternative, Classification, Confusion, FreePlacement, Object, Objects, Part, Photos, PlacedCamera,
            Placement, Placements, PoseScores, Rejected, SceneScores, Shape, Shapes, Stereo, Surface, TrackedObject,
            Unplaced,
        },
        scan::{Scan, read},
        tiling::Tiling,
        tools::{_main, demo, info, simulate},
        tracker::Tracker,
        train::{evaluate, train},
        vision::{match_pair, photos},
        work::set_threads,
    };

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("__version__", env!("CARGO_PKG_VERSION"))?;
        // The package takes every public name, so the stubs need no second list of them.
        module.delattr("__all__")
    }
}

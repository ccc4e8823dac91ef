use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use geons::output::{Format, write_json};
use geons::scan::{read_json, refuse_overwriting, write_atomically};
use geons::{FindOptions, State, TrackedObject, Tracker};
use glam::DMat4;
use serde::Serialize;

use super::find::Search;
use crate::arguments::BadUsage;
use crate::batch::{Entry, fail_if_any};
use crate::console::Console;
use crate::table::{count, position, table};

#[derive(clap::Args)]
pub struct Track {
    /// One camera's depth images with --camera, or its clouds, in the order in which they were taken
    #[arg(required = true)]
    frames: Vec<PathBuf>,
    /// A JSON list with each frame's world_from_camera as four rows; results and --up are then in the world's frame
    #[arg(long, value_name = "FILE")]
    poses: Option<PathBuf>,
    /// Write every frame's objects
    #[arg(short, long, value_name = "OUT.json")]
    output: Option<PathBuf>,
    #[command(flatten)]
    search: Search,
}

#[derive(Serialize)]
struct Report {
    scans: Vec<Entry<Listed>>,
}

#[derive(Serialize)]
struct Listed {
    objects: Vec<TrackedObject>,
}

impl Track {
    pub fn run(&self, console: &Console) -> Result<()> {
        let reading = self.search.reading.options()?;
        if let Some(output) = &self.output {
            ensure!(Format::of(output) == Ok(Format::Json), BadUsage("-o takes a name that ends in .json"));
            let inputs = self.frames.iter().chain(&self.poses).map(PathBuf::as_path);
            refuse_overwriting(output, inputs.chain(self.search.files()))?;
        }
        let poses = match &self.poses {
            Some(path) => self.read_poses(path)?,
            None => vec![DMat4::IDENTITY; self.frames.len()],
        };
        let model = self.search.model(console)?;
        let options = self.search.options(FindOptions::default(), console)?;
        model.detector().check(&options)?;
        let mut tracker = Tracker::new(&model, options);
        let read = |index: usize| self.frames.get(index).map(|path| geons::scan::read(path, &reading));
        let (mut scans, mut next) = (Vec::new(), read(0));
        while let Some(frame) = next {
            let (index, path) = (scans.len(), &self.frames[scans.len()]);
            console.control.report("frames", index, self.frames.len())?;
            let update = || tracker.update_in_world(&frame?, poses[index]).map_err(|cause| cause.in_file(path));
            let objects;
            (objects, next) = rayon::join(update, || read(index + 1));
            scans.push(Entry::of(path, objects.map(|objects| Listed { objects })));
        }
        let report = Report { scans };
        self.output.iter().try_for_each(|path| write_atomically(path, |out| write_json(out, &report)))?;
        console.show(&report, || summary(&report))?;
        fail_if_any(&report.scans)
    }

    fn read_poses(&self, path: &Path) -> Result<Vec<DMat4>> {
        let poses: Vec<[[f64; 4]; 4]> = read_json(path)?;
        let (given, needed) = (count(poses.len(), "pose"), count(self.frames.len(), "frame"));
        ensure!(poses.len() == self.frames.len(), "{}: it has {given} for {needed}", path.display());
        Ok(poses.iter().map(|rows| DMat4::from_cols_array_2d(rows).transpose()).collect())
    }
}

/// Each object as it was last reported, with the frames in which it was tracked.
fn summary(Report { scans }: &Report) -> String {
    let mut last = std::collections::BTreeMap::new();
    for tracked in scans.iter().filter_map(|entry| entry.result.as_ref()).flat_map(|listed| &listed.objects) {
        let (latest, frames) = last.entry(tracked.id).or_insert((tracked, 0));
        (*latest, *frames) = (tracked, *frames + usize::from(tracked.state == State::Tracked));
    }
    let rows = last.values().map(|(TrackedObject { id, state, object }, frames)| {
        let state = if *state == State::Tracked { "tracked" } else { "lost" };
        [id.to_string(), object.name().into(), frames.to_string(), state.into(), position(object.center)]
    });
    let rows = if last.is_empty() {
        String::new()
    } else {
        table(["id", "category", "frames seen", "at the end", "last centre (m)"], rows)
    };
    format!("{rows}{} in {}\n", count(last.len(), "object"), count(scans.len(), "frame"))
}

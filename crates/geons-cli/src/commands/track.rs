use std::path::PathBuf;

use anyhow::{Result, ensure};
use geons::output::{Format, write_json};
use geons::scan::{Sequence, refuse_overwriting, write_atomically};
use geons::{Assets, DressedObject, FindOptions, PlaceOptions, State, TrackedObject, Tracker, each_frame};
use serde::Serialize;

use super::find::Search;
use super::fuse::left_out;
use crate::arguments::{BadUsage, Frames};
use crate::batch::{Entry, fail_if_any};
use crate::console::Console;
use crate::table::{count, position, table};

#[derive(clap::Args)]
pub struct Track {
    #[command(flatten)]
    input: Frames,
    /// A folder of meshes, as for `place`: each object gets the one that suits it, and that follows it
    #[arg(long, value_name = "DIR")]
    assets: Option<PathBuf>,
    /// Follow objects of no category too
    #[arg(long)]
    unknown: bool,
    /// Write every frame's objects
    #[arg(short, long, value_name = "OUT.json")]
    output: Option<PathBuf>,
    #[command(flatten)]
    search: Search,
}

#[derive(Serialize)]
struct Report {
    scans: Vec<Entry<Listed>>,
    /// Left out, since others have a pose and these have none.
    unposed_frames: usize,
}

#[derive(Serialize)]
struct Listed {
    objects: Vec<DressedObject>,
}

impl Track {
    pub fn run(&self, console: &Console) -> Result<()> {
        let reading = self.search.reading.options()?;
        if let Some(output) = &self.output {
            ensure!(Format::of(output) == Ok(Format::Json), BadUsage("-o takes a name that ends in .json"));
            refuse_overwriting(output, self.input.files().chain(self.search.files()))?;
        }
        let mut sequence = Sequence::open(&self.input.frames, self.input.poses.as_deref(), &reading)?;
        let unposed_frames = if sequence.is_posed() { sequence.keep_posed()? } else { 0 };
        let model = self.search.model(console)?;
        let options = self.search.options(FindOptions { unknown: self.unknown, ..FindOptions::default() }, console)?;
        model.detector().check(&options)?;
        let assets = self.assets.as_deref().map(|folder| Assets::read(folder, &console.control)).transpose()?;
        let mut follower = assets.unwrap_or_default().follower(&PlaceOptions::default());
        let (mut tracker, mut scans) = (Tracker::new(&model, options), Vec::new());
        each_frame(&sequence, &console.control, |file, frame| {
            let objects = frame.and_then(|frame| {
                tracker
                    .update_at(&frame, file.world_from_camera.map(Into::into))
                    .map_err(|cause| cause.in_file(&file.path))
            });
            scans.push(Entry::of(
                &file.path,
                objects.map(|objects| Listed { objects: follower.dress(&tracker, objects) }),
            ));
            Ok(())
        })?;
        let report = Report { scans, unposed_frames };
        self.output.iter().try_for_each(|path| write_atomically(path, |out| write_json(out, &report)))?;
        console.show(&report, || summary(&report))?;
        fail_if_any(&report.scans)
    }
}

/// Each object as it was last reported, with the frames in which it was tracked.
fn summary(Report { scans, unposed_frames }: &Report) -> String {
    let mut last = std::collections::BTreeMap::new();
    for tracked in scans
        .iter()
        .filter_map(|entry| entry.result.as_ref())
        .flat_map(|listed| &listed.objects)
        .map(|own| &own.tracked)
    {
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
    format!("{rows}{} in {}{}\n", count(last.len(), "object"), count(scans.len(), "frame"), left_out(*unposed_frames))
}

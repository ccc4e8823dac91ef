use std::path::PathBuf;

use anyhow::{Result, ensure};
use geons::output::{CloudFormat, save_cloud};
use geons::scan::refuse_overwriting;
use geons::{FuseOptions, Fused};
use serde::Serialize;

use crate::arguments::{BadUsage, Frames, Reading};
use crate::console::Console;
use crate::table::count;

#[derive(clap::Args)]
pub struct Fuse {
    #[command(flatten)]
    input: Frames,
    /// Write the scan, in metres and in the world's frame: .ply, or .png for a picture; may be repeated
    #[arg(short, long = "output", value_name = "CLOUD", required = true)]
    outputs: Vec<PathBuf>,
    /// About how far apart its points are to lie [default: closer where the camera came nearer]
    #[arg(long, value_name = "METRES")]
    spacing: Option<f32>,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Serialize)]
struct Report {
    points: usize,
    frames: usize,
    unposed_frames: usize,
}

impl Fuse {
    pub fn run(&self, console: &Console) -> Result<()> {
        let reading = self.reading.options()?;
        for output in &self.outputs {
            ensure!(CloudFormat::of(output).is_ok(), BadUsage("-o takes a name that ends in .ply or .png"));
            refuse_overwriting(output, self.input.files().chain(self.reading.files()))?;
        }
        let (Frames { frames, poses }, options) = (&self.input, FuseOptions { spacing: self.spacing });
        let Fused { scan, frames, unposed_frames } =
            geons::fuse(frames, poses.as_deref(), &reading, options, &console.control)?;
        self.outputs.iter().try_for_each(|path| save_cloud(&scan, path))?;
        let report =
            Report { points: scan.points.iter().filter(|point| point.is_finite()).count(), frames, unposed_frames };
        Ok(console.show(&report, || {
            format!("{} from {}{}\n", count(report.points, "point"), count(frames, "frame"), left_out(unposed_frames))
        })?)
    }
}

/// The end of a summary.
pub(super) fn left_out(unposed_frames: usize) -> String {
    if unposed_frames == 0 {
        String::new()
    } else {
        format!("; left out {} with no pose", count(unposed_frames, "frame"))
    }
}

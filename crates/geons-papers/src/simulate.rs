//! The papers' data sets as files.

use std::path::Path;

use geons_error::{Error, Result};
use geons_io::{Camera, write_depth_png, write_json, write_labels_npy};
use geons_scan::BadOption;
use geons_surface::Control;
use serde::Serialize;
use serde_json::json;

use crate::files::save;
use crate::scenes::{BASELINE, Paper, SENSOR, Take};

/// What a depth pixel holds at one metre.
const DEPTH_UNITS: f32 = 5000.0;

/// Settings of [`simulate`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SimulateOptions {
    /// Whether to write stereo pairs or sets of photos, in place of depth images.
    pub images: bool,
    /// Pairs or sets. By default 200 for `matching`, and 150 for `recognition`, of which a sixth are to test on.
    pub count: Option<usize>,
    /// Of the objects, the views and the noise.
    pub seed: u64,
}

impl SimulateOptions {
    /// An error that names the first option whose value is not allowed.
    pub fn check(&self) -> std::result::Result<(), BadOption> {
        let is_allowed = self.count.is_none_or(|count| (1..=65_535).contains(&count));
        BadOption::unless(is_allowed, "count", "give from 1 to 65535")
    }
}

/// What [`simulate`] wrote.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Simulated {
    /// Depth images, stereo pairs or sets of photos.
    pub scenes: usize,
    /// In all of them.
    pub objects: usize,
}

/// Writes a paper's data set with its truth into `folder`, which must be new or empty.
pub fn simulate(paper: Paper, folder: &Path, options: &SimulateOptions, control: &Control) -> Result<Simulated> {
    options.check()?;
    if folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Error::NotEmpty(folder.into()));
    }
    let mut made = Simulated { scenes: options.count.unwrap_or(paper.usual_count()), objects: 0 };
    for index in 0..made.scenes {
        control.report("simulating", index, made.scenes)?;
        let part = if paper == Paper::Matching {
            ""
        } else if paper.is_test(index) {
            "test"
        } else {
            "train"
        };
        let (folder, name) = (folder.join(part), format!("{index:03}"));
        let mut take = Take::new(paper, index, options.seed);
        let first = if options.images {
            let mut shots = take.photograph();
            for (number, shot) in shots.iter().enumerate() {
                let path = match take.paper {
                    Paper::Matching => format!("{}/{name}.png", ["left", "right"][number]),
                    Paper::Recognition => format!("photos/{name}/{number}.png"),
                };
                save(&folder.join(path), |out| shot.photo.write_png(out))?;
            }
            shots.swap_remove(0).truth
        } else {
            let capture = take.scene.seen_by(take.cameras[0], &SENSOR, &mut take.rng);
            save(&folder.join(format!("scans/{name}.png")), |out| write_depth_png(out, &capture.scan, DEPTH_UNITS))?;
            capture
        };
        save(&folder.join(format!("truth/{name}.npy")), |out| write_labels_npy(out, &first.labels))?;
        save(&folder.join(format!("truth/{name}.json")), |out| write_json(out, &take.truth(&first)))?;
        write_calibration(&folder, paper == Paper::Matching && options.images)?;
        made.objects += take.objects.len();
    }
    Ok(made)
}

fn write_calibration(folder: &Path, is_pair: bool) -> Result<()> {
    let (Camera { fx, fy, cx, cy, .. }, width, height) = (Take::camera(), SENSOR.width, SENSOR.height);
    if is_pair {
        // Middlebury's layout, whose baseline is in millimetres.
        let (matrix, baseline) = (format!("[{fx} 0 {cx}; 0 {fy} {cy}; 0 0 1]"), 1e3 * BASELINE);
        let text =
            format!("cam0={matrix}\ncam1={matrix}\ndoffs=0\nbaseline={baseline}\nwidth={width}\nheight={height}\n");
        return save(&folder.join("calib.txt"), |out| out.write_all(text.as_bytes()));
    }
    let camera = json!({"width": width, "height": height, "fx": fx, "fy": fy, "cx": cx, "cy": cy, "depth_units_per_metre": DEPTH_UNITS});
    save(&folder.join("camera.json"), |out| write_json(out, &camera))
}

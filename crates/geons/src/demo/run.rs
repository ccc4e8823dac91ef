use std::path::{Path, PathBuf};
use std::time::Instant;

use fastrand::Rng;
use geons_detect::FindOptions;
use geons_error::{Error, Result};
use geons_io::{Scan, write_atomically};
use geons_place::PlaceOptions;
use geons_render::{Exhibit, write_picture};
use geons_sim::TOYS;
use geons_surface::Control;
use geons_train::{Examples, TrainOptions};
use serde::Serialize;

use super::{costumes, room, table};
use crate::assets::Placements;
use crate::model::{Model, train};
use crate::output::{Findings, Output};

/// Of each toy. The ones on the table are others.
const EXAMPLES: usize = 8;
/// Far fewer than training would choose, but enough for a tidy table.
const SCENES: usize = 80;

/// Settings of the demo.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DemoOptions {
    /// Where it writes its files. It is made if it is missing.
    pub folder: PathBuf,
    /// Of the examples, the training and the sensor's noise.
    pub seed: u64,
}

impl Default for DemoOptions {
    fn default() -> Self {
        Self { folder: "geons-demo".into(), seed: 0 }
    }
}

/// What the demo found, took and wrote.
#[derive(Clone, Debug, Serialize)]
pub struct Demo {
    /// The toys, and the virtual objects on them.
    #[serde(flatten)]
    pub placements: Placements,
    /// The furniture of a room, and the virtual objects in that.
    pub room: Placements,
    /// In order.
    pub stages: Vec<Stage>,
    /// The page, the picture and the GLB scene.
    pub files: [PathBuf; 3],
    /// The same of the room.
    pub room_files: [PathBuf; 3],
}

/// One step of the demo.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Stage {
    /// What was done.
    pub name: &'static str,
    /// By the clock.
    pub seconds: f32,
}

/// Simulates a table with five toys, learns their kinds, finds them, dresses them by shape, and writes the result.
/// Then it dresses a simulated room with the built-in model.
pub fn demo(options: &DemoOptions, control: &Control) -> Result<Demo> {
    let DemoOptions { ref folder, seed } = *options;
    std::fs::create_dir_all(folder).map_err(|cause| Error::Io { path: folder.clone(), cause })?;
    let (mut stages, mut start) = (Vec::new(), Instant::now());
    let mut finished = |name| {
        stages.push(Stage { name, seconds: std::mem::replace(&mut start, Instant::now()).elapsed().as_secs_f32() });
    };

    let mut rng = Rng::with_seed(seed);
    let scan = table::scan(&mut rng);
    finished("simulate a table and its scan");

    let mut examples = Examples::default();
    for ((category, make), number) in TOYS.iter().flat_map(|toy| (1..=EXAMPLES).map(move |number| (toy, number))) {
        examples.add(category, &format!("{category}/{number}"), &make(&mut rng).into())?;
    }
    let model = train(&examples, &TrainOptions { scenes: Some(SCENES), seed, ..TrainOptions::default() }, control)?;
    finished("learn five kinds of toy");

    let found = model.find(&scan, &FindOptions { seed, ..FindOptions::default() }, control)?;
    finished("find them");

    let placements = costumes::assets()?.place(found, &PlaceOptions::default(), control)?;
    finished("dress them by shape");

    control.report("writing", 0, 1)?;
    let files = ["demo.html", "demo.png", "demo.glb"].map(|name| folder.join(name));
    let output = Output::placements(&placements, &scan, "Five toys on a table");
    output.save(&files[0])?;
    save_picture(&placements, &scan, &files[1])?;
    output.save(&files[2])?;
    finished("draw and write");

    let (scan, options) = (
        room::scan(),
        PlaceOptions { find: FindOptions { seed, ..FindOptions::default() }, ..PlaceOptions::default() },
    );
    let room = Model::built_in()?.place(&scan, &room::assets()?, &options, control)?;
    let room_files = ["room.html", "room.png", "room.glb"].map(|name| folder.join(name));
    room_files.iter().try_for_each(|path| Output::placements(&room, &scan, "A living room").save(path))?;
    finished("dress a room, and draw it");
    Ok(Demo { placements, room, stages, files, room_files })
}

/// What the search saw and found, beside the photo with the virtual objects in it.
fn save_picture(placements: &Placements, scan: &Scan, path: &Path) -> Result<()> {
    let panels = [Exhibit { is_grey: true, ..placements.found.exhibit(scan) }, placements.exhibit(scan)];
    Ok(write_atomically(path, |out| write_picture(out, scan, &panels))?)
}

use std::path::PathBuf;

use anyhow::Result;
use geons::DemoOptions;

use super::place::summary;
use crate::console::Console;
use crate::table::table;

#[derive(clap::Args)]
pub struct Demo {
    /// The folder for its pages, pictures and GLB scenes
    #[arg(short, long, value_name = "DIR", default_value_os_t = DemoOptions::default().folder)]
    output: PathBuf,
}

impl Demo {
    pub fn run(&self, console: &Console) -> Result<()> {
        let seed = console.seed.unwrap_or(DemoOptions::default().seed);
        let demo = geons::demo(&DemoOptions { folder: self.output.clone(), seed }, &console.control)?;
        let stages = demo.stages.iter().map(|stage| [stage.name.to_owned(), format!("{:.2} s", stage.seconds)]);
        let [page, picture, scene] = demo.files.each_ref().map(|path| path.display());
        Ok(console.show(&demo, || {
            let (found, stages) = (summary(&demo.placements), table(["stage", "time"], stages));
            let (room, room_page) = (summary(&demo.room), demo.room_files[0].display());
            format!("{found}\n{room}\n{stages}\nwrote {picture} and {scene}, and the same of the room\nopen {page} or {room_page} in a browser\n")
        })?)
    }
}

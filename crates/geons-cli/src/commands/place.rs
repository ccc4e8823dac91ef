use std::path::PathBuf;

use anyhow::Result;
use geons::output::Output;
use geons::{Assets, PlaceOptions, Placements};

use super::find::Search;
use crate::console::Console;
use crate::outputs::Outputs;
use crate::table::{count, length, size, table};

/// Assets whose reason for staying off is printed.
const SHOWN: usize = 20;

#[derive(clap::Args)]
pub struct Place {
    /// A cloud, a mesh, or a depth image with --camera
    scan: PathBuf,
    /// A folder of meshes, perhaps with an assets.toml; those in a folder named after a category go on its objects
    #[arg(long, value_name = "DIR")]
    assets: PathBuf,
    #[command(flatten)]
    outputs: Outputs,
    /// Leave an asset of no category off an object that it misfits by more than this
    #[arg(long, value_name = "M", default_value_t = PlaceOptions::default().max_misfit)]
    max_misfit: f32,
    /// Put the real floor, walls and tops into a .glb, as invisible meshes named occluder_N
    #[arg(long)]
    occluders: bool,
    /// Put the real objects' boxes into a .glb, as invisible meshes named collider_N
    #[arg(long)]
    colliders: bool,
    #[command(flatten)]
    search: Search,
}

impl Place {
    pub fn run(&self, console: &Console) -> Result<()> {
        let find = self.search.options(PlaceOptions::default().find, console)?;
        let Self { max_misfit, occluders, colliders, .. } = *self;
        let options = PlaceOptions { find, max_misfit, occluders, colliders };
        options.check()?;
        let assets = Assets::read(&self.assets, &console.control)?;
        self.outputs.check(self.search.files().chain([self.scan.as_path()]).chain(assets.files()))?;

        let (scan, found) = self.search.in_one(&self.scan, &options.find, console)?;
        let placements = assets.place(found, &options, &console.control)?;
        self.outputs.save(Output::placements(&placements, &scan, &self.scan.to_string_lossy()))?;
        Ok(console.show(&placements, || summary(&placements))?)
    }
}

pub fn summary(Placements { placements, on_surfaces, unplaced, notes, found, .. }: &Placements) -> String {
    let rows = found.objects.iter().enumerate().map(|(index, object)| {
        let placed = placements.iter().find(|placed| placed.object == index);
        let fit =
            placed.map(|placed| [placed.asset.clone(), format!("{:.2}", placed.misfit), length(placed.fit_error)]);
        let real = [index.to_string(), object.name().into(), format!("{:.2}", object.probability), size(object.size)];
        real.into_iter().chain(fit.unwrap_or_default())
    });
    let reasons = unplaced.iter().take(SHOWN).map(|left| [left.asset.clone(), left.why.clone()]);
    let tables = [
        (!found.objects.is_empty())
            .then(|| table(["#", "object", "probability", "size", "asset", "misfit", "off by"], rows)),
        (!on_surfaces.is_empty()).then(|| {
            table(
                ["on a free patch", "of surface"],
                on_surfaces.iter().map(|own| [own.asset.clone(), own.surface.to_string()]),
            )
        }),
        (!unplaced.is_empty()).then(|| table(["not placed", "why"], reasons)),
        (unplaced.len() > SHOWN).then(|| format!("and {} more: --json lists all\n", unplaced.len() - SHOWN)),
        (!notes.is_empty()).then(|| table(["notes"], notes.iter().map(|note| [note.clone()]))),
        Some(format!("{} found, {} dressed\n", count(found.objects.len(), "object"), placements.len())),
    ];
    tables.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

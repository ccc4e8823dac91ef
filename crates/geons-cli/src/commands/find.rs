use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::Result;
use geons::output::{Format, Output, bop_ids, write_bop_csv, write_json, write_objects_csv};
use geons::scan::{Scan, Unit, write_atomically};
use geons::{BadOption, FindOptions, Model, Object, Objects, Rejected, RoomSurface, SurfaceKind};
use glam::Vec3;
use serde::Serialize;

use crate::arguments::{BadUsage, ModelChoice, Reading, direction};
use crate::batch::{Entry, each_scan, fail_if_any};
use crate::console::Console;
use crate::outputs::Outputs;
use crate::table::{count, length, position, size, table};

/// Rejected candidates that are printed.
const SHOWN: usize = 30;

#[derive(clap::Args)]
pub struct Find {
    /// Clouds, meshes, or depth images with --camera
    #[arg(required = true)]
    scans: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
    /// Report objects of no category too
    #[arg(long)]
    unknown: bool,

    /// Report the rejected candidates and why, and each object's second likeliest category
    #[arg(long)]
    explain: bool,
    /// Write a .csv as BOP's table of poses; the scans and the parts must be named as in its data sets
    #[arg(long)]
    bop: bool,
    #[command(flatten)]
    search: Search,
}

/// How scans are read and searched.
#[derive(clap::Args)]
pub struct Search {
    #[command(flatten)]
    model: ModelChoice,
    /// Find these meshes as exact parts: rigid, at their true size, with no training; beside -m's categories, if given
    #[arg(long = "part", value_name = "MESH", num_args = 1..)]
    parts: Vec<PathBuf>,
    /// The unit of those files, where they do not say [default: that of --unit]
    #[arg(long, value_name = "UNIT", requires = "parts")]
    part_unit: Option<Unit>,
    /// The direction against gravity [default: found from the scan]
    #[arg(long, value_name = "X,Y,Z", value_parser = direction, allow_hyphen_values = true)]
    up: Option<Vec3>,
    /// Find only these categories of the model
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    categories: Vec<String>,
    /// Report no object that is less likely than this
    #[arg(long, value_name = "P", default_value_t = FindOptions::default().min_probability)]
    min_probability: f32,
    #[command(flatten)]
    pub reading: Reading,
}

impl Search {
    /// `usual` with what these arguments say.
    pub fn options(&self, usual: FindOptions, console: &Console) -> Result<FindOptions, BadOption> {
        let Self { up, min_probability, .. } = *self;
        let (any_scale, seed) = (self.reading.unit_is_auto(), console.seed.unwrap_or(usual.seed));
        let options =
            FindOptions { up, categories: self.categories.clone(), min_probability, any_scale, seed, ..usual };
        self.reading.check().and(options.check()).map(|()| options)
    }

    /// The files that these arguments name, which are inputs too.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.reading.files().chain(self.model.path()).chain(self.parts.iter().map(PathBuf::as_path))
    }

    /// The model, with any parts.
    pub fn model(&self, console: &Console) -> geons::Result<Model> {
        if self.parts.is_empty() {
            return self.model.load(console);
        }
        let model = self.model.path().map(|path| console.load_model(path)).transpose()?;
        Model::of_parts(&self.parts, self.part_unit.or(self.reading.unit()), model, &console.control)
    }

    /// One scan and its objects, in metres.
    pub fn in_one(&self, path: &Path, options: &FindOptions, console: &Console) -> Result<(Scan, Objects)> {
        let (model, scan) = rayon::join(|| self.model(console), || self.reading.read(path, &console.control));
        let (model, scan) = (model?, scan?);
        model.detector().check(options)?;
        let found = model.detector().find_in_metres(&scan, options, &console.control);
        let (in_metres, objects) = found.map_err(|cause| cause.in_file(path))?;
        note_depth_scale(path, objects.suspected_depth_scale, console);
        Ok((if let Cow::Owned(scaled) = in_metres { scaled } else { scan }, objects))
    }
}

#[derive(Serialize)]
struct Many<'a> {
    scans: &'a [Entry<Listed>],
}

/// One scan's objects without its points, so that many fit in memory.
#[derive(Serialize)]
struct Listed {
    objects: Vec<Object>,
    surfaces: Vec<RoomSurface>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rejected: Option<Vec<Rejected>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    suspected_depth_scale: Option<f32>,
}

impl Find {
    pub fn run(&self, console: &Console) -> Result<()> {
        let Self { outputs, search, .. } = self;
        outputs.check(self.scans.iter().map(PathBuf::as_path).chain(search.files()))?;
        let options = search
            .options(FindOptions { unknown: self.unknown, explain: self.explain, ..FindOptions::default() }, console)?;
        let is_csv = |path: &PathBuf| Format::of(path) == Ok(Format::Csv);
        if self.bop {
            anyhow::ensure!(
                outputs.outputs.iter().any(is_csv),
                BadUsage("--bop needs -o with a name that ends in .csv")
            );
            self.scans.iter().try_for_each(|path| bop_ids(path).map(drop))?;
        } else if let [path] = &self.scans[..] {
            let (scan, objects) = search.in_one(path, &options, console)?;
            outputs.save(Output::objects(&objects, &scan, &path.to_string_lossy()))?;
            return Ok(
                console.show(&objects, || summary(&objects.objects, &objects.surfaces, objects.rejected.as_deref()))?
            );
        }

        let is_a_list = |path: &PathBuf| matches!(Format::of(path), Ok(Format::Json | Format::Csv));
        if outputs.labels.is_some() || !outputs.outputs.iter().all(is_a_list) {
            return Err(
                BadUsage("with several scans or --bop, -o takes .json or .csv, and there is no --labels").into()
            );
        }
        let model = search.model(console)?;
        model.detector().check(&options)?;
        let scans = each_scan(&self.scans, &search.reading, console, |scan, control| {
            let (_, Objects { objects, surfaces, rejected, suspected_depth_scale, .. }) =
                model.detector().find_in_metres(scan, &options, control)?;
            Ok(Listed { objects, surfaces, rejected, suspected_depth_scale })
        });
        let done = || scans.iter().filter_map(|entry| Some((entry.file.as_str(), entry.result.as_ref()?)));
        done().for_each(|(file, listed)| note_depth_scale(file.as_ref(), listed.suspected_depth_scale, console));
        let rows = || done().map(|(file, listed)| (file, &listed.objects[..]));
        for path in &outputs.outputs {
            write_atomically(path, |out| match Format::of(path) {
                Ok(Format::Json) => write_json(out, &Many { scans: &scans }),
                _ if self.bop => write_bop_csv(out, rows()),
                _ => write_objects_csv(out, rows()),
            })?;
        }
        console.show(&Many { scans: &scans }, || {
            done()
                .map(|(file, listed)| {
                    format!("{file}\n{}\n", summary(&listed.objects, &listed.surfaces, listed.rejected.as_deref()))
                })
                .collect()
        })?;
        fail_if_any(&scans)
    }
}

fn summary(objects: &[Object], surfaces: &[RoomSurface], rejected: Option<&[Rejected]>) -> String {
    let rows = objects.iter().enumerate().map(|(index, object)| {
        let example = object.fit.as_ref().map(|fit| format!("{}, off by {}", fit.example, length(fit.fit_error)));
        let others = object.alternatives.as_ref().filter(|others| !others.is_empty());
        let others = others.map(|others| format!("; or {}", count(others.len(), "other pose")));
        let runner_up = object.runner_up.as_ref().map(|other| format!("{} {:.2}", other.category, other.probability));
        [
            index.to_string(),
            object.name().into(),
            format!("{:.2}", object.probability),
            position(object.center),
            size(object.size),
            example.unwrap_or_default() + &others.unwrap_or_default(),
        ]
        .into_iter()
        .chain(rejected.map(|_| runner_up.unwrap_or_default()))
    });
    let rows = if objects.is_empty() {
        String::new()
    } else {
        table(
            ["#", "category", "probability", "centre (m)", "size", "example"]
                .into_iter()
                .chain(rejected.map(|_| "runner-up")),
            rows,
        )
    };
    format!("{rows}{}{}\n{}", room(surfaces), count(objects.len(), "object"), rejected.map(reasons).unwrap_or_default())
}

/// A line that counts the surfaces, if there is a floor among them.
fn room(surfaces: &[RoomSurface]) -> String {
    let of_kind = |kind: SurfaceKind| surfaces.iter().filter(|surface| surface.kind == kind).count();
    let others = [(SurfaceKind::Ceiling, "ceiling"), (SurfaceKind::Wall, "wall"), (SurfaceKind::Top, "top")];
    let [ceilings, walls, tops] = others.map(|(kind, name)| count(of_kind(kind), name));
    if of_kind(SurfaceKind::Floor) == 0 { String::new() } else { format!("a floor, {ceilings}, {walls} and {tops}\n") }
}

fn note_depth_scale(path: &Path, suspected: Option<f32>, console: &Console) {
    if let Some(units) = suspected {
        console.note(
            path,
            &format!("its depths were taken as millimetres, but it shows objects with --depth-scale {units}"),
        );
    }
}

fn reasons(rejected: &[Rejected]) -> String {
    let rows = rejected.iter().take(SHOWN).map(|own| {
        [
            own.category.clone(),
            format!("{:.2}", own.probability),
            position(own.center),
            size(own.size),
            own.reason.describe().into(),
        ]
    });
    let rows = table(["rejected", "probability", "centre (m)", "size", "why"], rows);
    match rejected.len() {
        0 => "nothing was rejected\n".into(),
        1..=SHOWN => format!("\n{rows}"),
        all => format!("\n{rows}and {} less likely ones: --json lists all\n", all - SHOWN),
    }
}

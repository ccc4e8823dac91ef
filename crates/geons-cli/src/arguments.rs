//! The arguments that several commands share.

use std::path::{Path, PathBuf};

use clap::{Args, Parser, value_parser};
use geons::scan::{Bounds, CameraSource, ReadOptions, Scan, Unit};
use geons::stereo::{self, StereoOptions};
use glam::Vec3;

use crate::commands::Command;
use crate::console::Console;
use geons::{BadOption, Control, Model};

/// Finds planes, spheres, cylinders, cones, tori and whole objects in 3D scans.
#[derive(Parser)]
#[command(name = "geons", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// Print one JSON document instead of a table
    #[arg(long, global = true, help_heading = "General")]
    pub json: bool,
    /// Seed of the random draws; the same input and seed give the same output
    #[arg(long, global = true, help_heading = "General")]
    pub seed: Option<u64>,
    /// Threads to use [default: one for each core]
    #[arg(long, global = true, help_heading = "General", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Print no table and no progress
    #[arg(long, short, global = true, help_heading = "General")]
    pub quiet: bool,
}

/// How to read scans.
#[derive(Args)]
#[command(next_help_heading = "Reading")]
#[command(mut_group("Rig", |group| group.requires("right")))]
pub struct Reading {
    /// A depth image's camera: a calibration file, or fx,fy,cx,cy. For a stereo pair, once for each calibration file
    #[arg(long, value_name = "FILE")]
    camera: Vec<CameraSource>,
    /// Which camera, where the calibration file holds several; for a stereo pair, LEFT,RIGHT
    #[arg(long, value_name = "NAME")]
    camera_name: Option<String>,
    /// The right image of a stereo pair; the scan is then its left image
    #[arg(long, value_name = "FILE", conflicts_with_all = ["color", "depth_units_per_metre"])]
    right: Option<PathBuf>,
    #[command(flatten)]
    rig: Rig,
    /// The photo that matches a depth image
    #[arg(long, value_name = "FILE")]
    color: Option<PathBuf>,
    /// What a depth pixel holds at one metre, such as 5000 [default: the camera file's, or else millimetres]
    #[arg(long = "depth-scale", value_name = "N")]
    depth_units_per_metre: Option<f64>,
    /// The unit of a file that does not say: m, cm, mm, in or ft; `find` also takes auto [default: m]
    #[arg(long, value_parser = unit)]
    unit: Option<UnitChoice>,
    /// Use only the points in this box, in the numbers that `info` shows
    #[arg(long, value_name = "X0,Y0,Z0,X1,Y1,Z1", allow_hyphen_values = true)]
    crop: Option<Bounds>,
}

/// What a stereo pair's calibration may leave open.
#[derive(Args)]
pub struct Rig {
    /// For a rectified pair with one camera's calibration: the distance between the cameras, in metres
    #[arg(long, value_name = "METRES")]
    baseline: Option<f64>,
    /// Search a pair for nothing nearer [default: the calibration's range, or else one that is estimated]
    #[arg(long, value_name = "METRES")]
    nearest: Option<f64>,
    /// Search a pair for nothing farther
    #[arg(long, value_name = "METRES")]
    farthest: Option<f64>,
}

impl Rig {
    pub fn options(&self, camera_names: Option<&str>, unit: Option<Unit>, crop: Option<Bounds>) -> StereoOptions {
        let Self { baseline, nearest, farthest } = *self;
        let camera_names =
            camera_names.iter().flat_map(|names| names.split(',')).map(|name| name.trim().into()).collect();
        StereoOptions { camera_names, unit, baseline, nearest, farthest, crop }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum UnitChoice {
    Known(Unit),
    Auto,
}

fn unit(text: &str) -> Result<UnitChoice, geons::scan::Error> {
    if text.eq_ignore_ascii_case("auto") { Ok(UnitChoice::Auto) } else { text.parse().map(UnitChoice::Known) }
}

impl Reading {
    /// As it was given.
    pub fn unit(&self) -> Option<Unit> {
        self.options_before_auto().unit
    }

    pub fn options(&self) -> anyhow::Result<ReadOptions> {
        if self.is_pair() || self.camera.len() > 1 {
            return Err(BadUsage("this command takes no stereo pair; make its cloud with `geons stereo` first").into());
        }
        Ok(self.of_known_unit()?.options_before_auto())
    }

    pub fn check(&self) -> Result<(), BadOption> {
        self.options_before_auto().check().and(self.rig.options(None, None, None).check())
    }

    pub fn of_known_unit(&self) -> anyhow::Result<&Self> {
        self.check()?;
        if self.unit_is_auto() {
            return Err(BadUsage("--unit auto looks for a model's objects, so only `find` takes it").into());
        }
        Ok(self)
    }

    pub fn unit_is_auto(&self) -> bool {
        self.unit == Some(UnitChoice::Auto)
    }

    /// Whether the scan is the left image of a stereo pair.
    pub fn is_pair(&self) -> bool {
        self.right.is_some()
    }

    /// One scan. With `--unit auto`, the file's numbers are read as they are.
    pub fn read(&self, path: &Path, control: &Control) -> geons::Result<Scan> {
        let options = self.options_before_auto();
        let Some(right) = &self.right else {
            if self.camera.len() > 1 {
                return Err(geons::Error::from(stereo::Error::NoRightImage).in_file(path));
            }
            return geons::read(path, &options, control);
        };
        let unit = options.unit.or(self.unit_is_auto().then(Unit::default));
        let options = self.rig.options(self.camera_name.as_deref(), unit, self.crop);
        Ok(stereo::read([path, right], &self.camera, &options, control)?.scan())
    }

    /// The files that these arguments name, which are inputs too.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.camera.iter().filter_map(CameraSource::file).chain(self.color.as_deref()).chain(self.right.as_deref())
    }

    fn options_before_auto(&self) -> ReadOptions {
        ReadOptions {
            camera: self.camera.first().cloned(),
            camera_name: self.camera_name.clone(),
            color: self.color.clone(),
            unit: if let Some(UnitChoice::Known(unit)) = self.unit { Some(unit) } else { None },
            depth_units_per_metre: self.depth_units_per_metre,
            crop: self.crop,
        }
    }
}

/// One camera's frames.
#[derive(Args)]
pub struct Frames {
    /// A folder that Stray Scanner saved, or a TUM or BOP sequence; or one camera's depth images with --camera, or its clouds, in the order in which they were taken
    #[arg(required = true)]
    pub frames: Vec<PathBuf>,
    /// A JSON list with each frame's world_from_camera as four rows, or null [default: the folder's own poses]
    #[arg(long, value_name = "FILE")]
    pub poses: Option<PathBuf>,
}

impl Frames {
    /// The files that these arguments name, which are inputs too.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.frames.iter().chain(&self.poses).map(PathBuf::as_path)
    }
}

/// Which model to use.
#[derive(Args)]
pub struct ModelChoice {
    /// A file that `train` wrote [default: the built-in model of everyday objects and furniture]
    #[arg(short, long)]
    model: Option<PathBuf>,
}

impl ModelChoice {
    pub fn path(&self) -> Option<&Path> {
        self.model.as_deref()
    }

    pub fn load(&self, console: &Console) -> geons::Result<Model> {
        self.path().map_or_else(Model::built_in, |path| console.load_model(path))
    }
}

/// Arguments that do not go together.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadUsage(pub &'static str);

/// X,Y,Z.
pub fn direction(text: &str) -> Result<Vec3, &'static str> {
    let parts: Option<Vec<f32>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
    let vector = parts.and_then(|parts| Some(Vec3::from_array(parts.try_into().ok()?)));
    vector.ok_or("give three numbers, as in 0,0,1")
}

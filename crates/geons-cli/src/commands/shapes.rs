use std::path::PathBuf;

use anyhow::Result;
use geons::output::Output;
use geons::scan::{Scan, refuse_overwriting, write_atomically, write_ply};
use geons::shapes::{Kind, ShapeOptions, ShapeReport, ShapesReport, find_shapes};
use glam::Vec3;

use crate::arguments::Reading;
use crate::console::Console;
use crate::outputs::Outputs;
use crate::table::{count, length, position, table};

/// Rows of the table on the terminal.
const SHOWN: usize = 40;

#[derive(clap::Args)]
pub struct ShapesCommand {
    /// A cloud, a mesh, or a depth image with --camera
    scan: PathBuf,
    #[command(flatten)]
    outputs: Outputs,
    /// Write the points that lie on no shape
    #[arg(long, value_name = "OUT.ply")]
    leftover: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    reading: Reading,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Search (lengths in metres; none is needed)")]
struct Settings {
    /// Report only these: plane, sphere, cylinder, cone, torus
    #[arg(long, value_delimiter = ',')]
    kinds: Option<Vec<Kind>>,
    /// Report no shape with a smaller radius
    #[arg(long)]
    min_radius: Option<f32>,
    /// Report no shape with a larger radius
    #[arg(long)]
    max_radius: Option<f32>,
    /// Report no shape with fewer points
    #[arg(long)]
    min_points: Option<usize>,
    /// Report no shape that is shorter than this
    #[arg(long)]
    min_size: Option<f32>,
    /// How far a point may lie from its shape [default: 3.5 times the noise round it]
    #[arg(long)]
    tolerance: Option<f32>,
    /// How far a normal may turn from its shape's
    #[arg(long, value_name = "DEGREES")]
    normal_tolerance: Option<f32>,
    /// Part shapes at any gap wider than this
    #[arg(long)]
    max_gap: Option<f32>,
    /// Search on voxels at least this wide, which also bridges gaps of twice that
    #[arg(long)]
    min_voxel: Option<f32>,
}

impl Settings {
    fn options(&self, seed: Option<u64>) -> ShapeOptions {
        let Self { min_radius, max_radius, tolerance, max_gap, .. } = *self;
        let default = ShapeOptions::default();
        ShapeOptions {
            kinds: self.kinds.clone().unwrap_or(default.kinds),
            min_radius,
            max_radius,
            min_points: self.min_points.unwrap_or(default.min_points),
            min_size: self.min_size.unwrap_or(default.min_size),
            tolerance,
            normal_tolerance: self.normal_tolerance.map_or(default.normal_tolerance, f32::to_radians),
            max_gap,
            min_voxel: self.min_voxel.unwrap_or(default.min_voxel),
            seed: seed.unwrap_or(default.seed),
        }
    }
}

impl ShapesCommand {
    pub fn run(&self, console: &Console) -> Result<()> {
        let options = self.settings.options(console.seed);
        options.check()?;
        let reading = self.reading.of_known_unit()?;
        let inputs = || reading.files().chain([self.scan.as_path()]);
        self.outputs.check(inputs())?;
        self.leftover.iter().try_for_each(|path| refuse_overwriting(path, inputs()))?;

        let scan = reading.read(&self.scan, &console.control)?;
        let shapes = find_shapes(&scan, &options, &console.control)?;
        if let Some(path) = &self.leftover {
            let kept = scan
                .points
                .iter()
                .zip(shapes.labels())
                .map(|(&point, label)| if label < 0 { point } else { Vec3::NAN });
            let leftover = Scan { points: kept.collect(), triangles: Vec::new(), ..scan.clone() };
            write_atomically(path, |out| write_ply(out, &leftover, None))?;
        }
        self.outputs.save(Output::shapes(&shapes, &scan, &self.scan.to_string_lossy()))?;
        let report = shapes.report();
        Ok(console.show(&report, || summary(&report))?)
    }
}

fn summary(report: &ShapesReport) -> String {
    let rows = report.shapes.iter().take(SHOWN).enumerate().map(|(index, shape)| {
        let center = shape.center.or(shape.point).map(position).unwrap_or_default();
        [
            index.to_string(),
            shape.kind.to_string(),
            shape.points.to_string(),
            length(shape.rms),
            center,
            measures(shape),
        ]
    });
    let mut text = table(["#", "kind", "points", "rms", "centre (m)", "measures"], rows);
    match report.shapes.len() {
        0 => text.clear(),
        1..=SHOWN => {}
        all => text += &format!("and {} smaller ones: --json or -o OUT.csv lists all\n", all - SHOWN),
    }
    let (shapes, points) = (count(report.shapes.len(), "shape"), count(report.points, "point"));
    text + &format!("{shapes} in {points}, with {} left over\n", report.leftover_points)
}

fn measures(shape: &ShapeReport) -> String {
    let radius = shape.radius.or(shape.minor_radius).zip(shape.radius_uncertainty);
    let parts = [
        (shape.kind == Kind::Plane).then(|| format!("{} × {}", length(shape.extent.x), length(shape.extent.y))),
        radius.map(|(radius, uncertainty)| format!("radius {} ± {}", length(radius), length(uncertainty))),
        shape.major_radius.map(|radius| format!("ring radius {}", length(radius))),
        shape.half_angle.map(|angle| format!("half angle {:.1}°", angle.to_degrees())),
        shape.height.map(|height| format!("length {}", length(height))),
        shape.angle_covered.map(|angle| format!("{:.0}° seen", angle.to_degrees())),
        shape.pipe.map(|first| format!("pipe {first}")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

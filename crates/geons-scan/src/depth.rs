//! From a depth image to points.

use glam::{DVec2, DVec3, Vec3};

use crate::contents::{Contents, Positions};
use crate::error::{Result, bail};

use crate::limits::{self, tabulate};

use crate::{Camera, Grid, Interpretation, Lens, Optics, Scan, Unit};

/// Distances along the camera's z axis, row by row from the top.
pub struct DepthImage {
    /// In pixels.
    pub size: Grid,
    /// Unknown where not positive and finite.
    pub depths: Vec<f32>,
    /// What holds unless the camera file or the caller says otherwise.
    pub usual_unit: Unit,
}

impl DepthImage {
    /// Its points in the camera's frame, in metres.
    pub fn back_project(&self, optics: Optics) -> Result<Contents> {
        let Optics { camera, unit, colors } = optics;
        let metres = match camera.depth_units_per_metre {
            Some(units) if units > 0.0 && units.is_finite() => units.recip(),
            Some(units) => bail!("{units} depth units per metre is not a positive number"),
            None => unit.unwrap_or(self.usual_unit).metres(),
        };
        Ok(Contents {
            positions: Positions::Single(self.points(&camera, metres)?),
            colors,
            grid: Some(self.size),
            stations: vec![(0, DVec3::ZERO)],
            unit: (camera.depth_units_per_metre.is_some() || unit.is_some()).then_some(Unit::Metre),
            ..Contents::default()
        })
    }

    fn points(&self, camera: &Camera, metres_per_unit: f64) -> Result<Vec<Vec3>> {
        let ray = |column: usize, row: usize| {
            camera.ray(DVec2::new(column as f64, row as f64)).map_or(Vec3::NAN, |ray| (ray * metres_per_unit).as_vec3())
        };
        let depth = |index: usize| Some(self.depths[index]).filter(|&depth| depth > 0.0);
        if camera.lens != Lens::Pinhole || camera.skew != 0.0 {
            return tabulate(self.depths.len(), |index| {
                let (column, row) = self.size.pixel(index);
                depth(index).map_or(Vec3::NAN, |depth| ray(column, row) * depth)
            });
        }
        // A ray's x then depends on its column alone, and its y on its row.
        let across = tabulate(self.size.width, |column| ray(column, 0).x)?;
        let down = tabulate(self.size.height, |row| ray(0, row))?;
        tabulate(self.depths.len(), |index| {
            let (column, row) = self.size.pixel(index);
            down[row].with_x(across[column]) * depth(index).unwrap_or(f32::NAN)
        })
    }
}

impl Scan {
    /// A depth image in memory, row by row. A depth is unknown where it is not positive and finite. `usual_unit` holds
    /// unless the camera or `options` give another.
    pub fn from_depth(size: Grid, depths: Vec<f32>, usual_unit: Unit, options: &impl Interpretation) -> Result<Self> {
        if depths.is_empty() || size.width.checked_mul(size.height) != Some(depths.len()) {
            bail!("{} depths do not make an image of {size}", depths.len());
        }
        limits::check(depths.len(), limits::POINTS, "pixels")?;
        let mut contents = DepthImage { size, depths, usual_unit }.back_project(options.optics(size)?)?;
        options.crop().inspect(|&bounds| contents.positions.crop(bounds));
        contents.into_scan(None)
    }
}

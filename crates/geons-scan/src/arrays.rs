//! Clouds and meshes that are in memory already.

use glam::{DVec3, Vec3};

use crate::contents::{Contents, Positions};
use crate::error::{Result, bail};
use crate::{Grid, Interpretation, Scan, limits};

/// A cloud or a mesh in its owner's numbers. All but `positions` may be left empty.
#[derive(Clone, Debug, Default)]
pub struct Arrays {
    /// An invalid one is not finite.
    pub positions: Positions,
    /// One for each position.
    pub normals: Vec<Vec3>,
    /// sRGB; one for each position.
    pub colors: Vec<[u8; 3]>,
    /// Indices into `positions`.
    pub triangles: Vec<[u32; 3]>,
    /// Where the positions are the pixels of an image, row by row.
    pub grid: Option<Grid>,
    /// Where the sensor stood. With a `grid`, it is zero by default.
    pub viewpoint: Option<DVec3>,
}

impl Scan {
    /// The scan that a file of the same numbers would give. Of `options`, the unit and the crop apply.
    pub fn from_arrays(arrays: Arrays, options: &impl Interpretation) -> Result<Self> {
        let Arrays { positions, normals, colors, triangles, grid, viewpoint } = arrays;
        let count = positions.len();
        limits::check(count, limits::POINTS, "points")?;
        for (length, name) in [(normals.len(), "normals"), (colors.len(), "colours")] {
            if ![0, count].contains(&length) {
                bail!("there are {length} {name} for {count} points");
            }
        }
        if let Some(corner) = triangles.as_flattened().iter().find(|&&corner| corner as usize >= count) {
            bail!("a triangle has the corner {corner}, but there are {count} points");
        }
        let mut contents = Contents { positions, normals, colors, triangles, ..Contents::default() };
        grid.inspect(|&size| contents.set_sensor(DVec3::ZERO, size));
        viewpoint.inspect(|&viewpoint| contents.stations = vec![(0, viewpoint)]);
        options.crop().inspect(|&bounds| contents.positions.crop(bounds));
        contents.into_scan(options.unit())
    }
}

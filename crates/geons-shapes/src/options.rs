use geons_scan::BadOption;
use serde::{Deserialize, Serialize};

use crate::Kind;

/// Settings of the search. The defaults come from the scan itself; lengths are metres.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShapeOptions {
    /// The kinds to report. The search still knows all five, so that no wall is passed off as a cylinder.
    pub kinds: Vec<Kind>,
    /// Report no shape whose [radius](crate::Primitive::radius) is below this.
    pub min_radius: Option<f32>,
    /// Report no shape whose radius is above this.
    pub max_radius: Option<f32>,
    /// Report no shape with fewer points.
    pub min_points: usize,
    /// Report no shape whose longest extent is below this.
    pub min_size: f32,
    /// How far a point may lie from its shape. By default 3.5 times the noise round it.
    pub tolerance: Option<f32>,
    /// How far a normal may turn from its shape's, in radians.
    pub normal_tolerance: f32,
    /// The widest gap that one shape may span. By default the reach of 15 neighbours; it can only be narrowed.
    pub max_gap: Option<f32>,
    /// The search runs on means of voxels that are at least this wide. By default as fine as the noise allows.
    pub min_voxel: f32,
    /// Of the random draws.
    pub seed: u64,
}

impl Default for ShapeOptions {
    fn default() -> Self {
        Self {
            kinds: Kind::ALL.to_vec(),
            min_radius: None,
            max_radius: None,
            min_points: 0,
            min_size: 0.0,
            tolerance: None,
            normal_tolerance: 30f32.to_radians(),
            max_gap: None,
            min_voxel: 0.0,
            seed: 0,
        }
    }
}

impl ShapeOptions {
    /// An error that names the first option whose value is not allowed.
    pub fn check(&self) -> Result<(), BadOption> {
        let Self { min_radius, max_radius, tolerance, max_gap, .. } = *self;
        let unless_zero = |length: f32| (length != 0.0).then_some(length);
        let lengths = [
            ("min_radius", min_radius),
            ("max_radius", max_radius),
            ("min_size", unless_zero(self.min_size)),
            ("tolerance", tolerance),
            ("max_gap", max_gap),
            ("min_voxel", unless_zero(self.min_voxel)),
        ];
        lengths.into_iter().try_for_each(|(option, length)| BadOption::unless_positive(option, length))?;
        let is_ordered = min_radius.zip(max_radius).is_none_or(|(min, max)| min <= max);
        BadOption::unless(is_ordered, "min_radius", "it is above the greatest radius")?;
        let is_acute = (1f32.to_radians()..=89f32.to_radians()).contains(&self.normal_tolerance);
        BadOption::unless(is_acute, "normal_tolerance", "give 1 to 89 degrees")
    }
}

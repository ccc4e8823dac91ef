use std::str::FromStr;

use glam::DVec3;
use serde::Serialize;

use crate::error::{Error, bail, quoted};

/// A box along the axes, its faces included.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bounds {
    /// The lowest corner.
    pub min: DVec3,
    /// The highest corner.
    pub max: DVec3,
}

impl Bounds {
    /// False for a point that is NaN.
    pub fn contains(&self, point: DVec3) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }

    /// The box round both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }
}

/// Two opposite corners, `x0,y0,z0,x1,y1,z1`. `inf` and `-inf` leave a side open.
impl FromStr for Bounds {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let Some([x0, y0, z0, x1, y1, z1]) = comma_separated(text) else {
            bail!("{} is not six numbers, x0,y0,z0,x1,y1,z1", quoted(text));
        };
        let (first, second) = (DVec3::new(x0, y0, z0), DVec3::new(x1, y1, z1));
        Ok(Self { min: first.min(second), max: first.max(second) })
    }
}

/// Exactly `N` numbers, none of them NaN.
pub fn comma_separated<const N: usize>(text: &str) -> Option<[f64; N]> {
    let numbers = text.split(',').map(|number| number.trim().parse().ok().filter(|number: &f64| !number.is_nan()));
    numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
}

//! What `assets.toml` says of an asset.

use geons_scan::Unit;
use glam::Vec3;
use serde::{Deserialize, Deserializer};

/// How one asset may be placed. What is `None` has its default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AssetRules {
    /// The most objects that it goes on. By default one, or for an asset of a category, any number.
    pub count: Option<usize>,
    /// Higher ones are placed first; 0 by default.
    pub priority: Option<i32>,
    /// In its file. By default +Y for glTF, and for other formats the way that it stands.
    pub up: Option<Axis>,
    /// In its file: the side that goes to the object's handle or nose, or where there is none, to the sensor.
    pub front: Option<Axis>,
    /// With a modest stretch by default.
    pub scale: Option<Scaling>,
    /// The most by which a side may differ from its object's, as a share of that; 0.3 by default.
    pub tolerance: Option<f32>,
    /// Where it goes, at its own size, if no object suits it. By default it then stays off.
    pub on: Option<Ground>,
    /// The least factor on its own size.
    pub min_scale: Option<f32>,
    /// The greatest.
    pub max_scale: Option<f32>,
    /// Of its file, which gives its own size; metres by default.
    #[serde(default, deserialize_with = "unit")]
    pub unit: Option<Unit>,
}

/// How an asset is brought to its object's size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scaling {
    /// It keeps its own.
    None,
    /// By one factor.
    Uniform,
    /// By factors along its axes that differ little, and not at all round what is round.
    #[default]
    Modest,
    /// By any factor along each of its axes.
    Stretch,
}

/// A kind of surface whose free patches an asset may go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ground {
    /// It stands on the floor.
    Floor,
    /// It stands on a table, a seat or a shelf.
    Top,
    /// It hangs with its back to a wall.
    Wall,
}

/// One of +X, −X, +Y, −Y, +Z and −Z, parsed from such text as `y` or `-Z`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Axis(pub(crate) Vec3);

impl Axis {
    /// +X
    pub const X: Self = Self(Vec3::X);
    /// +Y
    pub const Y: Self = Self(Vec3::Y);
    /// +Z
    pub const Z: Self = Self(Vec3::Z);
}

impl TryFrom<String> for Axis {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let text = text.trim().to_lowercase();
        let (sign, letter) =
            text.strip_prefix(['-', '−']).map_or((1.0, text.trim_start_matches('+')), |rest| (-1.0, rest));
        let axis = ["x", "y", "z"].iter().position(|&name| name == letter);
        axis.map(|axis| Self(sign * Vec3::AXES[axis])).ok_or("an axis is one of +x, -x, +y, -y, +z and -z")
    }
}

fn unit<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Unit>, D::Error> {
    Option::<String>::deserialize(deserializer)?.map(|text| text.parse()).transpose().map_err(serde::de::Error::custom)
}

impl AssetRules {
    /// With what it leaves open taken from `wider`.
    pub fn or(self, wider: Self) -> Self {
        Self {
            count: self.count.or(wider.count),
            priority: self.priority.or(wider.priority),
            up: self.up.or(wider.up),
            front: self.front.or(wider.front),
            scale: self.scale.or(wider.scale),
            tolerance: self.tolerance.or(wider.tolerance),
            on: self.on.or(wider.on),
            min_scale: self.min_scale.or(wider.min_scale),
            max_scale: self.max_scale.or(wider.max_scale),
            unit: self.unit.or(wider.unit),
        }
    }

    /// What is wrong with them, if anything.
    pub fn fault(&self) -> Option<&'static str> {
        let is_factor = |limit: f32| limit.is_normal() && limit > 0.0;
        if !self.min_scale.into_iter().chain(self.max_scale).all(is_factor) {
            Some("min_scale and max_scale must be numbers above zero")
        } else if self.min_scale.zip(self.max_scale).is_some_and(|(min, max)| min > max) {
            Some("min_scale is above max_scale")
        } else if self.tolerance.is_some_and(|share| share.is_nan() || share <= 0.0) {
            Some("tolerance must be a number above zero")
        } else if self.up.zip(self.front).is_some_and(|(up, front)| up.0.dot(front.0) != 0.0) {
            Some("up and front must be different axes")
        } else {
            None
        }
    }

    pub(crate) fn tolerance(&self) -> f32 {
        self.tolerance.unwrap_or(0.3)
    }

    /// The least and the most metres that 1 in its file may become.
    pub(crate) fn limits(&self) -> [f32; 2] {
        let limits = [self.min_scale.unwrap_or(0.0), self.max_scale.unwrap_or(f32::INFINITY)];
        let limits = if self.scale == Some(Scaling::None) { [1.0; 2] } else { limits };
        limits.map(|limit| limit * self.unit.unwrap_or_default().metres() as f32)
    }
}

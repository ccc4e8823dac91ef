//! Which of a point's values are its position, its normal and its colour.

use glam::{DVec3, Vec3};

use crate::error::{Error, Result, quoted};
use crate::limits::tabulate;

/// Indices into the values of one point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Fields {
    pub position: [usize; 3],
    pub normal: Option<[usize; 3]>,
    pub color: Option<Color>,
    pub noise: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Color {
    Channels([usize; 3]),
    /// 0xAARRGGBB in one value.
    Packed(usize),
}

/// The names of each of three values, the likeliest first.
type Names = [&'static [&'static str]; 3];

const POSITION: Names = [
    &["x", "easting", "east", "xcoord", "xcoordinate", "posx", "positionx", "points0"],
    &["y", "northing", "north", "ycoord", "ycoordinate", "posy", "positiony", "points1"],
    &[
        "z",
        "elevation",
        "up",
        "zcoord",
        "zcoordinate",
        "posz",
        "positionz",
        "points2",
        "elev",
        "height",
        "altitude",
        "h",
    ],
];
const NORMAL: Names = [&["nx", "normalx", "normals0"], &["ny", "normaly", "normals1"], &["nz", "normalz", "normals2"]];
const COLOR: Names =
    [&["red", "r", "rf", "diffusered"], &["green", "g", "gf", "diffusegreen"], &["blue", "b", "bf", "diffuseblue"]];

impl Fields {
    pub const POSITION_ONLY: Self = Self { position: [0, 1, 2], normal: None, color: None, noise: None };

    /// For a table without names. What follows the position is a normal if it has unit length in every row of the
    /// sample, and a colour if it runs from 0 to 1, or in whole numbers to 255.
    pub fn guessed(position: [usize; 3], sample: &[Vec<f64>], may_have_normals: bool) -> Self {
        let always = |first: usize, holds: fn(DVec3) -> bool| {
            !sample.is_empty()
                && sample
                    .iter()
                    .all(|row| row.get(first..first + 3).is_some_and(|values| holds(DVec3::from_slice(values))))
        };
        let is_normal = |first: &usize| {
            let unit_or_missing =
                |normal: DVec3| !(0.001..0.98).contains(&normal.length()) && !(1.02..).contains(&normal.length());
            may_have_normals
                && always(*first, unit_or_missing)
                && !always(*first, |normal| normal.try_normalize().is_none())
        };
        let is_color = |first: &usize| {
            always(*first, |color| color.min_element() >= 0.0 && color.max_element() <= 1.0)
                || always(*first, |color| {
                    color.min_element() >= 0.0 && color.max_element() <= 255.0 && color == color.round()
                })
        };
        let (next, width) = (position[2] + 1, sample.first().map_or(0, Vec::len));
        let normal = (next..width.min(next + 8)).find(is_normal);
        // Four values are an intensity and a colour, unless the last is an opaque alpha.
        let has_alpha = sample.iter().all(|row| row.get(next + 3) == Some(&255.0));
        let apart_from_normal = |first: &usize| normal.is_none_or(|normal| normal.abs_diff(*first) >= 3);
        let mut starts = [next + usize::from(!has_alpha), next, next + 3].into_iter().filter(apart_from_normal);
        let triple = |first: usize| [first, first + 1, first + 2];
        let color = starts.find(is_color).map(triple).map(Color::Channels);
        Self { position, normal: normal.map(triple), color, noise: None }
    }

    /// Every index in use.
    pub fn indices(&self) -> impl Iterator<Item = usize> {
        let color = self.color.map(|color| match color {
            Color::Channels(channels) => channels,
            Color::Packed(index) => [index; 3],
        });
        [Some(self.position), self.normal, color].into_iter().flatten().flatten().chain(self.noise)
    }

    pub fn named(names: &[impl AsRef<[u8]>]) -> Result<Self> {
        Self::find(names)?.ok_or_else(|| {
            let names: Vec<String> = names.iter().take(12).map(quoted).collect();
            Error::new(format!("there is no x, y and z among the names [{}]", names.join(", ")))
        })
    }

    /// `None` without x, y and z. Names match in any case, whatever their punctuation.
    pub fn find(names: &[impl AsRef<[u8]>]) -> Result<Option<Self>> {
        let plain =
            |name: &[u8]| name.iter().filter(|byte| byte.is_ascii_alphanumeric()).map(u8::to_ascii_lowercase).collect();
        let plain: Vec<Vec<u8>> = names.iter().map(|name| plain(name.as_ref())).collect();
        let find = |wanted: &str| plain.iter().position(|name| name == wanted.as_bytes());
        let triple = |names: Names| {
            let [a, b, c] = names.map(|choices| choices.iter().find_map(|name| find(name)));
            Some([a?, b?, c?])
        };
        let Some(position) = triple(POSITION) else { return Ok(None) };
        if let Some(&twice) = position.iter().find(|&&index| plain[index + 1..].contains(&plain[index])) {
            return Err(Error::new(format!("two columns are named {}", quoted(&names[twice]))).advise("Rename one."));
        }
        let packed = || find("rgb").or_else(|| find("rgba")).map(Color::Packed);
        let color = triple(COLOR).map(Color::Channels).or_else(packed);
        Ok(Some(Self { position, normal: triple(NORMAL), color, noise: find("depthnoise") }))
    }
}

pub(crate) fn unpack_color(packed: u32) -> [u8; 3] {
    let [_, red, green, blue] = packed.to_be_bytes();
    [red, green, blue]
}

/// Colours whose full scale is 1, 255 or 65535. Files do not say which, so the brightest value tells.
pub(crate) fn colors_of_any_scale(count: usize, color: impl Fn(usize) -> Vec3 + Sync) -> Result<Vec<[u8; 3]>> {
    let brightest =
        (0..count).map(&color).filter(|color| color.is_finite()).fold(0.0, |most, color| color.max_element().max(most));
    let full_scale = [1.0, 255.0].into_iter().find(|scale| brightest <= scale * 1.001).unwrap_or(65535.0);
    tabulate(count, |index| (color(index) * (255.0 / full_scale) + 0.5).to_array().map(|channel| channel as u8))
}

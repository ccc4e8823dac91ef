//! The factors that bring an asset to its object's size, as far as its rules allow.

use glam::Vec3;

use crate::asset::Asset;
use crate::rules::Scaling;
use geons_detect::object_frame::Geometry;

/// In a modest stretch, the greatest factor is at most this many times the least: of small things, and of furniture,
/// which only gets longer legs or a longer seat.
const MODEST: [f32; 2] = [1.5, 2.0];

/// To come nearer to one side, it outgrows no other by more than this factor.
const OVERSIZE: f32 = 1.25;

/// The factors nearest to `wanted`. That along a `fixed` axis is kept as it is, and the others yield.
pub(crate) fn allowed(asset: &Asset, wanted: Vec3, fixed: Option<usize>, is_furniture: bool) -> Vec3 {
    let stretch = match asset.rules.scale.unwrap_or_default() {
        Scaling::Stretch => return wanted,
        Scaling::Modest => MODEST[usize::from(is_furniture)],
        Scaling::Uniform | Scaling::None => 1.0,
    };
    let wanted = round_kept(asset, wanted);
    let half = stretch.sqrt();
    let middle = (wanted.min_element() * wanted.max_element()).sqrt().min(OVERSIZE * half * wanted.min_element());
    let middle = fixed.map_or(middle, |axis| middle.clamp(wanted[axis] / half, wanted[axis] * half));
    wanted.clamp(Vec3::splat(middle / half), Vec3::splat(middle * half))
}

/// With one factor for both sides across a turned asset's axis.
fn round_kept(asset: &Asset, mut factors: Vec3) -> Vec3 {
    if matches!(asset.geometry, Geometry::Revolution | Geometry::Handled | Geometry::Ball) {
        let [a, b] = [1, 2].map(|step| (asset.axis + step) % 3);
        let both = (factors[a] * factors[b]).sqrt();
        (factors[a], factors[b]) = (both, both);
    }
    factors
}

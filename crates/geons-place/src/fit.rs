//! How one asset sits on one object, and how unlike the two are.

use std::f32::consts::FRAC_PI_2;

use geons_detect::Symmetry;
use geons_detect::object_frame::{Geometry, rotation_from_axes};
use glam::{Affine3A, Quat, Vec3};

use crate::asset::{Asset, OTHER_WAY};
use crate::placement::Posed;
use crate::rules::Scaling;
use crate::stand_in::StandIn;

// The misfit's weights: of the angle between the two boxes' diagonals; of the RMS distance, over that diagonal, from
// the object's points to the asset stretched onto its box; and of the mean angle between their surfaces.
const PROPORTIONS: f32 = 1.6;
const DISTANCE: f32 = 2.5;
const SLANT: f32 = 0.8;
/// The share of the proportions' weight that is left where an asset may be stretched.
const STRETCHED: f32 = 0.35;
/// The same of the other two weights, for a slender asset: the hand feels a rod's length and girth, not its section.
const SLENDER: f32 = 0.5;
/// What a handle adds where the other has none.
const ODD_HANDLE: f32 = 0.1;
/// An asset is this much larger than its object, so that the sensor's noise does not show through.
const MARGIN: f32 = 1.04;
/// To cover one side of an object, an asset may outgrow another by this factor.
const OVERHANG: f32 = 2.0;
/// An asset whose limits keep it this many times too large or too small stays off.
const OFF_SIZE: f32 = 1.3;
/// The metres that 1 in an asset's file commonly stands for.
const UNITS: [f32; 4] = [1.0, 0.0254, 0.01, 0.001];

#[derive(Clone, Copy, Debug)]
pub(crate) struct AssetFit {
    /// It takes axes to axes.
    pub object_from_own: Quat,
    /// Along the asset's own axes.
    pub scale: Vec3,
    /// Of the asset's zero, in the object's frame.
    position: Vec3,
    pub misfit: f32,
    /// Whether its limits let it near the object's size.
    pub is_in_size: bool,
    /// From 0 if it has the object's size in some common unit, to 1.
    pub size_doubt: f32,
}

impl AssetFit {
    /// Of each way up and each quarter turn.
    pub fn best(asset: &Asset, stand_in: &StandIn) -> Option<Self> {
        let from_y = |up: Vec3| rotation_from_axes(if up.x == 0.0 { Vec3::X } else { Vec3::Z }, up);
        let ways = asset.ups.iter().flat_map(|&own| stand_in.ups().map(move |up| (own, up)));
        let fits = ways.flat_map(|((own_up, cost), up)| {
            (0..4).map(move |quarters| {
                let turn = from_y(up) * Quat::from_rotation_y(FRAC_PI_2 * quarters as f32) * from_y(own_up).inverse();
                let fit = Self::new(asset, stand_in, turn);
                Self { misfit: fit.misfit + cost + OTHER_WAY * f32::from(up != Vec3::Y), ..fit }
            })
        });
        let cost = |fit: &Self| fit.misfit + fit.misdirection(asset, stand_in) + 10.0 * f32::from(!fit.is_in_size);
        fits.filter(|fit| fit.misfit.is_finite() && fit.scale.is_finite()).min_by(|a, b| cost(a).total_cmp(&cost(b)))
    }

    fn new(asset: &Asset, stand_in: &StandIn, object_from_own: Quat) -> Self {
        // Between turned things it is the bodies that must agree, wherever the handles are.
        let has_handle = asset.geometry == Geometry::Handled;
        let are_turned = (has_handle || asset.geometry == Geometry::Revolution)
            && (stand_in.has_handle || stand_in.symmetry == Symmetry::Round);
        let (own_center, own_size) = body(asset.size, are_turned && has_handle);
        let (center, size) = body(stand_in.size, are_turned && stand_in.has_handle);
        let wanted = (object_from_own.inverse() * size).abs();
        let ratios = wanted / own_size;
        let position = |scale: Vec3| center - object_from_own * (own_center * scale);

        let stretched = Affine3A::from_scale_rotation_translation(ratios, object_from_own, position(ratios));
        let (squares, angles) = asset
            .skin
            .gaps(&stand_in.points, stretched)
            .fold((0.0, 0.0), |sums, (distance, angle)| (sums.0 + (distance / size.length()).powi(2), sums.1 + angle));
        let count = stand_in.points.len().max(1) as f32;
        let may_stretch = asset.rules.scale == Some(Scaling::Stretch);
        let sides = own_size / own_size.max_element();
        let girth = geons_surface::statistics::sorted_sides(sides).y;
        let rod = sides.max(Vec3::splat(if asset.is_slender { girth } else { 0.0 }));
        let skew = sides.angle_between(wanted.normalize()).min(rod.angle_between(wanted.normalize()));
        let form = DISTANCE * (squares / count).sqrt() + SLANT * angles / count;
        let misfit = PROPORTIONS * skew * if may_stretch { STRETCHED } else { 1.0 }
            + form * if asset.is_slender { SLENDER } else { 1.0 }
            + ODD_HANDLE * f32::from(are_turned && has_handle != stand_in.has_handle);

        // The longest side is always covered, and a slender asset grows for no other.
        let farthest = if asset.is_slender { 0.0 } else { OVERHANG * ratios.min_element() };
        let coverable = ratios.to_array().into_iter().filter(|&ratio| ratio <= farthest);
        let uniform = coverable.fold(ratios[wanted.max_position()], f32::max);
        let covering = MARGIN * if may_stretch { ratios } else { Vec3::splat(uniform) };
        let [least, most] = asset.rules.limits().map(|limit| limit / stand_in.metres);
        let scale = covering.clamp(Vec3::splat(least), Vec3::splat(most));
        let off_size = (scale / covering).max(covering / scale).max_element();
        let units = asset.rules.unit.map_or(UNITS, |unit| [unit.metres() as f32; 4]);
        Self {
            object_from_own,
            scale,
            position: position(scale),
            misfit: misfit + off_size.ln(),
            is_in_size: off_size < OFF_SIZE,
            size_doubt: units.into_iter().map(|unit| (uniform * stand_in.metres / unit).ln().abs()).fold(1.0, f32::min),
        }
    }

    /// What speaks against this heading besides the shape, in the misfit's terms.
    fn misdirection(&self, asset: &Asset, stand_in: &StandIn) -> f32 {
        let away = |own: Vec3, wanted: Vec3| 1.0 - (self.object_from_own * own).dot(wanted);
        match asset.rules.front {
            Some(_) if stand_in.symmetry == Symmetry::None => 2.0 * away(asset.front, Vec3::X),
            Some(_) => 0.1 * away(asset.front, stand_in.to_sensor),
            None if asset.geometry == Geometry::Handled && stand_in.has_handle => 2.0 * away(Vec3::X, Vec3::X),
            None => 0.03 * away(asset.front, stand_in.to_sensor),
        }
    }

    /// In the scan, raised or lowered to stand where the object stands.
    pub fn posed<Look>(&self, asset: &Asset, stand_in: &StandIn, look: Look) -> Posed<Look> {
        let (rotation, offset) = (stand_in.rotation * self.object_from_own, stand_in.rotation * self.position);
        let own_up = rotation.inverse() * stand_in.up * self.scale;
        let lowest = asset.corners.iter().map(|position| position.dot(own_up)).fold(f32::INFINITY, f32::min);
        let sunk = -stand_in.depth - lowest - offset.dot(stand_in.up);
        Posed {
            look,
            scale: self.scale,
            rotation: rotation.normalize(),
            position: stand_in.center + offset + stand_in.up * sunk,
        }
    }
}

/// The middle and the sides of a box about zero, without the handle along +X if there is one.
fn body(size: Vec3, has_handle: bool) -> (Vec3, Vec3) {
    let width = if has_handle { size.x.min(size.z) } else { size.x };
    (Vec3::X * (width - size.x) / 2.0, size.with_x(width))
}

/// The RMS distance from the object's points to the placed asset.
pub(crate) fn fit_error(asset: &Asset, stand_in: &StandIn, scan_from_own: Affine3A) -> f32 {
    let object_from_own = stand_in.scan_from_object().inverse() * scan_from_own;
    let squares: f32 = asset.skin.gaps(&stand_in.points, object_from_own).map(|(distance, _)| distance.powi(2)).sum();
    (squares / stand_in.points.len().max(1) as f32).sqrt()
}

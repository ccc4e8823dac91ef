//! How one asset sits on one object, and how unlike the two are.

use std::f32::consts::FRAC_PI_2;

use geons_detect::Symmetry;
use geons_detect::object_frame::Geometry;
use glam::{Affine3A, Quat, Vec3};

use crate::asset::{Asset, OTHER_WAY};
use crate::axes::from_y;
use crate::placement::Posed;
use crate::rules::Scaling;
use crate::scaling::allowed;
use crate::stand_in::StandIn;

// The misfit's weights: of the angle between the two boxes' diagonals; of the RMS distance, over that diagonal, from
// the object's points to the asset stretched onto its box; and of the mean angle between their surfaces.
const PROPORTIONS: f32 = 1.6;
const DISTANCE: f32 = 2.5;
const SLANT: f32 = 0.8;
/// The share of the proportions' weight that is left where an asset may be stretched modestly, and at will.
const STRETCHED: [f32; 2] = [0.7, 0.35];
/// The same of the other two weights, for a slender asset: the hand feels a rod's length and girth, not its section.
const SLENDER: f32 = 0.5;
/// What a handle adds where the other has none.
const ODD_HANDLE: f32 = 0.1;
/// What it adds where one is furniture, and the other does not look so.
const ODD_KIND: f32 = 0.15;
/// A small asset is this much larger than its object, so that the sensor's noise does not show through.
const MARGIN: f32 = 1.04;
/// In metres: how far a seat or a top may lie from the real one.
const LEVEL: f32 = 0.04;
/// Furniture whose own size is known is scaled by no more than this factor, or it would be a doll's or a giant's.
const LIFE_SIZE: f32 = 4.0;
/// The metres that 1 in an asset's file commonly stands for.
const UNITS: [f32; 4] = [1.0, 0.0254, 0.01, 0.001];

#[derive(Clone, Copy, Debug)]
pub(crate) struct AssetFit {
    /// It takes axes to axes.
    pub object_from_own: Quat,
    /// Along the asset's own axes.
    pub scale: Vec3,
    /// Of the asset's zero, in the object's frame.
    pub position: Vec3,
    pub misfit: f32,
    /// Why it must stay off the object, whatever its shape.
    pub refusal: Option<Refusal>,
    /// From 0 if it has the object's size in its own unit, or in some common one if that is unknown, to 1.
    pub size_doubt: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Refusal {
    /// A side would differ from the object's by this share.
    OffSize(f32),
    /// It would be scaled by this factor, though it is furniture of a known size.
    NotLifeSize(f32),
    /// It would enter a wall, or another object or its asset.
    NoRoom,
}

impl AssetFit {
    /// Of each way up and each quarter turn. `has_room` is asked of its pose in the scan.
    pub fn best(asset: &Asset, stand_in: &StandIn, has_room: impl Fn(Affine3A) -> bool) -> Option<Self> {
        // Furniture is never tipped.
        let own_ups = asset.ups.iter().take(if stand_in.level.is_some() { 1 } else { usize::MAX });
        let ways = own_ups.flat_map(|&own| stand_in.ups().map(move |up| (own, up)));
        let fits = ways.flat_map(|((own_up, cost), up)| {
            (0..4).map(move |quarters| {
                let turn = from_y(up) * Quat::from_rotation_y(FRAC_PI_2 * quarters as f32) * from_y(own_up).inverse();
                let fit = Self::new(asset, stand_in, turn);
                Self { misfit: fit.misfit + cost + OTHER_WAY * f32::from(up != Vec3::Y), ..fit }
            })
        });
        let fits = fits.filter(|fit| fit.misfit.is_finite() && fit.scale.is_finite() && fit.is_facing(asset, stand_in));
        let cost =
            |fit: &Self| fit.misfit + fit.misdirection(asset, stand_in) + 10.0 * f32::from(fit.refusal.is_some());
        let best = fits.min_by(|a, b| cost(a).total_cmp(&cost(b)))?;
        let is_clear = |fit: &Self| has_room(fit.scan_from_own(asset, stand_in));
        if best.refusal.is_some() || is_clear(&best) {
            return Some(best);
        }
        let shrunk = Some(best.shrunk(asset, stand_in)).filter(|fit| fit.refusal.is_none() && is_clear(fit));
        Some(shrunk.unwrap_or(Self { refusal: Some(Refusal::NoRoom), ..best }))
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
        let rigidity = match asset.rules.scale.unwrap_or_default() {
            Scaling::None | Scaling::Uniform => 1.0,
            Scaling::Modest => STRETCHED[0],
            Scaling::Stretch => STRETCHED[1],
        };
        let sides = own_size / own_size.max_element();
        let girth = geons_surface::statistics::sorted_sides(sides).y;
        let rod = sides.max(Vec3::splat(if asset.is_slender { girth } else { 0.0 }));
        let skew = sides.angle_between(wanted.normalize()).min(rod.angle_between(wanted.normalize()));
        let form = DISTANCE * (squares / count).sqrt() + SLANT * angles / count;
        let misfit = PROPORTIONS * skew * rigidity
            + form * if asset.is_slender { SLENDER } else { 1.0 }
            + ODD_HANDLE * f32::from(are_turned && has_handle != stand_in.has_handle);

        let is_furniture = stand_in.level.is_some();
        let (mut covering, mut fixed) = (MARGIN * ratios, asset.is_slender.then(|| own_size.max_position()));
        if let Some(level) = stand_in.level {
            // Seat on seat and top on top. Within that, it is as tall as the object.
            let up = (object_from_own.inverse() * Vec3::Y).abs().max_position();
            let [low, high] = [-LEVEL, LEVEL]
                .map(|slack| (level * size.y + slack / stand_in.metres) / (asset.profile.level * own_size[up]));
            (covering, fixed) = (ratios, Some(up));
            covering[up] = ratios[up].clamp(low, high);
        }
        let [least, most] = asset.rules.limits().map(|limit| limit / stand_in.metres);
        let mut free = allowed(asset, covering, fixed, is_furniture);
        // The box that users are given may be smaller than what was seen, or a little tilted.
        let largest = stand_in.reported.1 * (1.0 + 0.85 * asset.rules.tolerance());
        for _ in 0..if is_furniture { 0 } else { 3 } {
            let room = (largest / reported_size(asset, stand_in, object_from_own, free)).min(Vec3::ONE);
            covering *= (object_from_own.inverse() * room).abs();
            free = allowed(asset, covering, fixed, is_furniture);
        }
        let scale = free.clamp(Vec3::splat(least), Vec3::splat(most));
        let factor = geometric_mean(scale) * stand_in.metres;
        let doubt = |unit: f32| (factor / unit).ln().abs();
        let fit = Self {
            object_from_own,
            scale,
            position: position(scale),
            misfit: misfit
                + (scale / free).max(free / scale).max_element().ln()
                + ODD_KIND * f32::from(is_furniture != asset.profile.is_furniture),
            refusal: None,
            size_doubt: asset
                .unit
                .map_or(0.1 * UNITS.into_iter().map(doubt).fold(1.0, f32::min), |unit| (doubt(unit) / 3.0).min(1.0)),
        };
        fit.judged(asset, stand_in)
    }

    /// With the refusal that its size earns, if any.
    fn judged(self, asset: &Asset, stand_in: &StandIn) -> Self {
        let size = reported_size(asset, stand_in, self.object_from_own, self.scale);
        let off = (size / stand_in.reported.1 - 1.0).abs().max_element();
        // Limits in its rules are the user's own word on its size.
        let has_life_size = asset.profile.is_furniture && asset.rules.min_scale.or(asset.rules.max_scale).is_none();
        let factor = asset
            .unit
            .filter(|_| has_life_size)
            .map_or(1.0, |unit| geometric_mean(self.scale) * stand_in.metres / unit);
        let refusal = if factor.max(factor.recip()) > LIFE_SIZE {
            Some(Refusal::NotLifeSize(factor))
        } else {
            (off > asset.rules.tolerance()).then_some(Refusal::OffSize(off))
        };
        Self { refusal, ..self }
    }

    /// Narrow enough to stay in its object's box, as far as its rules allow.
    fn shrunk(self, asset: &Asset, stand_in: &StandIn) -> Self {
        let most = (self.object_from_own.inverse() * stand_in.size).abs() / asset.size;
        let mut wanted = self.scale.min(most);
        let up = stand_in.level.map(|_| (self.object_from_own.inverse() * Vec3::Y).abs().max_position());
        up.into_iter().for_each(|up| wanted[up] = self.scale[up]);
        let [least, most] = asset.rules.limits().map(|limit| Vec3::splat(limit / stand_in.metres));
        let scale =
            allowed(asset, wanted, up.or(Some((wanted / self.scale).min_position())), up.is_some()).clamp(least, most);
        Self { scale, ..self }.judged(asset, stand_in)
    }

    /// False if it is furniture with a front, on furniture that faces another way.
    fn is_facing(&self, asset: &Asset, stand_in: &StandIn) -> bool {
        let both_face = asset.is_front_known && stand_in.level.is_some() && stand_in.symmetry == Symmetry::None;
        let front = self.object_from_own * asset.front;
        !both_face || front.x > 0.7 || front.y.abs() > 0.7
    }

    /// What speaks against this heading besides the shape, in the misfit's terms.
    fn misdirection(&self, asset: &Asset, stand_in: &StandIn) -> f32 {
        let away = |own: Vec3, wanted: Vec3| 1.0 - (self.object_from_own * own).dot(wanted);
        match asset.is_front_known {
            true if stand_in.symmetry == Symmetry::None => 2.0 * away(asset.front, Vec3::X),
            true => 0.1 * away(asset.front, stand_in.to_sensor),
            false if asset.geometry == Geometry::Handled && stand_in.has_handle => 2.0 * away(Vec3::X, Vec3::X),
            false => 0.03 * away(asset.front, stand_in.to_sensor),
        }
    }

    pub fn scan_from_own(&self, asset: &Asset, stand_in: &StandIn) -> Affine3A {
        self.posed_on(asset.hull.corners(Affine3A::IDENTITY), stand_in, ()).scan_from_own()
    }

    /// In the scan, raised or lowered to stand where the object stands.
    pub fn posed<Look>(&self, asset: &Asset, stand_in: &StandIn, look: Look) -> Posed<Look> {
        self.posed_on(asset.corners.iter().copied(), stand_in, look)
    }

    /// The same, by these of its `corners`.
    fn posed_on<Look>(&self, corners: impl Iterator<Item = Vec3>, stand_in: &StandIn, look: Look) -> Posed<Look> {
        let (rotation, offset) = (stand_in.rotation * self.object_from_own, stand_in.rotation * self.position);
        let own_up = rotation.inverse() * stand_in.up * self.scale;
        let lowest = corners.map(|position| position.dot(own_up)).fold(f32::INFINITY, f32::min);
        let sunk = -stand_in.depth - lowest - offset.dot(stand_in.up);
        Posed {
            look,
            scale: self.scale,
            rotation: rotation.normalize(),
            position: stand_in.center + offset + stand_in.up * sunk,
        }
    }
}

/// The asset's sides along the axes of the box that users are given.
fn reported_size(asset: &Asset, stand_in: &StandIn, object_from_own: Quat, scale: Vec3) -> Vec3 {
    let rotation = stand_in.reported.0.inverse() * stand_in.rotation * object_from_own;
    asset.hull.size_in(Affine3A::from_scale_rotation_translation(scale, rotation, Vec3::ZERO))
}

fn geometric_mean(factors: Vec3) -> f32 {
    factors.map(f32::cbrt).element_product()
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

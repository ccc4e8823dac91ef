//! Placing, from its options to its result.

use geons_detect::object_frame::rotation_from_axes;
use geons_detect::{FindOptions, Objects};
use geons_error::Result;
use geons_scan::BadOption;
use geons_surface::Control;
use glam::{DAffine3, DMat4, Vec3};
use rayon::prelude::*;
use serde::Serialize;

use crate::asset::Asset;
use crate::fit::{AssetFit, fit_error};
use crate::pairing::{Offers, Unplaced, choose};
use crate::placement::{Placement, Posed};
use crate::stand_in::StandIn;

/// Settings of placing.
#[derive(Clone, Debug, PartialEq)]
pub struct PlaceOptions {
    /// Of the search for real objects, which by default reports unknown ones too.
    pub find: FindOptions,
    /// An asset of no category stays off an object that it [misfits](Placement::misfit) by more than this.
    pub max_misfit: f32,
}

impl Default for PlaceOptions {
    fn default() -> Self {
        Self { find: FindOptions { unknown: true, ..FindOptions::default() }, max_misfit: 1.0 }
    }
}

impl PlaceOptions {
    /// An error that names the first option whose value is not allowed.
    pub fn check(&self) -> std::result::Result<(), BadOption> {
        BadOption::unless_positive("max_misfit", Some(self.max_misfit)).and(self.find.check())
    }
}

/// A scene with its virtual objects.
#[derive(Clone, Debug, Serialize)]
#[serde(bound = "")]
pub struct Placements<Look> {
    /// In the order of their objects.
    pub placements: Vec<Placement>,
    /// The assets that are on no object.
    pub unplaced: Vec<Unplaced>,
    /// What was left out of the assets, such as a texture that is missing.
    pub notes: Vec<String>,
    /// Rigid: from the scan's frame to that of the GLB file, which has +Y up.
    #[serde(serialize_with = "geons_detect::rows")]
    pub glb_from_scene: DMat4,
    /// The real objects.
    #[serde(flatten)]
    pub found: Objects,
    /// One for each placement.
    #[serde(skip)]
    pub posed: Vec<Posed<Look>>,
}

/// Puts `assets` on the objects that have been `found`. Each comes with its look: whatever the caller draws it by.
pub fn place<'a, Look: Clone + Sync>(
    assets: &'a [(Asset, Look)],
    found: Objects,
    options: &PlaceOptions,
    control: &Control,
) -> Result<Placements<Look>> {
    options.check()?;
    let (stand_ins, origin) = (StandIn::all(&found), found.scene.surface.origin);
    let offers = |(asset, _): &'a (Asset, Look)| {
        control.report("fitting assets", 0, 1).map(|()| Offers::new(asset, &found, &stand_ins))
    };
    let offers: Vec<Offers> = assets.par_iter().map(offers).collect::<Result<_, _>>()?;
    let chosen = choose(&offers, stand_ins.len(), options.max_misfit);

    let pairs =
        chosen.iter().enumerate().filter_map(|(object, &asset)| Some((object, &offers[asset?], &assets[asset?].1)));
    let placed = pairs.filter_map(|(object, Offers { asset, fits, .. }, look)| {
        let (fit, stand_in): (&AssetFit, _) = (fits[object].as_ref()?, &stand_ins[object]);
        let posed = fit.posed(asset, stand_in, look.clone());
        let scene_from_own = DAffine3::from_translation(origin) * posed.scan_from_own().as_daffine3();
        let placement = Placement {
            asset: asset.name.clone(),
            object,
            category: found.objects[object].category.clone(),
            scene_from_asset: (scene_from_own * asset.own_from_file).into(),
            size: (fit.object_from_own * (asset.size * fit.scale)).abs(),
            misfit: fit.misfit,
            fit_error: fit_error(asset, stand_in, posed.scan_from_own()),
        };
        Some((placement, posed))
    });
    let (placements, posed): (Vec<Placement>, _) = placed.unzip();
    let left = offers.iter().enumerate().filter(|(asset, _)| !chosen.contains(&Some(*asset)));
    let unplaced = left.map(|(_, offers)| offers.explain(&found, &placements, options.max_misfit)).collect();

    let up = found.up.or(stand_ins.first().map(|first| first.up)).unwrap_or(Vec3::Y);
    let glb_from_scene = DMat4::from_quat(rotation_from_axes(Vec3::X, up).as_dquat().normalize().inverse())
        * DMat4::from_translation(-origin);
    Ok(Placements { placements, unplaced, notes: Vec::new(), glb_from_scene, found, posed })
}

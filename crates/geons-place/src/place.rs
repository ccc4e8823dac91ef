//! Placing, from its options to its result.

use geons_detect::object_frame::rotation_from_axes;
use geons_detect::{FindOptions, Objects};
use geons_error::Result;
use geons_scan::BadOption;
use geons_surface::Control;
use glam::{Affine3A, DAffine3, DMat4, Vec3};
use rayon::prelude::*;
use serde::Serialize;

use crate::asset::Asset;
use crate::clearance::Surroundings;
use crate::fit::{AssetFit, fit_error};
use crate::free_patch::{Obstacles, free_patch};
use crate::pairing::{Offers, Unplaced, choose_apart};
use crate::placement::{FreePlacement, Placement, Posed};
use crate::stand_in::StandIn;

/// Of one asset, on free patches.
const MOST_FREE_COPIES: usize = 100;

/// Settings of placing.
#[derive(Clone, Debug, PartialEq)]
pub struct PlaceOptions {
    /// Of the search for real objects, which by default reports unknown ones too.
    pub find: FindOptions,
    /// An asset of no category stays off an object that it [misfits](Placement::misfit) by more than this.
    pub max_misfit: f32,
    /// Whether a GLB file is to carry the real surfaces, to hide what is behind them.
    pub occluders: bool,
    /// Whether it is to carry the real objects' boxes, for physics.
    pub colliders: bool,
}

impl Default for PlaceOptions {
    fn default() -> Self {
        Self {
            find: FindOptions { unknown: true, ..FindOptions::default() },
            max_misfit: 1.0,
            occluders: false,
            colliders: false,
        }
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
    /// The assets that are on free patches of surfaces.
    pub on_surfaces: Vec<FreePlacement>,
    /// The assets that are on neither.
    pub unplaced: Vec<Unplaced>,
    /// What was left out of the assets, such as a texture that is missing.
    pub notes: Vec<String>,
    /// Rigid: from the scan's frame to that of the GLB file, which has +Y up.
    #[serde(serialize_with = "geons_detect::rows")]
    pub glb_from_scene: DMat4,
    /// The real objects.
    #[serde(flatten)]
    pub found: Objects,
    /// One for each of `placements`, and then for each of `on_surfaces`.
    #[serde(skip)]
    pub posed: Vec<Posed<Look>>,
    /// What it was made with.
    #[serde(skip)]
    pub options: PlaceOptions,
}

/// Puts `assets` on the objects that have been `found`. Each comes with its look: whatever the caller draws it by.
pub fn place<Look: Clone + Sync>(
    assets: &[(Asset, Look)],
    found: Objects,
    options: &PlaceOptions,
    control: &Control,
) -> Result<Placements<Look>> {
    options.check()?;
    let (stand_ins, origin) = (StandIn::all(&found), found.scene.surface.origin);
    let surroundings = Surroundings::new(&found, &stand_ins);
    let offers = assets.par_iter().map(|(asset, _)| {
        control
            .report("fitting assets", 0, 1)
            .map(|()| Offers::new(asset, &found.categories, &stand_ins, &surroundings))
    });
    let mut offers: Vec<Offers> = offers.collect::<Result<_, _>>()?;
    let chosen = choose_apart(&mut offers, stand_ins.len(), options.max_misfit);

    let scene_from_asset = |asset: &Asset, posed: &Posed<Look>| {
        (DAffine3::from_translation(origin) * posed.scan_from_own().as_daffine3() * asset.own_from_file).into()
    };
    let pairs =
        chosen.iter().enumerate().filter_map(|(object, &asset)| Some((object, &offers[asset?], &assets[asset?].1)));
    let placed = pairs.filter_map(|(object, Offers { asset, fits, .. }, look)| {
        let (fit, stand_in): (&AssetFit, _) = (fits[object].as_ref()?, &stand_ins[object]);
        let posed = fit.posed(asset, stand_in, look.clone());
        let placement = Placement {
            asset: asset.name.clone(),
            object,
            category: found.objects[object].category.clone(),
            scene_from_asset: scene_from_asset(asset, &posed),
            size: (fit.object_from_own * (asset.size * fit.scale)).abs(),
            misfit: fit.misfit,
            fit_error: fit_error(asset, stand_in, posed.scan_from_own()),
        };
        Some((placement, posed))
    });
    let (placements, mut posed): (Vec<Placement>, Vec<_>) = placed.unzip();

    let cube = |asset: &Asset, posed: &Posed<Look>| posed.scan_from_own() * Affine3A::from_scale(asset.size);
    let mut obstacles: Obstacles =
        stand_ins.iter().map(|own| own.scan_from_object() * Affine3A::from_scale(own.size)).collect();
    obstacles.extend(chosen.iter().flatten().zip(&posed).map(|(&asset, posed)| cube(&assets[asset].0, posed)));
    let mut left: Vec<usize> = (0..assets.len()).filter(|&asset| !chosen.contains(&Some(asset))).collect();
    left.sort_by_key(|&asset| std::cmp::Reverse(assets[asset].0.rules.priority.unwrap_or(0)));
    let (mut on_surfaces, mut unplaced) = (Vec::new(), Vec::new());
    for index in left {
        let ((asset, look), before) = (&assets[index], on_surfaces.len());
        for _ in 0..asset.rules.count.unwrap_or(1).min(MOST_FREE_COPIES) {
            control.report("finding free patches", 0, 1)?;
            let Some((surface, own, obstacle)) =
                asset.rules.on.and_then(|on| free_patch(asset, on, &found, &obstacles, look.clone()))
            else {
                break;
            };
            on_surfaces.push(FreePlacement {
                asset: asset.name.clone(),
                surface,
                scene_from_asset: scene_from_asset(asset, &own),
            });
            obstacles.push(obstacle);
            posed.push(own);
        }
        unplaced.extend(
            (on_surfaces.len() == before).then(|| offers[index].explain(&found, &placements, options.max_misfit)),
        );
    }

    let up = found.up.or(stand_ins.first().map(|first| first.up)).unwrap_or(Vec3::Y);
    let glb_from_scene = DMat4::from_quat(rotation_from_axes(Vec3::X, up).as_dquat().normalize().inverse())
        * DMat4::from_translation(-origin);
    Ok(Placements {
        placements,
        on_surfaces,
        unplaced,
        notes: Vec::new(),
        glb_from_scene,
        found,
        posed,
        options: options.clone(),
    })
}

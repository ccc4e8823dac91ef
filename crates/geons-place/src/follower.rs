//! Assets that follow tracked objects.

use std::collections::BTreeMap;
use std::ops::Deref;

use geons_detect::{Detector, TrackedObject, Tracker};
use glam::{DMat4, DVec3, Vec3};
use rayon::prelude::*;
use serde::{Serialize, Serializer};

use crate::asset::Asset;
use crate::clearance::Surroundings;
use crate::pairing::{Offers, choose};
use crate::stand_in::StandIn;

/// A tracked object, with the asset that is on it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DressedObject {
    /// As the tracker gave it.
    #[serde(flatten)]
    pub tracked: TrackedObject,
    /// The asset's path under the folder of assets; `None` if none suits it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub asset: Option<String>,
    /// Carries the asset file's own coordinates into the frame of the results, scale included.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "rows")]
    pub scene_from_asset: Option<DMat4>,
}

fn rows<S: Serializer>(matrix: &Option<DMat4>, serializer: S) -> Result<S::Ok, S::Error> {
    geons_detect::rows(&matrix.unwrap_or_default(), serializer)
}

/// Gives each of a tracker's objects an asset when it appears. It keeps that while it is lost, and for as long as the
/// asset suits what it is taken to be.
#[derive(Clone, Debug, Default)]
pub struct Follower {
    assets: Vec<Asset>,
    max_misfit: f32,
    /// By the object's id.
    outfits: BTreeMap<u64, Outfit>,
}

#[derive(Clone, Debug)]
struct Outfit {
    /// The category and the size that it was chosen for.
    made_for: (Option<String>, Vec3),
    /// The asset's index, and `object_from_asset`.
    worn: Option<(usize, DMat4)>,
}

impl Follower {
    /// `max_misfit` is as in [`PlaceOptions`](crate::PlaceOptions).
    pub fn new(assets: Vec<Asset>, max_misfit: f32) -> Self {
        Self { assets, max_misfit, outfits: BTreeMap::new() }
    }

    /// `objects`, which `tracker` has just given, with their assets.
    pub fn dress<M: Deref<Target: AsRef<Detector>>>(
        &mut self,
        tracker: &Tracker<M>,
        objects: Vec<TrackedObject>,
    ) -> Vec<DressedObject> {
        let made_for = |own: &TrackedObject| (own.object.category.clone(), own.object.size);
        self.outfits.retain(|id, _| objects.iter().any(|own| own.id == *id));
        let changed = objects
            .iter()
            .filter(|own| self.outfits.get(&own.id).is_none_or(|outfit| outfit.made_for != made_for(own)));
        // An object's own +Y is its up, so that its asset turns with it.
        let (changed, stand_ins): (Vec<&TrackedObject>, Vec<StandIn>) = changed
            .filter(|_| !self.assets.is_empty())
            .filter_map(|own| {
                tracker
                    .sighting(own.id)
                    .map(|(object, seen)| (own, StandIn::new(&object, &seen, DVec3::ZERO, None, 1.0)))
            })
            .unzip();
        if !changed.is_empty() {
            let before: Vec<Option<usize>> =
                changed.iter().map(|own| Some(self.outfits.remove(&own.id)?.worn?.0)).collect();
            for (own, worn) in changed.iter().zip(self.chosen(tracker.detector().categories(), &stand_ins, &before)) {
                self.outfits.insert(own.id, Outfit { made_for: made_for(own), worn });
            }
        }
        let dressed = |tracked: TrackedObject| {
            let worn = self.outfits.get(&tracked.id).and_then(|outfit| outfit.worn);
            let scene_from_asset = worn.map(|worn| tracked.object.scene_from_object * worn.1);
            DressedObject { asset: worn.map(|worn| self.assets[worn.0].name.clone()), scene_from_asset, tracked }
        };
        objects.into_iter().map(dressed).collect()
    }

    /// For each of `stand_ins`: the asset that it had `before` if that still suits it, or else one that is free.
    fn chosen(
        &self,
        categories: &[String],
        stand_ins: &[StandIn],
        before: &[Option<usize>],
    ) -> Vec<Option<(usize, DMat4)>> {
        let offers =
            self.assets.par_iter().map(|asset| Offers::new(asset, categories, stand_ins, &Surroundings::default()));
        let mut offers: Vec<Offers> = offers.collect();
        let worn = |offers: &[Offers], index: usize, object: usize| {
            let (Offers { asset, fits, .. }, stand_in) = (&offers[index], &stand_ins[object]);
            Some((
                index,
                (fits[object]?.posed(asset, stand_in, ()).scan_from_own().as_daffine3() * asset.own_from_file).into(),
            ))
        };
        let still_suits = |(object, asset): (usize, &Option<usize>)| {
            offers[(*asset)?].merit(object, self.max_misfit).and(worn(&offers, (*asset)?, object))
        };
        let kept: Vec<Option<(usize, DMat4)>> = before.iter().enumerate().map(still_suits).collect();
        for (index, _) in self.outfits.values().map(|outfit| &outfit.worn).chain(&kept).flatten() {
            offers[*index].count = offers[*index].count.saturating_sub(1);
        }
        for object in (0..kept.len()).filter(|&object| kept[object].is_some()) {
            offers.iter_mut().for_each(|offers| offers.fits[object] = None);
        }
        let chosen = choose(&offers, stand_ins.len(), self.max_misfit).into_iter().enumerate();
        chosen.map(|(object, asset)| kept[object].or_else(|| worn(&offers, asset?, object))).collect()
    }
}

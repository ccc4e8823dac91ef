//! Which asset goes on which object, and why the others go on none.

use geons_detect::Objects;
use glam::Affine3A;
use serde::Serialize;

use crate::asset::Asset;
use crate::assignment::best_assignment;
use crate::clearance::{Surroundings, clash};
use crate::fit::{AssetFit, Refusal};
use crate::placement::Placement;
use crate::stand_in::StandIn;

/// What each further copy of an asset keeps of the last one's merit, so that like assets take turns.
const REPEAT: f64 = 0.7;
/// The share of its merit that an asset loses on an object that is far from its own size.
const OWN_SIZE: f32 = 0.2;

/// The factor on the misfit on furniture, if a word in the asset's name is another category, and if it is that one. A scan
/// shows little of what tells a table from a bed.
const NAMED: [f32; 2] = [1.6, 0.65];

/// An asset that is on no object.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Unplaced {
    /// Its path under the folder of assets.
    pub asset: String,
    /// For programs.
    pub reason: Reason,
    /// The same for people, with what came closest.
    pub why: String,
    /// Of the objects that it may go on, the one that it fits best.
    pub closest: Option<Closest>,
}

/// Why an asset is on no object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// No object was found, or none of its category.
    NoObject,
    /// It is too unlike every object.
    Shape,
    /// It may not be scaled or stretched to any object's size.
    Size,
    /// It would enter a wall, or another object or its asset.
    NoRoom,
    /// The objects that it suits went to other assets.
    Taken,
}

/// An object that an asset nearly went on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Closest {
    /// An index into the objects that were found.
    pub object: usize,
    /// As a [placement's](Placement::misfit).
    pub misfit: f32,
}

/// How one asset fits each object that it may go on.
pub(crate) struct Offers<'a> {
    pub asset: &'a Asset,
    pub fits: Vec<Option<AssetFit>>,
    /// How many more objects it may go on.
    pub count: usize,
    category: Option<String>,
    stand_ins: &'a [StandIn],
}

impl<'a> Offers<'a> {
    /// `categories` are the model's.
    pub fn new(asset: &'a Asset, categories: &[String], stand_ins: &'a [StandIn], surroundings: &Surroundings) -> Self {
        let folder = asset.name.split_once('/').map(|(folder, _)| folder);
        let named = |is_same: &dyn Fn(&str, &str) -> bool| {
            categories.iter().find(|category| folder.is_some_and(|folder| is_same(folder, category))).cloned()
        };
        let category = named(&|a, b| a == b).or_else(|| named(&|a, b| a.to_lowercase() == b.to_lowercase()));
        let stem = asset.name.rsplit('/').next().unwrap_or_default().to_lowercase();
        let words: Vec<&str> = stem.split(|letter: char| !letter.is_alphabetic()).collect();
        let hints: Vec<&String> =
            categories.iter().filter(|name| words.contains(&name.to_lowercase().as_str())).collect();
        let fits = stand_ins.iter().map(|stand_in| {
            (category.is_none() || category == stand_in.category).then_some(())?;
            let fit = AssetFit::best(asset, stand_in, |pose| surroundings.have_room(asset, pose, stand_in))?;
            let named = stand_in.category.as_ref().filter(|_| stand_in.level.is_some() && !hints.is_empty());
            Some(AssetFit {
                misfit: fit.misfit * named.map_or(1.0, |name| NAMED[usize::from(hints.contains(&name))]),
                ..fit
            })
        });
        let count = asset.rules.count.unwrap_or(if category.is_some() { usize::MAX } else { 1 });
        Self { asset, fits: fits.collect(), count, category, stand_ins }
    }

    /// Between 0 and 2; `None` if the asset must stay off the object. A category is the user's word that they suit.
    pub fn merit(&self, object: usize, max_misfit: f32) -> Option<f64> {
        let fit = self.fits[object].as_ref().filter(|fit| fit.refusal.is_none())?;
        let merit = match self.category {
            Some(_) => 1.0 + 1.0 / (1.0 + fit.misfit),
            None if fit.misfit <= max_misfit => 1.01 - fit.misfit / max_misfit.max(f32::MIN_POSITIVE),
            None => return None,
        };
        // An asset is better spent on an object that is surely there.
        Some(f64::from(merit * (1.0 - OWN_SIZE * fit.size_doubt) * self.stand_ins[object].probability.midpoint(1.0)))
    }

    fn copies(&self) -> usize {
        self.count.min(self.fits.iter().flatten().count())
    }

    pub fn explain(&self, found: &Objects, placements: &[Placement], max_misfit: f32) -> Unplaced {
        let fits = self.fits.iter().enumerate().filter_map(|(object, fit)| Some((object, fit.as_ref()?)));
        let is_refused = |object: usize| self.merit(object, max_misfit).is_none();
        let closest = fits.min_by(|a, b| is_refused(a.0).cmp(&is_refused(b.0)).then(a.1.misfit.total_cmp(&b.1.misfit)));
        let (reason, mut why) = match closest {
            None => (Reason::NoObject, format!("no {} was found", self.category.as_deref().unwrap_or("object"))),
            Some((object, fit)) => {
                let name = format!("{} {object} (misfit {:.2})", found.objects[object].name(), fit.misfit);
                let rival = placements.iter().find(|placed| placed.object == object).filter(|_| !is_refused(object));
                let is_alike = self.category.is_some() || fit.misfit <= max_misfit;
                match (rival, fit.refusal.filter(|_| is_alike)) {
                    (Some(rival), _) => (Reason::Taken, format!("{name} suits it best, but has {}", rival.asset)),
                    (_, None) => (Reason::Shape, format!("no object has its shape; the closest is {name}")),
                    (_, Some(Refusal::OffSize(off))) => {
                        (Reason::Size, format!("on the closest, {name}, a side would be {:.0} % off", 100.0 * off))
                    }
                    (_, Some(Refusal::NotLifeSize(factor))) => (
                        Reason::Size,
                        format!("it is furniture, and on the closest, {name}, it would be {factor:.2} times its size"),
                    ),
                    (_, Some(Refusal::NoRoom)) => {
                        (Reason::NoRoom, format!("on the closest, {name}, it would enter what stands beside that"))
                    }
                }
            }
        };
        why.extend(self.asset.rules.on.map(|_| "; and no surface has a free patch for it"));
        let closest = closest.map(|(object, fit)| Closest { object, misfit: fit.misfit });
        Unplaced { asset: self.asset.name.clone(), reason, why, closest }
    }
}

/// As [`choose`], but so that no two assets stand in each other. The likelier object, which is first, keeps its asset.
pub(crate) fn choose_apart(offers: &mut [Offers], objects: usize, max_misfit: f32) -> Vec<Option<usize>> {
    fn posed<'a>(offers: &Offers<'a>, object: usize) -> Option<(&'a Asset, Affine3A)> {
        Some((offers.asset, offers.fits[object]?.scan_from_own(offers.asset, &offers.stand_ins[object])))
    }
    loop {
        let (chosen, mut kept, mut is_clear) = (choose(offers, objects, max_misfit), Vec::new(), true);
        for (object, asset) in chosen.iter().enumerate() {
            let clashes = |own| kept.iter().any(|&other| clash(own, other));
            match asset.and_then(|asset| posed(&offers[asset], object)) {
                Some(own) if clashes(own) => {
                    // All that would clash there are refused at once, so that few rounds are needed.
                    for offers in offers.iter_mut().filter(|offers| posed(offers, object).is_some_and(clashes)) {
                        offers.fits[object].iter_mut().for_each(|fit| _ = fit.refusal.get_or_insert(Refusal::NoRoom));
                    }
                    is_clear = false;
                }
                own => kept.extend(own),
            }
        }
        if is_clear {
            return chosen;
        }
    }
}

/// For each object, an index into `offers`: as many of a higher priority as can be placed, and then the most merit.
pub(crate) fn choose(offers: &[Offers], objects: usize, max_misfit: f32) -> Vec<Option<usize>> {
    let priority = |offers: &Offers| offers.asset.rules.priority.unwrap_or(0);
    let mut levels: Vec<i32> = offers.iter().map(priority).collect();
    levels.sort_unstable();
    levels.dedup();
    // A step in priority outweighs the merits of all the objects together.
    let bonus =
        |offers: &Offers| (levels.partition_point(|&level| level < priority(offers)) * (2 * objects + 1)) as f64;
    let copies = offers.iter().enumerate().flat_map(|(asset, offers)| {
        (0..offers.copies()).map(move |copy| (asset, REPEAT.powi(copy.min(20) as i32), bonus(offers)))
    });
    let copies: Vec<(usize, f64, f64)> = copies.collect();
    let merit = |object: usize, copy: usize| {
        let (asset, share, bonus) = copies[copy];
        Some(bonus + share * offers[asset].merit(object, max_misfit)?)
    };
    best_assignment(objects, copies.len(), merit).into_iter().map(|copy| Some(copies[copy?].0)).collect()
}

//! Learning a user's furniture: it is put into simulated rooms, and the networks that name are fitted to it.

use std::f32::consts::FRAC_PI_2;

use geons_detect::furniture::{FurnitureDetector, RoomNetworks};
use geons_detect::{Catalogue, Method};
use geons_error::Result;
use geons_scan::Furniture;
use geons_sim::interior::Furnishing;
use geons_surface::statistics::{median, spread};
use geons_surface::{Control, rms_radius};
use glam::Quat;

use super::rooms::LabelledRoom;
use super::standing::{best_stance, stances_of};
use crate::examples::Examples;
use crate::naming::fine_tuned;
use crate::options::TrainOptions;
use crate::progress::each;
use crate::samples::gather;
use crate::solid::Solid;
use crate::study::{Study, solids_of};
use crate::tune::{Tuning, classifier_of};

/// In metres: the RMS radius of a category's usual example, from a stool's to a large sofa's.
const RADII: std::ops::Range<f32> = 0.24..1.4;
/// Rooms that are simulated.
const ROOMS: usize = 140;
/// In metres: the detail that an example keeps in them.
const DETAIL: f32 = 0.03;
/// Points that an example keeps in the model.
const TEMPLATE_POINTS: usize = 800;

/// For each category, whether it is searched for as furniture. None is, in a model that has still larger things.
pub(crate) fn furniture_categories(examples: &Examples, method: Method) -> Vec<bool> {
    let usual = |category: usize| {
        median(examples.objects.iter().filter(|own| own.category == category).map(|own| rms_radius(&own.scan)))
    };
    let radii: Vec<f32> = (0..examples.categories.len()).map(|category| usual(category).unwrap_or(0.0)).collect();
    let has_rooms = method == Method::Standard && radii.iter().all(|&radius| radius < RADII.end);
    radii.iter().map(|radius| has_rooms && RADII.contains(radius)).collect()
}

/// If it `adapts`, the `networks` are fitted to `examples`; otherwise they know their categories already.
pub(crate) fn learn_furniture(
    examples: &Examples,
    mut networks: RoomNetworks,
    adapts: bool,
    options: &TrainOptions,
    control: &Control,
) -> Result<(FurnitureDetector, TrainOptions, Option<Tuning>)> {
    let (seed, method, voting) = (options.seed, options.method, networks.voting.unpacked());
    let solids = solids_of(examples, seed, control)?;
    let stances = each(control, "standing examples up", &solids, |solid| Ok(stances_of(&solid.whole, voting)))?;
    let stood = solids.into_iter().zip(&stances).zip(&examples.objects).map(|((solid, own), example)| {
        let category = stances.iter().zip(&examples.objects).filter(|other| other.1.category == example.category);
        let stance = best_stance(own, category.map(|other| other.0));
        let whole = stance.applied_to(solid.whole);
        let mesh = whole.mesh.simplified(DETAIL).turned(Quat::from_rotation_y(-FRAC_PI_2));
        (
            Furnishing { mesh: mesh.at(0.0, whole.frame.size.y / 2.0, 0.0), kind: stance.kind },
            Solid::standing(whole, solid.radius),
        )
    });
    let (furnishings, solids): (Vec<_>, Vec<_>) = stood.unzip();
    let Study { scale, mut templates, graphs, .. } = Study::of(examples, solids, method, seed, control)?;
    for template in &mut templates {
        template.spacing *= (template.points.len() as f32 / TEMPLATE_POINTS as f32).max(1.0).sqrt();
        template.points = spread(&template.points, TEMPLATE_POINTS).copied().collect();
    }

    if adapts {
        let contenders =
            each(control, "simulating rooms", &Vec::from_iter(0..options.scenes.unwrap_or(ROOMS)), |&index| {
                Ok(LabelledRoom::simulated(&furnishings, seed, index)
                    .map(|truth| truth.contenders(voting))
                    .unwrap_or_default())
            })?;
        let background = each(control, "studying background", &examples.background, |scan| {
            Ok(super::naming::background_contenders(scan, &networks))
        })?;
        let contenders: Vec<_> = contenders.into_iter().chain(background).flatten().collect();
        for network in &mut networks.naming {
            *network = fine_tuned(network, Furniture::NAMES.len(), examples, contenders.clone(), &[], seed, control)?;
        }
    }

    let (kernel, categories) = (method.hyperparameters(&options.settings)?.kernel(), examples.categories.clone());
    let (samples, _) = gather(kernel, graphs, Vec::new(), &mut templates, categories.len());
    let (classifier, options, tuning) = classifier_of(&samples, samples.len(), categories.len(), options, control)?;
    let catalogue = Catalogue { method, categories, scale, classifier, templates, seed };
    Ok((FurnitureDetector { catalogue, networks }, options, tuning))
}

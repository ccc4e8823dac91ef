//! What the network learns from: the contenders in synthetic scenes, each with what it truly is.

use geons_detect::appearance::CandidateFeatures;
use geons_detect::grouping::{Affinities, Group, Grouper};
use geons_detect::{Judge, Method, Shortlist};
use geons_error::Result;
use geons_learn::{Features, Network, Schedule, Target, TrainingCase};

use geons_surface::Control;
use geons_surface::statistics::spread;

use crate::cast::Role;
use crate::examples::Examples;
use crate::synthetic::SyntheticScene;

/// Between these overlaps with an object, as intersections over unions, a group goes from no object to a whole one.
const WHOLE: [f32; 2] = [0.38, 0.78];
/// A category may be a procedural kind if the shipped network takes this share of it for that.
const KIN_SHARE: f32 = 0.25;
/// How much a piece of the user's own background counts: it must outweigh hundreds of simulated objects.
const BACKGROUND_WEIGHT: f32 = 12.0;
/// Of the steps that fit the shipped network to the user's categories.
const FINE_TUNING: Schedule = Schedule { epochs: 12, rate: 0.0012, seed: 0 };
/// That is repeated until it has seen at least this many cases.
const FEWEST_CASES: usize = 40_000;

/// One contender.
#[derive(Clone)]
pub(crate) struct Contender {
    pub features: Vec<f32>,
    /// Of the object that it overlaps best.
    role: Role,
    /// From 0 to 1.
    wholeness: f32,
    weight: f32,
}

impl SyntheticScene {
    /// Those that the search would classify.
    pub fn contenders(&self, grouper: &Grouper) -> Vec<Contender> {
        let affinities = Affinities::new(&self.scene.graph, &grouper.links);
        let contender = |(group, objectness): (Group, f32)| {
            let (features, graph) = (affinities.features(&group), Method::Standard.graph_of(&self.scene.graph, &group));
            let (role, overlap) =
                self.best_match(&group).map_or((self.rest, 0.0), |(object, overlap, _)| (self.roles[object], overlap));
            let weight = features.area.sqrt().clamp(0.4, 1.3);
            Contender::new(
                CandidateFeatures::of(&self.scene, &group, features, objectness, &graph).to_vector(),
                role,
                overlap,
                weight,
            )
        };
        Shortlist::of(&affinities, &grouper.groups, affinities.proposals())
            .contenders
            .into_iter()
            .map(contender)
            .collect()
    }
}

impl Contender {
    /// `overlap` is its intersection over union with the object of this `role`.
    pub fn new(features: Vec<f32>, role: Role, overlap: f32, weight: f32) -> Self {
        Self { features, role, wholeness: ((overlap - WHOLE[0]) / (WHOLE[1] - WHOLE[0])).clamp(0.0, 1.0), weight }
    }

    /// For a network of so many `categories`. `classes_of` gives those that a whole object of each role may have.
    pub fn case(self, categories: usize, classes_of: impl Fn(Role) -> Vec<usize>) -> TrainingCase {
        let (unknown, no_object) = (categories, categories + 1);
        if self.role == Role::Background {
            let targets = vec![Target { classes: vec![unknown, no_object], share: 1.0 }];
            return TrainingCase { features: self.features, targets, weight: BACKGROUND_WEIGHT };
        }
        let whole = Target { classes: classes_of(self.role), share: self.wholeness };
        let targets = vec![whole, Target { classes: vec![no_object], share: 1.0 - self.wholeness }];
        TrainingCase { features: self.features, targets, weight: self.weight }
    }
}

/// A new network with these `hidden` layers, trained on `cases`.
pub(crate) fn learnt_afresh(
    cases: &[TrainingCase],
    hidden: &[usize],
    classes: usize,
    schedule: Schedule,
    control: &Control,
) -> Result<Network> {
    let some: Vec<&[f32]> = spread(cases, 20_000).map(|case| &case.features[..]).collect();
    trained(Network::new(&some, hidden, classes, schedule.seed + 2), cases, schedule, control)
}

fn trained(mut network: Network, cases: &[TrainingCase], schedule: Schedule, control: &Control) -> Result<Network> {
    let report = |epoch: usize| control.report("learning to name", epoch, schedule.epochs);
    network.train(cases, schedule, |epoch| report(epoch).is_ok())?;
    report(schedule.epochs)?;
    Ok(network)
}

/// The `shipped` network, fitted to the categories of `examples`. It knows the first `kinds` of the procedural
/// ones. `nearest_kinds` are each category's by the kernel.
pub(crate) fn fine_tuned(
    shipped: &Network,
    kinds: usize,
    examples: &Examples,
    contenders: Vec<Contender>,
    nearest_kinds: &[Vec<usize>],
    seed: u64,
    control: &Control,
) -> Result<Network> {
    let (categories, mut mixtures) =
        (examples.categories.len(), shipped_classes(shipped, kinds, examples, &contenders)?);
    // A procedural box is no distractor to someone who looks for boxes, whatever they call them; nor is it known to be
    // one of theirs. Its label leaves that open.
    let may_be = |category: usize, kind: usize| match kind < kinds {
        true => mixtures[category][kind] > KIN_SHARE,
        false => {
            mixtures[category][kinds] > KIN_SHARE && nearest_kinds.get(category).is_some_and(|own| own.contains(&kind))
        }
    };
    let classes_of = |role: Role| match role {
        Role::Example(example) => vec![examples.objects[example].category],
        Role::Kind(kind) => (0..categories).filter(|&category| may_be(category, kind)).chain([categories]).collect(),
        _ => vec![categories],
    };
    let cases: Vec<TrainingCase> = contenders.into_iter().map(|own| own.case(categories, classes_of)).collect();

    let shipped_count = kinds + Judge::OTHER_CLASSES;
    mixtures
        .extend((kinds..shipped_count).map(|own| (0..shipped_count).map(|class| f32::from(class == own)).collect()));

    let epochs = FINE_TUNING.epochs.max(FEWEST_CASES / cases.len().max(200));
    trained(shipped.with_classes(&mixtures), &cases, Schedule { epochs, seed, ..FINE_TUNING }, control)
}

/// For each category, the shares of it that the shipped network takes for each kind that it knows, and for none of
/// them.
fn shipped_classes(
    shipped: &Network,
    kinds: usize,
    examples: &Examples,
    contenders: &[Contender],
) -> Result<Vec<Vec<f32>>> {
    let mut sums = vec![[vec![0.0; kinds], vec![0.01]].concat(); examples.categories.len()];
    for contender in contenders.iter().filter(|contender| contender.wholeness > 0.9) {
        if let Role::Example(example) = contender.role {
            let own = sums[examples.objects[example].category].iter_mut();
            own.zip(shipped.probabilities(&contender.features)?).for_each(|(sum, probability)| *sum += probability);
        }
    }
    Ok(sums.iter().map(|own| own.iter().map(|sum| sum / own.iter().sum::<f32>()).collect()).collect())
}

//! Learning the [`Prior`] and the built-in model, from procedural shapes alone and from far more scenes than a user
//! would wait for. Each stage has new scenes, so that it learns from the errors that the one before makes on new ones.

use fastrand::Rng;
use geons_detect::grouping::{GroupFeatures, Grouper};
use geons_detect::scene::LinkFeatures;
use geons_detect::{Detector, Evidence, Judge, Method, PartDetector, Scale};
use geons_error::Result;
use geons_learn::sparse::PackedUNet;
use geons_learn::{BoostedTrees, Features, Network, Row, Schedule, TrainingCase};
use geons_sim::EVERYDAY;
use geons_surface::Control;

use rayon::prelude::*;

use crate::cast::{Cast, Role};
use crate::examples::{Examples, varied};
use crate::furniture::{learn_furniture, learn_networks, learn_votes, procedural_examples};
use crate::generator::SceneGenerator;
use crate::naming::learnt_afresh;
use crate::options::TrainOptions;
use crate::prior::{PartPrior, Prior};
use crate::progress::each;
use crate::study::{Study, solids_of};
use crate::synthetic::{SyntheticScene, boosted};
use crate::train::{Trained, learn};

/// Scenes for the grouping, for the network, and for the verifier.
const SCENES: [usize; 3] = [2200, 7300, 1500];

/// Procedural objects for each share of a kind.
const VARIETY: usize = 120;
/// The shares of jumbles of solids.
const JUMBLES: usize = 12;
const GROUPING_TREES: usize = 240;
const VERIFIER_TREES: usize = 90;
/// The units of the network's hidden layers.
const HIDDEN: [usize; 2] = [192, 96];
const SCHEDULE: Schedule = Schedule { epochs: 28, rate: 0.003, seed: 0 };
/// The built-in model's examples of each everyday kind. Balls vary least, and boxes most.
const EXAMPLES: [usize; 6] = [5, 10, 8, 28, 16, 12];

/// What ships.
#[derive(Clone, Debug)]
pub struct Pretrained {
    /// What all training starts from.
    pub prior: Prior,
    /// The built-in model's.
    pub examples: Examples,
    /// The built-in model.
    pub trained: Trained,
}

/// The slow stages' results, where they need not be learnt again.
#[derive(Clone, Debug, Default)]
pub struct Kept {
    /// It takes ten minutes on two cores.
    pub parts: Option<PartPrior>,
    /// The network that votes in rooms. It takes an hour.
    pub voting: Option<PackedUNet>,
}

/// Learns all that ships, but for what is `kept`.
pub fn pretrain(kept: Kept, control: &Control) -> Result<Pretrained> {
    let parts = kept.parts.map_or_else(|| learn_part_prior(control), Ok)?;
    let voting = kept.voting.map_or_else(|| learn_votes(control), Ok)?;
    let prior = Prior { parts, rooms: learn_networks(voting, control)? };

    let (mut examples, large, options) = (everyday_examples()?, procedural_examples()?, TrainOptions::default());
    let (parts, ..) = learn(&examples, study_of(&examples, control)?, prior.parts.clone(), false, &options, control)?;
    let (furniture, ..) = learn_furniture(&large, prior.rooms.clone(), false, &options, control)?;
    examples.merge(large)?;
    let detector = Detector::new(examples.categories.clone(), Some(parts.into()), Some(furniture));
    Ok(Pretrained { prior, examples, trained: Trained { detector, options, tuning: None } })
}

fn study_of(examples: &Examples, control: &Control) -> Result<Study> {
    let seed = TrainOptions::default().seed;
    Study::of(examples, solids_of(examples, seed, control)?, Method::Standard, seed, control)
}

fn learn_part_prior(control: &Control) -> Result<PartPrior> {
    let (examples, cast) = (everyday_examples()?, Cast::procedural(VARIETY, JUMBLES, 1));
    let study = study_of(&examples, control)?;
    let scale = study.scale;
    let (grouper, scenes) = learn_grouper(&cast, scale, control)?;
    let network = learn_network(&cast, scale, &grouper, scenes, control)?;
    let mut prior = PartPrior { grouper, judge: Judge { network, verifier: BoostedTrees::new(Evidence::COUNT) } };
    let (learnt, ..) = learn(&examples, study, prior.clone(), false, &TrainOptions::default(), control)?;

    // The verifier serves every model, and most have far fewer examples.
    let mut sparse = learnt.clone();
    let by_category = learnt.catalogue.templates.chunk_by(|a, b| a.category == b.category);
    sparse.catalogue.templates = by_category.flat_map(|own| &own[..3]).cloned().collect();
    prior.judge.verifier = learn_verifier(&cast, &[learnt, sparse].map(PartDetector::from), control)?;
    Ok(prior)
}

fn everyday_examples() -> Result<Examples> {
    let (mut examples, mut rng) = (Examples::default(), Rng::with_seed(1));
    for ((category, make), count) in EVERYDAY.into_iter().zip(EXAMPLES) {
        for (number, mesh) in (1..).zip(varied((0..12 * count).map(|_| make(&mut rng)).collect(), count)) {
            examples.add(category, &format!("{category}/{number}"), &mesh.into())?;
        }
    }
    Ok(examples)
}

fn learn_grouper(cast: &Cast, scale: Scale, control: &Control) -> Result<(Grouper, Vec<SyntheticScene>)> {
    // Other models measure in other units.
    let generators = [1.0, 0.85, 1.0, 1.2]
        .map(|factor| SceneGenerator::new(cast, Scale { largest: scale.largest, ..scale.scaled(factor) }, 1));
    let scene = |&index: &usize| Ok(generators[index % generators.len()].scene(index, &control.silent())?.lightened());
    let scenes = each(control, "simulating for the grouping", &Vec::from_iter(0..SCENES[0]), scene)?;
    control.report("learning to group", 0, 1)?;
    let blank =
        Grouper { links: BoostedTrees::new(LinkFeatures::COUNT), groups: BoostedTrees::new(GroupFeatures::COUNT) };
    Ok((boosted(blank, &scenes, GROUPING_TREES, 1)?, scenes))
}

fn learn_network(
    cast: &Cast,
    scale: Scale,
    grouper: &Grouper,
    earlier: Vec<SyntheticScene>,
    control: &Control,
) -> Result<Network> {
    let generator = SceneGenerator::new(cast, scale, 2);
    let cases_of = |scene: SyntheticScene| {
        let contenders = scene.contenders(grouper).into_iter();
        contenders.map(|own| own.case(EVERYDAY.len(), |role| vec![class_of(role)])).collect::<Vec<_>>()
    };
    let mut cases: Vec<TrainingCase> = earlier.into_par_iter().flat_map_iter(cases_of).collect();
    let more = each(control, "simulating for the network", &Vec::from_iter(0..SCENES[1]), |&index| {
        Ok(cases_of(generator.scene(index, &control.silent())?))
    })?;
    cases.extend(more.into_iter().flatten());
    learnt_afresh(&cases, &HIDDEN, EVERYDAY.len() + Judge::OTHER_CLASSES, SCHEDULE, control)
}

fn learn_verifier(cast: &Cast, detectors: &[PartDetector; 2], control: &Control) -> Result<BoostedTrees> {
    let generator = SceneGenerator::new(cast, detectors[0].catalogue.scale, 3);
    let rows = each(control, "simulating for the verifier", &Vec::from_iter(0..SCENES[2]), |&index| {
        let (truth, detector) = (generator.scene(index, &control.silent())?, &detectors[usize::from(index % 3 == 0)]);
        let scored = detector.score(&truth.scene, detector.propose(&truth.scene));
        let chosen = scored.best_disjoint().into_iter().map(|index| &scored.candidates[index]);
        let rows = chosen.filter(|candidate| candidate.probability() > 0.1).filter_map(|candidate| {
            let is_right = |(object, overlap, _)| overlap > 0.5 && class_of(truth.roles[object]) == candidate.category;
            let target = f32::from(truth.best_match(&candidate.group).is_some_and(is_right));
            Some(Row { features: detector.evidence(&truth.scene, candidate)?.to_vector(), target, weight: 1.0 })
        });
        Ok(rows.collect::<Vec<_>>())
    })?;
    Ok(BoostedTrees::new(Evidence::COUNT).boosted(&rows.concat(), VERIFIER_TREES, 3)?)
}

/// The shipped network's, of a whole object.
fn class_of(role: Role) -> usize {
    if let Role::Kind(kind) = role { kind.min(EVERYDAY.len()) } else { EVERYDAY.len() }
}

//! Learning the networks that judge the poses of exact parts. Each learns from the poses that the one before lets through.

use fastrand::Rng;
use geons_error::Result;
use geons_exact::{Candidate, ExactPart, Search, Verifier};
use geons_learn::{Features, Network, Schedule, Target, TrainingCase};
use geons_sim::Draw;
use geons_surface::Control;

use super::scenes::{Trial, pool};
use crate::naming::learnt_afresh;
use crate::progress::each;

/// Procedural parts.
const PARTS: usize = 1000;
/// Frames for the network on rough poses, and for the other two.
const FRAMES: [usize; 2] = [1200, 8000];
/// The share of the wrong rough poses that it learns from, as they far outnumber the right ones.
const WRONG_SHARE: f32 = 0.3;

/// Networks for each of the last two stages. One alone is erratic on real scans, which differ from the simulated ones.
const ENSEMBLE: u64 = 4;
/// Each network learns from this many cases, repeats included.
const CASES_SEEN: usize = 5_000_000;

/// It takes a quarter of an hour on two cores.
pub fn learn_verifier(control: &Control) -> Result<Verifier> {
    control.report("preparing parts", 0, 1)?;
    let (pool, mut verifier) = (pool(PARTS), Verifier::default());
    let cases = each(control, "simulating for rough poses", &Vec::from_iter(0..FRAMES[0]), |&seed| {
        Ok(rough_cases(&pool, &verifier, seed))
    })?;
    let (voted, rough): (Vec<_>, Vec<_>) = cases.into_iter().flatten().unzip();
    (verifier.voted, verifier.rough) = (learnt(&voted, &[32, 16], 1, control)?, learnt(&rough, &[48, 16], 1, control)?);

    let examined = each(control, "simulating for refined poses", &Vec::from_iter(0..FRAMES[1]), |&seed| {
        let Some(trial) = Trial::new(&pool, &mut Rng::with_seed((seed + FRAMES[0]) as u64)) else {
            return Ok((0, Vec::new()));
        };
        let search = Search { parts: &trial.parts, frame: &trial.frame, verifier: &verifier };
        let labelled = |own: Candidate| (label_of(&trial, &own), own);
        Ok((trial.parts.len(), search.examine(&search.propose()).into_iter().map(labelled).collect::<Vec<_>>()))
    })?;
    let cases = examined
        .iter()
        .flat_map(|frame| &frame.1)
        .filter_map(|(label, own)| label.map(|(is_right, weight)| case(&own.fit, is_right, weight)));
    verifier.refined = learnt(&cases.collect::<Vec<_>>(), &[64, 32], ENSEMBLE, control)?;

    let contested = examined.into_iter().flat_map(|(parts, frame)| {
        let (labels, mut candidates): (Vec<_>, Vec<Candidate>) = frame.into_iter().unzip();
        candidates.iter_mut().for_each(|own| own.log_odds = verifier.judge(&own.fit));
        let contests = geons_exact::contests(&candidates, parts).into_iter().zip(labels);
        contests.filter_map(|(contest, label)| label.map(|(is_right, weight)| case(&contest, is_right, weight)))
    });
    verifier.contest = learnt(&contested.collect::<Vec<_>>(), &[64, 32], ENSEMBLE, control)?;
    Ok(verifier)
}

/// Whether it is right, and how much it counts. The simulated images are narrower than real ones, so their edges
/// cut too many parts.
fn label_of(trial: &Trial, own: &Candidate) -> Option<(bool, f32)> {
    let is_right = trial.is_right(own.part, own.pose)?;
    Some((is_right, if is_right { (1.0 - 1.6 * own.fit.missing[2]).max(0.1) } else { 1.0 }))
}

fn rough_cases(pool: &[ExactPart], verifier: &Verifier, seed: usize) -> Vec<(TrainingCase, TrainingCase)> {
    let mut rng = Rng::with_seed(seed as u64);
    let Some(trial) = Trial::new(pool, &mut rng) else { return Vec::new() };
    let hypotheses = Search { parts: &trial.parts, frame: &trial.frame, verifier }.propose();
    let labelled = hypotheses.iter().filter_map(|own| {
        let is_right = trial.is_right(own.part, own.pose)?;
        (is_right || rng.chance(WRONG_SHARE)).then(|| (case(&own.glance, is_right, 1.0), case(&own.fit, is_right, 1.0)))
    });
    labelled.collect()
}

fn case(features: &impl Features, is_right: bool, weight: f32) -> TrainingCase {
    TrainingCase {
        features: features.to_vector(),
        targets: vec![Target { classes: vec![is_right.into()], share: 1.0 }],
        weight,
    }
}

fn learnt(cases: &[TrainingCase], hidden: &[usize], count: u64, control: &Control) -> Result<Vec<Network>> {
    let epochs = (CASES_SEEN / cases.len().max(1)).max(1);
    (0..count).map(|seed| learnt_afresh(cases, hidden, 2, Schedule { epochs, rate: 0.004, seed }, control)).collect()
}

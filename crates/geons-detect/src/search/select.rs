//! The last stage: the candidates that explain the scene best, with their poses.

use std::collections::BTreeMap;

use geons_error::Result;
use geons_surface::statistics::sorted_sides;
use glam::Vec3;
use rayon::prelude::*;

use super::candidate::{Candidate, PartCandidates};
use super::locate::Located;
use crate::object::{Object, Rejected, Rejection, Sighting};
use crate::options::FindOptions;
use crate::part_detector::PartDetector;
use crate::scene::Scene;

/// Below this, a whole object is of no category.
const LEAST_CLASS_PROBABILITY: f32 = 0.25;
/// What an example would have to be stretched or shrunk this far to fit is a different object.
const MOST_STRETCH: f32 = 3.0;
/// Unless another example's sides are all within this factor of its own: the best fit need not be the nearest in size.
const NEAR_IN_SIZE: f32 = 2.0;
/// The verifier seldom lifts a candidate to more than this many times its probability, so no example is posed on one
/// that would still be too unlikely.
const MOST_LIFT: f32 = 2.0;

/// The objects that are groups of parts.
#[derive(Default)]
pub(super) struct Selection {
    pub objects: Vec<(Object, Sighting)>,
    /// For each of the scene's parts, an index into `objects`.
    pub object_of_part: Vec<Option<usize>>,
    pub rejected: Vec<Rejected>,
}

impl PartDetector {
    /// Chooses candidates that share no part, and poses those that `options` ask for.
    pub(super) fn select(&self, scene: &Scene, scored: &PartCandidates, options: &FindOptions) -> Selection {
        let chosen = scored.best_disjoint();
        let is_wanted = |&&index: &&usize| options.wants(&self.catalogue.categories[scored.candidates[index].category]);
        let verdict = |&index: &usize| (index, self.report(scene, &scored.candidates[index], options));
        let (mut found, mut refused) = (Vec::new(), BTreeMap::new());
        for (index, verdict) in chosen.par_iter().with_max_len(1).filter(is_wanted).map(verdict).collect::<Vec<_>>() {
            match verdict {
                Ok(Located { object, sighting, .. }) => found.push((object, sighting, &scored.candidates[index].group)),
                Err(refusal) => _ = refused.insert(index, refusal),
            }
        }
        let mut object_of_part = vec![None; scene.graph.parts.len()];
        for (object, (.., group)) in found.iter().enumerate() {
            group.iter().for_each(|&part| object_of_part[part] = Some(object));
        }
        Selection {
            objects: found.into_iter().map(|(object, sighting, _)| (object, sighting)).collect(),
            object_of_part,
            rejected: if options.explain { self.rejected(scene, scored, &chosen, &refused) } else { Vec::new() },
        }
    }

    /// A chosen candidate as an object of its category or of none; or why it is not reported, and its probability.
    fn report(&self, scene: &Scene, candidate: &Candidate, options: &FindOptions) -> Result<Located, (Rejection, f32)> {
        let is_unknown = options.unknown && candidate.objectness >= options.min_probability.max(0.5);
        let known = self.verified(scene, candidate, options.min_probability);
        let mut located =
            known.or_else(|refusal| is_unknown.then(|| self.locate(scene, candidate, false)).ok_or(refusal))?;
        if options.explain {
            located.object.runner_up = self.runner_up(candidate, &located.object);
        }
        Ok(located)
    }

    fn has_example_near(&self, category: usize, size: Vec3) -> bool {
        let sorted = |size: Vec3| sorted_sides(size).map(f32::ln);
        self.catalogue
            .templates_of(category)
            .any(|template| sorted(template.size).abs_diff_eq(sorted(size), NEAR_IN_SIZE.ln()))
    }

    /// The candidate with an example posed on it, and with its probability once that has been weighed too.
    fn verified(&self, scene: &Scene, candidate: &Candidate, least: f32) -> Result<Located, (Rejection, f32)> {
        let before = candidate.probability();
        let doubt = if candidate.objectness < 0.5 { Rejection::NotWhole } else { Rejection::Unlikely };
        if candidate.class_probability() <= LEAST_CLASS_PROBABILITY {
            return Err((if doubt == Rejection::NotWhole { doubt } else { Rejection::NoCategory }, before));
        } else if before * MOST_LIFT < least {
            return Err((doubt, before));
        }
        let mut located = self.locate(scene, candidate, true);
        if let Some((judge, evidence)) = self.judge.as_ref().zip(located.evidence) {
            let [smallest, middle, most] = evidence.agreement.stretch;
            located.object.probability = judge.probability(&evidence);
            if most.max(-middle).max(most - middle).max(middle - smallest) > MOST_STRETCH.ln()
                && !self.has_example_near(candidate.category, located.object.size)
            {
                return Err((Rejection::Stretched, located.object.probability));
            }
        }
        match located.object.probability {
            after if after >= least => Ok(located),
            after => Err((if before >= least { Rejection::PoorFit } else { doubt }, after)),
        }
    }
}

//! The last stage: the candidates that explain the scene best, with their poses.

use std::collections::BTreeMap;

use geons_error::Result;
use rayon::prelude::*;

use super::candidate::{Candidate, Candidates};
use crate::detector::Detector;
use crate::object::{Object, Objects, Rejection, Sighting};
use crate::options::FindOptions;
use crate::scene::Scene;

/// Below this, a whole object is a distractor. It is under a half since the simulation is richer in distractors than a table is.
const LEAST_CLASS_PROBABILITY: f32 = 0.35;
/// An object that comes out this many times as large as any example of its category is a piece of the room.
const LARGEST_GROWTH: f32 = 1.9;

impl Detector {
    /// The last stage of the search: chooses candidates that share no part, and poses those that `options` ask for.
    pub fn select(&self, scene: Scene, scored: &Candidates, options: &FindOptions) -> Objects {
        let chosen = scored.best_disjoint();
        let verdict = |&index: &usize| (index, self.report(&scene, &scored.candidates[index], options));
        let (mut found, mut refused) = (Vec::new(), BTreeMap::new());
        for (index, verdict) in chosen.par_iter().with_max_len(1).map(verdict).collect::<Vec<_>>() {
            match verdict {
                Ok((object, sighting)) => found.push((object, sighting, &scored.candidates[index].group)),
                Err(reason) => _ = refused.insert(index, reason),
            }
        }
        found.sort_by(|a, b| b.0.probability.total_cmp(&a.0.probability));
        let mut object_of_part = vec![None; scene.graph.parts.len()];
        for (object, (.., group)) in found.iter().enumerate() {
            group.iter().for_each(|&part| object_of_part[part] = Some(object));
        }
        let (objects, sightings) = found.into_iter().map(|(object, sighting, _)| (object, sighting)).unzip();
        Objects {
            objects,
            sightings,
            rejected: options.explain.then(|| self.rejected(&scene, scored, &chosen, &refused)),
            categories: self.categories.clone(),
            up: scene.graph.up.try_normalize(),
            metres_per_unit: None,
            supports: scene.graph.supports.len(),
            object_of_part,
            scene,
        }
    }

    /// A chosen candidate as an object of its category or of none, or why it is not reported.
    fn report(
        &self,
        scene: &Scene,
        candidate: &Candidate,
        options: &FindOptions,
    ) -> Result<(Object, Sighting), Rejection> {
        let known = if candidate.class_probability() <= LEAST_CLASS_PROBABILITY {
            Err(Rejection::NoCategory)
        } else if candidate.probability() < options.min_probability {
            Err(Rejection::Unlikely)
        } else {
            let largest = LARGEST_GROWTH * self.largest_diagonal(candidate.category);
            Some(self.locate(scene, candidate, true))
                .filter(|known| known.0.size.length() < largest)
                .ok_or(Rejection::TooLarge)
        };
        let is_unknown = options.unknown && candidate.objectness >= options.min_probability.max(0.5);
        let (mut object, sighting) =
            known.or_else(|reason| is_unknown.then(|| self.locate(scene, candidate, false)).ok_or(reason))?;
        if options.explain {
            object.runner_up = self.runner_up(candidate, object.category.is_some());
        }
        Ok((object, sighting))
    }
}

//! The stages of the search, one in each frame, so that no frame bears them all.

use geons_error::Result;
use geons_scan::Scan;
use geons_surface::Control;
use glam::DAffine3;

use crate::detector::Detector;
use crate::object::Object;
use crate::options::FindOptions;
use crate::scene::{Scene, Segments};
use crate::search::Candidates;

/// The search of one frame, on its way.
pub(super) struct Survey {
    stage: Step,
    options: FindOptions,
    /// From that frame's own coordinates.
    world_from_camera: DAffine3,
    /// The id and pose of each object that was tracked in that frame.
    pub tracked: Vec<(u64, DAffine3)>,
}

enum Step {
    /// Furniture or exact parts are searched for, so the first stage is one step.
    Whole(Scan),
    Thinned(Segments),
    BrokenUp(Segments),
    Linked(Scene),
    Scored(Scene, Candidates),
    Done(Vec<Object>),
}

impl Survey {
    /// `options` are in the world's frame.
    pub fn start(
        model: &Detector,
        frame: &Scan,
        world_from_camera: DAffine3,
        options: &FindOptions,
        tracked: Vec<(u64, DAffine3)>,
    ) -> Self {
        let up = options
            .up
            .and_then(|up| world_from_camera.inverse().transform_vector3(up.into()).as_vec3().try_normalize());
        let parts =
            model.parts().filter(|own| options.categories.iter().all(|name| own.catalogue.categories.contains(name)));
        let exact = model.exact().parts.iter().map(|own| &own.category).filter(|name| options.wants(name));
        let mut categories = options.categories.clone();
        if categories.is_empty() && exact.clone().next().is_some() {
            categories.extend(exact.clone().chain(parts.iter().flat_map(|own| &own.catalogue.categories)).cloned());
        }
        let stage = match parts.filter(|_| exact.count() == 0) {
            Some(parts) => Step::Thinned(Segments::unbroken(frame, parts.catalogue.scale.voxel)),
            None => Step::Whole(frame.clone()),
        };
        Self {
            stage,
            options: FindOptions { up, categories, unknown: false, explain: false, ..options.clone() },
            world_from_camera,
            tracked,
        }
    }

    pub fn advanced(self, model: &Detector) -> Result<Self> {
        let scale = model.scale();
        let stage = match self.stage {
            Step::Whole(frame) => Step::Linked(model.scene(&frame, &self.options, &Control::default())?),
            Step::Thinned(segments) => Step::BrokenUp(segments.broken_up(self.options.seed, &Control::default())?),
            Step::BrokenUp(segments) => Step::Linked(Scene::of_segments(segments, scale, self.options.up)),
            Step::Linked(scene) => {
                let scored = model.score(&scene, model.propose(&scene));
                Step::Scored(scene, scored)
            }
            Step::Scored(scene, scored) => {
                let found = model.select(scene, &scored, &self.options).objects;
                Step::Done(found.iter().map(|object| object.moved(self.world_from_camera)).collect())
            }
            done @ Step::Done(_) => done,
        };
        Ok(Self { stage, ..self })
    }

    /// In the world's frame, once it is done.
    pub fn found(&self) -> Option<&[Object]> {
        if let Step::Done(found) = &self.stage { Some(found) } else { None }
    }
}

//! The tracker: which objects there are, and when to search for more.

use std::ops::Deref;

use geons_error::{Error, Result};
use geons_scan::{Scan, rigid};
use geons_surface::PixelMap;
use glam::{DAffine3, DMat4};

use super::admit::admit;
use super::follow::Moment;
use super::object_track::Track;
use super::odometry::Odometry;
use super::survey::Survey;
use super::tracked::TrackedObject;
use crate::detector::Detector;
use crate::object::{Object, Sighting};
use crate::options::FindOptions;

/// Lost objects that are remembered.
const MOST_LOST: usize = 64;
/// Frames after which a lost object is forgotten, if it has never been shown.
const BENEFIT_OF_DOUBT: u64 = 300;

/// Follows a model's objects through the frames of one depth camera. `M` is a reference or an `Arc` to a model or
/// a [`Detector`].
pub struct Tracker<M> {
    model: M,
    options: FindOptions,
    /// Their poses are in a world of the tracker's own, in which what is at rest stays.
    tracks: Vec<Track>,
    odometry: Odometry,
    /// The caller's world from that, if the last frame came with a pose.
    given_from_world: Option<DAffine3>,
    survey: Option<Survey>,
    frames: u64,
    /// `None` until the first has begun.
    next_survey: Option<u64>,
    next_id: u64,
}

impl<M: Deref<Target: AsRef<Detector>>> Tracker<M> {
    /// `options.up` is in the frame that results are in.
    pub fn new(model: M, options: FindOptions) -> Self {
        let (tracks, odometry) = (Vec::new(), Odometry::default());
        Self {
            model,
            options,
            tracks,
            odometry,
            given_from_world: None,
            survey: None,
            frames: 0,
            next_survey: None,
            next_id: 0,
        }
    }

    /// The objects in the next frame, in its own coordinates and by rising id. The first frame that shows
    /// anything is searched in full.
    pub fn update(&mut self, frame: &Scan) -> Result<Vec<TrackedObject>> {
        self.update_at(frame, None)
    }

    /// The same in the world's frame, from the camera's rigid pose in it. After an error the tracker is as it was.
    pub fn update_in_world(&mut self, frame: &Scan, world_from_camera: DMat4) -> Result<Vec<TrackedObject>> {
        self.update_at(frame, Some(world_from_camera))
    }

    /// One or the other, as the camera's pose is known or not.
    pub fn update_at(&mut self, frame: &Scan, world_from_camera: Option<DMat4>) -> Result<Vec<TrackedObject>> {
        let given_from_camera = world_from_camera.map(|pose| rigid(pose).ok_or(Error::NotRigid)).transpose()?;
        let map = PixelMap::new(frame).ok_or(Error::NotOneView)?;
        if self.next_survey.is_none() {
            self.detector().check(&self.options)?;
            self.detector().check_unit(frame)?;
        }
        let results_from_scan = given_from_camera.unwrap_or_default() * DAffine3::from_translation(frame.origin);
        let now = Moment {
            world_from_scan: self.locate(&map, given_from_camera.and(Some(results_from_scan))),
            frame: map,
            is_posed: given_from_camera.is_some(),
        };
        self.tracks.iter_mut().for_each(|track| track.follow(&now));
        self.lose_doubles();

        if self.next_survey.is_none_or(|due| self.frames >= due) && now.frame.usual_depth().is_some() {
            self.start_survey(frame, &now, results_from_scan);
        }
        if let Some(finds) = self.survey.as_mut().and_then(Survey::poll)
            && let Some(survey) = self.survey.take()
        {
            let then = Moment {
                frame: PixelMap::new(&survey.frame).ok_or(Error::NotOneView)?,
                world_from_scan: survey.world_from_scan,
                ..now
            };
            admit(&mut self.tracks, &finds?, &then, &now);
            self.lose_doubles();
        }
        self.show_and_forget();
        self.frames += 1;
        let results_from_world =
            self.given_from_world.unwrap_or_else(|| results_from_scan * now.world_from_scan.inverse());
        let mut objects: Vec<TrackedObject> =
            self.tracks.iter().filter_map(|track| track.report(results_from_world)).collect();
        objects.sort_by_key(|object| object.id);
        Ok(objects)
    }

    /// The object of this id in its own frame, with all that has been seen of it.
    pub fn sighting(&self, id: u64) -> Option<(Object, Sighting)> {
        self.tracks.iter().find(|track| track.id == Some(id)).map(Track::sighting)
    }

    /// What it searches with.
    pub fn detector(&self) -> &Detector {
        (*self.model).as_ref()
    }

    /// The tracker's world from a frame's scan: by the caller's pose if there is one, or else by odometry.
    fn locate(&mut self, frame: &PixelMap, given_from_scan: Option<DAffine3>) -> DAffine3 {
        if let Some((given_from_scan, given_from_world)) = given_from_scan.zip(self.given_from_world) {
            self.odometry = Odometry::starting_at(given_from_world.inverse() * given_from_scan);
        } else if !self.odometry.follow(frame) {
            self.tracks.iter_mut().for_each(|track| track.motion.may_have_left = true);
        }
        let world_from_scan = self.odometry.world_from_scan();
        self.given_from_world =
            given_from_scan.map(|given| self.given_from_world.unwrap_or(given * world_from_scan.inverse()));
        world_from_scan
    }

    fn start_survey(&mut self, frame: &Scan, now: &Moment, results_from_scan: DAffine3) {
        let up = self.options.up.map(|up| results_from_scan.inverse().transform_vector3(up.into()).as_vec3());
        // A look that falls a little short of the least probability is still no miss.
        let min_probability = self.options.min_probability.min(FindOptions::default().min_probability);
        let options = FindOptions { up, min_probability, explain: false, ..self.options.clone() };
        let survey =
            Survey::start(self.detector(), frame, &now.frame, now.world_from_scan, options, self.next_survey.is_none());
        self.tracks.iter_mut().for_each(|track| track.at_look = track.motion);
        (self.next_survey, self.survey) = (Some(self.frames + survey.period()), Some(survey));
    }

    /// Where two lie on one object, the one that has just come there, or else fits worse, is lost. So is a piece of an
    /// object that has come back whole.
    fn lose_doubles(&mut self) {
        let claim = |track: &Track| {
            let fit = track.motion.fit?;
            Some(
                fit.share()
                    + f32::from(!track.motion.has_jumped)
                    + 2.0 * f32::from(track.id.is_some() && fit.misfit() < 0.1),
            )
        };
        for (a, b) in geons_learn::Graph::pairs(self.tracks.len()) {
            let (first, second) = (&self.tracks[a], &self.tracks[b]);
            let Some((own, other)) = claim(first).zip(claim(second)) else { continue };
            let apart =
                first.motion.world_from_object.translation.distance(second.motion.world_from_object.translation);
            let [small, large] = [first, second].map(|track| track.belief.leader().object.size);
            if (apart as f32) < 0.5 * small.min(large).min_element()
                && (0.5..2.0).contains(&(small.length() / large.length()))
            {
                self.tracks[if own < other { a } else { b }].motion.step_back();
            } else if first.motion.has_jumped || second.motion.has_jumped {
                let [older, younger] = if first.belief.hits >= second.belief.hits { [a, b] } else { [b, a] };
                if self.tracks[older].covers(&self.tracks[younger]) {
                    self.tracks[younger].motion.step_back();
                }
            }
        }
    }

    fn show_and_forget(&mut self) {
        let least = self.options.min_probability;
        self.tracks.retain(|track| {
            let is_hopeless =
                track.motion.unseen > BENEFIT_OF_DOUBT || track.motion.fit.is_none() && track.motion.may_have_left;
            !track.belief.is_refuted(least) && (track.id.is_some() || !is_hopeless)
        });
        for track in self.tracks.iter_mut().filter(|track| track.id.is_none()) {
            if track.motion.fit.is_some() && track.belief.is_convincing(least) {
                (track.id, self.next_id) = (Some(self.next_id), self.next_id + 1);
            }
        }
        while self.tracks.iter().filter(|track| track.motion.fit.is_none()).count() > MOST_LOST {
            let longest_gone = (0..self.tracks.len()).max_by_key(|&index| self.tracks[index].motion.unseen);
            self.tracks.remove(longest_gone.unwrap_or(0));
        }
    }
}

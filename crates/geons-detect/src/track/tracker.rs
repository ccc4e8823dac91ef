//! The tracker: which objects there are, and when to search for more.

use std::ops::Deref;

use geons_error::{Error, Result};
use geons_scan::Scan;
use glam::{DAffine3, DMat4, DVec3, DVec4};
use rayon::prelude::*;

use super::follow::{Moment, Track};
use super::frame::Frame;
use super::survey::Survey;
use super::tracked::TrackedObject;
use crate::detector::Detector;
use crate::object::Object;
use crate::options::FindOptions;

/// Frames from the start of one full search to the next. A search takes five of them.
const SEARCH_PERIOD: u64 = 15;
/// Lost objects that are remembered.
const MOST_LOST: usize = 32;
/// Frames after which a lost object is forgotten, if it was found only once and unsurely.
const BENEFIT_OF_DOUBT: u64 = 30;

/// Follows a model's objects through the frames of one depth camera. `M` is a reference or an `Arc` to a model or
/// a [`Detector`].
pub struct Tracker<M> {
    model: M,
    options: FindOptions,
    tracks: Vec<Track>,
    survey: Option<Survey>,
    frames: u64,
    next_id: u64,
}

impl<M: Deref<Target: AsRef<Detector>>> Tracker<M> {
    /// `options.up` is in the frame that results are in. Unknown objects are not tracked, and
    /// furniture only if `options.categories` names it or the model has nothing else.
    pub fn new(model: M, options: FindOptions) -> Self {
        Self { model, options, tracks: Vec::new(), survey: None, frames: 0, next_id: 0 }
    }

    /// The objects in the next frame, in its own coordinates and by rising id. The first frame is searched in full.
    pub fn update(&mut self, frame: &Scan) -> Result<Vec<TrackedObject>> {
        self.update_in_world(frame, DMat4::IDENTITY)
    }

    /// The same in the world's frame, from the camera's rigid pose in it. After an error the tracker is as it was.
    pub fn update_in_world(&mut self, frame: &Scan, world_from_camera: DMat4) -> Result<Vec<TrackedObject>> {
        let world_from_camera = rigid(world_from_camera).ok_or(Error::NotRigid)?;
        let is_view = frame.triangles.is_empty() && frame.stations.len() <= 1 && !frame.unscaled;
        let now = Moment {
            frame: is_view.then(|| Frame::new(frame)).flatten().ok_or(Error::NotOneView)?,
            world_from_scan: world_from_camera * DAffine3::from_translation(frame.origin),
        };
        if self.frames == 0 {
            (*self.model).as_ref().check(&self.options)?;
            (*self.model).as_ref().check_unit(frame)?;
        }
        self.tracks.par_iter_mut().for_each(|track| track.follow(&now));
        self.lose_doubles();

        if self.frames.is_multiple_of(SEARCH_PERIOD) {
            let tracked = self.tracks.iter().filter(|t| t.fit.is_some()).map(|t| (t.id, t.world_from_object)).collect();
            self.survey = Some(Survey::start((*self.model).as_ref(), frame, world_from_camera, &self.options, tracked));
        } else {
            self.advance_survey()?;
        }
        while self.frames == 0 && self.survey.as_ref().is_some_and(|survey| survey.found().is_none()) {
            self.advance_survey()?;
        }
        if let Some(survey) = self.survey.take_if(|survey| survey.found().is_some()) {
            self.admit(&survey, &now);
            self.lose_doubles();
        }
        self.forget();
        self.frames += 1;
        Ok(self.tracks.iter().map(Track::report).collect())
    }

    fn advance_survey(&mut self) -> Result<()> {
        self.survey = self.survey.take().map(|survey| survey.advanced((*self.model).as_ref())).transpose()?;
        Ok(())
    }

    /// Takes in what a search has found, which is a few frames old by now.
    fn admit(&mut self, survey: &Survey, now: &Moment) {
        let mut newcomers = Vec::new();
        // How each tracked object has moved since. A newcomer most likely moved as its neighbours did, or not at all.
        let mut shifts = vec![DVec3::ZERO];
        for found in survey.found().unwrap_or_default() {
            let same = survey.tracked.iter().find_map(|&(id, then)| {
                let index = self.tracks.iter().position(|track| track.id == id)?;
                overlaps(found, then, &self.tracks[index].object).then_some((index, then))
            });
            let Some((index, then)) = same else {
                newcomers.push(found);
                continue;
            };
            let track = &mut self.tracks[index];
            let motion = track.world_from_object * then.inverse();
            shifts.extend((shifts.len() < 3).then(|| track.world_from_object.translation - then.translation));
            if let Some(pose) = track.frame_as(found) {
                // The search may see a handle that was hidden when the object was first found.
                track.is_confirmed = true;
                track.take_up(now, [motion * pose]);
            }
        }

        let guesses = |pose: DAffine3| shifts.iter().map(move |&shift| DAffine3::from_translation(shift) * pose);
        let nearest_lost = |tracks: &[Track], found: &Object| {
            let lost = tracks.iter().enumerate().filter(|(_, track)| track.fit.is_none());
            let alike = lost.filter_map(|(index, track)| {
                Some((index, track.frame_as(found)?, track.world_from_object.translation.distance(found.center)))
            });
            alike.min_by(|a, b| a.2.total_cmp(&b.2))
        };
        newcomers
            .sort_by_cached_key(|found| nearest_lost(&self.tracks, found).map_or(u64::MAX, |lost| lost.2.to_bits()));
        for found in newcomers {
            let Some(mut new) = Track::new((*self.model).as_ref(), found) else { continue };
            let is_there = new.take_up(now, guesses(DAffine3::from_mat4(found.scene_from_object)));
            let placed = new.report().object;
            let is_known =
                |track: &Track| track.fit.is_some() && overlaps(&placed, track.world_from_object, &track.object);
            if is_there && self.tracks.iter().any(is_known) {
                continue;
            }
            if let Some((index, pose, _)) = nearest_lost(&self.tracks, found) {
                let placed = self.tracks[index].frame_as(&placed).filter(|_| is_there);
                self.tracks[index].is_confirmed |= self.tracks[index].take_up(now, guesses(pose).chain(placed));
                if self.tracks[index].fit.is_some() {
                    continue;
                }
            }
            if is_there {
                new.begin(self.next_id);
                self.tracks.push(new);
                self.next_id += 1;
            }
        }
    }

    /// Where two lie on one object, the one that has just come there, or else fits worse, is lost.
    fn lose_doubles(&mut self) {
        let claim = |track: &Track| track.fit.map(|fit| fit.share() + f32::from(!track.has_jumped));
        for (a, b) in geons_learn::Graph::pairs(self.tracks.len()) {
            let (first, second) = (&self.tracks[a], &self.tracks[b]);
            let apart = first.world_from_object.translation.distance(second.world_from_object.translation) as f32;
            let near = 0.5 * first.object.size.min(second.object.size).min_element();
            if let Some((own, other)) = claim(first).zip(claim(second)).filter(|_| apart < near) {
                self.tracks[if own < other { a } else { b }].step_back();
            }
        }
    }

    fn forget(&mut self) {
        self.tracks.retain(|track| track.is_confirmed || track.unseen <= BENEFIT_OF_DOUBT);
        while self.tracks.iter().filter(|track| track.fit.is_none()).count() > MOST_LOST {
            let longest_gone = (0..self.tracks.len()).max_by_key(|&index| self.tracks[index].unseen);
            self.tracks.remove(longest_gone.unwrap_or(0));
        }
    }
}

/// Whether the middle of one object lies well inside the other's box. `other` is in its own frame.
fn overlaps(found: &Object, world_from_other: DAffine3, other: &Object) -> bool {
    let holds = |size: glam::Vec3, local: DVec3| local.abs().cmplt(0.45 * size.as_dvec3()).all();
    holds(other.size, world_from_other.inverse().transform_point3(found.center))
        || holds(found.size, found.scene_from_object.inverse().transform_point3(world_from_other.translation))
}

/// `None` for a matrix that scales, mirrors, or has its translation in the last row.
fn rigid(matrix: DMat4) -> Option<DAffine3> {
    let pose = DAffine3::from_mat4(matrix);
    let is_turn = (pose.matrix3.transpose() * pose.matrix3).abs_diff_eq(glam::DMat3::IDENTITY, 1e-2)
        && pose.matrix3.determinant() > 0.0;
    let is_rigid = is_turn && pose.is_finite() && matrix.row(3).abs_diff_eq(DVec4::W, 1e-4);
    is_rigid.then(|| {
        DAffine3::from_rotation_translation(glam::DQuat::from_mat3(&pose.matrix3).normalize(), pose.translation)
    })
}

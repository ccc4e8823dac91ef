//! One object: where it is, what has been seen of it, and what it is taken to be.

use geons_shapes::OrientedPoint;
use geons_surface::statistics::{sorted_sides, spread};
use glam::{Affine3A, DAffine3, Vec3};

use super::belief::Belief;
use super::body::Body;
use super::follow::{Moment, Motion};
use super::look::Find;
use super::memory::{Memory, Sight};
use super::shape::{Reading, moved};
use super::tracked::{State, TrackedObject};
use crate::object::{Object, Sighting};
use crate::pose::Symmetry;

/// The least distance between an object's surfaces that is a move, as a share of its diagonal: of small objects, and of
/// furniture, which is seen more coarsely.
const LEAST_MOVE: [f32; 2] = [0.003, 0.015];
/// A look shows something new if this share of its points is new, or if the camera has gone this share of its distance.
const NEW_POINTS: f32 = 0.15;
const NEW_PLACE: f32 = 0.15;
/// A reading replaces one of its category if its misfit is under this share of that one's.
const BETTER: f32 = 0.75;

pub(super) struct Track {
    /// `None` until it is shown.
    pub id: Option<u64>,
    pub motion: Motion,
    pub body: Body,
    pub belief: Belief,
    memory: Memory,
    /// As `motion` was in the frame that is being searched.
    pub at_look: Motion,
    last_hit: Hit,
    /// Where the camera stood in its frame, for the look that its size is from.
    sized_from: Vec3,
    /// Whether it has been lost since its last hit, so that it may be another object by now.
    pub has_been_lost: bool,
}

/// How things stood when a look last found it.
#[derive(Clone, Copy)]
struct Hit {
    /// In its frame.
    eye: Vec3,
    share: f32,
    presence: f32,
}

impl Track {
    /// Of an object that a look has found `then`. It has not been seen since.
    pub fn new(find: &Find, then: &Moment) -> Self {
        let sight = Sight { frame: &then.frame, scan_from_object: find.scan_from_object };
        let (belief, memory) =
            (Belief::new(&find.readings), Memory { points: find.seen.clone(), spacing: find.spacing });
        let motion = Motion::at(then.world_from_scan * find.scan_from_object.as_daffine3());
        let body = memory.body(belief.leader(), sight);
        let last_hit = Hit {
            eye: sight.eye(),
            share: body.at(sight.frame, find.scan_from_object).share(),
            presence: belief.presence(),
        };
        Self {
            id: None,
            motion,
            body,
            belief,
            memory,
            at_look: motion,
            last_hit,
            sized_from: sight.eye(),
            has_been_lost: false,
        }
    }

    pub fn follow(&mut self, now: &Moment) {
        let is_furniture = self.belief.leader().is_furniture;
        self.motion.follow(&self.body, now, LEAST_MOVE[usize::from(is_furniture)] * self.body.diagonal());
        self.has_been_lost |= self.motion.fit.is_none();
    }

    /// Its frame from that of `find`, as they lay `then`.
    fn own_from(&self, find: &Find, then: &Moment) -> Affine3A {
        then.scan_from(self.at_look.world_from_object).inverse() * find.scan_from_object
    }

    /// How much of the same place it and `find` took up, from 0 to 1.
    pub fn overlap(&self, find: &Find, then: &Moment) -> f32 {
        let (own_from_found, own, found) = (self.own_from(find, then), self.belief.leader(), &find.readings[0]);
        let diagonals = [own, found].map(|reading| reading.object.size.length());
        if own_from_found.translation.length() > diagonals[0].midpoint(diagonals[1])
            || !(0.3..3.3).contains(&(diagonals[0] / diagonals[1]))
        {
            return 0.0;
        }
        // Exact parts in a heap lie in each other's boxes, so only their surfaces tell them apart.
        let boxes =
            if own.is_exact() { 0.0 } else { 1.6 * shared_volume(own.object.size, own_from_found, found.object.size) };
        self.share_on_it(&find.seen, &own_from_found).max(boxes).min(1.0)
    }

    /// Whether most of what has been seen of `other` lies on what has been seen of it, as they stand now.
    pub fn covers(&self, other: &Self) -> bool {
        let own_from_other = (self.motion.world_from_object.inverse() * other.motion.world_from_object).as_affine3a();
        own_from_other.translation.length() < 0.5 * self.body.diagonal()
            && self.share_on_it(&other.memory.points, &own_from_other) > 0.6
    }

    /// The share of `points` that lie on its surface.
    fn share_on_it(&self, points: &[OrientedPoint], own_from_other: &Affine3A) -> f32 {
        let (some, reach) =
            (spread(points, 100).map(|point| moved(point, own_from_other)), 0.05 * self.body.diagonal());
        let on_it = match self.belief.leader() {
            own if own.is_exact() => {
                own.distances_to(some.map(|point| point.position)).iter().map(|&own| own < reach).collect()
            }
            _ => self.memory.knows(&some.collect::<Vec<_>>(), reach.max(1.5 * self.memory.spacing)),
        };
        on_it.iter().filter(|&&is_on_it| is_on_it).count() as f32 / on_it.len().max(1) as f32
    }

    /// How much its sides and those of `find` differ, as a share of its diagonal; `None` if it is of another category.
    pub fn unlikeness(&self, find: &Find) -> Option<f32> {
        let [own, found] = [self.belief.leader(), &find.readings[0]].map(|reading| &reading.object);
        (own.category == found.category)
            .then(|| sorted_sides(own.size).distance(sorted_sides(found.size)) / self.body.diagonal())
    }

    /// Its own frame in the world, if it were `find`, turned as little as that allows.
    pub fn pose_as(&self, find: &Find, then: &Moment) -> DAffine3 {
        let found = find.readings[0].moved(self.own_from(find, then)).squared_up();
        self.at_look.world_from_object * found.frame_from_box().as_daffine3()
    }

    /// Counts a look that did not find it. The search often misses what is held, half hidden or far away, so such a look
    /// counts only as far as the object was in doubt.
    pub fn miss(&mut self, then: &Moment) {
        let Some(fit) = self.at_look.fit else { return };
        let eye = then.scan_from(self.at_look.world_from_object).inverse().transform_point3(then.frame.eye);
        let is_as_before = eye.distance(self.last_hit.eye) < 0.1 * self.body.diagonal().max(0.3 * eye.length())
            && fit.share() > 0.9 * self.last_hit.share;
        self.belief.miss(if is_as_before { 1.0 } else { (2.0 * (1.0 - self.last_hit.presence)).clamp(0.0, 1.0) });
    }

    /// Counts a look that found it `then`.
    pub fn hit(&mut self, find: &Find, then: &Moment, now: &Moment) {
        let own_from_found = self.own_from(find, then);
        let sight = Sight { frame: &then.frame, scan_from_object: then.scan_from(self.at_look.world_from_object) };
        let readings: Vec<Reading> = find.readings.iter().map(|reading| reading.moved(own_from_found)).collect();
        let has_gone = |from: Vec3| sight.eye().distance(from) > NEW_PLACE * from.length();
        if has_gone(self.last_hit.eye) {
            // A new side is worth more than one more look at the old one.
            self.belief.fade(0.7);
        }
        let (index, found) = (self.belief.hit(&readings), &readings[0]);
        let tolerance = sight.tolerance(self.belief.leader());
        let seen: Vec<OrientedPoint> = find.seen.iter().map(|point| moved(point, &own_from_found)).collect();
        let news = if found.is_exact() { Vec::new() } else { self.memory.news(&seen, tolerance) };
        let is_new = news.len() as f32 > NEW_POINTS * seen.len() as f32 || has_gone(self.sized_from);

        let winner = (index > 0 && found.is_exact() && self.is_beaten_by(found, sight, now))
            .then_some(index)
            .or_else(|| self.belief.challenger());
        let is_better = index == 0 && is_new && !found.is_exact() && self.is_improved_by(found, &news, sight);
        match winner {
            Some(winner) => self.belief.promote(winner),
            None if is_better => self.belief.revise(found.clone()),
            None => {}
        }
        let is_learnt = is_new && found.agrees_with(self.belief.leader()) && !found.is_exact();
        if is_learnt {
            self.memory.learn(&news, self.belief.leader(), sight);
        }
        let sight = if winner.is_some() || is_better { self.recentre(sight) } else { sight };
        if winner.is_some() || is_learnt {
            self.body = self.memory.body(self.belief.leader(), sight);
        }
        let share = self.body.at(sight.frame, sight.scan_from_object).share();
        (self.last_hit, self.has_been_lost) =
            (Hit { eye: sight.eye(), share, presence: self.belief.presence() }, self.motion.fit.is_none());
    }

    /// Whether the present frame bears out another pose of an exact part clearly better.
    fn is_beaten_by(&self, rival: &Reading, sight: Sight, now: &Moment) -> bool {
        let Some(own) = self.motion.fit else { return true };
        let body = Body { symmetry: Symmetry::None, ..self.memory.body(rival, sight) };
        body.fit(&now.frame, own.scan_from_object, 2.0).beats(&own)
    }

    /// Whether `found` explains all that has been seen clearly better than the leader, and is about as sure.
    fn is_improved_by(&self, found: &Reading, news: &[OrientedPoint], sight: Sight) -> bool {
        let leader = self.belief.leader();
        let [old, new] =
            [leader, found].map(|reading| self.memory.misfit(news, reading, sight, sight.tolerance(leader)));
        let is_surer = found.object.probability > leader.object.probability + 0.1;
        found.object.probability > 0.8 * self.belief.presence() && (new + 0.01 < BETTER * old || is_surer && new <= old)
    }

    /// Takes the frame of a new leader, and gives `sight` in that.
    fn recentre<'a>(&mut self, sight: Sight<'a>) -> Sight<'a> {
        let old_from_new = self.belief.recentre();
        self.memory.move_by(&old_from_new.inverse());
        self.motion.reframe(old_from_new);
        self.at_look.reframe(old_from_new);
        let sight = Sight { scan_from_object: sight.scan_from_object * old_from_new, ..sight };
        self.sized_from = sight.eye();
        sight
    }

    /// It in its own frame, and all that has been seen of it.
    pub fn sighting(&self) -> (Object, Sighting) {
        let Reading { has_handle, is_furniture, .. } = *self.belief.leader();
        let (points, eye) = (self.memory.points.clone(), Some(self.sized_from));
        (self.belief.object(), Sighting { points, has_handle, is_furniture, support: None, eye, mesh: None })
    }

    /// As users see it, if it is shown. `results_from_world` is rigid.
    pub fn report(&self, results_from_world: DAffine3) -> Option<TrackedObject> {
        let (id, mut object) =
            (self.id?, self.belief.object().moved(results_from_world * self.motion.world_from_object));
        if let Some((own, fit)) = object.fit.as_mut().zip(self.motion.fit).filter(|_| self.belief.leader().is_exact()) {
            own.fit_error = fit.error;
        }
        Some(TrackedObject { id, state: if self.motion.fit.is_some() { State::Tracked } else { State::Lost }, object })
    }
}

/// The volume that two boxes share over that of their union, by a lattice of points in the second.
fn shared_volume(size: Vec3, own_from_other: Affine3A, other: Vec3) -> f32 {
    let lattice =
        (0..64).map(|index| (Vec3::new((index % 4) as f32, (index / 4 % 4) as f32, (index / 16) as f32) - 1.5) / 4.0);
    let inside = lattice.filter(|place| own_from_other.transform_point3(place * other).abs().cmplt(size / 2.0).all());
    let shared = inside.count() as f32 / 64.0 * other.element_product();
    shared / (size.element_product() + other.element_product() - shared).max(f32::MIN_POSITIVE)
}

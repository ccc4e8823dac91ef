//! One body's pose from frame to frame.

use geons_surface::PixelMap;
use glam::{Affine3A, DAffine3, Quat};

use super::alignment::Alignment;
use super::body::Body;

/// In tolerances: how far from its expected pose an object is looked for, at first and if that is not enough.
const NEAR: f32 = 2.0;
const FAR: f32 = 7.0;
/// The least share of an object that must be in sight, and the most misfit: to go on following it, to take it to be
/// still in its place, to believe a jump, and to take it up anew.
const FOLLOWED: [f32; 2] = [0.12, 0.5];
const UNMOVED: [f32; 2] = [0.12, 0.35];
const JUMPED: [f32; 2] = [0.24, 0.4];
const TAKEN_UP: [f32; 2] = [0.35, 0.25];
/// If an object at rest seems to move, and its misfit rises by this much at once, another has taken its place.
const SUDDEN: f32 = 0.13;
/// The most misfit of an object that is back exactly where it was.
const CLEAN: f32 = 0.1;
/// What hides an object does not move it. So a move is believed only if this much of what lately showed of it still
/// does: while it is followed, and to take it up. Else it would slide into whatever has a face like one of its own.
const STILL_SHOWN: [f32; 2] = [0.6, 0.75];
/// What is left of that in each frame, as a hand closes over it.
const FADING: f32 = 0.95;
/// A move of under this share of the diagonal is mostly noise, and is followed slowly.
const TREMBLE: f32 = 0.012;
/// What has not moved for this many frames is at rest, and keeps its pose exactly.
pub(super) const CALM_FRAMES: u32 = 5;

/// A frame, with its place in the world.
pub(super) struct Moment<'a> {
    pub frame: PixelMap<'a>,
    /// From offsets to the scan's origin.
    pub world_from_scan: DAffine3,
    /// Whether that is the caller's.
    pub is_posed: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Motion {
    pub world_from_object: DAffine3,
    /// `None` while it is lost.
    pub fit: Option<Alignment>,
    /// The last frame's move, in its own frame.
    step: Affine3A,
    /// Where it was before this frame.
    previous: DAffine3,
    /// Where it last moved to, and how many frames ago.
    anchor: DAffine3,
    calm: u32,
    /// Its pose in the last frame that showed it. It is looked for there too, in case the odometry has slipped.
    last_seen: Option<Affine3A>,
    /// The most of it that has lately been in sight.
    usual_share: f32,
    /// Whether it was lost before this frame.
    pub has_jumped: bool,
    /// Frames since it was last seen.
    pub unseen: u64,
    /// Whether, if it is lost, it may be somewhere else: it was moving, or its place was seen empty.
    pub may_have_left: bool,
}

impl Motion {
    /// At rest, and not yet seen.
    pub fn at(pose: DAffine3) -> Self {
        Self {
            world_from_object: pose,
            fit: None,
            step: Affine3A::IDENTITY,
            previous: pose,
            anchor: pose,
            calm: CALM_FRAMES,
            last_seen: None,
            usual_share: 0.0,
            has_jumped: false,
            unseen: 1,
            may_have_left: false,
        }
    }

    /// Moves it to where it is now, or loses it. `least_move` is the least distance between its surfaces that is a move.
    pub fn follow(&mut self, body: &Body, now: &Moment, least_move: f32) {
        (self.previous, self.has_jumped) = (self.world_from_object, false);
        let Some(before) = self.fit else { return self.wait(body, now) };
        self.last_seen = Some(before.scan_from_object);
        let (frame, last) = (&now.frame, now.scan_from(self.world_from_object));
        let best = self.best_fit(body, frame, last, &before);
        let at_anchor = body.at(frame, now.scan_from(self.anchor));
        // Most of a move shows across the surface. A slide along it shows only at the outline.
        let least_move = least_move.max(0.4 * frame.noise(frame.eye.distance(last.translation.into())));
        let has_moved = body.distance_between(frame, &at_anchor.scan_from_object, &best.scan_from_object) > least_move
            || body.slide_between(&at_anchor.scan_from_object, &best.scan_from_object)
                > (1.5 * least_move).max(frame.pixel_width_at(last.translation.into()))
            || at_anchor.contradicted > best.contradicted + 2.0 + 0.02 * best.visible;
        self.usual_share = before.share().max(FADING * self.usual_share);
        let most_misfit = if self.calm < CALM_FRAMES { FOLLOWED[1] } else { FOLLOWED[1].min(before.misfit() + SUDDEN) };
        let is_credible = best.holds([FOLLOWED[0].max(STILL_SHOWN[0] * self.usual_share), most_misfit]);
        // The odometry too may have been drawn to another object.
        let has_shifted = is_apart(&before.scan_from_object, &at_anchor.scan_from_object, body) && !now.is_posed;
        let is_in_place =
            at_anchor.holds([UNMOVED[0], UNMOVED[1].min(if has_shifted { most_misfit } else { f32::MAX })]);
        let has_moved = is_credible && (has_moved && best.merit() > 0.97 * at_anchor.merit() || !is_in_place);
        if !has_moved && self.calm >= CALM_FRAMES {
            return if is_in_place { self.fit = Some(at_anchor) } else { self.step_back() };
        } else if !is_credible {
            return self.step_back();
        }
        let step = last.inverse() * best.scan_from_object;
        let way = step.translation.length()
            + Quat::from_affine3a(&step).normalize().to_scaled_axis().length() * body.radius();
        self.step = damped(step, (way / (TREMBLE * body.diagonal())).clamp(0.25, 1.0));
        (self.world_from_object, self.fit) = (now.world_from(last * self.step), Some(best));
        self.calm = if has_moved { 0 } else { self.calm + 1 };
        if has_moved || self.calm == CALM_FRAMES {
            self.anchor = self.world_from_object;
        }
        if self.calm == CALM_FRAMES {
            self.step = Affine3A::IDENTITY;
        }
    }

    fn best_fit(&self, body: &Body, frame: &PixelMap, last: Affine3A, before: &Alignment) -> Alignment {
        let expected = last * damped(self.step, 0.9);
        let near = body.fit(frame, expected, NEAR);
        if near.merit() >= 0.92 * before.merit() && near.holds(TAKEN_UP) {
            return near;
        }
        // Whatever hides it is near it too, so a far match must be about as good as the last one was.
        let others = [last, before.scan_from_object].into_iter().filter(|start| is_apart(start, &expected, body));
        [expected].into_iter().chain(others).map(|start| body.fit(frame, start, FAR)).fold(near, |best, far| {
            let is_better = far.merit() > 1.1 * best.merit() + 3.0 && far.is_clean_beside(&best);
            if is_better && far.holds([JUMPED[0].max(0.7 * before.share()), JUMPED[1]]) { far } else { best }
        })
    }

    /// Looks for a lost one where it was.
    fn wait(&mut self, body: &Body, now: &Moment) {
        self.unseen += 1;
        let pose = now.scan_from(self.world_from_object);
        let slipped = self.last_seen.filter(|seen| !now.is_posed && is_apart(seen, &pose, body));
        if let Some(fit) =
            slipped.map(|seen| body.at(&now.frame, seen)).filter(|fit| fit.holds([STILL_SHOWN[1], CLEAN]))
        {
            return self.jump_to(now, fit);
        } else if !body.is_in_view(&now.frame, &pose) {
            return;
        }
        let unmoved = body.at(&now.frame, pose);
        self.may_have_left |= unmoved.is_vacant();
        if unmoved.holds([TAKEN_UP[0], CLEAN]) {
            self.jump_to(now, unmoved);
        } else if self.unseen < 30 || self.unseen.is_multiple_of(16) {
            self.take_up_showing(STILL_SHOWN[1] * self.usual_share, body, now, [self.world_from_object]);
        }
    }

    /// Loses it where it was before this frame.
    pub fn step_back(&mut self) {
        let (may_have_left, unseen) = (self.may_have_left || self.calm < CALM_FRAMES, self.unseen.max(1));
        *self = Self {
            may_have_left,
            unseen,
            usual_share: self.usual_share,
            last_seen: self.last_seen,
            ..Self::at(self.previous)
        };
    }

    /// Looks for it round each of `guesses`, and goes there if that is sure, and clearly better than where it is. A
    /// guess that is about right is taken as it is.
    pub fn take_up(&mut self, body: &Body, now: &Moment, guesses: impl IntoIterator<Item = DAffine3>) -> bool {
        self.take_up_showing(0.0, body, now, guesses)
    }

    /// The same, if at least this `share` of it is in sight.
    pub fn take_up_showing(
        &mut self,
        share: f32,
        body: &Body,
        now: &Moment,
        guesses: impl IntoIterator<Item = DAffine3>,
    ) -> bool {
        let tries = guesses.into_iter().map(|guess| now.scan_from(guess)).flat_map(|guess| {
            [body.at(&now.frame, guess), body.fit(&now.frame, guess, NEAR), body.fit(&now.frame, guess, FAR)]
        });
        let best = tries
            .filter(|own| own.holds([TAKEN_UP[0].max(share), TAKEN_UP[1]]))
            .reduce(|best, next| if next.merit() > 1.03 * best.merit() { next } else { best });
        let best = best.filter(|best| self.fit.is_none_or(|own| best.beats(&own)));
        best.inspect(|&best| self.jump_to(now, best)).is_some()
    }

    /// Has it seen in this alignment, at rest.
    pub fn jump_to(&mut self, now: &Moment, fit: Alignment) {
        let (Self { previous, usual_share, .. }, has_jumped) = (*self, self.has_jumped || self.fit.is_none());
        *self = Self {
            fit: Some(fit),
            previous,
            usual_share,
            has_jumped,
            unseen: 0,
            ..Self::at(now.world_from(fit.scan_from_object))
        };
    }

    /// Gives the object another frame, without moving it.
    pub fn reframe(&mut self, old_from_new: Affine3A) {
        for pose in [&mut self.world_from_object, &mut self.previous, &mut self.anchor] {
            *pose = rigid_again(*pose * old_from_new.as_daffine3());
        }
        self.step = old_from_new.inverse() * self.step * old_from_new;
        self.fit.iter_mut().for_each(|fit| fit.scan_from_object *= old_from_new);
    }
}

impl Moment<'_> {
    pub fn scan_from(&self, world_from_object: DAffine3) -> Affine3A {
        (self.world_from_scan.inverse() * world_from_object).as_affine3a()
    }

    fn world_from(&self, scan_from_object: Affine3A) -> DAffine3 {
        rigid_again(self.world_from_scan * scan_from_object.as_daffine3())
    }
}

/// So that rounding does not pile up.
pub(super) fn rigid_again(pose: DAffine3) -> DAffine3 {
    let (_, rotation, translation) = pose.to_scale_rotation_translation();
    DAffine3::from_rotation_translation(rotation.normalize(), translation)
}

/// Whether two poses are far enough apart to be worth a try each.
fn is_apart(a: &Affine3A, b: &Affine3A, body: &Body) -> bool {
    a.translation.distance(b.translation) > TREMBLE * body.diagonal()
}

fn damped(motion: Affine3A, share: f32) -> Affine3A {
    let turn = Quat::IDENTITY.slerp(Quat::from_affine3a(&motion).normalize(), share);
    Affine3A::from_rotation_translation(turn, (motion.translation * share).into())
}

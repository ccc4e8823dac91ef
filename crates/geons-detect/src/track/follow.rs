//! One object's pose from frame to frame.

use geons_shapes::OrientedPoint;
use glam::{Affine3A, DAffine3, DMat3, DQuat, Quat, Vec3};

use super::body::{Alignment, Body};
use super::frame::Frame;
use super::tracked::{State, TrackedObject};
use crate::detector::Detector;
use crate::object::Object;
use crate::pose::Symmetry;

/// In tolerances: how far from its expected pose an object is looked for, at first and if that is not enough.
const NEAR: f32 = 2.0;
const FAR: f32 = 7.0;
/// The share of an object that must be in sight to go on following it, and to take it up anew.
const LEAST_SHARE: f32 = 0.12;
const SURE_SHARE: f32 = 0.35;
/// A move of under this share of the diagonal is mostly noise, and is followed slowly.
const TREMBLE: f32 = 0.012;

/// A frame, with its place in the world.
pub(super) struct Moment<'a> {
    pub frame: Frame<'a>,
    /// From offsets to the scan's origin.
    pub world_from_scan: DAffine3,
}

pub(super) struct Track {
    pub id: u64,
    /// As it was found, but in its own frame.
    pub object: Object,
    pub body: Body,
    pub world_from_object: DAffine3,
    /// The last frame's move, in its own frame.
    motion: Affine3A,
    /// Where it was before this frame, and whether it has been taken up anew since.
    previous: DAffine3,
    pub has_jumped: bool,
    /// `None` while it is lost.
    pub fit: Option<Alignment>,
    /// Frames since it was last seen.
    pub unseen: u64,
    /// Whether it was surely an object: else it is soon forgotten once it is lost.
    pub is_confirmed: bool,
}

impl Track {
    /// Of an object that `model` has found, with no pose yet.
    pub fn new(model: &Detector, found: &Object) -> Option<Self> {
        let object = found.moved(DAffine3::from_mat4(found.scene_from_object).inverse());
        let fit = object.fit.as_ref()?;
        let exact = model.exact().parts.iter().find(|own| found.alternatives.is_some() && own.name == fit.example);
        let ((points, spacing), template_from_example) = match exact {
            Some(own) => (own.part.surface(), own.part_from_example),
            None => {
                let own = model.templates_of(found.category.as_ref()?).find(|template| template.name == fit.example)?;
                ((&own.points[..], own.spacing), own.template_from_example)
            }
        };
        let object_from_template =
            (DAffine3::from_mat4(fit.scene_from_example) * template_from_example.inverse()).as_affine3a();
        let for_normals = object_from_template.matrix3.inverse().transpose();
        let points = points.iter().map(|point| OrientedPoint {
            position: object_from_template.transform_point3(point.position),
            normal: (for_normals * point.normal).normalize_or_zero(),
        });
        let body = Body::new(points.collect(), spacing * fit.scale.max_element(), object.size, object.symmetry);
        let (world_from_object, motion, is_confirmed) =
            (DAffine3::IDENTITY, Affine3A::IDENTITY, object.probability > 0.8);
        Some(Self {
            id: 0,
            object,
            body,
            world_from_object,
            motion,
            previous: world_from_object,
            has_jumped: false,
            fit: None,
            unseen: 0,
            is_confirmed,
        })
    }

    /// Starts its history at the pose that it has now.
    pub fn begin(&mut self, id: u64) {
        (self.id, self.previous) = (id, self.world_from_object);
    }

    /// Moves it to where it is now, or loses it.
    pub fn follow(&mut self, now: &Moment) {
        (self.previous, self.has_jumped) = (self.world_from_object, false);
        let last = now.scan_from(self.world_from_object);
        let Some(before) = self.fit else {
            self.unseen += 1;
            // One that has long been gone is looked for only now and then.
            if self.unseen < 30 || (self.unseen + self.id).is_multiple_of(16) {
                self.take_up(now, [self.world_from_object]);
            }
            return;
        };
        let expected = last * damped(self.motion, 0.9);
        let mut best = self.body.fit(&now.frame, expected, NEAR);
        // Whatever hides it is near it too, so a far match must be about as good as the last one was.
        if best.merit() < 0.92 * before.merit() || !best.holds(SURE_SHARE) {
            for start in [expected, last] {
                let far = self.body.fit(&now.frame, start, FAR);
                best = if far.merit() > 1.1 * best.merit() + 3.0
                    && far.is_clean_beside(Some(best))
                    && far.holds((0.7 * before.share()).max(2.0 * LEAST_SHARE))
                {
                    far
                } else {
                    best
                };
            }
        }
        if !best.holds(LEAST_SHARE) {
            return self.step_back();
        }
        let motion = last.inverse() * best.scan_from_object;
        let turn = Quat::from_affine3a(&motion).normalize().to_scaled_axis();
        let way = motion.translation.length() + turn.length() * self.body.radius();
        self.motion = damped(motion, (way / (TREMBLE * self.body.diagonal)).clamp(0.25, 1.0));
        self.world_from_object = now.world_from(last * self.motion);
        self.fit = Some(best);
    }

    /// Loses it where it was before this frame.
    pub fn step_back(&mut self) {
        self.world_from_object = self.previous;
        (self.fit, self.motion, self.unseen) = (None, Affine3A::IDENTITY, self.unseen.max(1));
    }

    /// Looks for it round each of `guesses`, and goes there if that is sure, and clearly better than where it is.
    pub fn take_up(&mut self, now: &Moment, guesses: impl IntoIterator<Item = DAffine3>) -> bool {
        let tries = guesses
            .into_iter()
            .flat_map(|guess| [NEAR, FAR].map(|reach| self.body.fit(&now.frame, now.scan_from(guess), reach)));
        let best = tries.reduce(|best, next| if next.merit() > 1.03 * best.merit() { next } else { best });
        let best = best.filter(|best| {
            best.holds(SURE_SHARE)
                && self.fit.is_none_or(|own| best.merit() > 1.04 * own.merit() + 3.0 && best.is_clean_beside(Some(own)))
        });
        if let Some(best) = best {
            self.has_jumped = self.fit.is_none();
            (self.world_from_object, self.fit, self.unseen) = (now.world_from(best.scan_from_object), Some(best), 0);
        }
        best.is_some()
    }

    /// Its own frame, if it were the object `found`, which must be in the world's. `None` if they are not alike.
    pub fn frame_as(&self, found: &Object) -> Option<DAffine3> {
        // A box's frame follows the side that it stands on.
        let orders: &[[usize; 3]] = if found.symmetry == Symmetry::Box {
            &[[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]]
        } else {
            &[[0, 1, 2]]
        };
        let unlikeness =
            |order: &&[usize; 3]| (Vec3::from(order.map(|axis| found.size[axis])) - self.object.size).length();
        let order = orders.iter().min_by(|a, b| unlikeness(a).total_cmp(&unlikeness(b)))?;
        let [x, y, _] = order.map(|axis| found.scene_from_object.col(axis).truncate());
        let is_alike = found.category == self.object.category && unlikeness(&order) < 0.3 * self.body.diagonal;
        // What is round keeps the heading that it has.
        let own = self.world_from_object.matrix3;
        let turn = match self.object.symmetry {
            Symmetry::Ball => own,
            Symmetry::Round => DMat3::from_quat(DQuat::from_rotation_arc(own.y_axis, y.normalize())) * own,
            _ => DMat3::from_cols(x, y, x.cross(y)),
        };
        is_alike.then(|| DAffine3::from_mat3_translation(turn, found.center))
    }

    pub fn report(&self) -> TrackedObject {
        let mut object = self.object.moved(self.world_from_object);
        if let Some((own, fit)) = object.fit.as_mut().zip(self.fit) {
            own.fit_error = fit.error;
        }
        TrackedObject { id: self.id, state: if self.fit.is_some() { State::Tracked } else { State::Lost }, object }
    }
}

impl Moment<'_> {
    fn scan_from(&self, world_from_object: DAffine3) -> Affine3A {
        (self.world_from_scan.inverse() * world_from_object).as_affine3a()
    }

    /// Made rigid again, so that rounding does not pile up.
    fn world_from(&self, scan_from_object: Affine3A) -> DAffine3 {
        let (_, rotation, center) =
            (self.world_from_scan * scan_from_object.as_daffine3()).to_scale_rotation_translation();
        DAffine3::from_rotation_translation(rotation.normalize(), center)
    }
}

fn damped(motion: Affine3A, share: f32) -> Affine3A {
    let turn = Quat::IDENTITY.slerp(Quat::from_affine3a(&motion).normalize(), share);
    Affine3A::from_rotation_translation(turn, (motion.translation * share).into())
}

//! What a frame says of a body in one pose.

use geons_shapes::OrientedPoint;
use geons_surface::PixelMap;
use glam::Affine3A;

/// In tolerances. What lies nearer than this before a surface is too thin to be a hand: it is another surface.
const CROWDING: f32 = 2.5;

/// A pose, and the tally of the points that should be visible in it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Alignment {
    /// Rigid.
    pub scan_from_object: Affine3A,
    pub visible: f32,
    /// Those that lie on what was seen, each counting less the farther off it is.
    pub agreeing: f32,
    /// Those that the camera saw through.
    pub contradicted: f32,
    /// Those that lie just behind what was seen.
    pub crowded: f32,
    /// The RMS distance of the agreeing ones.
    pub error: f32,
}

impl Alignment {
    /// In points.
    pub fn merit(&self) -> f32 {
        self.agreeing - 2.0 * self.contradicted
    }

    /// The share of what should be visible that is.
    pub fn share(&self) -> f32 {
        self.agreeing / self.visible.max(1.0)
    }

    /// The points that show another shape, for each that agrees. What is hidden counts for neither.
    pub fn misfit(&self) -> f32 {
        (self.contradicted + self.crowded) / self.agreeing.max(1.0)
    }

    /// Whether next to none of it is seen through, or less than in `other`. An object that is laid on the hand in front
    /// of it agrees with much, but not with what shows beside the hand.
    pub fn is_clean_beside(&self, other: &Self) -> bool {
        self.contradicted <= other.contradicted.max(0.12 * self.agreeing)
    }

    /// Whether it is better than `other` by more than noise.
    pub fn beats(&self, other: &Self) -> bool {
        self.merit() > 1.04 * other.merit() + 3.0 && self.is_clean_beside(other)
    }

    /// Whether the object is there: with at least this share of it in sight, and at most this [misfit](Self::misfit).
    pub fn holds(&self, [share, misfit]: [f32; 2]) -> bool {
        self.agreeing >= 10.0 && self.share() >= share && self.misfit() < misfit
    }

    /// Whether the camera saw through much of the place.
    pub fn is_vacant(&self) -> bool {
        self.contradicted > 0.3 * self.visible
    }
}

/// What a frame says of one point of a body.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    /// It saw a point this far along the normal.
    Agrees(f32),
    SeenThrough,
    Crowded,
    /// Hidden, or out of view.
    Unknown,
}

#[inline]
pub(super) fn judge(frame: &PixelMap, pose: &Affine3A, point: &OrientedPoint, tolerance: f32) -> Verdict {
    let place = pose.transform_point3(point.position);
    let Some(seen) = frame.seen_towards(place) else { return Verdict::Unknown };
    let (distance, squared) = (pose.transform_vector3(point.normal).dot(seen - place), seen.distance_squared(place));
    if distance.abs() < tolerance && squared < (3.0 * tolerance).powi(2) {
        Verdict::Agrees(distance)
    } else if (seen - place).dot(place - frame.eye) > 0.0 {
        Verdict::SeenThrough
    } else if distance < CROWDING * tolerance && squared < (3.0 * CROWDING * tolerance).powi(2) {
        Verdict::Crowded
    } else {
        Verdict::Unknown
    }
}

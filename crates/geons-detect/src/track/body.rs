//! An object's surface, and how to lay it on a frame: iterative closest points, matched along the camera's rays.

use std::f32::consts::TAU;

use geons_shapes::OrientedPoint;
use geons_surface::statistics::Moments;
use geons_surface::{Canvas, View};
use glam::{Affine3A, Quat, Vec2, Vec3};
use nalgebra::{Matrix6, Vector6};

use super::frame::Frame;
use crate::pose::Symmetry;

/// How far a point may lie from the surface and agree with it, as a share of the object's diagonal.
const TOLERANCE: f32 = 0.025;
/// A surface whose normal's cosine to the ray is under this is not measured well.
const GRAZING: f32 = 0.25;
/// The say of the expected pose, in points. It decides what the points leave open.
const STIFFNESS: f32 = 3.0;

/// A surface in its object's frame.
pub(super) struct Body {
    points: Vec<OrientedPoint>,
    spacing: f32,
    pub diagonal: f32,
    /// The axes that it looks the same about, and so never turns about.
    is_locked: [bool; 3],
}

/// A pose, and what the frame says of the points that should be visible in it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Alignment {
    /// Rigid.
    pub scan_from_object: Affine3A,
    visible: f32,
    /// Those that lie on what was seen, each counting less the farther off it is.
    agreeing: f32,
    /// Those that the camera saw through.
    contradicted: f32,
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

    /// Whether next to none of it is seen through, or less than of `other`. An object that is laid on the hand in front
    /// of it agrees with much, but not with what shows beside the hand.
    pub fn is_clean_beside(&self, other: Option<Self>) -> bool {
        self.contradicted <= (0.12 * self.agreeing).max(other.map_or(0.0, |other| other.contradicted))
    }

    /// Whether the object is there, with at least this share of it in sight.
    pub fn holds(&self, share: f32) -> bool {
        self.agreeing >= 10.0 && self.share() >= share && self.contradicted < 0.6 * self.agreeing
    }
}

/// What a frame says of one point of a body.
enum Verdict {
    /// It saw a point this far along the normal.
    Agrees(f32),
    SeenThrough,
    /// Hidden, or out of view.
    Unknown,
}

impl Body {
    pub fn new(points: Vec<OrientedPoint>, spacing: f32, size: Vec3, symmetry: Symmetry) -> Self {
        let is_ball = symmetry == Symmetry::Ball;
        Self {
            points,
            spacing,
            diagonal: size.length(),
            is_locked: [is_ball, is_ball || symmetry == Symmetry::Round, is_ball],
        }
    }

    /// The pose near `expected` that agrees best with `frame`. Points are matched from `reach` tolerances away at
    /// first.
    pub fn fit(&self, frame: &Frame, expected: Affine3A, reach: f32) -> Alignment {
        let center = expected.translation.into();
        let tolerance = (TOLERANCE * self.diagonal).max(1.2 * frame.pixel_width_at(center));
        let (mut pose, mut offset) = (expected, Vector6::zeros());
        let mut visible = self.visible_from(expected.inverse().transform_point3(frame.eye));
        let narrowing = std::iter::successors(Some(reach), |reach| Some(0.7 * reach)).take_while(|&reach| reach > 1.0);
        for (step, reach) in narrowing.chain([1.0; 2]).enumerate() {
            // The pull back towards what was expected.
            let (mut hessian, mut gradient) = (Matrix6::identity() * STIFFNESS, -offset * STIFFNESS);
            (0..3).filter(|&axis| self.is_locked[axis]).for_each(|axis| hessian[(3 + axis, 3 + axis)] = 1e12);
            self.gather(frame, &pose, &visible, reach * tolerance, |way, anchor, distance, weight| {
                let turn = anchor.cross(way) / self.radius();
                let row = Vector6::new(way.x, way.y, way.z, turn.x, turn.y, turn.z);
                hessian += row * (row.transpose() * weight);
                gradient += row * (weight * distance);
            });
            let Some(change) = hessian.cholesky().map(|factors| factors.solve(&gradient)) else { break };
            let [shift, turn] = [0, 3].map(|first| Vec3::from_slice(&change.as_slice()[first..]));
            pose *= Affine3A::from_rotation_translation(Quat::from_scaled_axis(turn / self.radius()), shift);
            offset += change;
            if step == 3 {
                visible = self.visible_from(pose.inverse().transform_point3(frame.eye));
            }
        }
        let mut fit = Alignment {
            scan_from_object: pose,
            visible: visible.len() as f32,
            agreeing: 0.0,
            contradicted: 0.0,
            error: 0.0,
        };
        let mut seen = Vec::new();
        for point in &visible {
            match judge(frame, &pose, point, tolerance) {
                Verdict::Agrees(distance) => {
                    seen.push(point.position + point.normal * distance);
                    let weight = 1.0 - (distance / tolerance).powi(2);
                    (fit.agreeing, fit.error) = (fit.agreeing + weight, fit.error + weight * distance * distance);
                }
                Verdict::SeenThrough => fit.contradicted += 1.0,
                Verdict::Unknown => {}
            }
        }
        let agreeing = if seen.is_empty() || self.is_sunk(frame, &pose, &seen, tolerance) { 0.0 } else { fit.agreeing };
        Alignment { error: (fit.error / fit.agreeing.max(1.0)).sqrt(), agreeing, ..fit }
    }

    /// Whether what was `seen` of it is a piece of a plane that goes on all round it. An object that has been taken
    /// away would else sink until one face lay in the table, with the rest hidden below.
    fn is_sunk(&self, frame: &Frame, pose: &Affine3A, seen: &[Vec3], tolerance: f32) -> bool {
        let moments = Moments::of(seen.iter().copied());
        let [normal, first, second] = moments.axes_about_mean().vectors;
        let (mut on_it, mut past_it) = (0, 0);
        for way in (0..12).map(|hour| Vec2::from_angle(TAU * hour as f32 / 12.0) * 0.6 * self.diagonal) {
            let position = normal * normal.dot(moments.mean()) + first * way.x + second * way.y;
            match judge(frame, pose, &OrientedPoint { position, normal }, 0.6 * tolerance) {
                Verdict::Agrees(_) => on_it += 1,
                Verdict::SeenThrough => past_it += 1,
                Verdict::Unknown => {}
            }
        }
        on_it >= 4 && 2 * on_it > 3 * past_it
    }

    /// About that of its points: a turn of 1 over this moves them as far as a shift of 1 does.
    pub fn radius(&self) -> f32 {
        0.3 * self.diagonal
    }

    /// Tells `pull` which way, in the object's frame, each point should go: where, how far, and with what weight.
    fn gather(
        &self,
        frame: &Frame,
        pose: &Affine3A,
        points: &[OrientedPoint],
        reach: f32,
        mut pull: impl FnMut(Vec3, Vec3, f32, f32),
    ) {
        let object_from_scan = pose.inverse();
        for point in points {
            match judge(frame, pose, point, reach) {
                Verdict::Agrees(distance) => {
                    // What lies in front of it may be a finger.
                    let reach = if distance > 0.0 { 0.6 * reach } else { reach };
                    pull(point.normal, point.position, distance, (1.0 - (distance / reach).powi(2)).max(0.0).powi(2))
                }
                // It sticks out of the outline. Nothing else stops a box from sliding along its faces.
                Verdict::SeenThrough => {
                    let place = pose.transform_point3(point.position);
                    let Some(nearest) = frame.nearest_to(place, 2.0 * reach) else { continue };
                    let (way, distance) =
                        (object_from_scan.transform_point3(nearest) - point.position).normalize_and_length();
                    if distance < 2.5 * reach {
                        pull(way, point.position, (distance - frame.pixel_width_at(place)).max(0.0), 0.5);
                    }
                }
                Verdict::Unknown => {}
            }
        }
    }

    /// Its points that face `eye`, which is in its own frame, and that it does not hide itself.
    fn visible_from(&self, eye: Vec3) -> Vec<OrientedPoint> {
        let cosine = |point: &OrientedPoint| point.normal.dot((eye - point.position).normalize_or_zero());
        let mut facing: Vec<OrientedPoint> = self.points.iter().filter(|point| cosine(point) > 0.0).copied().collect();
        let focal = (1.5 * eye.length() / self.spacing).min(64.0 * eye.length() / self.diagonal);
        let view = (!facing.is_empty()).then(|| {
            View::round(eye, facing.iter().map(|p| p.position), |sides| focal.min(96.0 / sides.max_element()))
        });
        let Some(view) = view.flatten() else { return Vec::new() };
        let mut canvas = Canvas::new(view);
        facing.iter().for_each(|point| canvas.square(point.position, 1.0, 0));
        facing.retain(|point| {
            let at = view.project(point.position);
            let is_in_front = |pixel: usize| (at.z - canvas.depths[pixel]) * cosine(point) < 1.2 * self.spacing;
            cosine(point) > GRAZING && view.pixel_at(at).is_some_and(is_in_front)
        });
        facing
    }
}

#[inline]
fn judge(frame: &Frame, pose: &Affine3A, point: &OrientedPoint, tolerance: f32) -> Verdict {
    let place = pose.transform_point3(point.position);
    let Some(seen) = frame.seen_towards(place) else { return Verdict::Unknown };
    let distance = pose.transform_vector3(point.normal).dot(seen - place);
    if distance.abs() < tolerance && seen.distance_squared(place) < (3.0 * tolerance).powi(2) {
        Verdict::Agrees(distance)
    } else if (seen - place).dot(place - frame.eye) > 0.0 {
        Verdict::SeenThrough
    } else {
        Verdict::Unknown
    }
}

//! An object's surface, and how to lay it on a frame: iterative closest points, matched along the camera's rays.

use geons_shapes::OrientedPoint;
use geons_surface::statistics::spread;
use geons_surface::{Canvas, NormalEquations, PixelMap, View};
use glam::{Affine3A, Quat, Vec2, Vec3};

use super::alignment::{Alignment, Verdict, judge};
use super::contour::Edge;
use super::flush::is_flush;
use crate::pose::Symmetry;

/// How far a point may lie from the surface and agree with it, as a share of the object's diagonal.
const TOLERANCE: f32 = 0.025;
/// A surface whose normal's cosine to the ray is under this is not measured well.
const GRAZING: f32 = 0.25;
/// The say of the present pose in each step, as a share of the points'. It decides what they leave open.
const DAMPING: f32 = 0.015;
/// The say of all its edges, as a share of the points'.
const EDGES: f32 = 0.2;
/// The most points that are laid on a frame.
const MOST_VISIBLE: usize = 450;
/// What a guessed point counts for when the frame disagrees with it.
const GUESS: f32 = 0.5;

/// A point, and whether it is a guess: an example's, on a side of the object that has not been seen.
pub(super) type BodyPoint = (OrientedPoint, bool);

/// A surface in its object's frame.
pub(super) struct Body {
    pub points: Vec<BodyPoint>,
    pub edges: Vec<Edge>,
    pub spacing: f32,
    /// The sides of its box.
    pub size: Vec3,
    /// It never turns about an axis that it looks the same about.
    pub symmetry: Symmetry,
    /// Whether it was found level with what is round it, as a built-in cabinet is.
    pub is_built_in: bool,
}

impl Body {
    /// How far a point may lie from the surface of a body of this `size` at `center`, and agree with it. For a thin one
    /// that is less than its thickness, or the table would agree with it.
    pub fn tolerance(frame: &PixelMap, size: Vec3, center: Vec3) -> f32 {
        let usual = TOLERANCE * size.length();
        let blur = (1.2 * frame.pixel_width_at(center)).max(2.0 * frame.noise(center.distance(frame.eye)));
        blur.min(4.0 * usual).max((0.4 * size.min_element()).clamp(0.4 * usual, usual))
    }

    pub fn diagonal(&self) -> f32 {
        self.size.length()
    }

    /// About that of its points: a turn of 1 over this moves them as far as a shift of 1 does.
    pub fn radius(&self) -> f32 {
        0.3 * self.diagonal()
    }

    /// Whether any of it may be in view.
    pub fn is_in_view(&self, frame: &PixelMap, pose: &Affine3A) -> bool {
        frame.camera.may_see(frame.camera.camera_from_scan.transform_point3a(pose.translation), 0.5 * self.diagonal())
    }

    /// The pose near `expected` that agrees best with `frame`. Points are matched from `reach` tolerances away at
    /// first.
    pub fn fit(&self, frame: &PixelMap, expected: Affine3A, reach: f32) -> Alignment {
        let tolerance = Self::tolerance(frame, self.size, expected.translation.into());
        let reach = reach * (TOLERANCE * self.diagonal() / tolerance).max(1.0);
        let (mut pose, mut visible) = (expected, self.visible_from(frame, &expected));
        let narrowing = std::iter::successors(Some(reach), |reach| Some(0.7 * reach)).take_while(|&reach| reach > 1.0);
        for (step, reach) in narrowing.chain([1.0; 3]).enumerate() {
            pose = self.without_spin(self.step(frame, pose, &visible, reach * tolerance, tolerance), &expected);
            if step == 4 && reach > 1.0 {
                visible = self.visible_from(frame, &pose);
            }
        }
        self.tally(frame, pose, &visible)
    }

    /// What `frame` says of it in `pose`, unmoved.
    pub fn at(&self, frame: &PixelMap, pose: Affine3A) -> Alignment {
        self.tally(frame, pose, &self.visible_from(frame, &pose))
    }

    /// With the edges that `frame` shows of it in `pose`, and knowing whether it is built in.
    pub fn taught(self, frame: &PixelMap, pose: Affine3A) -> Self {
        let (tolerance, visible) =
            (Self::tolerance(frame, self.size, pose.translation.into()), self.visible_from(frame, &pose));
        let seen: Vec<OrientedPoint> = visible.iter().filter(|own| !own.1).map(|own| own.0).collect();
        let edges = Edge::all_near(frame, &pose, &seen, (1.5 * self.spacing).max(2.0 * tolerance), tolerance);
        Self { edges, is_built_in: self.tally(frame, pose, &visible).agreeing == 0.0, ..self }
    }

    /// The RMS distance between its edges in two poses.
    pub fn slide_between(&self, from: &Affine3A, to: &Affine3A) -> f32 {
        let motion = from.inverse() * *to;
        let slides = self
            .edges
            .iter()
            .map(|edge| edge.outward.dot(motion.transform_point3(edge.point.position) - edge.point.position));
        (slides.map(|slide| slide * slide).sum::<f32>() / self.edges.len().max(1) as f32).sqrt()
    }

    /// The RMS distance between its visible surfaces in two poses. A slide along the surface does not count.
    pub fn distance_between(&self, frame: &PixelMap, from: &Affine3A, to: &Affine3A) -> f32 {
        let (motion, eye) = (from.inverse() * *to, from.inverse().transform_point3(frame.eye));
        let facing = spread(&self.points, 256).map(|own| own.0).filter(|own| own.normal.dot(eye - own.position) > 0.0);
        let squares = facing
            .map(|own| Vec2::new(own.normal.dot(motion.transform_point3(own.position) - own.position).powi(2), 1.0));
        let sum: Vec2 = squares.sum();
        (sum.x / sum.y.max(1.0)).sqrt()
    }

    fn step(&self, frame: &PixelMap, pose: Affine3A, points: &[BodyPoint], reach: f32, tolerance: f32) -> Affine3A {
        let mut equations = NormalEquations::new(self.radius());
        for (point, is_guess) in points {
            let (arm, trust) = (pose.transform_vector3a(point.position.into()), if *is_guess { GUESS } else { 1.0 });
            match judge(frame, &pose, point, reach) {
                Verdict::Agrees(distance) => {
                    // What lies in front of it may be a finger.
                    let reach = if distance > 0.0 { 0.6 * reach } else { reach };
                    let weight = trust * (1.0 - (distance / reach).powi(2)).max(0.0).powi(2);
                    equations.add(arm, pose.transform_vector3a(point.normal.into()), distance, weight);
                }
                // It sticks out of the outline. Nothing else stops a box from sliding along its faces.
                Verdict::SeenThrough => {
                    let place = Vec3::from(pose.translation + arm);
                    let Some(nearest) = nearest_seen(frame, place, 2.0 * reach) else { continue };
                    let (way, distance) = (nearest - place).normalize_and_length();
                    if distance < 2.5 * reach {
                        equations.add(arm, way.into(), (distance - frame.pixel_width_at(place)).max(0.0), 0.5 * trust);
                    }
                }
                Verdict::Crowded | Verdict::Unknown => {}
            }
        }
        let (say, sideways) =
            ((EDGES * points.len() as f32 / self.edges.len() as f32).min(1.5), reach.max(2.0 * tolerance));
        for edge in &self.edges {
            let Some(offset) = edge.offset(frame, &pose, [-sideways, sideways], tolerance) else { continue };
            let [arm, outward] = [edge.point.position, edge.outward].map(|own| pose.transform_vector3a(own.into()));
            equations.add(arm, outward, offset, say * (1.0 - (offset / sideways).powi(2)).max(0.0));
        }
        equations.step(pose, DAMPING).0
    }

    /// `pose` without the turn since `before` that its symmetry hides.
    fn without_spin(&self, pose: Affine3A, before: &Affine3A) -> Affine3A {
        let tilt = match self.symmetry {
            Symmetry::Ball => Quat::IDENTITY,
            Symmetry::Round => {
                let [from, to] = [before, &pose].map(|own| Vec3::from(own.matrix3.y_axis).normalize());
                Quat::from_scaled_axis(from.cross(to))
            }
            _ => return pose,
        };
        Affine3A::from_rotation_translation((tilt * Quat::from_affine3a(before)).normalize(), pose.translation.into())
    }

    fn tally(&self, frame: &PixelMap, pose: Affine3A, visible: &[BodyPoint]) -> Alignment {
        let tolerance = Self::tolerance(frame, self.size, pose.translation.into());
        let mut fit = Alignment { scan_from_object: pose, visible: visible.len() as f32, ..Alignment::default() };
        let mut seen = Vec::new();
        for (point, is_guess) in visible {
            match judge(frame, &pose, point, tolerance) {
                Verdict::Agrees(distance) => {
                    seen.push(pose.transform_point3(point.position + point.normal * distance));
                    let weight = 1.0 - (distance / tolerance).powi(2);
                    (fit.agreeing, fit.error) = (fit.agreeing + weight, fit.error + weight * distance * distance);
                }
                Verdict::SeenThrough => fit.contradicted += if *is_guess { GUESS } else { 1.0 },
                // An example that is a little too thin tells nothing.
                Verdict::Crowded => fit.crowded += f32::from(!is_guess),
                Verdict::Unknown => {}
            }
        }
        let is_sunk = !self.is_built_in && !seen.is_empty() && is_flush(frame, &seen, 0.6 * self.diagonal(), tolerance);
        Alignment {
            error: (fit.error / fit.agreeing.max(1.0)).sqrt(),
            agreeing: if is_sunk { 0.0 } else { fit.agreeing },
            ..fit
        }
    }

    /// Its points that face the camera, and that it does not hide itself.
    fn visible_from(&self, frame: &PixelMap, pose: &Affine3A) -> Vec<BodyPoint> {
        let eye = pose.inverse().transform_point3(frame.eye);
        let cosine = |point: &OrientedPoint| point.normal.dot((eye - point.position).normalize_or_zero());
        let mut facing: Vec<BodyPoint> = self.points.iter().filter(|own| cosine(&own.0) > 0.0).copied().collect();
        let focal = (1.5 * eye.length() / self.spacing).min(64.0 * eye.length() / self.diagonal());
        let places = spread(&facing, 128).map(|own| own.0.position);
        let view =
            (!facing.is_empty()).then(|| View::round(eye, places, |sides| focal.min(96.0 / sides.max_element())));
        // From very near, no one view takes it all in, and it is taken to hide nothing.
        let mut canvas = view.flatten().map(Canvas::new);
        canvas.iter_mut().for_each(|canvas| facing.iter().for_each(|own| canvas.square(own.0.position, 1.0, 0)));
        facing.retain(|(point, _)| {
            let depth_behind = |canvas: &Canvas| {
                let at = canvas.view.project(point.position);
                Some(at.z - canvas.depths[canvas.view.pixel_at(at)?])
            };
            let cosine = cosine(point);
            cosine > GRAZING
                && canvas.as_ref().and_then(depth_behind).is_none_or(|depth| depth * cosine < 1.2 * self.spacing)
        });
        spread(&facing, MOST_VISIBLE).copied().collect()
    }
}

/// Of some points that were seen in directions up to `reach` beside `place`, the nearest to it.
fn nearest_seen(frame: &PixelMap, place: Vec3, reach: f32) -> Option<Vec3> {
    let (at, pixels) = (frame.project(place), reach / frame.pixel_width_at(place));
    let ways = [Vec2::X, Vec2::Y, Vec2::new(0.7, 0.7), Vec2::new(0.7, -0.7)];
    let offsets = [0.2, -0.2, 0.5, -0.5, 0.9, -0.9].into_iter().flat_map(|share| ways.map(|way| way * share * pixels));
    let seen = offsets.filter_map(|offset| frame.point_at(at + offset));
    seen.min_by(|a, b| a.distance_squared(place).total_cmp(&b.distance_squared(place)))
}

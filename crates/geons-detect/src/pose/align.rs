//! The search for a template's pose: starts, refinement and cost.

use geons_shapes::{OrientedPoint, Primitive};
use geons_surface::statistics::{Moments, spread};
use glam::{Quat, Vec2, Vec3};

use super::target::{Pose, Target};
use super::template::Template;
use super::{matching, refine};
use crate::method::Method;
use crate::object_frame::Geometry;
use crate::scene::Part;

/// Starts that get a few steps of refinement, and how many of those get all.
const TRIED: usize = 6;
const FINISHED: usize = 2;
const FINAL_STEPS: usize = 6;
const INVERSION_PENALTY: f32 = 1.5;
/// A stretched example must fit this much better than one at its own size.
const STRETCH_PENALTY: f32 = 1.2;

/// A pose on its way.
#[derive(Clone, Copy)]
struct Attempt {
    template: usize,
    pose: Pose,
    may_stretch: bool,
    cost: f32,
}

impl Target<'_> {
    /// Which of `templates`, the most similar first, fits best, and how. The papers do not refine on the points.
    pub fn align(&self, method: Method, templates: &[&Template]) -> Option<(usize, Pose)> {
        let by_nodes = templates.first().filter(|_| method != Method::Standard);
        let by_nodes = by_nodes.and_then(|template| matching::least_squares(template, self));
        let are_boxes = templates.iter().all(|template| template.geometry == Geometry::Box);
        by_nodes
            .map(|pose| (0, pose))
            .or_else(|| if are_boxes { self.align_box(templates) } else { self.best_refined(templates) })
    }

    fn best_refined(&self, templates: &[&Template]) -> Option<(usize, Pose)> {
        let rough: Vec<OrientedPoint> = spread(self.points, 40).copied().collect();
        let fine: Vec<OrientedPoint> = spread(self.points, 160).copied().collect();
        let improve = |attempt: &mut Attempt, points: &[OrientedPoint], steps: usize| {
            let template = templates[attempt.template];
            attempt.pose = refine::refine(template, attempt.pose, points, attempt.may_stretch, steps);
            if steps == FINAL_STEPS && template.geometry == Geometry::Handled {
                attempt.pose = refine::refine(
                    template,
                    self.best_heading(template, attempt.pose, points),
                    points,
                    attempt.may_stretch,
                    2,
                );
            }
            let distortion = (attempt.pose.scale.max_element() / attempt.pose.scale.min_element()).ln();
            let penalty =
                if attempt.may_stretch { STRETCH_PENALTY + 0.2 * distortion + distortion.powi(4) } else { 1.0 };
            // Few things are left upside down, and many look nearly the same that way.
            let is_inverted =
                template.geometry != Geometry::Box && (attempt.pose.rotation * Vec3::Y).dot(self.up) < -0.7;
            attempt.cost = if is_inverted { INVERSION_PENALTY } else { 1.0 }
                * penalty
                * self.cost(template, &attempt.pose, points);
        };
        let mut attempts = Vec::new();
        for (index, template) in templates.iter().enumerate() {
            for rotation in matching::rotations(template, self) {
                let start = |may_stretch| Attempt {
                    template: index,
                    pose: self.start(template, rotation, may_stretch),
                    may_stretch,
                    cost: 0.0,
                };
                attempts.extend([false, true].map(start));
            }
        }
        for (points, steps, kept) in [(&rough, 0, TRIED), (&rough, 4, FINISHED), (&fine, FINAL_STEPS, 1)] {
            // One that has settled at its own size is a good start for a stretch too.
            let settled = attempts.iter().find(|attempt| kept == 1 && !attempt.may_stretch).copied();
            attempts.extend(settled.map(|settled| Attempt { may_stretch: true, ..settled }));
            for attempt in &mut attempts {
                // Nearly the same stretch along each axis is one scale and some noise.
                let scale = attempt.pose.scale;
                if kept == 1 && scale.max_element() < 1.08 * scale.min_element() {
                    attempt.pose.scale = Vec3::splat(scale.element_product().cbrt());
                }
                improve(attempt, points, steps);
            }
            // The best at its own size always goes on: it starts worse than one stretched to the box.
            attempts.sort_by(|a, b| a.cost.total_cmp(&b.cost));
            let rigid =
                attempts.iter().position(|attempt| !attempt.may_stretch).filter(|&rigid| rigid >= kept && kept > 1);
            rigid.inspect(|&rigid| attempts.swap(kept - 1, rigid));
            attempts.truncate(kept);
        }
        let Attempt { template, pose, .. } = *attempts.first()?;
        let has_handle = templates[template].geometry == Geometry::Handled;
        Some((template, if has_handle { self.best_heading(templates[template], pose, &fine) } else { pose }))
    }

    /// The template in the box round the points, against the sides that were seen.
    fn start(&self, template: &Template, rotation: Quat, may_stretch: bool) -> Pose {
        let (inverse, middle) = (rotation.inverse(), self.parts[0].center);
        let local = spread(self.points, 96).map(|point| inverse * (point.position - middle));
        let (mut low, mut high) =
            local.fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(low, high), p| (low.min(p), high.max(p)));
        let seen_from = inverse * Moments::of(spread(self.points, 48).map(|point| point.normal)).mean();
        let up = inverse * self.up;
        let axis = up.abs().max_position();
        if let Some(base) = self.base.filter(|_| up[axis].abs() > 0.95) {
            *(if up[axis] > 0.0 { &mut low[axis] } else { &mut high[axis] }) =
                (base - middle.dot(self.up)) * up[axis].signum();
        }

        // A handle that points any other way would widen the box, so the body's own primitive gives it.
        let is_body = |body: &Primitive| {
            matches!(body, Primitive::Cylinder(_) | Primitive::Cone(_)) && (inverse * body.frame().1).y.abs() > 0.9
        };
        let body = self
            .parts
            .iter()
            .take(2)
            .filter_map(|part| part.primitive)
            .find(is_body)
            .filter(|_| template.geometry == Geometry::Handled);
        if let Some((on_axis, radius)) =
            body.and_then(|body| Some((inverse * (body.frame().0 - middle), body.radius()?)))
        {
            (low.x, low.z, high.z) = (on_axis.x - radius, on_axis.z - radius, on_axis.z + radius);
            high.x = low.x + 2.0 * radius * template.size.x / template.size.z;
        }

        let mut scale = Vec3::ONE;
        if may_stretch {
            let ratios = template.stretch((high - low) / template.size);
            // A side that seems far too short was not seen whole.
            let usual = geons_surface::statistics::sorted_sides(ratios).y;
            scale = Vec3::select(
                ratios.cmplt(Vec3::splat(if template.geometry == Geometry::Free { 0.8 } else { 0.3 } * usual)),
                Vec3::splat(usual),
                ratios,
            )
            .clamp(Vec3::splat(0.25), Vec3::splat(4.0));
        }
        let slack = (high - low - template.size * scale) / 2.0;
        let center = low.midpoint(high) + slack * (seen_from * 8.0).clamp(Vec3::NEG_ONE, Vec3::ONE);
        Pose { scale, rotation, center: middle + rotation * center }
    }

    /// A handle is too small a part for refinement to turn the whole towards it. The points that the body does not
    /// explain show where it is; if there are none, it is somewhere out of sight.
    fn best_heading(&self, template: &Template, pose: Pose, points: &[OrientedPoint]) -> Pose {
        let to_axis = Vec3::X * (template.size.z - template.size.x) / 2.0 * pose.scale;
        let on_axis = pose.center + pose.rotation * to_axis;
        let turned = |angle: f32| {
            let rotation = pose.rotation * Quat::from_rotation_y(angle);
            Pose { rotation, center: on_axis - rotation * to_axis, ..pose }
        };
        let heading_of = |point: Vec3| {
            let local = pose.rotation.inverse() * (point - on_axis);
            Vec2::new(local.x, -local.z).normalize_or(Vec2::X)
        };
        let margin = 0.03 * (template.size * pose.scale).length();
        // Each point is turned to lie first on the handle's side, and then opposite it.
        let on_handle = |part: &Part, reach: f32| {
            let some = spread(&part.points, 96);
            let distances = |side: f32| {
                let turn = |point: &OrientedPoint| {
                    let local = pose.rotation.inverse() * (point.position - on_axis);
                    let position = on_axis + pose.rotation * Vec3::new(side * local.with_y(0.0).length(), local.y, 0.0);
                    OrientedPoint { position, normal: Vec3::ZERO }
                };
                let points: Vec<OrientedPoint> = some.clone().map(turn).collect();
                refine::matches(template, &pose, &points).map(|near| near.distance).collect::<Vec<f32>>()
            };
            let (area, both) = (part.area / some.len() as f32, distances(1.0).into_iter().zip(distances(-1.0)));
            let kept = some.zip(both).filter(|&(_, (near, far))| near < reach && far > near + margin);
            kept.map(|(point, _)| (heading_of(point.position), area)).collect::<Vec<(Vec2, f32)>>()
        };
        let densest = |headings: Vec<(Vec2, f32)>| {
            let sum_round = |&(heading, _): &(Vec2, f32)| {
                headings.iter().filter(|other| other.0.dot(heading) > 0.9).map(|(h, area)| h * area).sum::<Vec2>()
            };
            let best = headings.iter().map(sum_round).max_by(|a, b| a.length().total_cmp(&b.length()));
            best.filter(|sum| sum.length() > margin * margin)
        };
        let of_segment = |segment: &&Part| {
            let own = on_handle(segment, 2.0 * margin);
            (own.iter().map(|point| point.1).sum::<f32>() > 0.5 * segment.area).then_some(own)
        };
        let heading = densest(self.parts.iter().flat_map(|part| on_handle(part, f32::MAX)).collect());
        if let Some(heading) =
            heading.or_else(|| densest(self.small_segments.iter().filter_map(of_segment).flatten().collect()))
        {
            return turned(heading.to_angle());
        }
        let tried = (0..12)
            .map(|step| turned((30.0 * step as f32).to_radians()))
            .map(|pose| (self.cost(template, &pose, points), pose));
        tried.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(pose, |best| best.1)
    }

    /// How far the points lie from the template, plus how much of it lies where there is nothing, or above its base.
    fn cost(&self, template: &Template, pose: &Pose, points: &[OrientedPoint]) -> f32 {
        let margin = 0.12 * self.parts.iter().map(|part| part.area).sum::<f32>().sqrt();
        // Few points are used while the pose is still rough.
        let tolerance = if points.len() > 64 { 0.4 * margin } else { margin };
        let misfit =
            |near: refine::Match| (near.distance / tolerance).powi(2).min(1.0) + 0.1 * (1.0 - near.cosine.abs());
        let apart = refine::matches(template, pose, points).map(misfit).sum::<f32>() / points.len() as f32;

        let scene_from_template = pose.scene_from_template();
        let probes = spread(&template.points, points.len().min(96))
            .map(|point| scene_from_template.transform_point3(point.position));
        let count = probes.len() as f32;
        let trespass = |point: Vec3| {
            let sunk = self.support.and_then(|support| support.height_of(point)).map_or(0.0, |height| -height);
            let afloat = match self.visibility {
                Some(visibility) => visibility.clearance(point),
                // Scanned from all round, it should be near a point.
                None => {
                    0.3 * (points.iter().map(|p| p.position.distance_squared(point)).fold(f32::MAX, f32::min).sqrt()
                        - 2.0 * margin)
                }
            };
            (sunk.max(afloat) / margin - 0.4).clamp(0.0, 1.0)
        };
        let foot =
            spread(&template.points, 96).map(|point| scene_from_template.transform_point3(point.position).dot(self.up));
        let hovering =
            self.base.map_or(0.0, |base| ((foot.fold(f32::MAX, f32::min) - base) / margin - 1.0).clamp(0.0, 2.0));
        0.004 + apart + 0.7 * probes.map(trespass).sum::<f32>() / count + 0.1 * hovering
    }

    /// The RMS distance from the points to the posed template.
    pub fn fit_error(&self, template: &Template, pose: &Pose) -> f32 {
        (refine::matches(template, pose, self.points).map(|near| near.distance.powi(2)).sum::<f32>()
            / self.points.len() as f32)
            .sqrt()
    }
}

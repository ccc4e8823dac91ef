//! A candidate's pose and box.

use geons_shapes::OrientedPoint;
use geons_surface::statistics::{Moments, sorted_sides};
use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use super::candidate::Candidate;
use crate::appearance::log_odds;
use crate::judge::Evidence;
use crate::method::Method;
use crate::object::{ExampleFit, Object, ObjectPart, Sighting};
use crate::object_frame::{Geometry, ObjectFrame, Upright};
use crate::part_detector::PartDetector;
use crate::pose::{Agreement, Pose, Symmetry, Target, Template, base_under};
use crate::scene::{Part, Scene, spread_over};

/// The most similar examples that are tried on an object.
const EXAMPLES_TRIED: usize = 2;

/// A candidate with its box.
pub(super) struct Located {
    pub object: Object,
    pub sighting: Sighting,
    /// `None` if no example was posed on it.
    pub evidence: Option<Evidence>,
}

impl PartDetector {
    /// What the verifier is given of a candidate; `None` if no example could be posed on it.
    pub fn evidence(&self, scene: &Scene, candidate: &Candidate) -> Option<Evidence> {
        self.locate(scene, candidate, true).evidence
    }

    /// With the pose of an example if it `is_known`, or else with the box round what was seen.
    pub(super) fn locate(&self, scene: &Scene, candidate: &Candidate, is_known: bool) -> Located {
        let (graph, origin) = (&scene.graph, scene.surface.origin);
        let mut parts: Vec<&Part> = graph.parts_of(&candidate.group).collect();
        parts.sort_by(|a, b| b.area.total_cmp(&a.area));
        let points = spread_over(parts.iter().copied(), 400);
        let middle = Moments::of(points.iter().map(|point| point.position)).mean();
        let support = graph.support_under(middle);
        let is_small = |part: &&Part| part.area < 0.3 * candidate.area * graph.unit.powi(2);
        let small_segments: Vec<&Part> = graph.parts_beside(&candidate.group).into_iter().filter(is_small).collect();
        let target = Target {
            points: &points,
            parts: &parts,
            small_segments: &small_segments,
            visibility: scene.visibility_of(&candidate.group),
            support,
            up: graph.up,
            base: base_under(scene, &candidate.group, &points, support),
            surface: &scene.surface,
            unit: graph.unit,
        };

        let templates = if is_known { self.most_similar(candidate, &points) } else { Vec::new() };
        let posed = target.align(self.catalogue.method, &templates).map(|(index, pose)| {
            let Template { symmetry, flips, .. } = *templates[index];
            (templates[index], Pose { rotation: symmetry.steadiest(flips, pose.rotation, graph.up), ..pose })
        });
        let (center, mut rotation, mut size, symmetry, geometry) = match posed {
            Some((template, pose)) => {
                (pose.center, pose.rotation, template.size * pose.scale, template.symmetry, template.geometry)
            }
            None => own_box(&points, &parts, graph.up),
        };
        if symmetry == Symmetry::Box {
            (rotation, size) = Symmetry::upright_box(rotation, size, graph.up);
        }
        let (center, rotation) = (origin + center.as_dvec3(), rotation.as_dquat().normalize());
        let fit = posed.map(|(template, pose)| {
            ExampleFit::new(template, origin, pose.scene_from_template(), pose.scale, target.fit_error(template, &pose))
        });
        let shapes = parts.iter().filter_map(|part| {
            let (primitive, centroid) = (part.primitive?, origin + part.center.as_dvec3());
            let direction = if part.is_flat() { part.direction } else { primitive.frame().1 };
            Some(ObjectPart {
                kind: primitive.kind(),
                centroid,
                direction,
                radius: primitive.radius(),
                area: part.area,
            })
        });
        let probability = if is_known { candidate.probability() } else { candidate.objectness };
        let object = Object {
            category: is_known.then(|| self.catalogue.categories[candidate.category].clone()),
            fit,
            shapes: shapes.collect(),
            ..Object::unknown(probability, center, rotation, size, symmetry)
        };
        let (support, eye) =
            (support.map(|support| support.plane), target.visibility.map(|visibility| visibility.viewpoint));
        let evidence =
            posed.map(|(template, pose)| evidence(candidate, &parts, graph.unit, target.agreement(template, &pose)));
        Located {
            object,
            evidence,
            sighting: Sighting {
                points,
                has_handle: geometry == Geometry::Handled,
                is_furniture: false,
                support,
                eye,
                mesh: None,
            },
        }
    }

    /// The examples of the candidate's category that have a view most like it, and the one nearest in size. If
    /// the likest is a box, or two in three are, they are all its boxes.
    fn most_similar(&self, candidate: &Candidate, points: &[OrientedPoint]) -> Vec<&Template> {
        let (owners, views) = self.views_of(candidate.category);
        let mut ranked: Vec<_> =
            self.catalogue.classifier.kernel().row(&candidate.graph, views).into_iter().zip(owners).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let is_box =
            |template: &&Template| template.category == candidate.category && template.geometry == Geometry::Box;
        let boxes: Vec<&Template> = self.catalogue.templates.iter().filter(is_box).collect();
        let own = self.catalogue.templates_of(candidate.category).count();
        let is_likest = ranked.first().is_some_and(|likest| is_box(&&self.catalogue.templates[*likest.1]));
        if self.catalogue.method == Method::Standard && (is_likest || 3 * boxes.len() >= 2 * own) {
            return boxes;
        }
        let mut chosen: Vec<usize> = Vec::new();
        for (_, &owner) in ranked {
            chosen.extend((chosen.len() < EXAMPLES_TRIED && !chosen.contains(&owner)).then_some(owner));
        }
        let seen = longest_sides(points);
        let strain = |&index: &usize| {
            let size = self.catalogue.templates[index].size;
            let sides = sorted_sides(size).zy();
            (sides / seen).map(f32::ln).length_squared()
        };
        let nearest = owners.iter().copied().min_by(|a, b| strain(a).total_cmp(&strain(b)));
        chosen.extend(nearest.filter(|nearest| !chosen.contains(nearest)));
        chosen.into_iter().map(|index| &self.catalogue.templates[index]).collect()
    }
}

/// The spans of `points` along their two longest principal axes.
fn longest_sides(points: &[OrientedPoint]) -> Vec2 {
    let [_, second, first] = Moments::of(points.iter().map(|point| point.position)).axes_about_mean().vectors;
    let places = points.iter().map(|point| Vec2::new(point.position.dot(first), point.position.dot(second)));
    let (low, high) = places.fold((Vec2::MAX, Vec2::MIN), |(low, high), place| (low.min(place), high.max(place)));
    high - low
}

fn evidence(candidate: &Candidate, parts: &[&Part], unit: f32, agreement: Agreement) -> Evidence {
    let (known, own) = (candidate.class_probabilities.iter().sum::<f32>(), candidate.class_probability());
    let [own, other, unknown] = [own, known - own, (1.0 - known).max(0.0)].map(|share| share * candidate.objectness);
    Evidence {
        network: [own, other, unknown, 1.0 - candidate.objectness].map(log_odds),
        objectness: log_odds(candidate.group_objectness),
        area: candidate.area,
        resolution: [parts[0].noise / unit, parts[0].spacing / unit],
        agreement,
    }
}

/// The centre, rotation, size, symmetry and geometry of an object that has no example.
fn own_box(points: &[OrientedPoint], parts: &[&Part], up: Vec3) -> (Vec3, Quat, Vec3, Symmetry, Geometry) {
    let form = ObjectFrame::of(points, parts, if up == Vec3::ZERO { Upright::InFile } else { Upright::Along(up) });
    let symmetry = match form.geometry {
        Geometry::Box => Symmetry::Box,
        Geometry::Ball => Symmetry::Ball,
        Geometry::Revolution => Symmetry::Round,
        Geometry::Handled | Geometry::Free => Symmetry::None,
    };
    let (_, rotation, center) = form.scan_from_object.to_scale_rotation_translation();
    (center, symmetry.steadiest(false, rotation, up), form.size, symmetry, form.geometry)
}

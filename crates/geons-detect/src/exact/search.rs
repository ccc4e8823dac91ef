//! The stages of the search for exact parts, over all of a scan's depth maps.

use geons_exact::{Candidate, ExactPart, Frame, Hypothesis, PosedPart, Search, Verifier};
use geons_scan::Scan;
use glam::{Affine3A, DMat4, DVec3, Quat, Vec3};
use rayon::prelude::*;

use super::detector::ExactDetector;
use super::known_part::KnownPart;
use crate::object::{Alternative, ExampleFit, Object, Rejected, Rejection, Sighting};
use crate::options::FindOptions;
use crate::pose::Symmetry;
use crate::posed_mesh::PosedMesh;
use crate::scene::{ExactScene, Views};

/// Of a scan's many depth maps, only those are kept in which some rough pose has these log odds.
const PROMISING: f32 = -1.0;
/// A part whose pose is in doubt counts as this share of the probability that it is there at all.
const WITHOUT_A_POSE: f32 = 0.5;
/// A less likely part is not even listed as rejected.
const LEAST_LISTED: f32 = 0.02;

/// The second stage's result: rough poses in each depth map that has any.
pub struct ExactProposals(pub Vec<(Frame, Vec<Hypothesis>)>);

/// The third stage's result: refined poses in each.
pub struct ExactCandidates(pub Vec<(Frame, Vec<Candidate>)>);

/// The objects that are exact parts.
#[derive(Default)]
pub(crate) struct Posed {
    pub objects: Vec<(Object, Sighting)>,
    pub rejected: Vec<Rejected>,
}

/// A part that one depth map shows, in the scan's frame.
struct Find<'a> {
    known: &'a KnownPart,
    found: PosedPart,
    eye: Vec3,
}

impl ExactDetector {
    /// `None` if `options` want none of its parts.
    pub(crate) fn scene(&self, scan: &Scan, options: &FindOptions) -> Option<ExactScene> {
        let wanted: Vec<usize> =
            (0..self.parts.len()).filter(|&index| options.wants(&self.parts[index].category)).collect();
        let diameters = wanted.iter().map(|&index| self.parts[index].part.diameter);
        let views = Views::of(scan, [diameters.clone().reduce(f32::min)?, diameters.reduce(f32::max)?]);
        Some(ExactScene { views, wanted })
    }

    pub(crate) fn propose(&self, scene: &ExactScene) -> ExactProposals {
        let proposed = (0..scene.views.count()).into_par_iter().with_max_len(1).filter_map(|index| {
            let frame = Frame::new(scene.views.image(index)?);
            let hypotheses = self.in_frame(scene, &frame, |search| search.propose());
            (scene.views.count() == 1 || hypotheses.iter().any(|own| own.log_odds > PROMISING))
                .then_some((frame, hypotheses))
        });
        ExactProposals(proposed.collect())
    }

    pub(crate) fn score(&self, scene: &ExactScene, proposals: ExactProposals) -> ExactCandidates {
        let examined = proposals.0.into_par_iter().map(|(frame, hypotheses)| {
            let candidates = self.in_frame(scene, &frame, |search| search.examine(&hypotheses));
            (frame, candidates)
        });
        ExactCandidates(examined.collect())
    }

    /// `origin` is the scan's, and `up` is against gravity or zero.
    pub(crate) fn select(
        &self,
        scene: &ExactScene,
        scored: &ExactCandidates,
        origin: DVec3,
        up: Vec3,
        options: &FindOptions,
    ) -> Posed {
        let least = if options.explain { options.min_probability.min(LEAST_LISTED) } else { options.min_probability };
        let of_frame = |(frame, candidates): &(Frame, Vec<Candidate>)| {
            let scan_from_camera = frame.image.scan_from_camera;
            self.in_frame(scene, frame, |search| search.select(candidates, least)).into_iter().map(move |found| Find {
                known: &self.parts[scene.wanted[found.part]],
                found: found.moved(scan_from_camera),
                eye: scan_from_camera.translation.into(),
            })
        };
        let mut finds: Vec<Find> = scored.0.par_iter().flat_map_iter(of_frame).collect();
        finds.sort_by(|a, b| b.found.probability.total_cmp(&a.found.probability));
        if let Views::Drawn { are_virtual, .. } = scene.views
            && scene.views.count() > 1
        {
            finds = each_once(finds, are_virtual);
        }

        let mut posed = Posed::default();
        for find in finds {
            let (object, sighting) = find.reported(origin, up, scene.views.count() == 1);
            let Object { center, size, rotation, probability, .. } = object;
            if probability.max(WITHOUT_A_POSE * object.presence()) >= options.min_probability {
                posed.objects.push((object, sighting));
            } else if options.explain {
                let (category, reason) = (find.known.category.clone(), Rejection::Unlikely);
                posed.rejected.push(Rejected { center, size, rotation, category, probability, reason });
            }
        }
        posed
    }

    fn in_frame<T>(&self, scene: &ExactScene, frame: &Frame, stage: impl FnOnce(Search) -> T) -> T {
        let parts: Vec<&ExactPart> = scene.wanted.iter().map(|&index| &*self.parts[index].part).collect();
        stage(Search { parts: &parts, frame, verifier: Verifier::shipped() })
    }
}

/// Of the finds in one place, the first. Among views from all round, one alone may be chance, so if they
/// `need_a_witness`, a find is no likelier than the second of those that agree with it.
fn each_once(finds: Vec<Find>, need_a_witness: bool) -> Vec<Find> {
    let witness = |own: &Find| {
        let agrees = |other: &&Find| {
            let mut poses = other.found.alternatives.iter().map(|other| other.0).chain([other.found.pose]);
            other.eye != own.eye
                && std::ptr::eq(other.known, own.known)
                && poses.any(|pose| own.known.part.is_same(pose, own.found.pose))
        };
        finds.iter().filter(agrees).map(|other| other.found.presence()).fold(0.0, f32::max)
    };
    let trusts: Vec<f32> = finds
        .iter()
        .map(|own| if need_a_witness { (witness(own) / own.found.presence()).min(1.0) } else { 1.0 })
        .collect();
    let mut finds: Vec<Find> =
        finds.into_iter().zip(trusts).map(|(own, trust)| Find { found: own.found.doubted(trust), ..own }).collect();
    finds.sort_by(|a, b| b.found.probability.total_cmp(&a.found.probability));
    let mut kept: Vec<Find> = Vec::new();
    for find in finds {
        if !kept
            .iter()
            .any(|other| other.mesh().holds_much_of(&find.found.seen) || find.mesh().holds_much_of(&other.found.seen))
        {
            kept.push(find);
        }
    }
    kept
}

impl Find<'_> {
    fn mesh(&self) -> PosedMesh {
        PosedMesh {
            part: self.known.part.clone(),
            scan_from_part: self.found.pose,
            reach: self.found.tolerance,
            eye: None,
        }
    }

    fn reported(&self, origin: DVec3, up: Vec3, is_one_view: bool) -> (Object, Sighting) {
        let (KnownPart { category, name, part_from_example, part_from_object, size, symmetry, part }, found) =
            (self.known, &self.found);
        let framed = |pose: Affine3A| {
            let own = pose * *part_from_object;
            let rotation = Quat::from_affine3a(&own).normalize();
            let (rotation, size) = match symmetry {
                Symmetry::Box => Symmetry::upright_box(rotation, *size, up),
                _ => (symmetry.steadiest(part.turns.cross_axis.is_some(), rotation, up), *size),
            };
            let scene_from_part = glam::DAffine3::from_translation(origin) * pose.as_daffine3();
            (
                origin + own.translation.as_dvec3(),
                rotation.as_dquat().normalize(),
                size,
                DMat4::from(scene_from_part * *part_from_example),
            )
        };
        let alternatives = found.alternatives.iter().map(|&(pose, probability)| {
            let (center, rotation, _, scene_from_example) = framed(pose);
            Alternative {
                probability,
                scene_from_object: DMat4::from_rotation_translation(rotation, center),
                scene_from_example,
            }
        });
        let (center, rotation, size, scene_from_example) = framed(found.pose);
        let object = Object {
            category: Some(category.clone()),
            fit: Some(ExampleFit {
                example: name.clone(),
                scene_from_example,
                scale: Vec3::ONE,
                fit_error: found.error,
            }),
            alternatives: Some(alternatives.collect()),
            ..Object::unknown(found.probability, center, rotation, size, *symmetry)
        };
        let (points, eye) = (found.seen.clone(), is_one_view.then_some(self.eye));
        (
            object,
            Sighting {
                points,
                has_handle: false,
                is_furniture: false,
                support: None,
                eye,
                mesh: Some(PosedMesh { eye: eye.map(|eye| found.pose.inverse().transform_point3(eye)), ..self.mesh() }),
            },
        )
    }
}

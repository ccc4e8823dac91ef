//! A piece of furniture's box, and the example that fits it best.

use geons_scan::Furniture;
use geons_shapes::{OrientedPoint, Plane};
use geons_surface::statistics::spread;
use glam::{Affine3A, Quat, Vec3, Vec3Swizzles};

use super::ballot::Ballot;
use super::detector::FurnitureDetector;
use super::standing_box::StandingBox;
use super::votes::Vote;
use crate::object::{ExampleFit, Object, Sighting};
use crate::object_frame::rotation_from_axes;
use crate::pose::{Symmetry, Template};
use crate::room::Room;

/// In metres. A cabinet or a shelf whose bottom was seen or voted lower than this stands on the floor.
const HIGHEST_FOOT: f32 = 0.3;
/// A side that was hidden is put where this share of the voted size reaches.
const TRUSTED_SIZE: f32 = 0.9;
/// A table is at most this many times its voted height.
const TALLER_THAN_VOTED: f32 = 1.08;
/// The examples nearest in size that are tried on an object.
const EXAMPLES_TRIED: usize = 4;

impl FurnitureDetector {
    /// The object that these samples are of. Its probability is left at zero.
    pub(super) fn locate(
        &self,
        room: &Room,
        ballot: &Ballot,
        samples: &[u32],
        category: Option<usize>,
    ) -> (Object, Sighting) {
        let (vote, seen) = ballot.summary(room, samples);
        let whole = completed(seen, &vote);
        let (center, size) = (room.unlevel(whole.center()), whole.size());
        let symmetry = if whole.has_front { Symmetry::None } else { Symmetry::HalfTurn };
        let rotation = rotation_from_axes(room.scan_from_level * whole.rotation * Vec3::X, room.up);
        let rotation = symmetry.steadiest(false, rotation, room.up);

        let outward = |&sample: &u32| {
            let own = room.surface.samples[sample as usize];
            let is_reversed =
                !room.surface.oriented && own.normal.dot(own.position - center + size.y * room.up / 2.0) < 0.0;
            OrientedPoint { position: own.position, normal: if is_reversed { -own.normal } else { own.normal } }
        };
        let points: Vec<OrientedPoint> = spread(samples, 400).map(outward).collect();
        let fit = category.and_then(|category| self.best_fit(category, &points, (center, rotation, size), room));
        let support = (whole.low.y == 0.0).then(|| Plane { point: center - room.up * size.y / 2.0, normal: room.up });
        let (center, rotation) = (room.surface.origin + center.as_dvec3(), rotation.as_dquat().normalize());
        let object = Object {
            category: category.map(|category| self.catalogue.categories[category].clone()),
            fit,
            ..Object::unknown(0.0, center, rotation, size, symmetry)
        };
        (object, Sighting { points, has_handle: false, is_furniture: true, support, eye: room.eye, mesh: None })
    }

    /// Each example is stretched to fill the box.
    fn best_fit(
        &self,
        category: usize,
        points: &[OrientedPoint],
        (center, rotation, size): (Vec3, Quat, Vec3),
        room: &Room,
    ) -> Option<ExampleFit> {
        let mut own: Vec<&Template> = self.catalogue.templates_of(category).collect();
        own.sort_by_cached_key(|template| (size / template.size).map(f32::ln).length().to_bits());
        let fit = |template: &Template| {
            let scale = size / template.size;
            let scan_from_template = Affine3A::from_scale_rotation_translation(scale, rotation, center);
            let template_from_scan = scan_from_template.inverse();
            let local: Vec<Vec3> =
                spread(points, 200).map(|own| template_from_scan.transform_point3(own.position)).collect();
            let miss = |(own, [nearest]): (&Vec3, [u32; 1])| {
                template
                    .points
                    .get(nearest as usize)
                    .map_or(0.0, |nearest| ((own - nearest.position) * scale).length_squared())
            };
            let squares: f32 = local.iter().zip(template.tree().nearest(&local)).map(miss).sum();
            ExampleFit::new(
                template,
                room.surface.origin,
                scan_from_template,
                scale,
                (squares / local.len() as f32).sqrt(),
            )
        };
        own.into_iter().take(EXAMPLES_TRIED).map(fit).min_by(|a, b| a.fit_error.total_cmp(&b.fit_error))
    }
}

/// The box round what was seen, grown over what the votes say is hidden, and down to the floor.
fn completed(seen: StandingBox, vote: &Vote) -> StandingBox {
    let (center, size) = (seen.rotation.inverse() * vote.center, vote.log_size.zyx().map(f32::exp));
    let (low, high) =
        (seen.low.min(center - TRUSTED_SIZE * size / 2.0), seen.high.max(center + TRUSTED_SIZE * size / 2.0));
    // What stands on a table is easily taken for a part of it, and would raise its box.
    let is_table = vote.share_of(|kind| kind == Furniture::Table) > 0.5;
    let top = if is_table { seen.high.y.min(TALLER_THAN_VOTED * size.y) } else { seen.high.y };
    let may_hang = vote.share_of(|kind| matches!(kind, Furniture::Cabinet | Furniture::Shelf | Furniture::Other)) > 0.5;
    StandingBox {
        low: low.with_y(if low.y < HIGHEST_FOOT || !may_hang { 0.0 } else { seen.low.y }),
        high: high.with_y(top.max(seen.low.y + 0.01)),
        ..seen
    }
}

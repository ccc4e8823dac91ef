//! A result in another unit of length.

use glam::{Affine3A, DMat4, DVec3, Vec3};

use crate::object::{Object, Objects};
use crate::room_surface::RoomSurface;
use crate::scene::{Link, Part, Rim, Scene};

impl Objects {
    /// Multiplies every length by `factor`, as [`Scan::rescale`](geons_scan::Scan::rescale) does. The features of the
    /// scene's links have no unit, a room's level frame stays in metres, and the visibility maps are dropped.
    pub(crate) fn rescale(&mut self, factor: f32) {
        self.metres_per_length /= factor;
        self.objects.iter_mut().for_each(|object| rescale_object(object, factor));
        for rejected in self.rejected.iter_mut().flatten() {
            (rejected.center, rejected.size) = (rejected.center * f64::from(factor), rejected.size * factor);
        }
        for sighting in &mut self.sightings {
            sighting.points.iter_mut().for_each(|point| point.position *= factor);
            sighting.support.iter_mut().for_each(|plane| plane.point *= factor);
            sighting
                .mesh
                .iter_mut()
                .for_each(|mesh| mesh.scan_from_part = Affine3A::from_scale(Vec3::splat(factor)) * mesh.scan_from_part);
            sighting.eye.iter_mut().for_each(|eye| *eye *= factor);
        }
        for RoomSurface { point, outline, .. } in &mut self.surfaces {
            outline.iter_mut().chain([point]).for_each(|point| *point *= f64::from(factor));
        }
        let Scene { graph, surface, visibility, room, .. } = &mut self.scene;
        room.iter_mut().for_each(|room| room.surface.rescale(factor));
        *visibility = Default::default();
        surface.rescale(factor);
        (graph.unit, graph.largest) = (graph.unit * factor, graph.largest * factor);
        graph.parts.iter_mut().for_each(|part| rescale_part(part, factor));
        graph.supports.iter_mut().for_each(|support| support.rescale(factor));
        for Link { gap, contact, .. } in &mut graph.links {
            [gap, &mut contact.length, &mut contact.step].into_iter().for_each(|length| *length *= factor);
        }
    }
}

fn rescale_object(object: &mut Object, factor: f32) {
    let growth = DMat4::from_scale(DVec3::splat(factor.into()));
    (object.center, object.size) = (object.center * f64::from(factor), object.size * factor);
    object.scene_from_object.w_axis = object.center.extend(1.0);
    if let Some(fit) = &mut object.fit {
        (fit.scene_from_example, fit.fit_error) = (growth * fit.scene_from_example, fit.fit_error * factor);
    }
    for other in object.alternatives.iter_mut().flatten() {
        other.scene_from_example = growth * other.scene_from_example;
        other.scene_from_object.w_axis = growth * other.scene_from_object.w_axis;
    }
    for part in &mut object.shapes {
        part.centroid *= f64::from(factor);
        (part.radius, part.area) = (part.radius.map(|radius| radius * factor), part.area * factor * factor);
    }
}

fn rescale_part(part: &mut Part, factor: f32) {
    part.primitive = part.primitive.map(|primitive| primitive.scaled(factor));
    part.points.iter_mut().for_each(|point| point.position *= factor);
    (part.center, part.area) = (part.center * factor, part.area * factor * factor);
    let Rim { on_support, hidden, open, unread } = &mut part.rim;
    let lengths = [
        &mut part.radius,
        &mut part.noise,
        &mut part.spacing,
        &mut on_support.length,
        &mut on_support.step,
        hidden,
        open,
        unread,
    ];
    lengths.into_iter().chain(&mut part.extents).for_each(|length| *length *= factor);
}

//! The floor, the ceiling, the walls and the tops, and which of them each object rests on.

mod of_room;
mod of_supports;
mod polygon;
mod sheets;

pub(crate) use self::polygon::resting_place;
use crate::room_surface::{RoomSurface, SurfaceKind};
use crate::scene::Scene;

/// Those of the scene's room, and those of its supports that are not among them. The two lists have an entry for each
/// of the room's samples.
pub(crate) fn surfaces_of(
    scene: &Scene,
    object_of_sample: &[Option<usize>],
    is_of_a_piece: &[bool],
) -> Vec<RoomSurface> {
    let (Some(up), room) = (scene.up(), scene.room.as_ref().filter(|_| !is_of_a_piece.is_empty())) else {
        return Vec::new();
    };
    let has_furniture = object_of_sample.iter().any(Option::is_some);
    let room = room.filter(|room| has_furniture || room.is_spacious() || scene.graph.supports.is_empty());
    let Some(room) = room else { return of_supports::surfaces(scene, up) };
    let mut surfaces = of_room::surfaces(room, object_of_sample, is_of_a_piece);
    let is_new = |own: &RoomSurface| {
        let is_same = |other: &RoomSurface| {
            other.normal.dot(up) > 0.9 && other.height_of(own.point).abs() < 0.08 && other.covers(own.point, 0.5)
        };
        own.kind == SurfaceKind::Top && !surfaces.iter().any(is_same)
    };
    let more: Vec<RoomSurface> = of_supports::surfaces(scene, up).into_iter().filter(is_new).collect();
    surfaces.extend(more);
    surfaces
}

//! The room that a picture or a page is cut open along.

use geons_detect::{FindOptions, Objects, RoomSurface, SurfaceKind};
use geons_io::Scan;
use geons_render::{Item, PlaneKind, RoomPlane, is_room_sized};
use geons_surface::{Control, Extent};
use glam::{DVec3, Vec3};

use super::text::{area, length, position};
use crate::Model;

/// In metres: the median distance of a room's points from its middle. No other scan is searched for one.
const RADII: std::ops::Range<f32> = 0.6..20.0;
/// About 600 m² of surface. A search of more would take longer than the picture.
const MOST_SAMPLES: usize = 400_000;

/// The surfaces of a scan that was not searched for them, as `find` would give them; `None` unless it is of a room.
pub(super) fn survey(scan: &Scan, up: Option<Vec3>) -> Option<Objects> {
    Extent::of(&scan.points).filter(|extent| RADII.contains(&extent.radius) && !scan.unscaled)?;
    let model = Model::built_in().ok()?;
    let detector = model.detector();
    let categories = detector.furniture()?.catalogue.categories.clone();
    let options = FindOptions { categories, up, ..FindOptions::default() };
    let scene = detector.scene(scan, &options, &Control::default()).ok()?;
    scene.room.as_ref().filter(|room| room.points.len() <= MOST_SAMPLES && is_room_sized(scan, room.up))?;
    let mut proposals = detector.propose(&scene);
    // The votes tell walls from cupboards. The furniture itself is not wanted.
    proposals.furniture.as_mut()?.clusters.clear();
    let candidates = detector.score(&scene, proposals);
    Some(detector.select(scene, &candidates, &options)).filter(|found| !found.surfaces.is_empty())
}

/// One for each of a result's surfaces, with no row and no tint.
pub(super) fn planes(found: &Objects) -> Vec<RoomPlane> {
    let offset = |point: &DVec3| (point - found.scene.surface.origin).as_vec3();
    let plane = |RoomSurface { kind, point, normal, outline, .. }: &RoomSurface| {
        let kind = match kind {
            SurfaceKind::Floor => PlaneKind::Floor,
            SurfaceKind::Ceiling => PlaneKind::Ceiling,
            SurfaceKind::Wall => PlaneKind::Wall,
            SurfaceKind::Top => PlaneKind::Top,
        };
        RoomPlane::new(kind, offset(point), *normal, outline.iter().map(offset).collect(), found.up.unwrap_or_default())
    };
    found.surfaces.iter().map(plane).collect()
}

/// The same, each with its row.
pub(super) fn listed_planes(found: &Objects) -> Vec<RoomPlane> {
    let mut planes = planes(found);
    for (index, (plane, surface)) in planes.iter_mut().zip(&found.surfaces).enumerate() {
        let ((name, color), sides) = (look_of(plane.kind), plane.sides());
        let mut measures = vec![
            ("Index", index.to_string()),
            ("Size", format!("{} × {}", length(sides.x), length(sides.y))),
            ("Area", area(plane.area())),
            ("Centre (m)", position(surface.point)),
            ("Normal", position(surface.normal.into())),
        ];
        measures.extend(surface.object.map(|object| ("Top of object", object.to_string())));
        let center = Some((surface.point - found.scene.surface.origin).as_vec3());
        let (index, radius, area) = (Some(index), sides.length() / 2.0, Some((plane.area(), area(plane.area()))));
        plane.item = Some(Item { index, name: name.into(), color, measures, center, radius, area, ..Item::default() });
    }
    planes
}

/// Its name, and an sRGB colour that is quieter than any object's.
pub(super) fn look_of(kind: PlaneKind) -> (&'static str, [u8; 3]) {
    match kind {
        PlaneKind::Floor => ("floor", [126, 113, 97]),
        PlaneKind::Ceiling => ("ceiling", [140, 132, 150]),
        PlaneKind::Wall => ("wall", [116, 134, 162]),
        PlaneKind::Top => ("top", [116, 142, 130]),
    }
}

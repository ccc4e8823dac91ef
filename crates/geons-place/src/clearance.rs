//! Whether an asset keeps out of walls, of other objects and of other assets.

use geons_detect::{Objects, RoomSurface, SurfaceKind};
use glam::{Affine3A, DVec3, Vec2, Vec3};

use crate::asset::Asset;
use crate::stand_in::StandIn;

/// The share of an asset's volume that may lie outside its own object, and in another.
const IN_NEIGHBOUR: f32 = 0.02;
/// The share of either asset's hull that may lie in the other's. Hulls are loose round what is hollow.
const IN_ASSET: f32 = 0.1;
/// How much farther than its object an asset may reach into a wall, as a share of the object's diagonal.
const IN_WALL: f32 = 0.02;

/// How far a surface may stray from its plane: in metres, and as a share of its length.
const WARP: [f32; 2] = [0.012, 0.008];

/// A flat surface, measured from the scan's origin.
pub(crate) struct Sheet {
    /// Rigid. +Z is its normal; +Y is up on a wall, and +X is along the longest edge on any other.
    pub scan_from_sheet: Affine3A,
    pub sheet_from_scan: Affine3A,
    pub outline: Vec<Vec2>,
}

impl Sheet {
    pub fn new(surface: &RoomSurface, origin: DVec3, up: Option<Vec3>) -> Self {
        let edges = surface.outline.windows(2).map(|edge| (edge[1] - edge[0]).as_vec3());
        let longest = edges.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let along = up.filter(|_| surface.kind == SurfaceKind::Wall).map(|up| up.cross(surface.normal)).or(longest);
        let x = along
            .and_then(|along| along.reject_from(surface.normal).try_normalize())
            .unwrap_or(surface.normal.any_orthonormal_vector());
        let scan_from_sheet = Affine3A::from_cols(
            x.into(),
            surface.normal.cross(x).into(),
            surface.normal.into(),
            (surface.point - origin).as_vec3a(),
        );
        let sheet_from_scan = scan_from_sheet.inverse();
        let local = |corner: &DVec3| sheet_from_scan.transform_point3((corner - origin).as_vec3()).truncate();
        Self { outline: surface.outline.iter().map(local).collect(), scan_from_sheet, sheet_from_scan }
    }

    /// How far it may stray from its plane, if 1 stands for this many `metres`.
    pub fn warp(&self, metres: f32) -> f32 {
        WARP[0] / metres
            + WARP[1] * 2.0 * self.outline.iter().map(|corner| corner.abs().max_element()).fold(0.0, f32::max)
    }

    /// Whether a place in its plane lies within its outline: a ray from there crosses that an odd number of times.
    pub fn holds(&self, place: Vec2) -> bool {
        let edges = self.outline.iter().zip(self.outline.iter().cycle().skip(1));
        let crossed = edges.filter(|(a, b)| {
            (a.y > place.y) != (b.y > place.y) && place.x < a.x + (b.x - a.x) * (place.y - a.y) / (b.y - a.y)
        });
        crossed.count() % 2 == 1
    }
}

/// What is real round the objects.
#[derive(Default)]
pub(crate) struct Surroundings<'a> {
    stand_ins: &'a [StandIn],
    walls: Vec<Sheet>,
}

impl<'a> Surroundings<'a> {
    pub fn new(found: &Objects, stand_ins: &'a [StandIn]) -> Self {
        let walls = found.surfaces.iter().filter(|surface| surface.kind == SurfaceKind::Wall);
        Self { stand_ins, walls: walls.map(|wall| Sheet::new(wall, found.scene.surface.origin, found.up)).collect() }
    }

    /// Whether `asset`, where it reaches past its `own` object, enters no other object and no wall.
    pub fn have_room(&self, asset: &Asset, scan_from_own: Affine3A, own: &StandIn) -> bool {
        let diagonal = own.size.length();
        let near = self.stand_ins.iter().filter(|other| {
            !std::ptr::eq(*other, own) && other.center.distance(own.center) < diagonal + other.size.length() / 2.0
        });
        let near: Vec<&StandIn> = near.collect();
        let trespasses = |place: Vec3| !own.holds(place, 1.05) && near.iter().any(|other| other.holds(place, 0.95));
        let is_clear_of = |wall: &Sheet| {
            let sheet_from_scan = wall.sheet_from_scan;
            let center = sheet_from_scan.transform_point3(own.center);
            let reach =
                (own.rotation.inverse() * Vec3::from(wall.scan_from_sheet.matrix3.z_axis)).abs().dot(own.size) / 2.0;
            let deepest = (center.z - reach).min(0.0) - IN_WALL * diagonal;
            center.z < 0.0
                || !asset
                    .hull
                    .corners(sheet_from_scan * scan_from_own)
                    .any(|corner| corner.z < deepest && wall.holds(corner.truncate()))
        };
        asset.hull.share(scan_from_own, trespasses) <= IN_NEIGHBOUR && self.walls.iter().all(is_clear_of)
    }
}

/// Whether two assets, each with its `scan_from_own`, stand in each other.
pub(crate) fn clash(a: (&Asset, Affine3A), b: (&Asset, Affine3A)) -> bool {
    let radius = |(asset, pose): (&Asset, Affine3A)| pose.transform_vector3(asset.size).length() / 2.0;
    let enters = |a: (&Asset, Affine3A), b: (&Asset, Affine3A)| {
        a.0.hull.share(b.1.inverse() * a.1, |place| b.0.hull.holds(place)) > IN_ASSET
    };
    a.1.translation.distance(b.1.translation) < radius(a) + radius(b) && (enters(a, b) || enters(b, a))
}

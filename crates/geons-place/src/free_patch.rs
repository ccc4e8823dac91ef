//! Places for assets that have no real counterpart: patches of a floor, a top or a wall that were seen to be free.

use geons_detect::object_frame::rotation_from_axes;
use geons_detect::{Objects, SurfaceKind};
use geons_surface::statistics::quantile;
use glam::{Affine3A, Quat, USizeVec2, Vec2, Vec3};

use crate::asset::Asset;
use crate::axes::snapped;
use crate::clearance::Sheet;
use crate::placement::Posed;
use crate::rules::Ground;

/// The most cells along a surface, and the fewest along an asset if the scan is fine enough.
const MOST_CELLS: f32 = 160.0;
const CELLS_ALONG_ASSET: f32 = 5.0;

/// The boxes of objects and of assets, each as the cube from −½ to ½ in the scan.
pub(crate) type Obstacles = Vec<Affine3A>;

/// The index of the surface with the roomiest free patch for `asset` at its own size, its pose on that, and
/// the obstacle that it then is. That reaches through the surface's plane, however thin the asset and warped the surface.
pub(crate) fn free_patch<Look>(
    asset: &Asset,
    ground: Ground,
    found: &Objects,
    obstacles: &Obstacles,
    look: Look,
) -> Option<(usize, Posed<Look>, Affine3A)> {
    let [least, most] = asset.rules.limits();
    let scale = (asset.rules.unit.unwrap_or_default().metres() as f32).clamp(least, most) / found.metres_per_length;
    let up = asset.ups[0].0;
    let front = snapped(asset.front.reject_from(up).normalize_or(up.any_orthonormal_vector()), 0.0);
    // In a sheet's frame it hangs with its front along +Z, or stands with its up along +Z and its front along −Y.
    let (kind, along_y) = match ground {
        Ground::Wall => (SurfaceKind::Wall, up),
        Ground::Floor => (SurfaceKind::Floor, -front),
        Ground::Top => (SurfaceKind::Top, -front),
    };
    let sheet_from_own = rotation_from_axes(up.cross(front), along_y).inverse();
    let size = (sheet_from_own * asset.size * scale).abs();
    let patches = found.surfaces.iter().enumerate().filter(|own| own.1.kind == kind).filter_map(|(index, surface)| {
        let sheet = Sheet::new(surface, found.scene.surface.origin, found.up);
        let (place, room) = Plan::new(&sheet, size, found, obstacles)?.roomiest(size.truncate())?;
        Some((index, sheet, place, room))
    });
    let (index, sheet, place, _) = patches.max_by(|a, b| a.3.total_cmp(&b.3))?;
    let rotation = (Quat::from_affine3a(&sheet.scan_from_sheet) * sheet_from_own).normalize();
    // The surface may bulge or sag there.
    let (sheet_from_scan, warp) = (sheet.sheet_from_scan, sheet.warp(found.metres_per_length));
    let near = found.scene.surface.points.iter().map(|&point| sheet_from_scan.transform_point3(point));
    let under = near
        .filter(|own| (own.truncate() - place).abs().cmplt(size.truncate() / 2.0).all() && own.z.abs() < 2.0 * warp);
    let base = quantile(&mut under.map(|own| own.z).collect::<Vec<_>>(), 0.8).unwrap_or(0.0);
    let position = sheet.scan_from_sheet.transform_point3(place.extend(base + size.z / 2.0));
    let cube = Affine3A::from_scale_rotation_translation(
        size + 4.0 * warp * Vec3::Z,
        Quat::IDENTITY,
        place.extend(size.z / 2.0),
    );
    Some((index, Posed { look, scale: Vec3::splat(scale), rotation, position }, sheet.scan_from_sheet * cube))
}

/// A surface as a grid of cells.
struct Plan {
    low: Vec2,
    cell: f32,
    counts: USizeVec2,
    /// For each corner of the grid: how many cells before it, in both directions, are not free.
    taken: Vec<u32>,
}

impl Plan {
    /// A cell is free if the surface was seen there, and nothing is over it within the height `size.z`.
    fn new(sheet: &Sheet, size: Vec3, found: &Objects, obstacles: &Obstacles) -> Option<Self> {
        let (low, high) =
            (sheet.outline.iter().copied().reduce(Vec2::min)?, sheet.outline.iter().copied().reduce(Vec2::max)?);
        let (surface, length) = (&found.scene.surface, (high - low).max_element());
        let (sheet_from_scan, warp) = (sheet.sheet_from_scan, sheet.warp(found.metres_per_length));
        let places =
            surface.samples.iter().map(|sample| (sheet_from_scan.transform_point3(sample.position), sample.reach));
        let places: Vec<(Vec3, f32)> = places
            .filter(|(place, _)| {
                (-warp..size.z + warp).contains(&place.z) && place.truncate().clamp(low, high) == place.truncate()
            })
            .collect();
        let cell = (size.truncate().min_element() / CELLS_ALONG_ASSET).max(length / MOST_CELLS);
        let counts = cell.is_normal().then(|| ((high - low) / cell).as_usizevec2() + 1)?;
        let index = |at: USizeVec2| at.y * counts.x + at.x;
        let cell_of = |place: Vec2| ((place - low) / cell).as_usizevec2().min(counts - 1);

        let (mut is_seen, mut is_blocked) =
            (vec![false; counts.element_product()], vec![false; counts.element_product()]);
        for (place, reach) in places {
            let (marks, reach) = if place.z < warp { (&mut is_seen, 0.5 * reach) } else { (&mut is_blocked, 0.0) };
            let [from, to] = [-reach, reach].map(|way| cell_of(place.truncate() + way));
            (from.y..=to.y).for_each(|y| marks[index(from.with_y(y))..=index(to.with_y(y))].fill(true));
        }
        let in_the_way = |scan_from_cube: &Affine3A| {
            let sheet_from_cube = sheet_from_scan * *scan_from_cube;
            let sides = Vec3::from(Vec3::AXES.map(|axis| sheet_from_cube.transform_vector3(axis).length()));
            let (middle, reach) =
                (sheet_from_cube.translation.z, sheet_from_cube.matrix3.row(2).abs().element_sum() / 2.0);
            // What bears the surface may rise a little over it. The margin is for what is thinner than a cell.
            let lowest = if middle < 0.0 { 2.0 * warp } else { 0.0 };
            (middle + reach > lowest && middle - reach < size.z)
                .then(|| (sheet_from_cube.inverse(), middle.clamp(0.0, size.z), 0.5 + 0.5 * cell / sides))
        };
        let cubes: Vec<(Affine3A, f32, Vec3)> = obstacles.iter().filter_map(in_the_way).collect();
        let mut taken = vec![0; (counts + 1).element_product()];
        for at in (0..counts.y).flat_map(|y| (0..counts.x).map(move |x| USizeVec2::new(x, y))) {
            let place = low + (at.as_vec2() + 0.5) * cell;
            let holds = |(cube_from_sheet, height, half): &(Affine3A, f32, Vec3)| {
                cube_from_sheet.transform_point3(place.extend(*height)).abs().cmplt(*half).all()
            };
            let is_free =
                is_seen[index(at)] && !is_blocked[index(at)] && sheet.holds(place) && !cubes.iter().any(holds);
            let (corner, row) = ((at.y + 1) * (counts.x + 1) + at.x + 1, counts.x + 1);
            taken[corner] = u32::from(!is_free) + taken[corner - 1] + taken[corner - row] - taken[corner - row - 1];
        }
        Some(Self { low, cell, counts, taken })
    }

    /// The middle of the free rectangle with these sides that has the widest free margin, and that margin.
    fn roomiest(&self, sides: Vec2) -> Option<(Vec2, f32)> {
        let with_margin = |margin: usize| {
            let span = (sides / self.cell).ceil().as_usizevec2().saturating_add(USizeVec2::splat(2 * margin));
            let last = self.counts.checked_sub(span)?;
            let sum = |x: usize, y: usize| self.taken[y * (self.counts.x + 1) + x];
            let is_free = |at: &USizeVec2| {
                sum(at.x + span.x, at.y + span.y) + sum(at.x, at.y)
                    == sum(at.x + span.x, at.y) + sum(at.x, at.y + span.y)
            };
            let free: Vec<USizeVec2> =
                (0..=last.y).flat_map(|y| (0..=last.x).map(move |x| USizeVec2::new(x, y))).filter(is_free).collect();
            let at = free.get(free.len() / 2)?;
            Some((self.low + (at.as_vec2() + span.as_vec2() / 2.0) * self.cell, margin as f32 * self.cell))
        };
        // With a cell to spare, since a sample marks only the cell that its middle is in.
        (1..).map_while(with_margin).last()
    }
}

//! The floor as a height at each place, since a scan that drifted has no flat one. +Y is up.

use std::collections::{BTreeMap, HashMap};

use geons_shapes::OrientedPoint;
use geons_surface::statistics::{quantile, spread};
use glam::{Mat2, Vec2, Vec3, Vec3Swizzles};

/// The side of the tiles that the floor is traced on, in metres.
const TILE: f32 = 0.4;
/// Two tiles are of one floor if their heights differ by less than this step, plus this slope.
const STEP: f32 = 0.05;
const SLOPE: f32 = 0.1;
/// At most this share of a scan lies more than `SUNKEN` under its floor: reflections, and a stair's first steps.
const MOST_BELOW: f32 = 0.03;
const SUNKEN: f32 = 0.15;
const FEWEST_TILES: usize = 3;

/// A plane, and how far the floor lies from it where it was seen.
#[derive(Clone, Debug, Default)]
pub(crate) struct Floor {
    middle: Vec3,
    slope: Vec2,
    /// Each has a place as its x and z, and the floor's height over the plane there. Empty if no floor was seen.
    anchors: Vec<Vec3>,
}

impl Floor {
    /// The largest level region that has next to nothing under it; failing that, the bottom of the scan.
    pub fn of(points: &[OrientedPoint]) -> Self {
        let mut regions = regions(lowest_levels(points));
        regions.sort_by_key(|region| std::cmp::Reverse(region.len()));
        let some = spread(points, 1000);
        let is_lowest = |floor: &Self| {
            let below = some.clone().filter(|own| own.position.y < floor.height_at(own.position.xz()) - SUNKEN);
            (below.count() as f32) < MOST_BELOW * some.len() as f32
        };
        let large = regions.iter().take(8).filter(|region| region.len() >= FEWEST_TILES);
        let Some(first) = large.map(|region| Self::through(region)).find(is_lowest) else {
            let bottom = quantile(&mut some.map(|own| own.position.y).collect::<Vec<_>>(), 0.003).unwrap_or(0.0);
            return Self { middle: Vec3::Y * bottom, ..Self::default() };
        };
        // Furniture cuts a floor into islands.
        let goes_on = |region: &&Vec<Vec3>| {
            spread(region, 16).any(|tile| (tile.y - first.height_at(tile.xz())).abs() < STEP + SLOPE * TILE)
        };
        Self::through(&regions.iter().filter(goes_on).flatten().copied().collect::<Vec<_>>())
    }

    fn through(tiles: &[Vec3]) -> Self {
        let middle = tiles.iter().sum::<Vec3>() / tiles.len() as f32;
        // The slope of a small region is drawn towards level.
        let (mut spread_of_places, mut rise) = (Mat2::from_diagonal(Vec2::splat(3.0)), Vec2::ZERO);
        for offset in tiles.iter().map(|tile| tile - middle) {
            spread_of_places += Mat2::from_cols(offset.xz() * offset.x, offset.xz() * offset.z);
            rise += offset.xz() * offset.y;
        }
        let plane = Self { middle, slope: spread_of_places.inverse() * rise, anchors: Vec::new() };
        let anchors = spread(tiles, 400).map(|tile| tile.with_y(tile.y - plane.plane_at(tile.xz()))).collect();
        Self { anchors, ..plane }
    }

    pub fn was_seen(&self) -> bool {
        !self.anchors.is_empty()
    }

    pub fn height_at(&self, place: Vec2) -> f32 {
        self.plane_at(place) + self.warp_at(place)
    }

    fn plane_at(&self, place: Vec2) -> f32 {
        self.middle.y + self.slope.dot(place - self.middle.xz())
    }

    /// By inverse distance weighting.
    fn warp_at(&self, place: Vec2) -> f32 {
        let term =
            |anchor: &Vec3| Vec2::new(anchor.y, 1.0) / (anchor.xz().distance_squared(place) + TILE * TILE).powi(3);
        let sum: Vec2 = self.anchors.iter().map(term).sum();
        if sum.y > 0.0 { sum.x / sum.y } else { 0.0 }
    }

    /// Turns each point's y into its height above the floor.
    pub fn subtract_from(&self, points: &mut [OrientedPoint]) {
        let (mut warps, side) = (HashMap::new(), TILE / 2.0);
        for run in points.chunk_by_mut(|a, b| (a.position.xz() / side).round() == (b.position.xz() / side).round()) {
            let cell = (run[0].position.xz() / side).round();
            let warp = *warps.entry(cell.as_ivec2()).or_insert_with(|| self.warp_at(cell * side));
            run.iter_mut().for_each(|own| own.position.y -= self.plane_at(own.position.xz()) + warp);
        }
    }
}

/// For each tile, the middle of its lowest level patch.
fn lowest_levels(points: &[OrientedPoint]) -> BTreeMap<[i32; 2], Vec3> {
    let mut tiles = BTreeMap::<[i32; 2], Vec<Vec3>>::new();
    for point in points.iter().filter(|point| point.normal.y.abs() > 0.93) {
        tiles.entry((point.position.xz() / TILE).floor().as_ivec2().into()).or_default().push(point.position);
    }
    let lowest = |(tile, mut own): ([i32; 2], Vec<Vec3>)| {
        own.sort_by(|a, b| a.y.total_cmp(&b.y));
        let bottom = own.windows(5).find(|five| five[4].y - five[0].y < 0.03)?[0].y;
        own.retain(|point| (bottom..bottom + 0.07).contains(&point.y));
        Some((tile, own.iter().sum::<Vec3>() / own.len() as f32))
    };
    tiles.into_iter().filter_map(lowest).collect()
}

/// Tiles that hang together, across gaps of one tile.
fn regions(mut open: BTreeMap<[i32; 2], Vec3>) -> Vec<Vec<Vec3>> {
    let mut regions = Vec::new();
    while let Some(seed) = open.pop_first() {
        let (mut region, mut next) = (vec![seed], 0);
        while let Some(&([x, z], own)) = region.get(next) {
            for tile in (-2..=2).flat_map(|dx| (-2..=2).map(move |dz| [x.saturating_add(dx), z.saturating_add(dz)])) {
                let is_level =
                    |other: &Vec3| (other.y - own.y).abs() < STEP + SLOPE * other.distance(own).min(2.0 * TILE);
                if open.get(&tile).is_some_and(is_level) {
                    region.extend(open.remove_entry(&tile));
                }
            }
            next += 1;
        }
        regions.push(region.into_iter().map(|tile| tile.1).collect());
    }
    regions
}

//! The build of a piece of furniture: how high its seat or its top is, where its back rises over that, and its legs.

use geons_surface::statistics::median;
use glam::{USizeVec2, Vec2, Vec3, Vec3Swizzles};

use crate::axes::snapped;

/// Cells along each side of its footprint, and of its outline from the side.
const CELLS: usize = 6;
const SIDE_CELLS: usize = 10;
/// As shares of its height: a cell this near to the level is part of it, and one this far above is part of a back.
const FLAT: f32 = 0.08;
const RAISED: f32 = 0.2;
/// It has legs if, from some side, this share of what is under its level is a gap between them.
const GAPS: f32 = 0.12;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Profile {
    /// The usual height of its upper side over its foot, as a share of its whole height.
    pub level: f32,
    /// Away from its back, if it has one.
    pub front: Option<Vec3>,
    /// Whether it has a flat seat or top, and a back or legs.
    pub is_furniture: bool,
}

impl Profile {
    /// Of points in the cube from −½ to ½, with +Y up. `None` if there are none.
    pub fn of(points: impl Iterator<Item = Vec3>) -> Option<Self> {
        let (points, mut tops): (Vec<Vec3>, _) = (points.map(|point| point + 0.5).collect(), [f32::MIN; CELLS * CELLS]);
        for point in &points {
            let cell = cell_of(point.xz(), CELLS);
            tops[cell.y * CELLS + cell.x] = point.y.max(tops[cell.y * CELLS + cell.x]);
        }
        let place = |cell: usize| Vec2::new((cell % CELLS) as f32, (cell / CELLS) as f32) / (CELLS - 1) as f32 - 0.5;
        let cells: Vec<(Vec2, f32)> = (0..).map(place).zip(tops).filter(|cell| cell.1 > f32::MIN).collect();
        // The rim has arms, a back, and sides that a sensor rounds off.
        let inner = cells.iter().filter(|cell| cell.0.abs().max_element() < 0.4).map(|cell| cell.1);
        let level = median(inner.clone()).or(median(cells.iter().map(|cell| cell.1)))?.clamp(0.05, 1.0);

        let rise: Vec2 =
            cells.iter().filter(|cell| cell.1 > level + RAISED).map(|cell| cell.0 * (cell.1 - level)).sum();
        let front = (rise.length() > 0.3).then(|| snapped(-Vec3::new(rise.x, 0.0, rise.y), 0.0));
        let is_flat = 4 * inner.clone().filter(|top| (top - level).abs() < FLAT).count() >= 3 * inner.count().max(1);
        let has_legs = [0, 2]
            .into_iter()
            .any(|axis| gaps(points.iter().map(|point| Vec2::new(point[axis], point.y / level))) > GAPS);
        Some(Self { level, front, is_furniture: is_flat && (has_legs || front.is_some()) })
    }
}

/// Of a place in the square from 0 to 1, which has this many `cells` along a side.
fn cell_of(place: Vec2, cells: usize) -> USizeVec2 {
    (place * cells as f32).as_usizevec2().min(USizeVec2::splat(cells - 1))
}

/// The share of the square from 0 to 1 that is empty of `points`, but has some to its left and to its right.
fn gaps(points: impl Iterator<Item = Vec2>) -> f32 {
    let mut rows = [0u32; SIDE_CELLS];
    points.map(|point| cell_of(point, SIDE_CELLS)).for_each(|cell| rows[cell.y] |= 1 << cell.x);
    let empty =
        rows.iter().filter(|&&row| row != 0).map(|row| row.count_zeros() - row.leading_zeros() - row.trailing_zeros());
    empty.sum::<u32>() as f32 / SIDE_CELLS.pow(2) as f32
}

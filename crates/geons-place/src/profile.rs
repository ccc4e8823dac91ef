//! A piece of furniture as seen from above: how high its seat or its top is, and where its back rises over that.

use geons_surface::statistics::median;
use glam::{Vec2, Vec3, Vec3Swizzles};

/// Cells along each side of its footprint.
const CELLS: usize = 6;
/// As shares of its height: a cell this near to the level is part of it, and one this far above is part of a back.
const FLAT: f32 = 0.08;
const RAISED: f32 = 0.2;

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
        let mut spans = [[f32::MAX, f32::MIN]; CELLS * CELLS];
        for point in points {
            let cell = ((point.xz() + 0.5) * CELLS as f32).as_usizevec2().min(glam::USizeVec2::splat(CELLS - 1));
            let [low, high] = &mut spans[cell.y * CELLS + cell.x];
            (*low, *high) = (low.min(point.y + 0.5), high.max(point.y + 0.5));
        }
        let place = |cell: usize| Vec2::new((cell % CELLS) as f32, (cell / CELLS) as f32) / (CELLS - 1) as f32 - 0.5;
        let cells: Vec<(Vec2, [f32; 2])> = (0..).map(place).zip(spans).filter(|(_, [low, high])| low <= high).collect();
        // The rim has arms, a back, and sides that a sensor rounds off.
        let inner = cells.iter().filter(|cell| cell.0.abs().max_element() < 0.4).map(|cell| cell.1[1]);
        let level = median(inner).or(median(cells.iter().map(|cell| cell.1[1])))?.clamp(0.05, 1.0);

        let share = |is_so: &dyn Fn([f32; 2]) -> bool| cells.iter().filter(|cell| is_so(cell.1)).count() as f32 / cells.len() as f32;
        let rise = cells.iter().filter(|cell| cell.1[1] > level + RAISED).map(|cell| cell.0 * (cell.1[1] - level)).sum::<Vec2>();
        let front = (rise.length() > 0.3).then(|| crate::asset::snapped(-Vec3::new(rise.x, 0.0, rise.y), 0.0));
        let (is_flat, has_legs) = (share(&|[_, high]| (high - level).abs() < FLAT) > 0.5, share(&|[low, _]| low > 0.4 * level) > 0.4);
        Some(Self { level, front, is_furniture: is_flat && (has_legs || front.is_some()) })
    }
}

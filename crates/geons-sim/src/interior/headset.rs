//! A room as a headset rebuilds it: the smoothed boundary of its empty space. Legs vanish, and near things run
//! together.

use fastrand::Rng;
use glam::{UVec3, Vec3};

use super::layout::Interior;
use crate::{Draw, ROOM};

/// In metres.
const CELL: f32 = 0.05;
/// Cells round the room, so that its walls lie inside the grid.
const MARGIN: u32 = 4;

impl Interior {
    /// Points of that boundary, each with the label of the nearest of the true `surface`'s.
    pub(super) fn rebuilt(&self, surface: &[(Vec3, i32)], rng: &mut Rng) -> Vec<(Vec3, i32)> {
        let low = -self.size.with_y(0.0) / 2.0 - CELL * (MARGIN as f32 + 0.01);
        let cells = (self.size / CELL).as_uvec3() + 2 * MARGIN + 1;
        let strides = [1, cells.x as usize, (cells.x * cells.y) as usize];
        let index_of = |cell: UVec3| cell.x as usize + cell.y as usize * strides[1] + cell.z as usize * strides[2];
        let inner = |cell: UVec3| cell.clamp(UVec3::splat(MARGIN), cells - MARGIN - 1);
        let cell_of = |point: Vec3| inner(((point - low) / CELL).as_uvec3());

        // What lies under a piece is often not seen, and is then taken to be solid.
        let blindness = rng.between(-0.2, 1.0);
        let fills: Vec<f32> =
            self.pieces.iter().map(|_| if rng.chance(blindness) { rng.between(0.1, 0.9) } else { 0.0 }).collect();
        let mut labels = vec![None; cells.element_product() as usize];
        for &(point, label) in surface {
            let steps = fills.get(label as usize).map_or(0, |fill| (fill / CELL) as u32);
            (0..=steps)
                .for_each(|step| labels[index_of(cell_of(point - Vec3::Y * CELL * step as f32))] = Some(label as i16));
        }
        let (passes, mut solid) = (rng.u32(1..7), vec![1.0f32; labels.len()]);
        let mut open: Vec<UVec3> = (0..3).map(|_| cell_of(self.standpoint(rng))).collect();
        while let Some(cell) = open.pop() {
            for next in UVec3::AXES.into_iter().flat_map(|axis| [inner(cell + axis), inner(cell - axis)]) {
                if labels[index_of(next)].is_none() && std::mem::take(&mut solid[index_of(next)]) > 0.0 {
                    open.push(next);
                }
            }
        }
        // Enough for a board to outlast the smoothing, but not a rod.
        let firmness = rng.between(0.95, 1.25) * (0.9 + 0.3 * passes as f32);
        solid.iter_mut().zip(&labels).for_each(|(solid, label)| *solid = label.map_or(*solid, |_| firmness));
        for stride in strides.repeat(passes as usize) {
            let before = solid.clone();
            let threes = before.iter().zip(&before[stride..]).zip(&before[2 * stride..]);
            solid[stride..].iter_mut().zip(threes).for_each(|(mean, ((a, b), c))| *mean = (a + b + b + c) / 4.0);
        }

        let label_near = |at: usize| {
            let around = (0..4)
                .flat_map(|far| strides.into_iter().flat_map(move |by| [at + far * by, at.wrapping_sub(far * by)]));
            around.filter_map(|other| *labels.get(other)?).next().map_or(ROOM, i32::from)
        };
        let (level, mut points) = (rng.between(0.46, 0.56), Vec::new());
        for (stride, axis) in strides.into_iter().zip(Vec3::AXES) {
            let pairs = solid.iter().zip(&solid[stride..]).enumerate();
            for (at, (a, b)) in pairs.filter(|(_, (a, b))| (**a < level) != (**b < level)) {
                let cell = Vec3::from(
                    [at % strides[1], at % strides[2] / strides[1], at / strides[2]].map(|place| place as f32),
                );
                points.push((low + CELL * (cell + 0.5 + axis * (level - a) / (b - a)), label_near(at)));
            }
        }
        points
    }
}

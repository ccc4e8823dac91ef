//! A sweep as rows and columns of cells, to make a mesh of all of them or of those that hold points.

use std::f32::consts::{PI, TAU};

use geons_surface::statistics::{median, spread};
use glam::Vec3;

use super::sweep::{Sweep, station_of};
use crate::Primitive;

/// Cells in a full turn, at least; and along either side, at most.
const CELLS_PER_TURN: f32 = 48.0;
const MOST_CELLS: usize = 64;
/// A point covers the surface for this share of the widest gap that may lie beside it.
const COVER: f32 = 0.6;
/// And for at most this many times as far as is usual on its primitive: a stray has wide gaps, but stands for no surface.
const MOST_COVER: f32 = 1.3;

/// Columns go round the axis, and rows along the profile.
pub(super) struct Lattice<'a> {
    sweep: &'a Sweep,
    primitive: &'a Primitive,
    rows: usize,
    columns: usize,
    /// Row by row, with one more each way than there are cells.
    corners: Vec<Vec3>,
}

impl<'a> Lattice<'a> {
    /// Fine enough to look round, and with cells no longer than `side` metres as far as their number allows.
    pub fn new(sweep: &'a Sweep, primitive: &'a Primitive, side: f32) -> Self {
        let steps = |angle: f32| (angle / TAU * CELLS_PER_TURN).ceil().max(1.0) as usize;
        let rows = if is_straight(primitive) { 1 } else { steps(sweep.profile[1] - sweep.profile[0]) };
        let coarse = Self::of_size(sweep, primitive, rows, steps(sweep.angle));
        let cells = (0..coarse.rows).map(|row| coarse.sides_of(row));
        let longest = cells.fold([0f32; 2], |most, own| [most[0].max(own[0]), most[1].max(own[1])]);
        let count = |least: usize, longest: f32| ((least as f32 * longest / side) as usize).min(MOST_CELLS).max(least);
        Self::of_size(sweep, primitive, count(coarse.rows, longest[0]), count(coarse.columns, longest[1]))
    }

    fn of_size(sweep: &'a Sweep, primitive: &'a Primitive, rows: usize, columns: usize) -> Self {
        let turned = |column: usize| sweep.start.rotate_axis(sweep.axis, sweep.angle * column as f32 / columns as f32);
        let outwards: Vec<Vec3> = (0..=columns).map(turned).collect();
        let ring = |row: usize| {
            let place = sweep.place(primitive, row as f32 / rows as f32);
            outwards.iter().map(move |outward| primitive.frame().0 + outward * place.x + sweep.axis * place.y)
        };
        Self { sweep, primitive, rows, columns, corners: (0..=rows).flat_map(ring).collect() }
    }

    /// For each cell, row by row, whether one of the `discs` has its centre in it or covers its middle.
    pub fn covered_by(&self, discs: &[(Vec3, f32)]) -> Vec<bool> {
        let mut is_covered = vec![false; self.rows * self.columns];
        for &(point, reach) in discs {
            let [row, column] = self.cell_of(point);
            is_covered[row * self.columns + column] = true;
            // They wrap round, as a full turn does. On less than one, the far end is too far to be covered.
            let near = |own: usize, count: usize, side: f32| {
                let steps = ((reach / side).ceil() as usize).min(count / 2);
                (count + own - steps..=count + own + steps).map(move |index| index % count)
            };
            let [tall, wide] = self.sides_of(row);
            for (row, column) in near(row, self.rows, tall)
                .flat_map(|row| near(column, self.columns, wide).map(move |column| (row, column)))
            {
                let middle = self.corner(row, column).midpoint(self.corner(row + 1, column + 1));
                is_covered[row * self.columns + column] |= middle.distance_squared(point) < reach * reach;
            }
        }
        is_covered
    }

    /// Of the cells whose index, row by row, is kept. Along a straight profile, neighbours become one.
    pub fn mesh(self, is_kept: impl Fn(usize) -> bool) -> (Vec<Vec3>, Vec<[u32; 3]>) {
        let (rows, mut triangles): (Vec<usize>, _) = ((0..self.rows).collect(), Vec::new());
        for column in 0..self.columns {
            let is_kept = |row: usize| is_kept(row * self.columns + column);
            let runs = rows.chunk_by(|&a, &b| is_straight(self.primitive) && is_kept(a) == is_kept(b));
            for run in runs.filter(|run| is_kept(run[0])) {
                let [low, high] = [run[0], run[0] + run.len()].map(|row| (row * (self.columns + 1) + column) as u32);
                triangles.extend([[low, low + 1, high + 1], [low, high + 1, high]]);
            }
        }
        (self.corners, triangles)
    }

    fn corner(&self, row: usize, column: usize) -> Vec3 {
        self.corners[row * (self.columns + 1) + column]
    }

    /// The height and the greater width of a row's cells.
    fn sides_of(&self, row: usize) -> [f32; 2] {
        let width = |row: usize| self.corner(row, 0).distance(self.corner(row, 1));
        [self.corner(row, 0).distance(self.corner(row + 1, 0)), width(row).max(width(row + 1))]
    }

    /// The row and the column that are nearest to a point.
    fn cell_of(&self, point: Vec3) -> [usize; 2] {
        let &Sweep { axis, start, angle, profile: [low, high] } = self.sweep;
        let offset = point - self.primitive.frame().0;
        let wrapped = |angle: f32| (angle + PI).rem_euclid(TAU) - PI;
        let round = wrapped(offset.dot(axis.cross(start)).atan2(offset.dot(start)) - angle / 2.0);
        let along = station_of(self.primitive, axis, offset) - low.midpoint(high);
        let along = if is_straight(self.primitive) { along } else { wrapped(along) };
        let index = |share: f32, count: usize| (((share + 0.5) * count as f32) as usize).min(count - 1);
        [index(along / (high - low), self.rows), index(round / angle, self.columns)]
    }
}

/// From points with their widest gaps, the same with the radius that each covers; and the usual radius.
pub(super) fn discs_round(points: &[(Vec3, f32)]) -> (Vec<(Vec3, f32)>, f32) {
    let usual = median(spread(points, 255).map(|point| COVER * point.1)).unwrap_or(f32::INFINITY);
    (points.iter().map(|&(point, gap)| (point, (COVER * gap).min(MOST_COVER * usual))).collect(), usual)
}

fn is_straight(primitive: &Primitive) -> bool {
    matches!(primitive, Primitive::Cylinder(_) | Primitive::Cone(_))
}

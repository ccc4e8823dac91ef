//! What the U-Net is shown of a room.

use geons_learn::Features;
use geons_learn::sparse::{Cell, Lattice, UNet};
use geons_shapes::OrientedPoint;
use glam::Vec3;

/// A cell's side, in metres.
const SIDE: f32 = 0.07;
/// Cells are numbered in 16 bits, so a stray point that is farther than this from the rest must not move the grid.
const FARTHEST: f32 = 2000.0;
/// What lies lower is left out with the floor: a headset invents that under furniture, and a scanner rarely sees it.
const LOWEST: f32 = 0.06;
/// Above the first of these heights cells are twice as tall, since little but walls is there. The second is the top.
const HEIGHTS: [f32; 2] = [1.25, 2.4];
/// The heights that a cell's own is told against: low tables, seats, tables, worktops and wardrobes.
const LANDMARKS: [f32; 6] = [0.1, 0.3, 0.5, 0.75, 1.05, 1.7];

geons_learn::features! {
    /// One cell. A normal has no sign, since most clouds do not give one.
    struct CellFeatures {
        /// Always 1.
        pub presence: f32,
        /// Of its samples' mean from its middle.
        pub offset: [f32; 3],
        /// The means of xx, yy, zz, xy, yz and zx of their normals.
        pub normals: [f32; 6],
        /// How far it lies above each of [`LANDMARKS`], levelling off.
        pub height: [f32; 6],
    }
}

/// The occupied cells of a room.
pub struct Cells {
    /// Their neighbourhoods.
    pub lattice: Lattice,
    /// A row for each.
    pub inputs: Vec<[f32; UNet::INPUTS]>,
    /// The mean of each one's points.
    pub positions: Vec<Vec3>,
    /// The indices of the points that lie in a cell. `lattice.rows` gives each one's.
    pub members: Vec<u32>,
}

impl Cells {
    /// Whether a point at this height lies in a cell.
    pub fn takes(height: f32) -> bool {
        (LOWEST..HEIGHTS[1]).contains(&height)
    }

    /// Of points in a level frame. `phase`, from 0 to 1, shifts the grid by up to a cell, and more along the floor.
    pub fn new(points: &[OrientedPoint], phase: Vec3) -> Self {
        let members: Vec<u32> =
            (0..points.len() as u32).filter(|&at| Self::takes(points[at as usize].position.y)).collect();
        let own = || members.iter().map(|&at| &points[at as usize]);
        let middle = members.get(members.len() / 2).map_or(Vec3::ZERO, |&at| points[at as usize].position);
        let corner = own().fold(Vec3::MAX, |low, point| low.min(point.position)).max(middle - FARTHEST).with_y(0.0);
        let place = |point: &OrientedPoint| {
            let squeezed = point.position.y.min(point.position.y.midpoint(HEIGHTS[0]));
            (point.position.with_y(squeezed) - corner) / SIDE + phase * Vec3::new(16.0, 1.0, 16.0)
        };
        let cells: Vec<Cell> = own().map(|point| place(point).as_u16vec3().into()).collect();
        let lattice = Lattice::new(&cells);

        let mut sums = vec![([Vec3::ZERO; 4], 0.0); lattice.count()];
        for (point, &row) in own().zip(&lattice.rows) {
            let (OrientedPoint { position, normal }, (sums, count)) = (*point, &mut sums[row as usize]);
            let terms = [
                position,
                place(point).fract() - 0.5,
                normal * normal,
                normal * Vec3::new(normal.y, normal.z, normal.x),
            ];
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
            *count += 1.0;
        }
        let mut inputs = Vec::with_capacity(UNet::INPUTS * sums.len());
        let describe = |(sums, count): ([Vec3; 4], f32)| {
            let [position, offset, squares, products] = sums.map(|sum| sum / count);
            let ([xx, yy, zz], [xy, yz, zx]) = ((1.5 * squares - 0.5).to_array(), (2.5 * products).to_array());
            let height =
                LANDMARKS.map(|landmark| ((position.y - landmark) / (0.15 + 0.25 * landmark)).clamp(-1.0, 1.0) * 0.6);
            CellFeatures { presence: 1.0, offset: (2.0 * offset).into(), normals: [xx, yy, zz, xy, yz, zx], height }
                .write(&mut inputs);
            position
        };
        let positions = sums.into_iter().map(describe).collect();
        Self { lattice, inputs: inputs.as_chunks().0.to_vec(), positions, members }
    }
}

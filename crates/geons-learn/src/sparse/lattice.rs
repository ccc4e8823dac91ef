//! Occupied cells at several sizes, and which of them a convolution joins.

/// A place in a grid.
pub type Cell = [u16; 3];
/// The index of the row that is read, and of the row that is added to.
pub(super) type Pair = [u32; 2];
/// For each of a kernel's taps, the rows that it joins.
pub(super) type Taps = Vec<Vec<Pair>>;

/// How many times the cells double in size, plus one.
pub(super) const LEVELS: usize = 5;

/// The cells of one input.
#[derive(Clone, Debug)]
pub struct Lattice {
    /// For each given cell, its row at the finest level. Equal cells share one.
    pub rows: Vec<u32>,
    pub(super) levels: Vec<Level>,
}

#[derive(Clone, Debug)]
pub(super) struct Level {
    pub cells: usize,
    /// 27 taps, within the level.
    pub around: Taps,
    /// 8 taps, from each cell to the one that holds it at the next level.
    pub parents: Taps,
}

impl Lattice {
    /// Of `cells` in any order.
    pub fn new(cells: &[Cell]) -> Self {
        let (mut keys, rows) = distinct(cells.iter().map(|&cell| key(cell)));
        let levels = (0..LEVELS).map(|_| {
            let (coarser, parent_of) = distinct(keys.iter().map(|&own| key(cell(own).map(|place| place / 2))));
            let mut parents = vec![Vec::new(); 8];
            for ((&own, parent), row) in keys.iter().zip(parent_of).zip(0..) {
                let [a, b, c] = cell(own).map(|place| usize::from(place % 2));
                parents[4 * a + 2 * b + c].push([row, parent]);
            }
            let level = Level { cells: keys.len(), around: around(&keys), parents };
            keys = coarser;
            level
        });
        Self { levels: levels.collect(), rows }
    }

    /// How many distinct cells it has.
    pub fn count(&self) -> usize {
        self.levels[0].cells
    }
}

/// Each coordinate has 20 bits and counts from 1, so that a step to a neighbour never carries.
fn key(cell: Cell) -> u64 {
    cell.into_iter().fold(0, |key, place| key << 20 | (u64::from(place) + 1))
}

fn cell(key: u64) -> Cell {
    [40, 20, 0].map(|shift| ((key >> shift & 0xf_ffff) - 1) as u16)
}

/// The distinct keys in rising order, and the index among them of each given one.
fn distinct(keys: impl Iterator<Item = u64>) -> (Vec<u64>, Vec<u32>) {
    let mut sorted: Vec<(u64, u32)> = keys.zip(0..).collect();
    sorted.sort_unstable_by_key(|entry| entry.0);
    let (mut distinct, mut indices) = (Vec::new(), vec![0; sorted.len()]);
    for (key, given) in sorted {
        distinct.extend((distinct.last() != Some(&key)).then_some(key));
        indices[given as usize] = distinct.len() as u32 - 1;
    }
    (distinct, indices)
}

/// Neighbours lie in the same order as their cells, so one sweep finds each column of three.
fn around(keys: &[u64]) -> Taps {
    let mut taps = vec![Vec::new(); 27];
    for (column, taps) in (0..).zip(taps.chunks_mut(3)) {
        let mut next = 0;
        for (&own, row) in keys.iter().zip(0..) {
            let first = own + ((column / 3) << 40) + ((column % 3) << 20) - (1 << 40 | 1 << 20 | 1);
            next += keys[next..].iter().take_while(|&&other| other < first).count();
            for (other, index) in keys[next..].iter().zip(next as u32..).take_while(|other| *other.0 < first + 3) {
                taps[(other - first) as usize].push([index, row]);
            }
        }
    }
    taps
}

#[cfg(test)]
mod tests {
    use super::{Cell, Lattice};

    #[test]
    fn each_tap_joins_exactly_the_cells_at_its_offset() {
        let mut rng = fastrand::Rng::with_seed(1);
        let cells: Vec<Cell> = (0..150).map(|_| [(); 3].map(|()| rng.u16(..6))).collect();
        let lattice = Lattice::new(&cells);
        for (tap, pairs) in lattice.levels[0].around.iter().enumerate() {
            let offset = [tap / 9, tap / 3 % 3, tap % 3];
            for (from, &read) in cells.iter().zip(&lattice.rows) {
                for (to, &written) in cells.iter().zip(&lattice.rows) {
                    let is_at_offset = (0..3).all(|axis| from[axis] + 1 == to[axis] + offset[axis] as u16);
                    assert_eq!(pairs.contains(&[read, written]), is_at_offset);
                }
            }
        }
    }
}

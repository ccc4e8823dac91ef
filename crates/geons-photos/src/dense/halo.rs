//! Blank pixels beside a strong edge.
//!
//! They match only because the edge does, and so take its depth: a gap that shows the sky or a black cloth would
//! be webbed over, and neighbouring views would agree on it.

use geons_io::Photo;

/// The edge is sought in a pixel's block of this side, and in those round it.
const BLOCK: usize = 16;
/// A pixel is blank if the steps of brightness round it are so many times smaller than the edge's.
const DWARFED: u16 = 20;

/// Whether each pixel is one.
pub fn halo(photo: &Photo) -> Vec<bool> {
    let (width, height) = (photo.size().width, photo.size().height);
    let grey: Vec<u16> = photo.pixels().iter().map(|color| color.iter().copied().map(u16::from).sum()).collect();
    // The range of brightness in the nine pixels round each.
    let mut steps = vec![0; grey.len()];
    let inner = grey.len().saturating_sub(2 * width + 2);
    let around = [0, 1, 2].map(|row| [0, 1, 2].map(|column| &grey[(row * width + column).min(grey.len())..][..inner]));
    for (pixel, step) in steps.iter_mut().skip(width + 1).take(inner).enumerate() {
        let values = around.as_flattened().iter().map(|values| values[pixel]);
        let (low, high) = values.fold((u16::MAX, 0), |(low, high), value| (low.min(value), high.max(value)));
        *step = high - low;
    }
    let columns = width.div_ceil(BLOCK);
    let mut strongest = vec![0; (columns + 2) * (height.div_ceil(BLOCK) + 2)];
    let block_of = |row: usize, block: usize| (row / BLOCK + 1) * (columns + 2) + block + 1;
    let runs =
        || steps.chunks(width).enumerate().flat_map(|(row, steps)| (block_of(row, 0)..).zip(steps.chunks(BLOCK)));
    runs().for_each(|(block, steps)| strongest[block] = steps.iter().copied().fold(strongest[block], u16::max));
    let mut halo = Vec::with_capacity(steps.len());
    for (block, steps) in runs() {
        let rows = [block - columns - 2, block, block + columns + 2];
        let edge = rows.iter().flat_map(|middle| &strongest[middle - 1..=middle + 1]).copied().fold(0, u16::max);
        halo.extend(steps.iter().map(|step| step * DWARFED < edge));
    }
    halo
}

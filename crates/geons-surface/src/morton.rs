//! Sorting points along the Z-order curve, which makes every octree cell a contiguous run.

use glam::{UVec3, Vec3, Vec3A};
use rayon::prelude::*;

/// Bits of a voxel's coordinate: three fit in a `u64`.
const AXIS_BITS: u32 = 21;
/// Voxels each way from the centre.
const REACH: f32 = (1 << (AXIS_BITS - 1)) as f32;
/// Bits of the length of a run of points in one voxel.
const LENGTH_BITS: u32 = 3;
/// Items that one thread takes at a time.
pub(crate) const CHUNK: usize = 16_384;

/// Points in Z-order, grouped by voxel.
#[derive(Default)]
pub(crate) struct Sorted {
    /// The points' indices.
    pub order: Vec<u32>,
    /// Each occupied voxel's code, ascending.
    pub codes: Vec<u64>,
    /// Where each voxel's points start in `order`, and then the end.
    pub starts: Vec<u32>,
}

/// Leaves out points that are not finite or lie over a million voxels from `center`.
pub(crate) fn sort(points: &[Vec3], center: Vec3, voxel: f32) -> Sorted {
    let (center, per_voxel) = (Vec3A::from(center), voxel.recip());
    let offset = |point: Vec3| {
        Some((Vec3A::from(point) - center) * per_voxel)
            .filter(|offset| offset.abs().cmplt(Vec3A::splat(REACH - 1.0)).all())
    };
    // Adding 2²³ rounds to a whole number, and leaves that in the low bits.
    let cell = |offset: Vec3A| {
        UVec3::from_array((offset + (REACH + 8_388_608.0)).to_array().map(f32::to_bits)) & ((1 << AXIS_BITS) - 1)
    };
    let widen = |(low, high): (Vec3A, Vec3A), (from, to): (Vec3A, Vec3A)| (low.min(from), high.max(to));
    let empty = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
    let (low, high) = points
        .par_chunks(CHUNK)
        .map(|chunk| chunk.iter().filter_map(|&point| offset(point)).map(|offset| (offset, offset)).fold(empty, widen))
        .reduce(|| empty, widen);
    if low.x > high.x {
        return Sorted { starts: vec![0], ..Sorted::default() };
    }
    // Rounded, so that a stray point does not shift the coarser cells that thinning merges into.
    let low = cell(low) & !63;
    let code = |point: Vec3| offset(point).map(|offset| interleave(cell(offset) - low));
    let run_bits = usize::BITS - points.len().leading_zeros() + LENGTH_BITS;
    if interleave(cell(high) - low).leading_zeros() >= run_bits {
        sort_by_keys(
            points,
            code,
            |code, run| code << run_bits | run,
            |key| (key >> run_bits, key & ((1 << run_bits) - 1)),
        )
    } else {
        sort_by_keys(points, code, |code, run| (code, run), |key| key)
    }
}

/// A key holds a code and a run of successive points that have it; one `u64` sorts twice as fast as a pair.
/// In a depth image or a laser's sweep, runs are long, and there are far fewer of them to sort than points.
fn sort_by_keys<Key: Ord + Copy + Send + Sync>(
    points: &[Vec3],
    code: impl Fn(Vec3) -> Option<u64> + Sync,
    pack: impl Fn(u64, u64) -> Key + Sync,
    unpack: impl Fn(Key) -> (u64, u64) + Sync,
) -> Sorted {
    const LONGEST: u64 = (1 << LENGTH_BITS) - 1;
    let keys_of = |(chunk, points): (usize, &[Vec3])| {
        let (mut keys, mut count) = (vec![pack(0, 0); points.len() + 1], 0);
        // A run is its first point's index and then its length. Whether one goes on cannot be foreseen, so no branch
        // asks.
        let (mut last, mut run) = (None, 0);
        for (&point, index) in points.iter().zip((chunk * CHUNK) as u64..) {
            let previous = std::mem::replace(&mut last, code(point));
            if let Some(code) = last {
                let goes_on = (previous == last) & (run & LONGEST < LONGEST);
                run = std::hint::select_unpredictable(goes_on, run + 1, index << LENGTH_BITS | 1);
                count += usize::from(!goes_on);
                keys[count] = pack(code, run);
            }
        }
        keys.truncate(count + 1);
        keys
    };
    let chunks: Vec<Vec<Key>> = points.par_chunks(CHUNK).enumerate().map(keys_of).collect();
    let mut keys = chunks.iter().map(|keys| &keys[1..]).collect::<Vec<_>>().concat();
    drop(chunks);
    sort_in_parallel(&mut keys, rayon::current_num_threads());

    let order = || {
        let (mut order, mut count) = (vec![0; points.len() + LONGEST as usize], 0);
        for run in keys.iter().map(|&key| unpack(key).1) {
            order[count..][..LONGEST as usize]
                .iter_mut()
                .zip(0..)
                .for_each(|(slot, step)| *slot = (run >> LENGTH_BITS) as u32 + step);
            count += (run & LONGEST) as usize;
        }
        order.truncate(count);
        order
    };
    let voxels = || {
        let (mut codes, mut starts) = (vec![u64::MAX; keys.len() + 1], vec![0; keys.len() + 1]);
        let (mut count, mut last, mut end) = (0, u64::MAX, 0);
        for (code, run) in keys.iter().map(|&key| unpack(key)) {
            (codes[count], starts[count]) = (code, end);
            count += usize::from(std::mem::replace(&mut last, code) != code);
            end += (run & LONGEST) as u32;
        }
        starts[count] = end;
        (codes[..count].to_vec(), starts[..=count].to_vec())
    };
    let (order, (codes, starts)) = rayon::join(order, voxels);
    Sorted { order, codes, starts }
}

/// The standard library's sort is twice as fast as rayon's, so each thread gets one part for it.
fn sort_in_parallel<Key: Ord + Send>(keys: &mut [Key], threads: usize) {
    if threads < 2 || keys.len() < CHUNK {
        return keys.sort_unstable();
    }
    let middle = keys.len() / 2;
    keys.select_nth_unstable(middle);
    let (low, high) = keys.split_at_mut(middle);
    rayon::join(|| sort_in_parallel(low, threads.div_ceil(2)), || sort_in_parallel(high, threads.div_ceil(2)));
}

#[inline]
fn interleave(cell: UVec3) -> u64 {
    /// Each 11-bit number with two zeros put between its bits.
    static SPREAD: [u32; 2048] = {
        let mut table = [0; 2048];
        let mut value = 1;
        while value < 2048 {
            table[value] = table[value >> 1] << 3 | (value as u32 & 1);
            value += 1;
        }
        table
    };
    let spread = |v: u32| u64::from(SPREAD[v as usize & 2047]) | u64::from(SPREAD[(v as usize >> 11) & 2047]) << 33;
    spread(cell.x) | spread(cell.y) << 1 | spread(cell.z) << 2
}

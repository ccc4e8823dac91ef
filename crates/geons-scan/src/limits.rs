//! The largest inputs that are read. Anything past them is refused at once.

use rayon::prelude::*;

use crate::error::{Error, Result};

/// Examples in one model: training compares every two, and keeps the table.
pub const EXAMPLES: usize = 10_000;
/// Virtual objects in one set: each is held in memory, and fitted to each real object.
pub const ASSETS: usize = 1000;
/// Points or vertices in one file.
pub const POINTS: usize = 500_000_000;
/// Triangles in one file.
pub const TRIANGLES: usize = 500_000_000;
/// Views that a fused scan names: the search draws a depth map for each.
pub const VIEWS: usize = 64;
/// Values that one point has.
pub const VALUES_PER_POINT: usize = 1 << 16;
/// Pixels in a depth image or a photo.
pub const PIXELS: usize = 1 << 27;
/// Bytes in a header, or above the first point of a text file.
pub const HEADER_BYTES: usize = 1 << 20;
/// Corners of one polygon.
pub const POLYGON_CORNERS: usize = 10_000;
/// Bytes in a camera file.
pub const CAMERA_FILE_BYTES: usize = 16 << 20;
/// Bytes in a YAML camera file, whose parser needs far more memory a byte.
pub const YAML_BYTES: usize = 1 << 20;
/// Levels of nesting in a camera file or a NumPy header.
pub const NESTING: usize = 32;
/// Bytes that one compressed byte of an image or a LAZ file may stand for.
pub const EXPANSION: usize = 4096;

/// An error that names the `things` if `count` is past `limit`.
pub fn check(count: usize, limit: usize, things: &str) -> Result<()> {
    if count > limit {
        return Err(Error::new(format!("{count} {things} are more than the limit of {limit}")));
    }
    Ok(())
}

/// Makes room for `more` items, with an error where [`Vec::reserve`] would abort.
pub fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result<()> {
    items.try_reserve(more).map_err(|_| out_of_memory(items.len().saturating_add(more).saturating_mul(size_of::<T>())))
}

/// Of an allocation that failed.
pub fn out_of_memory(bytes: usize) -> Error {
    Error::new(format!("there is not enough memory for another {} MB", bytes.div_ceil(1_000_000)))
        .advise("Thin or split the scan, or use a machine with more memory.")
}

/// The fewest items worth handing to another thread.
pub const ITEMS_PER_TASK: usize = 1 << 14;

/// `item(0)` to `item(count - 1)`, computed on all threads.
pub fn tabulate<T: Send>(count: usize, item: impl Fn(usize) -> T + Send + Sync) -> Result<Vec<T>> {
    let mut items = Vec::new();
    reserve(&mut items, count)?;
    (0..count).into_par_iter().with_min_len(ITEMS_PER_TASK).map(item).collect_into_vec(&mut items);
    Ok(items)
}

/// Like [`Vec::extend_from_slice`], with an error where that would abort.
pub fn append<T: Copy>(items: &mut Vec<T>, more: &[T]) -> Result<()> {
    reserve(items, more.len())?;
    items.extend_from_slice(more);
    Ok(())
}

/// Room for what `compressed` bytes are said to hold.
pub fn decompression_buffer(bytes: usize, compressed: usize) -> Result<Vec<u8>> {
    if bytes / EXPANSION > compressed {
        return Err(Error::cut_short(format!("{compressed} compressed bytes cannot hold the {bytes} of its header")));
    }
    let mut buffer = Vec::new();
    reserve(&mut buffer, bytes)?;
    buffer.resize(bytes, 0);
    Ok(buffer)
}

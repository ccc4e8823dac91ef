//! Reading one label for each point, as NumPy saves them.

use std::io::{Cursor, Read};
use std::path::Path;

use crate::error::{Error, Result, bail};
use crate::file::open;
use crate::formats::npy;
use crate::limits;

/// The integers of a `.npy` file in row order, or of the array `objects` or the only array in a `.npz` file.
pub fn read_labels(path: &Path) -> Result<Vec<i32>> {
    let bytes = open(path)?;
    let labels = if bytes.starts_with(b"PK") {
        unzipped(&bytes).and_then(|array| npy::integers(&array))
    } else {
        npy::integers(&bytes)
    };
    labels.map_err(|error| error.in_file(path))
}

fn unzipped(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(Error::new)?;
    let Some(index) = archive.index_for_name("objects.npy").or((archive.len() == 1).then_some(0)) else {
        bail!("there is no array named \"objects\" in it");
    };
    let mut member = archive.by_index(index).map_err(Error::new)?;
    let mut array = limits::decompression_buffer(usize::try_from(member.size()).unwrap_or(usize::MAX), bytes.len())?;
    member.read_exact(&mut array)?;
    Ok(array)
}

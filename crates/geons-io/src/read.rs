use std::path::Path;

use crate::contents::Contents;
use crate::error::Result;
use crate::file::open;
use crate::formats::{Format, Parsed};
use crate::{ReadOptions, Scan};

/// Reads a cloud, a mesh or a depth image, in the format that its extension names.
pub fn read(path: &Path, options: &ReadOptions) -> Result<Scan> {
    read_bytes(&open(path)?, path, options)
}

/// Like [`read`], for a file already in memory. A glTF file's buffers are looked for beside `path`.
pub fn read_bytes(bytes: &[u8], path: &Path, options: &ReadOptions) -> Result<Scan> {
    let scan = || contents(bytes, path, options)?.1.into_scan(options.unit);
    scan().map_err(|error| error.in_file(path))
}

pub(crate) fn contents(bytes: &[u8], path: &Path, options: &ReadOptions) -> Result<(Format, Contents)> {
    let format = Format::of(path).ok_or_else(Format::unknown)?;
    let mut contents = match format.parse(bytes, path)? {
        Parsed::Points(contents) => contents,
        Parsed::Depth(image) => image.back_project(options.optics_of(image.size, path)?)?,
    };
    if let Some(bounds) = options.crop {
        contents.positions.crop(bounds);
    }
    Ok((format, contents))
}

use std::path::Path;

use geons_error::{Error, Result};

/// [`geons_io::write_atomically`], in a folder that is made if need be.
pub(crate) fn save(path: &Path, write: impl FnOnce(&mut dyn std::io::Write) -> std::io::Result<()>) -> Result<()> {
    path.parent().map(std::fs::create_dir_all).transpose().map_err(|cause| Error::Io { path: path.into(), cause })?;
    Ok(geons_io::write_atomically(path, write)?)
}

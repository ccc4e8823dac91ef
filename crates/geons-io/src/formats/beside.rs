//! The files that a mesh names, which never come from outside its folder.

use std::path::{Component, Path, PathBuf};

use crate::error::{Error, Result, quoted};

/// The file `name`, which is relative to the folder of the file at `path`.
pub(super) fn file_beside(path: &Path, name: &str) -> Result<PathBuf> {
    let outside = || {
        Error::new(format!("{} lies outside the file's folder, and is not read", quoted(name)))
            .advise("Export it as one GLB file.")
    };
    let stays_inside = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    if name.contains(':') || !Path::new(name).components().all(stays_inside) {
        return Err(outside());
    }
    let missing = |cause| Error::new(format!("cannot read {}: {cause}", quoted(name)));
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let folder = folder.canonicalize().map_err(missing)?;
    let target = folder.join(name).canonicalize().map_err(missing)?;
    // A link may lead out too.
    if !target.starts_with(&folder) {
        return Err(outside());
    }
    Ok(target)
}

/// One line on a `thing` that could not be read.
pub(super) fn left_out(thing: &str, error: &Error) -> String {
    format!("{thing} is left out: {}", error.to_string().lines().next().unwrap_or_default())
}

//! Opening files and listing folders.

use std::fs::File;
use std::path::{Path, PathBuf};

use memmap2::Mmap;

use crate::error::{Error, Result, bail};

/// The bytes of a regular file that is not empty.
pub(crate) fn open(path: &Path) -> Result<Mmap> {
    let map = || {
        // Asked before opening, since opening a pipe waits for its writer.
        let metadata = path.metadata()?;
        if !metadata.is_file() {
            bail!("this is {}, not a file", if metadata.is_dir() { "a folder" } else { "a device or a pipe" });
        }
        if metadata.len() == 0 {
            bail!("the file is empty");
        }
        // SAFETY: the map is read-only and lives only while the file is parsed. As with any mapped file,
        // another program must not rewrite it in place meanwhile.
        #[allow(unsafe_code)]
        Ok(unsafe { Mmap::map(&File::open(path)?) }?)
    };
    map().map_err(|error: Error| error.in_file(path))
}

/// What a folder holds, sorted, without hidden entries and what macOS adds to an archive.
pub fn visible_entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed = folder.read_dir().and_then(|entries| entries.collect::<std::io::Result<Vec<_>>>());
    let listed = listed.map_err(|cause| Error::from(cause).in_file(folder))?;
    let is_shown = |name: &[u8]| !name.starts_with(b".") && name != b"__MACOSX";
    let mut paths: Vec<PathBuf> =
        listed.iter().filter(|e| is_shown(e.file_name().as_encoded_bytes())).map(|e| e.path()).collect();
    paths.sort();
    Ok(paths)
}

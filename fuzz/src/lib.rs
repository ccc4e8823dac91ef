//! What the fuzz targets share.

use std::path::{Path, PathBuf};

use geons_io::{ReadOptions, read_bytes};

/// Reads the bytes as a file of each extension, and panics if the outcome breaks a promise of the library.
pub fn read_as(extensions: &[&str], bytes: &[u8]) {
    let options = ReadOptions { camera: "2,2,0,0".parse().ok(), ..ReadOptions::default() };
    for extension in extensions {
        // In a folder that does not exist, so that a glTF file finds nothing beside it.
        match read_bytes(bytes, &Path::new("no-such-folder/scan").with_extension(extension), &options) {
            Ok(scan) => assert!(scan.is_consistent()),
            Err(error) => assert!(error.to_string().lines().count() <= 2),
        }
    }
}

/// Writes the bytes into this process's own folder, for a reader that takes only a path.
pub fn saved(name: &str, bytes: &[u8]) -> PathBuf {
    let folder = std::env::temp_dir().join(format!("geons-fuzz-{}", std::process::id()));
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join(name), bytes).unwrap();
    folder.join(name)
}

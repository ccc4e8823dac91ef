//! JSON files of any layout.

use std::path::Path;

use crate::error::{Error, Result};

/// Reads a JSON file as a `T`.
pub fn read_json<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T> {
    let parsed = serde_json::from_str(&crate::formats::lines::decode(&crate::file::open(path)?));
    parsed.map_err(|cause| Error::new(format!("invalid JSON: {cause}")).in_file(path))
}

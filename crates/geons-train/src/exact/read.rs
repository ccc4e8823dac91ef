//! Reading exact parts that are given file by file.

use std::path::PathBuf;

use geons_error::{Error, Result};
use geons_io::{ReadOptions, Remedy, Unit, read};
use rayon::prelude::*;

use crate::examples::{Example, Examples};

/// One exact part for each file, with the file's stem as its category. `unit` is for files that do not say.
pub fn read_parts(paths: &[PathBuf], unit: Option<Unit>) -> Result<Examples> {
    let load = |path: &PathBuf| {
        let [name, category] =
            [path.file_name(), path.file_stem()].map(|own| own.unwrap_or_default().to_string_lossy());
        let scan = read(path, &ReadOptions { unit, ..ReadOptions::default() })?;
        let example = Example::exact(&name, &scan, const { &[Remedy::of("part_unit").set_to("mm")] })?;
        Ok::<_, Error>((category.into_owned(), Example { file_unit: unit.unwrap_or_default().metres(), ..example }))
    };
    let mut examples = Examples::default();
    for loaded in paths.par_iter().map(load).collect::<Vec<_>>() {
        let ((category, example), mut one) = (loaded?, Examples::default());
        one.push(&category, example)?;
        examples.merge(one)?;
    }
    Ok(examples)
}

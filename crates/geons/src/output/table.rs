//! CSV files.

use std::io::{self, Write};

type Table<'a> = csv::Writer<&'a mut dyn Write>;

pub(super) fn write_table<'a>(
    out: &mut dyn Write,
    heading: impl IntoIterator<Item = &'a str>,
    rows: impl FnOnce(&mut Table) -> csv::Result<()>,
) -> io::Result<()> {
    let mut table = csv::WriterBuilder::new().has_headers(false).from_writer(out);
    table.write_record(heading)?;
    rows(&mut table)?;
    table.flush()
}

/// A spreadsheet would run a cell that starts like a formula.
pub(super) fn cell(text: &str) -> String {
    format!("{}{text}", if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" })
}

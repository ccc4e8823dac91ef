//! Tables with one point a row, as programs and people save them.

mod cells;
mod header;
mod table;

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use self::table::{Table, holds_nothing};
use super::lines::{Lines, count, decode};
use super::{has_extension, rows};
use crate::contents::Contents;
use crate::error::{Error, Result, bail};
use crate::limits;

pub(super) fn parse(bytes: &[u8], path: &Path) -> Result<Contents> {
    let text = decode(bytes);
    let table = Table::recognise(Lines::new(text.as_bytes()), !has_extension(path, &["xyzrgb"]))?;
    let mut wanted = vec![false; table.width];
    table.fields.indices().for_each(|column| wanted[column] = true);

    // In PTS, each station's points follow a line that counts them.
    let counted = |line: &[u8]| count(line.trim_ascii()).ok().map(|points| points.min(limits::POINTS));
    let first_count = table.above.and_then(counted).filter(|_| has_extension(path, &["pts"]));
    let promised = AtomicUsize::new(first_count.unwrap_or(0));
    let contents = rows::points(table.rows.clone(), table.fields, table.width, |line, values| {
        // Files that were joined repeat their header.
        if holds_nothing(line) || table.above == Some(line) && first_count.is_none() {
            return Ok(false);
        }
        if let Some(points) = first_count.and_then(|_| counted(line)) {
            promised.fetch_add(points, Ordering::Relaxed);
            return Ok(false);
        }
        parse_row(&table, &wanted, line, values).map(|()| true)
    })?;
    let (found, promised) = (contents.positions.len(), promised.into_inner());
    if found < promised {
        return Err(Error::cut_short(format!("it holds {found} of its {promised} points")));
    }
    Ok(Contents { unit: table.unit, ..contents })
}

fn parse_row(table: &Table, wanted: &[bool], line: &[u8], values: &mut [f64]) -> Result<()> {
    let mut found = 0;
    for cell in cells::split(line, table.separator) {
        match wanted.get(found) {
            Some(true) => values[found] = table.decimal.value(cell)?,
            None if cells::is_number(cell) => bail!("more values than the {} of the first row", table.width),
            _ => {}
        }
        found += 1;
    }
    if found < table.least_width {
        bail!("this row has {found} of its {} values", table.least_width);
    }
    if found < table.width {
        table.fields.indices().filter(|&column| column >= found).for_each(|column| values[column] = f64::NAN);
    }
    Ok(())
}

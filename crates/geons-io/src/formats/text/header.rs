//! The line that names a table's columns.

use super::cells::{self, SEPARATORS, SPACES};
use crate::Unit;
use crate::error::{Result, bail};
use crate::formats::fields::Fields;

pub(super) struct Header {
    pub fields: Fields,
    /// Up to the last that has a name.
    pub columns: usize,
    pub separator: u8,
    is_comment: bool,
    /// As in `X [mm]`, `x (mm)` or `x_mm`.
    pub unit: Option<Unit>,
}

impl Header {
    /// `None` unless the line names x, y and z.
    pub fn parse(line: &[u8]) -> Result<Option<Self>> {
        let line = String::from_utf8_lossy(line);
        let is_comment = line.starts_with(['#', '/', '%']);
        // As in `# columns: x y z`.
        let line = line.split_once(": ").map_or(&*line, |(_, names)| names);
        // Joined to its name, a unit stays in the name's cell when spaces separate the cells.
        let line = line.trim_start_matches(['#', '/', '%', ' ']).replace(" [", "[").replace(" (", "(");
        for separator in SEPARATORS {
            let cells = cells::split(line.as_bytes(), separator)
                .map(|cell| name_and_unit(str::from_utf8(cell).unwrap_or_default()));
            let (names, units): (Vec<&str>, Vec<Option<Unit>>) = cells.unzip();
            let Some(fields) = Fields::find(&names)? else { continue };
            let [x, y, z] = fields.position.map(|index| units[index]);
            if x != y || x != z {
                bail!("x, y and z are not in the same unit");
            }
            let columns = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
            return Ok(Some(Self { fields, columns, separator, is_comment, unit: x }));
        }
        Ok(None)
    }

    /// Whether this is prose, such as `Points as x y z in metres`, above rows of `width` cells.
    pub fn is_title_over(&self, width: usize) -> bool {
        let [x, y, z] = self.fields.position;
        let in_passing = self.separator == SPACES && x > 0 && [y, z] == [x + 1, x + 2];
        in_passing && (self.columns > width || (self.is_comment && self.columns != width))
    }

    /// Whether this is a comment such as `# x y z`, which rows may go on beyond.
    pub fn may_name_only_the_first(&self) -> bool {
        self.is_comment && self.fields.position == [0, 1, 2]
    }
}

fn name_and_unit(cell: &str) -> (&str, Option<Unit>) {
    if let Some((name, note)) = cell.split_once(['[', '(']) {
        return (name, note.trim_end_matches([']', ')']).parse().ok());
    }
    let suffixed = cell.rsplit_once(['_', ' ', '/']).and_then(|(name, unit)| Some((name, Some(unit.parse().ok()?))));
    suffixed.unwrap_or((cell, None))
}

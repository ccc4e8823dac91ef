//! Works out a table's layout from its first lines.

use super::cells::{self, Decimal, SEPARATORS, SPACES, is_number};
use super::header::Header;
use crate::Unit;
use crate::error::{Error, Result, bail, quoted};
use crate::formats::fields::Fields;
use crate::formats::lines::{self, Lines};
use crate::limits;

/// Rows that the layout is judged on.
const SAMPLE_ROWS: usize = 1000;
const ADD_HEADER: &str = "Put a line above the points that names each column, with x, y and z among them.";

pub(super) struct Table<'a> {
    /// From the first point on.
    pub rows: Lines<'a>,
    pub separator: u8,
    pub decimal: Decimal,
    pub fields: Fields,
    /// No row has a number beyond this many cells.
    pub width: usize,
    /// Every row has this many cells at least.
    pub least_width: usize,
    pub unit: Option<Unit>,
    /// The line above the first point: a header, a title or a count.
    pub above: Option<&'a [u8]>,
}

/// Comments, and a spreadsheet's empty rows and totals.
pub(super) fn holds_nothing(line: &[u8]) -> bool {
    match line.trim_ascii_start() {
        [b'0'..=b'9' | b'-', ..] => false,
        [b'#' | b'%', ..] | [b'/', b'/', ..] => !line.starts_with(b"#N/A"),
        line => {
            let first =
                line.split(|byte| SEPARATORS.contains(byte) || b"\":".contains(byte)).find(|cell| !cell.is_empty());
            let totals = ["total", "totals", "sum", "average", "mean"];
            first.is_none_or(|first| totals.iter().any(|label| first.eq_ignore_ascii_case(label.as_bytes())))
        }
    }
}

impl<'a> Table<'a> {
    pub fn recognise(mut lines: Lines<'a>, may_have_normals: bool) -> Result<Self> {
        let (mut header, mut above) = (None, None);
        loop {
            let rows = lines.clone();
            let Some(line) = lines.next() else { bail!("no line holds the three numbers of a point") };
            if lines.offset() > limits::HEADER_BYTES {
                bail!("no point within the header's limit of {} bytes", limits::HEADER_BYTES);
            }
            if !holds_nothing(line)
                && let Some(separator) = row_separator(line, header.as_ref())
            {
                return Self::of_rows(rows, separator, header, above, may_have_normals)
                    .map_err(|error| lines.locate(error));
            }
            header = Header::parse(line).map_err(|error| lines.locate(error))?.or(header);
            above = if holds_nothing(line) { above } else { Some(line) };
        }
    }

    fn of_rows(
        rows: Lines<'a>,
        separator: u8,
        header: Option<Header>,
        above: Option<&'a [u8]>,
        may_have_normals: bool,
    ) -> Result<Self> {
        let first_line = rows.clone().next().unwrap_or_default();
        let width_at = |separator| filled_width(first_line, separator);
        // Tabs may only line the columns up, unless a header's tabs say that each one ends a cell.
        let tabs_count =
            header.as_ref().is_some_and(|header| header.separator == b'\t' && width_at(b'\t') <= header.columns);
        let separator = if separator == b'\t' && !tabs_count { SPACES } else { separator };
        let split = |line| cells::split(line, separator).take(limits::VALUES_PER_POINT).collect::<Vec<_>>();
        let head = rows.clone().split_off_bytes(limits::HEADER_BYTES);
        let sample: Vec<Vec<&[u8]>> = head.filter(|line| !holds_nothing(line)).take(SAMPLE_ROWS).map(split).collect();
        let width = width_at(separator);
        limits::check(width, limits::VALUES_PER_POINT, "values a point")?;
        let numeric: Vec<usize> = (0..width).filter(|&column| is_number(sample[0][column])).collect();
        let numeric_width = numeric.last().map_or(0, |last| last + 1);

        let header = header.filter(|header| !header.is_title_over(width));
        let position = match (&header, &numeric[..]) {
            (Some(header), _) if numeric_width > header.columns && !header.may_name_only_the_first() => {
                return Err(Error::new(format!("{numeric_width} values, where the header names {}", header.columns))
                    .advise("Name every column. If commas mark decimals, separate the columns with semicolons."));
            }
            (Some(header), _) => header.fields.position,
            (None, &[x, y, z, ..]) if z == x + 2 => [x, y, z],
            (None, _) => {
                return Err(Error::new(format!("{} does not hold x, y and z side by side", quoted(first_line)))
                    .advise(ADD_HEADER));
            }
        };
        let is_empty = |column: &usize| sample.iter().all(|row| row.get(*column).is_none_or(|cell| cell.is_empty()));
        if let Some(column) = position.into_iter().find(is_empty) {
            bail!("column {} should hold a coordinate, but is empty", column + 1);
        }
        let coordinates = sample.iter().flat_map(|row| position.iter().filter_map(|&column| row.get(column).copied()));
        let decimal = Decimal::of(coordinates, separator)?;
        let fields = match &header {
            Some(header) => header.fields,
            None => {
                let values =
                    |row: &Vec<&[u8]>| row.iter().map(|cell| decimal.number(cell).unwrap_or(f64::NAN)).collect();
                let values: Vec<Vec<f64>> =
                    sample.iter().filter(|row| row.len() >= numeric_width).map(values).collect();
                let fields = Fields::guessed(position, &values, may_have_normals);
                refuse_ambiguous(&sample, &values, fields, numeric.len(), separator)?;
                refuse_unknown_names(above, separator, width)?;
                fields
            }
        };
        let needed = position.iter().max().map_or(0, |last| last + 1);
        Ok(Self {
            rows,
            separator,
            decimal,
            fields,
            width: header.as_ref().map_or(0, |header| header.columns).max(sample[0].len()),
            // Between spaces, a missing cell would shift the others.
            least_width: if separator == SPACES { needed.max(numeric_width) } else { needed },
            unit: header.and_then(|header| header.unit),
            above,
        })
    }
}

fn filled_width(line: &[u8], separator: u8) -> usize {
    cells::split(line, separator)
        .enumerate()
        .filter(|(_, cell)| !cell.is_empty())
        .last()
        .map_or(0, |(last, _)| last + 1)
}

/// The separator that finds the most numbers in a line, if the line is a row of the table rather than a title.
fn row_separator(line: &[u8], header: Option<&Header>) -> Option<u8> {
    let numbers = |separator: &u8| cells::split(line, *separator).filter(|cell| is_number(cell)).count();
    let separator = SEPARATORS.into_iter().rev().max_by_key(numbers)?;
    let kinds: Vec<bool> = cells::split(line, separator).filter(|cell| !cell.is_empty()).map(is_number).collect();
    let mostly_numbers = 2 * numbers(&separator) >= kinds.len();
    let has_triple = kinds.windows(3).any(|run| run == [true; 3]);
    // A broken first row must not pass as a title.
    let starts_as_row =
        kinds.starts_with(&[true, true]) || (kinds.starts_with(&[true, false, true]) && line.contains(&b'.'));
    if starts_as_row || (has_triple && (mostly_numbers || header.is_some())) {
        return Some(separator);
    }
    let header = header?;
    let cells: Vec<&[u8]> = cells::split(line, header.separator).collect();
    let has_coordinate =
        header.fields.position.iter().any(|&column| cells.get(column).is_some_and(|cell| is_number(cell)));
    (has_coordinate && cells.len() >= header.columns).then_some(header.separator)
}

/// Tables without a header whose first three numbers may not be x, y and z.
fn refuse_ambiguous(
    sample: &[Vec<&[u8]>],
    values: &[Vec<f64>],
    fields: Fields,
    numbers: usize,
    separator: u8,
) -> Result<()> {
    let first = fields.position[0];
    let counts_up = values.len() >= 3 && values.windows(2).all(|rows| rows[1][first] == rows[0][first] + 1.0);
    if numbers > 3 && counts_up && lines::count(sample[0][first]).is_ok() {
        return Err(Error::new("the first column counts up: it may be x, or the points' numbers").advise(ADD_HEADER));
    }
    let is_whole = |cell: &&[u8]| cell.iter().all(|byte| byte.is_ascii_digit() || *byte == b'-');
    let padded = sample.iter().flatten().any(|cell| matches!(cell, [b'0', _, ..] | [b'-', b'0']));
    if separator == b',' && numbers > 4 && sample.iter().flatten().all(is_whole) && (padded || fields.color.is_none()) {
        return Err(Error::new("the commas may separate whole numbers, or mark decimals too")
            .advise("Add a header that names the columns, or separate them with semicolons."));
    }
    Ok(())
}

/// A line with a word over each column is a header, even though it names no x, y and z.
fn refuse_unknown_names(above: Option<&[u8]>, separator: u8, width: usize) -> Result<()> {
    let names: Vec<&[u8]> =
        cells::split(above.unwrap_or_default(), separator).filter(|name| !name.is_empty()).collect();
    let is_angle = |name: &&[u8]| ["lat", "latitude"].iter().any(|angle| name.eq_ignore_ascii_case(angle.as_bytes()));
    if names.len() == width && names.iter().any(is_angle) {
        return Err(Error::in_degrees());
    }
    if names.len() == width && width > 3 && separator != SPACES {
        Fields::named(&names).map_err(|error| error.advise("Rename the three columns of the position."))?;
    }
    Ok(())
}

//! A row's cells, and the numbers in them.

use crate::error::{Error, Result, quoted};
use crate::formats::lines;

/// Stands for any run of spaces and tabs.
pub(super) const SPACES: u8 = b' ';
pub(super) const SEPARATORS: [u8; 5] = [b';', b'|', b',', b'\t', SPACES];

/// The cells of a line, without the spaces and quotes round them.
pub(super) fn split(line: &[u8], separator: u8) -> impl Iterator<Item = &[u8]> {
    let mut rest = Some(line);
    std::iter::from_fn(move || {
        let mut line = rest?;
        if separator == SPACES {
            line = Some(line.trim_ascii_start()).filter(|line| !line.is_empty())?;
        }
        let alternative = if separator == SPACES { b'\t' } else { separator };
        let end = if matches!(line, [b'"', ..] | [b' ', b'"', ..]) {
            let mut in_quotes = false;
            line.iter().position(|&byte| {
                in_quotes ^= byte == b'"';
                !in_quotes && (byte == separator || byte == alternative)
            })
        } else {
            memchr::memchr2(separator, alternative, line)
        };
        rest = end.map(|end| &line[end + 1..]);
        Some(match line[..end.unwrap_or(line.len())].trim_ascii() {
            [b'"', inner @ .., b'"'] => inner.trim_ascii(),
            cell => cell,
        })
    })
}

/// What stands between the whole part of a number and its fraction.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Decimal {
    Point,
    Comma,
}

impl Decimal {
    /// The number in a cell; NaN where it is left out.
    #[inline]
    pub fn value(self, cell: &[u8]) -> Result<f64> {
        match self.number(cell) {
            Some(number) => Ok(number),
            None => self.missing(cell),
        }
    }

    #[inline]
    pub fn number(self, cell: &[u8]) -> Option<f64> {
        let mut buffer = [0; 64];
        let plain = match (self, buffer.get_mut(..cell.len())) {
            (Self::Comma, Some(swapped)) => {
                for (to, &from) in swapped.iter_mut().zip(cell) {
                    *to = match from {
                        b',' => b'.',
                        b'.' => b',',
                        other => other,
                    };
                }
                swapped
            }
            _ => cell,
        };
        fast_float2::parse(plain).ok().or_else(|| self.typeset(plain))
    }

    /// A number with a true minus sign, or with its thousands marked. Its decimal mark is a point by now.
    #[cold]
    fn typeset(self, cell: &[u8]) -> Option<f64> {
        let text = str::from_utf8(cell).ok()?.trim().replace('−', "-");
        let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
        let groups: Vec<&str> = whole.split([',', '\'', '’', ' ', '\u{a0}', '\u{202f}']).collect();
        let leading = groups[0].trim_start_matches(['-', '+']);
        let grouped = (1..=3).contains(&leading.len())
            && !leading.starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3);
        // Among decimal commas, 1.234 is as likely a slip as a thousand.
        let doubtful = self == Self::Comma && groups.len() == 2 && fraction.is_empty() && whole.contains(',');
        (groups.len() == 1 || (grouped && !doubtful))
            .then(|| lines::number((groups.concat() + fraction).as_bytes()).ok())?
    }

    #[cold]
    fn missing(self, cell: &[u8]) -> Result<f64> {
        if ["", "-", "na", "n/a", "#n/a", "null", "none"].iter().any(|word| cell.eq_ignore_ascii_case(word.as_bytes()))
        {
            return Ok(f64::NAN);
        }
        let (other, marks) = if self == Self::Point { (Self::Comma, "points") } else { (Self::Point, "commas") };
        Err(match other.number(cell) {
            Some(_) => Error::new(format!("{} stands among numbers with decimal {marks}", quoted(cell)))
                .advise("Use one decimal mark throughout."),
            None => Error::new(format!("{} is not a number", quoted(cell))),
        })
    }

    /// The mark that these cells use. `1,234` alone could be either, unless semicolons separate the cells.
    pub fn of<'a>(cells: impl Iterator<Item = &'a [u8]>, separator: u8) -> Result<Self> {
        let (mut doubtful, mut has_point) = (None, false);
        for cell in cells {
            match (Self::Point.number(cell), Self::Comma.number(cell)) {
                (None, Some(_)) if cell.contains(&b',') && !has_point => return Ok(Self::Comma),
                (Some(_), None) => has_point = true,
                (Some(_), Some(_)) if cell.contains(&b',') => doubtful = doubtful.or(Some(cell)),
                _ => {}
            }
        }
        match doubtful.filter(|_| !has_point) {
            None => Ok(Self::Point),
            Some(_) if separator == b';' => Ok(Self::Comma),
            Some(cell) => Err(Error::new(format!("the comma in {} may mark decimals or thousands", quoted(cell)))
                .advise("Save the file with decimal points and no thousands marks.")),
        }
    }
}

pub(super) fn is_number(cell: &[u8]) -> bool {
    Decimal::Point.number(cell).or_else(|| Decimal::Comma.number(cell)).is_some()
}

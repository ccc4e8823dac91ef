//! Walks the records of a PLY file one value at a time, as those with lists need.

use super::header::{Element, Property};
use crate::error::{Error, Result, bail};
use crate::formats::columns::{ByteOrder, Scalar};
use crate::formats::lines::{Lines, number};
use crate::limits::append;

/// What is left of the file.
pub(super) enum Body<'a> {
    Ascii(Lines<'a>),
    Binary(&'a [u8], ByteOrder),
}

impl Body<'_> {
    /// Gives `visit` each property of each record, with its value or the items of its list.
    pub fn walk(&mut self, element: &Element, mut visit: impl FnMut(&Property, &[f64]) -> Result<()>) -> Result<()> {
        if element.properties.is_empty() {
            return Ok(());
        }
        let name = String::from_utf8_lossy(element.name);
        let mut values = Vec::new();
        for index in 0..element.count {
            let cut_short = || Error::cut_short(format!("it holds {index} of its {} `{name}` records", element.count));
            match self {
                Self::Ascii(lines) => {
                    let mut words = crate::formats::lines::words(lines.next().ok_or_else(cut_short)?);
                    let next =
                        |_| number(words.next().ok_or_else(|| Error::new("fewer values than the header names"))?);
                    record(element, &mut values, next, &mut visit).map_err(|error| lines.locate(error))?;
                }
                Self::Binary(bytes, order) => {
                    let next = |scalar: Scalar| {
                        Ok(scalar.read(bytes.split_off(..scalar.size()).ok_or_else(cut_short)?, *order))
                    };
                    record(element, &mut values, next, &mut visit)
                        .map_err(|error| error.at(format!("{name} {index}")))?;
                }
            }
        }
        Ok(())
    }
}

fn record(
    element: &Element,
    values: &mut Vec<f64>,
    mut next: impl FnMut(Scalar) -> Result<f64>,
    visit: &mut impl FnMut(&Property, &[f64]) -> Result<()>,
) -> Result<()> {
    for property in &element.properties {
        let length = property.length.map_or(Ok(1.0), &mut next)?;
        if length as usize as f64 != length {
            bail!("a list has the length {length}");
        }
        values.clear();
        for _ in 0..length as usize {
            append(values, &[next(property.scalar)?])?;
        }
        visit(property, values)?;
    }
    Ok(())
}

//! Geomview's OFF, with its prefixes for texture coordinates, colours and normals.

use super::faces::{self, Faces};
use super::fields::{Color, Fields};
use super::lines::{Lines, count, decode, is_comment, number, numbers, uncommented, words};
use super::rows;
use crate::contents::Contents;
use crate::error::{Error, Result, bail, quoted};
use crate::limits;

pub(super) fn parse(bytes: &[u8]) -> Result<Contents> {
    let text = decode(bytes);
    let mut lines = Lines::new(text.as_bytes());
    let (prefix, vertices, polygons) = header(&mut lines).map_err(|error| lines.locate(error))?;
    limits::check(vertices, limits::POINTS, "points")?;

    let normal = prefix.contains(&b'N').then_some([3, 4, 5]);
    let after_normal = if normal.is_some() { 6 } else { 3 };
    // A colour may also be a single index into a map, which says nothing here.
    let first_width = next_statement(&mut lines.clone()).map_or(0, |line| words(line).count());
    let has_color =
        prefix.contains(&b'C') && first_width >= after_normal + if prefix.starts_with(b"ST") { 5 } else { 3 };
    let color = has_color.then_some(Color::Channels([0, 1, 2].map(|channel| after_normal + channel)));
    let width = after_normal + if has_color { 3 } else { 0 };
    let rows = lines.split_off_lines(vertices, "vertices")?;
    let contents = rows::points(rows, Fields { normal, color, ..Fields::POSITION_ONLY }, width, |line, values| {
        match numbers(words(uncommented(line)), values)?.len() {
            0 => Ok(false),
            found if found < width => bail!("{found} values, where a vertex has {width}"),
            _ => Ok(true),
        }
    })?;

    let (mut faces, mut corners) = (Faces::default(), Vec::new());
    for found in 0..polygons {
        let cut_short = || Error::cut_short(format!("it holds {found} of its {polygons} faces"));
        let line = next_statement(&mut lines).ok_or_else(cut_short)?;
        polygon(line, vertices, &mut corners)
            .and_then(|()| faces.add_polygon(&corners))
            .map_err(|error| lines.locate(error))?;
    }
    Ok(faces.join(contents))
}

fn next_statement<'a>(lines: &mut Lines<'a>) -> Option<&'a [u8]> {
    lines.find(|line| !is_comment(line)).map(|line| uncommented(line).trim_ascii())
}

/// The letters before `OFF`, and how many vertices and faces follow. The keyword itself is optional.
fn header<'a>(lines: &mut Lines<'a>) -> Result<(&'a [u8], usize, usize)> {
    let mut next = || next_statement(lines).ok_or_else(|| Error::cut_short("it has no counts of vertices and faces"));
    let first = next()?;
    // ModelNet's counts follow the keyword with no space between.
    let (prefix, rest) =
        memchr::memmem::find(first, b"OFF").map_or((&[][..], first), |at| (&first[..at], &first[at + 3..]));
    if !prefix.iter().all(|letter| b"STCN".contains(letter)) || rest.trim_ascii() == b"BINARY" {
        bail!("{} is not read: only OFF as text, in three dimensions", quoted(first));
    }
    let counts = if rest.is_empty() { next()? } else { rest };
    let mut counts = words(counts).map(count);
    match (counts.next(), counts.next()) {
        (Some(Ok(vertices)), Some(Ok(polygons))) => Ok((prefix, vertices, polygons)),
        _ => bail!("this is not an OFF file: it does not start with `OFF` and its counts of vertices and faces"),
    }
}

/// The number of corners, the corners, and perhaps a colour.
fn polygon(line: &[u8], vertices: usize, corners: &mut Vec<u32>) -> Result<()> {
    let mut words = words(line);
    let length = count(words.next().unwrap_or_default())?;
    limits::check(length, limits::POLYGON_CORNERS, "corners of a polygon")?;
    corners.clear();
    for word in words.take(length) {
        corners.push(faces::corner(number(word)?, vertices)?);
    }
    if corners.len() < length {
        bail!("a face has {} of its {length} corners", corners.len());
    }
    Ok(())
}

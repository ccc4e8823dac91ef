//! Points from lines of text, parsed on all threads.

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::columns::Scalar;
use super::fields::{Color, Fields, colors_of_any_scale, unpack_color};
use super::lines::{Lines, is_comment, numbers, words};
use crate::contents::{Contents, Positions};
use crate::error::{Result, bail};
use crate::limits::{self, append};

const BYTES_PER_TASK: usize = 1 << 17;
/// Tasks whose results are held at once, before they join the whole.
const TASKS_PER_BATCH: usize = 64;

#[derive(Default)]
struct Rows {
    positions: Vec<DVec3>,
    normals: Vec<Vec3>,
    colors: Vec<Vec3>,
    noise: Vec<f32>,
}

/// One point for each line for which `parse_row` fills in all `width` values and returns true.
pub(crate) fn points(
    mut lines: Lines,
    fields: Fields,
    width: usize,
    parse_row: impl Fn(&[u8], &mut [f64]) -> Result<bool> + Sync,
) -> Result<Contents> {
    let parse_task = |mut lines: Lines| {
        let (mut rows, mut values) = (Rows::default(), vec![0.0; width]);
        while let Some(line) = lines.next() {
            match parse_row(line, &mut values) {
                Ok(true) => rows.push(&values, &fields),
                Ok(false) => {}
                Err(error) => return Err(lines.locate(error)),
            }
        }
        Ok(rows)
    };
    let mut all = Rows::default();
    while !lines.rest().is_empty() {
        let next_task = || (!lines.rest().is_empty()).then(|| lines.split_off_bytes(BYTES_PER_TASK));
        let tasks: Vec<Lines> = std::iter::from_fn(next_task).take(TASKS_PER_BATCH).collect();
        // In order, so that the error is the file's first at any thread count.
        for rows in tasks.into_par_iter().map(parse_task).collect::<Vec<Result<Rows>>>() {
            let rows = rows?;
            append(&mut all.positions, &rows.positions)?;
            append(&mut all.normals, &rows.normals)?;
            append(&mut all.colors, &rows.colors)?;
            append(&mut all.noise, &rows.noise)?;
        }
        limits::check(all.positions.len(), limits::POINTS, "points")?;
    }
    let colors = colors_of_any_scale(all.colors.len(), |index| all.colors[index])?;
    let Rows { positions, normals, noise, .. } = all;
    Ok(Contents { positions: Positions::Double(positions), normals, colors, noise, ..Contents::default() })
}

/// The points of rows that hold these scalars between spaces.
pub(crate) fn declared_points(lines: Lines, fields: Fields, scalars: &[Scalar]) -> Result<Contents> {
    let printed_from_singles = fields.position.iter().all(|&index| scalars[index] == Scalar::F32);
    Ok(Contents { printed_from_singles, ..points(lines, fields, scalars.len(), declared_row)? })
}

fn declared_row(line: &[u8], values: &mut [f64]) -> Result<bool> {
    if is_comment(line) {
        return Ok(false);
    }
    let (mut rest, mut found) = (line.trim_ascii_start(), 0);
    // Plain numbers find their own end, which saves a pass over the line.
    while let (Some(value), Ok((number, length))) = (values.get_mut(found), fast_float2::parse_partial(rest))
        && rest.get(length).is_none_or(u8::is_ascii_whitespace)
    {
        (*value, found, rest) = (number, found + 1, rest[length..].trim_ascii_start());
    }
    let mut words = words(rest);
    found += numbers(&mut words, &mut values[found..])?.len() + words.count();
    if found != values.len() {
        bail!("{found} values, where the header names {}", values.len());
    }
    Ok(true)
}

impl Rows {
    fn push(&mut self, values: &[f64], fields: &Fields) {
        let vector = |[x, y, z]: [usize; 3]| DVec3::new(values[x], values[y], values[z]);
        self.positions.push(vector(fields.position));
        self.normals.extend(fields.normal.map(|normal| vector(normal).as_vec3()));
        self.noise.extend(fields.noise.map(|noise| values[noise] as f32));
        self.colors.extend(fields.color.map(|color| match color {
            Color::Channels(channels) => vector(channels).as_vec3(),
            Color::Packed(index) => Vec3::from(unpack_color(packed_bits(values[index])).map(f32::from)) / 255.0,
        }));
    }
}

/// A packed colour is printed as an integer, or as the float with its bits: tiny if alpha is 0, huge if 255.
fn packed_bits(value: f64) -> u32 {
    if (1.0..=f64::from(u32::MAX)).contains(&value.abs()) { value as i64 as u32 } else { (value as f32).to_bits() }
}

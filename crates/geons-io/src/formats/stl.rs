//! STL, as text or binary. Corners at the same place become one vertex, in the order that they first appear.

use std::collections::HashMap;

use glam::DVec3;

use super::columns::{self, ByteOrder, Scalar};
use super::faces::Faces;
use super::lines::{Lines, decode, numbers, words};
use crate::contents::{Contents, Positions};
use crate::error::{Error, Result, bail};
use crate::limits::{self, append, tabulate};

/// A title of 80 bytes, and the number of facets.
const HEADER_BYTES: usize = 84;
/// A normal, three corners, and two spare bytes.
const FACET_BYTES: usize = 50;

#[derive(Default)]
struct Mesh {
    positions: Vec<DVec3>,
    vertex_at: HashMap<[u64; 3], u32>,
    faces: Faces,
}

pub(super) fn parse(bytes: &[u8]) -> Result<Contents> {
    // Many binary files start with `solid` too, but their count of facets holds a zero byte or fits their length.
    let facets = bytes.get(80..HEADER_BYTES).map(|count| Scalar::U32.read(count, ByteOrder::Little) as usize);
    let fits = facets.is_some_and(|facets| facets.checked_mul(FACET_BYTES) == Some(bytes.len() - HEADER_BYTES));
    let start = decode(&bytes[..bytes.len().min(HEADER_BYTES)]).to_ascii_lowercase();
    match facets {
        _ if !fits && start.trim_start().starts_with("solid") && !start.contains('\0') => {
            text(decode(bytes).as_bytes())
        }
        Some(facets) => binary(&bytes[HEADER_BYTES..], facets),
        None => Err(Error::cut_short("it ends within its header")),
    }
}

fn binary(bytes: &[u8], facets: usize) -> Result<Contents> {
    let mut mesh = Mesh::default();
    for facet in columns::records(bytes, facets, FACET_BYTES, "facets")?.as_chunks::<FACET_BYTES>().0 {
        let corner = |start: usize| [0, 4, 8].map(|axis| Scalar::F32.read(&facet[start + axis..], ByteOrder::Little));
        let corners = [mesh.vertex(corner(12))?, mesh.vertex(corner(24))?, mesh.vertex(corner(36))?];
        mesh.faces.add_polygon(&corners)?;
    }
    let positions = Positions::Single(tabulate(mesh.positions.len(), |index| mesh.positions[index].as_vec3())?);
    Ok(mesh.faces.join(Contents { positions, ..Contents::default() }))
}

fn text(text: &[u8]) -> Result<Contents> {
    let (mut mesh, mut corners, mut lines, mut ended) = (Mesh::default(), Vec::new(), Lines::new(text), false);
    while let Some(line) = lines.next() {
        let mut words = words(line);
        let keyword = words.next().unwrap_or_default();
        let is = |wanted: &str| keyword.eq_ignore_ascii_case(wanted.as_bytes());
        let take = || {
            if is("vertex") {
                let [x, y, z] = *numbers(words, &mut [0.0; 3])? else { bail!("a vertex needs x, y and z") };
                append(&mut corners, &[mesh.vertex([x, y, z])?])?;
            } else if is("endloop") {
                if corners.len() < 3 {
                    bail!("a facet has {} corners", corners.len());
                }
                mesh.faces.add_polygon(&corners)?;
                corners.clear();
            }
            Ok(())
        };
        take().map_err(|error| lines.locate(error))?;
        ended = is("endsolid") || is("end") || (ended && !is("solid") && !is("facet"));
    }
    if !ended {
        return Err(lines.locate(Error::cut_short("it has no `endsolid`")));
    }
    Ok(mesh.faces.join(Contents { positions: Positions::Double(mesh.positions), ..Contents::default() }))
}

impl Mesh {
    fn vertex(&mut self, position: [f64; 3]) -> Result<u32> {
        self.vertex_at.try_reserve(1).map_err(|_| limits::out_of_memory(self.positions.len() * 64))?;
        let next = self.positions.len();
        // Adding zero turns −0 into 0.
        let vertex = *self.vertex_at.entry(position.map(|value| (value + 0.0).to_bits())).or_insert(next as u32);
        if vertex as usize == next {
            limits::check(next + 1, limits::POINTS, "points")?;
            append(&mut self.positions, &[position.into()])?;
        }
        Ok(vertex)
    }
}

//! Wavefront OBJ: vertices, their colours and normals, and faces.

pub(super) mod artwork;
mod mtl;

use glam::{DVec3, Vec3};

use super::faces::Faces;
use super::fields::colors_of_any_scale;
use super::lines::{Lines, decode, numbers, statement_of, words};
use crate::contents::{Contents, Positions};
use crate::error::{Error, Result, bail, quoted};
use crate::limits::{self, append};

#[derive(Default)]
struct Mesh {
    /// How many vertices the whole file has: a face may name one that comes later.
    vertices: usize,
    positions: Vec<DVec3>,
    colors: Vec<Vec3>,
    normals: Vec<Vec3>,
    /// Whether a face pairs a vertex with a normal of another number.
    normals_per_corner: bool,
    faces: Faces,
    corners: Vec<u32>,
}

pub(super) fn parse(bytes: &[u8]) -> Result<Contents> {
    let mut mesh = Mesh::read(bytes, |_, _| Ok(()))?;
    let colors = mesh.take_colors()?;
    let has_normals = mesh.normals.len() == mesh.vertices && !mesh.normals_per_corner;
    Ok(mesh.faces.join(Contents {
        positions: Positions::Double(mesh.positions),
        colors,
        normals: if has_normals { mesh.normals } else { Vec::new() },
        ..Contents::default()
    }))
}

/// An index that is counted from 1, or if negative back from the latest of the items `so_far`.
fn counted(word: &[u8], so_far: usize) -> Option<usize> {
    let index = str::from_utf8(word).ok()?.parse::<isize>().ok()?;
    if index < 0 { so_far.checked_add_signed(index) } else { index.unsigned_abs().checked_sub(1) }
}

impl Mesh {
    /// `also` is shown each statement once the mesh has taken it.
    fn read(bytes: &[u8], mut also: impl FnMut(&Self, &[u8]) -> Result<()>) -> Result<Self> {
        let text = decode(bytes);
        let mut lines = Lines::new(text.as_bytes());
        let vertices = lines.clone().filter(|line| words(line).next() == Some(b"v")).count();
        if vertices == 0 {
            bail!("this is not an OBJ mesh: no line starts with `v`");
        }
        limits::check(vertices, limits::POINTS, "points")?;
        let mut mesh = Mesh { vertices, ..Mesh::default() };
        let mut statement = Vec::new();
        while let Some(line) = lines.next() {
            let line = statement_of(line).trim_ascii();
            // A backslash continues a statement on the next line; after a name, it is part of a Windows path.
            let continues =
                line.ends_with(b"\\") && matches!(words(&statement).chain(words(line)).next(), Some(b"v" | b"f"));
            append(&mut statement, &line[..line.len() - usize::from(continues)])?;
            statement.push(b' ');
            if !continues {
                mesh.take(&statement).and_then(|()| also(&mesh, &statement)).map_err(|error| lines.locate(error))?;
                statement.clear();
            }
        }
        if mesh.positions.len() < vertices || !statement.is_empty() {
            return Err(lines.locate(Error::cut_short("a line ends in a backslash, and nothing continues it")));
        }
        Ok(mesh)
    }

    /// One for each vertex, or none.
    fn take_colors(&mut self) -> Result<Vec<[u8; 3]>> {
        let colors = std::mem::take(&mut self.colors);
        colors_of_any_scale(if colors.len() == self.vertices { self.vertices } else { 0 }, |index| colors[index])
    }

    fn take(&mut self, statement: &[u8]) -> Result<()> {
        let mut words = words(statement);
        match words.next() {
            Some(b"v") => {
                let mut values = [0.0; 6];
                let [x, y, z, ref color @ ..] = *numbers(words, &mut values)? else {
                    bail!("a vertex needs x, y and z")
                };
                if let [red, green, blue] = *color {
                    append(&mut self.colors, &[DVec3::new(red, green, blue).as_vec3()])?;
                }
                append(&mut self.positions, &[DVec3::new(x, y, z)])
            }
            Some(b"vn") => {
                let [x, y, z] = *numbers(words, &mut [0.0; 3])? else { bail!("a normal needs x, y and z") };
                append(&mut self.normals, &[DVec3::new(x, y, z).as_vec3()])
            }
            Some(b"f") => {
                self.corners.clear();
                words.try_for_each(|word| self.take_corner(word))?;
                self.faces.add_polygon(&self.corners)
            }
            _ => Ok(()),
        }
    }

    /// `vertex/texture/normal`
    fn take_corner(&mut self, word: &[u8]) -> Result<()> {
        let mut parts = word.split(|&byte| byte == b'/');
        let vertex = parts.next().unwrap_or_default();
        self.normals_per_corner |= parts.nth(1).is_some_and(|normal| normal != vertex);
        match counted(vertex, self.positions.len()) {
            Some(index) if index < self.vertices => append(&mut self.corners, &[index as u32]),
            _ => bail!(
                "a face names vertex {}, but there are {} vertices, counted from 1",
                quoted(vertex),
                self.vertices
            ),
        }
    }
}

//! An OBJ file in pieces, one for each material, with texture coordinates and a normal for each corner.

use std::collections::HashMap;
use std::path::Path;

use glam::{Vec2, Vec3};

use super::mtl::Library;
use super::{Mesh, counted};
use crate::artwork::{Artwork, CREASE, Piece};
use crate::contents::{Contents, Positions};
use crate::error::{Result, bail};
use crate::formats::faces::Faces;
use crate::formats::lines::{numbers, words};
use crate::limits::{self, append};

/// A vertex, with its texture coordinates and its normal: indices into the file's lists.
type Corner = (u32, Option<usize>, Option<usize>);

/// The faces of one material.
#[derive(Default)]
struct Group {
    material: String,
    corners: Vec<Corner>,
    place_of: HashMap<Corner, u32>,
    faces: Faces,
}

#[derive(Default)]
struct Groups {
    groups: Vec<Group>,
    group_of: HashMap<String, usize>,
    current: usize,
    uvs: Vec<Vec2>,
    libraries: Vec<String>,
    triangles: usize,
}

pub(in crate::formats) fn parse(bytes: &[u8], path: &Path) -> Result<Artwork> {
    let mut groups = Groups::default();
    groups.select(String::new())?;
    let mut mesh = Mesh::read(bytes, |mesh, statement| groups.take(mesh, statement))?;
    let colors = mesh.take_colors()?;
    let mut artwork = Artwork::default();
    let mut library = Library::read(&groups.libraries, path, &mut artwork.notes);
    for Group { material, corners, faces, .. } in groups.groups.into_iter().filter(|group| !group.corners.is_empty()) {
        let normals = corners.iter().map(|corner| mesh.normals.get(corner.2?).copied());
        let contents = faces.join(Contents {
            positions: Positions::Double(corners.iter().map(|corner| mesh.positions[corner.0 as usize]).collect()),
            normals: normals.collect::<Option<Vec<Vec3>>>().unwrap_or_default(),
            colors: corners.iter().filter_map(|corner| colors.get(corner.0 as usize).copied()).collect(),
            ..Contents::default()
        });
        let uv = |corner: &Corner| groups.uvs.get(corner.1?).copied();
        let has_uvs = corners.iter().any(|corner| uv(corner).is_some());
        let uvs = corners.iter().filter(|_| has_uvs).map(|corner| uv(corner).unwrap_or_default()).collect();
        let material = library.material(&material, path, &mut artwork);
        let dress = Piece { uvs: [uvs, Vec::new()], material, ..Piece::default() };
        artwork.add(contents.into_scan(Default::default())?, dress, CREASE);
    }
    Ok(artwork)
}

impl Groups {
    /// `mesh` has just taken the same statement.
    fn take(&mut self, mesh: &Mesh, statement: &[u8]) -> Result<()> {
        let mut words = words(statement);
        let keyword = words.next().unwrap_or_default();
        let rest = || String::from_utf8_lossy(&statement[keyword.len()..]).trim().to_owned();
        match keyword {
            b"vt" => {
                let mut uv = [0.0; 2];
                if numbers(words, &mut uv)?.is_empty() {
                    bail!("a texture coordinate needs u");
                }
                // OBJ counts v from the bottom.
                append(&mut self.uvs, &[Vec2::new(uv[0] as f32, 1.0 - uv[1] as f32)])?;
            }
            b"mtllib" if !self.libraries.contains(&rest()) => self.libraries.push(rest()),
            b"usemtl" => self.select(rest())?,
            b"f" => {
                let group = &mut self.groups[self.current];
                let place = |(&vertex, word): (&u32, &[u8])| {
                    let mut parts = word.split(|&byte| byte == b'/').skip(1);
                    let mut next = |so_far: usize| counted(parts.next()?, so_far);
                    let corner = (vertex, next(self.uvs.len()), next(mesh.normals.len()));
                    *group.place_of.entry(corner).or_insert_with(|| {
                        group.corners.push(corner);
                        group.corners.len() as u32 - 1
                    })
                };
                let polygon: Vec<u32> = mesh.corners.iter().zip(words).map(place).collect();
                group.faces.add_polygon(&polygon)?;
                self.triangles += polygon.len().saturating_sub(2);
                limits::check(self.triangles, Artwork::MOST_TRIANGLES, "triangles")?;
            }
            _ => {}
        }
        Ok(())
    }

    fn select(&mut self, material: String) -> Result<()> {
        self.current = *self.group_of.entry(material.clone()).or_insert_with(|| {
            self.groups.push(Group { material, ..Group::default() });
            self.groups.len() - 1
        });
        limits::check(self.groups.len(), Artwork::MOST_PIECES, "materials")
    }
}

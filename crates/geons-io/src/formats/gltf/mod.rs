//! glTF 2 and GLB: the meshes of the default scene, moved by their nodes, as one mesh.

pub(super) mod artwork;
mod buffers;
mod nodes;
mod rig;
mod schema;

use std::path::Path;

use glam::{DAffine3, DVec3, Vec3};

use self::buffers::{Buffer, Values};
use self::nodes::{Placing, instances};
use self::schema::{Document, Primitive};
use super::faces::{self, Faces};
use super::lines::decode;
use crate::contents::{Contents, Positions};
use crate::error::{Error, Result, bail, quoted};
use crate::limits::{self, append, tabulate};
use crate::{Unit, srgb_from_linear};

const TRIANGLES: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;

pub(super) fn parse(bytes: &[u8], path: &Path) -> Result<Contents> {
    let file = File::open(bytes, path, limits::POINTS, limits::TRIANGLES)?;
    let mut whole = Whole::default();
    for (mesh, primitive, placing) in file.primitives() {
        let added = file.poses(primitive, placing).and_then(|poses| whole.add(primitive, &poses, &file));
        added.map_err(|error| error.at(format!("mesh {mesh}")))?;
    }
    if whole.positions.is_empty() {
        bail!("its scene holds no mesh");
    }
    Ok(whole.into_contents())
}

struct File<'a> {
    document: Document,
    buffers: Vec<Buffer<'a>>,
    instances: Vec<(usize, Placing)>,
}

impl<'a> File<'a> {
    fn open(bytes: &'a [u8], path: &Path, most_points: usize, most_triangles: usize) -> Result<Self> {
        let (json, binary) = buffers::chunks(bytes)?;
        let document: Document =
            serde_json::from_str(&decode(json)).map_err(|cause| Error::new(format!("invalid glTF 2: {cause}")))?;
        let harmless = |name: &str| {
            ["materials", "texture", "lights", "mesh_quantization", "gpu_instancing"]
                .iter()
                .any(|part| name.contains(part))
        };
        if let Some(name) = document.extensions_required.iter().find(|name| !harmless(name)) {
            return Err(Error::new(format!("it needs the extension {}, which is not read", quoted(name)))
                .advise("Export it again without Draco or meshopt compression."));
        }
        let load = |(index, buffer): (usize, &schema::Buffer)| {
            buffers::load(buffer.uri.as_deref(), binary, path).map_err(|error| error.at(format!("buffer {index}")))
        };
        let buffers: Vec<Buffer> = document.buffers.iter().enumerate().map(load).collect::<Result<_>>()?;
        let instances = instances(&document, &buffers)?;
        check_size(&document, &instances, most_points, most_triangles)?;
        Ok(Self { document, buffers, instances })
    }

    /// Each primitive that the scene shows, with its mesh's index and its place.
    fn primitives(&self) -> impl Iterator<Item = (usize, &Primitive, &Placing)> {
        self.instances.iter().flat_map(|(mesh, placing)| {
            self.document.meshes[*mesh].primitives.iter().map(move |primitive| (*mesh, primitive, placing))
        })
    }

    /// `scene_from_mesh` for each of a primitive's vertices, or one for all.
    fn poses(&self, primitive: &Primitive, placing: &Placing) -> Result<Vec<DAffine3>> {
        let count = primitive
            .attributes
            .position
            .map(|accessor| self.values(accessor, 3))
            .transpose()?
            .map_or(0, |own| own.count);
        placing.of_vertices(primitive, count.max(1), &self.document, &self.buffers)
    }

    fn values(&self, accessor: usize, components: usize) -> Result<Values<'_>> {
        Values::of(&self.document, &self.buffers, accessor, components)
    }
}

/// Of a list that has one for each vertex, or one for all.
fn of_vertex<T: Copy>(list: &[T], vertex: usize) -> T {
    list[vertex.min(list.len() - 1)]
}

fn item<'a, T>(items: &'a [T], index: usize, kind: &str) -> Result<&'a T> {
    items.get(index).ok_or_else(|| Error::new(format!("it names {kind} {index}, but has {}", items.len())))
}

/// A small file can show one mesh very many times, so the total is checked before any is copied.
fn check_size(
    document: &Document,
    instances: &[(usize, Placing)],
    most_points: usize,
    most_triangles: usize,
) -> Result<()> {
    let total = |size: &dyn Fn(&Primitive) -> usize| {
        let of_mesh = |mesh: &schema::Mesh| mesh.primitives.iter().map(size).fold(0, usize::saturating_add);
        let sizes: Vec<usize> = document.meshes.iter().map(of_mesh).collect();
        instances.iter().map(|&(mesh, _)| sizes[mesh]).fold(0, usize::saturating_add)
    };
    let count = |accessor: Option<usize>| {
        accessor.and_then(|index| document.accessors.get(index)).map_or(0, |accessor| accessor.count)
    };
    limits::check(total(&|primitive| count(primitive.attributes.position).max(1)), most_points, "points")?;
    limits::check(total(&|primitive| count(primitive.indices) / 3), most_triangles, "triangles")
}

#[derive(Default)]
struct Whole {
    positions: Vec<DVec3>,
    normals: Vec<Vec3>,
    colors: Vec<[u8; 3]>,
    faces: Faces,
}

impl Whole {
    fn into_contents(self) -> Contents {
        // Kept only if every primitive has them.
        let count = self.positions.len();
        self.faces.join(Contents {
            normals: if self.normals.len() == count { self.normals } else { Vec::new() },
            colors: if self.colors.len() == count { self.colors } else { Vec::new() },
            positions: Positions::Double(self.positions),
            unit: Some(Unit::Metre),
            ..Contents::default()
        })
    }

    fn add(&mut self, primitive: &Primitive, poses: &[DAffine3], file: &File) -> Result<()> {
        let vectors = |accessor: Option<usize>| accessor.map(|accessor| file.values(accessor, 3)).transpose();
        let Some(positions) = vectors(primitive.attributes.position)? else { return Ok(()) };
        let (first, count) = (self.positions.len() as u32, positions.count);
        append(
            &mut self.positions,
            &tabulate(count, |index| of_vertex(poses, index).transform_point3(positions.vector(index)))?,
        )?;
        if let Some(normals) = vectors(primitive.attributes.normal)?.filter(|normals| normals.count == count) {
            let turns: Vec<_> = poses.iter().map(|pose| pose.matrix3.inverse().transpose()).collect();
            append(
                &mut self.normals,
                &tabulate(count, |index| (of_vertex(&turns, index) * normals.vector(index)).normalize().as_vec3())?,
            )?;
        }
        if let Some(colors) = vectors(primitive.attributes.color_0)?.filter(|colors| colors.count == count) {
            append(
                &mut self.colors,
                &tabulate(count, |index| colors.vector(index).as_vec3().to_array().map(srgb_from_linear))?,
            )?;
        }

        let indices = primitive.indices.map(|accessor| file.values(accessor, 1)).transpose()?;
        let mut corners = Vec::new();
        for place in 0..indices.as_ref().map_or(count, |indices| indices.count) {
            let index = indices.as_ref().map_or(place as f64, |indices| indices.scalar(place));
            append(&mut corners, &[first + faces::corner(index, count)?])?;
        }
        // A mirroring node turns the winding over.
        let mirrored = poses[0].matrix3.determinant() < 0.0;
        let add = |[a, b, c]: [u32; 3]| self.faces.add_polygon(&if mirrored { [a, c, b] } else { [a, b, c] });
        match primitive.mode.unwrap_or(TRIANGLES) {
            TRIANGLES => corners.as_chunks().0.iter().copied().try_for_each(add),
            TRIANGLE_STRIP => faces::strip(&corners).try_for_each(add),
            TRIANGLE_FAN => faces::fan(&corners).try_for_each(add),
            // Points and lines.
            _ => Ok(()),
        }
    }
}

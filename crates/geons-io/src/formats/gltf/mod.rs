//! glTF 2 and GLB: the meshes of the default scene, moved by their nodes, as one mesh.

pub(super) mod artwork;
mod buffers;
mod schema;

use std::path::Path;

use glam::{DAffine3, DMat4, DQuat, DVec3, Vec3};

use self::buffers::{Buffer, Values};
use self::schema::{Document, Node, Primitive};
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
    for (mesh, primitive, scene_from_mesh) in file.primitives() {
        whole.add(primitive, scene_from_mesh, &file).map_err(|error| error.at(format!("mesh {mesh}")))?;
    }
    if whole.positions.is_empty() {
        bail!("its scene holds no mesh");
    }
    Ok(whole.into_contents())
}

struct File<'a> {
    document: Document,
    buffers: Vec<Buffer<'a>>,
    instances: Vec<(usize, DAffine3)>,
}

impl<'a> File<'a> {
    fn open(bytes: &'a [u8], path: &Path, most_points: usize, most_triangles: usize) -> Result<Self> {
        let (json, binary) = buffers::chunks(bytes)?;
        let document: Document =
            serde_json::from_str(&decode(json)).map_err(|cause| Error::new(format!("invalid glTF 2: {cause}")))?;
        let harmless =
            |name: &str| ["materials", "texture", "lights", "mesh_quantization"].iter().any(|part| name.contains(part));
        if let Some(name) = document.extensions_required.iter().find(|name| !harmless(name)) {
            return Err(Error::new(format!("it needs the extension {}, which is not read", quoted(name)))
                .advise("Export it again without Draco or meshopt compression, and without GPU instancing."));
        }
        let load = |(index, buffer): (usize, &schema::Buffer)| {
            buffers::load(buffer.uri.as_deref(), binary, path).map_err(|error| error.at(format!("buffer {index}")))
        };
        let buffers: Vec<Buffer> = document.buffers.iter().enumerate().map(load).collect::<Result<_>>()?;
        let instances = instances(&document)?;
        check_size(&document, &instances, most_points, most_triangles)?;
        Ok(Self { document, buffers, instances })
    }

    /// Each primitive that the scene shows, with its mesh's index and its place.
    fn primitives(&self) -> impl Iterator<Item = (usize, &Primitive, DAffine3)> {
        self.instances.iter().flat_map(|&(mesh, scene_from_mesh)| {
            self.document.meshes[mesh].primitives.iter().map(move |primitive| (mesh, primitive, scene_from_mesh))
        })
    }

    fn values(&self, accessor: usize, components: usize) -> Result<Values<'_>> {
        Values::of(&self.document, &self.buffers, accessor, components)
    }
}

fn item<'a, T>(items: &'a [T], index: usize, kind: &str) -> Result<&'a T> {
    items.get(index).ok_or_else(|| Error::new(format!("it names {kind} {index}, but has {}", items.len())))
}

/// Each mesh that the scene shows, and where. A file without scenes shows each mesh as it is.
fn instances(document: &Document) -> Result<Vec<(usize, DAffine3)>> {
    if document.scenes.is_empty() {
        return Ok((0..document.meshes.len()).map(|mesh| (mesh, DAffine3::IDENTITY)).collect());
    }
    let roots = &item(&document.scenes, document.scene, "scene")?.nodes;
    let mut pending: Vec<_> = roots.iter().rev().map(|&root| (root, DAffine3::IDENTITY)).collect();
    let (mut instances, mut visited) = (Vec::new(), vec![false; document.nodes.len()]);
    while let Some((index, scene_from_parent)) = pending.pop() {
        let node = item(&document.nodes, index, "node")?;
        if std::mem::replace(&mut visited[index], true) {
            bail!("node {index} has two parents, or is its own ancestor");
        }
        let scene_from_node = scene_from_parent * parent_from_node(node);
        if let Some(mesh) = node.mesh {
            item(&document.meshes, mesh, "mesh")?;
            // The standard has a skinned mesh ignore its node; it stays in its bind pose.
            instances.push((mesh, if node.skin.is_some() { DAffine3::IDENTITY } else { scene_from_node }));
        }
        pending.extend(node.children.iter().rev().map(|&child| (child, scene_from_node)));
    }
    Ok(instances)
}

fn parent_from_node(node: &Node) -> DAffine3 {
    match node.matrix {
        Some(matrix) => DAffine3::from_mat4(DMat4::from_cols_array(&matrix)),
        None => DAffine3::from_scale_rotation_translation(
            node.scale.map_or(DVec3::ONE, DVec3::from),
            node.rotation.map_or(DQuat::IDENTITY, |rotation| DQuat::from_array(rotation).normalize()),
            node.translation.into(),
        ),
    }
}

/// A small file can show one mesh very many times, so the total is checked before any is copied.
fn check_size(
    document: &Document,
    instances: &[(usize, DAffine3)],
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

    fn add(&mut self, primitive: &Primitive, scene_from_mesh: DAffine3, file: &File) -> Result<()> {
        let vectors = |accessor: Option<usize>| accessor.map(|accessor| file.values(accessor, 3)).transpose();
        let Some(positions) = vectors(primitive.attributes.position)? else { return Ok(()) };
        let (first, count) = (self.positions.len() as u32, positions.count);
        append(
            &mut self.positions,
            &tabulate(count, |index| scene_from_mesh.transform_point3(positions.vector(index)))?,
        )?;
        if let Some(normals) = vectors(primitive.attributes.normal)?.filter(|normals| normals.count == count) {
            let turn = scene_from_mesh.matrix3.inverse().transpose();
            append(&mut self.normals, &tabulate(count, |index| (turn * normals.vector(index)).normalize().as_vec3())?)?;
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
        let mirrored = scene_from_mesh.matrix3.determinant() < 0.0;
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

//! A glTF file with its materials and textures.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::Path;

use glam::{DAffine3, Vec2, Vec4};
use serde_json::Value;

use super::buffers::{self, Values};
use super::schema::Primitive;
use super::{File, Whole, item, of_vertex, rig};
use crate::artwork::{Artwork, Material, Piece, Texture};
use crate::error::{Error, Result};
use crate::formats::beside::left_out;
use crate::limits::{self, tabulate};

pub(in crate::formats) fn parse(bytes: &[u8], path: &Path) -> Result<Artwork> {
    let file = File::open(bytes, path, 3 * Artwork::MOST_TRIANGLES, Artwork::MOST_TRIANGLES)?;
    limits::check(file.primitives().take(Artwork::MOST_PIECES + 1).count(), Artwork::MOST_PIECES, "pieces")?;
    let mut artwork = Artwork::default();
    let (mut images, mut places) = (BTreeMap::new(), BTreeMap::new());
    let mut load_textures = |material: &mut Material, artwork: &mut Artwork| {
        material.retain_textures(|index, _| {
            let place = *places.entry(*index).or_insert_with(|| match texture(*index, &file, path, &mut images) {
                Ok(texture) => {
                    artwork.textures.push(texture);
                    Some(artwork.textures.len() - 1)
                }
                Err(error) => {
                    artwork.notes.push(left_out(&format!("texture {index}"), &error));
                    None
                }
            });
            place.map(|place| *index = place).is_some()
        });
    };
    for (mesh, primitive, placing) in file.primitives() {
        let mut add = || {
            let (mut whole, poses) = (Whole::default(), file.poses(primitive, placing)?);
            whole.add(primitive, &poses, &file)?;
            let mut dress = dress(primitive, &poses, &file)?;
            load_textures(&mut dress.material, &mut artwork);
            // The standard has a mesh without normals shaded flat.
            artwork.add(whole.into_contents().into_scan(Default::default())?, dress, 0.0);
            Ok(())
        };
        add().map_err(|error: Error| error.at(format!("mesh {mesh}")))?;
    }
    match rig::of(bytes, &file) {
        Ok(None) => {}
        Ok(Some(mut rig)) => {
            rig.materials.iter_mut().for_each(|material| load_textures(material, &mut artwork));
            artwork.rig = Some(rig);
        }
        Err(error) => artwork.notes.push(left_out("its skins and animations", &error)),
    }
    Ok(artwork)
}

/// All of a primitive that a scan has no place for.
fn dress(primitive: &Primitive, poses: &[DAffine3], file: &File) -> Result<Piece> {
    let attributes = &primitive.attributes;
    let uv = |values: &Values, index| Vec2::from([0, 1].map(|axis| values.component(index, axis) as f32));
    let tangent = |values: &Values, index| -> Vec4 {
        let scene_from_mesh = of_vertex(poses, index);
        let handedness = values.component(index, 3) * scene_from_mesh.matrix3.determinant().signum();
        scene_from_mesh.transform_vector3(values.vector(index)).normalize().extend(handedness).as_vec4()
    };
    let material = primitive.material.map(|index| item(&file.document.materials, index, "material")).transpose()?;
    Ok(Piece {
        uvs: [list(file, attributes.texcoord_0, 2, uv)?, list(file, attributes.texcoord_1, 2, uv)?],
        tangents: list(file, attributes.tangent, 4, tangent)?,
        material: Material(material.cloned().map_or(Value::Null, Value::Object)),
        ..Piece::default()
    })
}

fn list<T: Send>(
    file: &File,
    accessor: Option<usize>,
    components: usize,
    element: impl Fn(&Values, usize) -> T + Send + Sync,
) -> Result<Vec<T>> {
    let Some(accessor) = accessor else { return Ok(Vec::new()) };
    let values = file.values(accessor, components)?;
    tabulate(values.count, |index| element(&values, index))
}

/// `images` holds those that are loaded already, so that textures share their bytes.
fn texture(index: usize, file: &File, path: &Path, images: &mut BTreeMap<usize, Texture>) -> Result<Texture> {
    let document = &file.document;
    let texture = item(&document.textures, index, "texture")?;
    let source = texture.source.or_else(|| texture.extensions.values().find_map(|extension| extension.source));
    let source = source.ok_or_else(|| Error::new("it names no image"))?;
    if let Entry::Vacant(entry) = images.entry(source) {
        let image = item(&document.images, source, "image")?;
        entry.insert(match (image.buffer_view, image.uri.as_deref()) {
            (Some(view), _) => Texture::new(buffers::view(document, &file.buffers, view)?.unwrap_or_default()),
            (_, Some(uri)) if !uri.starts_with("data:") => Texture::read(buffers::file(uri, path)?),
            (_, uri) => Texture::new(&buffers::load(uri, None, path)?),
        }?);
    }
    let sampler = texture.sampler.and_then(|sampler| document.samplers.get(sampler)).cloned().unwrap_or_default();
    Ok(Texture { sampler, ..images[&source].clone() })
}

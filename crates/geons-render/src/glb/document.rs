//! glTF's lists and its one buffer, as they are filled.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use geons_io::{Artwork, Material, Piece, Texture};
use glam::Vec3;
use serde_json::{Value, json};

use super::rig::Indices;
use crate::Prop;
use crate::light::linear;

// glTF's names for component types and buffer targets.
const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

#[derive(Default)]
pub(super) struct Document {
    pub(super) lists: BTreeMap<&'static str, Vec<Value>>,
    data: Vec<u8>,
    pub(super) required: BTreeSet<&'static str>,
    /// What has been added already: by its address, or by its list and its text.
    meshes: HashMap<*const Artwork, usize>,
    pub(super) rigs: HashMap<*const Artwork, Indices>,
    images: HashMap<*const [u8], usize>,
    shared: HashMap<(&'static str, String), usize>,
}

impl Document {
    pub fn add_node(&mut self, Prop { name, artwork, scale, rotation, position, .. }: &Prop) -> usize {
        let rotation = rotation.normalize();
        let mut node = json!({"name": name, "scale": scale, "rotation": rotation, "translation": position});
        match &artwork.rig {
            Some(rig) => node["children"] = json!([self.add_rig(rig, artwork)]),
            None => node["mesh"] = self.mesh(artwork).into(),
        }
        self.push("nodes", node)
    }

    fn mesh(&mut self, artwork: &Arc<Artwork>) -> usize {
        let mesh = self.meshes.get(&Arc::as_ptr(artwork)).copied().unwrap_or_else(|| {
            let primitives: Vec<Value> = artwork.pieces.iter().map(|piece| self.primitive(piece, artwork)).collect();
            self.push("meshes", json!({"primitives": primitives}))
        });
        self.meshes.insert(Arc::as_ptr(artwork), mesh);
        mesh
    }

    /// The JSON without its scenes and buffers, and the buffer.
    pub fn finish(self) -> (Value, Vec<u8>) {
        let mut json: Value = self.lists.into_iter().collect();
        let mut used: BTreeSet<String> = self.required.iter().map(|&name| name.into()).collect();
        add_extensions(&json, &mut used);
        for (name, extensions) in [("extensionsUsed", json!(used)), ("extensionsRequired", json!(self.required))] {
            if extensions != json!([]) {
                json[name] = extensions;
            }
        }
        (json, self.data)
    }

    fn primitive(&mut self, piece: &Piece, artwork: &Artwork) -> Value {
        let positions = self.floats(piece.positions.iter().map(Vec3::to_array));
        let bound = |pick: fn(Vec3, Vec3) -> Vec3| json!(piece.positions.iter().copied().reduce(pick));
        if let Some(accessor) = self.lists.get_mut("accessors").and_then(|accessors| accessors.last_mut()) {
            (accessor["min"], accessor["max"]) = (bound(Vec3::min), bound(Vec3::max));
        }
        let attributes = [
            ("POSITION", positions),
            ("NORMAL", self.floats(piece.normals.iter().map(Vec3::to_array))),
            ("TANGENT", self.floats(piece.tangents.iter().map(|tangent| tangent.to_array()))),
            ("TEXCOORD_0", self.floats(piece.uvs[0].iter().map(|uv| uv.to_array()))),
            ("TEXCOORD_1", self.floats(piece.uvs[1].iter().map(|uv| uv.to_array()))),
            ("COLOR_0", self.floats(piece.colors.iter().map(|&color| linear(color).to_array()))),
        ];
        let attributes: Value = attributes.into_iter().filter_map(|(name, accessor)| Some((name, accessor?))).collect();
        let corners = piece.triangles.as_flattened();
        let view = self.view(corners.iter().flat_map(|corner| corner.to_le_bytes()), Some(ELEMENT_ARRAY_BUFFER));
        let indices =
            json!({"bufferView": view, "componentType": UNSIGNED_INT, "type": "SCALAR", "count": corners.len()});
        json!({"attributes": attributes, "indices": self.push("accessors", indices), "material": self.material(&piece.material, artwork)})
    }

    /// One that is null becomes white paint, since glTF's default is bare metal.
    pub(super) fn material(&mut self, material: &Material, artwork: &Artwork) -> usize {
        let mut material = if material.0.is_object() { material.clone() } else { Material::plain([255; 3]) };
        material.retain_textures(|index, _| {
            artwork.textures.get(*index).map(|texture| *index = self.texture(texture)).is_some()
        });
        self.share("materials", material.0)
    }

    fn texture(&mut self, Texture { bytes, media_type, sampler, .. }: &Texture) -> usize {
        let image = self.images.get(&Arc::as_ptr(bytes)).copied().unwrap_or_else(|| {
            let view = self.view(bytes.iter().copied(), None);
            self.push("images", json!({"bufferView": view, "mimeType": media_type}))
        });
        self.images.insert(Arc::as_ptr(bytes), image);
        let extension = match *media_type {
            "image/webp" => Some("EXT_texture_webp"),
            "image/ktx2" => Some("KHR_texture_basisu"),
            _ => None,
        };
        self.required.extend(extension);
        let source = json!({"source": image});
        let mut texture = extension.map_or(source.clone(), |extension| json!({"extensions": {extension: source}}));
        texture["sampler"] = self.share("samplers", sampler.clone().into()).into();
        self.share("textures", texture)
    }

    /// An accessor of vectors, if there are any.
    fn floats<const N: usize>(&mut self, vectors: impl ExactSizeIterator<Item = [f32; N]>) -> Option<usize> {
        let count = Some(vectors.len()).filter(|&count| count > 0)?;
        let view = self.view(vectors.flatten().flat_map(f32::to_le_bytes), Some(ARRAY_BUFFER));
        let accessor = json!({"bufferView": view, "componentType": FLOAT, "type": format!("VEC{N}"), "count": count});
        Some(self.push("accessors", accessor))
    }

    pub(super) fn view(&mut self, bytes: impl Iterator<Item = u8>, target: Option<u32>) -> usize {
        let start = self.data.len();
        self.data.extend(bytes);
        let mut view = json!({"buffer": 0, "byteOffset": start, "byteLength": self.data.len() - start});
        target.inspect(|&target| view["target"] = target.into());
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    /// Like [`Self::push`], unless an equal entry is there.
    fn share(&mut self, list: &'static str, entry: Value) -> usize {
        let key = (list, entry.to_string());
        let index = self.shared.get(&key).copied().unwrap_or_else(|| self.push(list, entry));
        self.shared.insert(key, index);
        index
    }

    pub(super) fn push(&mut self, list: &'static str, entry: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(entry);
        list.len() - 1
    }
}

/// The name of each extension that is used anywhere in `value`.
fn add_extensions(value: &Value, names: &mut BTreeSet<String>) {
    names.extend(value["extensions"].as_object().into_iter().flat_map(|extensions| extensions.keys().cloned()));
    let fields = value.as_object().into_iter().flatten().filter(|(name, _)| *name != "extras").map(|(_, field)| field);
    fields.chain(value.as_array().into_iter().flatten()).for_each(|inner| add_extensions(inner, names));
}

//! The nodes, skins and animations of a glTF asset, as glTF's JSON, so that they can be written again.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DAffine3;
use serde_json::Value;

use super::Material;

/// For each list: where its entries hold an index, and into which list. `*` stands for every element or value.
const REFERENCES: [(&str, &str, &str); 17] = [
    ("accessors", "bufferView", "bufferViews"),
    ("accessors", "sparse/indices/bufferView", "bufferViews"),
    ("accessors", "sparse/values/bufferView", "bufferViews"),
    ("meshes", "primitives/*/attributes/*", "accessors"),
    ("meshes", "primitives/*/indices", "accessors"),
    ("meshes", "primitives/*/targets/*/*", "accessors"),
    ("meshes", "primitives/*/material", "materials"),
    ("nodes", "children/*", "nodes"),
    ("nodes", "mesh", "meshes"),
    ("nodes", "skin", "skins"),
    ("nodes", "extensions/EXT_mesh_gpu_instancing/attributes/*", "accessors"),
    ("skins", "joints/*", "nodes"),
    ("skins", "skeleton", "nodes"),
    ("skins", "inverseBindMatrices", "accessors"),
    ("animations", "channels/*/target/node", "nodes"),
    ("animations", "samplers/*/input", "accessors"),
    ("animations", "samplers/*/output", "accessors"),
];

/// All of a glTF scene that is needed to move it. Every index in it is valid.
#[derive(Clone, Debug)]
pub struct Rig {
    /// Those that [`Self::LISTS`] names.
    pub lists: BTreeMap<&'static str, Vec<Value>>,
    /// The scene's own nodes.
    pub roots: Vec<usize>,
    /// For each buffer view that an accessor uses, its bytes.
    pub data: Vec<Option<Arc<[u8]>>>,
    /// Their textures are the artwork's.
    pub materials: Vec<Material>,
    /// Whether it needs `KHR_mesh_quantization`.
    pub is_quantized: bool,
    /// Rigid: what [`Artwork::reframe`](super::Artwork::reframe) has done to the artwork's pieces.
    pub frame_from_file: DAffine3,
}

impl Rig {
    /// The lists of a glTF file that it keeps.
    pub const LISTS: [&str; 6] = ["bufferViews", "accessors", "meshes", "nodes", "skins", "animations"];

    /// Shows `visit` each index in an `entry` of the list of this name, with the name of the list that it is into.
    pub fn references(name: &str, entry: &mut Value, visit: &mut dyn FnMut(&'static str, &mut Value)) {
        for (_, path, list) in REFERENCES.into_iter().filter(|own| own.0 == name) {
            each_at(entry, &path.split('/').collect::<Vec<_>>(), &mut |index| visit(list, index));
        }
    }
}

fn each_at(value: &mut Value, path: &[&str], visit: &mut dyn FnMut(&mut Value)) {
    match (path, value) {
        ([], value) => visit(value),
        (["*", rest @ ..], Value::Array(items)) => items.iter_mut().for_each(|item| each_at(item, rest, visit)),
        (["*", rest @ ..], Value::Object(fields)) => fields.values_mut().for_each(|field| each_at(field, rest, visit)),
        ([name, rest @ ..], value) => value.get_mut(name).into_iter().for_each(|field| each_at(field, rest, visit)),
    }
}

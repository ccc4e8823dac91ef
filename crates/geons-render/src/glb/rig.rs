//! An asset's own nodes, skins and animations, copied into a document.

use std::collections::BTreeMap;
use std::sync::Arc;

use geons_io::{Artwork, Material, Rig};
use serde_json::{Value, json};

use super::document::Document;

/// For each of a rig's lists, the index in the document of each entry.
pub(super) type Indices = BTreeMap<&'static str, Vec<usize>>;

impl Document {
    /// Gives the node over all the rig's own. Its meshes and their data are added once, and the rest each time, so that
    /// each copy can move by itself.
    pub(super) fn add_rig(&mut self, rig: &Rig, artwork: &Arc<Artwork>) -> usize {
        let mut indices =
            self.rigs.get(&Arc::as_ptr(artwork)).cloned().unwrap_or_else(|| self.add_meshes(rig, artwork));
        self.rigs.insert(Arc::as_ptr(artwork), indices.clone());
        self.copy(rig, &["nodes", "skins", "animations"], &mut indices);
        let (_, rotation, translation) = rig.frame_from_file.to_scale_rotation_translation();
        let roots: Vec<usize> = rig.roots.iter().map(|&root| indices["nodes"][root]).collect();
        self.push("nodes", json!({"rotation": rotation.normalize(), "translation": translation, "children": roots}))
    }

    fn add_meshes(&mut self, rig: &Rig, artwork: &Artwork) -> Indices {
        let view = |(own, bytes): (&Value, &Option<Arc<[u8]>>)| {
            let index = self.view(bytes.as_ref()?.iter().copied(), own["target"].as_u64().map(|target| target as u32));
            let (view, stride) = (self.lists.get_mut("bufferViews")?.last_mut()?, own.get("byteStride"));
            stride.inspect(|&stride| view["byteStride"] = stride.clone());
            Some(index)
        };
        let views = rig.lists["bufferViews"].iter().zip(&rig.data).map(view).map(Option::unwrap_or_default).collect();
        let materials = rig.materials.iter().map(|material| self.material(material, artwork)).collect();
        let mut indices = Indices::from([("bufferViews", views), ("materials", materials)]);
        self.copy(rig, &["accessors", "meshes"], &mut indices);
        self.required.extend(rig.is_quantized.then_some("KHR_mesh_quantization"));

        let mut meshes = self.lists.remove("meshes").unwrap_or_default();
        let primitives = meshes.iter_mut().filter_map(|mesh| mesh.get_mut("primitives")?.as_array_mut()).flatten();
        for primitive in primitives.filter_map(Value::as_object_mut) {
            primitive.entry("material").or_insert_with(|| self.material(&Material::default(), artwork).into());
        }
        self.lists.insert("meshes", meshes);
        indices
    }

    /// Appends the rig's lists of these `names`, with their indices changed to the document's.
    fn copy(&mut self, rig: &Rig, names: &[&'static str], indices: &mut Indices) {
        for &name in names {
            let first = self.lists.get(name).map_or(0, Vec::len);
            indices.insert(name, (first..first + rig.lists[name].len()).collect());
        }
        for (name, mut entry) in
            names.iter().flat_map(|&name| rig.lists[name].iter().map(move |entry| (name, entry.clone())))
        {
            Rig::references(name, &mut entry, &mut |list, index| {
                *index = indices[list][index.as_u64().unwrap_or(0) as usize].into()
            });
            self.push(name, entry);
        }
    }
}

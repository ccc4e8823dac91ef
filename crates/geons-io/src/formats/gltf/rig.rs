//! What moves in a glTF file, kept as that file has it.

use glam::DAffine3;
use serde_json::Value;

use super::{File, buffers, item};
use crate::artwork::{Material, Rig};
use crate::error::{Error, Result, bail};
use crate::formats::lines::decode;

const INSTANCING: &str = "EXT_mesh_gpu_instancing";

/// `None` unless the file has a scene, and a skin or an animation.
pub(super) fn of(bytes: &[u8], file: &File) -> Result<Option<Rig>> {
    let document = &file.document;
    if document.scenes.is_empty() || document.skins.is_empty() && document.animations.is_empty() {
        return Ok(None);
    }
    let mut json: Value = serde_json::from_str(&decode(buffers::chunks(bytes)?.0)).map_err(Error::new)?;
    let mut list = |name: &'static str| match json[name].take() {
        Value::Array(entries) if entries.iter().all(Value::is_object) => Ok((name, entries)),
        Value::Null => Ok((name, Vec::new())),
        _ => Err(Error::new(format!("`{name}` is no list of objects"))),
    };
    let mut rig = Rig {
        lists: Rig::LISTS.into_iter().map(&mut list).collect::<Result<_>>()?,
        roots: item(&document.scenes, document.scene, "scene")?.nodes.clone(),
        data: vec![None; document.buffer_views.len()],
        materials: document.materials.iter().map(|own| Material(own.clone().into())).collect(),
        is_quantized: document.extensions_required.iter().any(|name| name == "KHR_mesh_quantization"),
        frame_from_file: DAffine3::IDENTITY,
    };
    drop_extras(&mut rig);
    let mut references = Vec::new();
    for (name, entries) in &mut rig.lists {
        entries
            .iter_mut()
            .for_each(|entry| Rig::references(name, entry, &mut |list, index| references.push((list, index.as_u64()))));
    }
    for (list, index) in references {
        let count = if list == "materials" { rig.materials.len() } else { rig.lists[list].len() };
        let Some(index) = index.map(|index| index as usize).filter(|&index| index < count) else {
            bail!("it names one of its `{list}` that it does not have");
        };
        if list == "bufferViews" && rig.data[index].is_none() {
            let bytes = buffers::view(document, &file.buffers, index)?;
            rig.data[index] = Some(
                bytes.ok_or_else(|| Error::cut_short(format!("buffer view {index} reaches past its data")))?.into(),
            );
        }
    }
    Ok(Some(rig))
}

/// Drops cameras, and extensions other than instancing, which refer to lists that are not kept. Morph targets start
/// at zero, as they are measured.
fn drop_extras(rig: &mut Rig) {
    let strip = |entry: &mut Value| {
        let Some(fields) = entry.as_object_mut() else { return };
        fields.retain(|name, _| name != "camera" && name != "weights");
        let instancing = fields.remove("extensions").and_then(|mut all| Some(all.get_mut(INSTANCING)?.take()));
        fields.extend(instancing.map(|own| ("extensions".into(), serde_json::json!({INSTANCING: own}))));
    };
    for entry in rig.lists.values_mut().flatten() {
        strip(entry);
        entry.get_mut("primitives").and_then(Value::as_array_mut).into_iter().flatten().for_each(strip);
        if let Some(Value::Array(channels)) = entry.get_mut("channels") {
            channels.retain(|channel| channel["target"].get("node").is_some());
        }
    }
    let has_channels = |own: &Value| own["channels"].as_array().is_some_and(|channels| !channels.is_empty());
    rig.lists.entry("animations").or_default().retain(has_channels);
}

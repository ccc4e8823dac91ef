//! Binary glTF 2.0 files.

mod document;
mod rig;

use std::io::{self, Write};

use glam::DVec3;
use serde_json::json;

use self::document::Document;
use crate::Prop;

/// Writes one node for each prop that has triangles; props of one artwork share their meshes. One that has skins or
/// animations has its own nodes under that. The scene's
/// `extras.origin` holds `origin`: what to add to the file's coordinates, which are only f32.
pub fn write_glb(out: &mut dyn Write, props: &[Prop], origin: DVec3) -> io::Result<()> {
    let mut document = Document::default();
    let shown = props.iter().filter(|prop| !prop.artwork.pieces.is_empty());
    let nodes: Vec<usize> = shown.map(|prop| document.add_node(prop)).collect();
    let (mut json, data) = document.finish();
    json["asset"] = json!({"version": "2.0", "generator": "geons"});
    json["scene"] = 0.into();
    json["scenes"] = json!([{"extras": {"origin": origin}}]);
    // The format forbids empty lists and an empty buffer.
    if !nodes.is_empty() {
        json["scenes"][0]["nodes"] = nodes.into();
        json["buffers"] = json!([{"byteLength": data.len()}]);
    }
    let mut text = serde_json::to_vec(&json)?;
    text.resize(text.len().next_multiple_of(4), b' ');

    let chunks = [(b"JSON", text), (b"BIN\0", data)];
    let chunks = chunks.iter().filter(|(_, bytes)| !bytes.is_empty());
    let too_large = |_| io::Error::other("a GLB file holds at most 4 GB");
    let length = |bytes: usize| u32::try_from(bytes).map(u32::to_le_bytes).map_err(too_large);
    let total = 12 + chunks.clone().map(|(_, bytes)| 8 + bytes.len()).sum::<usize>();
    out.write_all([*b"glTF", 2u32.to_le_bytes(), length(total)?].as_flattened())?;
    for (name, bytes) in chunks {
        out.write_all([length(bytes.len())?, **name].as_flattened())?;
        out.write_all(bytes)?;
    }
    Ok(())
}

//! Meshes with their materials and textures.
#![cfg(feature = "more-formats")]

use std::fs;

use geons_io::{Artwork, Error, Grid, Photo};
use glam::{Vec2, Vec3, Vec4};
use serde_json::{Value, json};

const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n";

fn png() -> Vec<u8> {
    let mut bytes = Vec::new();
    Photo::new(Grid { width: 1, height: 1 }, vec![[255, 0, 0]]).unwrap().write_png(&mut bytes).unwrap();
    bytes
}

/// The first of `files`, from a folder beside which lies `outside.png`.
fn read(files: &[(&str, &[u8])]) -> Result<Artwork, Error> {
    let root = tempfile::tempdir().unwrap();
    fs::write(root.path().join("outside.png"), png()).unwrap();
    for (name, bytes) in files {
        let path = root.path().join("model").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    Artwork::read(&root.path().join("model").join(files[0].0))
}

fn obj_with(library: &str) -> Artwork {
    let obj = format!("mtllib my paints.mtl\n{SQUARE}usemtl wood\nf 1/1 2/2 3/3\nusemtl glass\nf -4 -2 -1\n");
    let files = [
        ("a.obj", obj.as_bytes()),
        ("my paints.mtl", library.as_bytes()),
        ("maps/old wood.png", &png()),
        ("b.png", &png()),
    ];
    read(&files).unwrap()
}

#[test]
fn an_obj_keeps_its_colours_opacity_and_texture() {
    let artwork =
        obj_with("newmtl wood\r\nKd 0 0 0\r\nmap_Kd -s 1 1 1 maps\\old wood.png\r\nnewmtl glass\nKd 0 0 1\nd 0.5\n");
    let [wood, glass] = &artwork.pieces[..] else { panic!("{artwork:?}") };
    let (texture, uvs) = wood.base_texture().unwrap();
    assert!(*artwork.textures[texture].bytes == png() && artwork.notes.is_empty());
    assert_eq!(uvs, [Vec2::Y, Vec2::ONE, Vec2::X]);
    assert_eq!([wood.material.base_color(), glass.material.base_color()], [Vec4::ONE, Vec4::new(0.0, 0.0, 1.0, 0.5)]);
    assert_eq!(
        (&glass.positions[..], glass.normals[0]),
        (&[Vec3::ZERO, Vec3::new(1.0, 1.0, 0.0), Vec3::Y][..], Vec3::Z)
    );
}

#[test]
fn a_texture_that_cannot_be_had_is_noted_and_none_comes_from_outside() {
    assert_eq!(obj_with("newmtl wood\nmap_Kd C:\\Users\\artist\\b.png").textures.len(), 1);
    for (file, cause) in [("../outside.png", "outside"), ("lost.png", "cannot read"), ("a.obj", "not PNG")] {
        let artwork = obj_with(&format!("newmtl wood\nmap_Kd {file}"));
        assert!(artwork.textures.is_empty() && artwork.pieces[0].base_texture().is_none());
        assert!(artwork.notes.len() == 1 && artwork.notes[0].contains(cause), "{:?}", artwork.notes);
    }
    // The second piece has no texture coordinates.
    assert!(!obj_with("newmtl glass\nmap_Kd b.png").pieces[1].material.0.to_string().contains("Texture"));
}

fn gltf_with(change: impl FnOnce(&mut Value)) -> Result<Artwork, Error> {
    let numbers = [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1].map(|number| (number as f32).to_le_bytes());
    let transform = json!({"KHR_texture_transform": {"scale": [2, 2], "offset": [0.5, 0]}});
    let mut document = json!({
        "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0, "translation": [0, 0, 5]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 1, "extensions": transform}},
            "extensions": {"KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatTexture": {"index": 0}}}}],
        "textures": [{"source": 0}, {"source": 0, "sampler": 0}], "samplers": [{"wrapS": 33071}],
        "images": [{"uri": "the%20map.png"}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3},
            {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "type": "VEC2", "count": 3}],
        "bufferViews": [{"buffer": 0, "byteLength": 60}], "buffers": [{"uri": "a.bin"}],
    });
    change(&mut document);
    read(&[("a.gltf", document.to_string().as_bytes()), ("a.bin", numbers.as_flattened()), ("the map.png", &png())])
}

#[test]
fn a_gltf_keeps_its_materials_with_their_extensions() {
    let artwork = gltf_with(|_| ()).unwrap();
    let piece = &artwork.pieces[0];
    let (base, uvs) = piece.base_texture().unwrap();
    assert_eq!((piece.positions[1], uvs[1]), (Vec3::new(1.0, 0.0, 5.0), Vec2::new(2.5, 0.0)));
    assert_eq!(artwork.textures[base].sampler["wrapS"], 33071);
    let coat = &piece.material.0["extensions"]["KHR_materials_clearcoat"];
    assert_eq!(*coat, json!({"clearcoatFactor": 1, "clearcoatTexture": {"index": 1 - base}}));
    assert!(std::sync::Arc::ptr_eq(&artwork.textures[0].bytes, &artwork.textures[1].bytes));

    let artwork = gltf_with(|document| document["images"][0]["uri"] = "../outside.png".into()).unwrap();
    assert!(artwork.textures.is_empty() && artwork.notes[0].contains("outside the file's folder"));
}

#[test]
fn a_fault_is_named() {
    for (result, cause) in [
        (gltf_with(|document| document["materials"] = json!([])), "mesh 0: it names material 0"),
        (gltf_with(|document| document["accessors"][0]["count"] = 400_000_000.into()), "limit"),
        (gltf_with(|document| document["accessors"][1]["count"] = 9.into()), "reaches past"),
        (read(&[("a.obj", SQUARE.as_bytes())]), "no faces"),
        (read(&[("a.obj", b"v 0 0 0\nv 1 1 1\nv 2 2 2\nf 1 2 3\n")]), "no faces"),
        (read(&[("a.obj", b"v 0 0 0\nvt x\n")]), "line 2"),
        (read(&[("a.glb", b"version https://git-lfs.github.com/spec/v1")]), "Git LFS"),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(cause) && message.contains("a."), "{message}");
    }
}

#[test]
fn a_hash_inside_a_material_s_name_starts_no_comment() {
    let mesh = format!(
        "mtllib a.mtl # ours\n{SQUARE}usemtl Material #1\nf 1 2 3 #first\nusemtl Material_#2 # blue\nf 1 3 4\n"
    );
    let library = "newmtl Material #1\nKd 1 0 0 #red\nnewmtl Material #2\nKd 0 1 0\nnewmtl Material_#2\nKd 0 0 1\n";
    let artwork = read(&[("a.obj", mesh.as_bytes()), ("a.mtl", library.as_bytes())]).unwrap();
    assert_eq!(
        artwork.pieces.iter().map(|piece| piece.material.base_color().truncate()).collect::<Vec<_>>(),
        [Vec3::X, Vec3::Z]
    );
}

#[test]
fn each_gpu_instance_is_scaled_turned_and_moved_under_its_node() {
    let lists: [&[f32]; 4] = [
        &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0],
        &[0.0, 0.0, 0.0, 0.0, 0.0, 5.0],
        &[1.0, 1.0, 1.0, 2.0, 2.0, 2.0],
        &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 0.0],
    ];
    let data: Vec<u8> = lists.concat().iter().flat_map(|value| value.to_le_bytes()).collect();
    let accessor = |offset: usize, count: usize, shape: &str| json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": count, "type": shape});
    let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1, "SCALE": 2, "ROTATION": 3}}});
    let gltf = json!({"extensionsRequired": ["EXT_mesh_gpu_instancing"], "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0, "translation": [10, 0, 0], "extensions": instancing}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [accessor(0, 3, "VEC3"), accessor(36, 2, "VEC3"), accessor(60, 2, "VEC3"), accessor(84, 2, "VEC4")],
        "bufferViews": [{"buffer": 0, "byteLength": data.len()}], "buffers": [{"uri": "a.bin"}]});
    let artwork = read(&[("a.gltf", gltf.to_string().as_bytes()), ("a.bin", &data)]).unwrap();
    let second_corners: Vec<Vec3> =
        artwork.pieces.iter().map(|piece| artwork.origin.as_vec3() + piece.positions[1]).collect();
    assert_eq!(second_corners, [Vec3::new(11.0, 0.0, 0.0), Vec3::new(8.0, 0.0, 5.0)]);
}

//! glTF's nodes, and where its buffers may lie.

use geons_io::{Error, ReadOptions, Scan, read};
use serde_json::{Value, json};

use crate::common::*;

fn document() -> Value {
    serde_json::from_slice(&sample_bytes("meshes/nodes.gltf")).unwrap()
}

fn parse_with(pointer: &str, value: Value) -> Result<Scan, Error> {
    let mut document = document();
    let (parent, key) = pointer.rsplit_once('/').unwrap();
    document.pointer_mut(parent).unwrap()[key] = value;
    parse("a.gltf", document.to_string())
}

#[test]
fn a_mirrored_mesh_still_faces_outwards() {
    let mesh = parse_with("/nodes/0/scale", json!([-2, 1, 1])).unwrap();
    assert!((volume(&mesh) - 2.0 * BOX_VOLUME).abs() < 1e-5);
}

#[test]
fn each_instance_of_a_mesh_is_placed() {
    let mesh = parse_with("/nodes/0/mesh", json!(0)).unwrap();
    assert_close(&mesh.points[8..], &box_points(), 1e-6, "child");
    assert!((volume(&mesh) - BOX_VOLUME * 1.125).abs() < 1e-5);
}

#[test]
fn a_fault_is_named() {
    for (pointer, value, words) in [
        ("/extensionsRequired", json!(["KHR_draco_mesh_compression"]), "without Draco"),
        ("/nodes/1/children", json!([0]), "its own ancestor"),
        ("/nodes/1/mesh", json!(5), "names mesh 5"),
        ("/accessors/0/count", json!(400_000_000), "accessor 0 reaches past"),
        ("/accessors/0/count", json!(u64::MAX), "limit"),
        ("/accessors/0/count", json!(7), "mesh 0: a face names vertex 7"),
        ("/bufferViews/0/byteStride", json!(u64::MAX), "reaches past"),
    ] {
        assert_refused(parse_with(pointer, value), words);
    }
}

#[test]
fn buffers_are_read_only_from_the_files_folder() {
    let root = tempfile::tempdir().unwrap();
    let (folder, outside) = (root.path().join("model"), root.path().join("outside.bin"));
    let glb = sample_bytes("meshes/nodes.glb");
    std::fs::create_dir(&folder).unwrap();
    for path in [&folder.join("the box.bin"), &outside] {
        std::fs::write(path, &glb[glb.len() - 360..]).unwrap();
    }
    let read_from = |uri: &str| {
        let mut document = document();
        document["buffers"][0]["uri"] = uri.into();
        std::fs::write(folder.join("a.gltf"), document.to_string()).unwrap();
        read(&folder.join("a.gltf"), &ReadOptions::default())
    };
    assert_close(&read_from("./the%20box.bin").unwrap().points, &box_points(), 1e-6, "beside");
    assert_refused(read_from("lost.bin"), "buffer 0: cannot read `lost.bin`");
    for uri in ["../outside.bin", "%2E%2E/outside.bin", outside.to_str().unwrap(), "https://example.invalid/a.bin"] {
        assert_refused(read_from(uri), "outside the file's folder");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, folder.join("link.bin")).unwrap();
        assert_refused(read_from("link.bin"), "outside the file's folder");
    }
}

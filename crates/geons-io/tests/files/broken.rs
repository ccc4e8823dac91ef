//! Broken files get an error with the file, the place and the cause.

use geons_io::{ReadOptions, limits, read};

use crate::common::*;

/// The sample with the first `from` replaced.
fn edited(name: &str, from: &str, to: &str) -> Vec<u8> {
    let bytes = sample_bytes(name);
    let at = bytes.windows(from.len()).position(|window| window == from.as_bytes()).unwrap();
    [&bytes[..at], to.as_bytes(), &bytes[at + from.len()..]].concat()
}

#[test]
fn a_file_cut_short_says_so() {
    for name in [
        "clouds/binary.ply",
        "clouds/faces-first.ply",
        "clouds/binary.pcd",
        "clouds/compressed.pcd",
        "meshes/ascii.stl",
        "meshes/binary.stl",
        "arrays/normals.npy",
        "arrays/depth.pfm",
        #[cfg(feature = "more-formats")]
        "arrays/format2.las",
        #[cfg(feature = "more-formats")]
        "arrays/format7.laz",
        #[cfg(feature = "more-formats")]
        "meshes/nodes.glb",
    ] {
        let bytes = sample_bytes(name);
        assert_refused(parse(name, &bytes[..bytes.len() - 20]), "cut short");
    }
}

#[test]
fn a_fault_is_named_with_its_place() {
    for (name, from, to, words) in [
        ("clouds/binary.ply", "vertex 8", "vertex 400000000", "holds 8 of its 400000000 vertices"),
        ("clouds/ascii.ply", "vertex 8", "vertex 400000000", "holds 8 of its 400000000 vertices"),
        ("clouds/binary.ply", "vertex 8", "vertex 9000000000", "limit"),
        ("clouds/binary.ply", "vertex 8", "vertex -8", "line 4: `-8` is not a count"),
        ("clouds/binary.ply", "double x", "real x", "`real` is not a PLY type"),
        ("clouds/binary.ply", "double x", "double u", "no x, y and z"),
        ("clouds/mesh.ply", "face 12", "face 4000000000", "holds 12 of its 4000000000 `face` records"),
        ("clouds/mesh.ply", "\n3 0 1 3", "\n3 0 1 8", "mesh.ply: line 25: a face names vertex 8, but there are 8"),
        ("clouds/mesh.ply", "vertex_indices", "corners", "no property `vertex_indices`"),
        ("clouds/binary.pcd", "POINTS 8", "POINTS 9", "POINTS is 9, but WIDTH × HEIGHT is 8"),
        ("clouds/binary.pcd", "COUNT 1", "COUNT 4000000000", "limit"),
        ("clouds/binary.pcd", "SIZE 4", "SIZE", "SIZE has 6 entries, but FIELDS has 7"),
        ("clouds/ascii.pcd", "ascii\n", "ascii\n0 0 0 0 0 0 0\n", "more points than the 8"),
        ("clouds/compressed.pcd", "HEIGHT 1\nVIEWPOINT 0 0 0 1 0 0 0\nPOINTS 8", "HEIGHT 50000000", "claim to hold"),
        ("meshes/box.obj", "f 1//1", "f 0//1", "a face names vertex `0`"),
        ("meshes/box.obj", "f 1//1", "f -9//1", "a face names vertex `-9`"),
        ("meshes/box.off", "3 0 1 3", "3 0 1", "line 11: a face has 2 of its 3 corners"),
        ("meshes/box.off", "8 12", "8 13", "holds 12 of its 13 faces"),
        ("meshes/ascii.stl", "vertex 0.5", "vertex", "line 4: a vertex needs x, y and z"),
        ("arrays/normals.npy", "(8, 6), }      ", "(8000000, 6), }", "cut short"),
        ("arrays/normals.npy", "(8, 6)", "(8, 2)", "shape [8, 2] is neither"),
        ("arrays/normals.npy", "'<f4'", "'|O' ", "Save a plain array"),
        ("arrays/depth.pfm", "16 12", "100000 100000", "limit"),
    ] {
        assert_refused(parse(name, edited(name, from, to)), words);
    }
}

#[test]
fn an_endless_header_is_refused() {
    for (name, start, filler) in [("a.ply", "ply\n", "comment\n"), ("a.pcd", "", "# x\n"), ("a.xyz", "", "word")] {
        assert_refused(parse(name, start.to_owned() + &filler.repeat(limits::HEADER_BYTES)), "header's limit");
    }
}

#[test]
fn a_png_gets_no_more_memory_than_its_data_could_fill() {
    for (side, words) in [(10_000, "cannot hold"), (100_000, "limit")] {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, side, side);
        encoder.set_depth(png::BitDepth::Sixteen);
        encoder.write_header().unwrap().write_chunk(png::chunk::IDAT, &[0; 10]).unwrap();
        assert_refused(parse("a.png", bytes), words);
    }
}

#[test]
fn what_is_no_scan_is_named_for_what_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name: &str| read(&folder.path().join(name), &ReadOptions::default());
    std::fs::write(folder.path().join("empty.ply"), "").unwrap();
    assert_refused(read("empty.ply"), "empty.ply: the file is empty");
    assert_refused(read(""), "a folder");
    assert_eq!(read("missing.ply").unwrap_err().io_kind(), Some(std::io::ErrorKind::NotFound));
    assert_refused(parse("a.fbx", "data"), "Save it as one of ply, pcd");
    assert_refused(parse("a.ply", "version https://git-lfs.github.com/spec/v1\n"), "Git LFS");
    for name in ["a.ply", "a.obj", "a.off", "a.npy", "a.pfm"] {
        assert_refused(parse(name, "<!DOCTYPE html>\n<title>Not found</title>\n"), "this is not a");
    }
}

#[cfg(feature = "more-formats")]
#[test]
fn a_laz_stream_that_no_encoder_writes_is_refused() {
    // The points start with the table's offset and one raw record; format 7 adds a count and ten layers' lengths.
    for (name, before_stream) in [("arrays/format3.laz", 8 + 34), ("arrays/format7.laz", 8 + 36 + 44)] {
        let mut bytes = sample_bytes(name);
        let points_start = usize::from(u16::from_le_bytes([bytes[96], bytes[97]]));
        bytes[points_start + before_stream..][..4].fill(0xFF);
        assert_refused(parse(name, bytes), "chunk 0: the compressed data is damaged: a stream starts");
    }
}

#[cfg(feature = "more-formats")]
#[test]
fn a_laz_time_stamp_without_end_is_refused() {
    let mut bytes = sample_bytes("arrays/format3.laz");
    let points_start = usize::from(u16::from_le_bytes([bytes[96], bytes[97]]));
    bytes[points_start + 56..points_start + 107].fill(0xFF);
    assert_refused(parse("a.laz", bytes), "a time stamp never ends");
}

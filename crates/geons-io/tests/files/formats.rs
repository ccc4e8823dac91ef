//! Each format as other programs write it.

use std::path::Path;

use geons_io::{Description, Grid, ReadOptions, Scan, describe, is_scan_file, read};
use glam::Vec3;

use crate::common::*;

#[track_caller]
fn read_box(name: &str, has_normals: bool, has_colors: bool) -> Scan {
    let scan = read(&sample(name), &ReadOptions::default()).unwrap();
    assert_close(&scan.points, &box_points(), 1e-6, name);
    assert_close(&scan.normals, &if has_normals { box_normals() } else { Vec::new() }, 1e-6, name);
    assert_eq!(scan.colors, if has_colors { box_colors() } else { Vec::new() }, "{name}");
    scan
}

#[test]
fn clouds_keep_their_order_normals_and_colours() {
    for (name, has_normals, has_colors) in [
        ("clouds/ascii.ply", true, true),
        ("clouds/binary.ply", true, true),
        ("clouds/ascii.pcd", true, true),
        ("clouds/binary.pcd", true, true),
        ("clouds/compressed.pcd", true, true),
        ("text/plain.xyz", false, false),
        ("text/normals.xyzn", true, false),
        ("text/colors.xyzrgb", false, true),
        ("text/counted.pts", false, true),
        ("text/named.csv", true, true),
        ("text/spreadsheet.csv", false, false),
        ("arrays/normals.npy", true, false),
        ("arrays/fortran.npy", false, true),
        ("arrays/structured.npy", false, true),
        #[cfg(feature = "more-formats")]
        ("arrays/format2.las", false, true),
        #[cfg(feature = "more-formats")]
        ("arrays/format3.laz", false, true),
        #[cfg(feature = "more-formats")]
        ("arrays/format7.laz", false, true),
    ] {
        let scan = read_box(name, has_normals, has_colors);
        assert!(scan.triangles.is_empty() && scan.stations.is_empty() && scan.grid.is_none(), "{name}");
    }
}

#[test]
fn meshes_stay_closed_and_face_outwards() {
    let indexed = [
        read_box("clouds/mesh.ply", true, true),
        read_box("clouds/faces-first.ply", false, false),
        read_box("meshes/box.obj", true, true),
        read_box("meshes/box.off", true, true),
        #[cfg(feature = "more-formats")]
        read_box("meshes/nodes.glb", true, true),
        #[cfg(feature = "more-formats")]
        read_box("meshes/nodes.gltf", true, true),
    ];
    let welded = ["meshes/ascii.stl", "meshes/binary.stl"].map(|name| parse(name, sample_bytes(name)).unwrap());
    for mesh in indexed.iter().chain(&welded) {
        assert_eq!((mesh.points.len(), mesh.triangles.len()), (8, 12));
        assert!((volume(mesh) - BOX_VOLUME).abs() < 1e-5);
    }
}

#[test]
fn a_binary_stl_may_start_with_solid() {
    let mut bytes = sample_bytes("meshes/binary.stl");
    bytes[..6].copy_from_slice(b"solid ");
    assert_eq!(parse("a.stl", bytes).unwrap().triangles.len(), 12);
}

#[test]
fn a_concave_polygon_covers_its_own_area() {
    let ell = "v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf -6/1 -5/1 -4/1 \\\n -3/1 -2/1 -1/1\n";
    let mesh = parse("ell.obj", ell).unwrap();
    let corners = mesh.triangles.iter().map(|corners| corners.map(|corner| mesh.points[corner as usize]));
    let areas: Vec<f32> = corners.map(|[a, b, c]| (b - a).cross(c - a).z / 2.0).collect();
    assert!(areas.iter().all(|&area| area >= 0.0), "{areas:?}");
    assert_eq!(areas.iter().sum::<f32>(), 3.0);
}

#[test]
fn off_reads_with_comments_and_with_counts_on_its_first_line() {
    for header in ["OFF3 1 0", "# made by hand\nOFF\n\n3 1 0 # counts", "3 1"] {
        let mesh = parse("a.off", format!("{header}\n0 0 0\n# remark\n1 0 0\n0 1 0\n3 0 1 2 255 0 0\n")).unwrap();
        assert_eq!((mesh.points, mesh.triangles), (vec![Vec3::ZERO, Vec3::X, Vec3::Y], vec![[0, 1, 2]]));
    }
}

#[test]
fn ply_keeps_triangle_strips_and_its_camera() {
    let ply = "ply\nformat ascii 1.0\nelement vertex 4\nproperty int x\nproperty int y\nproperty int z\n\
        element tristrips 1\nproperty list int int vertex_indices\n\
        element camera 1\nproperty float view_pz\nend_header\n\
        0 0 0\n1 0 0\n0 1 0\n1 1 0\n5 0 1 2 3 -1\n2.5\n";
    let mesh = parse("a.ply", ply).unwrap();
    assert_eq!(mesh.triangles, [[0, 1, 2], [2, 1, 3]]);
    assert_eq!(mesh.viewpoint_of(0), Some(Vec3::Z * 2.5));
}

#[test]
fn pcd_knows_its_sensor_if_organised_or_moved() {
    let pcd = |size: &str, viewpoint: &str| {
        let header =
            format!("FIELDS h x y z rgb\nCOUNT 2 1 1 1 1\n{size}\nVIEWPOINT {viewpoint} 1 0 0 0\nDATA ascii\n");
        parse("a.pcd", header + "9 9 1 2 3 2.3418052e-38\n9 9 nan nan nan 0\n9 9 4 5 6 4278255360\n9 9 7 8 9 255\n")
            .unwrap()
    };
    let organised = pcd("WIDTH 2\nHEIGHT 2", "0 0 0");
    assert_eq!((organised.grid, organised.viewpoint_of(3)), (Some(Grid { width: 2, height: 2 }), Some(Vec3::ZERO)));
    assert!(organised.points[1].is_nan() && organised.points[2] == Vec3::new(4.0, 5.0, 6.0));
    assert_eq!(organised.colors, [[255, 0, 0], [0, 0, 0], [0, 255, 0], [0, 0, 255]]);
    assert_eq!(pcd("WIDTH 1\nHEIGHT 4", "0 0 0").viewpoint_of(0), None);
    assert_eq!(pcd("POINTS 4", "0 2 0").viewpoint_of(0), Some(Vec3::Y * 2.0));
}

#[test]
fn a_numpy_array_may_be_organised_transposed_or_empty() {
    assert_eq!(read_box("arrays/organised.npy", false, false).grid, Some(Grid { width: 4, height: 2 }));
    assert_eq!(parse("a.npy", sample_bytes("arrays/transposed.npy")).unwrap().points, box_points().repeat(2));
    let empty = npy("{'descr': '<f8', 'fortran_order': False, 'shape': (0, 3), }", &[]);
    assert_eq!(parse("a.npy", empty), Ok(Scan::default()));
}

#[test]
fn any_name_and_any_case_of_extension_will_do() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Tasse & Krug ☕, 100%.v2.PLY");
    std::fs::copy(sample("clouds/binary.ply"), &path).unwrap();
    assert_eq!(read(&path, &ReadOptions::default()).unwrap().points, box_points());
}

#[test]
fn notes_textures_and_hidden_files_are_not_scans() {
    let is_scan = |name: &&str| is_scan_file(Path::new(name));
    assert!(["mug/a.PLY", "b.txt", "c.glb", "notebook.xyz", "license-plate.obj"].iter().all(is_scan));
    assert!(
        ![".DS_Store", "._a.ply", "Thumbs.db", "README.txt", "README.md", "a.mtl", "a.png", "a.jpg"]
            .iter()
            .any(is_scan)
    );
}

#[test]
fn describe_tells_a_cloud_from_a_calibration_of_the_same_extension() {
    let folder = tempfile::tempdir().unwrap();
    let cloud = folder.path().join("cloud.txt");
    std::fs::write(&cloud, "1 2 3\nnan 0 0\n-4 5000000.001 6\n").unwrap();
    let json = serde_json::json!(describe(&cloud, &ReadOptions::default()).unwrap());
    assert_eq!((&json["points"], &json["invalid_points"]), (&2.into(), &1.into()));
    assert_eq!(json["bounds"], serde_json::json!({"min": [-4.0, 2.0, 3.0], "max": [1.0, 5000000.001, 6.0]}));
    for name in ["kitti.txt", "middlebury.txt", "matrix.txt", "opencv.xml"] {
        let description = describe(&sample("cameras").join(name), &ReadOptions::default());
        assert!(matches!(description, Ok(Description::Calibration(_))), "{name}");
    }
}

#[cfg(not(feature = "more-formats"))]
#[test]
fn a_format_left_out_of_the_build_names_the_feature() {
    assert_refused(parse("a.las", sample_bytes("arrays/format2.las")), "more-formats");
}

#[cfg(feature = "more-formats")]
#[test]
fn the_chunks_of_a_laz_file_join_in_order() {
    for name in ["long/line-format1.laz", "long/line-format6.laz"] {
        let line: Vec<Vec3> = (0..100_010).map(|index| Vec3::new(index as f32 / 1000.0, 2.0, 3.0)).collect();
        assert_close(&parse(name, sample_bytes(name)).unwrap().points, &line, 1e-5, name);
    }
}

#[test]
fn labels_come_from_the_named_array_of_an_archive() {
    let path = sample("labels/two-arrays.npz");
    assert_eq!(geons_io::read_labels(&path).unwrap(), [0, -1, 2, 1, 1, -1]);
}

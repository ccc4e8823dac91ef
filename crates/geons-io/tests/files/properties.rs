//! What is written reads back, and no damage to a file makes a parser panic.

use std::fs;

use geons_io::{Calibration, Format, Scan, write_ply};
use glam::{DVec3, Vec3};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::common::*;

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn vector() -> impl Strategy<Value = Vec3> {
    [-100.0..100.0_f32, -100.0..100.0, -100.0..100.0].prop_map(Vec3::from)
}

/// The name and bytes of every sample in these folders.
fn samples(folders: &[&str]) -> Vec<(String, Vec<u8>)> {
    let paths =
        folders.iter().flat_map(|folder| fs::read_dir(sample(folder)).unwrap()).map(|entry| entry.unwrap().path());
    let mut samples: Vec<_> =
        paths.map(|path| (path.file_name().unwrap().display().to_string(), fs::read(path).unwrap())).collect();
    samples.sort();
    samples
}

fn scan_samples() -> Vec<(String, Vec<u8>)> {
    let mut samples = samples(&["clouds", "text", "meshes", "arrays", "images"]);
    samples.retain(|(name, _)| Format::of(name.as_ref()).is_some());
    #[cfg(feature = "more-formats")]
    samples.push(("stations.e57".into(), crate::e57::two_stations()));
    samples
}

/// One of the samples, with up to three short runs of its bytes replaced, and perhaps cut short.
fn damaged(samples: Vec<(String, Vec<u8>)>) -> impl Strategy<Value = (String, Vec<u8>)> {
    let tokens = ["", "0", "-", "\n", " ", "99999999999", "1e999", "nan", "\""].map(|token| token.as_bytes().to_vec());
    let edit =
        (any::<Index>(), 0..5_usize, prop_oneof![select(tokens.to_vec()), vec(any::<u8>(), 1..5)], any::<bool>());
    (select(samples), vec(edit, 0..4), prop::option::weighted(0.2, any::<Index>())).prop_map(
        |((name, mut bytes), edits, cut)| {
            for (place, length, new, keep_length) in edits {
                let start = place.index(bytes.len());
                bytes.splice(start..bytes.len().min(start + if keep_length { new.len() } else { length }), new);
            }
            bytes.truncate(cut.map_or(usize::MAX, |cut| cut.index(bytes.len())));
            (name, bytes)
        },
    )
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_written_ply_reads_back(
        vertices in vec((vector(), vector(), any::<[u8; 3]>(), prop::bool::weighted(0.9)), 1..40),
        corners in vec(any::<[Index; 3]>(), 0..20),
        origin in select(vec![DVec3::ZERO, DVec3::new(5e5, 5e6, 100.0)]),
    ) {
        let scan = Scan {
            origin,
            points: vertices.iter().map(|&(point, .., valid)| if valid { point } else { Vec3::NAN }).collect(),
            normals: vertices.iter().map(|vertex| vertex.1).collect(),
            colors: vertices.iter().map(|vertex| vertex.2).collect(),
            triangles: corners.iter().map(|corners| corners.map(|at| at.index(vertices.len()) as u32)).collect(),
            ..Scan::default()
        };
        let mut bytes = Vec::new();
        write_ply(&mut bytes, &scan, Some(&vec![-1; vertices.len()])).unwrap();
        let copy = parse("a.ply", bytes).unwrap();

        let valid: Vec<_> = vertices.iter().filter(|vertex| vertex.3).collect();
        let shift = copy.origin - origin;
        let points: Vec<Vec3> = copy.points.iter().map(|point| (shift + point.as_dvec3()).as_vec3()).collect();
        assert_close(&points, &valid.iter().map(|vertex| vertex.0).collect::<Vec<_>>(), 1e-4, "points");
        prop_assert!(copy.normals.iter().zip(&copy.colors).eq(valid.iter().map(|vertex| (&vertex.1, &vertex.2))));
        let by_normals = |scan: &Scan| {
            let is_valid = |&at: &u32| scan.points[at as usize].is_finite();
            let whole = scan.triangles.iter().filter(|corners| corners.iter().all(is_valid));
            whole.map(|corners| corners.map(|at| scan.normals[at as usize])).collect::<Vec<_>>()
        };
        prop_assert_eq!(by_normals(&copy), by_normals(&scan));
    }

    #[test]
    fn a_table_reads_back_in_any_dialect(
        points in vec(vector(), 1..20),
        (separator, decimal) in select(vec![(" ", "."), ("\t", "."), (", ", "."), (";", ","), ("\t", ",")]),
        order in Just(vec![0, 1, 2]).prop_shuffle(),
        line_end in select(vec!["\n", "\r\n", "\r", "\n\n"]),
    ) {
        let row = |cell: &dyn Fn(usize) -> String| order.iter().map(|&axis| cell(axis)).collect::<Vec<_>>().join(separator);
        let rows = points.iter().map(|point| row(&|axis| format!("{:.6}", point[axis]).replace('.', decimal)));
        let lines: Vec<String> = [row(&|axis| ["X", "y", "Z"][axis].into())].into_iter().chain(rows).collect();
        assert_close(&parse("a.txt", lines.join(line_end)).unwrap().points, &points, 1e-5, "table");
    }
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn a_damaged_scan_is_consistent_or_refused((name, bytes) in damaged(scan_samples())) {
        match parse(&name, bytes) {
            Ok(scan) => prop_assert!(scan.is_consistent()),
            refused => assert_refused(refused, &name),
        }
    }

    #[test]
    fn a_damaged_camera_file_gives_usable_cameras_or_is_refused((_, bytes) in damaged(samples(&["cameras"]))) {
        match Calibration::parse(&bytes) {
            Ok(found) => prop_assert!(found.cameras.iter().all(|camera| camera.fx > 0.0 && camera.cx.is_finite())),
            refused => assert_refused(refused, ""),
        }
    }
}

//! Units, the origin, and cropping.

use geons_io::{Bounds, ReadOptions, Scan, Unit, describe, read, write_atomically, write_ply};
use glam::{DVec3, Vec3};

use crate::common::*;

const ON_THE_MAP: DVec3 = DVec3::new(500_000.0, 5_000_000.0, 100.0);

fn scene(centre: DVec3, size: f64) -> Vec<DVec3> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..5000).map(|_| centre + size * DVec3::new(random.f64(), random.f64(), random.f64())).collect()
}

#[test]
fn map_coordinates_keep_their_micrometres_despite_strays() {
    let mut points = scene(ON_THE_MAP, 2.0);
    points[..3].copy_from_slice(&[DVec3::ZERO, DVec3::INFINITY, DVec3::NAN]);
    let text: String = points.iter().map(|point| format!("{} {} {}\n", point.x, point.y, point.z)).collect();
    for scan in [Scan::from_doubles(&points), parse("a.xyz", text).unwrap()] {
        assert!(scan.points[1].is_nan() && scan.points[2].is_nan());
        let pairs = scan.points.iter().zip(&points).skip(3);
        assert!(pairs.into_iter().all(|(local, point)| (scan.origin + local.as_dvec3()).abs_diff_eq(*point, 1e-6)));
    }
}

#[test]
fn a_scene_near_zero_keeps_a_zero_origin_at_any_scale() {
    for scale in [0.001, 1.0, 1000.0] {
        let mut points = scene(DVec3::splat(scale * 0.1), scale * 2.0);
        points[0] = DVec3::splat(1e7);
        assert_eq!(Scan::from_doubles(&points).origin, DVec3::ZERO);
    }
}

#[test]
fn floats_on_the_map_have_lost_their_precision_but_can_be_described() {
    let folder = tempfile::tempdir().unwrap();
    let (path, options) = (folder.path().join("scene.ply"), ReadOptions::default());
    let save = |centre, size| {
        let scan = Scan::from_points(scene(centre, size).into_iter().map(DVec3::as_vec3).collect());
        write_atomically(&path, |out| write_ply(out, &scan, None)).unwrap();
    };
    save(ON_THE_MAP, 10.0);
    assert_refused(read(&path, &options), "lost its precision");
    assert_eq!(serde_json::json!(describe(&path, &options).unwrap())["points"], 5000);
    save(DVec3::splat(20_000.0), 300.0);
    assert_eq!(read(&path, &options).unwrap().points.len(), 5000);
}

#[test]
fn the_unit_option_serves_files_that_do_not_say() {
    let options = ReadOptions { unit: Some("IN".parse().unwrap()), ..ReadOptions::default() };
    let in_metres: Vec<Vec3> = box_points().iter().map(|point| point * 0.0254).collect();
    assert_close(&read(&sample("clouds/binary.pcd"), &options).unwrap().points, &in_metres, 1e-7, "inches");
    #[cfg(feature = "more-formats")]
    for name in ["arrays/feet-keys.las", "arrays/feet-wkt.las", "meshes/nodes.glb"] {
        assert_close(&read(&sample(name), &options).unwrap().points, &box_points(), 2e-4, name);
    }
    assert_refused("yd".parse::<Unit>(), "not one of m, cm, mm, in, ft");
}

#[test]
fn a_crop_invalidates_points_in_place_and_drops_their_triangles() {
    let options = ReadOptions { crop: Some("1, -inf, inf, 0,inf,-inf".parse().unwrap()), ..ReadOptions::default() };
    let mesh = read(&sample("meshes/box.obj"), &options).unwrap();
    assert_close(&mesh.points, &[&box_points()[..4], &[Vec3::NAN; 4]].concat(), 0.0, "crop");
    assert_eq!(mesh.triangles.len(), 2);
    assert_refused("0,0,0,1,1".parse::<Bounds>(), "not six numbers");
}

#[test]
fn text_has_lost_its_precision_only_if_its_digits_show_it() {
    let pcd = |rows: &str| parse("a.pcd", format!("FIELDS x y z\nPOINTS 2\nDATA ascii\n{rows}"));
    assert_refused(pcd("500000.03 5000000.5 100\n500001.25 5000002 101"), "lost its precision");
    assert_eq!(pcd("500000.03 5000000.512 100\n500001.25 5000002 101").unwrap().points.len(), 2);
}

#[test]
fn a_point_with_any_coordinate_not_finite_is_all_nan() {
    let values = [1.0, f32::INFINITY, 3.0, 1.0, 2.0, f32::NAN, 1.0, 2.0, 3.0].map(f32::to_le_bytes);
    let scan = parse("a.pcd", [b"FIELDS x y z\nPOINTS 3\nDATA binary\n", values.as_flattened()].concat()).unwrap();
    assert!(scan.points[..2].iter().all(|point| point.is_nan_mask().all()) && scan.points[2].z == 3.0);
}

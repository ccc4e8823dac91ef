//! Exact parts from the command line, in a folder of BOP's layout.

mod folder;

use fastrand::Rng;
use folder::Folder;
use geons::scan::{Scan, write_depth_png};
use geons_sim::{Mesh, Scene, Sensor};
use glam::{Affine3A, Mat3, Vec3};
use serde_json::{Value, json};

const FRAME: &str = "set/test/000007/depth/000003.png --camera set/test/000007/scene_camera.json";
const MESH: &str = "set/models/obj_000005.ply";

/// With a part in millimetres, and one frame of it. The pose is from its metres to the camera's.
fn bop_folder() -> (Folder, Affine3A) {
    let part = Mesh::cuboid(Vec3::new(0.14, 0.03, 0.08)).with(Mesh::frustum(0.02, 0.02, 0.08).at(0.04, 0.0, 0.015));
    let (folder, mut rng) = (Folder::new(), Rng::with_seed(3));
    let capture = Scene::new(vec![part.clone()], &mut rng).view(&Sensor::STRUCTURED_LIGHT, &mut rng);
    folder.save(MESH, &Scan::from(part.stretched(Vec3::splat(1000.0))));
    let mut png = Vec::new();
    write_depth_png(&mut png, &capture.scan, 1000.0).unwrap();
    folder.write("set/test/000007/depth/000003.png", png);
    let (pose, matrix) = (capture.scan_from_scene, [560.0, 0.0, 319.5, 0.0, 560.0, 239.5, 0.0, 0.0, 1.0]);
    folder.write("set/test/000007/scene_camera.json", json!({"3": {"cam_K": matrix, "depth_scale": 1.0}}).to_string());
    let turn = Mat3::from(pose.matrix3).transpose().to_cols_array();
    let truth = json!({"3": [{"obj_id": 5, "cam_R_m2c": turn, "cam_t_m2c": (pose.translation * 1000.0).to_array()}]});
    folder.write("set/test/000007/scene_gt.json", truth.to_string());
    (folder, pose)
}

#[test]
fn a_part_needs_no_training_and_training_gives_the_same() {
    let (folder, pose) = bop_folder();
    let found =
        folder.json(&format!("find {FRAME} --part {MESH} --part-unit mm -o a.png -o a.html -o a.glb --labels a.npy"));
    let [object] = &found["objects"].as_array().unwrap()[..] else { panic!("{found}") };
    assert_eq!((&object["category"], object["alternatives"].is_array()), (&json!("obj_000005"), true));
    let shift = Vec3::from_array([0, 1, 2].map(|row| object["scene_from_example"][row][3].as_f64().unwrap() as f32));
    assert!(shift.abs_diff_eq(pose.translation.into(), 0.002));

    assert!(folder.text("train set/models --exact --unit mm -o m.geons").contains("obj_000005 (exact)"));
    assert_eq!(folder.json(&format!("find {FRAME} -m m.geons")), found);
    assert_eq!(folder.json(&format!("find {FRAME} --unit mm --part {MESH}")), found);
    assert_eq!(
        folder.json(&format!("track {FRAME} --unit mm --part {MESH}"))["scans"][0]["objects"][0]["state"],
        "tracked"
    );
}

#[test]
fn parts_join_the_categories_of_a_model() {
    let (folder, _) = bop_folder();
    folder.save_mesh("examples/ball/1.obj", Mesh::ball(0.05));
    folder.text("train examples --scenes 10 -o balls.geons");
    let both = folder.json(&format!("train {MESH} --exact --unit mm -m balls.geons -o both.geons"));
    assert_eq!([0, 1].map(|index| both["categories"][index]["exact"].clone()), [false, true].map(Value::from));
    let found = folder.json(&format!("find {FRAME} -m both.geons"));
    assert_eq!(found["objects"][0]["category"], "obj_000005");
    assert_eq!(folder.json(&format!("find {FRAME} -m balls.geons --part-unit mm --part {MESH}")), found);
}

#[test]
fn millimetres_with_no_unit_name_the_flag() {
    let (folder, _) = bop_folder();
    folder.assert_fails("train set/models --exact -o m.geons", 1, "(--unit mm)");
    folder.assert_fails(&format!("find {FRAME} --part {MESH}"), 1, "(--part-unit mm)");
}

#[test]
fn poses_are_scored_and_written_as_bop_has_them() {
    let (folder, pose) = bop_folder();
    let scores = folder.json("evaluate set");
    assert_eq!((&scores["f1"], &scores["poses"][0]["is_right"]), (&json!(1.0), &json!(true)));
    assert!(scores["median_error"].as_f64().unwrap() < 0.001);

    folder.text(&format!("find {FRAME} --unit mm --part {MESH} --bop -o out.csv"));
    let table = String::from_utf8(folder.read("out.csv")).unwrap();
    let ["scene_id,im_id,obj_id,score,R,t,time", row] = table.lines().collect::<Vec<_>>()[..] else {
        panic!("{table}")
    };
    let ["7", "3", "5", _, turn, shift, "-1"] = row.split(',').collect::<Vec<_>>()[..] else { panic!("{row}") };
    let [turn, shift] =
        [turn, shift].map(|cell| cell.split(' ').map(|number| number.parse().unwrap()).collect::<Vec<f32>>());
    assert!(Mat3::from_cols_slice(&turn).transpose().abs_diff_eq(pose.matrix3.into(), 0.03));
    assert!(Vec3::from_slice(&shift).abs_diff_eq((pose.translation * 1000.0).into(), 2.0));
    folder.assert_fails(&format!("find table.ply --part-unit mm --part {MESH} --bop -o out.csv"), 1, "000048/depth");

    // Turned half round about its own y axis, the truth no longer matches.
    let flipped = (Mat3::from(pose.matrix3) * Mat3::from_rotation_y(std::f32::consts::PI)).transpose().to_cols_array();
    let truth =
        json!({"3": [{"obj_id": 5, "cam_R_m2c": flipped, "cam_t_m2c": (pose.translation * 1000.0).to_array()}]});
    folder.write("set/test/000007/scene_gt.json", truth.to_string());
    assert_eq!(folder.json("evaluate set")["f1"], 0.0);
}

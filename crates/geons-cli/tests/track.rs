//! `geons track` and `geons fuse`.

mod folder;

use folder::{Folder, table};
use serde_json::json;

#[test]
fn ids_hold_across_a_bad_frame_and_poses_move_the_results() {
    let folder = Folder::new();
    folder.save_frame("a.pcd", &table(1).scan);
    folder.write("broken.pcd", "FIELDS");
    let output = folder.run("track a.pcd broken.pcd table.ply --json -o out.json");
    assert_eq!(output.status.code(), Some(1));
    let report: serde_json::Value = serde_json::from_slice(&folder.read("out.json")).unwrap();
    assert!(report["scans"][1]["error"].as_str().unwrap().contains("broken.pcd"));
    let listed = |frame: usize| {
        let objects = report["scans"][frame]["objects"].as_array().unwrap().iter();
        objects
            .map(|object| json!([object["id"], object["state"], object["category"], object["size"]]))
            .collect::<Vec<_>>()
    };
    assert!(listed(0).len() == 2 && listed(0) == listed(2) && listed(2)[1][1] == "tracked");

    folder.write("poses.json", "\u{feff}[[[1,0,0,10],[0,1,0,0],[0,0,1,0],[0,0,0,1]]]");
    let x = |report: &serde_json::Value| report["scans"][0]["objects"][0]["center"][0].as_f64().unwrap();
    assert!((x(&folder.json("track a.pcd --poses poses.json")) - x(&report) - 10.0).abs() < 1e-4);
    folder.assert_fails("track a.pcd a.pcd --poses poses.json", 1, "1 pose for 2 frames");
    folder.assert_fails("track a.pcd --poses poses.json -o poses.json", 1, "poses.json");
    folder.assert_fails("track a.pcd -o out.ply", 2, ".json");
    folder.save_mesh("assets/drum.obj", geons_sim::Mesh::frustum(1.0, 1.0, 3.0));
    let dressed = folder.json("track a.pcd --assets assets");
    assert!(
        dressed["scans"][0]["objects"]
            .as_array()
            .unwrap()
            .iter()
            .all(|own| (own["category"] == "can") == (own["asset"] == "drum.obj"))
    );
    assert!(folder.text("track a.pcd a.pcd").ends_with("2 objects in 2 frames\n"));
}

#[test]
fn a_capture_s_folder_is_fused_searched_and_tracked_in_its_world() {
    let (folder, capture) = (Folder::new(), table(1));
    let mut depth = Vec::new();
    geons::scan::write_depth_png(&mut depth, &capture.scan, 1000.0).unwrap();
    let pose = capture.scan_from_scene;
    let camera = json!({"cam_K": [560, 0, 319.5, 0, 560, 239.5, 0, 0, 1], "depth_scale": 1.0});
    let mut posed = camera.clone();
    posed["cam_R_w2c"] = json!(pose.matrix3.transpose().to_cols_array());
    posed["cam_t_w2c"] = json!((pose.translation * 1000.0).to_array());
    (0..3).for_each(|frame| folder.write(&format!("scene/depth/00000{frame}.png"), &depth));
    folder.write("scene/scene_camera.json", json!({"0": posed, "1": camera, "2": posed}).to_string());

    assert!(
        folder.text("fuse scene -o fused.ply -o fused.png").ends_with("from 2 frames; left out 1 frame with no pose\n")
    );
    let (found, tracked) = (folder.json("find scene"), folder.json("track scene"));
    assert_eq!((&found, &tracked["unposed_frames"]), (&folder.json("find fused.ply"), &json!(1)));
    for objects in [&found["objects"], &tracked["scans"][1]["objects"]] {
        let can = objects.as_array().unwrap().iter().find(|own| own["category"] == "can").unwrap();
        let center: glam::Vec3 = serde_json::from_value(can["center"].clone()).unwrap();
        assert!(center.distance([0.12, 0.06, 0.0].into()) < 0.01, "{center}");
    }
    assert_eq!(folder.json("info scene"), json!({"kind": "capture", "layout": "bop", "frames": 3, "posed_frames": 2}));
    folder.assert_fails("fuse scene -o scene/depth/000000.png", 1, "also an input");
    folder.assert_fails("fuse scene -o out.json", 2, ".ply");
    folder.assert_fails("fuse scene -o out.ply --spacing 0", 2, "--spacing");
    folder.assert_fails("fuse table.ply -o out.ply", 1, "--poses");
}

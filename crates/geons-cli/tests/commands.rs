//! The program, run as a user runs it.

mod folder;

use std::fs;
use std::path::Path;

use fastrand::Rng;
use folder::{Folder, table};
use geons::scan::{read_labels, write_labels_npy};
use geons_sim::{Capture, HOUSEHOLD};
use serde_json::{Value, json};

const ODD_NAME: &str = if cfg!(windows) { "=Tasse & Krug ☕" } else { "=<b>Tasse & \"Krug\" ☕" };

fn sorted<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    let mut names: Vec<&str> = list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect();
    names.sort_unstable();
    names
}

#[test]
fn shapes_writes_every_format_and_they_agree() {
    let folder = Folder::new();
    let result = folder
        .json("shapes table.ply -o a.ply -o a.PNG -o a.csv -o a.glb -o a.json --labels a.npy --leftover rest.ply");
    let shapes = result["shapes"].as_array().unwrap();
    let can = shapes.iter().find(|shape| shape["kind"] == "cylinder").unwrap();
    assert!(
        (can["radius"].as_f64().unwrap() - 0.04).abs() < 0.002 && can["center"].is_array() && can["height"].is_number()
    );
    assert_eq!(serde_json::from_slice::<Value>(&folder.read("a.json")).unwrap(), result);

    let labels = read_labels(&folder.0.path().join("a.npy")).unwrap();
    assert!(
        (0..)
            .zip(shapes)
            .all(|(index, shape)| shape["points"] == labels.iter().filter(|&&label| label == index).count())
    );
    assert_eq!(
        [&folder.json("info table.ply")["points"], &folder.json("info a.ply")["points"]],
        [&json!(labels.len()); 2]
    );
    assert_eq!(folder.json("info rest.ply")["points"], result["leftover_points"]);
    assert!(
        folder.json("info a.glb")["triangles"].as_u64().unwrap() > 100 && folder.read("a.PNG").starts_with(b"\x89PNG")
    );

    let table = folder.read("a.csv");
    let mut table = csv::Reader::from_reader(&table[..]);
    let column = table.headers().unwrap().iter().position(|name| name == "radius").unwrap();
    let radii: Vec<Option<f64>> = table.records().map(|row| row.unwrap()[column].parse().ok()).collect();
    assert_eq!(radii, shapes.iter().map(|shape| shape["radius"].as_f64()).collect::<Vec<_>>());
    assert!(
        folder.text("shapes table.ply --kinds cylinder").contains("radius")
            && folder.text("shapes table.ply -q").is_empty()
    );
}

#[test]
fn the_output_is_the_same_bytes_on_any_number_of_threads() {
    let folder = Folder::new();
    for command in ["shapes", "find"] {
        let [one, two] = [1, 2].map(|threads| {
            (
                folder.text(&format!("{command} table.ply --json --labels a.npy --threads {threads}")),
                folder.read("a.npy"),
            )
        });
        assert!(one == two && one.0.len() > 500);
    }
}

#[test]
fn a_folder_as_people_keep_it_trains_a_model_and_names_stay_text() {
    let (folder, mut rng) = (Folder::new(), Rng::with_seed(1));
    for number in 0..3 {
        folder.save_mesh(&format!("examples/box/{number}.OBJ"), HOUSEHOLD[3].1(&mut rng));
        folder.save_mesh(&format!("examples/{ODD_NAME}/download {number}/model.obj"), HOUSEHOLD[4].1(&mut rng));
    }
    for litter in [
        ".DS_Store",
        "README.md",
        "box/.DS_Store",
        "box/._0.OBJ",
        "box/Thumbs.db",
        "box/README.txt",
        "box/0.mtl",
        "box/wood.png",
    ] {
        folder.write(&format!("examples/{litter}"), "not a scan");
    }
    folder.write("examples/box/broken.ply", "ply\nformat binary_little_endian 1.0\nelement vertex 9\n");
    folder.assert_fails("train examples -o my.geons", 1, "broken.ply");
    assert!(!folder.0.path().join("my.geons").exists());

    fs::remove_file(folder.0.path().join("examples/box/broken.ply")).unwrap();
    assert!(folder.text("train examples -o my.geons --scenes 60 --pictures seen").contains(ODD_NAME));
    assert!(folder.read("seen/box/0.OBJ.png").starts_with(b"\x89PNG"));
    assert_eq!(sorted(&folder.json("info my.geons")["categories"], "name"), [ODD_NAME, "box"]);
    assert_eq!(
        sorted(&folder.json("find table.ply -m my.geons -o a.csv -o a.glb -o a.png")["objects"], "category"),
        [ODD_NAME, "box"]
    );
    assert!(folder.text("find table.ply -m my.geons").contains(ODD_NAME));
    let table = folder.read("a.csv");
    assert!(csv::Reader::from_reader(&table[..]).records().any(|row| row.unwrap()[2] == format!("'{ODD_NAME}")));
    assert_eq!(folder.json("classify -m my.geons examples/box/1.OBJ")["results"][0]["category"], "box");
    assert_eq!(folder.json("evaluate examples -m my.geons")["confusion"], json!([[3, 0], [0, 3]]));
    let held_out: [[u32; 2]; 2] =
        serde_json::from_value(folder.json("evaluate examples --scenes 20")["confusion"].take()).unwrap();
    assert!(held_out.map(|row| row[0] + row[1]) == [3, 3] && held_out[0][0] + held_out[1][1] >= 5, "{held_out:?}");
}

#[test]
fn scenes_labelled_by_points_or_by_boxes_train_and_score() {
    let folder = Folder::new();
    for seed in 0..4 {
        let Capture { scan, labels, .. } = table(seed);
        folder.save_frame(&format!("scenes/scans/{seed}.pcd"), &scan);
        let box_of = |object: i32| {
            let pixels = (0..labels.len())
                .filter(|&pixel| labels[pixel] == object)
                .map(|pixel| glam::USizeVec2::new(pixel % 640, pixel / 640));
            [pixels.clone().reduce(|a, b| a.min(b)).unwrap() - 4, pixels.reduce(|a, b| a.max(b)).unwrap() + 4]
                .map(|corner| corner.to_array())
                .concat()
        };
        let objects =
            json!({"objects": [{"category": "box", "box": box_of(0)}, {"category": "can", "box": box_of(1)}]});
        folder.write(&format!("scenes/truth/{seed}.json"), objects.to_string());
        if seed < 2 {
            let mut bytes = Vec::new();
            write_labels_npy(&mut bytes, &labels).unwrap();
            folder.write(&format!("scenes/truth/{seed}.npy"), bytes);
        }
    }
    assert_eq!(folder.json("train scenes -o my.geons --scenes 60")["categories"][1]["examples"], 4);
    let scores = folder.json("evaluate scenes -m my.geons");
    assert_eq!([&scores["right"], &scores["reported"], &scores["owed"]], [&json!(8); 3]);

    folder.write("scenes/truth/0.json", r#"{"objects": [{"category": "mug"}, {"category": null}]}"#);
    let scores = folder.json("evaluate scenes -m my.geons");
    assert_eq!([&scores["right"], &scores["reported"], &scores["owed"]], [&json!(6), &json!(7), &json!(7)]);
    folder.write("scenes/truth/0.json", r#"{"objects": []}"#);
    folder.assert_fails("evaluate scenes", 1, "0 objects are listed");
}

#[test]
fn one_bad_scan_among_many_is_reported_and_the_rest_go_on() {
    let folder = Folder::new();
    folder.write("bad.ply", "ply\n");
    let output = folder.run("find bad.ply table.ply --json");
    let scans = &serde_json::from_slice::<Value>(&output.stdout).unwrap()["scans"];
    assert!(output.status.code() == Some(1) && scans[0]["error"].as_str().unwrap().contains("bad.ply"));
    assert_eq!(sorted(&scans[1]["objects"], "category"), ["box", "can"]);
    let pose = &scans[1]["objects"][0];
    assert!(
        (0..3).all(|row| pose["scene_from_object"][row][3] == pose["center"][row])
            && pose["scene_from_object"][3] == json!([0.0, 0.0, 0.0, 1.0])
    );
}

#[test]
fn mistakes_get_a_short_message_and_the_right_code() {
    let folder = Folder::new();
    let (before, mut scan) = (folder.read("table.ply"), table(1).scan);
    scan.points.iter_mut().for_each(|point| *point *= 1000.0);
    folder.save("mm.ply", &scan);
    scan.points.iter_mut().for_each(|point| *point = *point / 1000.0 + glam::Vec3::new(500_000.0, 5_000_000.0, 100.0));
    folder.save("map.ply", &scan);
    for (arguments, code, cause) in [
        ("shapes missing.ply", 1, "missing.ply"),
        ("shapes map.ply", 1, "precision"),
        ("shapes table.ply -o ./table.ply", 1, "input"),
        ("shapes table.ply -o nowhere/a.ply", 1, "nowhere"),
        ("find mm.ply", 1, "--unit mm"),
        ("find table.ply -m table.ply", 1, "not a geons model"),
        ("train . -o my.geons", 1, "no category"),
        ("shapes table.ply -o a.xyz", 2, ".ply"),
        ("find table.ply --categories mug,couch", 2, "--categories: the model has no \"couch\""),
        ("shapes table.ply --kinds cube", 2, "cylinder"),
        ("shapes table.ply --tolerance 0", 2, "above zero"),
        ("shapes table.ply --unit auto", 2, "find"),
        ("find table.ply --up 0,0,0", 2, "not all zero"),
        ("find table.ply mm.ply --labels a.npy", 2, "several"),
    ] {
        folder.assert_fails(arguments, code, cause);
    }
    assert!(folder.read("table.ply") == before && fs::read_dir(Path::new(folder.0.path())).unwrap().count() == 3);
    for unit in ["mm", "auto"] {
        assert_eq!(sorted(&folder.json(&format!("find mm.ply --unit {unit}"))["objects"], "category"), ["box", "can"]);
    }
}

#[test]
fn masks_that_spill_onto_the_table_are_cleaned_and_an_absurd_one_is_named() {
    let folder = Folder::new();
    for seed in 0..4 {
        let Capture { scan, labels, .. } = table(seed);
        folder.save_frame(&format!("scenes/scans/{seed}.pcd"), &scan);
        let grown = |pixel: usize| {
            let around = [0, 5, 10, 5 * 640, 10 * 640].into_iter().flat_map(|by| [pixel + by, pixel.wrapping_sub(by)]);
            around.filter_map(|other| labels.get(other).copied()).find(|&label| label >= 0).unwrap_or(-1)
        };
        let mut masks: Vec<i32> = (0..labels.len()).map(grown).collect();
        if seed == 3 {
            // Only a speck of the can is marked.
            let can: Vec<usize> = (0..labels.len()).filter(|&pixel| labels[pixel] == 1).collect();
            let middle = scan.points[can[can.len() / 3]];
            let far = masks.iter_mut().zip(&scan.points).filter(|(mask, _)| **mask == 1);
            far.for_each(|(mask, point)| *mask = if point.distance(middle) < 0.012 { 1 } else { -1 });
        }
        let mut bytes = Vec::new();
        write_labels_npy(&mut bytes, &masks).unwrap();
        folder.write(&format!("scenes/truth/{seed}.npy"), bytes);
        let objects = json!({"objects": [{"category": "box"}, {"category": "can"}]});
        folder.write(&format!("scenes/truth/{seed}.json"), objects.to_string());
    }
    let output = folder.run("train scenes -o my.geons --scenes 60");
    let notes = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && notes.contains("scans/3.pcd#1 was left out"), "{notes}");
    let found = folder.json("find table.ply -m my.geons");
    assert_eq!(sorted(&found["objects"], "category"), ["box", "can"]);
    let info = folder.json("info my.geons");
    let diagonals = [0, 1].map(|category| info["categories"][category]["diagonal"].as_f64().unwrap());
    assert!((diagonals[0] - 0.198).abs() < 0.025 && (diagonals[1] - 0.165).abs() < 0.025, "{diagonals:?}");
}

#[test]
fn an_explanation_lists_what_was_rejected_and_why() {
    let folder = Folder::new();
    let found = folder.json("find table.ply --explain --min-probability 1");
    let rejected = found["rejected"].as_array().unwrap();
    let is_can = |candidate: &Value| candidate["category"] == "can" && candidate["reason"] == "unlikely";
    assert!(found["objects"] == json!([]) && rejected.iter().any(is_can), "{found}");
    assert!(folder.json("find table.ply --explain")["objects"][0]["runner_up"]["category"].is_string());
    assert!(folder.text("find table.ply --explain").contains("runner-up"));
    assert!(folder.json("find table.ply").get("rejected").is_none());
}

#[test]
fn a_model_learns_more_examples_without_the_folder_of_its_first() {
    let (folder, mut rng) = (Folder::new(), Rng::with_seed(1));
    for number in 0..3 {
        folder.save_mesh(&format!("first/box/{number}.obj"), HOUSEHOLD[3].1(&mut rng));
        folder.save_mesh(&format!("more/can/{number}.obj"), HOUSEHOLD[4].1(&mut rng));
    }
    folder.text("train first -o old.geons --scenes 40");
    fs::remove_dir_all(folder.0.path().join("first")).unwrap();
    folder.text("train more -m old.geons -o new.geons");
    assert_eq!(sorted(&folder.json("find table.ply -m new.geons")["objects"], "category"), ["box", "can"]);
}

//! `place` and `demo`, run as a user runs them.

use std::fs;
use std::path::Path;
use std::process::Command;

use fastrand::Rng;
use geons::scan::{Artwork, Grid, Photo, Scan, write_atomically, write_ply};
use geons_sim::{Mesh, Scene, Sensor};
use glam::{DMat4, DVec3, Vec3};
use serde_json::{Value, json};
use tempfile::TempDir;

/// The JSON of a run that succeeds, or the message of one that is given bad input.
fn run(folder: &Path, arguments: &str) -> Result<Value, String> {
    let mut program = Command::new(env!("CARGO_BIN_EXE_geons"));
    let output = program.current_dir(folder).args(arguments.split(' ')).arg("--json").output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(i32::from(!message.is_empty())), "{message}");
    serde_json::from_slice(&output.stdout).map_err(|_| message)
}

fn drum() -> Mesh {
    Mesh::frustum(40.0, 40.0, 120.0).at(500.0, 0.0, 0.0)
}

/// `table.ply` has two cans in map coordinates, and `assets` a drum and a textured sheet.
fn folder() -> TempDir {
    let (folder, mut rng) = (TempDir::new().unwrap(), Rng::with_seed(1));
    let at = |name: &str| folder.path().join(name);
    fs::create_dir_all(at("assets/can")).unwrap();
    let cans = [-0.1, 0.1].map(|x| Mesh::frustum(0.04, 0.04, 0.12).at(x, 0.0, 0.0));
    let table = Scene::new(cans.into(), &mut rng).view(&Sensor::STRUCTURED_LIGHT, &mut rng).scan;
    let table = Scan { origin: DVec3::new(500_000.0, 5_000_000.0, 100.0), ..table };
    for (name, scan) in [("table.ply", table), ("assets/can/drum.ply", drum().into())] {
        write_atomically(&at(name), |out| write_ply(out, &scan, None)).unwrap();
    }
    let paper = Photo::new(Grid { width: 1, height: 1 }, vec![[9; 3]]).unwrap();
    write_atomically(&at("assets/paper.png"), |out| paper.write_png(out)).unwrap();
    let sheet = "mtllib sheet.mtl\nmtllib lost.mtl\nv 0 0 0\nv 1 0 0\nv 0 0 1\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n";
    for (name, text) in [
        ("sheet.obj", sheet),
        ("sheet.mtl", "newmtl a\nmap_Kd paper.png"),
        ("README.txt", "hello"),
        ("._sheet.obj", ""),
    ] {
        fs::write(at("assets").join(name), text).unwrap();
    }
    folder
}

fn matrix(rows: &Value) -> DMat4 {
    DMat4::from_cols_array_2d(&serde_json::from_value(rows.clone()).unwrap()).transpose()
}

#[test]
fn every_format_agrees_and_is_the_same_bytes_on_any_number_of_threads() {
    let folder = folder();
    let files = ["a.glb", "a.html", "a.png", "a.csv", "a.json", "a.ply"];
    let [(result, one), (_, two)] = [1, 2].map(|threads| {
        let result = run(
            folder.path(),
            &format!("place table.ply --assets assets --threads {threads} -o {}", files.join(" -o ")),
        );
        (result.unwrap(), files.map(|name| fs::read(folder.path().join(name)).unwrap()))
    });
    assert!(one == two && serde_json::from_slice::<Value>(&one[4]).unwrap() == result);
    assert!(result["unplaced"][0]["asset"] == "sheet.obj" && result["notes"][0].as_str().unwrap().contains("lost.mtl"));
    let rows: Vec<_> = csv::Reader::from_reader(&one[3][..]).into_records().map(Result::unwrap).collect();
    assert_eq!(rows.iter().map(|row| &row[1]).collect::<Vec<_>>(), ["can/drum.ply", "can/drum.ply", "sheet.obj"]);

    // The GLB holds the asset's own corners, carried by the two matrices, and they stand upright.
    let glb = Artwork::read(&folder.path().join("a.glb")).unwrap();
    assert_eq!(glb.pieces.len(), 2);
    for (piece, placement) in glb.pieces.iter().zip(result["placements"].as_array().unwrap()) {
        let glb_from_asset = matrix(&result["glb_from_scene"]) * matrix(&placement["scene_from_asset"]);
        for corner in drum().corners {
            let wanted = (glb_from_asset.transform_point3(corner.as_dvec3()) - glb.origin).as_vec3();
            assert!(piece.positions.iter().any(|position| position.distance(wanted) < 1e-5));
        }
        let up = glb_from_asset.as_mat4().transform_vector3(Vec3::Y * 120.0);
        assert!(up.normalize().y > 0.9999 && (0.12..0.145).contains(&up.y), "{up}");
    }
}

#[test]
fn rules_are_followed_and_mistakes_are_named() {
    let folder = folder();
    let with = |rules: &str, more: &str| {
        fs::write(folder.path().join("assets/assets.toml"), rules).unwrap();
        run(folder.path(), &format!("place table.ply --assets assets{more}"))
    };
    let rules = "\u{feff}['*']\r\ncount = 0\r\nunit = 'mm'\r\n['can/drum']\r\ncount = 1\r\n[can]\r\ncount = 2\r\nscale = 'none'\r\n";
    let result = with(rules, "").unwrap();
    assert_eq!([&result["placements"], &result["unplaced"]].map(|list| list.as_array().unwrap().len()), [1, 0]);
    assert!((result["placements"][0]["size"][1].as_f64().unwrap() - 0.12).abs() < 1e-4);

    for (rules, more, cause) in [
        ("[can]\ncuont = 2", "", "assets.toml: line 2: unknown field `cuont`"),
        ("[can]\nup = 'north'", "", "an axis is one of"),
        ("[can]\nup = 'z'\nfront = '-z'", "", "can/drum.ply: up and front"),
        ("[can]\nmin_scale = 2\nmax_scale = 1", "", "above max_scale"),
        ("[can]\nmax_scale = nan", "", "above zero"),
        ("[cans]", "", "names no asset"),
        ("", " -o assets/paper.png", "also an input"),
        ("", " -o assets/can/drum.ply", "also an input"),
        ("", "/lost", "assets/lost"),
        ("", "/../table.ply", "no faces"),
    ] {
        let message = with(rules, more).unwrap_err();
        assert!(message.contains(cause) && message.lines().count() <= 2, "{message}");
    }
}

#[test]
fn the_demo_finds_and_dresses_every_toy() {
    let folder = TempDir::new().unwrap();
    let result = run(folder.path(), "demo -o out/first").unwrap();
    let pair = |placement: &Value| format!("{} {}", placement["category"], placement["asset"]).replace('"', "");
    let mut pairs: Vec<String> = result["placements"].as_array().unwrap().iter().map(pair).collect();
    pairs.sort();
    assert_eq!(pairs, ["column tower", "house chest", "ice cream balloon", "mug potion", "snowman penguin"]);
    assert_eq!(result["objects"].as_array().unwrap().len(), 5);
    assert_eq!(Photo::read(&folder.path().join("out/first/demo.png")).unwrap().size().width, 1920);
    assert!(fs::read_to_string(folder.path().join("out/first/demo.html")).unwrap().contains("penguin"));

    let mut pairs: Vec<String> = result["room"]["placements"].as_array().unwrap().iter().map(pair).collect();
    pairs.sort();
    assert_eq!(
        pairs,
        ["chair chair/throne", "chair chair/throne", "sofa sofa/bench", "table table/trestle", "table table/trestle"]
    );
    assert_eq!(result["room"]["on_surfaces"].as_array().unwrap().len(), 5);
    assert!(Photo::read(&folder.path().join("out/first/room.png")).is_ok());
}

#[test]
fn the_glb_carries_the_real_surfaces_and_boxes_if_it_is_asked_to() {
    let folder = folder();
    let result = run(folder.path(), "place table.ply --assets assets --occluders --colliders -o a.glb").unwrap();
    let (glb, glb_from_scene) =
        (Artwork::read(&folder.path().join("a.glb")).unwrap(), matrix(&result["glb_from_scene"]));
    for (role, list, place) in [("occluder", "surfaces", "/outline/0"), ("collider", "objects", "/center")] {
        let pieces: Vec<_> = glb.pieces.iter().filter(|piece| piece.material.0["name"] == role).collect();
        assert!(!pieces.is_empty() && pieces.len() == result[list].as_array().unwrap().len());
        for (piece, real) in pieces.iter().zip(result[list].as_array().unwrap()) {
            let wanted =
                glb_from_scene.transform_point3(serde_json::from_value(real.pointer(place).unwrap().clone()).unwrap());
            let corners = piece.positions.iter().map(|corner| glb.origin + corner.as_dvec3());
            let middle = corners.clone().sum::<DVec3>() / piece.positions.len() as f64;
            assert!(corners.chain([middle]).any(|own| own.distance(wanted) < 1e-4), "{role}");
        }
    }
}

#[test]
fn a_rigged_asset_is_placed_at_rest_and_each_copy_keeps_its_skin_and_its_animation() {
    let (folder, mesh) = (folder(), drum());
    let floats = |values: &[f32]| values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>();
    let corners: Vec<f32> =
        mesh.triangles.as_flattened().iter().flat_map(|&at| mesh.corners[at as usize].to_array()).collect();
    let count = corners.len() / 3;
    let lists = [
        (floats(&corners), "VEC3", 5126, count),
        (vec![0; 4 * count], "VEC4", 5121, count),
        (floats(&[1.0, 0.0, 0.0, 0.0].repeat(count)), "VEC4", 5126, count),
        (floats(&[0.0, 1.0]), "SCALAR", 5126, 2),
        (floats(&[0.0, 0.0, 0.0, 0.0, 9.0, 0.0]), "VEC3", 5126, 2),
    ];
    let (mut data, mut views, mut accessors) = (Vec::new(), Vec::new(), Vec::new());
    for (bytes, shape, component, count) in lists {
        accessors.push(json!({"bufferView": views.len(), "type": shape, "componentType": component, "count": count}));
        views.push(json!({"buffer": 0, "byteOffset": data.len(), "byteLength": bytes.len()}));
        data.extend(bytes);
    }
    // Its joint is scaled and moved, and its own node, which does not count, is turned on its side.
    let mut gltf = json!({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"name": "hip", "scale": [0.001, 0.001, 0.001], "translation": [0, 2, 0]}, {"mesh": 0, "skin": 0, "rotation": [0.6, 0, 0, 0.8]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}}]}], "skins": [{"joints": [0]}],
        "animations": [{"name": "hop", "samplers": [{"input": 3, "output": 4}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}],
        "accessors": accessors, "bufferViews": views, "buffers": [{"uri": "drum.bin", "byteLength": data.len()}]});
    fs::remove_file(folder.path().join("assets/can/drum.ply")).unwrap();
    fs::write(folder.path().join("assets/can/drum.bin"), data).unwrap();
    let place = |gltf: &Value| {
        fs::write(folder.path().join("assets/can/drum.gltf"), gltf.to_string()).unwrap();
        (
            run(folder.path(), "place table.ply --assets assets -o a.glb").unwrap(),
            Artwork::read(&folder.path().join("a.glb")).unwrap(),
        )
    };
    let (result, glb) = place(&gltf);
    assert_eq!(glb.pieces.len(), 2);
    for (piece, placement) in glb.pieces.iter().zip(result["placements"].as_array().unwrap()) {
        let glb_from_asset = matrix(&result["glb_from_scene"]) * matrix(&placement["scene_from_asset"]);
        assert!(
            (0.95..1.15).contains(&glb_from_asset.y_axis.y)
                && piece.material.0["pbrMetallicRoughness"]["metallicFactor"] == 0
        );
        for corner in &mesh.corners {
            let wanted = glb_from_asset.transform_point3(0.001 * corner.as_dvec3() + 2.0 * DVec3::Y) - glb.origin;
            assert!(piece.positions.iter().any(|position| position.as_dvec3().distance(wanted) < 1e-4));
        }
    }
    let lists = glb.rig.unwrap().lists;
    assert_eq!(["meshes", "skins", "animations"].map(|name| lists[name].len()), [1, 2, 2]);
    for (skin, animation) in lists["skins"].iter().zip(&lists["animations"]) {
        let node = &animation["channels"][0]["target"]["node"];
        assert!(skin["joints"][0] == *node && lists["nodes"][node.as_u64().unwrap() as usize]["name"] == "hip");
    }

    gltf["animations"][0]["samplers"][0]["input"] = 99.into();
    let (result, glb) = place(&gltf);
    assert!(glb.rig.is_none() && glb.pieces.len() == 2 && result["notes"][0].as_str().unwrap().contains("animations"));
}

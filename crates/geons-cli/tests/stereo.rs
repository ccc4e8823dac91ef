//! The commands that take a stereo pair, run as a user runs them.

use std::fs;
use std::process::Command;

use fastrand::Rng;
use geons::scan::{Calibration, Photo, ReadOptions, read, read_labels, write_atomically};
use geons_render::View;
use geons_sim::{Look, Mesh, Scene};
use glam::Vec3;
use serde_json::Value;
use tempfile::TempDir;

const PIXELS: usize = 640 * 480;
const MIDDLEBURY: &str =
    "cam0=[600 0 320; 0 600 240; 0 0 1]\ncam1=[600 0 320; 0 600 240; 0 0 1]\nbaseline=90\nwidth=640\nheight=480";
const INTRINSICS: &str = "M1: [[600, 0, 320], [0, 600, 240], [0, 0, 1]]\nM2: [[600, 0, 320], [0, 600, 240], [0, 0, 1]]";
const EXTRINSICS: &str = "R: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]\nT: [-90, 0, 0]";

/// A folder with a pair that shows a ball of radius 6 cm on a table, 0.7 m straight ahead.
struct Pair(TempDir);

impl Pair {
    fn new() -> Self {
        let (folder, mut rng) = (TempDir::new().unwrap(), Rng::with_seed(0));
        for (name, text) in [("calib.txt", MIDDLEBURY), ("in.yml", INTRINSICS), ("ex.yml", EXTRINSICS)] {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let mut scene = Scene::new(vec![Mesh::ball(0.06)], &mut rng);
        scene.room = Mesh::cuboid(Vec3::new(1.0, 0.02, 0.8)).at(0.0, -0.08, 0.0);
        let (camera, back) =
            (Calibration::parse(MIDDLEBURY.as_bytes()).unwrap().cameras.remove(0), Vec3::new(0.0, 0.6, 0.8));
        for (name, x) in [("left.png", 0.0), ("right.png", 0.09)] {
            let shot = scene.photograph(
                &camera,
                View::aim(back * 0.7 + Vec3::X * x, -back, Vec3::Y),
                &Look::default(),
                &mut rng,
            );
            write_atomically(&folder.path().join(name), |out| shot.photo.write_png(out)).unwrap();
        }
        Self(folder)
    }

    /// The JSON, or else the exit code and the message.
    fn run(&self, line: &str) -> Result<Value, (i32, String)> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_geons"));
        let done = command.args(line.split(' ')).arg("--json").current_dir(&self.0).output().unwrap();
        match done.status.code().unwrap() {
            0 => Ok(serde_json::from_slice(&done.stdout).unwrap()),
            code => Err((code, String::from_utf8(done.stderr).unwrap())),
        }
    }
}

#[test]
fn stereo_writes_the_cloud_the_disparities_and_their_picture() {
    let pair = Pair::new();
    let report =
        pair.run("stereo left.png right.png --camera calib.txt -o c.ply --disparity d.pfm --disparity d.PNG").unwrap();
    let cloud = read(&pair.0.path().join("c.ply"), &ReadOptions::default()).unwrap();
    assert!(report["points"] == cloud.points.len() && cloud.colors.len() == cloud.points.len());
    assert!(cloud.points.iter().any(|point| point.distance(Vec3::Z * 0.64) < 0.001));
    assert_eq!(Photo::read(&pair.0.path().join("d.PNG")).unwrap().pixels().len(), PIXELS);

    let file = fs::read(pair.0.path().join("d.pfm")).unwrap();
    let values = file.strip_prefix(b"Pf\n640 480\n-1\n").unwrap().as_chunks().0;
    let at = |column: usize, row: usize| f32::from_le_bytes(values[(479 - row) * 640 + column]);
    assert!(
        (at(320, 240) - 600.0 * 0.09 / 0.64).abs() < 0.3 && at(320, 400) > at(320, 140) && at(9, 400) == f32::INFINITY
    );

    for camera in ["in.yml ex.yml --unit mm", "600,600,320,240 --baseline 0.09"] {
        let other = pair.run(&format!("stereo left.png right.png --camera {camera}")).unwrap();
        assert_eq!(other["points"], report["points"]);
    }
}

#[test]
fn find_and_shapes_take_a_pair() {
    let pair = Pair::new();
    let found = pair.run("find left.png --right right.png --camera calib.txt --labels l.npy").unwrap();
    assert_eq!(found["objects"][0]["category"], "ball");
    assert_eq!(read_labels(&pair.0.path().join("l.npy")).unwrap()[240 * 640 + 320], 0);

    let shapes = pair.run("shapes left.png --right right.png --camera in.yml --camera ex.yml --unit mm").unwrap();
    let sphere = shapes["shapes"].as_array().unwrap().iter().find(|shape| shape["kind"] == "sphere").unwrap();
    assert!((sphere["radius"].as_f64().unwrap() - 0.06).abs() < 0.002, "{sphere}");
}

#[test]
fn mistakes_get_a_message_and_write_nothing() {
    let pair = Pair::new();
    for (line, code, words) in [
        ("stereo right.png left.png --camera calib.txt -o c.ply", 1, "right.png: left and right are swapped"),
        ("stereo left.png right.png --camera in.yml ex.yml -o c.ply", 1, "in.yml: the calibration gives a baseline"),
        ("stereo left.png right.png --camera in.yml -o c.ply", 1, "the file with R and T"),
        ("stereo left.png gone.png --camera calib.txt -o c.ply", 1, "gone.png: "),
        ("stereo left.png calib.txt --camera calib.txt -o c.ply", 1, "calib.txt: the photo is neither"),
        ("stereo left.png right.png --camera calib.txt --disparity right.png", 1, "also an input"),
        ("stereo left.png right.png --camera calib.txt --disparity c.ply", 2, "must end in .pfm or .png"),
        ("find left.png --right right.png -o c.ply", 1, "needs its calibration"),
        ("find left.png --right right.png --camera calib.txt -o right.png", 1, "also an input"),
        ("find left.png --right right.png --camera in.yml ex.yml", 1, "as a camera. (--camera)"),
        ("find left.png --camera calib.txt", 1, "not metric depth"),
        ("find left.png --camera in.yml --camera ex.yml", 1, "--right"),
        ("find left.png --camera calib.txt --nearest 1", 2, "--right"),
        ("info left.png --right right.png --camera calib.txt", 2, "takes no stereo pair"),
    ] {
        let (exit, message) = pair.run(line).unwrap_err();
        assert!(exit == code && message.contains(words), "{line}: {exit}, {message}");
    }
    assert_eq!(fs::read_dir(&pair.0).unwrap().count(), 5);
}

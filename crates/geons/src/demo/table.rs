//! The demo's real scene: plain toys on a wooden table, seen by a depth camera that also takes a photo.

use fastrand::Rng;
use geons_io::{Mesh, Scan};
use geons_render::{Exhibit, Item, Prop, photograph};
use geons_sim::{Scene, Sensor, TOYS};
use geons_surface::View;
use glam::{Affine3A, Quat, Vec2, Vec3};

const SENSOR: Sensor = Sensor {
    width: 960,
    height: 680,
    focal: 1080.0,
    step: 0.0012,
    baseline: 0.0,
    grazing: 0.1,
    ..Sensor::STRUCTURED_LIGHT
};
/// Picks the toys that stand on the table.
const TOYS_SEED: u64 = 77;
/// Each toy's x and z in metres, and its heading in degrees.
const PLACES: [[f32; 3]; 5] =
    [[-0.11, -0.15, 25.0], [-0.175, 0.07, -32.0], [0.0, 0.06, 0.0], [0.17, 0.095, -20.0], [0.125, -0.13, -118.0]];
/// sRGB.
const PLASTER: [u8; 3] = [226, 222, 214];
const WALL: [u8; 3] = [150, 178, 192];
const WOODS: [[u8; 3]; 4] = [[222, 184, 138], [214, 173, 126], [226, 191, 148], [209, 168, 122]];
const JOINTS: [u8; 3] = [150, 112, 78];
const PLANK: f32 = 0.085;
/// Where the table meets the wall, along z.
const BACK: f32 = -0.36;

/// In the camera's frame, with the photo's colours.
pub(super) fn scan(rng: &mut Rng) -> Scan {
    let mut toy_rng = Rng::with_seed(TOYS_SEED);
    let toys = TOYS.iter().zip(PLACES).map(|((_, make), [x, z, heading])| {
        make(&mut toy_rng).turned(Quat::from_rotation_y(heading.to_radians())).at(x, 0.0, z)
    });
    let toys: Vec<Mesh> = toys.collect();
    let top = Mesh::cuboid(Vec3::new(1.6, 0.02, 0.8)).at(0.0, -0.02, BACK + 0.4);
    let wall = Mesh::cuboid(Vec3::new(1.8, 0.6, 0.02)).at(0.0, 0.0, BACK - 0.01);
    let eye = Vec3::new(0.0, 0.4, 0.62);
    let camera_from_table = View::aim(eye, Vec3::new(0.0, 0.075, -0.01) - eye, Vec3::Y);

    // A scene picks its own camera, so the table is carried in front of that.
    let mut scene = Scene::new(Vec::new(), rng);
    let scene_from_table = scene.view(&SENSOR, &mut rng.clone()).scan_from_scene.inverse() * camera_from_table;
    scene.objects = toys.iter().map(|toy| toy.clone().transformed(scene_from_table)).collect();
    scene.room = top.clone().with(wall.clone()).transformed(scene_from_table);
    let scan = scene.view(&SENSOR, rng).scan;

    let Sensor { width, height, focal, .. } = SENSOR;
    let principal = Vec2::new(width as f32 - 1.0, height as f32 - 1.0) / 2.0;
    let view = View { camera_from_scene: camera_from_table, focal, principal, width, height };
    Scan { colors: photograph(view, &painted(toys, top, wall)), ..scan }
}

fn painted(toys: Vec<Mesh>, top: Mesh, wall: Mesh) -> Exhibit {
    let boxes = toys.iter().map(Mesh::bounds).map(|(low, high)| Item {
        scan_from_box: Some(Affine3A::from_scale_rotation_translation(high - low, Quat::IDENTITY, low.midpoint(high))),
        ..Item::default()
    });
    let items = boxes.collect();
    let planks = (0..9).map(|row| {
        let plank = Mesh::cuboid(Vec3::new(1.6, 0.0002, PLANK - 0.0012));
        (plank.at(0.0, 0.0, BACK + PLANK * (row as f32 + 0.5)), WOODS[row % WOODS.len()])
    });
    let things = toys.into_iter().map(|toy| (toy, PLASTER)).chain([(top, JOINTS), (wall, WALL)]).chain(planks);
    let props = things.map(|(mesh, color)| Prop::plain(String::new(), (mesh.corners, mesh.triangles), color, None));
    Exhibit { items, props: props.collect(), up: Some(Vec3::Y), ..Exhibit::default() }
}

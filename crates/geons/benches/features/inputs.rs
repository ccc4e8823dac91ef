//! The benchmark's inputs, all simulated.

use std::io::{self, Write};
use std::path::Path;

use fastrand::Rng;
use geons::Control;
use geons::output::write_json;
use geons::papers::{Paper, SimulateOptions, simulate};
use geons::scan::{Camera, Grid, Scan, Station, write_atomically, write_depth_png, write_ply};
use geons_render::View;
use geons_sim::{Draw, HOUSEHOLD, Look, Mesh, Sensor, TOYS, distractor};
use glam::{Affine3A, Quat, Vec3};
use serde_json::json;

use crate::Outcome;
use crate::scenes::table;

/// How much there is of each input.
pub struct Size {
    /// Of the depth image and the stereo pair.
    width: usize,
    room_points: usize,
    categories: usize,
    examples_each: usize,
    frames: usize,
    /// Assets, and labelled scenes.
    things: usize,
    photos: usize,
}

#[rustfmt::skip]
pub const SIZES: [(&str, Size); 3] = [
    ("small", Size { width: 256, room_points: 100_000, categories: 2, examples_each: 5, frames: 3, things: 2, photos: 4 }),
    ("usual", Size { width: 640, room_points: 1_000_000, categories: 5, examples_each: 40, frames: 30, things: 20, photos: 10 }),
    ("large", Size { width: 2024, room_points: 10_000_000, categories: 50, examples_each: 40, frames: 300, things: 200, photos: 100 }),
];

/// Writes them into the current folder.
pub fn write(size: &Size) -> Outcome {
    let rng = &mut Rng::with_seed(2027);
    let mut scene = table(6, rng);
    scene.room = Mesh::cuboid(Vec3::new(1.2, 0.02, 1.2)).at(0.0, -0.02, 0.0);
    let looking = |degrees: f32| {
        let eye = Quat::from_rotation_y(degrees.to_radians()) * Vec3::new(0.0, 0.6, 0.7);
        View::aim(eye, -eye, Vec3::Y)
    };

    let (sensor, vga) = (sensor(size.width), sensor(640));
    let frames = (0..size.frames).map(|index| (format!("frames/{index:03}.png"), vga, 0.3 * index as f32));
    for (path, sensor, degrees) in frames.chain([("frame.png".into(), sensor, 0.0)]) {
        save(path, |out| write_depth_png(out, &scene.seen_by(looking(degrees), &sensor, rng).scan, 1000.0))?;
    }
    for (path, sensor) in [("camera.json", sensor), ("vga.json", vga)] {
        let Camera { fx, fy, cx, cy, .. } = camera(&sensor);
        save(path, |out| write_json(out, &json!({"fx": fx, "fy": fy, "cx": cx, "cy": cy})))?;
    }

    let right = Affine3A::from_translation(Vec3::NEG_X * 0.1) * looking(0.0);
    let photos = (0..size.photos).map(|index| {
        (format!("photos/{index:03}.png"), vga, looking(index as f32 * (360.0 / size.photos as f32).min(10.0)))
    });
    for (path, sensor, pose) in
        photos.chain([("left.png".into(), sensor, looking(0.0)), ("right.png".into(), sensor, right)])
    {
        save(path, |out| scene.photograph(&camera(&sensor), pose, &Look::default(), rng).photo.write_png(out))?;
    }

    let examples = (0..size.categories * size.examples_each)
        .map(|index| (format!("examples/{}/{index}.ply", index % size.categories), index % size.categories));
    for (path, kind) in examples.chain((0..size.things).map(|index| (format!("assets/{index}.ply"), index))) {
        save(path, |out| write_ply(out, &object(kind, rng).into(), None))?;
    }
    save("room.ply", |out| write_ply(out, &hall(size.room_points, rng), None))?;
    let options = SimulateOptions { count: Some(size.things), ..Default::default() };
    simulate(Paper::Matching, "scenes".as_ref(), &options, &Control::default())?;
    Ok(())
}

fn save(path: impl AsRef<Path>, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome {
    path.as_ref().parent().map(std::fs::create_dir_all).transpose()?;
    Ok(write_atomically(path.as_ref(), write)?)
}

fn sensor(width: usize) -> Sensor {
    Sensor { width, height: width * 3 / 4, focal: 0.875 * width as f32, ..Sensor::STRUCTURED_LIGHT }
}

fn camera(&Sensor { width, height, focal, .. }: &Sensor) -> Camera {
    let [cx, cy] = [width, height].map(|side| (side as f64 - 1.0) / 2.0);
    Camera { size: Some(Grid { width, height }), fx: focal.into(), fy: focal.into(), cx, cy, ..Camera::default() }
}

/// Past the procedural kinds, a kind is one distractor, stretched a little.
fn object(kind: usize, rng: &mut Rng) -> Mesh {
    match HOUSEHOLD.iter().chain(&TOYS).nth(kind) {
        Some((_, make)) => make(rng),
        None => {
            let stretch = Vec3::from_array([0; 3].map(|_| rng.scale_between(0.9, 1.1)));
            distractor(&mut Rng::with_seed(kind as u64)).transformed(Affine3A::from_scale(stretch))
        }
    }
}

/// Tables of six objects in rows, each scanned from one station.
fn hall(points: usize, rng: &mut Rng) -> Scan {
    let (mut hall, sensor) = (Scan::default(), sensor(if points < 500_000 { 400 } else { 640 }));
    while hall.points.len() < points {
        let (capture, index) = (table(6, rng).view(&sensor, rng), hall.stations.len());
        let place = Vec3::new((index % 7) as f32, 0.0, (index / 7) as f32) * 5.0;
        let hall_from_scan = Affine3A::from_translation(place) * capture.scan_from_scene.inverse();
        hall.stations.push(Station { first_point: hall.points.len(), viewpoint: hall_from_scan.translation.into() });
        let valid = capture.scan.points.iter().filter(|point| point.is_finite());
        hall.points.extend(valid.map(|&point| hall_from_scan.transform_point3(point)));
    }
    hall.points.truncate(points);
    hall
}

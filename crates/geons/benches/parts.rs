//! Times exact parts in simulated 640 × 480 frames: `cargo bench -p geons --bench parts`.

use std::time::Instant;

use fastrand::Rng;
use geons::{Control, Examples, FindOptions, TrainOptions};
use geons_sim::{Body, MACHINED, Mesh, Scene, Sensor, arrange};
use geons_surface::statistics::quantile;
use glam::Affine3A;

/// Frames, each of six parts on a table. The first of them is in every model.
const FRAMES: usize = 20;

fn main() -> geons::Result<()> {
    let (mut rng, control) = (Rng::with_seed(5000), Control::default());
    let meshes: Vec<Mesh> = (0..200).map(|index| MACHINED[(index + 1) % MACHINED.len()].1(&mut rng)).collect();
    let frame = |_| {
        let bodies: Vec<Body> =
            meshes[..6].iter().map(|mesh| Body { mesh, resting_from_mesh: Affine3A::IDENTITY }).collect();
        let placed = meshes
            .iter()
            .zip(arrange(&bodies, 0.5, &mut rng))
            .filter_map(|(mesh, pose)| Some(mesh.clone().transformed(pose?)));
        Scene::new(placed.collect(), &mut rng).view(&Sensor::STRUCTURED_LIGHT, &mut rng).scan
    };
    let frames: Vec<_> = (0..FRAMES).map(frame).collect();

    for count in [1, 6, 20, 200] {
        let (mut examples, start) = (Examples::default(), Instant::now());
        for (index, mesh) in meshes[..count].iter().enumerate() {
            examples.add_exact(&index.to_string(), &index.to_string(), &mesh.clone().into())?;
        }
        let model = geons::train(&examples, &TrainOptions::default(), &control)?;
        let (preparing, mut times, mut found) = (start.elapsed().as_secs_f32() * 1e3 / count as f32, Vec::new(), 0);
        for scan in &frames {
            let start = Instant::now();
            found += model.find(scan, &FindOptions::default(), &control)?.objects.len();
            times.push(start.elapsed().as_secs_f32() * 1e3);
        }
        let [median, slow] = [0.5, 0.9].map(|share| quantile(&mut times, share).unwrap_or(f32::NAN));
        println!(
            "{count} parts, prepared in {preparing:.0} ms each: median {median:.1} ms, ninth decile {slow:.1} ms; {:.1} found in a frame",
            found as f32 / FRAMES as f32
        );
    }
    Ok(())
}

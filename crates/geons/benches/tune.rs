//! Times tuning `paper-recognition` on 500 graphs of the five toys, with 50 genomes and 20 generations:
//! `cargo bench -p geons --bench tune`.

use std::time::Instant;

use geons::learn::LabelledGraph;
use geons::{Control, Method, TrainOptions, TuneOptions};
use geons_sim::{Scene, Sensor, TOYS};
use glam::Vec3;

fn main() -> geons::Result<()> {
    let (method, control, mut rng) = (Method::PaperRecognition, Control::default(), fastrand::Rng::with_seed(1));
    let mut samples = Vec::new();
    // A fifth is kept from the search.
    for origin in 0..625 {
        let toy = TOYS[origin % TOYS.len()].1(&mut rng);
        let mut capture = Scene::new(vec![toy], &mut rng).fused(3, &Sensor::random(&mut rng), &mut rng);
        let off_it = capture.scan.points.iter_mut().zip(capture.labels).filter(|(_, label)| *label < 0);
        off_it.for_each(|(point, _)| *point = Vec3::NAN);
        let graph = method.describe(&capture.scan, Some(0.06), 0, &control)?.graph;
        samples.push(LabelledGraph { graph, category: Some(origin % TOYS.len()), origin, weight: 1.0 });
    }
    let (options, start) =
        (TrainOptions { method, tune: Some(TuneOptions::default()), ..Default::default() }, Instant::now());
    let tuning = geons::tune(&samples, &options, &control)?;
    println!("{:.1} s: {tuning:?}", start.elapsed().as_secs_f32());
    Ok(())
}

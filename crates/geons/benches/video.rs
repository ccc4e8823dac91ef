//! Times tracking and fusing on real frames: `cargo bench -p geons --bench video -- FOLDER [MODEL]`.
//!
//! FOLDER is a capture, or holds depth images beside a `camera.json`. A short one is played to and fro. Its frames come
//! as fast as they are taken in, and then as a camera of 30 frames a second gives them.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use geons::scan::{CameraSource, ReadOptions, Scan, Sequence, visible_entries};
use geons::{Control, Fusion, Model, State};
use geons_surface::statistics::quantile;
use glam::DMat4;

// As in the program and the Python module.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const FEWEST_FRAMES: usize = 200;

fn sequence(folder: &Path) -> geons::Result<Sequence> {
    let (camera, poses) = (folder.join("camera.json"), folder.join("poses.json"));
    if !camera.exists() {
        return Ok(Sequence::open(&[folder], None, &ReadOptions::default())?);
    }
    let mut frames = visible_entries(folder)?;
    frames.retain(|path| path.extension().is_some_and(|own| own == "png"));
    let options = ReadOptions { camera: Some(CameraSource::File(camera)), ..ReadOptions::default() };
    Ok(Sequence::open(&frames, Some(poses.as_path()).filter(|path| path.exists()), &options)?)
}

/// Of all but the first, in milliseconds.
fn summary(times: &mut [f32]) -> String {
    let [median, most, slowest] = [0.5, 0.99, 1.0].map(|share| quantile(&mut times[1..], share).unwrap_or(f32::NAN));
    format!("first {:.1} ms, median {median:.2}, 99 % under {most:.1}, slowest {slowest:.1}", times[0])
}

fn main() -> geons::Result<()> {
    let paths: Vec<PathBuf> = std::env::args().skip(1).filter(|own| own != "--bench").map(Into::into).collect();
    let sequence = sequence(paths.first().ok_or_else(|| geons::Error::BadSetting("give a folder of frames".into()))?)?;
    let model = paths.get(1).map_or_else(Model::built_in, |path| Model::load(path, &Control::default()))?;
    let frames = sequence.frames.iter().map(|file| Ok((sequence.read(file)?, file.world_from_camera.map(DMat4::from))));
    let frames: Vec<(Scan, Option<DMat4>)> = frames.collect::<geons::Result<_>>()?;
    let video = frames.iter().chain(frames.iter().rev()).cycle().take(frames.len().max(FEWEST_FRAMES));

    for (pace, interval) in [("at once", Duration::ZERO), ("at 30 a second", Duration::from_secs(1) / 30)] {
        let (mut tracker, mut times, mut tracked, mut ids) = (model.tracker(), Vec::new(), 0, 0);
        for (frame, pose) in video.clone() {
            let start = Instant::now();
            let objects = tracker.update_at(frame, *pose)?;
            times.push(start.elapsed().as_secs_f32() * 1e3);
            tracked += objects.iter().filter(|own| own.state == State::Tracked).count();
            ids = objects.last().map_or(ids, |last| ids.max(last.id + 1));
            std::thread::sleep(interval.saturating_sub(start.elapsed()));
        }
        let each = tracked as f32 / times.len() as f32;
        println!("tracking {pace}: {}; {each:.1} objects a frame, {ids} ids", summary(&mut times));
    }
    if sequence.is_posed() {
        let (mut fusion, mut times) = (Fusion::default(), Vec::new());
        for (frame, pose) in frames.iter().filter_map(|(frame, pose)| Some((frame, (*pose)?))) {
            let start = Instant::now();
            fusion.add(frame, pose)?;
            times.push(start.elapsed().as_secs_f32() * 1e3);
        }
        let start = Instant::now();
        let points = fusion.scan().points.len();
        println!("fusing: {}; then {:.0?} for a scan of {points} points", summary(&mut times), start.elapsed());
    }
    Ok(())
}

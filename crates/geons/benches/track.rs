//! Times and scores tracking at 848 × 480 with six objects: `cargo bench -p geons --bench track [-- SEED FRAMES]`.
//! Past 300 frames the sequence repeats, and the memory is watched.

#[path = "../tests/film/mod.rs"]
mod film;

use std::time::Instant;

use film::{FRAMES, Film, Score, WIDE};
use geons::{Control, FindOptions, Model};
use geons_surface::statistics::quantile;
use glam::{Affine3A, Mat4};

/// On Linux.
fn resident_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap_or("unknown").trim().into()
}

fn main() -> geons::Result<()> {
    let numbers: Vec<usize> = std::env::args().filter_map(|argument| argument.parse().ok()).collect();
    let mut film = Film::new(numbers.first().map_or(2, |&seed| seed as u64));
    let (own, built_in) = (film.model(), Model::built_in()?);
    let mut runs =
        [("own model", &own, false), ("own model, posed camera", &own, true), ("built-in model", &built_in, false)]
            .map(|(name, model, is_posed)| (name, model.tracker(), is_posed, Score::default(), Vec::new()));
    let (mut finds, mut captures) = (Vec::new(), Vec::new());
    for frame in 0..FRAMES {
        let capture = film.frame(frame, &WIDE);
        for (_, tracker, is_posed, score, times) in &mut runs {
            let scene_from_camera = capture.scan_from_scene.inverse();
            let given = is_posed.then(|| Mat4::from(scene_from_camera).as_dmat4());
            let undone = if *is_posed { Affine3A::IDENTITY } else { scene_from_camera };
            let start = Instant::now();
            let results = tracker.update_at(&capture.scan, given)?;
            times.push(start.elapsed().as_secs_f32() * 1e3);
            score.add(film.poses(frame), &capture, &results, undone);
        }
        if frame % 20 == 0 {
            let start = Instant::now();
            own.find(&capture.scan, &FindOptions::default(), &Control::default())?;
            finds.push(start.elapsed().as_secs_f32() * 1e3);
        }
        captures.extend((numbers.len() > 1).then_some(capture.scan));
    }
    println!("a full find: median {:.1} ms", quantile(&mut finds, 0.5).unwrap_or(f32::NAN));
    for (name, _, _, score, times) in &mut runs {
        let (first, [median, slowest]) =
            (times[0], [0.5, 1.0].map(|share| quantile(&mut times[1..], share).unwrap_or(f32::NAN)));
        println!("{name}: first frame {first:.1} ms, median {median:.1} ms, slowest {slowest:.1} ms\n  {score}");
    }
    for (frame, scan) in captures.iter().cycle().take(numbers.get(1).copied().unwrap_or(0)).enumerate() {
        let objects = runs[0].1.update(scan)?.len();
        if frame % 1000 == 999 {
            println!("{} more frames: {} in memory, {objects} objects", frame + 1, resident_memory());
        }
    }
    Ok(())
}

//! Reads a scan, and prints how many points it has and how many seconds that took: `time_read FILE [CAMERA]`.

use std::path::PathBuf;
use std::time::Instant;

use geons_io::{CameraSource, ReadOptions, read};

fn main() -> Result<(), String> {
    let mut paths = std::env::args_os().skip(1).map(PathBuf::from);
    let file = paths.next().ok_or("usage: time_read FILE [CAMERA]")?;
    let options = ReadOptions { camera: paths.next().map(CameraSource::File), ..ReadOptions::default() };
    let start = Instant::now();
    let scan = read(&file, &options).map_err(|error| error.to_string())?;
    println!("{} {}", scan.points.len(), start.elapsed().as_secs_f64());
    Ok(())
}

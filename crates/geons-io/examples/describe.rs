//! Prints what a scan or a camera file holds, as JSON: `describe FILE [CAMERA]`.

use std::path::PathBuf;
use std::process::ExitCode;

use geons_io::{CameraSource, ReadOptions, describe};

fn main() -> ExitCode {
    let mut paths = std::env::args_os().skip(1).map(PathBuf::from);
    let Some(file) = paths.next() else {
        eprintln!("usage: describe FILE [CAMERA]");
        return ExitCode::from(2);
    };
    let options = ReadOptions { camera: paths.next().map(CameraSource::File), ..ReadOptions::default() };
    match describe(&file, &options) {
        Ok(description) => println!("{}", serde_json::json!(description)),
        Err(error) => {
            eprintln!("{error}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

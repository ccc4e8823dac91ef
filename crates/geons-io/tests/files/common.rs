//! The samples, and what they hold.

use std::path::{Path, PathBuf};

use geons_io::{CameraSource, Error, ReadOptions, Scan, read_bytes};
use glam::Vec3;

pub fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples").join(name)
}

pub fn sample_bytes(name: &str) -> Vec<u8> {
    std::fs::read(sample(name)).unwrap()
}

/// Every mix of two values on each axis; the last axis changes fastest.
fn corners<T: Copy>(low: [T; 3], high: [T; 3]) -> Vec<[T; 3]> {
    (0..8).map(|corner| [0, 1, 2].map(|axis| if corner & (4 >> axis) == 0 { low[axis] } else { high[axis] })).collect()
}

pub fn box_points() -> Vec<Vec3> {
    corners([0.5, -2.25, 3.0], [1.5, 0.25, 3.125]).into_iter().map(Vec3::from).collect()
}

pub fn box_normals() -> Vec<Vec3> {
    corners([-0.48, -0.6, -0.64], [0.48, 0.6, 0.64]).into_iter().map(Vec3::from).collect()
}

pub fn box_colors() -> Vec<[u8; 3]> {
    corners([10, 20, 30], [250, 200, 150])
}

pub const BOX_VOLUME: f32 = 2.5 * 0.125;

/// Positive if the triangles close it and face outwards.
pub fn volume(mesh: &Scan) -> f32 {
    let corners = mesh.triangles.iter().map(|corners| corners.map(|corner| mesh.points[corner as usize]));
    corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

/// The 16 × 12 depth samples as `cameras/simple.json` sees them. The first pixel has no reading.
pub fn ramp_points() -> Vec<Vec3> {
    let point = |column: f32, row: f32| {
        Vec3::new((column - 7.5) / 20.0, (row - 5.25) / 21.0, 1.0) * (1.0 + 0.01 * column + 0.1 * row)
    };
    (0..192_u8)
        .map(|pixel| if pixel == 0 { Vec3::NAN } else { point((pixel % 16).into(), (pixel / 16).into()) })
        .collect()
}

pub fn with_camera(name: &str) -> ReadOptions {
    ReadOptions { camera: Some(CameraSource::File(sample("cameras").join(name))), ..ReadOptions::default() }
}

pub fn parse(name: &str, bytes: impl AsRef<[u8]>) -> Result<Scan, Error> {
    read_bytes(bytes.as_ref(), Path::new(name), &with_camera("simple.json"))
}

pub fn npy(header: &str, data: &[u8]) -> Vec<u8> {
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

#[track_caller]
pub fn assert_close(found: &[Vec3], expected: &[Vec3], tolerance: f32, case: &str) {
    assert_eq!(found.len(), expected.len(), "{case}");
    for (found, expected) in found.iter().zip(expected) {
        let agree = if expected.is_nan() { found.is_nan() } else { found.abs_diff_eq(*expected, tolerance) };
        assert!(agree, "{case}: {found}, not {expected}");
    }
}

#[track_caller]
pub fn assert_refused<T>(outcome: Result<T, Error>, words: &str) {
    let Err(error) = outcome else { panic!("accepted, where an error should say: {words}") };
    let message = error.to_string();
    assert!(message.contains(words) && message.lines().count() <= 2, "`{message}` should say `{words}`");
}

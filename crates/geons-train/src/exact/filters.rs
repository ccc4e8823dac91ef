//! What a camera's driver does to a depth image.

use fastrand::Rng;
use geons_io::{Grid, Scan};
use geons_sim::Draw;
use glam::Vec3;

/// Many drop the pixels beside a jump in depth, and some smooth the image so much that a flat part melts into its table.
/// `smeared` is the share that do the second.
pub(super) fn filtered(mut scan: Scan, smeared: f32, rng: &mut Rng) -> Scan {
    let Some(grid) = scan.grid else { return scan };
    if rng.chance(0.45) {
        drop_rims(&mut scan.points, grid, rng);
    }
    if rng.chance(smeared) {
        smear(&mut scan.points, grid, rng);
    }
    scan
}

/// On both sides of a jump, in a band of ragged width.
fn drop_rims(points: &mut [Vec3], grid: Grid, rng: &mut Rng) {
    let (jump, widest) = (rng.scale_between(0.01, 0.06), rng.between(1.0, 8.0));
    let depths: Vec<f32> = points.iter().map(|point| point.z).collect();
    let blocks: Vec<f32> = (0..1024).map(|_| rng.f32()).collect();
    for (index, point) in points.iter_mut().enumerate() {
        let (x, y) = grid.pixel(index);
        let reach = (widest * blocks[(y / 6 * 83 + x / 6) % blocks.len()] + 0.5) as usize;
        let around = [reach, reach * grid.width].into_iter().flat_map(|step| [index + step, index.wrapping_sub(step)]);
        if around.filter_map(|other| depths.get(other)).any(|other| (other - point.z).abs() > jump * point.z) {
            *point = Vec3::NAN;
        }
    }
}

/// About a Gaussian of 2 to 8 pixels that stops at large jumps, and then perhaps whole millimetres.
fn smear(points: &mut [Vec3], grid: Grid, rng: &mut Rng) {
    let (width, jump, is_rounded) = (rng.scale_between(2.0, 8.0), rng.between(0.03, 0.1), rng.bool());
    let mut depths: Vec<f32> = points.iter().map(|point| point.z).collect();
    for step in [0.9, 0.65, 0.4, 0.2]
        .map(|share| (share * width).round().max(1.0) as usize)
        .into_iter()
        .flat_map(|own| [own, own * grid.width])
    {
        let mean = |(index, &own): (usize, &f32)| {
            let near = |other: usize| {
                depths.get(other).copied().filter(|other| (other - own).abs() < jump * own).unwrap_or(own)
            };
            (own + near(index + step) + near(index.wrapping_sub(step))) / 3.0
        };
        depths = depths.iter().enumerate().map(mean).collect();
    }
    for (point, depth) in points.iter_mut().zip(depths) {
        *point *= if is_rounded { (1000.0 * depth).round() / 1000.0 } else { depth } / point.z;
    }
}

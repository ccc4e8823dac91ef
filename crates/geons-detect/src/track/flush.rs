//! Whether what agrees with a body is only a piece of a table. An object that has been taken away would else sink until
//! one face lay in the table, with the rest hidden below.

use std::f32::consts::TAU;

use geons_surface::PixelMap;
use geons_surface::statistics::{Moments, spread};
use glam::{Vec2, Vec3};

const HOURS: usize = 12;

/// Whether nearly all of `seen` lies in a plane that goes on round it, `radius` away.
pub(super) fn is_flush(frame: &PixelMap, seen: &[Vec3], radius: f32, tolerance: f32) -> bool {
    let some = spread(seen, 64);
    let moments = Moments::of(some.clone().copied());
    let (middle, [_, first, second]) = (moments.mean(), moments.axes_about_mean().vectors);
    let ring: [Option<Vec3>; HOURS] = std::array::from_fn(|hour| {
        let way = Vec2::from_angle(TAU * hour as f32 / HOURS as f32) * radius;
        Some(frame.seen_towards(middle + first * way.x + second * way.y)? - middle)
    });
    // The ring gives the plane's tilt, which a small face is too noisy for. Some of it may be hidden, or off the table.
    let mut normals =
        (0..HOURS).filter_map(|hour| ring[hour]?.cross(ring[(hour + HOURS / 4) % HOURS]?).try_normalize());
    normals.any(|normal| {
        let normal = normal * normal.dot(frame.eye - middle).signum();
        let heights = ring.iter().flatten().map(|offset| normal.dot(*offset) / tolerance);
        let (on_it, past_it) =
            (heights.clone().filter(|own| own.abs() < 1.0).count(), heights.filter(|&own| own < -1.0).count());
        let flat = || some.clone().filter(|&&point| normal.dot(point - middle).abs() < tolerance).count();
        on_it >= 5 && 2 * on_it > 3 * past_it && 5 * flat() > 4 * some.len()
    })
}

//! The oriented points of a frame that vote, about one cell apart.

use std::f32::consts::TAU;

use geons_shapes::OrientedPoint;
use geons_surface::statistics::{quantile, spread};
use glam::{IVec3, Vec2, Vec3, Vec3A};
use rustc_hash::FxHashMap;

use super::Frame;
use super::range_image::LocalPlane;

/// A cell must be this many pixels wide, and this many deviations of the noise, for normals to mean anything.
const FEWEST_PIXELS: f32 = 2.3;
const FEWEST_DEVIATIONS: f32 = 1.5;
/// Reference points lie this many cells apart, and at least this share of the image's width.
const REFERENCE_CELLS: f32 = 2.5;
const REFERENCE_SHARE: f32 = 0.027;

/// What is left of a frame without its backdrop.
pub(crate) struct Samples {
    /// On its surfaces, and on their outlines with the normal across the line of sight. They are sorted by y.
    pub points: Vec<OrientedPoint>,
    /// Those whose pairs are counted.
    pub references: Vec<OrientedPoint>,
}

impl Samples {
    /// For parts up to this `diameter`, among the pixels that `is_open` accepts.
    pub fn new(frame: &Frame, cell: f32, diameter: f32, is_open: impl Fn((usize, usize)) -> bool) -> Self {
        let (image, mut points) = (&frame.image, Vec::new());
        let mut references = FxHashMap::<(IVec3, i32), (f32, OrientedPoint)>::default();
        for at in one_pixel_in_each_cell(frame, cell, diameter, is_open) {
            let pixels = cell / image.pixel_width(image.depth_at(at));
            let Some(plane) = image.plane_about(at, (0.27 * pixels).round().max(1.0), cell, 9.0) else { continue };
            let LocalPlane { position, normal, deviation } = plane;
            points.push(OrientedPoint { position, normal });
            points.extend(outline_beside(frame, at, &plane, cell));

            let in_image = REFERENCE_SHARE * image.pixel_width(position.z) * image.width as f32;
            let level = (2.0 * (in_image / (REFERENCE_CELLS * cell)).log2()).round().max(0.0);
            let place = (position / (REFERENCE_CELLS * cell * (0.5 * level).exp2())).floor().as_ivec3();
            // The flattest has the best normal.
            let own = (deviation, OrientedPoint { position, normal });
            references
                .entry((place, level as i32))
                .and_modify(|best| *best = if own.0 < best.0 { own } else { *best })
                .or_insert(own);
        }
        let mut references: Vec<OrientedPoint> = references.into_values().map(|own| own.1).collect();
        for list in [&mut points, &mut references] {
            list.sort_by(|a, b| a.position.y.total_cmp(&b.position.y).then(a.position.x.total_cmp(&b.position.x)));
        }
        Self { points, references }
    }
}

/// For each cube that holds some of the foreground, the pixel nearest to its middle.
fn one_pixel_in_each_cell(
    frame: &Frame,
    cell: f32,
    diameter: f32,
    is_open: impl Fn((usize, usize)) -> bool,
) -> Vec<Vec2> {
    let Frame { image, backdrop } = frame;
    let mut depths: Vec<f32> = spread(&image.depths, 1021).copied().filter(|depth| depth.is_finite()).collect();
    let usual_pixel = image.pixel_width(quantile(&mut depths, 0.4).unwrap_or(0.0));
    let stride = ((0.45 * cell / usual_pixel) as usize).clamp(2, 16);
    let (mut cells, mut chosen) = (FxHashMap::default(), Vec::<(f32, Vec2)>::new());
    for pixel in (0..image.height).step_by(stride).flat_map(|y| (0..image.width).step_by(stride).map(move |x| (x, y))) {
        let (at, depth) = (Vec2::new(pixel.0 as f32, pixel.1 as f32), image.depths[pixel.1 * image.width + pixel.0]);
        let is_resolved =
            FEWEST_PIXELS * image.pixel_width(depth) < cell && FEWEST_DEVIATIONS * backdrop.noise(depth) < cell;
        let point = image.unproject(at, depth);
        if is_resolved && is_open(pixel) && !backdrop.holds(pixel, point, diameter) {
            let place = (point / cell).floor();
            let own = ((point / cell - place - 0.5).length_squared(), at);
            match *cells.entry(place.as_ivec3()).or_insert(chosen.len()) {
                new if new == chosen.len() => chosen.push(own),
                old if own.0 < chosen[old].0 => chosen[old] = own,
                _ => {}
            }
        }
    }
    chosen.into_iter().map(|own| own.1).collect()
}

/// A point of the outline, if the surface ends beside this piece of it with something farther behind. The side of a
/// flat part that is seen from above lies there, with about this normal.
fn outline_beside(frame: &Frame, at: Vec2, plane: &LocalPlane, cell: f32) -> Option<OrientedPoint> {
    let (image, position, normal) = (&frame.image, Vec3A::from(plane.position), Vec3A::from(plane.normal));
    let (pixels, drop) = (cell / image.pixel_width(position.z), 0.4 * cell + 2.0 * frame.backdrop.noise(position.z));
    let falls = |way: &Vec2| {
        let seen = [0.7, 1.4].map(|cells| image.point_at(at + *way * cells * pixels));
        seen.iter().find(|point| point.z.is_finite()).is_some_and(|&point| normal.dot(position - point) > drop)
    };
    let ways = (0..8).map(|eighth| Vec2::from_angle(TAU * eighth as f32 / 8.0));
    let outward = ways.filter(falls).sum::<Vec2>();
    let across =
        (outward.length() > 1.5).then(|| outward.extend(0.0).reject_from(plane.position).normalize_or(Vec3::X))?;
    Some(OrientedPoint { position: plane.position + 0.35 * cell * across, normal: across })
}

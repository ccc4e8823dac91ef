//! A scan as depth maps, which is how exact parts are searched for.

use geons_exact::RangeImage;
use geons_scan::{Frustum, Mesh, Scan};
use geons_surface::statistics::spread;
use geons_surface::{Canvas, Extent, Surface, View};
use glam::{IVec3, Vec2, Vec3};
use rayon::prelude::*;

use super::viewpoint::viewpoint;

/// The most pixels along a side of a depth map that is drawn.
const WIDEST: f32 = 1400.0;
/// A pixel is this many times as wide as the points lie apart, so that few pixels are empty.
const SPACINGS: f32 = 1.25;
/// But the smallest part has no more than this many across it.
const MOST_ACROSS: f32 = 110.0;
/// A scan with no viewpoint is cut into cubes of this many of the largest part's diameters, and a margin.
const CUBE: f32 = 6.0;
/// Each cube is seen from so many of its radii away.
const DISTANCE: f32 = 3.0;

/// A scan's depth maps, and the parts that are wanted in them.
#[derive(Clone, Debug)]
pub(crate) struct ExactScene {
    pub views: Views,
    /// Indices into the model's.
    pub wanted: Vec<usize>,
}

/// The depth maps of one scan. Those that have to be drawn are drawn when they are asked for.
#[derive(Clone, Debug)]
pub(crate) enum Views {
    /// The sensor's own.
    Image(RangeImage),
    /// Pieces of the scan, each with its cameras.
    Drawn {
        pieces: Vec<(Mesh, Vec<View>)>,
        /// Whether the cameras stand all round, where no sensor stood.
        are_virtual: bool,
    },
}

impl Views {
    /// For parts whose diameters lie between these two.
    pub fn of(scan: &Scan, [smallest, largest]: [f32; 2]) -> Self {
        if let Some(image) = RangeImage::of_grid(scan) {
            return Self::Image(image);
        }
        let valid = |points: &[Vec3]| points.iter().copied().filter(|point| point.is_finite()).collect::<Vec<_>>();
        let (pixel, mut pieces) = (smallest / MOST_ACROSS, Vec::new());
        if scan.views.len() > 1 && scan.triangles.is_empty() {
            pieces =
                scan.views.par_iter().filter_map(|view| from_station(faced_by(view, scan), view.viewpoint)).collect();
        } else if !scan.stations.is_empty() && scan.triangles.is_empty() {
            let ends = scan.stations.iter().skip(1).map(|next| next.first_point).chain([scan.points.len()]);
            for (station, end) in scan.stations.iter().zip(ends) {
                pieces.extend(from_station(
                    valid(scan.points.get(station.first_point..end).unwrap_or_default()),
                    station.viewpoint,
                ));
            }
        } else if !scan.triangles.is_empty() {
            let mesh = Mesh { corners: scan.points.clone(), triangles: scan.triangles.clone() };
            return Self::Drawn { pieces: from_all_round(&mesh, pixel, largest), are_virtual: true };
        } else if let Some(eye) = viewpoint(scan, &mut Surface::new(scan, pixel)) {
            pieces.extend(from_station(valid(&scan.points), eye));
        } else {
            let pixel = Extent::of(&scan.points).map_or(pixel, |extent| pixel.max(SPACINGS * extent.spacing));
            let cloud = Mesh { corners: valid(&scan.points), triangles: Vec::new() };
            return Self::Drawn { pieces: from_all_round(&cloud, pixel, largest), are_virtual: true };
        }
        Self::Drawn { pieces, are_virtual: false }
    }

    pub fn count(&self) -> usize {
        match self {
            Self::Image(_) => 1,
            Self::Drawn { pieces, .. } => pieces.iter().map(|piece| piece.1.len()).sum(),
        }
    }

    pub fn image(&self, index: usize) -> Option<RangeImage> {
        let (piece, view) = match self {
            Self::Image(image) => return Some(image.clone()),
            Self::Drawn { pieces, .. } => {
                pieces.iter().flat_map(|(piece, views)| views.iter().map(move |&view| (piece, view))).nth(index)?
            }
        };
        if piece.triangles.is_empty() {
            return Some(RangeImage::of_points(&piece.corners, view));
        }
        let mut canvas = Canvas::new(view);
        canvas.mesh(&piece.corners, &piece.triangles, 0);
        Some(RangeImage::of_canvas(canvas))
    }
}

/// The points of a fused scan that lie in one of its views, and face that.
fn faced_by(view: &Frustum, scan: &Scan) -> Vec<Vec3> {
    let is_faced = |&(index, &point): &(usize, &Vec3)| {
        let place = view.rotation.inverse() * (point - view.viewpoint);
        place.truncate().abs().cmplt(view.half_sides * place.z).all()
            && scan.normals.get(index).is_none_or(|normal| normal.dot(view.viewpoint - point) > 0.0)
    };
    scan.points.iter().enumerate().filter(is_faced).map(|own| *own.1).collect()
}

/// What a sensor at `eye` saw: in one view if that can take it all in, or else in six that overlap.
pub(crate) fn from_station(points: Vec<Vec3>, eye: Vec3) -> Option<(Mesh, Vec<View>)> {
    let rays: Vec<Vec3> = points.iter().map(|&point| (point - eye).normalize_or(Vec3::NAN)).collect();
    let focal = (SPACINGS * Extent::of(&rays)?.spacing).recip();
    let one = View::round(eye, spread(&points, 4099).copied(), |sides| focal.min(WIDEST / sides.max_element()));
    let side = (2.6 * focal).min(WIDEST);
    let face = |way: Vec3| square_view(eye, way, side / 2.6, side);
    let views = one
        .map_or_else(|| Vec3::AXES.into_iter().flat_map(|axis| [face(axis), face(-axis)]).collect(), |view| vec![view]);
    Some((Mesh { corners: points, triangles: Vec::new() }, views))
}

/// Overlapping cubes of a mesh or a cloud, each seen from its six sides and its eight corners.
fn from_all_round(scan: &Mesh, pixel: f32, largest: f32) -> Vec<(Mesh, Vec<View>)> {
    let (low, high) = scan.bounds();
    let counts = ((high - low) / (CUBE * largest)).round().clamp(Vec3::ONE, Vec3::splat(1e6));
    let side = ((high - low) / counts).max(Vec3::splat(pixel));
    let mut cubes = std::collections::BTreeMap::<[i32; 3], Mesh>::new();
    let cubes_at = |place: Vec3| {
        let [from, to] = [-0.6, 0.6]
            .map(|margin| ((place + margin * largest - low) / side).min(counts - 1.0).max(Vec3::ZERO).as_ivec3());
        (from.x..=to.x).flat_map(move |x| (from.y..=to.y).flat_map(move |y| (from.z..=to.z).map(move |z| [x, y, z])))
    };
    if scan.triangles.is_empty() {
        scan.corners
            .iter()
            .for_each(|&point| cubes_at(point).for_each(|cube| cubes.entry(cube).or_default().corners.push(point)));
    } else {
        let Mesh { corners, triangles } = scan.clone().subdivided(largest.max(low.distance(high) / 1000.0));
        for own in triangles
            .iter()
            .map(|triangle| triangle.map(|corner| corners[corner as usize]))
            .filter(|own| own.iter().all(|corner| corner.is_finite()))
        {
            for cube in cubes_at(own.iter().sum::<Vec3>() / 3.0) {
                let piece = cubes.entry(cube).or_default();
                piece.triangles.push([0, 1, 2].map(|corner| piece.corners.len() as u32 + corner));
                piece.corners.extend(own);
            }
        }
    }
    let ways = (0..27)
        .map(|index| IVec3::new(index % 3, index / 3 % 3, index / 9) - 1)
        .filter(|way| way.abs().element_sum() % 2 == 1);
    let with_views = |piece: Mesh| {
        let (low, high) = piece.bounds();
        let (middle, radius) = (low.midpoint(high), (low.distance(high) / 2.0).max(largest));
        let pixel = pixel.max(2.2 * radius / WIDEST);
        // A little off the axes, along which a designed scene's faces would be seen edge on.
        let view = |way: IVec3| {
            let back = (way.as_vec3().normalize() + Vec3::new(0.11, 0.17, 0.07)).normalize();
            square_view(middle + back * DISTANCE * radius, -back, DISTANCE * radius / pixel, 2.2 * radius / pixel)
        };
        (piece, ways.clone().map(view).collect())
    };
    cubes
        .into_values()
        .filter(|piece| piece.corners.len() >= if piece.triangles.is_empty() { 100 } else { 12 })
        .map(with_views)
        .collect()
}

fn square_view(eye: Vec3, forward: Vec3, focal: f32, side: f32) -> View {
    let (camera_from_scene, pixels) = (View::aim(eye, forward, Vec3::Y), side as usize + 2);
    View { camera_from_scene, focal, principal: Vec2::splat(side / 2.0), width: pixels, height: pixels }
}

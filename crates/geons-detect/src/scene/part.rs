use geons_scan::Scan;
use geons_shapes::{Kind, OrientedPoint, Primitive};
use geons_surface::statistics::{Moments, median, spread};
use geons_surface::{Sample, Surface};
use glam::Vec3;

use super::border::Rim;

/// Points kept of each part.
const POINTS: usize = 128;
/// Normals whose second scatter is below this, as a sine, are those of a flat part.
const FLAT: f32 = 0.22;

/// A node of the graph: one segment, measured in ways that do not hang on the kind of its primitive.
#[derive(Clone, Debug)]
pub struct Part {
    /// `None` for a lump that no primitive fits.
    pub primitive: Option<Primitive>,
    /// Evenly spread over its area.
    pub points: Vec<OrientedPoint>,
    /// In square metres.
    pub area: f32,
    /// The mean of its points.
    pub center: Vec3,
    /// How far its points reach from `center`.
    pub radius: f32,
    /// Its length, width and thickness, as of an evenly filled box.
    pub extents: [f32; 3],
    /// Along its length.
    pub lengthwise: Vec3,
    /// Shorter than 1 if it is curved.
    pub mean_normal: Vec3,
    /// The mean normal if it is flat, or else the axis that its normals avoid.
    pub direction: Vec3,
    /// The RMS of the normals along their two lesser axes, the least first.
    pub scatter: [f32; 2],
    /// The angle that the normals turn through, the greater first: positive if convex.
    pub bends: [f32; 2],
    /// The edges that no other part touches.
    pub rim: Rim,
    /// The noise and the spacing of its samples, over those that are usual in the scan.
    pub blur: [f32; 2],
    /// The deviation of its samples about their surface.
    pub noise: f32,
    /// The distance between its samples.
    pub spacing: f32,
    /// Indices into the surface's samples.
    pub samples: Vec<u32>,
}

impl Part {
    pub(crate) fn new(surface: &Surface, samples: &[u32], primitive: Option<Primitive>) -> Self {
        let (points, area) = even_points(surface, samples, POINTS);
        let count = points.len();
        let typical = |measure: fn(&Sample) -> f32| {
            median(spread(samples, 16).map(|&sample| measure(&surface.samples[sample as usize]))).unwrap_or(0.0)
        };
        let positions = Moments::of(points.iter().map(|point| point.position));
        let normals = Moments::of(points.iter().map(|point| point.normal));
        let (center, axes, turns) = (positions.mean(), positions.axes_about_mean(), normals.axes_about_zero());
        let extents =
            [2, 1, 0].map(|axis| (12.0 * axes.values[axis] + 0.5 * area / count as f32 * f32::from(axis > 0)).sqrt());
        // The slope of the normal along each long axis is the curvature there.
        let mut bends = [2, 1].map(|axis| {
            let along = axes.vectors[axis];
            let covariance = points.iter().map(|point| point.normal.dot(along) * (point.position - center).dot(along));
            12.0 * covariance.sum::<f32>() / points.len() as f32 / extents[2 - axis]
        });
        bends.sort_by(|a, b| b.total_cmp(a));
        let scatter = [turns.values[0].sqrt(), turns.values[1].sqrt()];
        let main = turns.vectors[2] * turns.vectors[2].dot(normals.mean()).signum();
        Self {
            primitive,
            area,
            center,
            radius: points.iter().map(|point| point.position.distance(center)).fold(0.0, f32::max),
            extents,
            lengthwise: axes.vectors[2],
            mean_normal: normals.mean(),
            direction: if scatter[1] < FLAT { main } else { turns.vectors[0] },
            scatter,
            bends,
            rim: Rim::default(),
            blur: [1.0; 2],
            noise: typical(|sample| sample.noise),
            spacing: typical(Sample::spacing),
            samples: samples.to_vec(),
            points,
        }
    }

    /// Of its primitive.
    pub fn kind(&self) -> Option<Kind> {
        self.primitive.as_ref().map(Primitive::kind)
    }

    /// Whether its normals nearly agree, whatever its primitive.
    pub fn is_flat(&self) -> bool {
        self.scatter[1] < FLAT
    }
}

/// At most about `count` of the `samples`, evenly spread over their area; and that area.
pub(crate) fn even_points(surface: &Surface, samples: &[u32], count: usize) -> (Vec<OrientedPoint>, f32) {
    let samples = samples.iter().map(|&sample| &surface.samples[sample as usize]);
    let area: f32 = samples.clone().map(|sample| sample.area()).sum();
    let (density, mut points, mut owed) = (samples.len().min(count) as f32 / area, Vec::new(), 0.5);
    for sample in samples {
        owed += sample.area() * density;
        if owed >= 1.0 || points.is_empty() {
            owed -= 1.0;
            points.push(OrientedPoint::from(sample));
        }
    }
    (points, area)
}

/// At most about `count` points, evenly spread over the area of `parts`.
pub(crate) fn spread_over<'a>(parts: impl Iterator<Item = &'a Part> + Clone, count: usize) -> Vec<OrientedPoint> {
    // No denser than the largest part can give, or the small ones would count too much.
    let (area, largest) =
        parts.clone().fold((0.0, 0.0f32), |(area, largest), part| (area + part.area, largest.max(part.area)));
    let density = (count as f32 / area).min(POINTS as f32 / largest);
    let mut owed = 0.5;
    let points = parts.flat_map(|part| {
        owed += part.area * density;
        let taken = owed as usize;
        owed -= taken as f32;
        spread(&part.points, taken).copied()
    });
    points.collect()
}

/// About `count` points, evenly spread over a mesh.
pub fn oriented_points(mesh: &Scan, count: usize) -> Vec<OrientedPoint> {
    let cloud = geons_surface::points_on_mesh(mesh, count);
    cloud.points.iter().zip(&cloud.normals).map(|(&position, &normal)| OrientedPoint { position, normal }).collect()
}

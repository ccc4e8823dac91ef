use std::ops::Range;

use fearless_simd::{Level, dispatch};
use geons_scan::Scan;
use glam::{DVec3, Vec3};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Extent;
use crate::coarsen::coarsen;
use crate::lanes::{LANES, Packet};
use crate::local_fit::fit_around;
use crate::mesh_points::{area_of_mesh, points_on_mesh, points_spaced};
use crate::morton::{self, CHUNK};
use crate::statistics::{median, quantile, spread};
use crate::voxels::Voxels;

/// Neighbours kept for each sample, itself included.
pub const NEIGHBOURS: usize = 16;
/// Successive samples that share one estimate of the noise.
const NOISE_REGION: usize = 64;
/// Noise is taken as at least this share of the reach, so that exact data still has a tolerance.
const LEAST_ROUGHNESS: f32 = 0.012;
/// More roughness than this is a crease or strays, not noise: it would have been coarsened away.
const MOST_ROUGHNESS: f32 = 0.2;
/// The fewest points that stand for a mesh.
const MESH_POINTS: usize = 60_000;

/// The most, where the caller's scale asks for more, unless it has more vertices.
const MOST_MESH_POINTS: usize = 4_000_000;
/// To save time, a large cloud may get voxels this many times as wide as the caller's scale asks for.
const COARSEST: f32 = 1.5;

/// A small piece of surface: the mean of the points in one voxel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    /// Measured from [`Surface::origin`].
    pub position: Vec3,
    /// Of unit length. It points out of the solid if the surface [is oriented](Surface::oriented).
    pub normal: Vec3,
    /// The standard deviation of samples about the true surface in this region.
    pub noise: f32,
    /// The distance to the farthest neighbour.
    pub reach: f32,
    /// The neighbours' RMS distance from a smooth surface, over `reach`: 0.1 and more at creases and among strays.
    pub roughness: f32,
}

impl Sample {
    /// The area that it stands for.
    pub fn area(&self) -> f32 {
        self.spacing().powi(2)
    }

    /// The usual distance between samples here.
    pub fn spacing(&self) -> f32 {
        self.reach * (std::f32::consts::PI / NEIGHBOURS as f32).sqrt()
    }
}

/// A scan made ready to search: thinned to samples, which are sorted so that near ones lie near in the list.
#[derive(Clone, Debug, Default)]
pub struct Surface {
    /// The scan's origin.
    pub origin: DVec3,
    /// In Z-order.
    pub samples: Vec<Sample>,
    /// Each sample's nearest samples, nearest first, so starting with itself.
    pub neighbours: Vec<[u32; NEIGHBOURS]>,
    /// The scan's valid points, sample by sample. For a mesh, points spread over its triangles.
    pub points: Vec<Vec3>,
    /// Whether a viewpoint or the file's normals gave the samples' normals their signs.
    pub oriented: bool,
    starts: Vec<u32>,
    input: Input,
}

/// How labels get back to the caller's points.
#[derive(Clone, Debug, Default)]
struct Input {
    count: usize,
    /// For a cloud, the input index of each of `points`. For a mesh, the point nearest to each vertex.
    links: Vec<u32>,
    is_mesh: bool,
    /// The input index at which each station's points begin.
    stations: Vec<usize>,
}

impl Surface {
    /// Thins `scan` as far as its size and noise call for, and to voxels of `min_voxel` metres at least.
    pub fn new(scan: &Scan, min_voxel: f32) -> Self {
        if scan.triangles.is_empty() {
            return Self::of_cloud(scan, |extent| extent.finest_voxel().max(min_voxel), coarsen);
        }
        Self::new(&points_on_mesh(scan, MESH_POINTS.max(2 * scan.points.len())), min_voxel).labelling_vertices_of(scan)
    }

    /// Thins `scan` to voxels of about `voxel` metres wherever it has detail, however large or sparse the rest of it
    /// is.
    pub fn at_scale(scan: &Scan, voxel: f32) -> Self {
        if scan.triangles.is_empty() {
            return Self::of_cloud(scan, |extent| extent.finest_voxel().max(voxel).min(COARSEST * voxel), coarsen);
        }
        let most = MOST_MESH_POINTS.max(2 * scan.points.len());
        let spacing = (0.6 * voxel).min((area_of_mesh(scan) / MESH_POINTS as f32).sqrt());
        Self::at_scale(&points_spaced(scan, spacing, most), voxel).labelling_vertices_of(scan)
    }

    /// Thins `scan` to voxels of `voxel` metres everywhere, plain or rough.
    pub fn even(scan: &Scan, voxel: f32) -> Self {
        if scan.triangles.is_empty() {
            return Self::of_cloud(scan, |_| voxel, |voxels| voxels);
        }
        Self::even(&points_spaced(scan, 0.75 * voxel, MOST_MESH_POINTS), voxel).labelling_vertices_of(scan)
    }

    fn of_cloud(scan: &Scan, voxel_for: impl Fn(&Extent) -> f32, coarsen: fn(Voxels) -> Voxels) -> Self {
        let stations = scan.stations.iter().map(|station| station.first_point).collect();
        let mut input = Input { count: scan.points.len(), stations, ..Input::default() };
        let Some(extent) = Extent::of(&scan.points) else {
            return Self { origin: scan.origin, input, ..Self::default() };
        };
        let voxel = voxel_for(&extent);
        // The median often lies on the floor, which must not fall between two layers of voxels at any size.
        let mut sorted = morton::sort(&scan.points, extent.center + voxel * (64.0 / 3.0 + 0.5), voxel);
        input.links = std::mem::take(&mut sorted.order);
        let points: Vec<Vec3> = input.links.par_iter().with_min_len(CHUNK).map(|&i| scan.points[i as usize]).collect();
        let voxels = coarsen(Voxels::new(&points, sorted));

        let (mut samples, neighbours) = fit_samples(&voxels);
        estimate_noise(&mut samples, &neighbours, &voxels.weights);
        if !scan.stations.is_empty() || !scan.normals.is_empty() || !scan.noise.is_empty() {
            samples.par_iter_mut().with_min_len(CHUNK / 4).zip(&voxels.starts).for_each(|(sample, &start)| {
                let point = input.links[start as usize] as usize;
                orient(sample, scan, point);
                sample.noise = sample.noise.max(expected_noise(sample, scan, point).unwrap_or(0.0));
            });
        }
        let has_signs = !scan.normals.is_empty() && (!scan.views.is_empty() || signs_agree(&samples, &neighbours));
        let oriented = !scan.stations.is_empty() || has_signs;
        Self { origin: scan.origin, samples, neighbours, points, oriented, starts: voxels.starts, input }
    }

    /// Of a surface that was made from points on `mesh`.
    fn labelling_vertices_of(mut self, mesh: &Scan) -> Self {
        let tree = crate::PointTree::new(&self.points);
        let nearest = mesh.points.par_chunks(CHUNK).flat_map_iter(|vertices| {
            let nearest = vertices.iter().zip(tree.nearest(vertices));
            nearest.map(|(vertex, [point])| if vertex.is_finite() { point } else { u32::MAX })
        });
        self.input = Input { count: mesh.points.len(), links: nearest.collect(), is_mesh: true, stations: Vec::new() };
        self
    }

    /// Which of [`Self::points`] a sample is the mean of.
    #[inline]
    pub fn points_of(&self, sample: usize) -> Range<usize> {
        self.starts[sample] as usize..self.starts[sample + 1] as usize
    }

    /// Which station saw one of [`Self::points`]; `None` unless the scan has several.
    pub fn station_of(&self, point: usize) -> Option<usize> {
        let Input { stations, links, .. } = &self.input;
        (stations.len() > 1).then(|| stations.partition_point(|&first| first <= links[point] as usize))
    }

    /// The input index of one of a sample's points; meaningless for a mesh.
    pub fn source_of(&self, sample: usize) -> usize {
        self.input.links.get(self.starts[sample] as usize).map_or(0, |&point| point as usize)
    }

    /// Turns one label for each of [`Self::points`] into one for each input point or vertex; −1 for invalid ones.
    pub fn labels_in_input_order(&self, labels: impl Fn(usize) -> i32) -> Vec<i32> {
        let mut ordered = vec![-1; self.input.count];
        for (index, &link) in self.input.links.iter().enumerate() {
            if !self.input.is_mesh {
                ordered[link as usize] = labels(index);
            } else if link != u32::MAX {
                ordered[index] = labels(link as usize);
            }
        }
        ordered
    }

    /// The same from one label for each sample, which all of its points take.
    pub fn labels_of_samples(&self, label: impl Fn(usize) -> i32) -> Vec<i32> {
        let labels =
            (0..self.samples.len()).flat_map(|sample| std::iter::repeat_n(label(sample), self.points_of(sample).len()));
        let labels: Vec<i32> = labels.collect();
        self.labels_in_input_order(|point| labels[point])
    }

    /// Multiplies every length by `factor`.
    pub fn rescale(&mut self, factor: f32) {
        self.origin *= f64::from(factor);
        self.points.iter_mut().for_each(|point| *point *= factor);
        for Sample { position, noise, reach, .. } in &mut self.samples {
            (*position, *noise, *reach) = (*position * factor, *noise * factor, *reach * factor);
        }
    }

    /// The median of some measure of the samples; zero if there are none.
    pub fn typical(&self, measure: impl Fn(&Sample) -> f32) -> f32 {
        median(spread(&self.samples, 1024).map(measure)).unwrap_or(0.0)
    }
}

fn fit_samples(voxels: &Voxels) -> (Vec<Sample>, Vec<[u32; NEIGHBOURS]>) {
    let blank = || (vec![Sample::default(); voxels.len()], vec![[0; NEIGHBOURS]; voxels.len()]);
    let (_, (mut samples, mut neighbours)) = rayon::join(|| voxels.tree(), blank);
    let packets = (voxels.means.par_chunks(LANES), samples.par_chunks_mut(LANES), neighbours.par_chunks_mut(LANES));
    packets.into_par_iter().with_min_len(32).for_each(|(positions, samples, neighbours)| {
        let centers = Packet::padded(positions, |&position| position);
        let fits = dispatch!(Level::new(), simd => fit_around(simd, voxels, &centers));
        neighbours.copy_from_slice(&fits.neighbours[..positions.len()]);
        for (lane, sample) in samples.iter_mut().enumerate() {
            let (normal, reach, roughness) = (fits.normal.get(lane), fits.reach[lane], fits.roughness[lane]);
            *sample = Sample { position: positions[lane], normal, noise: 0.0, reach, roughness };
        }
    });
    (samples, neighbours)
}

/// Creases and strays only ever add to a residual, so a region's noise is a low quantile of its residuals, and a
/// sample's is the least among its neighbours' regions.
fn estimate_noise(samples: &mut [Sample], neighbours: &[[u32; NEIGHBOURS]], weights: &[f32]) {
    let of_region = |(region, weights): (&[Sample], &[f32])| {
        // As the points lay before thinning, so that coarser voxels do not hide a low step.
        let least = LEAST_ROUGHNESS * (weights.len() as f32 / weights.iter().sum::<f32>()).sqrt();
        let residual = |sample: &Sample| sample.reach * sample.roughness.clamp(least, MOST_ROUGHNESS);
        let mut residuals = [0.0; NOISE_REGION];
        residuals.iter_mut().zip(region).for_each(|(slot, sample)| *slot = residual(sample));
        1.2 * quantile(&mut residuals[..region.len()], 0.35).unwrap_or(0.0)
    };
    let regions: Vec<f32> = samples
        .par_chunks(NOISE_REGION)
        .zip(weights.par_chunks(NOISE_REGION))
        .with_min_len(64)
        .map(of_region)
        .collect();
    samples.par_iter_mut().with_min_len(CHUNK / 4).zip(neighbours).for_each(|(sample, neighbours)| {
        let around = neighbours.iter().step_by(3).map(|&other| regions[other as usize / NOISE_REGION]);
        // An f32 position is itself good to about 1e-7 of its size.
        sample.noise = around.fold(f32::INFINITY, f32::min).max(sample.position.abs().max_element() * 2e-7);
    });
}

/// Whether neighbours on a smooth surface face the same way. Tools that estimate normals often leave their signs to
/// chance.
fn signs_agree(samples: &[Sample], neighbours: &[[u32; NEIGHBOURS]]) -> bool {
    let cosines =
        spread(neighbours, 2048).map(|near| samples[near[0] as usize].normal.dot(samples[near[4] as usize].normal));
    let (alike, opposed) = cosines
        .fold((0, 0), |(alike, opposed), cosine| (alike + u32::from(cosine > 0.9), opposed + u32::from(cosine < -0.9)));
    100 * opposed <= alike
}

/// Turns the normal towards the sensor, or the way of the file's normal at `point`, which it takes at a crease.
fn orient(sample: &mut Sample, scan: &Scan, point: usize) {
    let given = scan.normals.get(point).and_then(|normal| normal.try_normalize());
    if let Some(given) = given.filter(|_| sample.reach * sample.roughness > 3.0 * sample.noise) {
        sample.normal = given;
    }
    let outward = scan.viewpoint_of(point).map(|viewpoint| viewpoint - sample.position).or(given);
    if outward.is_some_and(|outward| outward.dot(sample.normal) < 0.0) {
        sample.normal = -sample.normal;
    }
}

/// What the scan itself says of the noise across the surface. A stereo matcher's errors are alike over its window, so
/// neighbours understate them; a sample is a mean, so only half is taken to be left.
fn expected_noise(sample: &Sample, scan: &Scan, point: usize) -> Option<f32> {
    let along_sight = scan.noise.get(point).filter(|noise| noise.is_finite())?;
    let sight = scan.viewpoint_of(point).and_then(|viewpoint| (viewpoint - sample.position).try_normalize());
    Some(0.5 * along_sight * sight.map_or(0.7, |sight| sight.dot(sample.normal).abs()))
}

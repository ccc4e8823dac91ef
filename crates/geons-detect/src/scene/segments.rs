//! A surface cut into primitives and the lumps between them, so that every sample that matters has a part.

use geons_error::Result;
use geons_scan::{Frustum, Scan};
use geons_shapes::{NO_SHAPE, Primitive, ShapeOptions, find_patches};
use geons_surface::{Cancelled, Control, Surface, rms_radius};
use glam::Vec3;
use rayon::prelude::*;

use super::part::Part;
use super::viewpoint::viewpoint;

/// The label of a sample that is in no part.
pub const NO_PART: u32 = NO_SHAPE;
/// Detail finer than this share of a voxel is taken as noise, so that a clean mesh breaks up as a scan of it does.
const LEAST_NOISE: f32 = 0.1;
/// Rings of leftover samples that join the nearest primitive.
const RINGS: usize = 2;
const FEWEST_SAMPLES: usize = 10;

/// A connected set of samples.
pub(crate) struct Segment {
    /// `None` for a lump that no primitive fits.
    pub primitive: Option<Primitive>,
    pub samples: Vec<u32>,
}

pub(crate) struct Segments {
    pub surface: Surface,
    pub segments: Vec<Segment>,
    /// For each sample: an index into `segments`, the first index past them for a support, or [`NO_PART`].
    pub labels: Vec<u32>,
    /// Where the scan is one view: from where.
    pub viewpoint: Option<Vec3>,
    /// As in the scan.
    pub views: Vec<Frustum>,
}

impl Segments {
    pub fn new(scan: &Scan, voxel: f32, seed: u64, control: &Control) -> Result<Self, Cancelled> {
        control.report("estimating normals", 0, 1)?;
        let mut surface = Surface::at_scale(scan, voxel);
        surface.samples.iter_mut().for_each(|sample| sample.noise = sample.noise.max(LEAST_NOISE * voxel));
        let viewpoint = viewpoint(scan, &mut surface);
        let found = find_patches(&surface, &ShapeOptions { seed, ..ShapeOptions::default() }, control)?;
        let segments =
            found.patches.into_iter().map(|patch| Segment { primitive: Some(patch.primitive), samples: patch.samples });
        let mut all =
            Self { surface, segments: segments.collect(), labels: found.labels, viewpoint, views: scan.views.clone() };
        all.take_up_leftovers();
        Ok(all)
    }

    /// [`Self::into_object`], on voxels near `voxel` that suit the object's own size.
    pub fn of_object(object: &Scan, voxel: f32, seed: u64, control: &Control) -> Result<(Vec<Part>, Self), Cancelled> {
        let radius = rms_radius(object);
        Ok(Self::new(object, voxel.clamp(radius / 30.0, radius / 6.0), seed, control)?.into_object())
    }

    /// The neighbours that `sample` touches: each is within the other's reach.
    #[inline]
    pub fn touching(&self, sample: u32) -> impl Iterator<Item = u32> {
        let (samples, position) = (&self.surface.samples, self.surface.samples[sample as usize].position);
        self.surface.neighbours[sample as usize][1..9].iter().copied().filter(move |&other| {
            samples[other as usize].position.distance_squared(position) <= samples[other as usize].reach.powi(2)
        })
    }

    fn take_up_leftovers(&mut self) {
        let mut left: Vec<u32> =
            (0..self.labels.len() as u32).filter(|&s| self.labels[s as usize] == NO_PART).collect();
        for _ in 0..RINGS {
            let nearest =
                |&sample: &u32| self.touching(sample).map(|other| self.labels[other as usize]).find(|&l| l != NO_PART);
            for (&sample, label) in left.iter().zip(left.iter().map(nearest).collect::<Vec<_>>()) {
                if let Some(label) = label {
                    self.labels[sample as usize] = label;
                    self.segments[label as usize].samples.push(sample);
                }
            }
            left.retain(|&sample| self.labels[sample as usize] == NO_PART);
        }
        let mut too_few = Vec::new();
        for seed in left {
            let (label, mut samples, mut next) = (self.segments.len() as u32, vec![seed], 0);
            if self.labels[seed as usize] != NO_PART {
                continue;
            }
            self.labels[seed as usize] = label;
            while let Some(&sample) = samples.get(next) {
                let before = samples.len();
                samples.extend(self.touching(sample).filter(|&other| self.labels[other as usize] == NO_PART));
                samples[before..].iter().for_each(|&other| self.labels[other as usize] = label);
                next += 1;
            }
            if samples.len() >= FEWEST_SAMPLES {
                self.segments.push(Segment { primitive: None, samples })
            } else {
                too_few.extend(samples)
            }
        }
        too_few.into_iter().for_each(|sample| self.labels[sample as usize] = NO_PART);
        self.segments.iter_mut().for_each(|segment| segment.samples.sort_unstable());
    }

    pub fn parts(&self) -> Vec<Part> {
        self.segments.par_iter().map(|segment| Part::new(&self.surface, &segment.samples, segment.primitive)).collect()
    }

    /// The parts of a scan that is one object; one part of no kind if nothing in it hangs together.
    pub fn into_object(mut self) -> (Vec<Part>, Self) {
        if self.segments.is_empty() && !self.labels.is_empty() {
            self.segments.push(Segment { primitive: None, samples: (0..self.labels.len() as u32).collect() });
            self.labels.fill(0);
        }
        self.orient(Vec3::ZERO);
        (self.parts(), self)
    }

    /// The normal at a sample, smoothed by its segment's primitive.
    #[inline]
    pub fn normal_at(&self, sample: u32) -> Vec3 {
        let own = &self.surface.samples[sample as usize];
        let primitive =
            self.segments.get(self.labels[sample as usize] as usize).and_then(|segment| segment.primitive.as_ref());
        let ideal = primitive.map_or(own.normal, |primitive| primitive.probe(own.position).1);
        ideal * ideal.dot(own.normal).signum()
    }
}

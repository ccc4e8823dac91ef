//! The sensor's noise, and the planes that parts lie on or before: tables, walls, and the sides of a bin.

use geons_surface::statistics::{Moments, median};
use glam::{Vec2, Vec3, Vec3A};

use super::range_image::{LocalPlane, RangeImage};

/// Patches along the image's longer side.
const PATCHES: usize = 64;
/// A plane has at least this many.
const FEWEST_PATCHES: usize = 12;
/// The cosine between the normals of a plane and of a patch that joins it.
const ALIGNED: f32 = 0.93;
/// How far a sensor bends a plane, as a share of the depth.
const WARP: f32 = 0.006;
/// A plane is no face of a part if it is this many times as long as the part.
const TOO_LONG: f32 = 1.2;

/// A connected flat region.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BackPlane {
    /// Towards the camera.
    pub normal: Vec3A,
    length: f32,
}

/// The image in square patches, each with the plane that it is on or next to.
#[derive(Clone, Debug)]
pub(crate) struct Backdrop {
    /// Of a patch, in pixels.
    side: usize,
    columns: usize,
    planes: Vec<BackPlane>,
    /// An index into `planes`, and `normal · x` of the plane's points near that patch.
    nearest: Vec<Option<(u32, f32)>>,
    /// The deviation of the depths within a patch, at a depth of 1. It grows with the square of the depth.
    noise: f32,
    /// The same of the patches on planes about their neighbours: the noise that averaging does not remove.
    waviness: f32,
}

impl Backdrop {
    pub fn new(image: &RangeImage) -> Self {
        let step = (image.width.max(image.height) / (5 * PATCHES)).max(1);
        let side = 5 * step;
        let (columns, rows) = (image.width.div_ceil(side), image.height.div_ceil(side));
        let patch = |index: usize| {
            let at = Vec2::new((index % columns * side + side / 2) as f32, (index / columns * side + side / 2) as f32);
            image.plane_about(at, step as f32, f32::INFINITY, 18.0)
        };
        let patches: Vec<Option<LocalPlane>> = (0..columns * rows).map(patch).collect();
        let noise = median(patches.iter().flatten().step_by(3).map(|own| own.deviation / own.position.z.powi(2)));
        let (noise, nearest) = (noise.unwrap_or(0.0), vec![None; patches.len()]);
        let mut backdrop = Self { side, columns, planes: Vec::new(), nearest, noise, waviness: 0.0 };
        backdrop.grow_planes(image, &patches);
        backdrop.waviness = backdrop.waviness_of(&patches);
        (0..2).for_each(|_| backdrop.widen());
        backdrop
    }

    /// With its noise alone.
    pub fn without_planes(mut self) -> Self {
        self.nearest.fill(None);
        self
    }

    /// The deviation of one pixel's depth.
    #[inline(always)]
    pub fn noise(&self, depth: f32) -> f32 {
        self.noise * depth * depth
    }

    /// The deviation of a patch's mean depth.
    #[inline(always)]
    pub fn waviness(&self, depth: f32) -> f32 {
        self.waviness * depth * depth
    }

    /// The plane at or next to a pixel, with its index and its `normal · x` there, if it is too long to be a face of a
    /// part of this diameter.
    #[inline(always)]
    pub fn plane_near(&self, (x, y): (usize, usize), diameter: f32) -> Option<(u32, BackPlane, f32)> {
        let [column, row] = [x, y].map(|along| (along as u32 / self.side as u32) as usize);
        let (index, offset) = self.nearest[row * self.columns + column]?;
        let plane = self.planes[index as usize];
        (plane.length > TOO_LONG * diameter).then_some((index, plane, offset))
    }

    /// Whether `point`, which was seen at `pixel`, lies on such a plane.
    #[inline(always)]
    pub fn holds(&self, pixel: (usize, usize), point: Vec3A, diameter: f32) -> bool {
        let reach = (2.0 * self.noise(point.z) + 3.0 * self.waviness(point.z)).max(0.005 * diameter);
        self.plane_near(pixel, diameter)
            .is_some_and(|(_, plane, offset)| (plane.normal.dot(point) - offset).abs() < reach)
    }

    /// A patch and its eight neighbours.
    fn around(&self, patch: usize) -> impl Iterator<Item = usize> + use<> {
        let (columns, rows) = (self.columns, self.nearest.len() / self.columns);
        let span = move |middle: usize, count: usize| middle.saturating_sub(1)..(middle + 2).min(count);
        span(patch / columns, rows).flat_map(move |row| span(patch % columns, columns).map(move |x| row * columns + x))
    }

    fn grow_planes(&mut self, image: &RangeImage, patches: &[Option<LocalPlane>]) {
        let (noise, side) = (self.noise, self.side as f32);
        let width = |own: &LocalPlane| side * image.pixel_width(own.position.z);
        let slack = |own: &LocalPlane| 2.0 * noise * own.position.z.powi(2) + 0.03 * width(own);
        let flat = |index: usize| patches[index].filter(|own| own.deviation < 1.3 * slack(own));
        let mut is_taken = vec![false; patches.len()];
        for (seed, first) in (0..patches.len()).filter_map(|index| Some((index, flat(index)?))) {
            if std::mem::replace(&mut is_taken[seed], true) {
                continue;
            }
            let (mut members, mut moments) = (vec![(seed, first)], Moments::of([first.position]));
            let (mut normal, mut next) = (first.normal, 0);
            while let Some(&(index, own)) = members.get(next) {
                next += 1;
                // The patches' own normals are too noisy to rely on once there are enough of their centres.
                if next.is_power_of_two() && next >= 8 {
                    let fitted = moments.axes_about_mean().vectors[0];
                    let mean = members.iter().map(|(_, member)| member.normal).sum::<Vec3>().normalize_or(normal);
                    normal = if fitted.dot(mean).abs() > ALIGNED { fitted * fitted.dot(mean).signum() } else { mean };
                }
                let center = moments.mean();
                for other in self.around(index) {
                    let Some(new) = (!is_taken[other]).then(|| flat(other)).flatten() else { continue };
                    let rise = |from: Vec3| normal.dot(new.position - from).abs();
                    if new.normal.dot(normal) > ALIGNED - slack(&new) / width(&new)
                        && rise(own.position) < slack(&new) * if next < 8 { 2.0 } else { 1.2 }
                        && rise(center) < 1.5 * slack(&new) + WARP * new.position.z
                    {
                        is_taken[other] = true;
                        moments = moments + Moments::of([new.position]);
                        members.push((other, new));
                    }
                }
            }
            if members.len() >= FEWEST_PATCHES {
                let label = self.planes.len() as u32;
                members.iter().for_each(|(index, own)| self.nearest[*index] = Some((label, normal.dot(own.position))));
                // An even strip of length l has a variance of l² / 12.
                let length = (12.0 * moments.axes_about_mean().values[2]).sqrt();
                self.planes.push(BackPlane { normal: normal.into(), length });
            }
        }
    }

    fn waviness_of(&self, patches: &[Option<LocalPlane>]) -> f32 {
        let bend = |middle: usize| {
            let [a, b, c] = [middle - 2, middle, middle + 2].map(|index| self.nearest[index]);
            let ((first, before), (label, own), (last, after)) = (a?, b?, c?);
            let depth = patches[middle]?.position.z;
            (first == label && last == label).then(|| (own - before.midpoint(after)).abs() / (depth * depth))
        };
        1.2 * median((2..patches.len().saturating_sub(2)).filter_map(bend)).unwrap_or(self.noise)
    }

    /// Gives each patch the longest plane among its neighbours, unless it has one of its own that is nearly as long.
    fn widen(&mut self) {
        let length = |own: &(u32, f32)| self.planes[own.0 as usize].length;
        let widened = |index: usize| {
            let longest = self
                .around(index)
                .filter_map(|other| self.nearest[other])
                .max_by(|a, b| length(a).total_cmp(&length(b)))?;
            Some(self.nearest[index].filter(|own| length(own) > 0.2 * length(&longest)).unwrap_or(longest))
        };
        self.nearest = (0..self.nearest.len()).map(widened).collect();
    }
}

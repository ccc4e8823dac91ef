//! One frame as an image, whatever form it came in, so that the point behind a pixel is one lookup.

use geons_scan::Scan;
use glam::{Vec2, Vec3, Vec3A};

use crate::statistics::{median, spread};
use crate::{Canvas, Pinhole, View};

/// A map that is drawn has a pixel for about this many of the frame's points, so that it has no holes: of a cloud, and of an
/// image that a lens has bent.
const POINTS_A_PIXEL: [f32; 2] = [2.5, 1.8];
/// No more of a large cloud is drawn.
const MOST_POINTS: usize = 320_000;
/// In radians: how far apart the pixels lie whose differences show the noise. A sensor's errors are alike in nearer ones.
const NOISE_BASE: f32 = 0.01;

/// What one camera saw at one time. Positions are measured from the scan's origin.
pub struct PixelMap<'a> {
    /// Where the camera stood.
    pub eye: Vec3,
    /// The sensor's own camera if that is a pinhole, or else one that takes in all the points.
    pub camera: Pinhole,
    points: &'a [Vec3],
    /// For each pixel, an index into `points` or past them. `None` if the points are the pixels.
    indices: Option<Vec<u32>>,
    /// The standard deviation of a depth of 1. It grows with the depth's square.
    noise: f32,
}

impl<'a> PixelMap<'a> {
    /// `None` unless the scan is one view, in metres. A frame with no valid point is an empty map.
    pub fn new(scan: &'a Scan) -> Option<Self> {
        (scan.triangles.is_empty() && scan.stations.len() <= 1 && scan.views.len() <= 1 && !scan.unscaled)
            .then_some(())?;
        let eye = scan.viewpoint_of(0).unwrap_or(-scan.origin.as_vec3());
        // Steps that are prime to any usual width, or the pixels would lie in a few columns.
        let (camera, indices) = match Pinhole::of_grid(scan, if scan.points.len() > 20_000 { 101 } else { 7 }) {
            Some(camera) => (camera, None),
            None => drawn(scan, eye).map(|(camera, indices)| (camera, Some(indices)))?,
        };
        let map = Self { eye, camera, points: &scan.points, indices, noise: 0.0 };
        Some(Self { noise: map.measured_noise(), ..map })
    }

    /// The index in the scan of a pixel's point; past its points if there is none.
    #[inline(always)]
    pub fn index_of(&self, pixel: usize) -> usize {
        self.indices.as_ref().map_or(pixel, |indices| indices[pixel] as usize)
    }

    /// What a pixel saw.
    #[inline(always)]
    pub fn point_of(&self, pixel: usize) -> Option<Vec3> {
        self.points.get(self.index_of(pixel)).copied().filter(|point| !point.z.is_nan())
    }

    /// Where `place` falls, in pixels.
    #[inline(always)]
    pub fn project(&self, place: Vec3) -> Vec2 {
        self.camera.project(self.camera.camera_from_scan.transform_point3a(place.into()))
    }

    /// What was seen at a place in the image.
    #[inline(always)]
    pub fn point_at(&self, at: Vec2) -> Option<Vec3> {
        self.point_of(self.camera.pixel_at(at)?)
    }

    /// What was seen in the direction of `place`.
    #[inline(always)]
    pub fn seen_towards(&self, place: Vec3) -> Option<Vec3> {
        self.point_at(self.project(place))
    }

    /// The width of a pixel that sees `place`.
    pub fn pixel_width_at(&self, place: Vec3) -> f32 {
        self.camera.pixel_width(place.distance(self.eye))
    }

    /// The standard deviation of a reading at this depth.
    #[inline(always)]
    pub fn noise(&self, depth: f32) -> f32 {
        self.noise * depth * depth
    }

    /// The median depth; `None` if nothing was seen.
    pub fn usual_depth(&self) -> Option<f32> {
        let of_all = || median((0..self.camera.width * self.camera.height).filter_map(|pixel| self.depth_of(pixel)));
        median(self.probes().filter_map(|pixel| self.depth_of(pixel))).or_else(of_all)
    }

    /// About how many voxels of this side its points fill.
    pub fn voxels(&self, side: f32) -> f32 {
        // A slanted surface fills about twice as many as one that faces the camera.
        let share = |depth: f32| (2.0 * (self.camera.pixel_width(depth) / side).powi(2)).min(1.0);
        let shares: f32 = self.probes().filter_map(|pixel| self.depth_of(pixel)).map(share).sum();
        shares * (self.camera.width * self.camera.height) as f32 / self.probes().count().max(1) as f32
    }

    fn depth_of(&self, pixel: usize) -> Option<f32> {
        Some(self.camera.camera_from_scan.transform_point3a(Vec3A::from(self.point_of(pixel)?)).z)
    }

    /// Some pixels, all over the image.
    fn probes(&self) -> impl Iterator<Item = usize> {
        let Pinhole { width, height, .. } = self.camera;
        (0..if width * height == 0 { 0 } else { 32 * 24 })
            .map(move |probe| (2 * (probe / 32) + 1) * height / 48 * width + (2 * (probe % 32) + 1) * width / 64)
    }

    /// One over the depth is linear across the image of a plane, so its second differences are noise: √6 deviations.
    fn measured_noise(&self) -> f32 {
        let (step, pixels) =
            (((NOISE_BASE * self.camera.focal.x) as usize).max(2), self.camera.width * self.camera.height);
        let nearness = |pixel: usize| Some(self.depth_of((pixel < pixels).then_some(pixel)?)?.recip());
        let bend = |pixel: usize| {
            Some((nearness(pixel.wrapping_sub(step))? + nearness(pixel + step)? - 2.0 * nearness(pixel)?).abs())
        };
        median(self.probes().filter_map(bend)).unwrap_or(0.0) / (0.67 * 6f32.sqrt())
    }
}

/// A camera at `eye`, and the nearest point in each of its pixels. `None` if the points lie all round it.
fn drawn(scan: &Scan, eye: Vec3) -> Option<(Pinhole, Vec<u32>)> {
    let points = &scan.points;
    let some: Vec<Vec3> = spread(points, 4099).copied().filter(|point| point.is_finite() && *point != eye).collect();
    if some.is_empty() {
        return Some((Pinhole { focal: Vec2::ONE, ..Pinhole::default() }, Vec::new()));
    }
    // An image is thinned along both sides. A cloud may be an image's rows, so that thinning it widens their gaps.
    let (row, down, across) = match scan.grid.filter(|grid| grid.width > 0) {
        Some(grid) => {
            let step = (points.len() as f32 / MOST_POINTS as f32).sqrt().ceil() as usize;
            (grid.width, step, step)
        }
        None => (points.len(), 1, points.len().div_ceil(MOST_POINTS)),
    };
    let pixels = (points.len() / across.pow(2)) as f32 / POINTS_A_PIXEL[usize::from(scan.grid.is_some())];
    let view = View::round(eye, some.iter().copied(), |sides| (pixels / sides.element_product()).sqrt())?;
    let mut canvas = Canvas::new(view);
    canvas.ids.fill(u32::MAX);
    for index in
        (0..points.len()).step_by(row * down).flat_map(|first| (first..points.len().min(first + row)).step_by(across))
    {
        let at = view.project(points[index]);
        if let Some(pixel) = view.pixel_at(at).filter(|&pixel| at.z < canvas.depths[pixel]) {
            (canvas.depths[pixel], canvas.ids[pixel]) = (at.z, index as u32);
        }
    }
    Some((view.into(), canvas.ids))
}

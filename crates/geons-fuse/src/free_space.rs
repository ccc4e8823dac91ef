//! The space that one frame saw through.

use geons_surface::Pinhole;
use glam::Vec3A;

/// For each pixel, the least depth that was seen in it and round it. The margin allows for an error in the pose.
#[derive(Clone)]
pub(crate) struct FreeSpace {
    pub camera: Pinhole,
    /// NaN where the pixel itself saw nothing.
    depths: Vec<f32>,
}

impl FreeSpace {
    /// With pixels twice as wide as those of `depths`, which are NaN where nothing was seen.
    pub fn new(fine: &Pinhole, depths: &[f32]) -> Self {
        let camera = fine.binned(2);
        let mut least = vec![f32::NAN; camera.width * camera.height];
        for (row, depths) in depths.chunks(fine.width).enumerate() {
            let pairs = least[row / 2 * camera.width..].iter_mut().zip(depths.chunks(2));
            pairs.for_each(|(least, pair)| *least = least.min(pair[0].min(pair[pair.len() - 1])));
        }
        // A row's ends meet the next row's, which only widens the margin there.
        let eroded = |depths: &[f32], step: usize| {
            let mut eroded = depths.to_vec();
            let erode = |(own, other): (&mut f32, &f32)| *own = if *other < *own { *other } else { *own };
            eroded.iter_mut().skip(step).zip(depths).for_each(erode);
            eroded.iter_mut().zip(depths.iter().skip(step)).for_each(erode);
            eroded
        };
        Self { depths: eroded(&eroded(&least, 1), camera.width), camera }
    }

    /// With pixels and a margin that are twice as wide again.
    pub fn coarser(&self) -> Self {
        Self::new(&self.camera, &self.depths)
    }

    /// How far behind a point in the camera's frame the free space ends: negative where the point may be hidden, and
    /// NaN where nothing was seen.
    #[inline(always)]
    pub fn clearance(&self, point: Vec3A) -> f32 {
        self.camera.pixel_at(self.camera.project(point)).map_or(f32::NAN, |pixel| self.depths[pixel] - point.z)
    }
}

//! Some frames' free space, kept to the end. It shows what came after those frames, and where the scan was seen from.

use geons_scan::{Frustum, limits};
use glam::{Affine3A, Quat, Vec3A};
use rayon::prelude::*;

use crate::blocks::Block;
use crate::free_space::FreeSpace;
use crate::readings::tolerance;
use crate::surfel::{Posed, Surfel};

/// When there are this many, every second one goes. So memory does not grow with the frames.
const MOST_WITNESSES: usize = 256;
/// What this many frames have seen belongs to the scene, even if it came late.
const SETTLED: u32 = 60;
/// A view is chosen if it raises how well the surface is seen by this share.
const LEAST_GAIN: f32 = 0.01;

#[derive(Clone)]
struct Witness {
    number: u32,
    camera_from_world: Affine3A,
    free_space: FreeSpace,
    /// At a depth of 1.
    noise: f32,
}

/// One frame in every 2^`halvings`.
#[derive(Clone, Default)]
pub(crate) struct Witnesses {
    kept: Vec<Witness>,
    halvings: u32,
}

impl Witnesses {
    pub fn offer(&mut self, frame: &Posed) {
        if frame.number.trailing_zeros() >= self.halvings {
            let Posed { readings, camera_from_world, number, .. } = *frame;
            let (free_space, noise) = (readings.free_space.coarser(), readings.noise(1.0));
            self.kept.push(Witness { number, camera_from_world, free_space, noise });
        }
        if self.kept.len() == MOST_WITNESSES {
            self.halvings += 1;
            self.kept.retain(|witness| witness.number.trailing_zeros() >= self.halvings);
        }
    }

    /// A block's surfels, but for those whose place was seen empty, before they came, for as long as they were seen.
    /// Later frames wear away what has left; this removes what was passing through when the camera last looked.
    pub fn lasting<'a>(&'a self, block: &'a Block) -> impl Iterator<Item = &'a Surfel> {
        let may_see = |own: &&Witness| {
            own.free_space.camera.may_see(own.camera_from_world.transform_point3a(block.center), block.radius)
        };
        let near: Vec<&Witness> = self.kept.iter().filter(may_see).collect();
        block.surfels.iter().filter(move |surfel| {
            let earlier = near.iter().take_while(|witness| witness.number < surfel.first_frame);
            let mut against = earlier.filter(|witness| witness.clearance(surfel) > 1.0);
            let hits = u32::from(surfel.hits);
            hits >= SETTLED || against.nth((hits as usize - 1) >> self.halvings).is_none()
        })
    }

    /// A few frames that see `surfels` about as well as all do, the most useful first.
    pub fn views(&self, surfels: &[&Surfel]) -> Vec<Frustum> {
        let of_witness = |witness: &Witness| surfels.iter().map(|surfel| witness.sharpness(surfel)).collect();
        let sharpnesses: Vec<Vec<f32>> = self.kept.par_iter().map(of_witness).collect();
        let (mut best, mut views) = (vec![0.0; surfels.len()], Vec::new());
        while views.len() < limits::VIEWS {
            let gain = |own: &Vec<f32>| own.iter().zip(&best).map(|(own, best)| f32::max(own - best, 0.0)).sum::<f32>();
            let most = sharpnesses.iter().map(gain).enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
            let Some((index, _)) = most.filter(|most| most.1 > LEAST_GAIN * best.iter().sum::<f32>()) else { break };
            best.iter_mut().zip(&sharpnesses[index]).for_each(|(best, own)| *best = own.max(*best));
            views.push(self.kept[index].frustum());
        }
        views
    }
}

impl Witness {
    /// In tolerances, as [`FreeSpace::clearance`].
    #[inline(always)]
    fn clearance(&self, surfel: &Surfel) -> f32 {
        let place = self.camera_from_world.transform_point3a(surfel.position.into());
        self.free_space.clearance(place) / tolerance(self.noise, place.z.max(surfel.depth))
    }

    /// How finely it saw a surfel, from 0 to 1: that is from straight ahead, and from as near as any frame did.
    fn sharpness(&self, surfel: &Surfel) -> f32 {
        let place = self.camera_from_world.transform_point3a(surfel.position.into());
        let facing = -self.camera_from_world.transform_vector3a(surfel.normal.into()).dot(place.normalize_or(Vec3A::Z));
        // The free space has a wide margin, so it ends well before a slanted surface.
        if self.clearance(surfel) > -6.0 { facing.max(0.0).sqrt() * (surfel.depth / place.z).min(1.0) } else { 0.0 }
    }

    fn frustum(&self) -> Frustum {
        let world_from_camera = self.camera_from_world.inverse();
        Frustum {
            viewpoint: world_from_camera.translation.into(),
            rotation: Quat::from_affine3a(&world_from_camera).normalize(),
            half_sides: self.free_space.camera.half_sides(),
        }
    }
}

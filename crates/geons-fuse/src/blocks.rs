//! The surfels, sorted into cubes so that a frame visits only those in its view.

use std::sync::atomic::{AtomicBool, Ordering};

use glam::{IVec3, Vec2, Vec3A};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::surfel::{Posed, Surfel};

/// A cube's side is the power of two under this many times the spacing of its surfels.
const SPACINGS: f32 = 32.0;

/// A cube's side, as the bits of a float, and its place among the cubes of that side.
type Key = (u32, IVec3);

#[derive(Clone)]
pub(crate) struct Block {
    pub center: Vec3A,
    /// With room for its surfels to move.
    pub radius: f32,
    pub surfels: Vec<Surfel>,
}

#[derive(Clone, Default)]
pub(crate) struct Blocks {
    /// In the order in which they were first seen.
    pub all: Vec<Block>,
    indices: FxHashMap<Key, usize>,
}

impl Blocks {
    /// Lets `frame` move and wear the surfels in its view. Gives, for each of its pixels, whether one accounts for it.
    pub fn update(&mut self, frame: &Posed) -> Vec<bool> {
        let camera = &frame.readings.camera;
        let covered: Vec<AtomicBool> =
            std::iter::repeat_with(AtomicBool::default).take(camera.width * camera.height).collect();
        // A surfel covers the four pixels round it. One alone would leave gaps whenever the camera turned.
        let cover = |at: Vec2| {
            let (x, y) = (at.x as i32 as usize, at.y as i32 as usize);
            let (right, down) =
                (usize::from(x + 1 < camera.width), if y + 1 < camera.height { camera.width } else { 0 });
            for step in [0, right, down, down + right] {
                covered[y * camera.width + x + step].store(true, Ordering::Relaxed);
            }
        };
        let is_in_view =
            |block: &&mut Block| camera.may_see(frame.camera_from_world.transform_point3a(block.center), block.radius);
        let in_view: Vec<&mut Block> = self.all.iter_mut().filter(is_in_view).collect();
        in_view.into_par_iter().with_max_len(16).for_each(|Block { surfels, .. }| {
            let mut is_worn = false;
            for surfel in surfels.iter_mut() {
                surfel.update(frame).inspect(|&at| cover(at));
                is_worn |= surfel.standing == 0;
            }
            if is_worn {
                surfels.retain(|surfel| surfel.standing > 0);
            }
            if surfels.len() < surfels.capacity() / 4 {
                surfels.shrink_to_fit();
            }
        });
        covered.into_iter().map(AtomicBool::into_inner).collect()
    }

    /// Adds surfels that a camera saw whose pixels are `pixel_width` wide at a depth of 1.
    pub fn extend(&mut self, surfels: impl Iterator<Item = Surfel>, pixel_width: f32) {
        let mut last = None;
        for surfel in surfels {
            let side = f32::from_bits((SPACINGS * pixel_width * surfel.depth).to_bits() & f32::INFINITY.to_bits());
            let key = (side.to_bits(), (Vec3A::from(surfel.position) / side).floor().as_ivec3());
            let index = match last {
                Some((same, index)) if same == key => index,
                _ => *self.indices.entry(key).or_insert_with(|| {
                    self.all.push(Block {
                        center: (key.1.as_vec3a() + 0.5) * side,
                        radius: 1.1 * side,
                        surfels: Vec::new(),
                    });
                    self.all.len() - 1
                }),
            };
            self.all[index].surfels.push(surfel);
            last = Some((key, index));
        }
    }
}

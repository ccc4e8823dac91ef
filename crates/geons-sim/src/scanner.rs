//! The faults of a depth camera.

use fastrand::Rng;
use geons_render::Canvas;
use glam::Vec2;

use crate::{Draw, Sensor};

/// The tangent of the steepest slope that a stiff matcher follows.
const STEEPEST: f32 = 0.8;
/// As a share of the depth: the least step at which an outline shrinks.
const LEAST_JUMP: f32 = 0.004;

impl Sensor {
    /// What it reports of a perfect rendering. Pixels without a depth become infinite. `dark` is as in a scene.
    pub(crate) fn measure(&self, ideal: &Canvas, dark: &[usize], rng: &mut Rng) -> Canvas {
        let (width, height) = (self.width, self.height);
        let mut seen = ideal.clone();
        self.drop_unseen(&mut seen, rng);
        (0..self.stiffness).for_each(|_| self.limit_slopes(&mut seen));
        self.fatten(&mut seen);

        let mut jittered = seen.clone();
        let [across, down, noise] = [(); 3].map(|()| self.noise_field(self.grain, rng));
        for (pixel, (x, y)) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).enumerate() {
            let from = Vec2::new(x as f32, y as f32) + Vec2::new(across[pixel], down[pixel]) * self.edge_jitter + 0.5;
            let source = (from.y as usize).min(height - 1) * width + (from.x as usize).min(width - 1);
            // Only edges move: on a slope a shifted depth would be noise of another size.
            if !self.bridges(seen.depths[pixel], seen.depths[source]) {
                (jittered.depths[pixel], jittered.ids[pixel]) = (seen.depths[source], seen.ids[source]);
            }
        }
        for pass in (0..self.smoothing).rev() {
            let reach = (self.window >> pass).max(1);
            jittered.depths = self.smoothed(&self.smoothed(&jittered.depths, reach), reach * width);
        }
        if self.holes > 0.0 || !dark.is_empty() {
            self.punch_holes(&mut jittered, ideal, dark, rng);
        }
        if self.lumps > 0.0 {
            self.add_lumps(&mut jittered, rng);
        }
        if self.warp > 0.0 {
            let ripple = self.noise_field(0.25 * self.focal, rng);
            jittered.depths.iter_mut().zip(ripple).for_each(|(depth, ripple)| *depth *= 1.0 + self.warp * ripple);
        }
        for (depth, noise) in jittered.depths.iter_mut().zip(noise).filter(|(depth, _)| depth.is_finite()) {
            let nearness = depth.recip() + self.noise * noise;
            *depth =
                if self.step > 0.0 { (nearness / self.step + 0.5) as u32 as f32 * self.step } else { nearness }.recip();
        }
        jittered
    }

    fn bridges(&self, depth: f32, other: f32) -> bool {
        (depth - other).abs() < self.bridged_jump * depth
    }

    /// Draws each pixel of an object forwards until it lies no more than about a pixel's width behind its neighbours.
    fn limit_slopes(&self, canvas: &mut Canvas) {
        let depths = canvas.depths.clone();
        for pixel in (self.width..depths.len() - self.width).filter(|&pixel| canvas.ids[pixel] != 0) {
            let around = [pixel - 1, pixel + 1, pixel - self.width, pixel + self.width];
            let own = around
                .into_iter()
                .filter(|&other| canvas.ids[other] == canvas.ids[pixel] && self.bridges(depths[other], depths[pixel]));
            canvas.depths[pixel] =
                own.map(|other| depths[other] * (1.0 + STEEPEST / self.focal)).fold(depths[pixel], f32::min);
        }
    }

    /// Gives each object lumps of its own. Light that enters its skin also makes it seem farther.
    fn add_lumps(&self, canvas: &mut Canvas, rng: &mut Rng) {
        let objects = canvas.ids.iter().copied().max().unwrap_or(0);
        let skins: Vec<[f32; 2]> =
            (0..objects).map(|_| [rng.between(0.3, 1.0), rng.f32().powi(3)].map(|share| share * self.lumps)).collect();
        let [coarse, fine] = [rng.between(0.007, 0.018), rng.between(0.004, 0.007)]
            .map(|grain| self.noise_field((grain * self.focal).max(1.0), rng));
        let share = rng.between(0.0, 0.7);
        let field = coarse.into_iter().zip(fine).map(|(coarse, fine)| coarse * (1.0 - 0.4 * share) + fine * share);
        for ((depth, &id), lump) in canvas
            .depths
            .iter_mut()
            .zip(&canvas.ids)
            .zip(field)
            .filter(|((depth, id), _)| **id != 0 && depth.is_finite())
        {
            let [roughness, translucency] = skins[id as usize - 1];
            *depth += roughness * lump * depth.powi(2) + 1.5 * translucency;
        }
    }

    /// Moves each outline outwards or inwards, as a matching window does.
    fn fatten(&self, canvas: &mut Canvas) {
        let reach = self.fattening.abs().round() as usize;
        for step in [reach, reach * self.width].into_iter().filter(|&step| step > 0) {
            let (depths, ids) = (canvas.depths.clone(), canvas.ids.clone());
            for pixel in step..depths.len() - step {
                let takes_over = |&other: &usize| {
                    let behind = (depths[other] - depths[pixel]) / depths[pixel];
                    match self.fattening > 0.0 {
                        true => behind < -2.0 * self.bridged_jump,
                        // Even where little lies between a thing and its table, so that its foot is cut away.
                        false => ids[other] != ids[pixel] && behind > LEAST_JUMP,
                    }
                };
                if let Some(other) = [pixel - step, pixel + step].into_iter().find(takes_over) {
                    (canvas.depths[pixel], canvas.ids[pixel]) = (depths[other], ids[other]);
                }
            }
        }
    }

    /// Removes blots from dark objects, and from shiny ones also the spot that mirrors the projector.
    fn punch_holes(&self, canvas: &mut Canvas, ideal: &Canvas, dark: &[usize], rng: &mut Rng) {
        let objects = ideal.ids.iter().copied().max().unwrap_or(0);
        // For each: the level of the blots' field above which depth is lost, and how far a highlight lowers that.
        let mut finish = |id: u32| match rng.chance(self.holes) {
            _ if dark.iter().any(|&object| object + 1 == id as usize) => [rng.between(-1.5, 0.3), 0.0],
            true => [rng.between(0.2, 2.2), if rng.bool() { rng.between(1.0, 3.5) } else { 0.0 }],
            false => [f32::INFINITY, 0.0],
        };
        let finishes: Vec<[f32; 2]> = (0..=objects).map(&mut finish).collect();
        let blots = self.noise_field(rng.between(0.006, 0.018) * self.focal, rng);
        let patches = self.noise_field(rng.between(0.03, 0.12) * self.focal, rng);
        for (pixel, (blot, patch)) in blots.into_iter().zip(patches).enumerate().skip(self.width) {
            let [level, gloss] = finishes[canvas.ids[pixel] as usize];
            // What is left of a very dark thing hangs together.
            let blot = if level < 0.2 { 0.5 * blot + 0.85 * patch } else { blot };
            if level.is_finite() {
                let rise = |step: usize| ideal.depths[pixel] - ideal.depths[pixel - step];
                let slope = Vec2::new(rise(1), rise(self.width)).length() * self.focal / ideal.depths[pixel];
                // The room has fewer holes, or some frames would have no table.
                let level =
                    if canvas.ids[pixel] == 0 { level + 1.0 } else { level - gloss * (1.0 - slope / 0.45).max(0.0) };
                canvas.depths[pixel] = if blot > level { f32::INFINITY } else { canvas.depths[pixel] };
            }
        }
    }

    /// Removes surfaces at a grazing angle, and those in the projector's shadow.
    fn drop_unseen(&self, canvas: &mut Canvas, rng: &mut Rng) {
        let (depths, limits) = (canvas.depths.clone(), self.noise_field(self.grain, rng));
        for row in 0..self.height {
            let mut shadow_edge = f32::INFINITY;
            for column in (0..self.width).rev() {
                let pixel = row * self.width + column;
                // The gentler side, so that a jump is not taken for a slope.
                let rise = |step: usize| {
                    let to =
                        |other: usize| depths.get(other).map_or(f32::INFINITY, |other| (other - depths[pixel]).abs());
                    to(pixel + step).min(to(pixel.wrapping_sub(step)))
                };
                let tangent = Vec2::new(rise(1), rise(self.width)).length() * self.focal / depths[pixel];
                let projected = column as f32 - self.focal * self.baseline / depths[pixel];
                if projected > shadow_edge + 0.5 || tangent * self.grazing * (1.0 + 0.2 * limits[pixel]) > 1.0 {
                    canvas.depths[pixel] = f32::INFINITY;
                }
                shadow_edge = shadow_edge.min(projected);
            }
        }
    }

    /// The mean of each depth and those `step` before and after it, where both are on its surface.
    fn smoothed(&self, depths: &[f32], step: usize) -> Vec<f32> {
        let mut means = depths.to_vec();
        for ((mean, &before), &after) in means[step..].iter_mut().zip(depths).zip(&depths[2 * step..]) {
            if self.bridges(*mean, before) && self.bridges(*mean, after) {
                *mean = (before + *mean + after) / 3.0;
            }
        }
        means
    }

    /// Random values of deviation 1, one for each pixel, alike over `grain` pixels.
    fn noise_field(&self, grain: f32, rng: &mut Rng) -> Vec<f32> {
        let place = |pixel: usize| ((pixel as f32 / grain) as usize, (pixel as f32 / grain).fract());
        let columns: Vec<(usize, f32)> = (0..self.width).map(place).collect();
        let mut knot_row = || {
            // Blending leaves two thirds of the knots' deviation.
            let knots: Vec<f32> = (0..place(self.width).0 + 2).map(|_| 1.5 * rng.normal()).collect();
            columns.iter().map(|&(at, part)| knots[at] + (knots[at + 1] - knots[at]) * part).collect()
        };
        let rows: Vec<Vec<f32>> = (0..place(self.height).0 + 2).map(|_| knot_row()).collect();
        let mut field = Vec::with_capacity(self.width * self.height);
        for (at, part) in (0..self.height).map(place) {
            field.extend(rows[at].iter().zip(&rows[at + 1]).map(|(above, below)| above + (below - above) * part));
        }
        field
    }
}

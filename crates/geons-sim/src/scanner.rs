//! The faults of a depth camera.

use fastrand::Rng;
use geons_render::Canvas;
use glam::Vec2;

use crate::Draw;

/// A depth camera that triangulates: its errors grow with the square of the distance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sensor {
    /// Pixels in a row.
    pub width: usize,
    /// Rows.
    pub height: usize,
    /// In pixels.
    pub focal: f32,
    /// The standard deviation of the depth at 1 m, in metres.
    pub noise: f32,
    /// Pixels over which the noise is alike.
    pub grain: f32,
    /// The step between two depths that it can report, at 1 m.
    pub step: f32,
    /// How far its matching window shifts an edge, in pixels.
    pub edge_jitter: f32,
    /// Passes of a 3 × 3 mean, which rounds creases.
    pub smoothing: usize,
    /// That mean reaches over a jump in depth of up to this share, and so leaves points in the air.
    pub bridged_jump: f32,
    /// It loses a surface whose normal's cosine to the ray is under about this.
    pub grazing: f32,
    /// From the camera to the projector, in metres. What the projector cannot see has no depth.
    pub baseline: f32,
}

impl Sensor {
    /// A VGA structured-light camera.
    pub const STRUCTURED_LIGHT: Self = Self {
        width: 640,
        height: 480,
        focal: 560.0,
        noise: 0.0012,
        grain: 4.0,
        step: 0.0028,
        edge_jitter: 0.8,
        smoothing: 2,
        bridged_jump: 0.02,
        grazing: 0.2,
        baseline: 0.07,
    };

    /// A phone's depth map: small, smooth, and blurred across edges.
    pub const PHONE: Self = Self {
        width: 256,
        height: 192,
        focal: 210.0,
        noise: 0.0015,
        grain: 8.0,
        step: 0.0,
        edge_jitter: 0.3,
        smoothing: 1,
        bridged_jump: 0.1,
        grazing: 0.0,
        baseline: 0.0,
    };

    /// Some camera between a clean one and a poor one, with a wide view at a low resolution so that it is quick.
    pub fn random(rng: &mut Rng) -> Self {
        let structured = rng.chance(0.6);
        let is_lumpy = !structured && rng.bool();
        Self {
            width: 352,
            height: 264,
            focal: rng.between(260.0, 400.0),
            noise: if is_lumpy { rng.between(0.0015, 0.004) } else { rng.scale_between(0.0005, 0.0022) },
            grain: if is_lumpy { rng.between(5.0, 10.0) } else { rng.between(1.5, 5.0) },
            step: if structured { rng.between(0.001, 0.003) } else { 0.0 },
            edge_jitter: rng.between(0.1, 0.9),
            smoothing: rng.index(3) + usize::from(is_lumpy),
            bridged_jump: rng.scale_between(0.012, 0.06),
            grazing: rng.between(0.05, 0.3),
            baseline: if structured { rng.between(0.03, 0.08) } else { 0.0 },
        }
    }

    /// What it reports of a perfect rendering. Pixels without a depth become infinite.
    pub(crate) fn measure(&self, ideal: &Canvas, rng: &mut Rng) -> Canvas {
        let (width, height) = (self.width, self.height);
        let mut seen = ideal.clone();
        self.drop_unseen(&mut seen, rng);

        let mut jittered = seen.clone();
        let [across, down, noise] = [(); 3].map(|()| self.noise_field(rng));
        for (pixel, (x, y)) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).enumerate() {
            let from = Vec2::new(x as f32, y as f32) + Vec2::new(across[pixel], down[pixel]) * self.edge_jitter + 0.5;
            let source = (from.y as usize).min(height - 1) * width + (from.x as usize).min(width - 1);
            // Only edges move: on a slope a shifted depth would be noise of another size.
            if !self.bridges(seen.depths[pixel], seen.depths[source]) {
                (jittered.depths[pixel], jittered.ids[pixel]) = (seen.depths[source], seen.ids[source]);
            }
        }
        for _ in 0..self.smoothing {
            jittered.depths = self.smoothed(&self.smoothed(&jittered.depths, 1), width);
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

    /// Removes surfaces at a grazing angle, and those in the projector's shadow.
    fn drop_unseen(&self, canvas: &mut Canvas, rng: &mut Rng) {
        let (depths, limits) = (canvas.depths.clone(), self.noise_field(rng));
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
    fn noise_field(&self, rng: &mut Rng) -> Vec<f32> {
        let place = |pixel: usize| ((pixel as f32 / self.grain) as usize, (pixel as f32 / self.grain).fract());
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

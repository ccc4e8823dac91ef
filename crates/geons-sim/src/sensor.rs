//! Depth cameras of every common kind.

use fastrand::Rng;

use crate::Draw;

/// A depth camera. Its errors grow with the square of the distance.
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
    /// Pixels that its smoothing reaches each way in the last pass, and half as far in each before it.
    pub window: usize,
    /// Pixels by which things grow at their outlines; negative if they shrink.
    pub fattening: f32,
    /// The share of objects that are dark or shiny enough to have holes.
    pub holes: f32,
    /// The deviation of a slow ripple across the image, at 1 m.
    pub warp: f32,
    /// Pixels over which its matching window cannot follow a steep slope, so that round things come out pointed.
    pub stiffness: usize,
    /// The greatest deviation at 1 m of the lumps on an object, which its print, gloss or translucency adds.
    pub lumps: f32,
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
        window: 1,
        fattening: 0.0,
        holes: 0.0,
        warp: 0.0,
        stiffness: 0,
        lumps: 0.0,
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
        ..Self::STRUCTURED_LIGHT
    };

    /// Some camera of any common kind. But for a phone's, its image is the middle of the real one, to save time.
    pub fn random(rng: &mut Rng) -> Self {
        let usual = Self {
            width: 400,
            height: 300,
            focal: rng.between(500.0, 620.0),
            holes: if rng.chance(0.7) { rng.between(0.1, 0.8) } else { 0.0 },
            warp: rng.between(0.0, 0.002),
            grazing: rng.between(0.05, 0.3),
            ..Self::STRUCTURED_LIGHT
        };
        match rng.index(20) {
            0..9 => usual.structured_light(rng),
            9..14 => usual.active_stereo(rng),
            14..16 => usual.time_of_flight(rng),
            16..18 => Self::phone(rng),
            _ => usual.scanner(rng),
        }
    }

    /// Kinect and Xtion: steps in depth, ragged edges, and a shadow beside each object.
    fn structured_light(self, rng: &mut Rng) -> Self {
        Self {
            noise: rng.between(0.0006, 0.002),
            grain: rng.between(2.0, 6.0),
            step: rng.between(0.002, 0.0031),
            edge_jitter: rng.between(0.4, 1.8),
            smoothing: 1 + rng.index(3),
            window: 1 + rng.index(3),
            bridged_jump: rng.between(0.015, 0.04),
            baseline: if rng.chance(0.35) { 0.0 } else { rng.between(0.02, 0.08) },
            fattening: rng.between(-4.5, 1.0),
            stiffness: rng.index(7),
            lumps: rng.between(0.0005, 0.008),
            ..self
        }
    }

    /// RealSense and the like: smooth lumps, and objects that melt into the table.
    fn active_stereo(self, rng: &mut Rng) -> Self {
        Self {
            focal: rng.between(380.0, 640.0),
            noise: rng.between(0.001, 0.0035),
            grain: rng.between(7.0, 22.0),
            step: rng.between(0.0, 0.001),
            edge_jitter: rng.between(0.5, 2.0),
            smoothing: 2 + rng.index(3),
            window: 2 + rng.index(4),
            bridged_jump: rng.between(0.025, 0.09),
            baseline: rng.between(0.0, 0.06),
            fattening: rng.between(-1.0, 3.0),
            holes: 0.3 * self.holes,
            grazing: 0.5 * self.grazing,
            stiffness: rng.index(4),
            lumps: rng.between(0.0, 0.005),
            ..self
        }
    }

    /// Noise of each pixel's own, and points in the air behind every edge.
    fn time_of_flight(self, rng: &mut Rng) -> Self {
        Self {
            focal: rng.between(360.0, 520.0),
            noise: rng.between(0.0006, 0.002),
            grain: 1.0,
            step: 0.0,
            edge_jitter: 0.2,
            smoothing: 1,
            bridged_jump: rng.scale_between(0.03, 0.3),
            baseline: 0.0,
            warp: 2.0 * self.warp,
            lumps: rng.between(0.0, 0.003),
            ..self
        }
    }

    fn phone(rng: &mut Rng) -> Self {
        Self {
            noise: rng.between(0.001, 0.003),
            smoothing: 1 + rng.index(2),
            bridged_jump: rng.between(0.06, 0.2),
            ..Self::PHONE
        }
    }

    /// An industrial scanner or a rendering: sharp, with little noise.
    fn scanner(self, rng: &mut Rng) -> Self {
        let noise = rng.scale_between(0.0002, 0.002);
        let (grazing, holes) = (0.3 * self.grazing, 0.2 * self.holes);
        Self {
            noise,
            grain: 1.0,
            step: 0.0,
            edge_jitter: 0.0,
            smoothing: 0,
            baseline: 0.0,
            warp: 0.0,
            grazing,
            holes,
            ..self
        }
    }

    /// The same camera with pixels that are `factor` times as wide, so that as many of them show more.
    pub(crate) fn binned(self, factor: f32) -> Self {
        Self {
            focal: self.focal / factor,
            noise: if self.grain > factor { self.noise } else { self.noise * self.grain / factor },
            grain: (self.grain / factor).max(1.0),
            edge_jitter: self.edge_jitter / factor,
            window: ((self.window as f32 / factor).round() as usize).max(1),
            fattening: self.fattening / factor,
            stiffness: (self.stiffness as f32 / factor) as usize,
            ..self
        }
    }
}

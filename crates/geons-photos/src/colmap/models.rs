//! COLMAP's camera models.

use geons_io::{Camera, Grid, Lens, limits};

use super::Parsed;

pub struct CameraModel {
    id: i32,
    name: &'static str,
    /// The parameters are one or two focal lengths, the centre, and then the lens's.
    focals: usize,
    bends: usize,
}

/// Those whose lens numbers start OpenCV's, or for a fisheye, Kannala and Brandt's.
const MODELS: [CameraModel; 11] = {
    const fn model(id: i32, name: &'static str, focals: usize, bends: usize) -> CameraModel {
        CameraModel { id, name, focals, bends }
    }
    [
        model(0, "SIMPLE_PINHOLE", 1, 0),
        model(1, "PINHOLE", 2, 0),
        model(2, "SIMPLE_RADIAL", 1, 1),
        model(3, "RADIAL", 1, 2),
        model(4, "OPENCV", 2, 4),
        model(5, "OPENCV_FISHEYE", 2, 4),
        model(6, "FULL_OPENCV", 2, 8),
        model(8, "SIMPLE_RADIAL_FISHEYE", 1, 1),
        model(9, "RADIAL_FISHEYE", 1, 2),
        model(14, "SIMPLE_FISHEYE", 1, 0),
        model(15, "FISHEYE", 2, 0),
    ]
};

impl CameraModel {
    /// By its name, or its number.
    pub fn named(name: &str) -> Parsed<&'static Self> {
        let found = MODELS.iter().find(|model| model.name == name || name.parse() == Ok(model.id));
        found.ok_or_else(|| {
            format!(
                "the camera model {:?} is not read; `colmap image_undistorter` makes one that is",
                name.chars().take(40).collect::<String>()
            )
        })
    }

    pub fn parameters(&self) -> usize {
        self.focals + 2 + self.bends
    }

    pub fn camera(&self, [width, height]: [u64; 2], parameters: &[f64]) -> Parsed<Camera> {
        if parameters.len() != self.parameters() {
            return Err(format!(
                "a {} camera has {} parameters, not {}",
                self.name,
                self.parameters(),
                parameters.len()
            ));
        }
        if !(1..=limits::PIXELS as u64).contains(&width.saturating_mul(height)) {
            return Err(format!("{width} × {height} is no size of a photo"));
        }
        let (focals, rest) = parameters.split_at(self.focals);
        if !(parameters.iter().all(|value| value.abs() < 1e9) && focals.iter().all(|&focal| focal >= 1.0)) {
            return Err(format!("{parameters:?} is no camera"));
        }
        let bend = |index: usize| *rest.get(2 + index).unwrap_or(&0.0);
        let lens = match self.bends {
            _ if self.name.ends_with("FISHEYE") => Lens::Fisheye(std::array::from_fn(bend)),
            0 => Lens::Pinhole,
            _ => Lens::BrownConrady(std::array::from_fn(bend)),
        };
        // COLMAP has the centre of the top left pixel at (0.5, 0.5).
        let (size, cx, cy) =
            (Some(Grid { width: width as usize, height: height as usize }), rest[0] - 0.5, rest[1] - 0.5);
        Ok(Camera { size, fx: focals[0], fy: focals[self.focals - 1], cx, cy, lens, ..Camera::default() })
    }
}

use glam::{DMat2, DMat3, DVec2, DVec3};
use serde::Serialize;

use crate::error::{Result, bail, quoted};

/// How a lens bends the point (x/z, y/z).
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(tag = "model", content = "coefficients", rename_all = "snake_case")]
pub enum Lens {
    /// Not at all.
    #[default]
    Pinhole,
    /// OpenCV's model in full: k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4, τx, τy.
    BrownConrady([f64; 14]),
    /// RealSense's, whose tangential terms act on the radially distorted point: k1, k2, p1, p2, k3.
    ModifiedBrownConrady([f64; 5]),
    /// Kannala and Brandt's: the radius is θ(1 + k1 θ² + k2 θ⁴ + k3 θ⁶ + k4 θ⁸) at the angle θ from the axis.
    Fisheye([f64; 4]),
}

impl Lens {
    /// `model` is the name that ROS, Kalibr or RealSense gives; OpenCV gives none.
    pub fn named(model: &str, coefficients: &[f64]) -> Result<Self> {
        let name = model.rsplit('.').next().unwrap_or(model).to_lowercase().replace(['_', '-', ' '], "");
        let bends = coefficients.iter().any(|&coefficient| coefficient != 0.0);
        Ok(match (name.as_str(), coefficients) {
            ("equidistant" | "fisheye" | "kannalabrandt4", &[k1, k2, k3, k4] | &[k1, k2, k3, k4, 0.0]) => {
                Self::Fisheye([k1, k2, k3, k4])
            }
            ("none", _) => Self::Pinhole,
            _ if !bends => Self::Pinhole,
            // The RealSense SDK projects both of these with the same formula.
            ("modifiedbrownconrady" | "inversebrownconrady", &[k1, k2, p1, p2, k3]) => {
                Self::ModifiedBrownConrady([k1, k2, p1, p2, k3])
            }
            ("" | "plumbbob" | "rationalpolynomial" | "radtan" | "radialtangential" | "brownconrady", _) => {
                if ![4, 5, 8, 12, 14].contains(&coefficients.len()) {
                    bail!("{} distortion numbers, where a lens has 4, 5, 8, 12 or 14", coefficients.len());
                }
                Self::BrownConrady(std::array::from_fn(|index| *coefficients.get(index).unwrap_or(&0.0)))
            }
            _ => bail!("the lens model {} with {} numbers is not known", quoted(model), coefficients.len()),
        })
    }

    /// Where the lens puts an ideal point.
    pub fn distort(&self, point: DVec2) -> DVec2 {
        let r2 = point.length_squared();
        let radial = |k1: f64, k2: f64, k3: f64| 1.0 + r2 * (k1 + r2 * (k2 + r2 * k3));
        let tangential = |DVec2 { x, y }, p1: f64, p2: f64| {
            DVec2::new(2.0 * p1 * x * y + p2 * (r2 + 2.0 * x * x), p1 * (r2 + 2.0 * y * y) + 2.0 * p2 * x * y)
        };
        match *self {
            Self::Pinhole => point,
            Self::BrownConrady([k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4, tilt_x, tilt_y]) => {
                let prism = DVec2::new(s1 + s2 * r2, s3 + s4 * r2) * r2;
                let bent = point * (radial(k1, k2, k3) / radial(k4, k5, k6)) + tangential(point, p1, p2) + prism;
                if tilt_x == 0.0 && tilt_y == 0.0 { bent } else { onto_tilted_sensor(bent, tilt_x, tilt_y) }
            }
            Self::ModifiedBrownConrady([k1, k2, p1, p2, k3]) => {
                let bent = point * radial(k1, k2, k3);
                bent + tangential(bent, p1, p2)
            }
            Self::Fisheye([k1, k2, k3, k4]) => {
                let angle = r2.sqrt().atan();
                let square = angle * angle;
                point.normalize_or_zero() * angle * (1.0 + square * (k1 + square * (k2 + square * (k3 + square * k4))))
            }
        }
    }

    /// The ideal point that the lens puts at `bent`. `None` past the radius where the model folds back.
    #[inline]
    pub fn undistort(&self, bent: DVec2) -> Option<DVec2> {
        if matches!(self, Self::Pinhole) { Some(bent) } else { self.invert(bent) }
    }

    /// Newton's method, which unlike the usual fixed-point iteration converges in the corners of wide lenses.
    fn invert(&self, bent: DVec2) -> Option<DVec2> {
        const STEP: f64 = 1e-7;
        let mut point = bent;
        for _ in 0..30 {
            let here = self.distort(point);
            if here.abs_diff_eq(bent, 1e-9) {
                return Some(point);
            }
            let slope = |axis: DVec2| (self.distort(point + axis * STEP) - here) / STEP;
            let jacobian = DMat2::from_cols(slope(DVec2::X), slope(DVec2::Y));
            let unfolded = jacobian.determinant() > 0.0 && jacobian.x_axis.x > 0.0;
            point = if unfolded { point + jacobian.inverse() * (bent - here) } else { point * 0.8 };
        }
        None
    }
}

/// OpenCV's Scheimpflug model: turn the ray into the sensor's frame, then project along the optical axis.
fn onto_tilted_sensor(point: DVec2, tilt_x: f64, tilt_y: f64) -> DVec2 {
    let sensor_from_lens = DMat3::from_rotation_y(-tilt_y) * DMat3::from_rotation_x(-tilt_x);
    let (ray, axis) = (sensor_from_lens * point.extend(1.0), sensor_from_lens * DVec3::Z);
    ray.truncate() * (axis.z / ray.z) - axis.truncate()
}

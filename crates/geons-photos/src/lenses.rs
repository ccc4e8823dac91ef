//! Which photos share a lens, and what is known of it beforehand.

use geons_io::{Camera, Grid, Lens};
use glam::DVec2;
use nalgebra::Vector6;

use crate::geometry::Optics;
use crate::view::View;

/// What an unknown focal length is tried at, in longer sides of the photo: from 95° to 16° of view.
pub const FOCAL_GUESSES: [f64; 5] = [0.45, 0.8, 1.3, 2.1, 3.5];
/// Standard deviations of the logarithm of the focal length.
const GUESSED: f64 = 1.0;
const STATED: f64 = 0.05;
/// Those of k₁ and k₂, of the centre as a share of the longer side, and of the aspect.
const BEND: [f64; 2] = [0.3, 0.1];
const CENTER: f64 = 0.01;
const ASPECT: f64 = 0.001;

pub struct Prior {
    pub optics: Optics,
    /// The standard deviation of each of [`Optics::numbers`]. Zero holds it fixed.
    pub deviations: Vector6<f64>,
}

impl Prior {
    pub fn is_guess(&self) -> bool {
        self.deviations[0] == GUESSED
    }

    fn of(view: &View, has_both_orientations: bool) -> Self {
        if let Some(camera) = &view.calibration {
            return Self { optics: Optics::ideal(camera.fx), deviations: Vector6::zeros() };
        }
        // Which way a photo was turned upright is unknown, so an offset centre cannot be shared with it.
        let shape = f64::from(!has_both_orientations && view.start.is_none());
        let (focal, deviation) = view.focal.map_or((view.longer_side(), GUESSED), |focal| (focal, STATED));
        let center = shape * CENTER * view.longer_side();
        let started = |camera: &Camera| Optics {
            center: DVec2::new(camera.cx, camera.cy) - view.middle(),
            aspect: camera.fy / camera.fx,
            ..Optics::ideal(camera.fx)
        };
        let optics = view.start.as_ref().map_or(Optics::ideal(focal), started);
        Self { optics, deviations: Vector6::new(deviation, BEND[0], BEND[1], center, center, shape * ASPECT) }
    }
}

pub struct Lenses {
    pub priors: Vec<Prior>,
    pub of_photo: Vec<usize>,
}

impl Lenses {
    /// Photos share a lens if they have one size, upright or not, and nothing says that their cameras differ.
    pub fn of(views: &[View]) -> Self {
        let sides = |Grid { width, height }: Grid| (width.max(height), width.min(height));
        let are_alike = |a: &View, b: &View| {
            (sides(a.original), &a.camera, a.focal, &a.start, &a.calibration)
                == (sides(b.original), &b.camera, b.focal, &b.start, &b.calibration)
        };
        let mut firsts: Vec<&View> = Vec::new();
        let lens_of = |view| {
            firsts.iter().position(|first| are_alike(first, view)).unwrap_or_else(|| {
                firsts.push(view);
                firsts.len() - 1
            })
        };
        let of_photo = views.iter().map(lens_of).collect();
        let prior = |first: &&View| {
            Prior::of(first, views.iter().any(|view| are_alike(first, view) && view.original != first.original))
        };
        Self { priors: firsts.iter().map(prior).collect(), of_photo }
    }
}

/// The camera of a view's reduced photo.
pub fn camera_of(view: &View, optics: &Optics) -> Camera {
    let [cx, cy] = (optics.center + view.middle()).into();
    let lens = Lens::BrownConrady(std::array::from_fn(|index| if index < 2 { optics.radial[index] } else { 0.0 }));
    let (fx, fy) = (optics.focal, optics.focal * optics.aspect);
    view.calibration.clone().unwrap_or(Camera {
        size: Some(view.photo.size()),
        fx,
        fy,
        cx,
        cy,
        lens,
        ..Camera::default()
    })
}

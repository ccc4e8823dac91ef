//! The real scene in a picture.

use geons_io::{Grid, Scan};
use glam::{Vec2, Vec3};
use rayon::prelude::*;

use crate::light::Light;
use crate::splats::Splats;
use crate::{Canvas, Exhibit, View};

/// Linear RGB.
const BACKGROUND: Vec3 = Vec3::new(0.007, 0.008, 0.012);
/// More points than this would only cover each other.
const MOST_POINTS: usize = 1_500_000;

/// What one sample of the picture sees of the scan.
#[derive(Clone, Copy)]
pub(super) struct Real {
    /// Linear RGB.
    pub color: Vec3,
    /// Infinite where nothing was measured.
    pub depth: f32,
    pub item: Option<usize>,
}

impl Real {
    pub const NOTHING: Self = Self { color: BACKGROUND, depth: f32::INFINITY, item: None };
}

pub(super) struct Backdrop<'a> {
    scan: &'a Scan,
    exhibit: &'a Exhibit,
    view: View,
    light: Light,
    source: Source,
}

enum Source {
    /// The scan's own pixels, with a colour for each.
    Photo(Grid, Vec<Vec3>),
    /// Drawn with the index of each point, or of each triangle's first corner.
    Drawn(Canvas),
}

impl<'a> Backdrop<'a> {
    /// `is_photo` says that `view` is the scan's own camera, at any size.
    pub fn new(scan: &'a Scan, exhibit: &'a Exhibit, view: View, light: Light, is_photo: bool) -> Self {
        let color = |point| color_of(scan, exhibit, &light, point);
        let source = match scan.grid.filter(|_| is_photo) {
            Some(grid) => Source::Photo(grid, (0..scan.points.len()).into_par_iter().map(color).collect()),
            None => Source::Drawn(draw(scan, exhibit, view)),
        };
        Self { scan, exhibit, view, light, source }
    }

    #[inline]
    pub fn at(&self, sample: usize) -> Real {
        match &self.source {
            Source::Photo(grid, colors) => self.in_photo(*grid, colors, sample),
            Source::Drawn(canvas) if canvas.depths[sample].is_finite() => {
                let point = canvas.ids[sample] as usize;
                let color = color_of(self.scan, self.exhibit, &self.light, point) * relief_at(canvas, sample);
                Real { color, depth: canvas.depths[sample], item: self.exhibit.item_of(point) }
            }
            Source::Drawn(_) => Real::NOTHING,
        }
    }

    /// The colour between the four nearest pixels, with the depth and item of the nearest.
    fn in_photo(&self, Grid { width, height }: Grid, colors: &[Vec3], sample: usize) -> Real {
        let last = Vec2::new(width as f32, height as f32) - 1.0;
        let at = Vec2::new((sample % self.view.width) as f32, (sample / self.view.width) as f32);
        let at = (at + 0.5) * width as f32 / self.view.width as f32 - 0.5;
        let at = at.clamp(Vec2::ZERO, last);
        let pixel = |at: Vec2| at.y.min(last.y) as usize * width + at.x.min(last.x) as usize;
        let share = at - at.as_uvec2().as_vec2();
        let row = |at: Vec2| colors[pixel(at)].lerp(colors[pixel(at + Vec2::X)], share.x);
        let nearest = pixel(at + 0.5);
        let depth = self.view.camera_from_scene.transform_point3(self.scan.points[nearest]).z;
        Real {
            color: row(at).lerp(row(at + Vec2::Y), share.y),
            depth: if depth > 0.0 { depth } else { f32::INFINITY },
            item: self.exhibit.item_of(nearest),
        }
    }
}

/// Items are not coloured beside virtual objects.
#[inline]
fn color_of(scan: &Scan, exhibit: &Exhibit, light: &Light, point: usize) -> Vec3 {
    if exhibit.is_grey && !scan.points[point].is_finite() {
        return BACKGROUND;
    }
    light.colors_of(scan, exhibit, point)[usize::from(exhibit.props.is_empty())]
}

fn draw(scan: &Scan, exhibit: &Exhibit, view: View) -> Canvas {
    let mut canvas = Canvas::new(view);
    if scan.triangles.is_empty() {
        let Splats { points, radii } = Splats::of(scan, exhibit, MOST_POINTS);
        for (point, radius) in points.into_iter().zip(radii) {
            let position = scan.points[point as usize];
            canvas.disc(position, (radius * view.focal / view.project(position).z).clamp(1.5, 16.0), point);
        }
    }
    for triangle in &scan.triangles {
        canvas.triangle(triangle.map(|corner| view.project(scan.points[corner as usize])), triangle[0]);
    }
    canvas
}

/// Eye-dome lighting: a sample is darker the more its neighbours stand in front of it. It needs no normals.
fn relief_at(canvas: &Canvas, sample: usize) -> f32 {
    const STEP: usize = 8;
    let (depth, row) = (canvas.depths[sample], STEP * canvas.view.width);
    let around = [sample + STEP, sample.wrapping_sub(STEP), sample + row, sample.wrapping_sub(row)];
    let rise: f32 =
        around.iter().filter_map(|&other| canvas.depths.get(other)).map(|other| (depth - other).max(0.0)).sum();
    let slope = rise * canvas.view.focal / (depth * STEP as f32);
    0.25 + 0.75 / (1.0 + 0.08 * slope)
}

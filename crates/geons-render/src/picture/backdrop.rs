//! The real scene in a picture.

use geons_io::Grid;
use glam::{Vec2, Vec3};
use rayon::prelude::*;

use crate::facets::Facets;
use crate::paint::Paint;
use crate::splats::Splats;
use crate::{Canvas, View};

/// Linear RGB.
const BACKGROUND: Vec3 = Vec3::new(0.007, 0.008, 0.012);
/// More points than this would only cover each other.
const MOST_POINTS: usize = 1_500_000;
/// A disc that lies in its surface covers less of the picture than one that faces the viewer.
const FLAT_GROWTH: f32 = 1.25;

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
    paint: &'a Paint<'a>,
    view: View,
    /// One for each of the scan's points, or of its facets' corners. Those that are not drawn may be left black.
    colors: Vec<Vec3>,
    source: Source,
}

enum Source {
    /// The scan's own pixels.
    Photo(Grid),
    /// Drawn with the index of each point.
    Discs(Canvas),
    /// Drawn with the index of each facet. Their corners are projected, and each has a point of the scan beside it.
    Triangles(Canvas, Facets, Vec<u32>),
}

impl<'a> Backdrop<'a> {
    /// `is_photo` says that `view` is the scan's own camera, at any size.
    pub fn new(paint: &'a Paint<'a>, view: View, is_photo: bool) -> Self {
        let source = paint.scan.grid.filter(|_| is_photo).map_or_else(|| draw(paint, view), Source::Photo);
        let mut is_seen = vec![!matches!(source, Source::Discs(_)); paint.scan.points.len()];
        if let Source::Discs(Canvas { depths, ids, .. }) = &source {
            ids.iter()
                .zip(depths)
                .filter(|(_, depth)| depth.is_finite())
                .for_each(|(&id, _)| is_seen[id as usize] = true);
        }
        let color = |(point, is_seen)| if is_seen { color_of(paint, point) } else { Vec3::ZERO };
        let mut colors = is_seen.into_par_iter().enumerate().map(color).collect();
        if let Source::Triangles(_, facets, _) = &source {
            colors = facets.extended(colors, Vec3::midpoint);
        }
        Self { paint, view, colors, source }
    }

    #[inline]
    pub fn at(&self, sample: usize) -> Real {
        let drawn = |canvas: &Canvas, color: Vec3, point: usize| Real {
            color: color * relief_at(canvas, sample),
            depth: canvas.depths[sample],
            item: self.paint.exhibit.item_of(point),
        };
        match &self.source {
            Source::Photo(grid) => self.in_photo(*grid, sample),
            Source::Discs(canvas) | Source::Triangles(canvas, ..) if canvas.depths[sample].is_infinite() => {
                Real::NOTHING
            }
            Source::Discs(canvas) => {
                drawn(canvas, self.colors[canvas.ids[sample] as usize], canvas.ids[sample] as usize)
            }
            Source::Triangles(canvas, facets, sources) => {
                let corners = facets.triangles[canvas.ids[sample] as usize].1.map(|corner| corner as usize);
                let at = Vec2::new((sample % self.view.width) as f32, (sample / self.view.width) as f32);
                let [a, b, c] = corners.map(|corner| facets.corners[corner].truncate() - at);
                let areas = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)).abs() + 1e-12;
                let color: Vec3 = (0..3).map(|corner| self.colors[corners[corner]] * areas[corner]).sum();
                drawn(canvas, color / areas.element_sum(), sources[corners[areas.max_position()]] as usize)
            }
        }
    }

    /// Whether a point of the scan is in the picture, with nothing well in front of it.
    pub fn shows(&self, point: Vec3) -> bool {
        let at = self.view.project(point);
        self.view.pixel_at(at).is_some_and(|sample| (self.at(sample).depth / at.z - 1.0).abs() < 0.015)
    }

    /// The colour between the four nearest pixels, with the depth and item of the nearest.
    fn in_photo(&self, Grid { width, height }: Grid, sample: usize) -> Real {
        let Self { paint, colors, .. } = self;
        let last = Vec2::new(width as f32, height as f32) - 1.0;
        let at = Vec2::new((sample % self.view.width) as f32, (sample / self.view.width) as f32);
        let at = (at + 0.5) * width as f32 / self.view.width as f32 - 0.5;
        let at = at.clamp(Vec2::ZERO, last);
        let pixel = |at: Vec2| at.y.min(last.y) as usize * width + at.x.min(last.x) as usize;
        let share = at - at.as_uvec2().as_vec2();
        let row = |at: Vec2| colors[pixel(at)].lerp(colors[pixel(at + Vec2::X)], share.x);
        let nearest = pixel(at + 0.5);
        let depth = self.view.camera_from_scene.transform_point3(paint.scan.points[nearest]).z;
        Real {
            color: row(at).lerp(row(at + Vec2::Y), share.y),
            depth: if depth > 0.0 { depth } else { f32::INFINITY },
            item: paint.exhibit.item_of(nearest),
        }
    }
}

/// Items are not coloured beside virtual objects.
#[inline]
fn color_of(paint: &Paint, point: usize) -> Vec3 {
    if paint.exhibit.is_grey && !paint.scan.points[point].is_finite() {
        return BACKGROUND;
    }
    paint.colors_of(point)[usize::from(paint.exhibit.props.is_empty())]
}

/// All that is not cut away for this view.
fn draw(paint: &Paint, view: View) -> Source {
    let (scan, mut canvas) = (paint.scan, Canvas::new(view));
    let made = paint.cutaway.map_or(0, |room| room.made_for(view.camera_from_scene.inverse().translation.into()));
    if scan.triangles.is_empty() {
        let is_kept = |point| paint.cuts_of_point(point) & made == 0;
        let Splats { points, radii } = Splats::of(scan, paint.exhibit, MOST_POINTS, is_kept);
        for (point, radius) in points.into_iter().zip(radii) {
            let position = scan.points[point as usize];
            let radius = (radius * view.focal / view.project(position).z).clamp(1.5, 24.0);
            // The pixels of one frame tile the picture as they are.
            match Some(paint.normal_of(point as usize)).filter(|&normal| normal != Vec3::ZERO && scan.grid.is_none()) {
                Some(normal) => draw_flat_disc(&mut canvas, position, normal, FLAT_GROWTH * radius, point),
                None => canvas.disc(position, radius, point),
            }
        }
        return Source::Discs(canvas);
    }
    let mut facets = Facets::of(paint);
    facets.corners.iter_mut().for_each(|corner| *corner = view.project(*corner));
    for ((_, triangle), id) in facets.triangles.iter().zip(0..).filter(|((cuts, _), _)| cuts & made == 0) {
        canvas.triangle(triangle.map(|corner| facets.corners[corner as usize]), id);
    }
    let sources = facets.sources();
    Source::Triangles(canvas, facets, sources)
}

/// Draws a disc of `radius` samples that lies in its surface, where one that faced the viewer would bulge out of it.
fn draw_flat_disc(canvas: &mut Canvas, position: Vec3, normal: Vec3, radius: f32, id: u32) {
    let (view, at) = (canvas.view, canvas.view.project(position));
    let normal = view.camera_from_scene.transform_vector3(normal);
    let facing = normal.dot(view.camera_from_scene.transform_point3(position).normalize_or_zero());
    // How fast it recedes across the picture. One that is seen edge on keeps some width.
    let slope = -normal.truncate() / facing.abs().max(0.35).copysign(facing);
    let last = Vec2::new(view.width as f32, view.height as f32);
    let [from, to] =
        [1.0 - radius, 1.0 + radius].map(|end| (at.truncate() + end).clamp(Vec2::ZERO, last).as_usizevec2());
    for (x, y) in (from.y..to.y).flat_map(|y| (from.x..to.x).map(move |x| (x, y))) {
        let offset = Vec2::new(x as f32, y as f32) - at.truncate();
        let offset = offset.extend(slope.dot(offset));
        // Slightly domed, so that overlapping ones part half-way between them.
        let depth = at.z * (1.0 + (offset.z + 0.5 * offset.length_squared() / radius) / view.focal);
        let sample = y * view.width + x;
        if offset.length_squared() <= radius * radius && depth > 0.0 && depth < canvas.depths[sample] {
            (canvas.depths[sample], canvas.ids[sample]) = (depth, id);
        }
    }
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

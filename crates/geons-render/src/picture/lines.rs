//! The lines that are drawn over a picture: boxes, and the outlines and axes of exact parts.

use geons_io::Mesh;
use glam::{Vec2, Vec3};

use crate::light::linear;
use crate::rods::{box_edges, rods};
use crate::{Canvas, Exhibit, View};

/// In samples.
const WIDTH: usize = 3;
/// Two faces meet in a crease if the cosine between them is less.
const CREASE: f32 = 0.6;

/// Each sample's line, if it has one.
pub(super) struct Lines {
    canvas: Canvas,
    /// Linear, for each of the canvas's ids.
    colors: Vec<Vec3>,
}

impl Lines {
    pub fn new(exhibit: &Exhibit, view: View) -> Self {
        let mut lines = Self { canvas: Canvas::new(view), colors: Vec::new() };
        for (item, frame) in exhibit.items.iter().filter_map(|item| Some((item, item.scan_from_box?))) {
            let (width, id) =
                (WIDTH as f32 * view.project(frame.translation.into()).z / view.focal, lines.colors.len() as u32);
            lines.colors.push(linear(item.color).lerp(Vec3::ONE, 0.35));
            let Some((mesh, _)) = &item.mesh else {
                let (corners, triangles) = rods(box_edges(frame), width);
                lines.canvas.mesh(&corners, &triangles, id);
                continue;
            };
            lines.outline(mesh, id);
            let eye = Vec3::from(view.camera_from_scene.inverse().translation);
            for (line, color) in item.axes() {
                // At half their distance, so that the part does not hide them.
                let (corners, triangles) = rods([line.map(|end| end.midpoint(eye))].into_iter(), 0.6 * width);
                lines.canvas.mesh(&corners, &triangles, lines.colors.len() as u32);
                lines.colors.push(linear(color));
            }
        }
        lines
    }

    /// The depth and the colour.
    pub fn at(&self, sample: usize) -> Option<(f32, Vec3)> {
        let depth = Some(self.canvas.depths[sample]).filter(|depth| depth.is_finite())?;
        Some((depth, self.colors[self.canvas.ids[sample] as usize]))
    }

    /// Draws where the mesh ends before something farther, and its creases.
    fn outline(&mut self, mesh: &Mesh, id: u32) {
        let view = self.canvas.view;
        let mut corners: Vec<Vec3> = mesh.corners.iter().map(|&corner| view.project(corner)).collect();
        let (low, high) = corners
            .iter()
            .fold((Vec2::MAX, Vec2::MIN), |(low, high), at| (low.min(at.truncate()), high.max(at.truncate())));
        let whole = Vec2::new(view.width as f32, view.height as f32);
        let [low, high] =
            [low - 2.0 * WIDTH as f32, high + 2.0 * WIDTH as f32].map(|at| at.clamp(Vec2::ZERO, whole).floor());
        let (first, size) = (low.as_usizevec2(), (high - low).as_usizevec2());
        corners.iter_mut().for_each(|at| *at -= low.extend(0.0));
        let mut own = Canvas::new(View { principal: view.principal - low, width: size.x, height: size.y, ..view });
        (0..)
            .zip(&mesh.triangles)
            .for_each(|(face, triangle)| own.triangle(triangle.map(|corner| corners[corner as usize]), face));

        let normal_at = |sample: usize| {
            let [a, b, c] = mesh.triangles[own.ids[sample] as usize].map(|corner| mesh.corners[corner as usize]);
            view.camera_from_scene.transform_vector3((b - a).cross(c - a).normalize_or_zero())
        };
        for (x, y) in (WIDTH..size.y.saturating_sub(WIDTH))
            .flat_map(|y| (WIDTH..size.x.saturating_sub(WIDTH)).map(move |x| (x, y)))
        {
            let (sample, depth) = (y * size.x + x, own.depths[y * size.x + x]);
            let differs = |reach: usize, is_line: &dyn Fn(usize) -> bool| {
                [reach, reach * size.x].into_iter().any(|step| is_line(sample + step) || is_line(sample - step))
            };
            let is_beyond = |other: usize| {
                let step = own.view.ray(other) * own.depths[other] - own.view.ray(sample) * depth;
                own.depths[other].is_infinite()
                    || (step.z > 0.0 && step.dot(normal_at(sample)).abs() > 3.0 * WIDTH as f32 * depth / view.focal)
            };
            let is_crease = |other: usize| normal_at(sample).dot(normal_at(other)).abs() < CREASE;
            let at = (first.y + y) * view.width + first.x + x;
            if depth < self.canvas.depths[at] && (differs(WIDTH, &is_beyond) || differs(1, &is_crease)) {
                (self.canvas.depths[at], self.canvas.ids[at]) = (depth, id);
            }
        }
    }
}

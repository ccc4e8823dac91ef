//! What each layer of the page draws.

use geons_io::srgb_from_linear;
use geons_surface::statistics::median;
use glam::Vec3;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::Page;
use super::meshes::{Meshes, corners, encoded, vectors};
use crate::Prop;
use crate::framing::Framing;
use crate::light::Light;
use crate::rods::{box_edges, rods};
use crate::splats::Splats;

/// A phone turns this many smoothly. A mesh with more corners is shown as some of them.
const MOST_POINTS: usize = 400_000;

impl Page<'_> {
    /// Those that have something to draw. The last stage of the result is shown, over the scan.
    pub(super) fn layers(&self, framing: &Framing, light: &Light, meshes: &mut Meshes) -> Vec<Value> {
        let items = self.exhibit.items.iter().enumerate();
        let boxes = items.filter_map(|(index, item)| {
            let frame = item.scan_from_box?;
            let width = (0.0028 * framing.radius).min(0.01 * frame.transform_vector3(Vec3::ONE).length());
            let whole = item
                .mesh
                .clone()
                .map_or_else(|| rods(box_edges(frame), width), |(mesh, _)| (mesh.corners, mesh.triangles));
            let axes = item.axes().map(move |(line, color)| (rods([line].into_iter(), 2.0 * width), color));
            let meshes = [(whole, item.color.map(|part| part / 3 * 2 + 85))].into_iter().chain(axes);
            Some(meshes.map(move |(mesh, color)| Prop::plain(String::new(), mesh, color, Some(index))))
        });
        let is_rejected = |prop: &Prop| prop.item.is_some_and(|item| self.exhibit.items[item].is_rejected);
        let (rejected, boxes): (Vec<Prop>, Vec<Prop>) = boxes.flatten().partition(is_rejected);
        let (has_objects, has_props) = (!boxes.is_empty(), !self.exhibit.props.is_empty());
        let (scan, graph) = (vec![self.scan_draw(light, meshes)], self.graph_draws(framing, meshes));
        let mut draws = |props: &[Prop]| props.iter().flat_map(|prop| meshes.draws_of(prop)).collect::<Vec<Value>>();
        let layers = [
            ("scan", true, scan),
            ("primitives", !has_objects, draws(&self.primitives)),
            ("graph", false, graph),
            ("objects", !has_props, draws(&boxes)),
            ("rejected", true, draws(&rejected)),
            ("virtual", true, draws(&self.exhibit.props)),
        ];
        let layers = layers.into_iter().filter(|(_, _, draws)| !draws.is_empty());
        layers.map(|(name, is_shown, draws)| json!({"name": name, "isShown": is_shown, "draws": draws})).collect()
    }

    fn scan_draw(&self, light: &Light, meshes: &mut Meshes) -> Value {
        let (scan, exhibit) = (self.scan, &self.exhibit);
        let is_mesh = !scan.triangles.is_empty() && scan.points.len() <= MOST_POINTS;
        let Splats { points, radii } = if is_mesh {
            Splats { points: (0..scan.points.len() as u32).collect(), radii: Vec::new() }
        } else {
            Splats::of(scan, exhibit, MOST_POINTS)
        };
        let covers = exhibit.covers();
        let look = |&point: &u32| {
            let (position, item) = (scan.points[point as usize], exhibit.item_of(point as usize));
            let colors = light.colors_of(scan, exhibit, point as usize);
            let [own, [red, green, blue]] = colors.map(|color| color.to_array().map(srgb_from_linear));
            let is_covered = covers.iter().flatten().any(|cover| cover.holds(position, item));
            (own, [red, green, blue, if is_covered { 0 } else { 255 }])
        };
        let (colors, tints): (Vec<[u8; 3]>, Vec<[u8; 4]>) = points.par_iter().map(look).unzip();
        let widest = radii.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        let mesh = json!({
            "position": vectors(points.iter().map(|&point| scan.points[point as usize])),
            "color": encoded(colors.into_iter().flatten()),
            "tint": encoded(tints.into_iter().flatten()),
            "owner": owners(points.iter().map(|&point| exhibit.item_of(point as usize))),
            "width": encoded(radii.iter().map(|radius| (255.0 * radius / widest).round() as u8)),
            "corners": corners(if is_mesh { &scan.triangles } else { &[] }),
        });
        json!({"mesh": meshes.add(mesh), "radius": widest})
    }

    fn graph_draws(&self, framing: &Framing, meshes: &mut Meshes) -> Vec<Value> {
        if self.nodes.is_empty() {
            return Vec::new();
        }
        let lines = self.edges.iter().map(|ends| ends.map(|end| self.nodes[end].position));
        let usual = median(lines.clone().map(|[from, to]: [Vec3; 2]| from.distance(to))).unwrap_or(framing.radius);
        let radius = (0.016 * framing.radius).min(0.15 * usual);
        let mut draws = meshes.draws_of(&Prop::plain(String::new(), rods(lines, 0.3 * radius), [255; 3], None));
        let nodes = json!({
            "position": vectors(self.nodes.iter().map(|node| node.position)),
            "color": encoded(self.nodes.iter().flat_map(|node| node.color)),
            "owner": owners(self.nodes.iter().map(|node| node.item)),
        });
        draws.push(json!({"mesh": meshes.add(nodes), "radius": radius}));
        draws
    }
}

/// Each index plus one, or zero, in 16 bits.
fn owners(items: impl Iterator<Item = Option<usize>>) -> String {
    encoded(items.flat_map(|item| item.and_then(|item| u16::try_from(item + 1).ok()).unwrap_or(0).to_le_bytes()))
}

//! What each layer of the page draws.

use geons_io::srgb_from_linear;
use geons_surface::statistics::{median, spread};
use glam::Vec3;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::Page;
use super::meshes::{Meshes, corners, encoded, vectors};
use crate::Prop;
use crate::cutaway::Cuts;
use crate::facets::Facets;
use crate::framing::Framing;
use crate::paint::Paint;
use crate::rods::{box_edges, rods};
use crate::splats::Splats;

/// A phone turns this many smoothly. A mesh with more corners is shown as some of them.
const MOST_POINTS: usize = 400_000;

impl Page<'_> {
    /// Those that have something to draw. The last stage of the result is shown, over the scan.
    pub(super) fn layers(&self, framing: &Framing, paint: &Paint, meshes: &mut Meshes) -> Vec<Value> {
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
        let outlines = self.planes().map(|(index, plane, item)| {
            let color = item.color.map(|part| part / 2 + 128);
            Prop::plain(String::new(), rods(plane.edges(), 0.0028 * framing.radius), color, Some(index))
        });
        let (scan, graph) = (vec![self.scan_draw(paint, meshes)], self.graph_draws(framing, meshes));
        let primitives = self.primitives.iter().flat_map(|prop| primitive_draws(prop, paint, meshes)).collect();
        let mut draws = |props: &[Prop]| props.iter().flat_map(|prop| meshes.draws_of(prop)).collect::<Vec<Value>>();
        let layers = [
            ("scan", true, scan),
            ("primitives", !has_objects && !has_props, primitives),
            ("graph", false, graph),
            ("objects", !has_props, draws(&boxes)),
            ("rejected", true, draws(&rejected)),
            ("virtual", true, draws(&self.exhibit.props)),
            ("outlines", false, draws(&outlines.collect::<Vec<_>>())),
        ];
        let layers = layers.into_iter().filter(|(_, _, draws)| !draws.is_empty());
        layers.map(|(name, is_shown, draws)| json!({"name": name, "isShown": is_shown, "draws": draws})).collect()
    }

    fn scan_draw(&self, paint: &Paint, meshes: &mut Meshes) -> Value {
        let (scan, exhibit) = (self.scan, &self.exhibit);
        let colors_of = |point: u32| paint.colors_of(point as usize);
        let (positions, points, colors, radii, triangles, runs): (Vec<Vec3>, Vec<u32>, Vec<_>, Vec<f32>, _, _);
        if !scan.triangles.is_empty() && scan.points.len() <= MOST_POINTS {
            let facets = Facets::of(paint);
            let own = (0..scan.points.len() as u32).into_par_iter().map(colors_of).collect();
            colors = facets.extended(own, |a, b| [0, 1].map(|which| a[which].midpoint(b[which])));
            (points, radii, positions) = (facets.sources(), Vec::new(), facets.corners);
            (triangles, runs) = in_runs(facets.triangles);
        } else {
            let splats = Splats::of(scan, exhibit, MOST_POINTS, |_| true);
            let discs = splats.points.into_par_iter().zip(splats.radii);
            let (discs, of_discs) = in_runs(discs.map(|disc| (paint.cuts_of_point(disc.0 as usize), disc)).collect());
            ((points, radii), triangles, runs) = (discs.into_iter().unzip(), Vec::new(), of_discs);
            positions = points.iter().map(|&point| scan.points[point as usize]).collect();
            colors = points.par_iter().copied().map(colors_of).collect();
        }
        let (covers, rows) = (exhibit.covers(), self.rows_of_planes().collect::<Vec<_>>());
        let look = |(&point, colors): (&u32, [Vec3; 2])| {
            let (position, item) = (scan.points[point as usize], exhibit.item_of(point as usize));
            let [own, [red, green, blue]] = colors.map(|color| color.to_array().map(srgb_from_linear));
            let is_covered = covers.iter().flatten().any(|cover| cover.holds(position, item));
            let owner = item.or_else(|| rows[paint.plane_of(point as usize)?]);
            (own, ([red, green, blue, if is_covered { 0 } else { 255 }], owner))
        };
        let (colors, (tints, owned)): (Vec<_>, (Vec<_>, Vec<_>)) = points.par_iter().zip(colors).map(look).unzip();
        let widest = radii.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        let mesh = json!({
            "position": vectors(positions.into_iter()),
            "color": encoded(colors.into_iter().flatten()),
            "tint": encoded(tints.into_iter().flatten()),
            "owner": owners(owned.into_iter()),
            "width": encoded(radii.iter().map(|radius| (255.0 * radius / widest).round() as u8)),
            "corners": corners(&triangles),
        });
        json!({"mesh": meshes.add(mesh), "radius": widest, "runs": runs})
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

/// A primitive is cut away whole or not at all.
fn primitive_draws(prop: &Prop, paint: &Paint, meshes: &mut Meshes) -> Vec<Value> {
    let is_of_object = prop.item.is_some_and(|item| paint.exhibit.items[item].scan_from_box.is_some());
    let corners = prop.artwork.pieces.iter().flat_map(|piece| spread(&piece.positions, 64).copied());
    let cuts = paint.cutaway.filter(|_| !is_of_object).map_or(0, |cutaway| cutaway.cuts_of_most(corners));
    let mut draws = meshes.draws_of(prop);
    draws.iter_mut().for_each(|draw| draw["cuts"] = indices(cuts).into());
    draws
}

/// Points or triangles, in an order that has those of the same cuts together; and each such run.
fn in_runs<T: Copy + Send>(mut all: Vec<(Cuts, T)>) -> (Vec<T>, Vec<Value>) {
    all.par_sort_by_key(|one| one.0);
    let runs = all.chunk_by(|a, b| a.0 == b.0).map(|run| json!({"count": run.len(), "cuts": indices(run[0].0)}));
    (all.iter().map(|one| one.1).collect(), runs.collect())
}

pub(super) fn indices(cuts: Cuts) -> Vec<u32> {
    (0..Cuts::BITS).filter(|cut| cuts >> cut & 1 == 1).collect()
}

/// Each index plus one, or zero, in 16 bits.
fn owners(items: impl Iterator<Item = Option<usize>>) -> String {
    encoded(items.flat_map(|item| item.and_then(|item| u16::try_from(item + 1).ok()).unwrap_or(0).to_le_bytes()))
}

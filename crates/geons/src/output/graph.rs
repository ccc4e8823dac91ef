//! The primitives and the graph that a page shows.

use geons_detect::scene::Link;
use geons_detect::{Objects, Scene};
use geons_io::Scan;
use geons_render::{Node, Prop, UNLABELLED, color_of};
use geons_shapes::{Bounds, Shapes};
use geons_surface::statistics::{quantile, spread};
use geons_surface::{PointTree, Surface};
use glam::Vec3;
use rayon::prelude::*;

/// Of each shape, to find its middle and its neighbours by.
const POINTS: usize = 200;
/// Of each part, to find its outline by.
const OUTLINE_POINTS: usize = 1000;

pub(crate) struct PageGraph {
    pub primitives: Vec<Prop>,
    pub nodes: Vec<Node>,
    pub edges: Vec<[usize; 2]>,
}

impl PageGraph {
    /// The parts that the search used, with the links between those that touch or are of one object.
    pub fn of_objects(found: &Objects) -> Self {
        let (Scene { graph, surface, part_of, .. }, items) = (&found.scene, &found.object_of_part);
        let mut members = vec![Vec::new(); graph.parts.len()];
        for (sample, &part) in surface.samples.iter().zip(part_of) {
            members.get_mut(part as usize).into_iter().for_each(|own| own.push((sample.position, sample.reach)));
        }
        let widest = widest_gap(surface);
        let color = |part: usize| graph.parts[part].kind().map_or(UNLABELLED, |kind| color_of(kind as usize, part));
        let primitive = |(part, members): (usize, &Vec<(Vec3, f32)>)| {
            let primitive = graph.parts[part].primitive?;
            let bounds = Bounds::round(&primitive, &spread(members, OUTLINE_POINTS).copied().collect::<Vec<_>>());
            let mesh = bounds.mesh_at(&primitive, &narrowed(members, widest));
            Some(Prop::plain(format!("{part} {}", primitive.kind()), mesh, color(part), items[part]))
        };
        let node = |part: usize| Node { position: graph.parts[part].center, color: color(part), item: items[part] };
        let is_shown =
            |&&Link { ends: [a, b], gap, .. }: &&Link| gap == 0.0 || (items[a].is_some() && items[a] == items[b]);
        Self {
            primitives: members.par_iter().enumerate().filter_map(primitive).collect(),
            nodes: (0..graph.parts.len()).map(node).collect(),
            edges: graph.links.iter().filter(is_shown).map(|link| link.ends).collect(),
        }
    }

    /// A node for each shape, and an edge between those that touch.
    pub fn of_shapes(shapes: &Shapes, scan: &Scan, colors: Vec<[u8; 3]>, primitives: Vec<Prop>) -> Self {
        let mut members = vec![Vec::new(); shapes.shapes.len()];
        for (point, shape) in shapes.labels().into_iter().enumerate().take(scan.points.len()) {
            members.get_mut(shape as usize).into_iter().for_each(|members| members.push(point));
        }

        let (mut nodes, mut points, mut owners, mut spacings) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (shape, color) in colors.into_iter().enumerate() {
            let some = spread(&members[shape], POINTS).map(|&point| scan.points[point]);
            owners.extend(std::iter::repeat_n(nodes.len(), some.len()));
            spacings.push((shapes.shapes[shape].area / some.len() as f32).sqrt());
            nodes.push(Node { position: some.clone().sum::<Vec3>() / some.len() as f32, color, item: Some(shape) });
            points.extend(some);
        }
        let mut edges = Vec::new();
        for (point, near) in PointTree::new(&points).nearest::<8>(&points).into_iter().enumerate() {
            for other in near.map(|other| other as usize) {
                let [a, b] = [owners[point], owners[other]];
                let touches = points[point].distance(points[other]) < 1.5 * (spacings[a] + spacings[b]);
                edges.extend((a != b && touches).then_some([a.min(b), a.max(b)]));
            }
        }
        edges.sort_unstable();
        edges.dedup();
        Self { nodes, edges, primitives }
    }
}

/// The widest gap in a scan that is drawn as surface. A primitive may be fitted to strays alone, metres apart.
pub(super) fn widest_gap(surface: &Surface) -> f32 {
    let mut gaps: Vec<f32> = spread(&surface.samples, 4096).map(|sample| sample.reach).collect();
    quantile(&mut gaps, 0.9).unwrap_or(0.0)
}

/// Points with their gaps, of which none is over `widest`.
pub(super) fn narrowed(sites: &[(Vec3, f32)], widest: f32) -> Vec<(Vec3, f32)> {
    sites.iter().map(|&(point, gap)| (point, gap.min(widest))).collect()
}

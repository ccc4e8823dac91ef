use std::io::{self, Write};

use geons_io::{Scan, write_json};
use geons_render::{Exhibit, Item, PlaneKind, Prop, RoomPlane, color_of, write_glb};
use geons_shapes::{Kind, ShapeReport, Shapes};
use geons_surface::statistics::Moments;
use rayon::prelude::*;
use serde_json::Value;

use super::findings::{CHECK_THE_SCALE, Findings, normals};
use super::graph::{PageGraph, narrowed, widest_gap};
use super::room::{look_of, planes, survey};
use super::table::write_table;
use super::text::{area, count, length, position};

/// What to try where nothing was found.
const ADVICE: [&str; 3] = [
    "Leave out --kinds, and any limit on radius, size or points.",
    CHECK_THE_SCALE,
    "For a rough or sparse scan, raise --tolerance or --min-voxel.",
];

impl Findings for Shapes {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        write_json(out, &self.report())
    }

    fn write_csv(&self, out: &mut dyn Write, _: &str) -> io::Result<()> {
        let numbers = "kind points rms area radius radius_uncertainty major_radius minor_radius half_angle height \
            angle_covered side pipe";
        let mut columns: Vec<(String, String)> =
            numbers.split(' ').map(|name| (name.into(), format!("/{name}"))).collect();
        for vector in ["point", "normal", "center", "axis", "apex", "ends/0", "ends/1", "extent"] {
            let name = vector.replace("ends/0", "start").replace("ends/1", "end");
            let parts = if vector == "extent" { ["1", "2", "3"] } else { ["x", "y", "z"] };
            columns.extend((0..3).map(|part| (format!("{name}_{}", parts[part]), format!("/{vector}/{part}"))));
        }
        write_table(out, ["index"].into_iter().chain(columns.iter().map(|(name, _)| name.as_str())), |table| {
            for (index, shape) in self.report().shapes.iter().enumerate() {
                // By way of text, so that an f32 keeps its short form.
                let fields: Value =
                    serde_json::to_string(shape).and_then(|text| text.parse()).map_err(io::Error::from)?;
                let cells = columns.iter().map(|(_, pointer)| match fields.pointer(pointer) {
                    Some(Value::String(text)) => text.clone(),
                    other => other.map(Value::to_string).unwrap_or_default(),
                });
                table.write_record([index.to_string()].into_iter().chain(cells))?;
            }
            Ok(())
        })
    }

    fn write_glb(&self, out: &mut dyn Write) -> io::Result<()> {
        write_glb(out, &props(self), self.surface.origin)
    }

    fn labels(&self) -> Vec<i32> {
        self.labels()
    }

    fn colors(&self) -> Vec<[u8; 3]> {
        self.shapes.iter().enumerate().map(|(index, shape)| color_of(shape.primitive.kind() as usize, index)).collect()
    }

    fn exhibit(&self, scan: &Scan) -> Exhibit {
        let report = self.report();
        let (room, (normals, sites)) =
            rayon::join(|| survey(scan, None), || (normals(&self.surface, scan), self.sites()));
        let planes: Vec<RoomPlane> = room.iter().flat_map(planes).collect();
        let item = |(index, (shape, color)): (usize, (&ShapeReport, [u8; 3]))| {
            // Not its own centre, which lies far from a shallow piece of a sphere or a torus.
            let points = sites[index].iter().map(|site| site.0);
            let center = Some(Moments::of(points.clone()).mean()).filter(|center| center.is_finite());
            let is_on = |plane: &&RoomPlane| {
                let on = points.clone().filter(|&point| shape.normal.is_some_and(|normal| plane.holds(point, normal)));
                plane.kind != PlaneKind::Top && 2 * on.count() > points.len()
            };
            Item {
                index: Some(index),
                name: planes.iter().find(is_on).map_or(shape.kind.name(), |plane| look_of(plane.kind).0).into(),
                note: shape
                    .radius
                    .or(shape.minor_radius)
                    .map_or_else(|| sides(shape), |r| format!("radius {}", length(r))),
                color,
                measures: measures(index, shape),
                center,
                radius: shape.extent.length() / 2.0,
                area: Some((shape.area, area(shape.area))),
                ..Item::default()
            }
        };
        // A camera's y points down, so the largest plane that faces against it is a table or a floor.
        let level = report.shapes.iter().filter_map(|shape| shape.normal).find(|normal| normal.y < -0.4);
        Exhibit {
            items: report.shapes.iter().zip(self.colors()).enumerate().map(item).collect(),
            planes,
            advice: if self.shapes.is_empty() { ADVICE.map(String::from).into() } else { Vec::new() },
            labels: self.labels(),
            normals,
            up: room.and_then(|room| room.up).or(level.filter(|_| scan.grid.is_some())),
            is_grey: true,
            ..Exhibit::default()
        }
    }

    fn summary(&self) -> String {
        format!("{} in {}", count(self.shapes.len(), "shape"), count(self.surface.points.len(), "point"))
    }

    fn graph(&self, scan: &Scan) -> PageGraph {
        PageGraph::of_shapes(self, scan, self.colors(), props(self))
    }
}

/// Each surface as a mesh, where it has points.
fn props(shapes: &Shapes) -> Vec<Prop> {
    let widest = widest_gap(&shapes.surface);
    let all = (&shapes.shapes, shapes.colors(), shapes.sites()).into_par_iter().enumerate();
    let props = all.map(|(index, (shape, color, sites))| {
        let name = format!("{index} {}", shape.primitive.kind());
        Prop::plain(name, shape.bounds.mesh_at(&shape.primitive, &narrowed(&sites, widest)), color, Some(index))
    });
    props.collect()
}

fn sides(shape: &ShapeReport) -> String {
    format!("{} × {}", length(shape.extent.x), length(shape.extent.y))
}

fn measures(index: usize, shape: &ShapeReport) -> Vec<(&'static str, String)> {
    let radius = shape.radius.or(shape.minor_radius).zip(shape.radius_uncertainty);
    let degrees = |angle: f32| format!("{:.1}°", angle.to_degrees());
    let measures = [
        ("Index", Some(index.to_string())),
        ("Kind", Some(shape.kind.to_string())),
        ("Area", Some(area(shape.area))),
        ("Size", (shape.kind == Kind::Plane).then(|| sides(shape))),
        ("Radius", radius.map(|(radius, uncertainty)| format!("{} ± {}", length(radius), length(uncertainty)))),
        ("Ring radius", shape.major_radius.map(length)),
        ("Half angle", shape.half_angle.map(degrees)),
        ("Length", shape.height.map(length)),
        ("Angle seen", shape.angle_covered.map(degrees)),
        ("Centre (m)", shape.center.or(shape.point).map(position)),
        ("Normal", shape.normal.map(|normal| position(normal.into()))),
        ("Axis", shape.axis.map(|axis| position(axis.into()))),
        ("Points", Some(shape.points.to_string())),
        ("RMS residual", Some(length(shape.rms))),
    ];
    measures.into_iter().filter_map(|(name, text)| Some((name, text?))).collect()
}

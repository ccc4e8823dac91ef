use std::io::{self, Write};

use geons_detect::{Classification, Object, Objects, Rejected};
use geons_io::{Mesh, Scan, write_json};
use geons_render::{Exhibit, Item, Prop, box_mesh, color_of, write_glb};
use geons_surface::Surface;
use glam::{Affine3A, DQuat, DVec3, Vec3};

use super::findings::{CHECK_THE_SCALE, Findings, normals};
use super::graph::PageGraph;
use super::room::{listed_planes, planes, survey};
use super::table::{cell, write_table};
use super::text::{area, count, length, position, size};

/// sRGB.
const UNKNOWN: [u8; 3] = [235; 3];
const REJECTED: [u8; 3] = [200, 70, 70];
/// Of the categories, in advice.
const MOST_NAMED: usize = 12;

impl Findings for Objects {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        write_json(out, self)
    }

    fn write_csv(&self, out: &mut dyn Write, file: &str) -> io::Result<()> {
        write_objects_csv(out, [(file, &self.objects[..])])
    }

    fn write_glb(&self, out: &mut dyn Write) -> io::Result<()> {
        let boxes = self.objects.iter().zip(self.colors()).enumerate().map(|(index, (object, color))| {
            let as_box = || box_mesh(scan_from_box(self, object.center, object.rotation, object.size));
            let mesh = posed_mesh(self, index).map_or_else(as_box, |(mesh, _)| (mesh.corners, mesh.triangles));
            Prop::plain(format!("{index} {}", object.name()), mesh, color, Some(index))
        });
        write_glb(out, &boxes.collect::<Vec<_>>(), self.scene.surface.origin)
    }

    fn labels(&self) -> Vec<i32> {
        self.labels()
    }

    fn colors(&self) -> Vec<[u8; 3]> {
        let color = |(index, object): (usize, &Object)| {
            let family = self.categories.iter().position(|name| Some(name) == object.category.as_ref());
            let member = self.objects[..index].iter().filter(|other| other.category == object.category).count();
            family.map_or(UNKNOWN, |family| color_of(family, member))
        };
        self.objects.iter().enumerate().map(color).collect()
    }

    fn exhibit(&self, scan: &Scan) -> Exhibit {
        let item = |(index, (object, color)): (usize, (&Object, [u8; 3]))| {
            let scan_from_box = scan_from_box(self, object.center, object.rotation, object.size);
            let footprint = object.size.x * object.size.z;
            Item {
                area: Some((footprint, area(footprint))),
                index: Some(index),
                name: object.name().into(),
                probability: Some(object.probability),
                color,
                measures: measures(index, object),
                center: Some(scan_from_box.translation.into()),
                scan_from_box: Some(scan_from_box),
                mesh: posed_mesh(self, index),
                ..Item::default()
            }
        };
        let rejected = self.rejected.iter().flatten().map(|rejected| rejected_item(self, rejected));
        // Exact parts alone need no fine surface, so the search has made none.
        let finer = (self.scene.graph.parts.is_empty() && self.scene.room.is_none()).then(|| Surface::new(scan, 0.0));
        // A model without furniture has not looked for walls.
        let room = (self.scene.room.is_none() && scan.grid.is_none()).then(|| survey(scan, self.up)).flatten();
        Exhibit {
            planes: listed_planes(self).into_iter().chain(room.iter().flat_map(planes)).collect(),
            items: self.objects.iter().zip(self.colors()).enumerate().map(item).chain(rejected).collect(),
            advice: if self.objects.is_empty() { advice(self) } else { Vec::new() },
            labels: self.labels(),
            normals: normals(finer.as_ref().unwrap_or(&self.scene.surface), scan),
            up: self.up.or(room.and_then(|room| room.up)),
            ..Exhibit::default()
        }
    }

    fn graph(&self, _: &Scan) -> PageGraph {
        PageGraph::of_objects(self)
    }

    fn summary(&self) -> String {
        format!("{} in {}", count(self.objects.len(), "object"), count(self.scene.surface.points.len(), "point"))
    }
}

/// What to try where nothing was found, the likeliest first.
fn advice(found: &Objects) -> Vec<String> {
    let scale = match found.suspected_depth_scale {
        Some(scale) => {
            format!("Give --depth-scale {scale}: the image shows objects if a pixel holds that at one metre.")
        }
        None => CHECK_THE_SCALE.into(),
    };
    let looser = match found.rejected.as_ref().is_some_and(|rejected| !rejected.is_empty()) {
        true => "Lower --min-probability to take in the rejected candidates below.",
        false => "Lower --min-probability, or add --explain to see what was rejected and why.",
    };
    let known = found.categories.iter().take(MOST_NAMED).map(String::as_str);
    let known: Vec<&str> = known.chain((found.categories.len() > MOST_NAMED).then_some("…")).collect();
    let other = format!("For other things than the model's ({}), train one or add --unknown.", known.join(", "));
    vec![scale, looser.into(), other]
}

/// An exact part's surface where it was found, and the frame of its file about its middle.
fn posed_mesh(found: &Objects, index: usize) -> Option<(Mesh, Affine3A)> {
    let posed = found.sightings.get(index)?.mesh.as_ref()?;
    Some((posed.part.mesh().clone().transformed(posed.scan_from_part), posed.scan_from_part))
}

/// From the cube between −½ and ½, to offsets from the scan's origin.
fn scan_from_box(found: &Objects, center: DVec3, rotation: DQuat, size: Vec3) -> Affine3A {
    Affine3A::from_scale_rotation_translation(size, rotation.as_quat(), (center - found.scene.surface.origin).as_vec3())
}

fn rejected_item(found: &Objects, rejected: &Rejected) -> Item {
    let scan_from_box = scan_from_box(found, rejected.center, rejected.rotation, rejected.size);
    Item {
        name: format!("{}?", rejected.category),
        probability: Some(rejected.probability),
        note: rejected.reason.describe().into(),
        color: REJECTED,
        measures: vec![
            ("Rejected", rejected.reason.describe().into()),
            ("Probability", format!("{:.2}", rejected.probability)),
            ("Size", size(rejected.size)),
            ("Centre", position(rejected.center)),
        ],
        center: Some(scan_from_box.translation.into()),
        scan_from_box: Some(scan_from_box),
        is_rejected: true,
        ..Item::default()
    }
}

/// Writes one table of the objects of several scans, each with its file's name.
pub fn write_objects_csv<'a>(
    out: &mut dyn Write,
    scans: impl IntoIterator<Item = (&'a str, &'a [Object])>,
) -> io::Result<()> {
    let heading = "file index category probability center_x center_y center_z size_x size_y size_z \
        rotation_x rotation_y rotation_z rotation_w symmetry example fit_error";
    write_table(out, heading.split(' '), |table| {
        for (file, objects) in scans {
            for (index, object) in objects.iter().enumerate() {
                let Object { category, probability, center, size, rotation, symmetry, fit, .. } = object;
                let (example, error) = fit.as_ref().map(|fit| (cell(&fit.example), fit.fit_error)).unzip();
                let named = (cell(file), index, category.as_deref().map(cell), probability);
                table.serialize((named, center, size, rotation, symmetry, example, error))?;
            }
        }
        Ok(())
    })
}

fn measures(index: usize, object: &Object) -> Vec<(&'static str, String)> {
    let mut kinds: Vec<_> = object.shapes.iter().map(|part| part.kind).collect();
    kinds.sort_by_key(|&kind| kind as usize);
    let made_of: Vec<String> = kinds.chunk_by(|a, b| a == b).map(|run| format!("{} × {}", run.len(), run[0])).collect();
    let mut measures = vec![
        ("Index", index.to_string()),
        ("Probability", format!("{:.2}", object.probability)),
        ("Size", size(object.size)),
        ("Footprint", area(object.size.x * object.size.z)),
        ("Centre (m)", position(object.center)),
    ];
    measures.extend((!made_of.is_empty()).then(|| ("Made of", made_of.join(", "))));
    if let Some(Classification { category, probability }) = &object.runner_up {
        measures.push(("Runner-up", format!("{category}, {probability:.2}")));
    }
    let others =
        object.alternatives.iter().flatten().map(|other| format!("{:.2}", other.probability)).collect::<Vec<_>>();
    measures.extend((!others.is_empty()).then(|| ("Other poses", others.join(", "))));
    if let Some(fit) = &object.fit {
        measures.push(("Example", format!("{}, off by {}", fit.example, length(fit.fit_error))));
    }
    measures
}

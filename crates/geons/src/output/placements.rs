use std::io::{self, Write};
use std::path::Path;

use geons_io::{Scan, write_json};
use geons_place::{FreePlacement, Placement, Unplaced};
use geons_render::{Exhibit, Item, Prop, UNLABELLED, write_glb};
use glam::DQuat;

use super::findings::Findings;
use super::graph::PageGraph;
use super::proxies::{colliders, occluders};
use super::table::{cell, write_table};
use super::text::{count, length, size};
use crate::assets::Placements;

impl Findings for Placements {
    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        write_json(out, self)
    }

    fn write_csv(&self, out: &mut dyn Write, file: &str) -> io::Result<()> {
        let heading =
            "file asset object category misfit fit_error m00 m01 m02 m03 m10 m11 m12 m13 m20 m21 m22 m23 why_not";
        write_table(out, heading.split(' '), |table| {
            for Placement { asset, object, category, misfit, fit_error, scene_from_asset, .. } in &self.placements {
                let (category, rows) = (category.as_deref().map(cell), [0, 1, 2].map(|row| scene_from_asset.row(row)));
                table.serialize((cell(file), cell(asset), object, category, misfit, fit_error, rows, ""))?;
            }
            for FreePlacement { asset, scene_from_asset, .. } in &self.on_surfaces {
                table.serialize((
                    cell(file),
                    cell(asset),
                    [""; 4],
                    [0, 1, 2].map(|row| scene_from_asset.row(row)),
                    "",
                ))?;
            }
            let unplaced = |Unplaced { asset, why, .. }: &Unplaced| (cell(file), cell(asset), [""; 16], cell(why));
            self.unplaced.iter().try_for_each(|asset| table.serialize(unplaced(asset)))
        })
    }

    fn write_glb(&self, out: &mut dyn Write) -> io::Result<()> {
        let turn = DQuat::from_mat4(&self.glb_from_scene);
        let upright = |prop: &Prop| Prop {
            rotation: turn.as_quat() * prop.rotation,
            position: turn.as_quat() * prop.position,
            ..prop.clone()
        };
        let mut props = props(self);
        props.extend(self.options.occluders.then(|| occluders(&self.found)).into_iter().flatten());
        props.extend(self.options.colliders.then(|| colliders(&self.found)).into_iter().flatten());
        write_glb(out, &props.iter().map(upright).collect::<Vec<_>>(), turn * self.found.scene.surface.origin)
    }

    fn labels(&self) -> Vec<i32> {
        self.found.labels()
    }

    fn colors(&self) -> Vec<[u8; 3]> {
        self.found.colors()
    }

    fn exhibit(&self, scan: &Scan) -> Exhibit {
        let mut exhibit = Exhibit { props: props(self), ..self.found.exhibit(scan) };
        exhibit.items.iter_mut().filter(|item| !item.is_rejected).for_each(|item| item.note.clear());
        for placement in &self.placements {
            let Some(item) = exhibit.items.get_mut(placement.object) else { continue };
            item.note = format!("→ {}", short_name(&placement.asset));
            item.measures.extend([
                ("Asset", placement.asset.clone()),
                ("Its size", size(placement.size)),
                ("Misfit", format!("{:.2}", placement.misfit)),
                ("Fit error", length(placement.fit_error)),
            ]);
        }
        exhibit.items.extend(self.unplaced.iter().map(|Unplaced { asset, why, .. }| Item {
            name: short_name(asset),
            note: "not placed".into(),
            color: UNLABELLED,
            measures: vec![("Asset", asset.clone()), ("Why", why.clone())],
            ..Item::default()
        }));
        exhibit
    }

    fn graph(&self, scan: &Scan) -> PageGraph {
        self.found.graph(scan)
    }

    fn summary(&self) -> String {
        format!("{} found, {} dressed", count(self.found.objects.len(), "object"), self.placements.len())
    }
}

fn props(placed: &Placements) -> Vec<Prop> {
    let on_objects = placed.placements.iter().map(|own| (&own.asset, Some(own.object)));
    let all = on_objects.chain(placed.on_surfaces.iter().map(|own| (&own.asset, None)));
    let props = all.zip(&placed.posed).map(|((name, item), posed)| Prop {
        name: name.clone(),
        artwork: posed.look.clone(),
        scale: posed.scale,
        rotation: posed.rotation,
        position: posed.position,
        item,
    });
    props.collect()
}

/// Without its folders and its extension.
fn short_name(asset: &str) -> String {
    Path::new(asset).file_stem().map_or(asset.into(), |stem| stem.to_string_lossy().into())
}

//! The rows of the page's list: the exhibit's items, and then its planes.

use glam::Vec3;
use serde_json::{Value, json};

use super::Page;
use super::layers::indices;
use crate::paint::Paint;
use crate::{Item, RoomPlane};

impl Page<'_> {
    pub(super) fn rows(&self, paint: &Paint) -> Vec<Value> {
        let of_items = self.exhibit.items.iter().map(|item| {
            let is_object = item.scan_from_box.is_some() && !item.is_rejected;
            row(item, if is_object { "object" } else { "other" }, self.exhibit.anchor_of(item), is_object)
        });
        let of_planes = self.exhibit.planes.iter().zip(paint.name_places()).filter_map(|(plane, places)| {
            let item = plane.item.as_ref()?;
            let mut row = row(item, "surface", places.first().copied().or(item.center), !places.is_empty());
            row["cuts"] = indices(paint.cutaway.map_or(0, |room| room.cuts_of_most(places.into_iter()))).into();
            Some(row)
        });
        of_items.chain(of_planes).collect()
    }

    /// For each of the exhibit's planes, the index of its row, if it has one.
    pub(super) fn rows_of_planes(&self) -> impl Iterator<Item = Option<usize>> {
        let mut rows = self.exhibit.items.len()..;
        self.exhibit.planes.iter().map(move |plane| plane.item.as_ref().and_then(|_| rows.next()))
    }

    /// Those that have a row, each with its index.
    pub(super) fn planes(&self) -> impl Iterator<Item = (usize, &RoomPlane, &Item)> {
        let planes = self.exhibit.planes.iter().zip(self.rows_of_planes());
        planes.filter_map(|(plane, row)| Some((row?, plane, plane.item.as_ref()?)))
    }
}

fn row(item: &Item, role: &str, anchor: Option<Vec3>, is_named: bool) -> Value {
    let Item { index, name, probability, note, color, measures, center, area, .. } = item;
    let radius = item.scan_from_box.map_or(item.radius, |frame| frame.transform_vector3(Vec3::ONE).length() / 2.0);
    json!({"index": index, "name": name, "probability": probability, "percentage": item.percentage(), "note": note,
        "color": color, "measures": measures, "area": area, "center": center, "radius": radius, "anchor": anchor,
        "role": role, "isNamed": is_named})
}

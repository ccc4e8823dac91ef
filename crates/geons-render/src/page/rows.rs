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
            let role = match (item.scan_from_box, item.is_rejected) {
                (Some(_), false) => "object",
                _ => "other",
            };
            row(item, role, self.exhibit.anchor_of(item))
        });
        let of_planes = self.exhibit.planes.iter().zip(paint.name_places()).filter_map(|(plane, places)| {
            let (item, cutaway) = (plane.item.as_ref()?, paint.cutaway);
            let Some((&place, cutaway)) = places.first().zip(cutaway) else {
                return Some(row(item, "other", item.center));
            };
            let mut row = row(item, "plane", Some(place));
            row["cuts"] = indices(cutaway.cuts_of_most(places.into_iter())).into();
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

fn row(item: &Item, role: &str, anchor: Option<Vec3>) -> Value {
    let Item { index, name, note, color, measures, center, .. } = item;
    json!({"index": index, "percentage": item.percentage(), "name": name, "note": note, "color": color, "measures": measures, "center": center, "anchor": anchor,
        "role": role})
}

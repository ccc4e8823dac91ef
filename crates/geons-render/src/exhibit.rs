//! What is shown with a scan, in a picture or on a page. Positions are measured from the scan's origin.

use std::sync::Arc;

use geons_io::{Artwork, Material, Mesh, Scan};
use glam::{Affine3A, Quat, Vec3};

use crate::RoomPlane;

/// A result, as it is drawn. Every part may be empty.
#[derive(Clone, Debug, Default)]
pub struct Exhibit {
    /// Shapes or objects.
    pub items: Vec<Item>,
    /// For each of the scan's points, an index into `items`, or −1.
    pub labels: Vec<i32>,
    /// For each of the scan's points, a unit normal of either sign, or zero.
    pub normals: Vec<Vec3>,
    /// The floor, the ceilings, the walls and the tops. A room is cut open along them.
    pub planes: Vec<RoomPlane>,
    /// Virtual objects.
    pub props: Vec<Prop>,
    /// Against gravity.
    pub up: Option<Vec3>,
    /// Whether to draw the scan in grey even if it has colours.
    pub is_grey: bool,
    /// If nothing was found: what to try, in sentences.
    pub advice: Vec<String>,
}

/// One thing in a result. Its texts are shown as they are.
#[derive(Clone, Debug, Default)]
pub struct Item {
    /// Its number in the result's own list.
    pub index: Option<usize>,
    /// Its category or kind.
    pub name: String,
    /// From 0 to 1.
    pub probability: Option<f32>,
    /// A few words beside the name.
    pub note: String,
    /// sRGB.
    pub color: [u8; 3],
    /// Each with its name.
    pub measures: Vec<(&'static str, String)>,
    /// Its middle; `None` if it is not in the scene.
    pub center: Option<Vec3>,
    /// About how far it reaches from `center`, if it has no box.
    pub radius: f32,
    /// In square metres, and as text.
    pub area: Option<(f32, String)>,
    /// Carries the cube from −½ to ½ onto the box round it.
    pub scan_from_box: Option<Affine3A>,
    /// Its whole surface, if it is an exact part, and that part's own frame. They are drawn in place of its box.
    pub mesh: Option<(Mesh, Affine3A)>,
    /// Whether it is a candidate that was turned down. A page has a layer for those.
    pub is_rejected: bool,
}

/// sRGB, of the x, y and z axes.
const AXIS_COLORS: [[u8; 3]; 3] = [[235, 60, 50], [60, 200, 70], [60, 120, 255]];

impl Item {
    /// What its tag says, with at most so many letters of its name.
    pub(crate) fn label(&self, most_letters: usize) -> String {
        let name: String = self.name.chars().take(most_letters).collect();
        let words = [self.index.map(|index| index.to_string()), Some(name), self.percentage()];
        words.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    /// Its probability, as in "65%".
    pub(crate) fn percentage(&self) -> Option<String> {
        self.probability.map(|probability| format!("{:.0}%", 100.0 * probability))
    }

    /// An exact part's three axes, each with its colour.
    pub(crate) fn axes(&self) -> impl Iterator<Item = ([Vec3; 2], [u8; 3])> {
        let frames = self.mesh.iter().zip(self.scan_from_box);
        frames.flat_map(|((_, frame), scan_from_box)| {
            let (origin, length) =
                (Vec3::from(frame.translation), 0.3 * scan_from_box.transform_vector3(Vec3::ONE).length());
            Vec3::AXES
                .map(|axis| [origin, origin + frame.transform_vector3(axis).normalize() * length])
                .into_iter()
                .zip(AXIS_COLORS)
        })
    }
}

/// A mesh in the scene: stretched along its own axes, then turned and moved.
#[derive(Clone, Debug)]
pub struct Prop {
    /// Of its node in a GLB file.
    pub name: String,
    /// Its `origin` does not count.
    pub artwork: Arc<Artwork>,
    /// Positive.
    pub scale: Vec3,
    /// Of unit length.
    pub rotation: Quat,
    /// Of its zero.
    pub position: Vec3,
    /// The index of the item that it stands for.
    pub item: Option<usize>,
}

impl Prop {
    /// Where its own positions say.
    pub fn new(name: String, artwork: Artwork, item: Option<usize>) -> Self {
        let artwork = Arc::new(artwork);
        Self { name, artwork, scale: Vec3::ONE, rotation: Quat::IDENTITY, position: Vec3::ZERO, item }
    }

    /// Corners and triangles in one sRGB colour.
    pub fn plain(name: String, mesh: (Vec<Vec3>, Vec<[u32; 3]>), color: [u8; 3], item: Option<usize>) -> Self {
        let mesh = Scan { triangles: mesh.1, ..Scan::from_points(mesh.0) };
        Self::new(name, Artwork::default().with(mesh, Material::plain(color)), item)
    }

    /// Its scale, rotation and position as one.
    pub fn scan_from_artwork(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }

    /// Carries the cube from −½ to ½ onto the box round it; `None` if it is empty.
    pub(crate) fn scan_from_box(&self) -> Option<Affine3A> {
        let positions = self.artwork.positions();
        let (low, high) = (positions.clone().reduce(Vec3::min)?, positions.reduce(Vec3::max)?);
        Some(
            self.scan_from_artwork()
                * Affine3A::from_translation(low.midpoint(high))
                * Affine3A::from_scale(high - low),
        )
    }
}

impl Exhibit {
    pub(crate) fn item_of(&self, point: usize) -> Option<usize> {
        usize::try_from(*self.labels.get(point)?).ok().filter(|&item| item < self.items.len())
    }

    /// Whether a point is of an item that has a box.
    pub(crate) fn is_on_object(&self, point: usize) -> bool {
        self.item_of(point).is_some_and(|item| self.items[item].scan_from_box.is_some())
    }

    /// Just above an item's box, or else its middle.
    pub(crate) fn anchor_of(&self, item: &Item) -> Option<Vec3> {
        let top = |frame: Affine3A| self.up.map_or(Vec3::ZERO, |up| up * reach(frame, up));
        Some(item.center? + item.scan_from_box.map_or(Vec3::ZERO, top))
    }

    /// The real points that each prop takes the place of.
    pub(crate) fn covers(&self) -> Vec<Option<Cover>> {
        let cover = |prop: &Prop| {
            let (item, up) = (prop.item?, self.up.unwrap_or_default());
            let frame = self.items.get(item)?.scan_from_box?;
            let foot = up.dot(frame.translation.into()) - 0.85 * reach(frame, up);
            Some(Cover { item, box_from_scan: frame.inverse(), up, foot, size: reach(frame, Vec3::ONE.normalize()) })
        };
        self.props.iter().map(cover).collect()
    }
}

/// How far a box reaches from its middle along a unit vector.
fn reach(scan_from_box: Affine3A, direction: Vec3) -> f32 {
    (scan_from_box.matrix3.transpose() * direction).abs().element_sum() / 2.0
}

/// A real object that has a virtual one on it.
pub(crate) struct Cover {
    item: usize,
    box_from_scan: Affine3A,
    up: Vec3,
    /// A little above what it stands on.
    foot: f32,
    /// About its radius.
    pub size: f32,
}

impl Cover {
    /// Whether a point is the object's: labelled so, or one of the strays round its edges.
    #[inline]
    pub fn holds(&self, position: Vec3, item: Option<usize>) -> bool {
        let is_within = || self.box_from_scan.transform_point3(position).abs().max_element() < 0.6;
        item.map_or_else(|| position.dot(self.up) >= self.foot && is_within(), |item| item == self.item)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_name_is_shortened_and_keeps_its_number_and_its_probability() {
        let item = Item { index: Some(3), name: "armchair".into(), probability: Some(0.654), ..Item::default() };
        assert_eq!([item.label(24), item.label(3)], ["3 armchair 65%", "3 arm 65%"]);
    }
}

//! The floor, the ceilings, the walls and the tops, as they are drawn.

use glam::{Vec2, Vec3};

use crate::Item;

/// In metres: how far a point of a plane may lie from it, and outside the rectangle round its outline.
const THICKNESS: f32 = 0.08;

/// What a [`RoomPlane`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlaneKind {
    /// It is tinted and named.
    Floor,
    /// It is cut away for a viewer above it.
    Ceiling,
    /// It is tinted and named, and cut away for a viewer behind it.
    Wall,
    /// Of a table, a seat or a shelf.
    Top,
}

/// A flat part of a room. Positions are measured from the scan's origin.
#[derive(Clone, Debug)]
pub struct RoomPlane {
    /// Which of the four.
    pub kind: PlaneKind,
    /// Its row on a page, its name and its tint. Without one, it serves only to cut the room open.
    pub item: Option<Item>,
    pub(crate) outline: Vec<Vec3>,
    pub(crate) point: Vec3,
    pub(crate) normal: Vec3,
    /// In the plane. The first runs along the outline's longest edge, or level along a wall.
    axes: [Vec3; 2],
    /// The rectangle round the outline, along `axes` from `point`.
    low: Vec2,
    high: Vec2,
}

impl RoomPlane {
    /// `normal` faces into the room, and `outline` is a polygon in the plane through `point`.
    pub fn new(kind: PlaneKind, point: Vec3, normal: Vec3, outline: Vec<Vec3>, up: Vec3) -> Self {
        let longest = edges(&outline).map(|[from, to]| to - from).max_by(|a, b| a.length().total_cmp(&b.length()));
        let along = if kind == PlaneKind::Wall { Some(up.cross(normal)) } else { longest };
        let along = along.and_then(Vec3::try_normalize).unwrap_or_else(|| normal.any_orthonormal_vector());
        let axes = [along, normal.cross(along)];
        let places = outline.iter().map(|corner| Vec2::from(axes.map(|axis| axis.dot(corner - point))));
        let (low, high) = (places.clone().fold(Vec2::MAX, Vec2::min), places.fold(Vec2::MIN, Vec2::max));
        Self { kind, item: None, outline, point, normal, axes, low, high }
    }

    /// Of its outline, in square metres.
    pub fn area(&self) -> f32 {
        let wedge = |[from, to]: [Vec3; 2]| (from - self.point).cross(to - self.point).dot(self.normal);
        self.edges().map(wedge).sum::<f32>().abs() / 2.0
    }

    /// The sides of the rectangle round it.
    pub fn sides(&self) -> Vec2 {
        (self.high - self.low).max(Vec2::ZERO)
    }

    /// Whether a point lies on it. Its `normal` is of either sign, or zero if it is unknown.
    #[inline]
    pub fn holds(&self, position: Vec3, normal: Vec3) -> bool {
        self.height_of(position).abs() < THICKNESS
            && (normal == Vec3::ZERO || normal.dot(self.normal).abs() > 0.7)
            && self.beyond_ends(position).max_element() < THICKNESS
    }

    /// How far a point is in front of it.
    #[inline]
    pub(crate) fn height_of(&self, position: Vec3) -> f32 {
        self.normal.dot(position - self.point)
    }

    /// How far a point is outside its rectangle, along and across; negative inside.
    #[inline]
    pub(crate) fn beyond_ends(&self, position: Vec3) -> Vec2 {
        let place = Vec2::from(self.axes.map(|axis| axis.dot(position - self.point)));
        (self.low - place).max(place - self.high)
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = [Vec3; 2]> {
        edges(&self.outline)
    }
}

fn edges(ring: &[Vec3]) -> impl Iterator<Item = [Vec3; 2]> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

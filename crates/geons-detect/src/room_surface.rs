//! Floors, ceilings, walls and tops, as users see them.

use glam::{DVec3, Vec3};
use serde::Serialize;

/// A flat part of a room, or the top of something in it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RoomSurface {
    /// Which of the four.
    pub kind: SurfaceKind,
    /// In its plane, near its middle.
    pub point: DVec3,
    /// Out of it, into the room.
    pub normal: Vec3,
    /// A polygon in its plane, anticlockwise about the normal.
    pub outline: Vec<DVec3>,
    /// For a top, the furniture that it is part of: an index into [`Objects::objects`](crate::Objects::objects).
    pub object: Option<usize>,
}

/// What a [`RoomSurface`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SurfaceKind {
    /// There is at most one, however warped it is.
    Floor,
    /// It faces down.
    Ceiling,
    /// It is upright, and not part of a piece of furniture.
    Wall,
    /// A table top, a seat, a worktop or a shelf.
    Top,
}

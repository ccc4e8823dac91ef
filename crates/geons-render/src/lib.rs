//! Pictures, web pages and GLB files of scans and results.

mod cutaway;
mod exhibit;
mod facets;
mod framing;
mod glb;
mod light;
mod page;
mod paint;
mod palette;
mod picture;
mod rods;
mod room_plane;
mod splats;

pub use cutaway::is_room_sized;
pub use exhibit::{Exhibit, Item, Prop};
pub use geons_surface::{Canvas, View};
pub use glb::write_glb;
pub use page::{Node, Page};
pub use palette::{UNLABELLED, color_of};
pub use picture::{photograph, write_picture};
pub use rods::box_mesh;
pub use room_plane::{PlaneKind, RoomPlane};

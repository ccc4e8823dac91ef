//! Pictures, web pages and GLB files of scans and results.

mod exhibit;
mod framing;
mod glb;
mod light;
mod page;
mod palette;
mod picture;
mod rods;
mod splats;

pub use exhibit::{Exhibit, Item, Prop};
pub use geons_surface::{Canvas, View};
pub use glb::write_glb;
pub use page::{Node, Page};
pub use palette::{UNLABELLED, color_of};
pub use picture::{photograph, write_picture};
pub use rods::box_mesh;

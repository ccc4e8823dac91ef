//! Procedural objects, cluttered scenes and virtual depth and colour cameras. Training learns from what they make.
//!
//! Objects and scenes are in metres with +Y up.

mod arrange;
mod objects;
mod photograph;
mod scanner;
mod scene;
mod texture;

pub use arrange::{Body, arrange};
pub use geons_io::Mesh;
pub use geons_surface::Draw;
pub use objects::{HOUSEHOLD, Maker, TOYS, distractor};
pub use photograph::{Look, Shot};
pub use scanner::Sensor;
pub use scene::{Capture, ROOM, Scene};

//! Procedural objects, cluttered scenes and virtual depth and colour cameras. Training learns from what they make.
//!
//! Objects and scenes are in metres with +Y up.

mod arrange;
mod clutter;
mod everyday;
mod heap;
pub mod interior;
mod machined;
mod objects;
mod photograph;
mod room;
mod scanner;
mod scene;
mod sensor;
mod texture;
mod world;

pub use arrange::{Body, arrange};
pub use clutter::{CLUTTER, dark_thing};
pub use everyday::EVERYDAY;
pub use geons_io::Mesh;
pub use geons_surface::Draw;
pub use heap::{bin, heap};
pub use machined::MACHINED;
pub use objects::{HOUSEHOLD, Maker, TOYS, distractor};
pub use photograph::{Look, Shot};
pub use scene::{Capture, ROOM, Scene};
pub use sensor::Sensor;
pub use world::{Viewing, pack};

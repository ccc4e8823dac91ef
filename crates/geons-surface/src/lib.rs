//! A scan as an evenly thinned surface: neighbours, normals, spacing and noise.
//!
//! [`Surface::new`] is the entry point. The crate also holds the geometry that every later stage shares.

mod canvas;
mod coarsen;
mod control;
mod extent;
pub mod lanes;
mod local_fit;
mod mesh_points;
mod morton;
mod normal_equations;
mod pinhole;
mod pixel_map;
mod radius;
mod random;
mod resting;
pub mod statistics;
mod surface;
mod tree;
mod voxels;

pub use canvas::{Canvas, View};
pub use control::{Cancelled, Control, Progress};
pub use extent::Extent;
pub use mesh_points::{area_of_mesh, points_on_mesh};
pub use normal_equations::NormalEquations;
pub use pinhole::Pinhole;
pub use pixel_map::PixelMap;
pub use radius::rms_radius;
pub use random::Draw;
pub use resting::{height_on, settle};
pub use surface::{NEIGHBOURS, Sample, Surface};
pub use tree::PointTree;

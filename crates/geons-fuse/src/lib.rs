//! Fuses posed depth frames into one scan, a frame at a time. [`Fusion`] is the entry point.
//!
//! The surface is a set of surfels, as in "Real-time 3D Reconstruction in Dynamic Scenes using Point-based Fusion". A
//! frame moves those that it sees towards its readings, wears away those that it sees through, and adds one for each
//! pixel that has none. So they lie as close together as the nearest view's pixels, with no voxel size to choose.

mod blocks;
mod free_space;
mod fusion;
mod readings;
mod surfel;
mod witnesses;

pub use fusion::{FuseOptions, Fusion};

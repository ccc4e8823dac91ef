//! A U-Net on the occupied cells of a grid, after *3D Semantic Segmentation with Submanifold Sparse Convolutional
//! Networks*.

mod lattice;
mod product;
mod training;
mod unet;
mod weights;

pub use self::lattice::{Cell, Lattice};
pub use self::training::{Gradient, Muon};
pub use self::unet::{Pass, UNet};
pub use self::weights::PackedUNet;

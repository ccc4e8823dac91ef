//! Point clouds, meshes, depth images and cameras, in memory. Their files are `geons-io`'s.

mod arrays;
mod bounds;
mod camera;
pub mod contents;
mod depth;
pub mod error;
mod furniture;
mod interpretation;
mod lens;
pub mod limits;
mod mesh;
mod option;
mod origin;
mod rigid;
mod scan;
mod unit;

pub use arrays::Arrays;
pub use bounds::{Bounds, comma_separated};
pub use camera::Camera;
pub use contents::Positions;
pub use depth::DepthImage;
pub use error::Error;
pub use furniture::Furniture;
pub use interpretation::{Interpretation, Optics};
pub use lens::Lens;
pub use mesh::Mesh;
pub use option::{BadOption, Remedy};
pub use rigid::rigid;
pub use scan::{Frustum, Grid, Scan, Station};
pub use unit::Unit;

//! An object's own frame and its whole box, from what was seen of it.
//!
//! Most made things are a box or a solid of revolution. Either tells what the hidden side looks like.

mod complete;
mod cuboid;
mod estimate;
mod frame;
mod revolution;

pub use self::complete::WholeObject;
pub use self::frame::{Geometry, ObjectFrame, rotation_from_axes};
pub(crate) use self::frame::{Upright, squared_up};

//! Where an example lies on a found object: match their nodes, solve on centres and directions, refine on the points.

mod agreement;
mod align;
mod base;
mod cuboid;
mod matching;
mod node;
mod prepare;
mod refine;
mod symmetry;
mod target;
mod template;
#[cfg(test)]
mod tests;

pub use self::agreement::Agreement;
pub(crate) use self::base::base_under;
pub use self::symmetry::Symmetry;
pub(crate) use self::target::{Pose, Target};
pub use self::template::Template;

//! Where an example lies on a found object: match their nodes, solve on centres and directions, refine on the points.

mod align;
mod matching;
mod node;
mod packed;
mod prepare;
mod refine;
mod symmetry;
mod target;
mod template;
#[cfg(test)]
mod tests;

pub use self::symmetry::Symmetry;
pub(crate) use self::target::{Pose, Target};
pub use self::template::Template;

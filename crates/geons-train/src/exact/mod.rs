//! Exact parts: preparing them, scoring their poses, and learning the networks that judge a pose.

mod bop;
mod filters;
mod prepare;
mod read;
mod scenes;
mod verifier;

pub use self::bop::{BopFolder, PoseError, PoseScores};
pub use self::prepare::prepare_exact;
pub use self::read::read_parts;
pub use self::verifier::learn_verifier;

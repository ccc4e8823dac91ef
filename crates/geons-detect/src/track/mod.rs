//! The same objects, frame after frame.
//!
//! Each frame moves the tracks (`follow`, `body`), in a world that the caller's poses or `odometry` hold still. Now and
//! then a frame is searched in full (`survey`). That `look` is matched to the tracks (`admit`), and adds to the evidence
//! for each (`belief`).

mod admit;
mod alignment;
mod belief;
mod body;
mod contour;
mod flush;
mod follow;
mod look;
mod memory;
mod object_track;
mod odometry;
mod shape;
mod survey;
#[cfg(test)]
mod tests;
mod tracked;
mod tracker;

pub use self::tracked::{State, TrackedObject};
pub use self::tracker::Tracker;

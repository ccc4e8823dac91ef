//! The same objects, frame after frame.

mod body;
mod follow;
mod frame;
mod survey;
#[cfg(test)]
mod tests;
mod tracked;
mod tracker;

pub use self::tracked::{State, TrackedObject};
pub use self::tracker::Tracker;

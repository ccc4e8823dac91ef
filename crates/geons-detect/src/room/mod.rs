//! A scan at the scale of a room: which way is up, and how high everything is above the floor.

mod floor;
mod gravity;
mod levelled;

pub use self::gravity::{UpFeatures, up_candidates};
pub use self::levelled::Room;

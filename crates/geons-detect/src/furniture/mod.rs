//! Furniture: each piece of surface votes for the object that it is of, and each cluster of votes is judged in its own
//! upright box.

mod ballot;
mod cells;
mod detector;
mod features;
mod locate;
mod select;
mod standing_box;
mod votes;

pub use self::ballot::Ballot;
pub use self::cells::Cells;
pub use self::detector::{FurnitureCandidate, FurnitureCandidates, FurnitureDetector, RoomNetworks};
pub use self::features::ClusterFeatures;
pub(crate) use self::select::Furnished;
pub use self::standing_box::StandingBox;
pub use self::votes::{CLASSES, Prediction, Vote, votes_of};

//! Exact parts: rigid, at their true size, in any orientation. `geons-exact` searches each depth map of a scan.

mod detector;
mod known_part;
mod search;

pub use self::detector::ExactDetector;
pub use self::known_part::KnownPart;
pub(crate) use self::search::Posed;
pub use self::search::{ExactCandidates, ExactProposals};

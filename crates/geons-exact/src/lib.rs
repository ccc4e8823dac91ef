//! The poses of rigid parts in a scan, from their meshes and from depth alone.
//!
//! [`ExactPart::new`] prepares a mesh. A scan becomes one [`Frame`] or several, and [`Search`] runs these stages on each:
//!
//! | Stage | Call | Gives |
//! |---|---|---|
//! | 1 | [`Search::propose`] | Poses that point pairs vote for, roughly refined |
//! | 2 | [`Search::examine`] | The likely ones and their flips, refined and compared with the frame pixel by pixel |
//! | 3 | [`Search::select`] | The winners among rivals, no two in one place, refined on every pixel |

mod candidate;
mod captures;
mod claims;
mod contest;
mod evidence;
mod examine;
mod frame;
mod outline;
mod pairs;
mod part;
mod propose;
mod refine;
mod search;
mod select;
mod verifier;

pub use candidate::{Candidate, Hypothesis};
pub use captures::{Capture, mesh_of};
pub use contest::{ContestFeatures, RivalFeatures, contests};
pub use evidence::FitFeatures;
pub use frame::{Frame, RangeImage};
pub use outline::OutlineFeatures;
pub use part::{ExactPart, Turns};
pub use search::Search;
pub use select::PosedPart;
pub use verifier::Verifier;

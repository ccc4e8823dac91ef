//! The search, stage by stage. `find.rs` is the whole of it.

mod any_scale;
mod candidate;
mod classify;
mod explain;
mod find;
mod gather;
mod locate;
mod papers;
mod propose;
mod resolution;
mod score;
mod select;
mod shortlist;
mod unit_check;

pub use self::candidate::{Candidate, PartCandidates, PartProposals, Proposal};
pub use self::find::{Candidates, Proposals};
pub use self::shortlist::Shortlist;

//! The search, stage by stage. `find.rs` is the whole of it.

mod any_scale;
mod candidate;
mod explain;
mod find;
mod locate;
mod papers;
mod propose;
mod score;
mod select;
mod shortlist;
mod unit_check;

pub use self::candidate::{Candidate, Candidates, Proposal, Proposals};
pub use self::shortlist::Shortlist;

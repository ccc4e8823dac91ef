//! Finds and tracks objects in a scan that is in memory. It opens no file, and builds for WebAssembly.
//!
//! [`Detector::search`] runs four stages, and each can be called alone:
//!
//! | Stage | Call | Gives |
//! |---|---|---|
//! | 1 | [`Scene::new`] | Parts, the links between them, supports and gravity |
//! | 2 | [`Detector::propose`] | [`Proposals`]: groups of parts that may be objects |
//! | 3 | [`Detector::score`] | [`Candidates`]: their objectness and class probabilities |
//! | 4 | [`Detector::select`] | [`Objects`]: the best that share no part, with their poses |

pub mod appearance;
mod classify;
pub mod cut_out;
mod detector;
pub mod grouping;
mod judge;
mod method;
mod object;
pub mod object_frame;
mod options;
mod pose;
mod rescale;
mod scale;
pub mod scene;
mod search;
mod tiling;
mod track;

pub use detector::{Detector, Learnt};
pub use judge::{Evidence, Judge};
pub use method::{Description, Hyperparameter, Hyperparameters, Method, Settings};
pub use object::{Classification, ExampleFit, Object, ObjectPart, Objects, Rejected, Rejection, Sighting, rows};
pub use options::FindOptions;
pub use pose::{Agreement, Symmetry, Template};
pub use scale::Scale;
pub use scene::Scene;
pub use search::{Candidate, Candidates, Proposal, Proposals, Shortlist};
pub use tiling::{TileFind, Tiling};
pub use track::{State, TrackedObject, Tracker};

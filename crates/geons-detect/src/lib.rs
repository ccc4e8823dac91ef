//! Finds and tracks objects in a scan that is in memory. It opens no file, and builds for WebAssembly.
//!
//! [`Detector::search`] runs four stages, and each can be called alone:
//!
//! | Stage | Call | Gives |
//! |---|---|---|
//! | 1 | [`Detector::scene`] | A [`Scene`]: parts with their links and supports, a levelled room, and gravity |
//! | 2 | [`Detector::propose`] | [`Proposals`]: groups of parts, clusters of votes and voted poses that may be objects |
//! | 3 | [`Detector::score`] | [`Candidates`]: their objectness and class probabilities |
//! | 4 | [`Detector::select`] | [`Objects`]: the best that do not overlap, with their poses, and the surfaces |

pub mod appearance;
mod catalogue;
pub mod cut_out;
mod detector;
pub mod exact;
pub mod furniture;
pub mod grouping;
mod judge;
mod method;
mod object;
pub mod object_frame;
mod options;
mod part_detector;
mod pose;
mod posed_mesh;
mod rescale;
pub mod room;
mod room_surface;
mod scale;
pub mod scene;
mod search;
mod surfaces;
mod tiling;
mod track;
mod usual_up;

pub use catalogue::Catalogue;
pub use detector::Detector;
pub use judge::{Evidence, Judge};
pub use method::{Description, Hyperparameter, Hyperparameters, Method, Settings};
pub use object::{
    Alternative, Classification, ExampleFit, Object, ObjectPart, Objects, Rejected, Rejection, Sighting, rows,
};
pub use options::FindOptions;
pub use part_detector::PartDetector;
pub use pose::{Agreement, Symmetry, Template};
pub use posed_mesh::PosedMesh;
pub use room_surface::{RoomSurface, SurfaceKind};
pub use scale::Scale;
pub use scene::Scene;
pub use search::{Candidate, Candidates, PartCandidates, PartProposals, Proposal, Proposals, Shortlist};
pub use tiling::{TileFind, Tiling};
pub use track::{State, TrackedObject, Tracker};

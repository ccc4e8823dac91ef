//! Virtual objects onto real ones: each asset is fitted to each object, and one assignment pairs them all.
//!
//! It opens no file, and builds for WebAssembly. Start at [`place()`].

mod asset;
mod assignment;
mod axes;
mod clearance;
mod fit;
mod follower;
mod free_patch;
mod hull;
mod pairing;
mod place;
mod placement;
mod profile;
mod rules;
mod scaling;
mod skin;
mod stand_in;

pub use asset::Asset;
pub use follower::{DressedObject, Follower};
pub use pairing::{Closest, Reason, Unplaced};
pub use place::{PlaceOptions, Placements, place};
pub use placement::{FreePlacement, Placement, Posed};
pub use rules::{AssetRules, Axis, Ground, Scaling};

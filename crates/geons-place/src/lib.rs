//! Virtual objects onto real ones: each asset is fitted to each object, and one assignment pairs them all.
//!
//! It opens no file, and builds for WebAssembly. Start at [`place()`].

mod asset;
mod assignment;
mod fit;
mod pairing;
mod place;
mod placement;
mod rules;
mod skin;
mod stand_in;

pub use asset::Asset;
pub use pairing::{Closest, Reason, Unplaced};
pub use place::{PlaceOptions, Placements, place};
pub use placement::{Placement, Posed};
pub use rules::{AssetRules, Axis, Scaling};

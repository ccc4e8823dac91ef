//! Furnished rooms, and scans of them. The floor is y = 0. A piece stands on the origin, with its front towards +Z.

mod capture;
mod fixtures;
mod groups;
mod headset;
mod joinery;
mod layout;
mod oddments;
mod seating;
mod storage;
mod tables;

pub use geons_scan::Furniture;

pub use self::capture::{InteriorScan, Scanning};
pub use self::layout::{Furnishing, Interior, Piece, procedural_piece};

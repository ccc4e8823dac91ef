//! A scan as a graph: its parts, how they meet, and the surfaces that they stand on.

mod border;
mod contacts;
mod graph;
mod gravity;
mod link_features;
mod links;
mod part;
mod seams;
mod segments;
mod sides;
mod supports;
mod viewpoint;
mod views;
mod visibility;

pub use self::border::{Contact, Rim};
pub use self::graph::{Scene, SceneGraph};

pub use self::link_features::{EndFeatures, LinkFeatures, Overlap, SpaceShares};
pub use self::links::Link;
pub use self::part::{Part, oriented_points};
pub(crate) use self::part::{even_points, spread_over};
pub use self::segments::NO_PART;
pub(crate) use self::segments::Segments;
pub use self::supports::Support;
pub(crate) use self::views::{ExactScene, Views, from_station};
pub(crate) use self::visibility::VisibilityMap;

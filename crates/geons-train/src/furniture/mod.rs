//! Learning to find furniture, from simulated rooms.

mod gravity;
mod naming;
mod pretrain;
mod rooms;
mod standing;
mod train;
mod voting;

pub(crate) use self::pretrain::{learn_networks, procedural_examples};
pub(crate) use self::train::{furniture_categories, learn_furniture};
pub(crate) use self::voting::learn_votes;

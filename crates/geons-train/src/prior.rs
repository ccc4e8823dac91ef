//! What does not depend on a user's categories. It is learnt once, by `pretrain.rs`, and ships in `prior.bin`.

use geons_detect::Judge;
use geons_detect::furniture::RoomNetworks;
use geons_detect::grouping::Grouper;
use serde::{Deserialize, Serialize};

/// What training starts from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Prior {
    /// For the categories that are found as groups of parts.
    pub parts: PartPrior,
    /// For furniture. The networks that name know the procedural kinds.
    pub rooms: RoomNetworks,
}

/// The first half of a [`Prior`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PartPrior {
    /// How parts go together.
    pub grouper: Grouper,
    /// Its network knows the everyday kinds.
    pub judge: Judge,
}

impl Prior {
    pub(crate) fn shipped() -> Self {
        Self::from_bytes(include_bytes!("../prior.bin")).expect("it was written from these types")
    }

    /// `None` if they were not written from these types.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes).ok()
    }

    /// The contents of `prior.bin`.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_vec(self).expect("every list has a length")
    }
}

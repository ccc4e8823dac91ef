//! What does not depend on a user's categories. It is learnt once, by `pretrain.rs`, and ships in `prior.bin`.

use geons_detect::Judge;
use geons_detect::grouping::Grouper;
use serde::{Deserialize, Serialize};

/// What training starts from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Prior {
    /// How parts go together.
    pub grouper: Grouper,
    /// Its network knows the everyday kinds.
    pub judge: Judge,
}

impl Prior {
    pub(crate) fn shipped() -> Self {
        postcard::from_bytes(include_bytes!("../prior.bin")).expect("it was written from these types")
    }

    /// The contents of `prior.bin`.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("every list has a length")
    }
}

//! What the network sees of a candidate: its shape in its own upright box, and what surrounds that box.

mod features;
mod measure;
mod solids;
mod surroundings;
mod upright_box;

pub use self::features::{
    Band, CandidateFeatures, ExtentFeatures, RoundFit, SolidFeatures, Surroundings, ViewFeatures,
};
pub(crate) use self::measure::log_odds;

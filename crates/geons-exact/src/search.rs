//! What the three stages share.

use crate::frame::Frame;
use crate::part::ExactPart;
use crate::verifier::Verifier;

/// Some parts, and a frame to find them in.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    /// A result names one by its index here.
    pub parts: &'a [&'a ExactPart],
    /// Poses are in its camera's frame.
    pub frame: &'a Frame,
    /// What judges the poses.
    pub verifier: &'a Verifier,
}

impl Search<'_> {
    /// What is added to a pose's log odds before it is dropped as hopeless. Each of a few parts is likelier to be there
    /// than each of many, and there is more time for it.
    pub(crate) fn benefit_of_doubt(&self) -> f32 {
        (0.7 * (16.0 / self.parts.len() as f32).ln()).clamp(-1.5, 1.6)
    }
}

//! What passes from stage to stage.

use glam::Affine3A;

use crate::claims::Claims;
use crate::evidence::FitFeatures;

/// A rough pose.
#[derive(Clone, Copy, Debug)]
pub struct Hypothesis {
    /// An index into [`Search::parts`](crate::Search::parts).
    pub part: usize,
    /// From the part's frame to the camera's.
    pub pose: Affine3A,
    /// On a few points, when it had hardly been refined.
    pub glance: FitFeatures,
    /// On the nearest prepared aspect.
    pub fit: FitFeatures,
    /// That it is right.
    pub log_odds: f32,
}

/// A refined pose.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// An index into [`Search::parts`](crate::Search::parts).
    pub part: usize,
    /// From the part's frame to the camera's.
    pub pose: Affine3A,
    /// On a picture of the mesh in that pose.
    pub fit: FitFeatures,
    /// That it is right, by that alone.
    pub log_odds: f32,
    /// Of its image, in square metres.
    pub(crate) area: f32,
    /// Those that agree with it.
    pub(crate) pixels: Claims,
}

impl Candidate {
    /// The area that it explains, less what contradicts it.
    pub(crate) fn merit(&self) -> f32 {
        self.area * self.fit.merit()
    }
}

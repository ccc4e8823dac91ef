use serde::Serialize;

use crate::{Camera, Unit};

/// The cameras of one or more camera files.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Calibration {
    /// At least one.
    pub cameras: Vec<Camera>,
    /// The unit of the distances between the cameras, where the file says.
    pub unit: Option<Unit>,
    /// How many disparities, from zero, hold the scene at the cameras' size, where the file says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub disparities: Option<usize>,
}

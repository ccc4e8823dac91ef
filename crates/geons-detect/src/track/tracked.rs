use serde::Serialize;

use crate::object::Object;

/// Whether an object is in sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    /// Its pose is this frame's.
    Tracked,
    /// It is hidden or gone, and its pose is the last that was known.
    Lost,
}

/// An object that keeps its id, category and scale.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TrackedObject {
    /// Counted from 0, and never given to another object.
    pub id: u64,
    /// Whether it is in sight.
    pub state: State,
    /// Its frame stays fixed to it, whichever way up it is turned.
    #[serde(flatten)]
    pub object: Object,
}

use serde::Serialize;

use crate::object::Object;

/// Whether an object is in sight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    /// This frame bears out its pose.
    Tracked,
    /// It is hidden or gone, and its pose is the last that was known.
    Lost,
}

/// An object that keeps its id. Its category, size and probability are those of all the looks at it so far.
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

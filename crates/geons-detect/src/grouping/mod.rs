//! Which parts make one object.
//!
//! Boosted trees give each link the probability that its ends are of one object. Clustering by that proposes groups,
//! and more trees say how much of a whole object each group is. Both are learnt from simulated clutter.

mod affinities;
mod features;
mod growth;
mod measure;
mod proposals;
mod select;

pub(crate) use self::affinities::probability;
pub use self::affinities::{Affinities, Group, Grouper};
pub use self::features::{Cohesion, GroupFeatures, GroupShape, Separation};
pub(crate) use self::growth::Growth;
pub(crate) use self::select::best_disjoint;

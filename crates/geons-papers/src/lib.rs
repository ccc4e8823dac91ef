//! The two papers' experiments: their data sets, simulated, and their tables, measured again.

#[cfg(feature = "vision")]
mod clouds;
mod files;
#[cfg(feature = "vision")]
mod reproduce;
mod scenes;
mod simulate;

#[cfg(feature = "vision")]
pub use reproduce::{Errors, ReproduceOptions, Table, reproduce};
pub use scenes::Paper;
pub use simulate::{SimulateOptions, Simulated, simulate};

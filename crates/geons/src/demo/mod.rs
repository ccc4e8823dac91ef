//! The whole pipeline on a simulated table, with no file to start from.

mod costumes;
mod run;
mod table;

pub use self::run::{Demo, DemoOptions, Stage, demo};

//! The whole pipeline on a simulated table and a simulated room, with no file to start from.

mod costumes;
mod parts;
mod room;
mod run;
mod table;

pub use self::run::{Demo, DemoOptions, Stage, demo};

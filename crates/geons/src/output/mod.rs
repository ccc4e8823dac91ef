//! Results as files: points, a picture, a web page, JSON, a table or a GLB scene.
//!
//! ```no_run
//! use geons::output::Output;
//! # let scan = geons::scan::Scan::default();
//! # let objects = geons::Model::built_in()?.find(&scan, &Default::default(), &Default::default())?;
//!
//! Output::objects(&objects, &scan, "desk.ply").save("desk.html".as_ref())?;
//! # Ok::<(), geons::Error>(())
//! ```

mod bop;
mod cloud;
mod findings;
mod format;
mod graph;
mod objects;
mod placements;
mod proxies;
mod room;
mod save;
mod shapes;
mod table;
pub mod text;

pub use geons_io::write_json;

pub use self::bop::{bop_ids, write_bop_csv};
pub use self::cloud::{CloudFormat, save_cloud};
pub(crate) use self::findings::Findings;
pub use self::format::{Format, UnknownFormat};
pub use self::objects::write_objects_csv;
pub use self::save::Output;

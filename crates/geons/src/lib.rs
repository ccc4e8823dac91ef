//! Finds objects in 3D scans by their shape.
//!
//! [`train()`] learns a [`Model`] from [`Examples`], and [`Model::find`] searches a scan with it. The stages before
//! that can be called alone: [`scan`] reads files, [`shapes`] finds primitives, and [`detect`] has the search's own
//! stages. [`Model::place`] puts virtual objects on the real ones, and [`output`] saves any result as a file.
//!
//! ```
//! use geons::{Control, FindOptions, Model};
//! # use geons_sim::Mesh;
//! # let table = Mesh::cuboid([0.9, 0.02, 0.7].into()).at(0.0, -0.02, 0.0);
//! # let scan = table.with(Mesh::ball(0.05).at(0.0, 0.05, 0.0)).into();
//!
//! // `scan` is from `geons::scan::read`, or made of your own points.
//! let found = Model::built_in()?.find(&scan, &FindOptions::default(), &Control::default())?;
//! assert_eq!(found.objects[0].category.as_deref(), Some("ball"));
//! # Ok::<(), geons::Error>(())
//! ```
//!
//! Its first stage alone, on points that are in memory:
//!
//! ```
//! use geons::scan::Scan;
//! use geons::shapes::{Kind, ShapeOptions, find_shapes};
//!
//! let floor = (0..2500).map(|index| [(index % 50) as f32 / 100.0, (index / 50) as f32 / 100.0, 0.0].into());
//! let found = find_shapes(&Scan::from_points(floor.collect()), &ShapeOptions::default(), &Default::default())?;
//! assert_eq!(found.shapes[0].primitive.kind(), Kind::Plane);
//! # Ok::<(), geons::Error>(())
//! ```

mod assets;
mod demo;
mod evaluate;
mod model;
mod model_file;
pub mod output;
mod sequence;
mod summary;

pub use assets::{Assets, MOST_ASSETS, Placements};
pub use demo::{Demo, DemoOptions, Stage, demo};
pub use evaluate::{Evaluation, TestSet};
pub use geons_detect as detect;
/// ```
/// use geons::{Control, Model, Tiling, scan::Scan};
///
/// let floor = (0..30_000).map(|index| [(index / 100) as f32 / 100.0, (index % 100) as f32 / 100.0, 0.0].into());
/// let floor = Scan::from_points(floor.collect());
/// let tiling = Tiling::new(&floor, &Model::built_in()?, Some(1.5), &Control::default())?;
/// assert_eq!(tiling.count(), 3);
/// assert!(tiling.tile(1).is_some_and(|tile| tile.points.len() > floor.points.len() / 2));
/// # Ok::<(), geons::Error>(())
/// ```
pub use geons_detect::Tiling;
pub use geons_detect::{
    Alternative, Classification, Description, ExampleFit, FindOptions, Hyperparameter, Hyperparameters, Method, Object,
    ObjectPart, Objects, Rejected, Rejection, RoomSurface, Settings, State, SurfaceKind, Symmetry, TileFind,
    TrackedObject, Tracker,
};
pub use geons_error::{AssetFault, Error, ModelFault, Result};
pub use geons_fuse::{FuseOptions, Fusion};
pub use geons_io as scan;
pub use geons_io::{BadOption, Remedy};
pub use geons_learn as learn;
pub use geons_papers as papers;
#[cfg(feature = "vision")]
pub use geons_photos as photos;
pub use geons_place::{
    AssetRules, Axis, Closest, DressedObject, Follower, FreePlacement, Ground, PlaceOptions, Placement, Reason,
    Scaling, Unplaced,
};
pub use geons_shapes as shapes;
#[cfg(feature = "vision")]
pub use geons_stereo as stereo;
pub use geons_surface::{Cancelled, Control, Progress};
pub use geons_train::{
    Accuracy, BACKGROUND, BopFolder, Confusion, Example, Examples, LabelledScenes, MOST_EXAMPLES, MOST_SCENES,
    PoseError, PoseScores, SceneScores, Tally, TrainOptions, TuneOptions, Tuning, cross_validate, match_labels, tune,
};
pub use model::{Model, train};
pub use model_file::{ModelSource, TrainChanges};
pub use sequence::{Fused, each_frame, fuse, read};
pub use summary::{CategorySummary, ModelSummary};

//! Metric clouds from stereo pairs.
//!
//! [`read`] goes from files to a [`Reconstruction`], and [`reconstruct()`] from images in memory. They choose the
//! cameras and the range, and notice a swapped pair. Below them, a [`Pair`] is any two photos whose cameras are known:
//!
//! ```no_run
//! # use geons_io::{Photo, Scan, StereoRig};
//! # use geons_stereo::{Pair, Result};
//! # fn cloud(first: &Photo, second: &Photo, rig: &StereoRig, control: &geons_surface::Control) -> Result<Scan> {
//! let pair = Pair::new([first, second], rig)?;
//! let range = pair.range_between(0.3, 2.0);
//! // One point for each pixel of `first`, in its camera's frame.
//! Ok(pair.search(range, control)?.cloud())
//! # }
//! ```

mod certainty;
mod detail;
mod error;
mod grey;
mod layer;
mod matches;
mod matching;
mod options;
mod pair;
mod raster;
mod reconstruct;
mod reconstruction;
mod rectify;
mod refine;
mod rigs;
mod rounding;
mod spline;
mod warp;

pub use error::{Error, Result};
pub use matches::Matches;
pub use options::StereoOptions;
pub use pair::{Pair, Survey, match_rectified};
pub use raster::Raster;
pub use reconstruct::{read, reconstruct};
pub use reconstruction::{Reconstruction, Summary};
pub use rectify::Rectification;

/// The most pixels in one image, before or after it is rectified.
pub const MOST_PIXELS: usize = 1 << 26;
/// The fewest pixels along either side of an image.
pub const FEWEST_PIXELS_A_SIDE: usize = 16;
/// The most disparities in one search.
pub const MOST_DISPARITIES: usize = 2000;

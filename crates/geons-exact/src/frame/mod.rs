//! One view of a scan, with what the search needs to know of it.

mod backdrop;
mod range_image;
mod samples;

pub(crate) use self::backdrop::Backdrop;
pub use self::range_image::RangeImage;
pub(crate) use self::samples::Samples;

/// A depth map with its noise and its large planes.
#[derive(Clone, Debug)]
pub struct Frame {
    /// What was seen.
    pub image: RangeImage,
    pub(crate) backdrop: Backdrop,
}

impl Frame {
    /// Measures the image's noise, and finds its planes.
    pub fn new(image: RangeImage) -> Self {
        Self { backdrop: Backdrop::new(&image), image }
    }

    /// Of an image that shows one part and nothing else, so that no plane is left out.
    pub(crate) fn of_lone_part(image: RangeImage) -> Self {
        Self { backdrop: Backdrop::new(&image).without_planes(), image }
    }
}

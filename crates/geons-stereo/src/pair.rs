//! Two photos, rectified and ready to be matched.

use std::ops::RangeInclusive;

use geons_io::{Camera, Grid, Photo, StereoRig};
use geons_surface::Control;

use crate::grey::{self, Grey};
use crate::layer::{self, Layer};
use crate::{Error, FEWEST_PIXELS_A_SIDE, MOST_PIXELS, Matches, Raster, Rectification, Result};

/// Two images that are to match share at least a quarter of their width.
const MOST_SHIFT: f64 = 0.75;
/// Rows of the smallest layer by which a wrong calibration is looked for. Matching bears about one more or less.
const ROW_SHIFTS: [isize; 4] = [2, 4, 6, 9];

/// The photos of two cameras in any known pose, rectified.
pub struct Pair {
    rectification: Rectification,
    /// The real first camera, and the size of its photo.
    first: (Camera, Grid),
    images: [Grey; 2],
}

impl Pair {
    /// The photos are those of the rig's first and second camera, which are scaled to them.
    pub fn new(photos: [&Photo; 2], rig: &StereoRig) -> Result<Self> {
        let sizes = photos.map(Photo::size);
        sizes.into_iter().try_for_each(check_size)?;
        let (first, second) = (rig.first.for_image(sizes[0])?, rig.second.for_image(sizes[1])?);
        let rig = StereoRig { first, second, ..*rig };
        let rectification = Rectification::new(&rig, sizes)?;
        check_size(rectification.size)?;
        let mut images = grey::of_equal_contrast(photos);
        if !rectification.is_identity {
            images = [(0, &rig.first), (1, &rig.second)]
                .map(|(side, camera)| rectification.to_photo(side, camera).resample(&images[side]));
        }
        Ok(Self { rectification, first: (rig.first, sizes[0]), images })
    }

    /// The rectified cameras.
    pub fn rectification(&self) -> &Rectification {
        &self.rectification
    }

    /// The disparities of all that lies between two depths along the rectified axis, and in both images.
    pub fn range_between(&self, nearest: f64, farthest: f64) -> RangeInclusive<i32> {
        let most = MOST_SHIFT * self.rectification.size.width as f64;
        let [lowest, highest] = [farthest, nearest].map(|depth| self.rectification.disparity_at(depth));
        lowest.max(-most).floor() as i32..=highest.min(most).ceil() as i32
    }

    /// Matches the pair over all these disparities.
    pub fn search(self, range: RangeInclusive<i32>, control: &Control) -> Result<Matches> {
        self.survey(range, control)?.search_all(control)
    }

    /// Begins the search with the pair shrunk to between 100 and 300 pixels a row, which is quick for any range.
    pub fn survey(self, range: RangeInclusive<i32>, control: &Control) -> Result<Survey> {
        Ok(Survey {
            climb: Climb::begin(self.images, range, control)?,
            rectification: self.rectification,
            first: self.first,
        })
    }
}

/// A search that has begun.
pub struct Survey {
    rectification: Rectification,
    first: (Camera, Grid),
    climb: Climb,
}

impl Survey {
    /// The share of the first image that has a sure match so far.
    pub fn coverage(&self) -> f32 {
        self.climb.reached.sure_coverage()
    }

    /// The best coverage with the second image moved up or down, and by how many rows of the full size.
    pub(crate) fn best_out_of_line(&self, control: &Control) -> Result<(f32, usize)> {
        let (Layer { images: [left, right], range, .. }, mut best) = (&self.climb.reached, (0.0, 0));
        for rows in ROW_SHIFTS.into_iter().flat_map(|rows| [rows, -rows]) {
            let moved =
                Layer::new([left.clone(), grey::moved_up(right, rows)], range.clone(), None, &control.silent())?;
            if moved.sure_coverage() > best.0 {
                best = (moved.sure_coverage(), rows.unsigned_abs() * layer::SHRINK.pow(self.climb.ahead.len() as u32));
            }
        }
        Ok(best)
    }

    /// Ends the search over its whole range.
    pub fn search_all(self, control: &Control) -> Result<Matches> {
        Ok(Matches::new(self.rectification, self.first, self.climb.finish(false, control)?))
    }

    /// Ends it over the part that the scene takes up. A lone thing under about 5 % of the image's width may be missed.
    pub fn search_found(self, control: &Control) -> Result<Matches> {
        Ok(Matches::new(self.rectification, self.first, self.climb.finish(true, control)?))
    }
}

/// The way from the smallest layer to the full size.
struct Climb {
    /// At the full size.
    range: RangeInclusive<i32>,
    reached: Layer,
    /// The largest first.
    ahead: Vec<[Grey; 2]>,
}

impl Climb {
    fn begin(images: [Grey; 2], range: RangeInclusive<i32>, control: &Control) -> Result<Self> {
        let mut ahead = layer::pyramid(images);
        let smallest = ahead.pop().filter(|_| !range.is_empty()).ok_or(Error::EmptyRange)?;
        let reached = Layer::new(smallest, layer::shrunk_range(&range, ahead.len()), None, &control.silent())?;
        Ok(Self { range, reached, ahead })
    }

    fn finish(self, narrows: bool, control: &Control) -> Result<Layer> {
        self.ahead.into_iter().enumerate().try_rfold(self.reached, |smaller, (times, images)| {
            let range = layer::shrunk_range(&self.range, times);
            let range = if narrows { smaller.bound(range) } else { range };
            Layer::new(images, range, Some(smaller), control)
        })
    }
}

/// The left image's disparities, NaN where unknown, for a rectified pair whose cameras are of no interest.
///
/// A point in column x of the left image is in column x − d of the right one. Disparities may be negative.
pub fn match_rectified(photos: [&Photo; 2], range: RangeInclusive<i32>, control: &Control) -> Result<Raster<f32>> {
    let [left, right] = photos.map(Photo::size);
    if left != right {
        return Err(Error::UnequalSizes(left, right));
    }
    check_size(left)?;
    Ok(Climb::begin(grey::of_equal_contrast(photos), range, control)?.finish(false, control)?.disparities)
}

fn check_size(size: Grid) -> Result<()> {
    let fits = size.width.min(size.height) >= FEWEST_PIXELS_A_SIDE && size.width * size.height <= MOST_PIXELS;
    if fits { Ok(()) } else { Err(Error::BadSize(size)) }
}

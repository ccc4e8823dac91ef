use std::path::{Path, PathBuf};

use geons_io::{Grid, Remedy};
use geons_surface::Cancelled;

use crate::{FEWEST_PIXELS_A_SIDE, MOST_DISPARITIES, MOST_PIXELS};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a pair gave no cloud. It displays as the cause and then, on a second line, what to do.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says it")]
pub enum Error {
    #[error(transparent)]
    Scan(#[from] geons_io::Error),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error("{}: {cause}", path.display())]
    InFile { path: PathBuf, cause: Box<Error> },
    #[error("a stereo pair needs its calibration\nGive each of its files.")]
    NoCalibration,
    #[error(
        "one camera does not say how far the other is from it\nGive both cameras' files, or the baseline in metres if the pair is rectified."
    )]
    NoBaseline,
    #[error("a calibration of two cameras gives the baseline itself\nLeave the baseline out.")]
    NeedlessBaseline,
    #[error("several cameras were given for one image\nGive one camera, or also the right image of a stereo pair.")]
    NoRightImage,
    #[error(
        "one right image was given for several left ones\nGive one pair at a time, and name each calibration file as a camera."
    )]
    SeveralLeftImages,
    #[error("a pair has two cameras, not {0}\nName the left and the right one.")]
    NotTwoNames(usize),
    #[error(transparent)]
    BadOption(#[from] geons_io::BadOption),
    #[error("the left image is {0}, but the right one is {1}\nGive both images of one pair, at one size.")]
    UnequalSizes(Grid, Grid),
    #[error(
        "an image of {0} cannot be matched\nIt needs {FEWEST_PIXELS_A_SIDE} pixels a side, and at most {MOST_PIXELS} in all."
    )]
    BadSize(Grid),
    #[error("the cameras do not look at one scene from side by side\nCheck R and T in the calibration.")]
    NotSideBySide,
    #[error("both images cannot show anything in this range of depths\nWiden it; its ends are in metres.")]
    EmptyRange,
    #[error(
        "{0} disparities are more than the limit of {MOST_DISPARITIES}\nShrink the images, or give the nearest and the farthest depth."
    )]
    TooManyDisparities(usize),
    #[error(
        "left and right are swapped\nGive the other image first: left is as the cameras see it, whichever the calibration lists first."
    )]
    Swapped,
    #[error(
        "with this calibration, the images' rows lie about {0} pixels apart\nGive all files of this pair's own calibration, or calibrate again."
    )]
    RowsApart(usize),
    #[error("both images are the same picture\nGive the left and the right image of one pair.")]
    SameImage,
    #[error("only {:.0} % of the image matches the other\nCheck that both are of one moment, that the scene has texture, and that the calibration is theirs.", 100.0 * .0)]
    NoMatch(f32),
}

impl Error {
    /// The options that would mend it.
    pub fn remedies(&self) -> &'static [Remedy] {
        const BASELINE: Remedy = Remedy::of("baseline");
        match self {
            Self::Scan(cause) => cause.remedies(),
            Self::InFile { cause, .. } => cause.remedies(),
            Self::NoCalibration | Self::SeveralLeftImages => &[Remedy::CAMERA],
            Self::NoBaseline => &[Remedy::CAMERA, BASELINE],
            Self::NeedlessBaseline => &[BASELINE],
            Self::NoRightImage => const { &[Remedy::CAMERA, Remedy::of("right")] },
            Self::NotTwoNames(_) => &[Remedy::CAMERA_NAME],
            Self::EmptyRange | Self::TooManyDisparities(_) => {
                const { &[Remedy::of("nearest"), Remedy::of("farthest")] }
            }
            _ => &[],
        }
    }

    /// With the file that it is about in front, unless it names one already or is about none.
    pub(crate) fn in_file(self, path: &Path) -> Self {
        match &self {
            Self::Cancelled(_) | Self::InFile { .. } => self,
            Self::Scan(cause) if cause.file().is_some() => self,
            _ => Self::InFile { path: path.to_owned(), cause: Box::new(self) },
        }
    }
}

use std::fmt::Write;
use std::io;
use std::path::{Path, PathBuf};

use geons_io::Remedy;
use geons_surface::Cancelled;

use crate::{LEAST_PHOTOS, LeftOut, MOST_PHOTOS, SIDES};

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. It displays as the cause and then, on a second line, what to do.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says it")]
pub enum Error {
    #[error(transparent)]
    Scan(#[from] geons_io::Error),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("{}: {cause}", path.display())]
    In { path: PathBuf, cause: Box<Error> },
    #[error(
        "it takes {LEAST_PHOTOS} photos, and {count} can be used{}\nGive a folder of overlapping JPEG, PNG or TIFF photos. A calibrated pair needs stereo matching instead.",
        listed(left_out)
    )]
    TooFewPhotos { count: usize, left_out: Vec<LeftOut> },
    #[error("{0} photos are more than the limit of {MOST_PHOTOS}\nKeep every second or third one.")]
    TooManyPhotos(usize),
    #[error("the longest side must be from {} to {} pixels, not {side}", SIDES.start(), SIDES.end())]
    BadSide { side: usize },
    #[error("{failure}{}\n{}", listed(left_out), failure.advice())]
    NoModel { failure: Failure, left_out: Vec<LeftOut> },
    #[error("{0}\nGive two photos that were taken well apart, and the metres between them.")]
    BadDistance(String),
    #[error("{0}\nGive the folder that holds a COLMAP model's `cameras` and `images`, as .bin or .txt.")]
    BadColmapModel(String),
}

impl Error {
    /// The options that would mend it.
    pub fn remedies(&self) -> &'static [Remedy] {
        match self {
            Self::Scan(cause) => cause.remedies(),
            Self::In { cause, .. } => cause.remedies(),
            Self::BadDistance(_) => const { &[Remedy::of("distance")] },
            Self::NoModel { failure: Failure::UnknownFocal, .. } => &[Remedy::CAMERA],
            Self::NoModel { failure: Failure::NoDepth, .. } => const { &[Remedy::of("sparse")] },
            _ => &[],
        }
    }

    pub(crate) fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Io { path: path.to_owned(), cause }
    }

    pub(crate) fn within(self, path: impl Into<PathBuf>) -> Self {
        Self::In { path: path.into(), cause: Box::new(self) }
    }
}

/// Why photos give no model that can be trusted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says it")]
pub enum Failure {
    #[error("the photos show too little texture to be matched")]
    Featureless,
    #[error("no three photos show enough of the same things")]
    NoOverlap,
    #[error("the photos were taken from one spot, or show something flat and far, so they hold no depth")]
    OneSpot,
    #[error("the photos fix the cameras too loosely for the cloud's shape to be trusted")]
    Weak,
    #[error("the photos do not tell the focal length, so the cloud could be stretched")]
    UnknownFocal,
    #[error("the model is folded: {:?} and {:?} do not show what their places say, as when two places look alike", .0[0], .0[1])]
    Folded([String; 2]),
    #[error("the given cameras do not fit the photos: {:?} and {:?} match elsewhere than they say", .0[0], .0[1])]
    WrongCameras([String; 2]),
    #[error("the photos agree on no dense depth")]
    NoDepth,
}

impl Failure {
    fn advice(&self) -> &'static str {
        match self {
            Self::Featureless => {
                "Photograph sharp, well-lit surfaces with a pattern; a newspaper under a plain object helps."
            }
            Self::NoOverlap => "Take photos of one place, at most 20° apart, so that each thing is in three or more.",
            Self::OneSpot | Self::Weak => {
                "Walk round the subject between photos, and let each overlap the next by two thirds."
            }
            Self::UnknownFocal => "Give the camera, or add photos that look at the subject from other directions.",
            Self::Folded(_) => "Give one place at a time, with photos that also show what surrounds the repeated part.",
            Self::WrongCameras(_) => "Give the model that was made from these very photos, or none.",
            Self::NoDepth => "Step sideways between photos rather than forwards, or stop at the sparse cloud.",
        }
    }
}

/// The first few names for each reason.
fn listed(left_out: &[LeftOut]) -> String {
    let (mut text, mut rest) = (String::new(), Vec::from_iter(left_out));
    for _ in 0..4 {
        let Some(LeftOut { reason, .. }) = rest.first().copied() else { break };
        let alike: Vec<String> =
            rest.extract_if(.., |other| other.reason == *reason).map(|photo| format!("{:?}", photo.image)).collect();
        let more = if alike.len() > 3 { format!(" and {} more", alike.len() - 3) } else { String::new() };
        _ = write!(text, "; left out {}{more} ({reason})", alike[..alike.len().min(3)].join(", "));
    }
    text
}

//! The error type that the search, placing and training share, so that a program handles one.

mod faults;

use std::path::{Path, PathBuf};

use geons_scan::limits::EXAMPLES;
use geons_scan::{BadOption, Remedy};
use geons_surface::Cancelled;

pub use self::faults::{AssetFault, ModelFault};

/// The result of anything that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. It displays as the cause and then, on a second line, what to do.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says it")]
pub enum Error {
    #[error(transparent)]
    Scan(#[from] geons_scan::Error),
    #[cfg(feature = "stereo")]
    #[error(transparent)]
    Stereo(#[from] geons_stereo::Error),
    #[error(transparent)]
    Model(#[from] ModelFault),
    #[error(transparent)]
    Asset(#[from] AssetFault),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: std::io::Error },
    #[error("{}: {cause}", path.display())]
    InFile { path: PathBuf, cause: Box<Error> },
    #[error("{}: {cause}", path.display())]
    Truth { path: PathBuf, cause: String },
    #[error("{}: no scan in this folder", .0.display())]
    NoScans(PathBuf),
    #[error("cross-validation needs a category with two examples or more")]
    TooFewToValidate,
    #[error("{}: no category in this folder\nGive each category a folder in it, as in EXAMPLES/mug/first.ply.", .0.display())]
    NoCategories(PathBuf),
    #[error("{}: no scan or mesh in this category\nAdd one or remove the folder. Depth images need their camera.", .0.display())]
    EmptyCategory(PathBuf),
    #[error("there is no example of an object to learn from")]
    NoExamples,
    #[error("there are more than {EXAMPLES} examples\nA few dozen of each category are enough.")]
    TooManyExamples,
    #[error(transparent)]
    BadOption(#[from] BadOption),
    #[error(transparent)]
    Features(#[from] geons_learn::WrongLength),
    #[error("{0}")]
    BadSetting(String),
    #[error("tuning needs a category with three examples or more, to try its result on one that it never saw")]
    TooFewToTune,
    #[error(transparent)]
    Gpu(#[from] geons_learn::GpuError),
    #[error(
        "only what one depth camera saw at one time can be tracked in or fused, not a mesh or a scan from all round"
    )]
    NotOneView,
    #[error(
        "world_from_camera is not a turn and a shift\nGive four rows, with the shift in the last column, and no scale or mirror."
    )]
    NotRigid,
    #[error("{}: there are files in this folder already\nGive a new or empty one.", .0.display())]
    NotEmpty(PathBuf),
    #[error("too few distinct points to show an object")]
    TooFewPoints,
    #[error("{0} objects stand here, and any may be the one that is meant\nScan it alone, or crop the file.")]
    SeveralObjects(usize),
    #[error("it is {0:.3} times the size of the other examples, so its unit must be another\nSave all in one unit.")]
    OddSize(f32),
    #[error(
        "it would be {length:.0} m long, so its unit seems to be millimetres\nGive its unit; without one, a file is taken as metres."
    )]
    Huge { length: f32, option: &'static [Remedy] },
    #[error(
        "this capture has too little in common with the part's others\nAdd one from in between. Each but the first must be one view, with its camera."
    )]
    LoneCapture,
    #[error("{}", unit_advice(*.0))]
    WrongUnit(f32),
}

impl Error {
    /// With the file that it is about in front.
    pub fn in_file(self, path: impl AsRef<Path>) -> Self {
        Self::InFile { path: path.as_ref().to_owned(), cause: Box::new(self) }
    }

    /// The options that would mend it.
    pub fn remedies(&self) -> &'static [Remedy] {
        const AUTO: Remedy = Remedy::UNIT.set_to("auto");
        match self {
            Self::Scan(cause) => cause.remedies(),
            #[cfg(feature = "stereo")]
            Self::Stereo(cause) => cause.remedies(),
            Self::InFile { cause, .. } => cause.remedies(),
            Self::EmptyCategory(_) => &[Remedy::CAMERA],
            Self::Gpu(_) => const { &[Remedy::of("device").set_to("cpu")] },
            Self::Huge { option, .. } => option,
            Self::WrongUnit(..1.0) => &[Remedy::UNIT],
            Self::WrongUnit(MILLIMETRES..) => const { &[Remedy::UNIT.set_to("mm"), AUTO] },
            Self::WrongUnit(_) => const { &[Remedy::UNIT.set_to("cm"), AUTO] },
            _ => &[],
        }
    }
}

/// A scan that is this many times too large is taken to be in millimetres.
const MILLIMETRES: f32 = 300.0;

/// `ratio` is about how many times too large the scan is.
fn unit_advice(ratio: f32) -> String {
    if ratio < 1.0 {
        return "the scan is far smaller than the model's objects, so their units differ\n\
            Check the unit, here and in training: without it, files are taken as metres."
            .into();
    }
    let name = if ratio > MILLIMETRES { "millimetres" } else { "centimetres or inches" };
    format!(
        "the scan is far too large for the model's objects: its unit seems to be {name}\nGive its unit, or have it found."
    )
}

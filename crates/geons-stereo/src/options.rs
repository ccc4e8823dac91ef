use geons_io::{BadOption, Bounds, Unit};

/// What a calibration cannot say for itself, and which part of the scene is wanted. Matching has no settings.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StereoOptions {
    /// Which two cameras, where the calibration holds more; or which one, with `baseline`. Otherwise empty.
    pub camera_names: Vec<String>,
    /// The unit of the baseline, for a calibration that does not say, as OpenCV's.
    pub unit: Option<Unit>,
    /// Says that the pair is rectified, and that the calibration's one camera took both images this many metres apart.
    pub baseline: Option<f64>,
    /// Nothing nearer is searched for, in metres. Without it, the range is the calibration's or is estimated.
    pub nearest: Option<f64>,
    /// Nothing farther is searched for, in metres.
    pub farthest: Option<f64>,
    /// Points outside become invalid. In metres, in the left camera's frame.
    pub crop: Option<Bounds>,
}

impl StereoOptions {
    /// An error that names the first option whose value is not allowed.
    pub fn check(&self) -> Result<(), BadOption> {
        [("baseline", self.baseline), ("nearest", self.nearest), ("farthest", self.farthest)]
            .into_iter()
            .try_for_each(|(option, length)| BadOption::unless_positive(option, length))
    }
}

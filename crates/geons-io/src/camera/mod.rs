//! Cameras' files.

mod calibration;
mod cameras;
mod entries;
mod layouts;
mod source;
mod stereo;

pub use self::cameras::Calibration;
pub use self::source::CameraSource;
pub use self::stereo::StereoRig;

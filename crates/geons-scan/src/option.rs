//! Options in errors. The library knows an option by one name, and each front end spells that in its own way.

/// An option that would mend an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Remedy {
    /// In snake case.
    pub option: &'static str,
    /// What to set it to, where that is known.
    pub value: Option<&'static str>,
}

impl Remedy {
    /// The calibration.
    pub const CAMERA: Self = Self::of("camera");
    /// Which of a calibration's cameras.
    pub const CAMERA_NAME: Self = Self::of("camera_name");
    /// The unit of a file.
    pub const UNIT: Self = Self::of("unit");

    /// With any value.
    pub const fn of(option: &'static str) -> Self {
        Self { option, value: None }
    }

    /// With this value.
    pub const fn set_to(self, value: &'static str) -> Self {
        Self { value: Some(value), ..self }
    }
}

/// An option whose value is not allowed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{option}: {advice}")]
pub struct BadOption {
    /// In snake case.
    pub option: &'static str,
    /// Which values are allowed.
    pub advice: String,
}

impl BadOption {
    /// An error unless `is_allowed`.
    pub fn unless(is_allowed: bool, option: &'static str, advice: impl Into<String>) -> Result<(), Self> {
        if is_allowed { Ok(()) } else { Err(Self { option, advice: advice.into() }) }
    }

    /// An error if there is a value, and it is not finite and above zero.
    pub fn unless_positive(option: &'static str, value: Option<impl Into<f64>>) -> Result<(), Self> {
        let is_positive = value.map(Into::into).is_none_or(|value: f64| value.is_finite() && value > 0.0);
        Self::unless(is_positive, option, "give a number above zero")
    }
}

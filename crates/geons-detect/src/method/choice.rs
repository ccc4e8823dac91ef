use std::fmt;
use std::str::FromStr;

use geons_error::{Error, Result};
use serde::{Deserialize, Serialize};

/// Which features and kernel compare objects, and which search finds them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// The most accurate.
    #[default]
    Standard,
    /// *Learning 3D Object Recognition Using Graphs Based on Primitive Shapes*.
    PaperRecognition,
    /// *Learning Shape Matching for Augmented Reality*.
    PaperMatching,
}

impl Method {
    /// The default first.
    pub const ALL: [Self; 3] = [Self::Standard, Self::PaperRecognition, Self::PaperMatching];

    /// As on the command line.
    pub fn name(self) -> &'static str {
        ["standard", "paper-recognition", "paper-matching"][self as usize]
    }
}

impl fmt::Display for Method {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let named = Self::ALL.into_iter().find(|method| method.name() == text);
        named.ok_or_else(|| Error::BadSetting(format!("the methods are {}", Self::ALL.map(Self::name).join(", "))))
    }
}

//! The numbers that a method's kernel and SVM hang on: their names, published values and limits.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Index, RangeInclusive};
use std::str::FromStr;

use geons_error::{Error, Result};
use serde::{Deserialize, Serialize};

use super::choice::Method;

/// A setting of the kernel or the SVM, under the papers' name for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Hyperparameter {
    /// The SVM's cost of a mistake.
    #[serde(rename = "C")]
    C,
    /// The longest walk.
    #[serde(rename = "N")]
    N,
    /// w(k) = e^(−ξk).
    Xi,
    /// The rate of the nodes' differences.
    Theta,
    /// The rate of the edges' differences in angle.
    Gamma,
    /// The rate of the edges' differences in length.
    Delta,
    /// The rate at which long edges fade.
    Mu,
    /// The kernel is divided by (m·n)^ε.
    Epsilon,
    /// The weight of walks of length 0 over that of length 1.
    W0,
    /// 1 or 0: whether to normalise.
    Normalise,
    /// The rate of the point-pair kernel.
    Pairs,
    /// The least that the normalised walk kernel counts.
    Floor,
}

/// Values by name.
pub type Settings = BTreeMap<Hyperparameter, f32>;

/// What is known of one hyperparameter.
struct Row {
    hyperparameter: Hyperparameter,
    name: &'static str,
    /// For each of [`Method::ALL`]; `None` where the method has no such thing.
    defaults: [Option<f32>; 3],
    allowed: RangeInclusive<f32>,
    /// Where tuning looks: evenly in the logarithm if it starts above zero.
    searched: Option<[f32; 2]>,
}

#[rustfmt::skip]
const TABLE: [Row; 12] = {
    use Hyperparameter::*;
    const fn row(hyperparameter: Hyperparameter, name: &'static str, defaults: [Option<f32>; 3], allowed: RangeInclusive<f32>, searched: Option<[f32; 2]>) -> Row {
        Row { hyperparameter, name, defaults, allowed, searched }
    }
    [
        row(C,         "C",         [Some(4.0), Some(1.87),  Some(10.0)], 1e-6..=1e12, Some([0.3, 300.0])),
        row(N,         "N",         [Some(1.0), Some(9.0),   Some(10.0)], 1.0..=12.0,  Some([1.0, 10.0])),
        row(Xi,        "xi",        [Some(4.0), Some(12.6),  Some(16.0)], 0.0..=30.0,  Some([1.0, 20.0])),
        row(Theta,     "theta",     [Some(1.0), Some(0.638), Some(0.01)], 0.0..=1e3,   Some([0.01, 5.0])),
        row(Gamma,     "gamma",     [Some(1.0), Some(0.527), Some(0.01)], 0.0..=1e3,   Some([0.01, 10.0])),
        row(Delta,     "delta",     [Some(1.0), Some(0.355), Some(0.01)], 0.0..=1e3,   Some([0.01, 5.0])),
        row(Mu,        "mu",        [Some(0.0), Some(0.023), Some(1e-4)], 0.0..=1e3,   Some([1e-4, 2.0])),
        row(Epsilon,   "epsilon",   [None,      None,        Some(3.5)],  0.0..=6.0,   Some([0.0, 4.0])),
        row(W0,        "w0",        [Some(0.2), Some(1.0),   Some(1.0)],  0.0..=1e3,   None),
        row(Normalise, "normalise", [Some(1.0), Some(1.0),   Some(1.0)],  0.0..=1.0,   None),
        row(Pairs,     "pairs",     [Some(1.5), None,        None],       0.0..=1e3,   Some([0.3, 8.0])),
        row(Floor,     "floor",     [Some(1.0), None,        None],       0.0..=1.0,   Some([0.0, 1.0])),
    ]
};

impl Hyperparameter {
    fn row(self) -> &'static Row {
        &TABLE[self as usize]
    }

    fn is_whole(self) -> bool {
        matches!(self, Self::N | Self::Normalise)
    }

    /// Whether tuning searches it.
    pub fn is_gene(self) -> bool {
        self.row().searched.is_some()
    }

    /// The value that a gene from 0 to 1 stands for.
    pub fn value_of(self, gene: f32) -> f32 {
        let [low, high] = self.row().searched.unwrap_or_default();
        let value = if low > 0.0 { low * (high / low).powf(gene) } else { high * gene };
        if self.is_whole() { value.round() } else { value }
    }

    /// The gene that comes nearest to `value`.
    pub fn gene_of(self, value: f32) -> f32 {
        let [low, high] = self.row().searched.unwrap_or_default();
        if low > 0.0 { (value / low).ln() / (high / low).ln() } else { value / high }.clamp(0.0, 1.0)
    }
}

impl fmt::Display for Hyperparameter {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.row().name)
    }
}

impl FromStr for Hyperparameter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let row = TABLE.iter().find(|row| row.name.eq_ignore_ascii_case(text.trim()));
        let names = || TABLE.map(|row| row.name).join(", ");
        Ok(row.ok_or_else(|| Error::BadSetting(format!("the hyperparameters are {}", names())))?.hyperparameter)
    }
}

/// A method with a value for each of its hyperparameters.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Hyperparameters {
    #[serde(skip)]
    pub(crate) method: Method,
    #[serde(flatten)]
    pub(crate) values: Settings,
}

impl Method {
    /// Its defaults, which for the papers are the published ones, but for those that `changes` give.
    pub fn hyperparameters(self, changes: &Settings) -> Result<Hyperparameters> {
        let defaults = TABLE.iter().filter_map(|row| Some((row.hyperparameter, row.defaults[self as usize]?)));
        let mut values: Settings = defaults.collect();
        for (&name, &value) in changes {
            let allowed = &name.row().allowed;
            if values.insert(name, value).is_none() {
                return Err(Error::BadSetting(format!("the method {self} has no {name}")));
            }
            if !allowed.contains(&value) || (name.is_whole() && value.fract() != 0.0) {
                let kind = if name.is_whole() { "a whole number" } else { "a number" };
                return Err(Error::BadSetting(format!(
                    "{name} must be {kind} from {:?} to {:?}",
                    allowed.start(),
                    allowed.end()
                )));
            }
        }
        Ok(Hyperparameters { method: self, values })
    }
}

impl Hyperparameters {
    /// With these changed. They are not checked.
    pub fn with(mut self, changes: impl IntoIterator<Item = (Hyperparameter, f32)>) -> Self {
        self.values.extend(changes);
        self
    }

    /// All of the method's.
    pub fn values(&self) -> &Settings {
        &self.values
    }
}

/// Zero for one that the method does not have.
impl Index<Hyperparameter> for Hyperparameters {
    type Output = f32;

    fn index(&self, name: Hyperparameter) -> &f32 {
        self.values.get(&name).unwrap_or(&0.0)
    }
}

use geons_scan::BadOption;
use glam::Vec3;

/// Settings of the search.
#[derive(Clone, Debug, PartialEq)]
pub struct FindOptions {
    /// Against gravity, in the scan's frame. By default it is found from the scan.
    pub up: Option<Vec3>,
    /// Report only these, and search no scale that has none of them. Empty for all.
    pub categories: Vec<String>,
    /// Whether to report objects of no category too.
    pub unknown: bool,
    /// Report no object that is less likely than this. An exact part counts as at least half its
    /// [presence](crate::Object::presence).
    pub min_probability: f32,
    /// Whether to report the rejected candidates, and each object's second likeliest category.
    pub explain: bool,
    /// Whether to search for the scan's unit too. An [unscaled](geons_scan::Scan::unscaled) scan is always searched so.
    pub any_scale: bool,
    /// Of the random draws.
    pub seed: u64,
}

impl Default for FindOptions {
    fn default() -> Self {
        Self {
            up: None,
            categories: Vec::new(),
            unknown: false,
            min_probability: 0.3,
            explain: false,
            any_scale: false,
            seed: 0,
        }
    }
}

impl FindOptions {
    /// An error that names the first option whose value is not allowed.
    pub fn check(&self) -> std::result::Result<(), BadOption> {
        BadOption::unless(self.up.is_none() || self.unit_up().is_some(), "up", "give three numbers, not all zero")?;
        BadOption::unless((0.0..=1.0).contains(&self.min_probability), "min_probability", "give a number from 0 to 1")
    }

    pub(crate) fn wants(&self, category: &str) -> bool {
        self.categories.is_empty() || self.categories.iter().any(|wanted| wanted == category)
    }

    pub(crate) fn unit_up(&self) -> Option<Vec3> {
        self.up.and_then(Vec3::try_normalize)
    }
}

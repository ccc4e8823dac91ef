//! The types that a file of format 1 or 2 stores. **They are frozen:** postcard writes no names, so any change to a field or
//! to their order misreads every file that users have. A new format gets new types.

use serde::{Deserialize, Serialize};

/// The start of the source section.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredOptions {
    /// An index into [`METHODS`].
    pub method: u32,
    pub settings: StoredSettings,
    pub scenes: Option<u64>,
    pub seed: u64,
}

pub(super) const METHODS: [&str; 3] = ["standard", "paper-recognition", "paper-matching"];

/// Each value with its index in [`HYPERPARAMETERS`].
pub(super) type StoredSettings = Vec<(u32, f32)>;

pub(super) const HYPERPARAMETERS: [&str; 12] =
    ["C", "N", "xi", "theta", "gamma", "delta", "mu", "epsilon", "w0", "normalise", "pairs", "floor"];

/// The rest of the source section, as one raw DEFLATE stream.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredExamples {
    pub categories: Vec<String>,
    pub objects: Vec<StoredExample>,
    pub background: Vec<StoredScan>,
}

/// In format 2 it follows the examples in that stream: for each, whether it is exact.
pub(super) type StoredExactness = Vec<bool>;

#[derive(Serialize, Deserialize)]
pub(super) struct StoredExample {
    pub name: String,
    pub scan: StoredScan,
    pub was_cut_out: bool,
    pub category: u32,
    pub file_unit: f64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredScan {
    pub origin: [f64; 3],
    pub points: Vec<[f32; 3]>,
    /// Empty, as a thinned scan has none.
    pub normals: Vec<[f32; 3]>,
    /// Empty too.
    pub colors: Vec<[u8; 3]>,
    pub triangles: Vec<[u32; 3]>,
    /// `None`.
    pub grid: Option<[u32; 2]>,
    /// Each one's first point and viewpoint.
    pub stations: Vec<(u32, [f32; 3])>,
}

/// What tuning reported. As an option, it starts the derived section from features 2 on, and ends it in features 1.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredTuning {
    pub settings: StoredSettings,
    /// Each is the accuracy in cross-validation, and on unseen examples.
    pub before: [f32; 2],
    pub after: [f32; 2],
    pub generations: u64,
    pub gpu: Option<String>,
}

/// What stands before the tuning in a derived section of features 1: the categories, the scale, two sets of trees,
/// the SVMs and the templates. It is only stepped over.
pub(super) type Features1<'a> = (Vec<&'a str>, [f32; 3], [Trees1; 2], Svms1<'a>, Vec<Template1<'a>>);
type Trees1 = Vec<([(u8, f32); 31], [f32; 32])>;
type Svms1<'a> = (Kernel1, Vec<Graph1<'a>>, [Vec<(f32, Vec<f32>)>; 2], [f32; 2]);
type Kernel1 = (Vec<f32>, u32, Vec<f32>, f32, Vec<f32>, Option<(f32, Option<f32>)>, [f32; 2]);
type Graph1<'a> = (Vec<f32>, Vec<f32>, &'a [u8]);
type Template1<'a> = (&'a str, u32, [f64; 12], [f32; 3], [u32; 3], (f32, &'a [u8]), f32, Vec<Node1>, Vec<Graph1<'a>>);
type Node1 = ([f32; 6], bool, [f32; 5]);

//! What comes back.

use geons_io::{Camera, Scan};
use glam::{DAffine3, DVec3};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

/// A cloud, and the cameras that saw it. It serialises without the cloud.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reconstruction {
    /// With colours, noise and stations, and unless it is sparse, normals.
    #[serde(flatten, serialize_with = "summary")]
    pub scan: Scan,
    /// The features that were matched and given a point.
    pub sparse_points: usize,
    /// Their median distance from where the cameras put them, in pixels of the original photos.
    pub reprojection_error: f64,
    /// In the order of the photos.
    pub cameras: Vec<PlacedCamera>,
    /// The photos that have no camera.
    pub left_out: Vec<LeftOut>,
}

fn summary<S: Serializer>(scan: &Scan, serializer: S) -> Result<S::Ok, S::Error> {
    let mut map = serializer.serialize_map(None)?;
    map.serialize_entry("points", &scan.points.len())?;
    map.serialize_entry("unscaled", &scan.unscaled)?;
    map.end()
}

/// It serialises as `image`, `K`, `R`, `t`, `center`, `width`, `height` and `lens`, with x_camera = R·x_world + t.
#[derive(Clone, Debug, PartialEq)]
pub struct PlacedCamera {
    /// The photo's name.
    pub image: String,
    /// For the original photo, with its pixels as they are stored.
    pub camera: Camera,
    /// Rigid.
    pub camera_from_world: DAffine3,
}

impl PlacedCamera {
    /// Where it stood.
    pub fn center(&self) -> DVec3 {
        -(self.camera_from_world.matrix3.transpose() * self.camera_from_world.translation)
    }
}

impl Serialize for PlacedCamera {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Camera { fx, fy, cx, cy, skew, size, lens, .. } = self.camera;
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("image", &self.image)?;
        map.serialize_entry("K", &[[fx, skew, cx], [0.0, fy, cy], [0.0, 0.0, 1.0]])?;
        map.serialize_entry("R", &self.camera_from_world.matrix3.transpose().to_cols_array_2d())?;
        map.serialize_entry("t", &self.camera_from_world.translation)?;
        map.serialize_entry("center", &self.center())?;
        map.serialize_entry("width", &size.map(|size| size.width))?;
        map.serialize_entry("height", &size.map(|size| size.height))?;
        map.serialize_entry("lens", &lens)?;
        map.end()
    }
}

/// A photo that has no camera.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LeftOut {
    /// Its name.
    pub image: String,
    /// It serialises as its message.
    #[serde(serialize_with = "message")]
    pub reason: Reason,
}

fn message<S: Serializer>(reason: &Reason, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(reason)
}

/// Why a photo has no camera.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message says it")]
pub enum Reason {
    #[error("unreadable: {0}")]
    Unreadable(String),
    #[error("too little texture")]
    Featureless,
    #[error("matches no other photo")]
    Alone,
    #[error("another place: matches only photos that are left out too")]
    OtherPlace,
    #[error("fits too few points of the model")]
    Unplaced,
    #[error("not among the given cameras")]
    NotGiven,
}

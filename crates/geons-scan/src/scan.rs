use glam::{DVec3, Quat, Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// A point cloud, a mesh or a back-projected depth image, in metres.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scan {
    /// Where `points` are measured from, so that map coordinates keep their millimetres.
    pub origin: DVec3,
    /// One per input point, pixel or vertex, in input order. An invalid one is NaN.
    pub points: Vec<Vec3>,
    /// One per point, or none. As the file gave them: not always of unit length, nor finite.
    pub normals: Vec<Vec3>,
    /// sRGB; one per point, or none.
    pub colors: Vec<[u8; 3]>,
    /// Indices into `points`. Empty unless this is a mesh.
    pub triangles: Vec<[u32; 3]>,
    /// Set where the points are the pixels of an image, row by row.
    pub grid: Option<Grid>,
    /// Where the sensor stood, ordered by `first_point`. Empty where that is unknown.
    pub stations: Vec<Station>,
    /// For a scan that was fused from many frames: some of those, which together saw it. The space between each and
    /// the points that it faces is free. Empty for any other scan.
    pub views: Vec<Frustum>,
    /// Each point's expected error along its line of sight, as a standard deviation. Empty where that is unknown.
    #[serde(skip)]
    pub noise: Vec<f32>,
    /// Set where lengths are in no known unit, as when they come from photos alone.
    #[serde(skip)]
    pub unscaled: bool,
    /// Set where the caller or the file stated the unit, so that it is not doubted.
    #[serde(skip)]
    pub is_unit_stated: bool,
}

/// The size of an organised cloud, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grid {
    /// Pixels in a row.
    pub width: usize,
    /// Rows.
    pub height: usize,
}

/// One position of the sensor. It saw the points from `first_point` up to the next station's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Station {
    /// An index into [`Scan::points`].
    pub first_point: usize,
    /// Measured from [`Scan::origin`].
    pub viewpoint: Vec3,
}

/// What a camera took in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frustum {
    /// Measured from [`Scan::origin`].
    pub viewpoint: Vec3,
    /// From the camera's axes, x right, y down and z forward, to the scan's.
    pub rotation: Quat,
    /// Half the width and half the height that it took in at a depth of 1.
    pub half_sides: Vec2,
}

impl Frustum {
    /// Whether a camera can have it.
    pub fn is_valid(&self) -> bool {
        let is_open = self.half_sides.cmpgt(Vec2::splat(1e-3)).all() && self.half_sides.max_element() < 10.0;
        self.viewpoint.is_finite() && self.rotation.is_normalized() && is_open
    }
}

impl Scan {
    /// A bare cloud about the origin.
    pub fn from_points(points: Vec<Vec3>) -> Self {
        Self { points, ..Self::default() }
    }

    /// Where the sensor stood, if it is known to have stood in one place.
    pub fn sole_viewpoint(&self) -> Option<Vec3> {
        <&[_; 1]>::try_from(&self.stations[..]).ok().map(|[station]| station.viewpoint)
    }

    /// Where the sensor stood when it saw the point of this index.
    pub fn viewpoint_of(&self, point: usize) -> Option<Vec3> {
        let after = self.stations.partition_point(|station| station.first_point <= point);
        Some(self.stations.get(after.checked_sub(1)?)?.viewpoint)
    }
}

impl Grid {
    /// Column and row. Images are small enough for 32 bits, which divide faster.
    pub fn pixel(self, index: usize) -> (usize, usize) {
        let row = (index as u32 / self.width as u32) as usize;
        (index - row * self.width, row)
    }

    /// Whether one is the other resized, to within the rounding of the smaller one's sides.
    pub fn has_shape_of(self, other: Self) -> bool {
        let [small, large] = if self.width < other.width { [self, other] } else { [other, self] };
        let ratio = |side: fn(Self) -> usize| side(small) as f64 / side(large) as f64;
        let mismatch = (ratio(|size| size.width) - ratio(|size| size.height)).abs();
        mismatch * (large.width.min(large.height) as f64) < 1.0
    }
}

impl std::fmt::Display for Grid {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{} × {}", self.width, self.height)
    }
}

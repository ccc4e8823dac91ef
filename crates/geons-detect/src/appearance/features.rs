//! The network's features. Lengths are in [units](crate::Scale::unit) unless they are shares of the candidate's box.

use crate::grouping::GroupFeatures;
use crate::method::COARSE_SUMMARY;

/// Layers of the box, from the bottom up.
pub(super) const LAYERS: usize = 6;
/// Rings round the vertical axis, from the middle out.
pub(super) const RINGS: usize = 4;
/// Knots of the occupancy grid along the box's length, height and width.
pub(super) const GRID: [usize; 3] = [4, 4, 3];

geons_learn::features! {
    /// All that is measured of a candidate.
    pub struct CandidateFeatures {
        /// The log odds of its objectness, as the boosted trees give it.
        pub objectness: f32,
        /// What those trees saw.
        pub group: GroupFeatures,
        /// How it was seen.
        pub view: ViewFeatures,
        /// Its box.
        pub extent: ExtentFeatures,
        /// How near it is to the simple solids.
        pub solids: SolidFeatures,
        /// Each layer of its box.
        pub layers: [Band; LAYERS],
        /// Each ring round its vertical axis.
        pub rings: [Band; RINGS],
        /// The roots of the shares of its points near each knot of a grid in its box.
        pub occupancy: [f32; GRID[0] * GRID[1] * GRID[2]],
        /// The roots of the shares of its normals, from facing down to facing up.
        pub slopes: [f32; 8],
        /// What lies in and round its box.
        pub surroundings: Surroundings,
        /// The measures that do not change when it is turned, as the kernel has them but in fewer bins.
        pub invariants: [f32; COARSE_SUMMARY],
    }

    /// The sensor, as seen from a candidate.
    pub struct ViewFeatures {
        /// 1 if the scan is one view.
        pub is_one_view: f32,
        /// 1 if gravity is known.
        pub has_gravity: f32,
        /// The direction to the sensor, along the box's axes.
        pub to_sensor: [f32; 3],
        /// The logarithms of its distance, and of the noise and the spacing of its samples.
        pub log_lengths: [f32; 3],
    }

    /// A candidate's upright box, which reaches down to its lowest point.
    pub struct ExtentFeatures {
        /// The logarithms of its length, height and width.
        pub log_size: [f32; 3],
        /// The logarithm of the area that was seen.
        pub log_area: f32,
        /// 1 if a support lies under it.
        pub has_support: f32,
        /// ln(1 + 4 · height) of its bottom and its top above that support.
        pub heights: [f32; 2],
    }

    /// Fits of simple solids.
    pub struct SolidFeatures {
        /// Of a sphere.
        pub sphere: RoundFit,
        /// The height of that sphere's centre above the support, in its radii.
        pub sphere_height: f32,
        /// Of a vertical cylinder through the sides.
        pub upright: RoundFit,
        /// Of a cylinder along the box's length.
        pub lying: RoundFit,
        /// The mean cosine of 1, 2 and 4 times the headings of its normals: the last is 1 for an upright box.
        pub headings: [f32; 3],
        /// The mean fourth power of its normals along the axes of its largest part: 1 for a box at any tilt.
        pub squareness: f32,
        /// The shares of its area on each kind of primitive.
        pub kinds: [f32; 5],
    }

    /// A least-squares circle or sphere.
    pub struct RoundFit {
        /// The logarithm of its radius.
        pub log_radius: f32,
        /// The logarithms of the RMS residual over the radius, and over the noise.
        pub log_residuals: [f32; 2],
        /// The mean cosine between the normals and the radii: negative if it is hollow.
        pub outwardness: f32,
    }

    /// The points in one layer or ring.
    pub struct Band {
        /// The root of their share of all points.
        pub share: f32,
        /// The mean and the deviation of their radius in a layer, or of their height in a ring, as shares of the
        /// greatest.
        pub place: [f32; 2],
        /// Their mean normal: away from the axis, and up.
        pub normal: [f32; 2],
        /// The share whose normals face the axis.
        pub inward: f32,
        /// The mean part of their normals that runs round the axis: 0 on a solid of revolution.
        pub twist: f32,
    }

    /// Places are inside the box in three layers, above it, beside it low and high, and below it.
    pub struct Surroundings {
        /// For each place: the shares of it that the sensor saw through, that something hid, and that had no reading.
        pub space: [[f32; 3]; 7],
        /// The area of other parts inside the box, above it, beside it and below it, over its own: the roots.
        pub neighbours: [f32; 4],
    }
}

//! What is measured of two near parts. Lengths are in [units](crate::Scale::unit), and the larger part comes first.

geons_learn::features! {
    /// The features of a [link](crate::scene::Link).
    pub struct LinkFeatures {
        /// Between their nearest points.
        pub gap: f32,
        /// Between their centres.
        pub distance: f32,
        /// The smaller one's over the larger one's.
        pub area_ratio: f32,
        /// The share of each one's points that lie outside the other's tangent planes.
        pub concavity: [f32; 2],
        /// Of the line along which they touch.
        pub contact_length: f32,
        /// That over the length of the smaller part, and of the larger.
        pub contact_shares: [f32; 2],
        /// How far the normal turns across that line; negative if it is concave.
        pub fold: f32,
        /// The jump across it.
        pub step: f32,
        /// Between their normals or axes, without a sign.
        pub direction_cosine: f32,
        /// The dot product of their mean normals.
        pub normal_cosine: f32,
        /// Between their long sides, without a sign.
        pub lengthwise_cosine: f32,
        /// How much higher the smaller one is.
        pub rise: f32,
        /// Between their centres, seen from above.
        pub level_distance: f32,
        /// Of each part.
        pub ends: [EndFeatures; 2],
        /// Along their common edge, along the larger one's length and its width, and upwards.
        pub overlaps: [Overlap; 4],
        /// On the line between their nearest points.
        pub across_gap: SpaceShares,
        /// Half-way between any of their points.
        pub between_parts: SpaceShares,
    }

    /// One part's own shape, and how the other lies to its primitive.
    pub struct EndFeatures {
        /// That was seen.
        pub area: f32,
        /// Its longest extent.
        pub length: f32,
        /// The next longest.
        pub width: f32,
        /// Its area over length × width.
        pub fill: f32,
        /// Of its normals, along their two lesser axes.
        pub scatter: [f32; 2],
        /// The angle that its normals turn through; positive if it is convex.
        pub bend: f32,
        /// The upward part of its mean normal.
        pub normal_up: f32,
        /// The same of its normal or axis, without a sign.
        pub direction_up: f32,
        /// The length of its edge behind something nearer, over √area.
        pub hidden_rim: f32,
        /// The same of its edge beyond which the sensor had no reading.
        pub unread_rim: f32,
        /// The same of its edge on a support.
        pub supported_rim: f32,
        /// The least and the greatest height of the other part's points above its primitive.
        pub other_heights: [f32; 2],
        /// Their mean distance from it.
        pub other_distance: f32,
        /// The noise and the spacing of its samples.
        pub resolution: [f32; 2],
    }

    /// How the spans of two parts along one direction agree.
    pub struct Overlap {
        /// Their intersection over their union.
        pub shared: f32,
        /// How far the smaller part sticks out.
        pub excess: f32,
        /// The length of their union.
        pub union: f32,
    }

    /// What the sensor saw of some places, as shares; both are −1 if the scan is not one view.
    pub struct SpaceShares {
        /// It saw through them.
        pub free: f32,
        /// Something nearer hid them.
        pub hidden: f32,
    }
}

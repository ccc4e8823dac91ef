//! What is measured of a group of parts. Lengths are in [units](crate::Scale::unit).

geons_learn::features! {
    /// The features from which a group's objectness is learnt.
    pub struct GroupFeatures {
        /// That was seen.
        pub area: f32,
        /// How many it has.
        pub parts: f32,
        /// The noise and the spacing of its samples, over the scan's usual ones. Far away, noise makes lumps of its
        /// own.
        pub blur: [f32; 2],
        /// The noise and the spacing themselves.
        pub resolution: [f32; 2],
        /// How well its parts hold together.
        pub cohesion: Cohesion,
        /// How well it stands apart from the rest.
        pub separation: Separation,
        /// Its size and shape.
        pub shape: GroupShape,
    }

    /// Means are over pairs of its points.
    pub struct Cohesion {
        /// The mean affinity of those that are linked.
        pub affinity: f32,
        /// The share that are linked.
        pub linked: f32,
        /// The mean of their links' concavities.
        pub concavity: f32,
        /// The least affinity between two sizeable parts.
        pub weakest: f32,
        /// The greatest share of its area that hangs on no larger part.
        pub loosest: f32,
        /// The largest part's share of its area.
        pub largest_share: f32,
    }

    /// Pairs are by each outside part's greatest and its mean affinity to the group. Edges are lengths over √area.
    pub struct Separation {
        /// The area outside that seems to belong to it, over its own.
        pub left_out: [f32; 2],
        /// The greatest affinity of a sizeable part outside.
        pub strongest_pull: [f32; 2],
        /// Its edge that folds outwards into another part.
        pub convex: f32,
        /// Its edge that runs on into another part.
        pub smooth: f32,
        /// Its edge that folds inwards into another part.
        pub concave: f32,
        /// Its edge that stands on a support.
        pub on_support: f32,
        /// Its edge that folds away from a support, as a table's own rim does.
        pub off_support: f32,
        /// Its edge behind something nearer.
        pub hidden: f32,
        /// Its edge that the sensor saw past.
        pub open: f32,
        /// Its edge beyond which the sensor had no reading.
        pub unread: f32,
    }

    /// A group's size and shape, and how it lies to the nearest support.
    pub struct GroupShape {
        /// Along its principal axes, the longest first.
        pub extents: [f32; 3],
        /// Its area over length × width.
        pub fill: f32,
        /// The mean squares of its normals along their two lesser axes.
        pub scatter: [f32; 2],
        /// The length of its mean normal.
        pub one_sidedness: f32,
        /// The upward part of its mean normal.
        pub normal_up: f32,
        /// The height of its lowest point above the nearest level support.
        pub clearance: f32,
        /// The share of its area that is flat.
        pub flat_share: f32,
        /// From −1 if all is hollow to 1 if all bulges.
        pub bend: f32,
    }
}

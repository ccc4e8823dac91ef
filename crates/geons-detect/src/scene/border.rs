//! The measures of what lies along the edge of a part.

/// The line along which two segments touch.
#[derive(Clone, Copy, Debug, Default)]
pub struct Contact {
    /// In metres.
    pub length: f32,
    /// How much the surface turns across it: the mean distance between the two unit normals, negative if concave.
    pub fold: f32,
    /// The mean jump across it, along the flatter of the two normals.
    pub step: f32,
}

/// Lengths of a part's edge that no other part touches.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rim {
    /// Against a support.
    pub on_support: Contact,
    /// Where something nearer hides what comes next.
    pub hidden: f32,
    /// Where the sensor saw past it.
    pub open: f32,
    /// Where it had no reading: at a hole, or at the edge of the image.
    pub unread: f32,
}

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::scene::Part;

/// What is matched of a part.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Node {
    pub center: Vec3,
    /// A flat node's has a sign; another's has none.
    pub direction: Vec3,
    pub is_flat: bool,
    /// The logarithms of its length and width.
    pub log_size: [f32; 2],
    pub lengthwise: Vec3,
}

impl Node {
    pub fn of(part: &Part) -> Self {
        let Part { center, direction, lengthwise, extents: [length, width, _], .. } = *part;
        Self { center, direction, is_flat: part.is_flat(), log_size: [length.ln(), width.ln()], lengthwise }
    }

    /// How unlike the template's node `whole` this is. A part may be hidden, so being smaller costs less.
    pub fn mismatch(&self, whole: &Self) -> f32 {
        let excess = [0, 1].map(|side| self.log_size[side] - whole.log_size[side]);
        excess.into_iter().map(|excess| excess.max(-0.5 * excess)).sum::<f32>()
            + f32::from(self.is_flat != whole.is_flat)
    }

    pub fn signs(&self) -> &'static [f32] {
        if self.is_flat { &[1.0] } else { &[1.0, -1.0] }
    }
}

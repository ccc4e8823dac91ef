//! A smooth map from the pixels of one image to places in another.

use geons_io::Grid;
use glam::{DVec2, Vec2};

use crate::Raster;
use crate::grey::{Grey, UNSEEN};
use crate::spline::LARGEST_STEP;

/// Pixels between the places that are computed exactly. A strong lens bends about 0.02 pixels between them.
const SPACING: usize = 8;

pub(crate) struct Warp {
    size: Grid,
    /// NaN where there is no place.
    nodes: Raster<Vec2>,
}

impl Warp {
    pub fn new(size: Grid, place: impl Fn(DVec2) -> Option<DVec2> + Sync) -> Self {
        let nodes = Grid { width: size.width.div_ceil(SPACING) + 1, height: size.height.div_ceil(SPACING) + 1 };
        let node = |column: usize, row: usize| {
            place(DVec2::new(column as f64, row as f64) * SPACING as f64).map_or(Vec2::NAN, |place| place.as_vec2())
        };
        Self { size, nodes: Raster::from_fn(nodes, node) }
    }

    /// The `value` at each pixel's place.
    pub fn map<T: Clone + Default + Send>(&self, value: impl Fn(Vec2) -> T + Sync) -> Raster<T> {
        let share = |part: usize| part as f32 / SPACING as f32;
        Raster::from_rows(self.size, |row, values| {
            let (above, below) = (self.nodes.row(row / SPACING), self.nodes.row(row / SPACING + 1));
            for (node, values) in values.chunks_mut(SPACING).enumerate() {
                let [from, to] = [node, node + 1].map(|node| above[node].lerp(below[node], share(row % SPACING)));
                (0..).zip(values).for_each(|(part, out)| *out = value(from.lerp(to, share(part))));
            }
        })
    }

    pub fn resample(&self, image: &Grey) -> Grey {
        self.map(|place| Square::around(place, image).map_or(UNSEEN, |square| (square.blend() + 0.5) as u8))
    }
}

/// The four pixels round a place.
pub(crate) struct Square {
    /// Top left, top right, bottom left, bottom right.
    corners: [f32; 4],
    part: Vec2,
}

impl Square {
    /// `None` outside the image.
    #[inline]
    pub fn around<T: Copy + Into<f32>>(place: Vec2, image: &Raster<T>) -> Option<Self> {
        let last = Vec2::new(image.size.width as f32, image.size.height as f32) - 1.0;
        if !(place.cmpge(Vec2::ZERO) & place.cmplt(last)).all() {
            return None;
        }
        let corner = place.as_uvec2();
        let (first, width) = (corner.y as usize * image.size.width + corner.x as usize, image.size.width);
        let corners = [0, 1, width, width + 1].map(|offset| image.values[first + offset].into());
        Some(Self { corners, part: place - corner.as_vec2() })
    }

    #[inline]
    fn blend(&self) -> f32 {
        let [a, b, c, d] = self.corners;
        let (top, bottom) = (a + (b - a) * self.part.x, c + (d - c) * self.part.x);
        top + (bottom - top) * self.part.y
    }

    /// Blends only the disparities of one surface, so that no point lands between two.
    #[inline]
    pub fn disparity(&self) -> f32 {
        let nearest = self.nearest();
        if self.corners.iter().all(|corner| (corner - nearest).abs() < LARGEST_STEP) { self.blend() } else { nearest }
    }

    /// The value of the pixel that holds the place.
    #[inline]
    pub fn nearest(&self) -> f32 {
        self.corners[usize::from(self.part.x > 0.5) + 2 * usize::from(self.part.y > 0.5)]
    }
}

use geons_io::Grid;
use rayon::prelude::*;

/// The fewest rows worth handing to another thread.
const ROWS_PER_TASK: usize = 16;

/// One value for each pixel, row by row from the top.
#[derive(Clone, Debug, PartialEq)]
pub struct Raster<T> {
    /// Its width and height.
    pub size: Grid,
    /// As many as `size` has pixels.
    pub values: Vec<T>,
}

impl<T> Raster<T> {
    /// One row, which must lie in the image.
    #[inline]
    pub fn row(&self, row: usize) -> &[T] {
        &self.values[row * self.size.width..][..self.size.width]
    }

    /// `None` outside the image.
    #[inline]
    pub fn get(&self, column: usize, row: usize) -> Option<&T> {
        self.values.get(row * self.size.width + column).filter(|_| column < self.size.width)
    }

    /// The values within `reach` columns and rows of a pixel.
    pub(crate) fn around(&self, column: usize, row: usize, reach: usize) -> impl Iterator<Item = &T> {
        let span = move |middle: usize, end: usize| middle.saturating_sub(reach)..end.min(middle + reach + 1);
        span(row, self.size.height).flat_map(move |row| &self.row(row)[span(column, self.size.width)])
    }

    /// The rows above and below a row, with it between them. At the border, the row stands for the missing one.
    pub(crate) fn rows_around(&self, row: usize) -> [&[T]; 3] {
        [row.saturating_sub(1), row, (row + 1).min(self.size.height - 1)].map(|row| self.row(row))
    }
}

impl<T: Clone + Default + Send> Raster<T> {
    pub(crate) fn blank(size: Grid) -> Self {
        Self { size, values: vec![T::default(); size.width * size.height] }
    }

    /// Has `fill` write each row, on all threads.
    pub(crate) fn from_rows(size: Grid, fill: impl Fn(usize, &mut [T]) + Sync) -> Self {
        let mut raster = Self::blank(size);
        let rows = raster.values.par_chunks_mut(size.width).with_min_len(ROWS_PER_TASK);
        rows.enumerate().for_each(|(row, values)| fill(row, values));
        raster
    }

    /// Of `value(column, row)`, on all threads.
    pub(crate) fn from_fn(size: Grid, value: impl Fn(usize, usize) -> T + Sync) -> Self {
        Self::from_rows(size, |row, values| (0..).zip(values).for_each(|(column, out)| *out = value(column, row)))
    }
}

/// How many square blocks of this side it takes to cover an image.
pub(crate) fn in_blocks(size: Grid, side: usize) -> Grid {
    Grid { width: size.width.div_ceil(side), height: size.height.div_ceil(side) }
}

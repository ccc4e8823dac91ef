//! What a parser found, in the file's own numbers, and its way to a [`Scan`].

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::limits::{self, ITEMS_PER_TASK, tabulate};
use crate::origin::Bulk;
use crate::{Bounds, Frustum, Grid, Scan, Station, Unit};

/// A cloud or a mesh as a parser fills it in. The lists are as in [`Scan`].
#[derive(Default)]
pub struct Contents {
    /// In the file's unit.
    pub positions: Positions,
    /// Whether the positions are text under a header that calls them 32-bit floats.
    pub printed_from_singles: bool,
    /// One for each position, or none.
    pub normals: Vec<Vec3>,
    /// sRGB.
    pub colors: Vec<[u8; 3]>,
    /// Along the line of sight, in the file's unit.
    pub noise: Vec<f32>,
    /// Indices into `positions`.
    pub triangles: Vec<[u32; 3]>,
    /// Set where the positions are the pixels of an image.
    pub grid: Option<Grid>,
    /// Each station's first point and viewpoint.
    pub stations: Vec<(usize, DVec3)>,
    /// Each view's viewpoint, and the rest of it.
    pub views: Vec<(DVec3, Frustum)>,
    /// Set where the file says.
    pub unit: Option<Unit>,
    /// Whether the file says that its lengths are in no known unit.
    pub unscaled: bool,
    /// Set where the file gives z a unit of its own, as surveys in feet with heights in metres do.
    pub height_unit: Option<Unit>,
}

/// Coordinates at the precision that the file holds them in. An invalid point is not finite.
#[derive(Clone, Debug)]
pub enum Positions {
    /// 32 bits.
    Single(Vec<Vec3>),
    /// 64 bits.
    Double(Vec<DVec3>),
}

impl Default for Positions {
    fn default() -> Self {
        Self::Double(Vec::new())
    }
}

impl Positions {
    /// Invalid ones included.
    pub fn len(&self) -> usize {
        match self {
            Self::Single(points) => points.len(),
            Self::Double(points) => points.len(),
        }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// One of them, as doubles.
    pub fn get(&self, index: usize) -> DVec3 {
        match self {
            Self::Single(points) => points[index].as_dvec3(),
            Self::Double(points) => points[index],
        }
    }

    /// Makes those outside `bounds` invalid.
    pub fn crop(&mut self, bounds: Bounds) {
        match self {
            Self::Single(points) => {
                update(points, |point| if bounds.contains(point.into()) { point } else { Vec3::NAN })
            }
            Self::Double(points) => update(points, |point| if bounds.contains(point) { point } else { DVec3::NAN }),
        }
    }

    /// How many points are valid, and the box round them.
    pub fn valid(&self) -> Option<(usize, Bounds)> {
        let points = (0..self.len()).into_par_iter().with_min_len(ITEMS_PER_TASK).map(|index| self.get(index));
        points
            .filter(|point| point.is_finite())
            .map(|point| (1, Bounds { min: point, max: point }))
            .reduce_with(|left, right| (left.0 + right.0, left.1.union(right.1)))
    }
}

impl Contents {
    /// Takes a viewpoint and an image size that writers fill in whether they know them or not.
    /// One row or column is no image, and without an image a viewpoint at zero means unknown.
    pub fn set_sensor(&mut self, viewpoint: DVec3, size: Grid) {
        let covers_points = size.width.checked_mul(size.height) == Some(self.positions.len());
        self.grid = (covers_points && size.width > 1 && size.height > 1).then_some(size);
        if self.grid.is_some() || viewpoint != DVec3::ZERO {
            self.stations = vec![(0, viewpoint)];
        }
    }

    /// `unit` is for a file that does not say.
    pub fn into_scan(self, unit: Option<Unit>) -> Result<Scan> {
        let unscaled = self.unscaled && unit.is_none();
        let is_unit_stated = self.unit.or(unit).is_some();
        let unit = self.unit.or(unit).unwrap_or_default();
        let scale = DVec3::splat(unit.metres()).with_z(self.height_unit.unwrap_or(unit).metres());
        let bulk = Bulk::of(self.positions.len(), |index| self.positions.get(index) * scale);
        let origin = bulk.origin();
        if let Some((axis, step)) = bulk.visible_rounding(unit.metres())
            && self.was_rounded(axis)
        {
            let cause =
                format!("the file has lost its precision: this far from zero, its 32-bit floats lie {step:.3} m apart");
            let advice = "Export it again from the original, as 64-bit doubles or shifted close to zero.";
            return Err(Error::new(cause).advise(advice));
        }
        let local = |point: DVec3| about(origin, point * scale);
        let points = match self.positions {
            Positions::Single(mut points) => {
                if origin != DVec3::ZERO || scale != DVec3::ONE {
                    update(&mut points, |point| local(point.into()));
                } else if !points.par_chunks(ITEMS_PER_TASK).all(are_finite_or_nan) {
                    update(&mut points, finite_or_nan);
                }
                points
            }
            Positions::Double(points) => tabulate(points.len(), |index| local(points[index]))?,
        };
        let mut triangles = self.triangles;
        triangles.retain(|corners| corners.iter().all(|&corner| !points[corner as usize].x.is_nan()));
        let stations = self.stations.iter().map(|&(first_point, at)| Station { first_point, viewpoint: local(at) });
        let stations = stations.filter(|station| station.viewpoint.is_finite()).collect();
        let views = self.views.iter().map(|&(at, view)| Frustum { viewpoint: local(at), ..view });
        let views = views.filter(Frustum::is_valid).collect();
        let Self { normals, colors, grid, mut noise, .. } = self;
        update(&mut noise, |noise| noise * unit.metres() as f32);
        Ok(Scan { origin, points, normals, colors, triangles, grid, stations, views, noise, unscaled, is_unit_stated })
    }

    /// Whether the coordinates on an axis have been 32-bit floats. Text may hold more digits than its header claims.
    fn was_rounded(&self, axis: usize) -> bool {
        let is_single = |point: &DVec3| f64::from(point[axis] as f32) == point[axis] || point[axis].is_nan();
        match &self.positions {
            Positions::Single(_) => true,
            Positions::Double(points) => self.printed_from_singles && points.iter().all(is_single),
        }
    }
}

impl Scan {
    /// A bare cloud in metres, about an origin that keeps the precision of map coordinates.
    pub fn from_doubles(points: &[DVec3]) -> Self {
        let origin = Bulk::of(points.len(), |index| points[index]).origin();
        let points = points.par_iter().with_min_len(ITEMS_PER_TASK).map(|&point| about(origin, point)).collect();
        Self { origin, points, ..Self::default() }
    }

    /// Multiplies every length by `metres_per_unit`, after which the scan counts as scaled.
    pub fn rescale(&mut self, metres_per_unit: f32) {
        self.origin *= f64::from(metres_per_unit);
        update(&mut self.points, |point| point * metres_per_unit);
        update(&mut self.noise, |noise| noise * metres_per_unit);
        self.stations.iter_mut().for_each(|station| station.viewpoint *= metres_per_unit);
        self.views.iter_mut().for_each(|view| view.viewpoint *= metres_per_unit);
        self.unscaled = false;
    }

    /// Whether the lengths and indices of the fields agree with `points`. True of every scan read from a file.
    pub fn is_consistent(&self) -> bool {
        let count = self.points.len();
        self.origin.is_finite()
            && [self.normals.len(), self.colors.len(), self.noise.len()]
                .iter()
                .all(|length| [0, count].contains(length))
            && self.triangles.as_flattened().iter().all(|&corner| (corner as usize) < count)
            && self.grid.is_none_or(|grid| grid.width.checked_mul(grid.height) == Some(count))
            && self.stations.is_sorted_by_key(|station| station.first_point)
            && self.views.len() <= limits::VIEWS
            && self.views.iter().all(Frustum::is_valid)
    }
}

fn about(origin: DVec3, point: DVec3) -> Vec3 {
    finite_or_nan((point - origin).as_vec3())
}

fn finite_or_nan(point: Vec3) -> Vec3 {
    if point.is_finite() { point } else { Vec3::NAN }
}

/// Without a branch, so that it runs at the speed of memory.
fn are_finite_or_nan(points: &[Vec3]) -> bool {
    let is_plain =
        |&Vec3 { x, y, z }| (x.is_finite() & y.is_finite() & z.is_finite()) | (x.is_nan() & y.is_nan() & z.is_nan());
    points.iter().fold(true, |all, point| all & is_plain(point))
}

fn update<T: Copy + Send>(items: &mut [T], change: impl Fn(T) -> T + Sync) {
    items.par_chunks_mut(ITEMS_PER_TASK).for_each(|chunk| chunk.iter_mut().for_each(|item| *item = change(*item)));
}

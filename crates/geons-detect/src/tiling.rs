//! A huge scan as overlapping tiles, which can be searched apart.

use std::collections::{BTreeMap, HashMap};
use std::ops::Deref;

use geons_error::{Error, Result};
use geons_scan::{Scan, Station};
use geons_surface::Control;
use geons_surface::statistics::{median, spread};
use glam::{DVec3, IVec3, Vec3};
use rayon::prelude::*;

use crate::detector::Detector;

/// How far a tile reaches past its own cube, in diagonals of the model's largest example. It leaves room for an object
/// on the border, and for what that stands on.
const MARGIN: f32 = 2.0;
/// The same for furniture, which needs no table under it.
const FURNITURE_MARGIN: f32 = 0.6;
/// A cube's usual side, in margins.
const USUAL_SIDE: f32 = 8.0;
/// A tile with fewer points holds only strays.
const FEWEST_POINTS: usize = 100;

/// A grid of cubes over a scan, each with a margin. `S` is `&Scan` or `Arc<Scan>`.
pub struct Tiling<S> {
    scan: S,
    /// The middle of the cube at zero. It is the scan's median, so that a floor does not lie between two layers of
    /// cubes.
    middle: Vec3,
    side: f32,
    margin: f32,
    /// Each cube's place in the grid, and its tile's points as rising indices.
    tiles: Vec<(IVec3, Vec<u32>)>,
}

/// What [`Tiling::each_once`] needs of an [`Object`](crate::Object).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TileFind {
    /// The index of the tile that it was found in.
    pub tile: usize,
    /// The object's.
    pub center: DVec3,
    /// The object's.
    pub size: Vec3,
}

impl<S: Deref<Target = Scan> + Sync> Tiling<S> {
    /// Cuts a cloud so that each of `model`'s objects lies whole in some tile. The cubes' `side` is in metres; by
    /// default it is eight times the margin that the largest example needs.
    pub fn new(scan: S, model: &impl AsRef<Detector>, side: Option<f32>, control: &Control) -> Result<Self> {
        let model = model.as_ref();
        let small = model.parts().map(|own| own.catalogue.scale).into_iter().chain(model.exact().scale());
        let of_parts = small.map(|scale| MARGIN * scale.largest).reduce(f32::max);
        let of_furniture = model.furniture().map_or(0.0, |own| FURNITURE_MARGIN * own.catalogue.scale.largest);
        let (least, margin) = (of_parts.unwrap_or(of_furniture), of_parts.unwrap_or(0.0).max(of_furniture));
        let side = side.unwrap_or(USUAL_SIDE * margin);
        if !(side.is_finite() && side >= least) {
            let least = (100.0 * least).ceil() / 100.0;
            return Err(Error::BadSetting(format!("for this model, a tile's side must be at least {least} m")));
        }
        if scan.unscaled || !scan.triangles.is_empty() {
            return Err(Error::BadSetting("only a cloud in a known unit can be cut into tiles".into()));
        }
        model.check_unit(&scan)?;

        let some = || spread(&scan.points, 1 << 16).filter(|point| point.is_finite());
        let middle = Vec3::from([0, 1, 2].map(|axis| median(some().map(|point| point[axis])).unwrap_or(0.0)));
        let cube_of = |point: Vec3| ((point - middle) / side).round().as_ivec3();
        let mut cubes = BTreeMap::<[i32; 3], Vec<u32>>::new();
        for (index, &point) in scan.points.iter().enumerate().filter(|(_, point)| point.is_finite()) {
            if index % (1 << 16) == 0 {
                control.report("cutting tiles", index, scan.points.len())?;
            }
            for cube in cubes_between(cube_of(point - margin), cube_of(point + margin)) {
                cubes.entry(cube).or_default().push(index as u32);
            }
        }
        let is_worth_a_search = |(cube, members): &(IVec3, Vec<u32>)| {
            members.len() >= FEWEST_POINTS
                && members.iter().any(|&index| cube_of(scan.points[index as usize]) == *cube)
                && model.check_density(&subset(&scan, members)).is_ok()
        };
        let tiles = cubes.into_par_iter().map(|(cube, members)| (cube.into(), members));
        Ok(Self { tiles: tiles.filter(is_worth_a_search).collect(), scan, middle, side, margin })
    }

    /// How many tiles there are. Those with no point in their own cube, or too few to show an object, are left out.
    pub fn count(&self) -> usize {
        self.tiles.len()
    }

    /// The points of one tile, in the scan's frame; `None` past the last.
    pub fn tile(&self, index: usize) -> Option<Scan> {
        Some(subset(&self.scan, &self.tiles.get(index)?.1))
    }

    /// Which of all tiles' `finds` to report, as rising indices. Of two on one spot, it is the one that lies deeper in
    /// its tile: two tiles seldom agree on a centre exactly, so the borders alone would drop some objects and double
    /// others.
    pub fn each_once(&self, finds: &[TileFind]) -> Vec<usize> {
        let place = |find: &TileFind| (find.center - self.scan.origin).as_vec3();
        let past_its_cube = |find: &TileFind| {
            let middle = self.middle + self.tiles.get(find.tile)?.0.as_vec3() * self.side;
            Some((place(find) - middle).abs().max_element() - self.side / 2.0)
        };
        // Farther out, a find may be of an object that the tile's edge has cut.
        let whole = |(index, find)| Some((past_its_cube(find).filter(|&past| past < self.margin / 4.0)?, index));
        let mut ranked: Vec<(f32, usize)> = finds.iter().enumerate().filter_map(whole).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));

        let mut kept = HashMap::<[i32; 3], Vec<usize>>::new();
        let cell_of = |point: Vec3| (point / self.margin).floor().as_ivec3();
        for (_, index) in ranked {
            let (find, at) = (&finds[index], place(&finds[index]));
            let is_the_same = |other: &TileFind| {
                let reach = find.size.min_element().max(other.size.min_element()) / 2.0;
                other.tile != find.tile && place(other).distance(at) < reach
            };
            let near = cubes_between(cell_of(at - self.margin), cell_of(at + self.margin));
            if !near.filter_map(|cell| kept.get(&cell)).flatten().any(|&other| is_the_same(&finds[other])) {
                kept.entry(cell_of(at).into()).or_default().push(index);
            }
        }
        let mut kept: Vec<usize> = kept.into_values().flatten().collect();
        kept.sort_unstable();
        kept
    }
}

fn cubes_between(low: IVec3, high: IVec3) -> impl Iterator<Item = [i32; 3]> {
    (low.x..=high.x).flat_map(move |x| (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| [x, y, z])))
}

/// The points at these rising indices, with the stations that saw them.
fn subset(scan: &Scan, members: &[u32]) -> Scan {
    fn some<T: Copy>(all: &[T], members: &[u32]) -> Vec<T> {
        members.iter().filter_map(|&index| all.get(index as usize).copied()).collect()
    }
    let start_of = |station: &Station| members.partition_point(|&index| (index as usize) < station.first_point);
    let ends = scan.stations.iter().skip(1).map(start_of).chain([members.len()]);
    let stations = scan.stations.iter().map(|station| Station { first_point: start_of(station), ..*station });
    Scan {
        origin: scan.origin,
        points: some(&scan.points, members),
        normals: some(&scan.normals, members),
        colors: some(&scan.colors, members),
        noise: some(&scan.noise, members),
        stations: stations.zip(ends).filter(|(station, end)| station.first_point < *end).map(|pair| pair.0).collect(),
        views: scan.views.clone(),
        is_unit_stated: scan.is_unit_stated,
        ..Scan::default()
    }
}

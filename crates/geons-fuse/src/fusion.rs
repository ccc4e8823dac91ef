//! Frames in, one scan out.

use geons_error::{Error, Result};
use geons_scan::{BadOption, Frustum, Scan, Station, rigid};
use geons_surface::PixelMap;
use geons_surface::statistics::spread;
use glam::{DAffine3, DMat4, DVec3};
use rayon::prelude::*;

use crate::blocks::Blocks;
use crate::readings::Readings;
use crate::surfel::{Posed, Surfel};
use crate::witnesses::Witnesses;

/// Unless a spacing is given, a frame is binned to no more pixels than this.
const MOST_PIXELS: f32 = 110_000.0;
/// But never to fewer than this along a side.
const FEWEST_ACROSS: usize = 16;
/// In metres. If the first camera is farther from zero than this, positions are measured from it.
const FAR_FROM_ZERO: f64 = 100.0;

/// Settings of a fusion.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FuseOptions {
    /// In metres: about how far apart the points are to lie, as far as the frames' pixels allow. By default a frame is
    /// binned to about 100,000 pixels, so that what is near gets more points.
    pub spacing: Option<f32>,
}

/// Posed depth frames as one surface. Its memory follows that surface, and not the number of frames.
///
/// ```
/// # use geons_scan::{Camera, Grid, Scan, Unit};
/// # use glam::{DMat4, DVec3};
/// let camera = Camera { fx: 60.0, fy: 60.0, cx: 31.5, cy: 23.5, ..Camera::default() };
/// let wall = Scan::from_depth(Grid { width: 64, height: 48 }, vec![2.0; 64 * 48], Unit::Metre, &camera)?;
/// let mut fusion = geons_fuse::Fusion::default();
/// for step in 0..10 {
///     fusion.add(&wall, DMat4::from_translation(DVec3::X * 0.1 * f64::from(step)))?;
/// }
/// let scan = fusion.scan();
/// assert!(scan.points.len() < 2 * 64 * 48 && scan.points.iter().any(|point| point.x > 1.8));
/// # Ok::<(), geons_error::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Fusion {
    options: FuseOptions,
    blocks: Blocks,
    witnesses: Witnesses,
    origin: DVec3,
    /// Those that showed anything.
    frames: u32,
    has_colors: bool,
}

impl Fusion {
    /// One that has seen no frame. An error names an option whose value is not allowed.
    pub fn new(options: FuseOptions) -> Result<Self, BadOption> {
        BadOption::unless_positive("spacing", options.spacing.map(f64::from))?;
        Ok(Self { options, ..Self::default() })
    }

    /// Takes in one camera's frame, from its rigid pose in the world. After an error the fusion is as it was.
    pub fn add(&mut self, frame: &Scan, world_from_camera: DMat4) -> Result<()> {
        let world_from_scan =
            rigid(world_from_camera).ok_or(Error::NotRigid)? * DAffine3::from_translation(frame.origin);
        let map = PixelMap::new(frame).ok_or(Error::NotOneView)?;
        let Some(depth) = map.usual_depth() else { return Ok(()) };
        let (width, height) = (map.camera.width, map.camera.height);
        let factor = match self.options.spacing {
            Some(spacing) => (spacing / map.camera.pixel_width(depth)).round(),
            None => ((width * height) as f32 / MOST_PIXELS).sqrt().ceil(),
        };
        let factor = (factor as usize).min(width.min(height) / FEWEST_ACROSS).max(1);
        let readings = Readings::new(&map, factor);

        let mut pose = world_from_scan * map.camera.camera_from_scan.as_daffine3().inverse();
        if self.frames == 0 && pose.translation.length() > FAR_FROM_ZERO {
            self.origin = pose.translation.round();
        }
        pose.translation -= self.origin;
        let (world_from_camera, camera_from_world) = (pose.as_affine3a(), pose.inverse().as_affine3a());
        let posed = Posed { readings: &readings, world_from_camera, camera_from_world, number: self.frames };
        let (covered, ()) = rayon::join(|| self.blocks.update(&posed), || self.witnesses.offer(&posed));

        let color = |pixel: usize| {
            let fine = map.camera.pixel_at(map.camera.project(readings.points[pixel]))?;
            frame.colors.get(map.index_of(fine)).copied()
        };
        let is_new = |&pixel: &usize| !covered[pixel] && !readings.normals[pixel].x.is_nan();
        let surfel = |pixel: usize| {
            Surfel::new(&posed, pixel, frame.colors.first().and_then(|_| color(pixel)).unwrap_or([128; 3]))
        };
        self.blocks.extend((0..covered.len()).filter(is_new).map(surfel), readings.camera.pixel_width(1.0));
        self.has_colors |= !frame.colors.is_empty();
        self.frames = self.frames.saturating_add(1);
        Ok(())
    }

    /// How many pieces of surface it holds, which is what its memory follows.
    pub fn surfels(&self) -> usize {
        self.blocks.all.iter().map(|block| block.surfels.len()).sum()
    }

    /// The surface so far, in the world's frame: with normals, noise, [views](Scan::views), and the frames' colours if
    /// they had any. More frames may follow.
    pub fn scan(&self) -> Scan {
        let surfels: Vec<&Surfel> =
            self.blocks.all.par_iter().flat_map_iter(|block| self.witnesses.lasting(block)).collect();
        let mut views = self.witnesses.views(&spread(&surfels, 4096).copied().collect::<Vec<_>>());
        views.retain(Frustum::is_valid);
        // A camera that has hardly moved gives one view, like any single frame.
        let station =
            <&[_; 1]>::try_from(&views[..]).map(|[view]| Station { first_point: 0, viewpoint: view.viewpoint });
        Scan {
            origin: self.origin,
            points: surfels.par_iter().map(|surfel| surfel.position).collect(),
            normals: surfels.par_iter().map(|surfel| surfel.normal.normalize_or_zero()).collect(),
            noise: surfels.par_iter().map(|surfel| surfel.noise()).collect(),
            colors: surfels.iter().take_while(|_| self.has_colors).map(|surfel| surfel.color).collect(),
            stations: station.into_iter().collect(),
            views,
            ..Scan::default()
        }
    }
}

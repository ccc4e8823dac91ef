//! Scans that are in another unit than the model.

use std::borrow::Cow;

use geons_error::{Error, Result};
use geons_scan::Scan;
use geons_surface::statistics::{median, quantile, spread};
use geons_surface::{Control, rms_radius};
use glam::Vec2;

use super::candidate::Candidate;
use crate::detector::Detector;
use crate::furniture::FurnitureDetector;
use crate::object::{Object, Objects};
use crate::options::FindOptions;
use crate::room::Room;
use crate::scene::Scene;

/// Lengths in metres that 1 in a file may stand for. Each has the logarithm of how far the objects may be from their
/// usual size before it is doubted: feet and inches are rare.
const UNITS: [(f32, f32); 5] = [(1.0, 0.7), (0.3048, 0.15), (0.0254, 0.15), (0.01, 0.7), (0.001, 0.7)];
/// Between two scales that are tried where no unit fits.
const STEP: f32 = 1.5;

/// In metres: the RMS radius of a scan that is worth trying as a room.
const ROOM_RADII: std::ops::Range<f32> = 0.6..9.0;

/// What common cameras' depth pixels hold at one metre, but for the 1000 that is assumed.
const DEPTH_SCALES: [f32; 5] = [100.0, 256.0, 4000.0, 5000.0, 10_000.0];
/// In units: the nearest points of a depth image that shows objects of a model usually lie this far from the camera.
const USUAL_RANGE: std::ops::Range<f32> = 3.5..27.0;
/// In units squared: about what one view shows of a usual object.
const USUAL_AREA: f32 = 5.0;

impl Detector {
    /// The objects in `scan`, with their poses, in the scan's own unit. Finding none is a result, not an error.
    ///
    /// Where that unit [has to be found](FindOptions::any_scale), [`Objects::metres_per_unit`] gives it.
    pub fn find(&self, scan: &Scan, options: &FindOptions, control: &Control) -> Result<Objects> {
        let (_, mut objects) = self.find_in_metres(scan, options, control)?;
        objects.metres_per_unit.inspect(|factor| objects.rescale(factor.recip()));
        Ok(objects)
    }

    /// The scan and its objects, both in metres. The scan is a scaled copy where its unit had to be found.
    pub fn find_in_metres<'a>(
        &self,
        scan: &'a Scan,
        options: &FindOptions,
        control: &Control,
    ) -> Result<(Cow<'a, Scan>, Objects)> {
        let mut scan = Cow::Borrowed(scan);
        let objects = match options.any_scale || scan.unscaled {
            true => self.find_at_any_scale(scan.to_mut(), options, control),
            false => self
                .search(&scan, options, control)
                .and_then(|objects| self.with_doubt_of_depth_scale(objects, &scan, options, control)),
        };
        Ok((scan, objects?))
    }

    /// [`Self::find`] in a scan whose unit is unknown. It scales `scan` to metres by the factor that explains it best:
    /// a common unit's if one does about as well as any.
    pub fn find_at_any_scale(&self, scan: &mut Scan, options: &FindOptions, control: &Control) -> Result<Objects> {
        self.check(options)?;
        if self.catalogues().next().is_none() {
            return self.find_exact_in_any_unit(scan, options, control);
        }
        let scale = self.scale();
        let radius = rms_radius(scan);
        // From a scan that is one object to one that is a hall.
        let free = (0..12).map(|step| 0.8 * scale.unit * STEP.powi(step) / radius).filter(|factor| factor.is_normal());
        let is_plausible = |factor: &f32| (0.3..300.0).contains(&(radius * factor / scale.unit));
        let units: Vec<f32> =
            UNITS.into_iter().map(|unit| unit.0).filter(|unit| !scan.unscaled && is_plausible(unit)).collect();
        let factors: Vec<f32> = units.iter().copied().chain(free).collect();
        let mut best = (0.0, 1.0);
        for (index, &factor) in factors.iter().enumerate() {
            control.report("trying scales", index, factors.len())?;

            let merit =
                self.merit_at(scan, factor, options, control)? * if units.contains(&factor) { 1.5 } else { 1.0 };
            best = if merit > best.0 { (merit, factor) } else { best };
        }
        // Small things that are scaled up pass for furniture, so beside them it is looked for only in common units.
        let in_rooms = if self.parts.is_some() { &units[..] } else { &factors[..] };
        for &factor in in_rooms.iter().filter(|&factor| ROOM_RADII.contains(&(radius * factor))) {
            let merit =
                self.merit_of_furniture(scan, factor, options) * if units.contains(&factor) { 1.5 } else { 1.0 };
            best = if merit > best.0 { (merit, factor) } else { best };
        }
        let mut factor = best.1;
        scan.rescale(factor);
        let mut objects = self.search(scan, options, control)?;
        // Between the steps, the objects' own sizes tell: first against their categories, then against their examples.
        let by_examples = |_: &Self, sure: &[&Object]| {
            median(sure.iter().filter_map(|object| Some(object.fit.as_ref()?.scale.element_product().cbrt())))
        };
        for excess_of in [Self::excess_over_categories, by_examples] {
            let sure: Vec<&Object> = objects.objects.iter().filter(|object| object.probability > 0.5).collect();
            let slack =
                UNITS.into_iter().find(|unit| unit.0 == factor && units.contains(&factor)).map_or(0.03, |unit| unit.1);
            if let Some(excess) = excess_of(self, &sure).filter(|excess| excess.ln().abs() > slack) {
                factor /= excess;
                scan.rescale(excess.recip());
                objects = self.search(scan, options, control)?;
            }
        }
        objects.metres_per_unit = Some(factor);
        Ok(objects)
    }

    /// The same for exact parts alone. They have one size, so only the common units are tried.
    fn find_exact_in_any_unit(&self, scan: &mut Scan, options: &FindOptions, control: &Control) -> Result<Objects> {
        if scan.unscaled {
            return Err(Error::BadSetting(
                "exact parts are found at their true size, but this scan has no unit".into(),
            ));
        }
        let radius = rms_radius(scan) / self.scale().unit;
        let mut best = (0.0, 1.0);
        for factor in UNITS.into_iter().map(|unit| unit.0).filter(|unit| (0.3..300.0).contains(&(radius * unit))) {
            let mut scaled = Scan { is_unit_stated: true, ..scan.clone() };
            scaled.rescale(factor);
            let merit = self.search(&scaled, options, control)?.objects.iter().map(|own| own.probability.powi(4)).sum();
            best = if merit >= best.0 { (merit, factor) } else { best };
        }
        scan.rescale(best.1);
        Ok(Objects { metres_per_unit: Some(best.1), ..self.search(scan, options, control)? })
    }

    /// How many times as large `objects` are as is usual. A category counts the more, the less its examples vary.
    fn excess_over_categories(&self, objects: &[&Object]) -> Option<f32> {
        let terms = objects.iter().filter_map(|object| {
            let own = self.templates_of(object.category.as_ref().filter(|_| object.alternatives.is_none())?);
            let logs: Vec<f32> = own.map(|template| (object.size.length() / template.size.length()).ln()).collect();
            let mean = logs.iter().sum::<f32>() / logs.len() as f32;
            let variance = logs.iter().map(|log| (log - mean).powi(2)).sum::<f32>() / logs.len() as f32;
            Some(Vec2::new(mean, 1.0) / (variance + 0.01))
        });
        terms.reduce(|a, b| a + b).map(|sum| (sum.x / sum.y).exp())
    }

    /// How well the small objects explain `scan` once its lengths are multiplied by `factor`: about 1 for each sure
    /// object.
    fn merit_at(&self, scan: &Scan, factor: f32, options: &FindOptions, control: &Control) -> Result<f32> {
        let Some(parts) = &self.parts else { return Ok(0.0) };
        let scene = Scene::new(scan, parts.catalogue.scale.scaled(factor.recip()), options, &control.silent())?;
        let scored = parts.score(&scene, parts.propose(&scene));
        // A box is a box at any scale, so an object counts by how near its size is to a usual one's.
        let merit =
            |found: &Candidate| found.probability().powi(4) * (-0.4 * (found.area / USUAL_AREA).ln().powi(2)).exp();
        Ok(scored.best_disjoint().into_iter().map(|index| merit(&scored.candidates[index])).sum())
    }

    /// The same by its furniture.
    fn merit_of_furniture(&self, scan: &Scan, factor: f32, options: &FindOptions) -> f32 {
        let merit = |furniture: &FurnitureDetector| {
            let mut scaled = scan.clone();
            scaled.rescale(factor);
            let room = Room::new(&scaled, options.unit_up(), &furniture.networks.gravity)?;
            let scored = furniture.score(&room, furniture.propose(&room));
            Some(scored.chosen().iter().map(|(index, _)| scored.candidates[*index].ranked()[0].1.powi(4)).sum())
        };
        self.furniture().and_then(merit).unwrap_or(0.0)
    }

    /// Tries other depth scales on an image whose own was assumed, and puts it oddly near or far.
    fn with_doubt_of_depth_scale(
        &self,
        mut objects: Objects,
        scan: &Scan,
        options: &FindOptions,
        control: &Control,
    ) -> Result<Objects> {
        let is_of_furniture_alone = objects.scene.graph.parts.is_empty() && objects.scene.room.is_some();
        if scan.is_unit_stated || scan.grid.is_none() || is_of_furniture_alone {
            return Ok(objects);
        }
        let mut depths: Vec<f32> =
            spread(&scan.points, 4099).map(|point| point.z).filter(|depth| *depth > 0.0).collect();
        let near = quantile(&mut depths, 0.05).map(|near| near / self.scale().unit);
        let Some(near) = near.filter(|near| !USUAL_RANGE.contains(near)) else { return Ok(objects) };
        let mut best = 0.3
            + 3.0
                * objects
                    .objects
                    .iter()
                    .map(|object| object.probability.powi(4))
                    .sum::<f32>()
                    .min(self.merit_at(scan, 1.0, options, control)?);
        for units in DEPTH_SCALES.into_iter().filter(|units| USUAL_RANGE.contains(&(near * 1000.0 / units))) {
            let merit = self.merit_at(scan, 1000.0 / units, options, control)?;
            if merit > best {
                (best, objects.suspected_depth_scale) = (merit, Some(units));
            }
        }
        Ok(objects)
    }
}

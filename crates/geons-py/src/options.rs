//! The library's options from keyword arguments, under the command line's names. What is left out keeps its default.

use geons::shapes::ShapeOptions;
use geons::{FindOptions, PlaceOptions, Settings, TrainChanges, TrainOptions, TuneOptions};
use glam::Vec3;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::arrays::Array;
use crate::error::{bad_value, checked};
use crate::keywords::{Keywords, parsed};

impl Keywords<'_> {
    pub fn shapes(&self) -> PyResult<ShapeOptions> {
        let usual = ShapeOptions::default();
        let kinds = self.with("kinds", |kinds| match kinds.is_instance_of::<PyString>() {
            true => Ok(vec![parsed(kinds)?]),
            false => kinds.try_iter()?.map(|kind| parsed(&kind?)).collect(),
        })?;
        let options = ShapeOptions {
            kinds: kinds.unwrap_or(usual.kinds),
            min_radius: self.get("min_radius")?,
            max_radius: self.get("max_radius")?,
            min_points: self.get("min_points")?.unwrap_or(usual.min_points),
            min_size: self.get("min_size")?.unwrap_or(usual.min_size),
            tolerance: self.get("tolerance")?,
            normal_tolerance: self.get("normal_tolerance")?.map_or(usual.normal_tolerance, f32::to_radians),
            max_gap: self.get("max_gap")?,
            min_voxel: self.get("min_voxel")?.unwrap_or(usual.min_voxel),
            seed: self.get("seed")?.unwrap_or(usual.seed),
        };
        checked(options, ShapeOptions::check)
    }

    /// What finding, placing and tracking share.
    pub fn search(&self, usual: FindOptions) -> PyResult<FindOptions> {
        let options = FindOptions {
            up: self.with("up", |up| Ok(Vec3::from_slice(&Array::new(up, "it")?.exactly(&[3])?)))?,
            categories: self
                .with("categories", |names| match names.is_instance_of::<PyString>() {
                    true => Ok(vec![names.extract()?]),
                    false => names.try_iter()?.map(|name| name?.extract()).collect(),
                })?
                .unwrap_or_default(),
            min_probability: self.get("min_probability")?.unwrap_or(usual.min_probability),
            seed: self.get("seed")?.unwrap_or(usual.seed),
            ..usual
        };
        checked(options, FindOptions::check)
    }

    pub fn find(&self) -> PyResult<FindOptions> {
        let usual = FindOptions::default();
        let (unknown, explain) =
            (self.get("unknown")?.unwrap_or(usual.unknown), self.get("explain")?.unwrap_or(usual.explain));
        self.search(FindOptions { unknown, explain, ..usual })
    }

    pub fn place(&self) -> PyResult<PlaceOptions> {
        let usual = PlaceOptions::default();
        let options = PlaceOptions {
            find: self.search(usual.find)?,
            max_misfit: self.get("max_misfit")?.unwrap_or(usual.max_misfit),
            occluders: self.get("occluders")?.unwrap_or(usual.occluders),
            colliders: self.get("colliders")?.unwrap_or(usual.colliders),
        };
        checked(options, PlaceOptions::check)
    }

    pub fn settings(&self) -> PyResult<Settings> {
        let settings = self.with("settings", |settings| {
            settings.cast::<PyDict>()?.iter().map(|(name, value)| Ok((parsed(&name)?, value.extract()?))).collect()
        });
        Ok(settings?.unwrap_or_default())
    }

    pub fn train(&self) -> PyResult<TrainChanges> {
        let changes = TrainChanges {
            method: self.named("method")?,
            settings: self.settings()?,
            tune: self.tune()?,
            scenes: self.get("scenes")?,
            seed: self.get("seed")?,
        };
        checked(changes, |changes| changes.applied_to(&TrainOptions::default()).check())
    }

    fn tune(&self) -> PyResult<Option<TuneOptions>> {
        let usual = TuneOptions::default();

        let options = TuneOptions {
            genomes: self.get("genomes")?.unwrap_or(usual.genomes),
            generations: self.get("generations")?.unwrap_or(usual.generations),
            budget: TuneOptions::budget_of(self.get("budget")?).map_err(bad_value)?,
            device: self.named("device")?.unwrap_or(usual.device),
        };
        match self.get("tune")? {
            Some(true) => Ok(Some(options)),
            _ if options == usual => Ok(None),
            _ => Err(bad_value("budget, genomes, generations and device need tune=True")),
        }
    }
}

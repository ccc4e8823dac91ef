//! A model, and all that is done with one.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use geons::{Assets, Control, FindOptions};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyType};

use crate::error::{Result, named, warn};
use crate::findings::Found;
use crate::keywords::{Given, Keywords, parsed};
use crate::reading::{Reading, path_of};
use crate::record::{Recipe, plain, record};
use crate::records::Classification;
use crate::scan::Scan;
use crate::source::Source;
use crate::tiling::Tiling;
use crate::tracker::Tracker;
use crate::work::work;

/// What has been learnt of some categories. `geons.train` and `geons.load` give one.
#[pyclass(module = "geons", frozen)]
pub struct Model(pub Arc<geons::Model>);

/// Reads a model file. Without one, it gives the built-in model of everyday objects and furniture.
///
/// `part` is a mesh's file or a list of them, in `part_unit`. They are found as exact parts, alone or beside what the
/// model file finds.
#[pyfunction]
#[pyo3(signature = (path = None, *, part = None, part_unit = None))]
pub fn load(
    py: Python<'_>,
    path: Option<PathBuf>,
    part: Option<&Bound<'_, PyAny>>,
    part_unit: Option<&Bound<'_, PyAny>>,
) -> PyResult<Model> {
    let listed = |part: &Bound<'_, PyAny>| {
        path_of(part)?.map_or_else(|| part.try_iter()?.map(|own| own?.extract()).collect(), |one| Ok(vec![one]))
    };
    let parts: Option<Vec<PathBuf>> = part.map(listed).transpose().map_err(|cause| named(py, "part", cause))?;
    let unit = part_unit.map(parsed).transpose().map_err(|cause| named(py, "part_unit", cause))?;
    Model::loaded(py, |control| {
        let model = path.map(|path| geons::Model::load(&path, control)).transpose()?;
        match parts {
            Some(parts) => geons::Model::of_parts(&parts, unit, model, control),
            None => model.map_or_else(geons::Model::built_in, Ok),
        }
    })
}

fn warn_of_depth_scale(py: Python<'_>, found: &geons::Objects) -> PyResult<()> {
    let note = |units| format!("the depths were taken as millimetres, but show objects with depth_scale={units}");
    found.suspected_depth_scale.map_or(Ok(()), |units| warn(py, &note(units)))
}

impl Model {
    fn loaded(py: Python<'_>, load: impl FnOnce(&Control) -> geons::Result<geons::Model> + Send) -> PyResult<Self> {
        let model = work(py, |control| Ok(load(control)?))?;
        if model.was_rebuilt() {
            let note = "another release made this model, so it was rebuilt from its examples; save it again";
            warn(py, note)?;
        }
        Ok(Self(Arc::new(model)))
    }

    /// The objects, and the scan at the scale that they are in.
    fn search(
        &self,
        source: Source,
        reading: &Reading,
        options: &FindOptions,
        control: &Control,
    ) -> Result<(geons::Objects, Scan)> {
        let mut scan = source.read(reading, control)?;
        let options = FindOptions { any_scale: reading.unit_is_auto, ..options.clone() };
        let found = self.0.detector().find_in_metres(&scan.scan, &options, control);
        let (in_metres, objects) = found.map_err(|cause| scan.blame(cause))?;
        if let Cow::Owned(scaled) = in_metres {
            scan.scan = Arc::new(scaled);
        }
        Ok((objects, scan))
    }
}

#[pymethods]
impl Model {
    /// Finds the objects in a scan, with their poses.
    ///
    /// The options are those of `read`, with `unit="auto"` too; and `up`, `categories`, `unknown`, `explain`,
    /// `min_probability` and `seed`.
    #[pyo3(signature = (scan, **options))]
    fn find<'py>(
        &self,
        py: Python<'py>,
        scan: &Bound<'_, PyAny>,
        options: Option<&Given>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (reading, options) = Keywords::parse(py, options, |own| Ok((own.reading_at_any_scale()?, own.find()?)))?;
        let source = Source::new(scan, &reading)?;
        let (objects, scan) = work(py, |control| self.search(source, &reading, &options, control))?;
        warn_of_depth_scale(py, &objects)?;
        Found::Objects(objects).with(py, scan)
    }

    /// Puts the meshes of the folder `assets` on the objects in a scan.
    ///
    /// The options are those of `find` but for `unknown` and `explain`; and `max_misfit`, `occluders` and `colliders`.
    #[pyo3(signature = (scan, assets, **options))]
    fn place<'py>(
        &self,
        scan: &Bound<'py, PyAny>,
        assets: PathBuf,
        options: Option<&Given>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = scan.py();
        let (reading, options) = Keywords::parse(py, options, |own| Ok((own.reading_at_any_scale()?, own.place()?)))?;
        let source = Source::new(scan, &reading)?;
        let (placements, scan) = work(py, |control| {
            let assets = Assets::read(&assets, control)?;
            let (objects, mut scan) = self.search(source, &reading, &options.find, control)?;
            scan.files.extend(assets.files().filter_map(|file| std::path::absolute(file).ok()));
            Ok((assets.place(objects, &options, control)?, scan))
        })?;
        warn_of_depth_scale(py, &placements.found)?;
        Found::Placements(placements).with(py, scan)
    }

    /// Names the category of an object that is already cut out. The options are those of `read`.
    #[pyo3(signature = (scan, **options))]
    fn classify<'py>(
        &self,
        py: Python<'py>,
        scan: &Bound<'_, PyAny>,
        options: Option<&Given>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let reading = Keywords::parse(py, options, Keywords::reading)?;
        let source = Source::new(scan, &reading)?;
        let verdict = work(py, |control| {
            let scan = source.read(&reading, control)?;
            Ok(self.0.classify(&scan.scan, control).map_err(|cause| scan.blame(cause))?)
        })?;
        record::<Classification>(py, &verdict)
    }

    /// Starts to follow objects from frame to frame. The options are `up`, `categories`, `unknown`, `min_probability`
    /// and `seed`. With a folder of `assets`, each object gets the one that suits it.
    #[pyo3(signature = (*, assets = None, **options))]
    fn tracker(&self, py: Python<'_>, assets: Option<PathBuf>, options: Option<&Given>) -> PyResult<Tracker> {
        let options = Keywords::parse(py, options, |given| {
            given.search(FindOptions { unknown: given.get("unknown")?.unwrap_or(false), ..FindOptions::default() })
        })?;
        let assets = work(py, |control| Ok(assets.map(|folder| Assets::read(&folder, control)).transpose()?))?;
        let follower = assets.unwrap_or_default().follower(&geons::PlaceOptions::default());
        Ok(Tracker(geons::Tracker::new(self.0.clone(), options), follower))
    }

    /// Cuts a huge cloud into tiles that overlap enough for its objects.
    ///
    /// The options are those of `read`, and `side`: the distance from one tile to the next, in metres.
    #[pyo3(signature = (scan, **options))]
    fn tiling(&self, py: Python<'_>, scan: &Bound<'_, PyAny>, options: Option<&Given>) -> PyResult<Tiling> {
        let (reading, side) = Keywords::parse(py, options, |given| Ok((given.reading()?, given.get("side")?)))?;
        let source = Source::new(scan, &reading)?;
        work(py, |control| {
            Ok(Tiling(geons::Tiling::new(source.read(&reading, control)?.scan, &*self.0, side, control)?))
        })
    }

    /// Their names.
    #[getter]
    fn categories(&self) -> Vec<String> {
        self.0.summary().categories.into_iter().map(|category| category.name).collect()
    }

    /// Its categories and sizes, how it was trained, and what any tuning found: what `geons info` gives for its file.
    fn summary<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, &self.0.summary())
    }

    /// Writes its file, whole or not at all.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        work(py, |_| Ok(self.0.save(&path)?))
    }

    /// The contents of its file.
    fn to_bytes<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.0.to_bytes())
    }

    /// `geons.load` from memory.
    #[classmethod]
    fn from_bytes(class: &Bound<'_, PyType>, contents: &[u8]) -> PyResult<Self> {
        Self::loaded(class.py(), |control| geons::Model::from_bytes(contents, control))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Recipe<'py, Bound<'py, PyBytes>>> {
        Ok((py.get_type::<Self>().getattr("from_bytes")?, (self.to_bytes(py),)))
    }

    fn __repr__(&self) -> String {
        format!("<Model of {}>", self.categories().join(", "))
    }
}

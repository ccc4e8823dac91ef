//! What shapes, objects and placements share: items, labels, files and the viewer.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use geons::output::{Format, Output, write_bop_csv};
use geons::scan::{refuse_overwriting, write_atomically};
use geons::shapes::find_shapes;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyIterator, PyTuple};

use crate::arrays::to_numpy;
use crate::error::bad_value;
use crate::keywords::{Given, Keywords};
use crate::record::{Record, record};
use crate::records::{Objects, Placements, Shapes};
use crate::scan::Scan;
use crate::source::Source;
use crate::work::work;

#[expect(clippy::large_enum_variant, reason = "there is one for a whole result")]
pub enum Found {
    Shapes(geons::shapes::Shapes),
    Objects(geons::Objects),
    Placements(geons::Placements),
}

/// A sequence of what was found in one scan. A pickle of it keeps its fields and labels, and leaves the scan behind.
#[pyclass(module = "geons", frozen, subclass, sequence, extends = Record)]
pub struct Findings(OnceLock<(Found, Scan)>);

/// Finds the planes, spheres, cylinders, cones and tori in a scan. It needs no options.
///
/// Those of `read` aside, they are `kinds`, `min_radius`, `max_radius`, `min_points`, `min_size`, `tolerance`,
/// `normal_tolerance` (in degrees), `max_gap`, `min_voxel` and `seed`.
#[pyfunction]
#[pyo3(signature = (scan, **options))]
pub fn shapes<'py>(py: Python<'py>, scan: &Bound<'_, PyAny>, options: Option<&Given>) -> PyResult<Bound<'py, PyAny>> {
    let (reading, options) = Keywords::parse(py, options, |given| Ok((given.reading()?, given.shapes()?)))?;
    let source = Source::new(scan, &reading)?;
    let (shapes, scan) = work(py, |control| {
        let scan = source.read(&reading, control)?;
        Ok((find_shapes(&scan.scan, &options, control)?, scan))
    })?;
    Found::Shapes(shapes).with(py, scan)
}

impl Found {
    /// As a Python object, with the scan that it is of.
    pub fn with(self, py: Python<'_>, scan: Scan) -> PyResult<Bound<'_, PyAny>> {
        let findings = match &self {
            Self::Shapes(shapes) => record::<Shapes>(py, &shapes.report()),
            Self::Objects(objects) => record::<Objects>(py, objects),
            Self::Placements(placements) => record::<Placements>(py, placements),
        }?;
        findings.cast::<Findings>()?.get().0.get_or_init(|| (self, scan));
        Ok(findings)
    }

    fn labels(&self) -> Vec<i32> {
        match self {
            Self::Shapes(shapes) => shapes.labels(),
            Self::Objects(objects) => objects.labels(),
            Self::Placements(placements) => placements.found.labels(),
        }
    }

    fn output<'a>(&'a self, Scan { scan, path, .. }: &'a Scan) -> Output<'a> {
        let name = path.as_deref().and_then(Path::to_str).unwrap_or("scan");
        match self {
            Self::Shapes(shapes) => Output::shapes(shapes, scan, name),
            Self::Objects(objects) => Output::objects(objects, scan, name),
            Self::Placements(placements) => Output::placements(placements, scan, name),
        }
    }
}

impl Findings {
    pub fn new(fields: Bound<'_, PyDict>, extras: Option<Bound<'_, PyDict>>) -> PyClassInitializer<Self> {
        PyClassInitializer::from(Record::new(fields, extras)).add_subclass(Self(OnceLock::new()))
    }

    /// They are its first field.
    fn items<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        let this = this.as_any();
        this.getattr(this.getattr("__match_args__")?.get_item(0)?.str()?)
    }
}

#[pymethods]
impl Findings {
    /// One int32 for each of the scan's points: an index into the shapes or the objects, or −1.
    #[getter]
    fn labels<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        let Some((found, _)) = this.get().0.get() else { return this.as_super().get().field(this.py(), "labels") };
        let labels = work(this.py(), |_| Ok(found.labels()))?;
        to_numpy(this.py(), &[labels.len()], labels)
    }

    /// What was searched, in metres; `None` in a result that was pickled.
    #[getter]
    fn scan(&self) -> Option<Scan> {
        Some(self.0.get()?.1.clone())
    }

    /// Writes it as .html (a page in 3D), .png, .glb, .ply (labelled points), .json or .csv. With `bop=True`, it writes
    /// BOP's table of the exact parts' poses.
    #[pyo3(signature = (path, *, bop = false))]
    fn save(&self, py: Python<'_>, path: PathBuf, bop: bool) -> PyResult<()> {
        if Format::of(&path).map_err(bad_value)? != Format::Csv && bop {
            return Err(bad_value("bop=True needs a name that ends in .csv"));
        }
        let advice = "a pickled result has left its scan behind\nSave it where it was found, or use to_dict().";
        let (found, scan) = self.0.get().ok_or_else(|| bad_value(advice))?;
        work(py, |_| {
            refuse_overwriting(&path, &scan.files)?;
            match (found, scan.path.as_deref().and_then(Path::to_str).unwrap_or("scan")) {
                (Found::Objects(found), name) if bop => {
                    Ok(write_atomically(&path, |out| write_bop_csv(out, [(name, &found.objects[..])]))?)
                }
                _ => Ok(found.output(scan).save(&path)?),
            }
        })
    }

    /// The viewer, in a frame that cannot reach the notebook.
    fn _repr_html_(&self, py: Python<'_>) -> PyResult<Option<String>> {
        let Some((found, scan)) = self.0.get() else { return Ok(None) };
        let page = work(py, |_| Ok(found.output(scan).page()))?;
        let page = py.import("html")?.call_method1("escape", (page,))?;
        Ok(Some(format!(
            r#"<iframe sandbox="allow-scripts" style="width:100%;height:540px;border:0" srcdoc="{page}"></iframe>"#
        )))
    }

    fn __len__(this: &Bound<'_, Self>) -> PyResult<usize> {
        Self::items(this)?.len()
    }

    fn __getitem__<'py>(this: &Bound<'py, Self>, index: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        Self::items(this)?.get_item(index)
    }

    fn __iter__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyIterator>> {
        Self::items(this)?.try_iter()
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        let (class, (fields, _)) = Record::__reduce__(this.as_super());
        let extras = PyDict::new(this.py());
        extras.set_item("labels", Self::labels(this)?)?;
        (class, (fields, extras)).into_pyobject(this.py())
    }
}

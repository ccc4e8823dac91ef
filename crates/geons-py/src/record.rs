//! Results as small objects. Each holds what the command line prints as JSON, so the two cannot differ.

use pyo3::PyTypeInfo;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyFloat, PyInt, PyList, PyType};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::bad_value;

/// Items of a list that a `repr` shows.
const SHOWN: usize = 12;

/// What `__reduce__` gives: something to call, and its one argument.
pub type Recipe<'py, State> = (Bound<'py, PyAny>, (State,));

/// A result with named fields: those of the command line's JSON, with lists of numbers as arrays.
#[pyclass(module = "geons", frozen, subclass)]
pub struct Record {
    fields: Py<PyDict>,
    /// What is too large for the JSON, such as a cloud.
    pub extras: Py<PyDict>,
}

#[pymethods]
impl Record {
    /// Its fields as plain Python values, just as `--json` gives them.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        py.import("copy")?.call_method1("deepcopy", (&self.fields,))
    }

    fn __eq__(&self, py: Python<'_>, other: &Self) -> PyResult<bool> {
        self.fields.bind(py).eq(&other.fields)
    }

    pub fn __reduce__<'py>(this: &Bound<'py, Self>) -> (Bound<'py, PyType>, (Py<PyDict>, Py<PyDict>)) {
        let Self { fields, extras } = this.get();
        (this.get_type(), (fields.clone_ref(this.py()), extras.clone_ref(this.py())))
    }

    fn __repr__(this: &Bound<'_, Self>) -> PyResult<String> {
        let mut shown = Vec::new();
        for name in this.getattr("__match_args__")?.extract::<Vec<String>>()? {
            let value = this.getattr(&name)?;
            if !value.is_none() {
                shown.push(format!("{name}={}", brief(&value)?));
            }
        }
        Ok(format!("{}({})", this.get_type().name()?, shown.join(", ")))
    }
}

impl Record {
    pub fn new(fields: Bound<'_, PyDict>, extras: Option<Bound<'_, PyDict>>) -> Self {
        let extras = extras.unwrap_or_else(|| PyDict::new(fields.py()));
        Self { fields: fields.unbind(), extras: extras.unbind() }
    }

    /// `None` for one that it lacks.
    pub fn field<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        match self.extras.bind(py).get_item(name)? {
            Some(extra) => Ok(extra),
            None => with_arrays(self.fields.bind(py).call_method1("get", (name,))?),
        }
    }
}

/// Its JSON as Python's values.
pub fn plain<'py>(py: Python<'py>, value: &impl Serialize) -> PyResult<Bound<'py, PyAny>> {
    py.import("json")?.call_method1("loads", (serde_json::to_string(value).map_err(bad_value)?,))
}

/// A record of the class `T`.
pub fn record<'py, T: PyTypeInfo>(py: Python<'py>, value: &impl Serialize) -> PyResult<Bound<'py, PyAny>> {
    py.get_type::<T>().call1((plain(py, value)?,))
}

/// A list of dicts as records of the class `T`; `None` stays as it is.
pub fn records<'py, T: PyTypeInfo>(list: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    if list.is_none() {
        return Ok(list.clone());
    }
    let records = list.try_iter()?.map(|fields| list.py().get_type::<T>().call1((fields?,)));
    Ok(PyList::new(list.py(), records.collect::<PyResult<Vec<_>>>()?)?.into_any())
}

pub fn pickled<'py>(py: Python<'py>, state: &impl Serialize) -> PyResult<Bound<'py, PyBytes>> {
    Ok(PyBytes::new(py, &postcard::to_vec(state).map_err(bad_value)?))
}

pub fn unpickled<T: DeserializeOwned>(state: &[u8]) -> PyResult<T> {
    postcard::from_bytes(state).map_err(|_| bad_value("the pickle is damaged, or from another release"))
}

/// Vectors and matrices become arrays. Deeper lists, such as an outline's rings, become lists of them.
fn with_arrays(value: Bound<'_, PyAny>) -> PyResult<Bound<'_, PyAny>> {
    let Ok(list) = value.cast::<PyList>() else { return Ok(value) };
    let firsts = std::iter::successors(list.iter().next(), |item| item.cast::<PyList>().ok()?.iter().next());
    if firsts.take(2).any(|first| first.is_instance_of::<PyFloat>() || first.is_instance_of::<PyInt>()) {
        return value.py().import("numpy")?.call_method1("array", (value,));
    }
    Ok(PyList::new(value.py(), list.iter().map(with_arrays).collect::<PyResult<Vec<_>>>()?)?.into_any())
}

/// A `repr` with short numbers, and with each of a list's records on its own line.
fn brief(value: &Bound<'_, PyAny>) -> PyResult<String> {
    if value.is_instance_of::<PyFloat>() {
        return Ok(format!("{:?}", (value.extract::<f64>()? * 1e4).round() / 1e4 + 0.0));
    }
    if value.hasattr("tolist")? {
        return brief(&value.call_method0("tolist")?);
    }
    let Ok(list) = value.cast::<PyList>() else { return Ok(value.repr()?.to_string()) };
    let mut items = list.iter().take(SHOWN).map(|item| brief(&item)).collect::<PyResult<Vec<_>>>()?;
    items.extend((list.len() > SHOWN).then(|| format!("and {} more", list.len() - SHOWN)));
    let has_records = list.iter().any(|item| item.is_instance_of::<Record>());
    Ok(if has_records { format!("[\n    {},\n]", items.join(",\n    ")) } else { format!("[{}]", items.join(", ")) })
}

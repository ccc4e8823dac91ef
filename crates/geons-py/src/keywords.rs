//! Keyword arguments, which several functions share in groups.

use std::fmt::Display;
use std::str::FromStr;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::error::{bad_value, named};

/// What `**options` gives a function.
pub type Given<'py> = Bound<'py, PyDict>;

/// Those that have not been taken yet. `None` stands for one that is left out.
pub struct Keywords<'py>(Bound<'py, PyDict>);

impl<'py> Keywords<'py> {
    /// Lets `take` have those that it knows, and refuses the rest.
    pub fn parse<T>(
        py: Python<'py>,
        given: Option<&Given<'py>>,
        take: impl FnOnce(&Self) -> PyResult<T>,
    ) -> PyResult<T> {
        let keywords = Self(given.map_or_else(|| Ok(PyDict::new(py)), |given| given.copy())?);
        let taken = take(&keywords)?;
        match keywords.0.keys().iter().next() {
            Some(name) => Err(PyTypeError::new_err(format!("unexpected keyword argument {}", name.repr()?))),
            None => Ok(taken),
        }
    }

    /// Converts one, and puts its name in front of any error.
    pub fn with<T>(&self, name: &str, convert: impl FnOnce(&Bound<'py, PyAny>) -> PyResult<T>) -> PyResult<Option<T>> {
        let (py, value) = (self.0.py(), self.0.call_method1("pop", (name, None::<bool>))?);
        (!value.is_none()).then(|| convert(&value)).transpose().map_err(|cause| named(py, name, cause))
    }

    pub fn get<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<Option<T>> {
        self.with(name, |value| value.extract().map_err(Into::into))
    }

    /// One that is text, as on the command line.
    pub fn named<T: FromStr<Err: Display>>(&self, name: &str) -> PyResult<Option<T>> {
        self.with(name, parsed)
    }
}

pub fn parsed<T: FromStr<Err: Display>>(text: &Bound<'_, PyAny>) -> PyResult<T> {
    text.extract::<String>()?.parse().map_err(bad_value)
}

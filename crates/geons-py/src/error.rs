//! The library's errors as Python's exceptions, which name the keywords that would mend them.

use std::fmt::Display;
use std::io::{self, ErrorKind};

use geons::{BadOption, Remedy, photos, scan, stereo};
use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;

/// An exception that can be made without the GIL, from any of the library's errors.
pub struct Failure(PyErr);

pub type Result<T, E = Failure> = std::result::Result<T, E>;

/// A `ValueError`.
pub fn bad_value(message: impl Display) -> PyErr {
    PyValueError::new_err(message.to_string())
}

/// A `UserWarning`.
pub fn warn(py: Python<'_>, note: &str) -> PyResult<()> {
    py.import("warnings")?.call_method1("warn", (note,)).map(drop)
}

/// `options`, or a `ValueError` if the library's `check` refuses them.
pub fn checked<T>(options: T, check: impl FnOnce(&T) -> std::result::Result<(), BadOption>) -> PyResult<T> {
    check(&options).map(|()| options).map_err(bad_value)
}

/// A `ValueError` or a `TypeError` with the name of what is at fault in front.
pub fn named(py: Python<'_>, name: &str, cause: PyErr) -> PyErr {
    let message = format!("{name}: {}", cause.value(py));
    if cause.is_instance_of::<PyValueError>(py) || cause.is_instance_of::<PyOverflowError>(py) {
        bad_value(message)
    } else if cause.is_instance_of::<PyTypeError>(py) {
        PyTypeError::new_err(message)
    } else {
        cause
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

/// What the operating system refused is an `OSError` of its kind; the rest is a `ValueError`.
impl<E: LibraryError> From<E> for Failure {
    fn from(error: E) -> Self {
        let spelt = |Remedy { option, value }: &Remedy| {
            format!("{option}={}", value.map_or("…".into(), |value| format!("{value:?}")))
        };
        let message = match &error.remedies().iter().map(spelt).collect::<Vec<_>>()[..] {
            [] => error.to_string(),
            keywords => format!("{error} ({})", keywords.join(", ")),
        };
        Self(match error.io_kind() {
            None | Some(ErrorKind::InvalidData | ErrorKind::InvalidInput | ErrorKind::UnexpectedEof) => {
                bad_value(message)
            }
            Some(kind) => io::Error::new(kind, message).into(),
        })
    }
}

trait LibraryError: Display {
    fn remedies(&self) -> &'static [Remedy] {
        &[]
    }

    fn io_kind(&self) -> Option<ErrorKind> {
        None
    }
}

impl LibraryError for geons::Cancelled {}

impl LibraryError for scan::Error {
    fn remedies(&self) -> &'static [Remedy] {
        self.remedies()
    }

    fn io_kind(&self) -> Option<ErrorKind> {
        self.io_kind()
    }
}

impl LibraryError for geons::Error {
    fn remedies(&self) -> &'static [Remedy] {
        self.remedies()
    }

    fn io_kind(&self) -> Option<ErrorKind> {
        match self {
            Self::Scan(cause) => cause.io_kind(),
            Self::Io { cause, .. } => Some(cause.kind()),
            Self::InFile { cause, .. } => cause.io_kind(),
            _ => None,
        }
    }
}

impl LibraryError for stereo::Error {
    fn remedies(&self) -> &'static [Remedy] {
        self.remedies()
    }

    fn io_kind(&self) -> Option<ErrorKind> {
        match self {
            Self::Scan(cause) => cause.io_kind(),
            Self::InFile { cause, .. } => cause.io_kind(),
            _ => None,
        }
    }
}

impl LibraryError for photos::Error {
    fn remedies(&self) -> &'static [Remedy] {
        self.remedies()
    }

    fn io_kind(&self) -> Option<ErrorKind> {
        match self {
            Self::Scan(cause) => cause.io_kind(),
            Self::Io { cause, .. } => Some(cause.kind()),
            Self::In { cause, .. } => cause.io_kind(),
            _ => None,
        }
    }
}

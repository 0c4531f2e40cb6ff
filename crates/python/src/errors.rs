//! The library's errors as the exceptions of `gridflow._errors`.

use gridflow::Error;
use pyo3::prelude::*;

pub(crate) fn exception<'py>(py: Python<'py>, error: &Error) -> PyResult<Bound<'py, PyAny>> {
    let position = error.position().map(|position| (position.line, position.column));
    let parts = (error.message(), error.help(), error.file(), position, error.exit() as u8);
    py.import("gridflow._errors")?.call_method1("from_parts", parts)
}

pub(crate) fn raise(error: Error) -> PyErr {
    Python::attach(|py| exception(py, &error).map_or_else(|failure| failure, PyErr::from_value))
}

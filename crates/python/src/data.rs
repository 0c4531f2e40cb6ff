//! Python's values as a model's data, and a model's answer as Python's values.

use gridflow::data::{Datum, Fields, Texts};
use gridflow::{Error, Key, Options};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyList, PyString, PyTuple};

use crate::errors::raise;
use crate::numbers::{ENTRIES_PER_LOOK, Entry, HeldNumbers, keep_going, to_python, with_room};

/// As deep as the keywords may be.
const DEEPEST: usize = 8;

/// Reads texts, numbers, lists and tuples. `gridflow._data.plain` brings all else into one of a few forms.
pub(crate) struct DataReader<'a, 'py> {
    plain: Bound<'py, PyAny>,
    limits: &'a Options<'a>,
    texts: Texts,
    digits: String,
    count: usize,
}

fn passed<T, E: Into<Error>>(result: Result<T, E>) -> PyResult<T> {
    result.map_err(|error| raise(error.into()))
}

impl<'a, 'py> DataReader<'a, 'py> {
    pub(crate) fn new(py: Python<'py>, limits: &'a Options<'a>) -> PyResult<Self> {
        let plain = py.import("gridflow._data")?.getattr("plain")?;
        Ok(DataReader { plain, limits, texts: Texts::default(), digits: String::new(), count: 0 })
    }

    /// An error has `data.name` as its keyword.
    pub(crate) fn read(&mut self, name: &str, value: &Bound<'py, PyAny>) -> PyResult<Datum> {
        self.datum(value, 0).or_else(|error| {
            let exception = error.value(value.py());
            if exception.hasattr("keyword")? {
                exception.setattr("keyword", format!("data.{name}"))?;
            }
            Err(error)
        })
    }

    fn tick(&mut self) -> PyResult<()> {
        self.count += 1;
        if self.count.is_multiple_of(ENTRIES_PER_LOOK) {
            keep_going(self.plain.py(), self.limits)
        } else {
            Ok(())
        }
    }

    fn datum(&mut self, value: &Bound<'py, PyAny>, depth: usize) -> PyResult<Datum> {
        self.tick()?;
        if let Ok(text) = value.cast::<PyString>() {
            return Ok(self.texts.get(text.to_str()?));
        }
        if let Ok(truth) = value.cast::<PyBool>() {
            return Ok(truth.is_true().into());
        }
        if let Some(entry) = Entry::read_plain(value) {
            return self.number(entry);
        }
        if depth == DEEPEST {
            return Err(raise(Error::new(format!("the value is nested more than {DEEPEST} deep"))));
        }
        if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
            return passed(Datum::list(self.items(value, depth)?));
        }
        let (form, parts, content): (String, Vec<Bound<PyAny>>, Bound<PyAny>) =
            self.plain.call1((value,))?.extract()?;
        match form.as_str() {
            "number" => match Entry::read(&content) {
                Some(entry) => self.number(entry),
                None => Err(too_large(content.repr()?)),
            },
            "list" => passed(Datum::list(self.items(&content, depth)?)),
            "table" => {
                let keys = self.by_rows(&parts, depth)?;
                let fields = passed(Fields::of_parts(keys, parts.len()))?;
                passed(Datum::table(&fields, self.items(&content, depth)?))
            }
            "records" => {
                let fields = passed(Fields::new(self.items(&content, depth)?))?.in_any_case();
                let cells = self.by_rows(&parts, depth)?;
                let records =
                    cells.chunks(parts.len().max(1)).map(|record| Datum::table(&fields, record.to_vec()));
                passed(records.collect::<Result<_, _>>().and_then(Datum::list))
            }
            _ => self.datum(&content, depth),
        }
    }

    /// The entries of a list, or of a flat array.
    fn items(&mut self, source: &Bound<'py, PyAny>, depth: usize) -> PyResult<Vec<Datum>> {
        let mut items = with_room(source.len()?)?;
        if let Some(array) = HeldNumbers::of_array(source)? {
            for entry in array.view()?.iter() {
                self.tick()?;
                items.push(self.number(entry)?);
            }
        } else {
            for item in source.try_iter()? {
                items.push(self.datum(&item?, depth + 1)?);
            }
        }
        Ok(items)
    }

    /// The entries of columns of one length, row after row.
    fn by_rows(&mut self, columns: &[Bound<'py, PyAny>], depth: usize) -> PyResult<Vec<Datum>> {
        let columns = columns.iter().map(|column| self.items(column, depth)).collect::<PyResult<Vec<_>>>()?;
        let rows = columns.iter().map(Vec::len).min().unwrap_or(0);
        let mut cells = with_room(rows * columns.len())?;
        for row in 0..rows {
            cells.extend(columns.iter().map(|column| column[row].clone()));
        }
        Ok(cells)
    }

    /// A missing number is the empty text, as an empty cell in a file is.
    fn number(&mut self, entry: Entry) -> PyResult<Datum> {
        match (entry.decimal(&mut self.digits), entry.real()) {
            (Some(number), _) => Ok(number.into()),
            (None, float) if float.is_nan() => Ok(self.texts.get("")),
            (None, float) if float.is_infinite() => Ok(Datum::infinity(float < 0.0)),
            (None, float) => Err(too_large(format!("{float:e}"))),
        }
    }
}

fn too_large(number: impl std::fmt::Display) -> PyErr {
    let cause = format!("{:.40} does not fit in 128 bits", number.to_string());
    raise(Error::new(cause).cure("use a smaller number, or fewer decimal places"))
}

/// `labels` are lists with the caller's names for the rows and for the columns, or empty ones.
pub(crate) fn key_to_python<'py>(key: &Key, labels: &[Bound<'py, PyList>; 2]) -> PyResult<Bound<'py, PyAny>> {
    let py = labels[0].py();
    let line = |labels: &Bound<'py, PyList>, line: u32| {
        if labels.is_empty() { line.into_bound_py_any(py) } else { labels.get_item(line as usize) }
    };
    match key {
        Key::Number(number) => to_python(py, *number),
        Key::Text(text) => text.as_ref().into_bound_py_any(py),
        Key::Row(row) => line(&labels[0], *row),
        Key::Column(column) => line(&labels[1], *column),
        Key::Tuple(parts) => {
            let parts = parts.iter().map(|part| key_to_python(part, labels)).collect::<PyResult<Vec<_>>>()?;
            Ok(PyTuple::new(py, parts)?.into_any())
        }
    }
}

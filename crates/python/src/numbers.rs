//! Python's numbers, in arrays and lists, without loss.

use std::fmt::{LowerExp, Write};

use gridflow::{Error, Number, Options, flow};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyMemoryError, PyOverflowError};
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt, PyString};

use crate::errors::raise;

/// The entries of a list between two looks at the clock and for Ctrl-C.
pub(crate) const ENTRIES_PER_LOOK: usize = 1 << 14;

/// Raises on Ctrl-C, and once the deadline of `limits` has passed.
pub(crate) fn keep_going(py: Python<'_>, limits: &Options) -> PyResult<()> {
    py.check_signals()?;
    if limits.watch().expired() { Err(raise(Error::stopped())) } else { Ok(()) }
}

/// One number. `None` and `pandas.NA` come as NaN.
#[derive(Clone, Copy)]
pub(crate) enum Entry {
    Exact(Number),
    Single(f32),
    Double(f64),
}

/// A flat array, which is read where it lies, or the numbers of a list.
pub(crate) enum HeldNumbers<'py> {
    Small(PyReadonlyArray1<'py, i32>),
    Integers(PyReadonlyArray1<'py, i64>),
    Singles(PyReadonlyArray1<'py, f32>),
    Doubles(PyReadonlyArray1<'py, f64>),
    Mixed(Vec<Entry>),
}

/// A view of [`HeldNumbers`], which another thread can read.
#[derive(Clone, Copy)]
pub(crate) enum Numbers<'a> {
    Small(&'a [i32]),
    Integers(&'a [i64]),
    Singles(&'a [f32]),
    Doubles(&'a [f64]),
    Mixed(&'a [Entry]),
}

/// A vector whose allocation fails with an exception, where the usual one would end the interpreter.
pub(crate) fn with_room<T>(count: usize) -> PyResult<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(count).map_err(|_| PyMemoryError::new_err("there is not enough memory"))?;
    Ok(items)
}

pub(crate) fn collected<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>, flow::Error> {
    let mut list = Vec::new();
    list.try_reserve_exact(items.len()).map_err(|_| flow::Error::OutOfMemory)?;
    list.extend(items);
    Ok(list)
}

impl<'py> HeldNumbers<'py> {
    /// `None` unless it is a flat array of a type that can be read where it lies.
    pub(crate) fn of_array(source: &Bound<'py, PyAny>) -> PyResult<Option<HeldNumbers<'py>>> {
        Ok(Some(if source.cast::<PyArray1<i32>>().is_ok() {
            HeldNumbers::Small(source.extract()?)
        } else if source.cast::<PyArray1<i64>>().is_ok() {
            HeldNumbers::Integers(source.extract()?)
        } else if source.cast::<PyArray1<f64>>().is_ok() {
            HeldNumbers::Doubles(source.extract()?)
        } else if source.cast::<PyArray1<f32>>().is_ok() {
            HeldNumbers::Singles(source.extract()?)
        } else {
            return Ok(None);
        }))
    }

    /// `describe` names the entry at a position, for messages. Of `limits`, the deadline counts.
    pub(crate) fn read(
        source: &Bound<'py, PyAny>,
        describe: impl Fn(usize) -> PyResult<String>,
        limits: &Options,
    ) -> PyResult<HeldNumbers<'py>> {
        if let Some(array) = HeldNumbers::of_array(source)? {
            return Ok(array);
        }
        let mut entries = with_room(source.len()?)?;
        for item in source.try_iter()? {
            let item = item?;
            let Some(entry) = Entry::read(&item) else {
                let cause = format!("{} is {:.40}", describe(entries.len())?, item.repr()?.to_string());
                return Err(raise(Error::new(cause).cure("give a number that fits in 128 bits")));
            };
            entries.push(entry);
            if entries.len().is_multiple_of(ENTRIES_PER_LOOK) {
                keep_going(source.py(), limits)?;
            }
        }
        Ok(HeldNumbers::Mixed(entries))
    }

    pub(crate) fn view(&self) -> PyResult<Numbers<'_>> {
        Ok(match self {
            HeldNumbers::Small(array) => Numbers::Small(array.as_slice()?),
            HeldNumbers::Integers(array) => Numbers::Integers(array.as_slice()?),
            HeldNumbers::Singles(array) => Numbers::Singles(array.as_slice()?),
            HeldNumbers::Doubles(array) => Numbers::Doubles(array.as_slice()?),
            HeldNumbers::Mixed(entries) => Numbers::Mixed(entries),
        })
    }
}

impl Numbers<'_> {
    pub(crate) fn len(self) -> usize {
        match self {
            Numbers::Small(numbers) => numbers.len(),
            Numbers::Integers(numbers) => numbers.len(),
            Numbers::Singles(numbers) => numbers.len(),
            Numbers::Doubles(numbers) => numbers.len(),
            Numbers::Mixed(numbers) => numbers.len(),
        }
    }

    #[inline]
    pub(crate) fn get(self, index: usize) -> Entry {
        match self {
            Numbers::Small(numbers) => Entry::Exact(i128::from(numbers[index]).into()),
            Numbers::Integers(numbers) => Entry::Exact(i128::from(numbers[index]).into()),
            Numbers::Singles(numbers) => Entry::Single(numbers[index]),
            Numbers::Doubles(numbers) => Entry::Double(numbers[index]),
            Numbers::Mixed(numbers) => numbers[index],
        }
    }

    pub(crate) fn iter(self) -> impl ExactSizeIterator<Item = Entry> {
        (0..self.len()).map(move |index| self.get(index))
    }

    /// Whether all were given as integers, but for infinities among Python's own numbers.
    pub(crate) fn are_integers(self) -> bool {
        match self {
            Numbers::Small(_) | Numbers::Integers(_) => true,
            Numbers::Singles(_) | Numbers::Doubles(_) => false,
            Numbers::Mixed(entries) => entries.iter().all(|entry| match entry {
                Entry::Exact(number) => number.decimals() == 0,
                float => float.real() == f64::INFINITY,
            }),
        }
    }
}

/// Numbers on their way to Python: an array if its type holds them all, and otherwise a list.
pub(crate) enum Column {
    Integers(Vec<i64>),
    Large(Vec<i128>),
    Floats(Vec<f64>),
}

impl Column {
    pub(crate) fn of_integers(
        mut numbers: impl ExactSizeIterator<Item = i128>,
    ) -> Result<Column, flow::Error> {
        let mut integers = Vec::new();
        integers.try_reserve_exact(numbers.len()).map_err(|_| flow::Error::OutOfMemory)?;
        while let Some(number) = numbers.next() {
            let Ok(integer) = i64::try_from(number) else {
                let earlier = integers.into_iter().map(i128::from);
                return Ok(Column::Large(earlier.chain([number]).chain(numbers).collect()));
            };
            integers.push(integer);
        }
        Ok(Column::Integers(integers))
    }

    pub(crate) fn of_floats(numbers: impl ExactSizeIterator<Item = f64>) -> Result<Column, flow::Error> {
        collected(numbers).map(Column::Floats)
    }
}

impl<'py> IntoPyObject<'py> for Column {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        match self {
            Column::Integers(numbers) => Ok(PyArray1::from_vec(py, numbers).into_any()),
            Column::Large(numbers) => numbers.into_bound_py_any(py),
            Column::Floats(numbers) => Ok(PyArray1::from_vec(py, numbers).into_any()),
        }
    }
}

impl Entry {
    /// Only Python's own floats, its integers of up to 64 bits, and `None`. Those are read in one call.
    pub(crate) fn read_plain(item: &Bound<'_, PyAny>) -> Option<Entry> {
        if item.is_instance_of::<PyInt>() {
            return item.extract::<i64>().ok().map(|whole| Entry::Exact(i128::from(whole).into()));
        }
        match item.cast::<PyFloat>() {
            Ok(float) => Some(Entry::Double(float.value())),
            Err(_) => item.is_none().then_some(Entry::Double(f64::NAN)),
        }
    }

    pub(crate) fn read(item: &Bound<'_, PyAny>) -> Option<Entry> {
        if let Some(entry) = Entry::read_plain(item) {
            return Some(entry);
        }
        match item.extract::<i128>() {
            Ok(whole) => return Some(Entry::Exact(whole.into())),
            Err(error) if error.is_instance_of::<PyOverflowError>(item.py()) => return None,
            Err(_) if item.is_instance_of::<PyString>() => return None,
            Err(_) => {}
        }
        // A `Decimal` and numpy's short floats print the digits that they stand for.
        let Ok(float) = item.extract() else {
            return (item.get_type().name().ok()? == "NAType").then_some(Entry::Double(f64::NAN));
        };
        Some(item.str().ok()?.to_string().parse().map_or(Entry::Double(float), Entry::Exact))
    }

    /// The nearest float.
    #[inline]
    pub(crate) fn real(self) -> f64 {
        match self {
            Entry::Exact(number) => number.in_units(0).map_or_else(|| number.to_f64(), |whole| whole as f64),
            Entry::Single(float) => float.into(),
            Entry::Double(float) => float,
        }
    }

    /// `None` unless it is whole and fits.
    #[inline]
    pub(crate) fn whole(self) -> Option<i128> {
        match self {
            Entry::Exact(number) => number.in_units(0),
            float => {
                let float = float.real();
                (float.fract() == 0.0 && float.abs() < i128::MAX as f64).then_some(float as i128)
            }
        }
    }

    /// A float counts as the decimal that Python prints for it, so that 0.1 is a tenth, as it is in a file.
    /// `None` if that is not finite, or does not fit. `digits` is scratch space.
    pub(crate) fn decimal(self, digits: &mut String) -> Option<Number> {
        let mut shortest = |float: &dyn LowerExp| {
            digits.clear();
            write!(digits, "{float:e}").ok()?;
            digits.parse().ok()
        };
        match self {
            Entry::Exact(number) => Some(number),
            float if float.real() == f64::from(float.real() as i16) => float.whole().map(Number::from),
            Entry::Single(float) => shortest(&float),
            Entry::Double(float) => shortest(&float),
        }
    }
}

/// An `int` if it is whole, and otherwise the nearest `float`.
pub(crate) fn to_python(py: Python<'_>, number: Number) -> PyResult<Bound<'_, PyAny>> {
    match number.in_units(0) {
        Some(whole) => whole.into_bound_py_any(py),
        None => number.to_f64().into_bound_py_any(py),
    }
}

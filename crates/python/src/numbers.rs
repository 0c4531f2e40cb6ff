//! Python's numbers, in arrays and lists, without loss.

use std::fmt::{LowerExp, Write};

use gridflow::flow::Limit;
use gridflow::{Error, Number};
use numpy::{Element, PyArray1, PyArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyMemoryError, PyOverflowError};
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyString};

use crate::errors::raise;

/// One number. `None` comes as NaN.
#[derive(Clone, Copy)]
pub(crate) enum Entry {
    Exact(Number),
    Single(f32),
    Double(f64),
}

/// A copy of a flat array or a list, which another thread can read while Python runs on.
pub(crate) enum Numbers {
    Integers(Vec<i64>),
    Singles(Vec<f32>),
    Doubles(Vec<f64>),
    Mixed(Vec<Entry>),
}

/// A vector whose allocation fails with an exception, where the usual one would end the interpreter.
pub(crate) fn with_room<T>(count: usize) -> PyResult<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(count).map_err(|_| PyMemoryError::new_err("there is not enough memory"))?;
    Ok(items)
}

pub(crate) fn copied<T: Element + Copy>(array: &Bound<'_, PyArray1<T>>) -> PyResult<Vec<T>> {
    let array = array.try_readonly()?;
    let slice = array.as_slice()?;
    let mut copy = with_room(slice.len())?;
    copy.extend_from_slice(slice);
    Ok(copy)
}

impl Numbers {
    /// `describe` names the entry at a position, for messages.
    pub(crate) fn read(
        source: &Bound<'_, PyAny>,
        describe: impl Fn(usize) -> PyResult<String>,
    ) -> PyResult<Numbers> {
        if let Ok(array) = source.cast() {
            return copied(array).map(Numbers::Integers);
        }
        if let Ok(array) = source.cast() {
            return copied(array).map(Numbers::Doubles);
        }
        if let Ok(array) = source.cast() {
            return copied(array).map(Numbers::Singles);
        }
        let mut entries = with_room(source.len()?)?;
        for item in source.try_iter()? {
            let item = item?;
            let Some(entry) = Entry::read(&item) else {
                let cause = format!("{} is {:.40}", describe(entries.len())?, item.repr()?.to_string());
                return Err(raise(Error::new(cause).cure("give a number that fits in 128 bits")));
            };
            entries.push(entry);
        }
        Ok(Numbers::Mixed(entries))
    }

    pub(crate) fn len(&self) -> usize {
        match self {
            Numbers::Integers(numbers) => numbers.len(),
            Numbers::Singles(numbers) => numbers.len(),
            Numbers::Doubles(numbers) => numbers.len(),
            Numbers::Mixed(numbers) => numbers.len(),
        }
    }

    pub(crate) fn get(&self, index: usize) -> Entry {
        match self {
            Numbers::Integers(numbers) => Entry::Exact(i128::from(numbers[index]).into()),
            Numbers::Singles(numbers) => Entry::Single(numbers[index]),
            Numbers::Doubles(numbers) => Entry::Double(numbers[index]),
            Numbers::Mixed(numbers) => numbers[index],
        }
    }

    /// Whether all were given as integers, but for infinities among Python's own numbers.
    pub(crate) fn are_integers(&self) -> bool {
        match self {
            Numbers::Integers(_) => true,
            Numbers::Singles(_) | Numbers::Doubles(_) => false,
            Numbers::Mixed(entries) => entries.iter().all(|entry| match entry {
                Entry::Exact(number) => number.decimals() == 0,
                float => float.real() == f64::INFINITY,
            }),
        }
    }
}

impl Entry {
    fn read(item: &Bound<'_, PyAny>) -> Option<Entry> {
        if let Ok(float) = item.cast::<PyFloat>() {
            return Some(Entry::Double(float.value()));
        }
        if item.is_none() {
            return Some(Entry::Double(f64::NAN));
        }
        match item.extract::<i128>() {
            Ok(whole) => return Some(Entry::Exact(whole.into())),
            Err(error) if error.is_instance_of::<PyOverflowError>(item.py()) => return None,
            Err(_) if item.is_instance_of::<PyString>() => return None,
            Err(_) => {}
        }
        // A `Decimal` and numpy's short floats print the digits that they stand for.
        let float = item.extract().ok()?;
        Some(item.str().ok()?.to_string().parse().map_or(Entry::Double(float), Entry::Exact))
    }

    /// The nearest float.
    pub(crate) fn real(self) -> f64 {
        match self {
            Entry::Exact(number) => number.in_units(0).map_or_else(|| number.to_f64(), |whole| whole as f64),
            Entry::Single(float) => float.into(),
            Entry::Double(float) => float,
        }
    }

    /// `None` unless it is whole and fits.
    pub(crate) fn whole(self) -> Option<i128> {
        match self {
            Entry::Exact(number) => number.in_units(0),
            float => {
                let float = float.real();
                (float.fract() == 0.0 && float.abs() < i128::MAX as f64).then_some(float as i128)
            }
        }
    }

    /// `None` unless it is whole or infinite.
    pub(crate) fn limit(self) -> Option<Limit<i128>> {
        self.whole().map(Limit::Finite).or_else(|| (self.real() == f64::INFINITY).then_some(Limit::Infinite))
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

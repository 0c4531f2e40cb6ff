//! The assignment problem on a numpy array, which is read where it lies.

use gridflow::flow::{self, Amount, Assigner, Assignment};
use numpy::{Element, PyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;

use crate::running::{flow_options, interruptibly};

/// A table of up to so many cells takes milliseconds at most, which is not worth a thread to watch for Ctrl-C.
const SMALL_TABLE: usize = 1 << 16;

/// A power of two, which changes no digit, and small enough to bring any total of floats into range.
const SHRINK: f64 = 1.0 / (1u64 << 40) as f64;

type Pairs = Vec<(usize, usize)>;
type Indices<'py> = (Bound<'py, PyArray1<isize>>, Bound<'py, PyArray1<isize>>);

#[pyfunction]
pub(crate) fn assign_floats<'py>(
    costs: PyReadonlyArray2<'py, f64>,
    maximize: bool,
) -> PyResult<Indices<'py>> {
    assign(&costs, |assigner, rows, columns, costs| {
        let scaled = |factor: f64| move |row, column| Some(factor * costs[row * columns + column]);
        let sign = if maximize { -1.0 } else { 1.0 };
        let best = if maximize {
            assigner.assign(rows, columns, scaled(sign))
        } else {
            assigner.assign_slice(rows, columns, costs)
        };
        match best.map(pairs) {
            Err(flow::Error::Overflow) => assigner.assign(rows, columns, scaled(sign * SHRINK)).map(pairs),
            other => other,
        }
    })
}

#[pyfunction]
pub(crate) fn assign_integers<'py>(
    costs: PyReadonlyArray2<'py, i64>,
    maximize: bool,
) -> PyResult<Indices<'py>> {
    assign(&costs, |assigner, rows, columns, costs| {
        if maximize {
            // The complement reverses the order as negation does, but cannot overflow.
            assigner.assign(rows, columns, move |row, column| Some(!costs[row * columns + column])).map(pairs)
        } else {
            assigner.assign_slice(rows, columns, costs).map(pairs)
        }
    })
}

fn pairs<A: Amount>(best: &Assignment<A>) -> Pairs {
    best.pairs().collect()
}

/// The table must be stored row after row. The errors have scipy's words.
fn assign<'py, C: Element + Sync, A: Amount>(
    table: &PyReadonlyArray2<'py, C>,
    solve: impl FnOnce(&mut Assigner<A>, usize, usize, &[C]) -> Result<Pairs, flow::Error> + Send,
) -> PyResult<Indices<'py>> {
    let py = table.py();
    let (rows, columns) = (table.shape()[0], table.shape()[1]);
    let costs = table.as_slice()?;
    let run = move |options| {
        let mut assigner = Assigner::new();
        assigner.set_options(options);
        solve(&mut assigner, rows, columns, costs)
    };
    let solved = match costs.len() {
        0 => Ok(Vec::new()),
        1..=SMALL_TABLE => py.detach(|| run(flow::Options::default())),
        _ => interruptibly(py, |monitor| run(flow_options(monitor)))?,
    };
    let pairs = solved.map_err(|error| match error {
        flow::Error::BadEntry { .. } => PyValueError::new_err("matrix contains invalid numeric entries"),
        flow::Error::OutOfMemory => PyMemoryError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    })?;
    if pairs.len() < rows.min(columns) {
        return Err(PyValueError::new_err("cost matrix is infeasible"));
    }
    let (rows, columns) = pairs.into_iter().map(|(row, column)| (row as isize, column as isize)).unzip();
    Ok((PyArray1::from_vec(py, rows), PyArray1::from_vec(py, columns)))
}

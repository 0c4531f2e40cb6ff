//! The assignment problem on a numpy array, which is read where it lies.

use gridflow::flow::{self, Amount, Assigner, Assignment};
use numpy::{Element, PyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;

use crate::running::on_items;

/// A power of two, which changes no digit, and small enough to bring any total of floats into range.
const SHRINK: f64 = 1.0 / (1u64 << 40) as f64;

type Pairs = Vec<(usize, usize)>;
type Indices<'py> = (Bound<'py, PyArray1<isize>>, Bound<'py, PyArray1<isize>>);

#[pyfunction]
pub(crate) fn assign_floats<'py>(
    costs: PyReadonlyArray2<'py, f64>,
    maximize: bool,
) -> PyResult<Indices<'py>> {
    assign(costs.py(), shape(&costs), costs.as_slice()?, |assigner, rows, columns, costs| {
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
    assign(costs.py(), shape(&costs), costs.as_slice()?, |assigner, rows, columns, costs| {
        if maximize {
            // The complement reverses the order as negation does, but cannot overflow.
            assigner.assign(rows, columns, move |row, column| Some(!costs[row * columns + column])).map(pairs)
        } else {
            assigner.assign_slice(rows, columns, costs).map(pairs)
        }
    })
}

/// For integers that 64 bits do not hold. `None` forbids a pair.
#[pyfunction]
pub(crate) fn assign_large(
    py: Python<'_>,
    shape: [usize; 2],
    costs: Vec<Option<i128>>,
) -> PyResult<Indices<'_>> {
    assign(py, shape, &costs, |assigner, rows, columns, costs| {
        assigner.assign(rows, columns, |row, column| costs[row * columns + column]).map(pairs)
    })
}

fn shape<C: Element>(table: &PyReadonlyArray2<C>) -> [usize; 2] {
    [table.shape()[0], table.shape()[1]]
}

fn pairs<A: Amount>(best: &Assignment<A>) -> Pairs {
    best.pairs().collect()
}

/// The table must be stored row after row. The errors have scipy's words.
fn assign<'py, C: Sync, A: Amount>(
    py: Python<'py>,
    [rows, columns]: [usize; 2],
    costs: &[C],
    solve: impl FnOnce(&mut Assigner<A>, usize, usize, &[C]) -> Result<Pairs, flow::Error> + Send,
) -> PyResult<Indices<'py>> {
    let run = move |options| {
        let mut assigner = Assigner::new();
        assigner.set_options(options);
        solve(&mut assigner, rows, columns, costs)
    };
    let solved = match costs.len() {
        0 => Ok(Vec::new()),
        cells => on_items(py, cells, run)?,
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

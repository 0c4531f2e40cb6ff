//! A linear model that another library has stated in floats.

use gridflow::model::{self, Domain, Model, Row, Sense, Solution, Status, Sum, Variable};
use gridflow::{Error, Number, Options};
use pyo3::prelude::*;

use crate::errors::raise;
use crate::numbers::{Entry, HeldNumbers, Numbers};
use crate::problem::Settings;

/// A fraction keeps so many digits, as in PuLP's LP files. That drops the noise of sums such as 0.1 + 0.2.
const DIGITS: usize = 12;

/// By the custom of MPS files, a bound or limit of this size is none.
const INFINITE: f64 = 1e30;

/// The lists of a `gridflow._pulp.Linear`. The goal is the last row, and has no limits.
struct Linear<'a> {
    is_integer: Vec<bool>,
    /// The lower and the upper bound of each variable.
    bounds: Numbers<'a>,
    limits: Numbers<'a>,
    /// How many terms each row has.
    lengths: Vec<usize>,
    variables: Vec<usize>,
    coefficients: Numbers<'a>,
    sense: Sense,
}

enum Fault {
    /// In "variable" or "row" of this number.
    Number(&'static str, usize, f64),
    Model(model::Error),
}

impl From<model::Error> for Fault {
    fn from(error: model::Error) -> Fault {
        Fault::Model(error)
    }
}

fn decimal(entry: Entry) -> Option<Number> {
    match entry {
        Entry::Exact(number) => Some(number),
        float if float.real().abs() >= 10f64.powi(DIGITS as i32 - 1) => float.decimal(&mut String::new()),
        float => float
            .whole()
            .map(Number::from)
            .or_else(|| format!("{:.*e}", DIGITS - 1, float.real()).parse().ok()),
    }
}

fn ends(pairs: Numbers, what: &'static str, index: usize) -> Result<[Option<Number>; 2], Fault> {
    let end = |entry: Entry, sign: f64| {
        if sign * entry.real() >= INFINITE {
            return Ok(None);
        }
        decimal(entry).map(Some).ok_or(Fault::Number(what, index, entry.real()))
    };
    Ok([end(pairs.get(2 * index), -1.0)?, end(pairs.get(2 * index + 1), 1.0)?])
}

impl Linear<'_> {
    fn solve(&self, options: &Options) -> Result<Solution, Fault> {
        let mut model = Model::new();
        for (index, &is_integer) in self.is_integer.iter().enumerate() {
            let [lower, upper] = ends(self.bounds, "variable", index)?;
            model.add_variable(if is_integer { Domain::Integer } else { Domain::Real }, lower, upper)?;
        }
        let mut entries = self.variables.iter().zip(self.coefficients.iter());
        let mut terms = Vec::new();
        for (row, &length) in self.lengths.iter().enumerate() {
            if options.watch().expired() {
                return Err(model::Error::TimedOut.into());
            }
            terms.clear();
            for (&variable, entry) in entries.by_ref().take(length) {
                let coefficient = decimal(entry).ok_or(Fault::Number("row", row, entry.real()))?;
                terms.push((Variable::from_index(variable), coefficient));
            }
            if row + 1 < self.lengths.len() {
                let [min, max] = ends(self.limits, "row", row)?;
                model.add_row(&terms, min, max)?;
            }
        }
        model.add_goal(self.sense, Sum::from_iter(terms))?;
        Ok(model.solve_with(options)?)
    }
}

/// The status, the values if there are any, and the reduction in words.
type Solved = (&'static str, Option<Vec<f64>>, Option<String>);

#[pyfunction]
pub(crate) fn solve_linear(linear: &Bound<'_, PyAny>, settings: &Settings) -> PyResult<Solved> {
    let numbers = |name: &str| {
        HeldNumbers::read(&linear.getattr(name)?, |_| Ok(format!("one of the {name}")), &Options::default())
    };
    let (bounds, limits, coefficients) = (numbers("bounds")?, numbers("limits")?, numbers("coefficients")?);
    let stated = Linear {
        is_integer: linear.getattr("is_integer")?.extract()?,
        bounds: bounds.view()?,
        limits: limits.view()?,
        lengths: linear.getattr("lengths")?.extract()?,
        variables: linear.getattr("variables")?.extract()?,
        coefficients: coefficients.view()?,
        sense: if linear.getattr("maximize")?.extract()? { Sense::Maximize } else { Sense::Minimize },
    };
    let best = match settings.run(linear.py(), |options| Ok(stated.solve(options)))? {
        Ok(best) => best,
        Err(Fault::Model(model::Error::TimedOut)) => return Ok(("limit", None, None)),
        Err(fault) => return Err(raise(in_words(fault, linear)?)),
    };
    let status = match best.status {
        Status::Optimal => "optimal",
        Status::Infeasible => "infeasible",
        Status::Unbounded => "unbounded",
        _ => "limit",
    };
    let values = best.values.map(|values| {
        (0..values.len()).map(|index| values.get(Variable::from_index(index)).to_f64()).collect()
    });
    Ok((status, values, Some(best.reduction.to_string())))
}

fn in_words(fault: Fault, linear: &Bound<'_, PyAny>) -> PyResult<Error> {
    const SHOWN: usize = 8;
    let name = |what: &str, index: usize| PyResult::Ok(format!("`{}`", linear.call_method1(what, (index,))?));
    Ok(match fault {
        Fault::Number(what, index, float) => {
            Error::new(format!("{} has the number {float:e}", name(what, index)?))
                .cure("give a finite number that fits in 128 bits")
        }
        Fault::Model(model::Error::NoFlow { obstacle, real }) => {
            let rows = obstacle.iter().take(SHOWN).map(|&row: &Row| name("row", row.index()));
            let mut rows = rows.collect::<PyResult<Vec<_>>>()?.join(", ");
            if obstacle.len() > SHOWN {
                rows += &format!(" and {} more", obstacle.len() - SHOWN);
            }
            let because = if rows.is_empty() { rows } else { format!(" because of {rows}") };
            let real = name("variable", real.index())?;
            Error::new(format!("the model is no flow problem{because}, and {real} is continuous"))
                .cure("make all its variables integers, or use a general LP solver")
        }
        Fault::Model(model::Error::Invalid { cause, cure, variable }) => {
            let variable = variable.map(|variable| name("variable", variable.index())).transpose()?;
            Error::new(variable.map_or(cause.clone(), |name| cause.replace("this variable", &name)))
                .cure(cure)
        }
        Fault::Model(other) => Error::new(other),
    })
}

//! The model of a problem, for other programs.

use crate::kinds::{Purpose, Statement};
use crate::model::{Meaning, Run};
use crate::{Error, Number, Optimum, Options, Problem};

/// A problem as a flow.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    /// The network.
    pub optimum: Optimum,
    /// How the problem's value follows from the optimum, such as `value = 12 - flow`.
    pub formula: String,
}

/// Reduces a problem without solving it. Of several goals, those before the last are solved first, and the network
/// keeps to their optima.
///
/// # Errors
///
/// [`Error::Inapplicable`] if it is no flow problem, is plainly infeasible, or ends in a bottleneck.
pub fn export(problem: &Problem) -> Result<Export, Error> {
    let mut run = Run::new(&Options::default(), problem.rules.decimals);
    let Statement::Model(model, decoder) =
        problem.rules.kind.definition().state(problem, Purpose::Solve, &run.watch)?
    else {
        return Err(Error::Inapplicable(
            "there is no network, because the fixed cells break the rules".into(),
        ));
    };
    let prepared = model.prepare(&run.watch)?;
    if let Some(obstacle) = prepared.obstacle() {
        return Err(Error::Inapplicable(format!(
            "there is no network, because {}",
            decoder.why_no_flow(obstacle)
        )));
    }
    let (optimum, meaning) = prepared.network(&mut run)?;
    let name = match optimum {
        Optimum::MaxFlow(_) => "flow",
        Optimum::MinCost(_) => "cost",
    };
    Ok(Export { optimum, formula: formula(problem, meaning, name) })
}

fn formula(problem: &Problem, meaning: Meaning, optimum: &str) -> String {
    let mut terms = String::new();
    for (amount, name) in [(meaning.offset, ""), (meaning.factor, optimum), (meaning.bonus, "chosen")] {
        if amount == 0 {
            continue;
        }
        terms += match (terms.is_empty(), amount < 0) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        let size = problem.number(amount.abs());
        terms += &match name {
            "" => size.to_string(),
            _ if size == Number::from(1) => name.to_owned(),
            _ => format!("{size} * {name}"),
        };
    }
    format!("value = {}", if terms.is_empty() { "0" } else { &terms })
}

/// States a problem as an integer linear program whose optimum is its value, in the CPLEX LP format.
///
/// The variable `x_R_C` is the cell in row R and column C, from 0. Of several goals, and for `fill`, those before the
/// last are solved first, and the program requires what they reach.
///
/// # Errors
///
/// One of the limits, or [`Error::Inapplicable`] if the optimum of such a goal could not be found.
pub fn linear_program(problem: &Problem, options: &Options) -> Result<String, Error> {
    let kind = problem.rules.kind;
    let mut run = Run::new(options, problem.rules.decimals);
    let Statement::Model(model, decoder) = kind.definition().state(problem, Purpose::Program, &run.watch)?
    else {
        return Err(Error::CheckFailed("a program was refuted before it was stated".into()));
    };
    let text = model.linear_program(&mut run, &|variable| decoder.name(variable))?;
    Ok(format!("\\ A `{kind}` problem from gridflow\n{text}"))
}

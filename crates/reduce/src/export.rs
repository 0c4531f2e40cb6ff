//! The model of a problem, for other programs.

use model::plain::Run;
use model::{Names, Variable};

use crate::kinds::{Decoder, Purpose, Statement};
use crate::stated::{Objective, Rows};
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
    let mut run = Run::new(&Options::default());
    let Statement::Model(model, decoder) =
        problem.rules.kind.definition().state(problem, Purpose::Solve, &run.watch)?
    else {
        return Err(Error::Inapplicable(
            "there is no network, because the fixed cells break the rules".into(),
        ));
    };
    let none = |why: &str| Err(Error::Inapplicable(format!("there is no network, because {why}")));
    let mut rows = model.rows(&run.watch)?;
    if rows.needs_search {
        return none(&decoder.why_no_flow(&[]));
    }
    if let Some(Objective::Bottleneck(_)) = rows.objectives.last() {
        return none("a bottleneck takes a series of flows");
    }
    let (optimum, offset, factor) =
        match rows.take_model(problem.rules.decimals, true)?.standard_network(&mut run) {
            Err(model::Error::NoNetwork { obstacle }) if obstacle.is_empty() => {
                return none("a rule cannot be kept, or the problem falls into parts of two sorts");
            }
            Err(model::Error::NoNetwork { obstacle }) => {
                return none(&decoder.why_no_flow(&rows.places_in_dual(&obstacle)));
            }
            network => network?,
        };
    let name = if matches!(optimum, Optimum::MaxFlow(_)) { "flow" } else { "cost" };
    Ok(Export { optimum, formula: formula(problem, offset, factor, name) })
}

fn formula(problem: &Problem, offset: i128, factor: i128, optimum: &str) -> String {
    let mut terms = String::new();
    for (amount, name) in [(offset, ""), (factor, optimum)] {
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
    let watch = options.watch();
    let Statement::Model(model, decoder) = kind.definition().state(problem, Purpose::Program, &watch)? else {
        return Err(Error::CheckFailed("a program was refuted before it was stated".into()));
    };
    let mut rows = model.rows(&watch)?;
    let mut text = format!("\\ A `{kind}` problem from gridflow\n");
    rows.take_model(problem.rules.decimals, true)?.lp_text(&mut text, &Named(&rows, &*decoder), options)?;
    Ok(text)
}

struct Named<'a>(&'a Rows, &'a dyn Decoder);

impl Names for Named<'_> {
    /// A tie that may be paid for either way has two variables, one after the other.
    fn variable(&self, variable: Variable) -> Option<String> {
        let place = self.0.place_of(variable.index())?;
        let is_second =
            variable.index().checked_sub(1).is_some_and(|before| self.0.place_of(before) == Some(place));
        Some(self.1.name(place)? + if is_second { "_back" } else { "" })
    }
}

//! Whether somebody's values keep the rules of a model, and if not, all that they break.

use gridflow_reduce::breaches;
use model::{Domain, Number, Options, Row, Status, Values, Variable};

use super::refusal;
use crate::breaches::{Breaches, illegal};
use crate::error::{Error, Result, refused};
use crate::program::Program;
use crate::program::claimed::Claimed;
use crate::program::placement::Placement;
use crate::watch::Watch;

/// So many conflicts are set aside in the search for values under which the breaches can be listed.
const MOST_CONFLICTS: usize = 200;

/// A legal answer, and what it reaches in each goal.
pub(super) struct Legal {
    /// Its helpers are 0, unless it is complete.
    pub(super) values: Values,
    pub(super) is_complete: bool,
    pub(super) goals: Vec<Number>,
}

impl Legal {
    pub(super) fn value(&self) -> Number {
        self.goals.last().copied().unwrap_or_default()
    }
}

/// Adds the values that are out of their bounds, or not whole. Returns whether there are any.
fn out_of_range(program: &Program, given: &[Option<Number>], list: &mut Breaches) -> bool {
    let amounts = program.placement.as_ref().map_or(0, |placement| placement.cells.len());
    let mut has_any = false;
    for (variable, value) in (0..).map(Variable::from_index).zip(given).skip(amounts) {
        let (Some(value), (lower, upper)) = (*value, program.model.bounds(variable)) else { continue };
        let fault = match (lower, upper) {
            (Some(lower), _) if value < lower => format!("the least is {lower}"),
            (_, Some(upper)) if value > upper => format!("the most is {upper}"),
            _ if value.decimals() > 0 && program.model.domain(variable) == Domain::Integer => {
                "it must be whole".into()
            }
            _ => continue,
        };
        has_any = true;
        list.add("the variables' ranges", || {
            format!("{} is {value}, but {fault}", program.variable_name(variable))
        });
    }
    has_any
}

/// The best values for the variables that are not given: helpers, and families that are not shown. If none are legal,
/// it gives the reason, and values that break only rules that conflict, if it can find those.
pub(super) fn completed(
    program: &Program,
    given: &[Option<Number>],
    options: &Options,
) -> Result<(Option<Values>, Option<String>)> {
    let (mut model, mut plain) = (program.model.clone(), Options::default());
    (plain.deadline, plain.monitor) = (options.deadline, options.monitor);
    for (variable, &value) in (0..).map(Variable::from_index).zip(given).filter(|entry| entry.1.is_some()) {
        model.set_bounds(variable, value, value)?;
    }
    // The quotas of a placement hold only its amounts, and are checked on the board.
    for row in 0..program.placement.as_ref().map_or(0, |placement| placement.row_count()) {
        model.set_limits(Row::from_index(row), None, None)?;
    }
    let mut why = None;
    for _ in 0..MOST_CONFLICTS {
        let solution = model.solve_with(&plain).map_err(|error| program.error(error))?;
        match solution.status {
            Status::Optimal | Status::Unbounded if solution.values.is_some() => {
                return Ok((solution.values, why));
            }
            Status::Infeasible => why = why.or_else(|| program.reason(&solution)),
            _ if why.is_none() => return Err(Error::stopped()),
            _ => {}
        }
        if solution.conflict.is_empty() {
            break;
        }
        model.clear_goals();
        solution.conflict.iter().try_for_each(|&row| model.set_limits(row, None, None))?;
    }
    Ok((None, why))
}

pub(super) fn legal(program: &Program, claimed: &Claimed, options: &Options) -> Result<Legal> {
    let (given, count) = (&claimed.values, program.model.variable_count());
    let mut list = Breaches::default();
    if let Some((placement, answer)) = program.placement.as_ref().zip(claimed.answer.as_ref()) {
        breaches(&placement.problem, answer, &mut |rule, words| list.add(placement.name_of(rule), words))
            .map_err(refusal)?;
    }
    let is_out_of_range = out_of_range(program, given, &mut list);
    let has_gaps = given.contains(&None);
    let (values, why) = match has_gaps {
        true if is_out_of_range => return Err(illegal(list)),
        true => completed(program, given, options)?,
        false => {
            let all = given.iter().flatten().copied().chain(std::iter::repeat(Number::ZERO)).take(count);
            (Some(Values::new(&all.collect::<Vec<_>>())?), None)
        }
    };
    let judge = |values| program.statement.judge(&program.model, values, &Watch::new(options));
    let judgement = match values.as_ref().map(judge).transpose() {
        Err(_) if !list.is_empty() => return Err(illegal(list)),
        judgement => judgement?.unwrap_or_default(),
    };
    let is_listed = !list.is_empty();
    for (member, detail) in
        judgement.breaches.iter().filter(|breach| !is_listed || breach.0.rule != Placement::CHECK)
    {
        let name = || member.words(program.labels());
        list.add(&member.rule, || match detail.as_str() {
            "" => format!("{} does not hold", name()),
            _ if program.is_literal() => detail.clone(),
            _ => format!("{}: {detail}", name()),
        });
    }
    match (values, why) {
        (None, Some(why)) if !list.is_empty() => {
            list.add("the other rules", || why);
            Err(illegal(list))
        }
        _ if !list.is_empty() => Err(illegal(list)),
        (Some(values), None) => {
            Ok(Legal { values, is_complete: has_gaps || given.len() == count, goals: judgement.goals })
        }
        (_, why) => {
            Err(refused(format!("the answer is illegal: with its values, {}", why.unwrap_or_default())))
        }
    }
}

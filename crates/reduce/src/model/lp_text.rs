//! Writes a formulation in the CPLEX LP format.

use std::fmt::Write;

use super::aim::Aim;
use super::formulation::{Formulation, NO_BOUND, Term};
use crate::{Error, Number};
use base::memory::collected;

pub(super) type Names<'a> = &'a dyn Fn(usize) -> Option<String>;

/// The variable `one` is fixed at 1, for constants and for sums that are empty. A variable that `names` does not
/// know is `y` and a number.
pub(super) fn write(
    mut formulation: Formulation,
    aim: Aim,
    decimals: u32,
    names: Names,
) -> Result<String, Error> {
    let mut objective = match aim {
        Aim::Bottleneck { sign } => bottleneck_objective(&mut formulation, sign)?,
        Aim::Linear { .. } | Aim::Even => formulation.gains(aim)?,
    };
    let factor = aim.meaning().factor;
    for (_, gain) in &mut objective {
        *gain *= factor;
    }
    let Formulation { program, observed, numbers, offset, .. } = &formulation;
    let name = |variable: usize| {
        let own = match numbers {
            Some(numbers) => numbers[variable],
            None => Some(variable).filter(|variable| variable < observed),
        };
        own.and_then(names).unwrap_or_else(|| format!("y{variable}"))
    };
    let names = collected((0..program.variables().len()).map(name))?;
    let write_sum =
        |out: &mut String, terms: &mut dyn Iterator<Item = (usize, i128)>, constant: i128, decimals| {
            let named = terms.map(|(variable, factor)| (names[variable].as_str(), factor));
            let mut written = 0;
            for (name, factor) in named.chain((constant != 0).then_some(("one", constant))) {
                let gap = if written % 6 == 5 { "\n " } else { "" };
                let sign = if factor < 0 { '-' } else { '+' };
                _ = write!(out, "{gap} {sign} {} {name}", Number::new(factor.abs(), decimals));
                written += 1;
            }
            if written == 0 {
                out.push_str(" 0 one");
            }
        };

    let mut out = String::from(if factor > 0 { "Maximize\n value:" } else { "Minimize\n value:" });
    write_sum(&mut out, &mut objective.into_iter(), *offset, decimals);
    out.push_str("\nSubject To\n unit: one = 1\n");
    let mut number = 0;
    for (terms, min, max) in program.rows() {
        let terms: Vec<_> = terms.collect();
        let relations = if min == max { [("=", min), ("", None)] } else { [(">=", min), ("<=", max)] };
        for (relation, bound) in relations {
            let Some(bound) = bound else { continue };
            _ = write!(out, " c{number}:");
            write_sum(&mut out, &mut terms.iter().copied(), 0, 0);
            _ = writeln!(out, " {relation} {bound}");
            number += 1;
        }
    }

    let mut bounds = String::new();
    let mut binaries = String::new();
    let mut integers = String::new();
    for ((lower, upper, _), name) in program.variables().zip(&names) {
        _ = match (lower, upper) {
            (0, 1) => writeln!(binaries, " {name}"),
            (_, NO_BOUND) => writeln!(bounds, " {name} >= {lower}").and(writeln!(integers, " {name}")),
            _ => writeln!(bounds, " {lower} <= {name} <= {upper}").and(writeln!(integers, " {name}")),
        };
    }
    for (heading, lines) in [("Bounds", bounds), ("Binary", binaries), ("General", integers)] {
        if !lines.is_empty() {
            _ = write!(out, "{heading}\n{lines}");
        }
    }
    Ok(out + "End\n")
}

/// A staircase: each distinct weight has a variable that is 1 if anything as bad is chosen, and loses the step up to
/// it. If nothing is chosen the value is the best weight.
fn bottleneck_objective(formulation: &mut Formulation, sign: i128) -> Result<Vec<(usize, i128)>, Error> {
    let uppers =
        formulation.program.variables().take(formulation.observed).map(|(_, upper, _)| i128::from(upper));
    let items = uppers.enumerate().map(|(item, upper)| (sign * formulation.weights.get(item), item, upper));
    let mut items = collected(items.filter(|&(_, _, upper)| upper > 0))?;
    items.sort_unstable();
    let mut objective = Vec::new();
    let mut below: Option<(usize, i128)> = None;
    for level in items.chunk_by(|a, b| a.0 == b.0) {
        let badness = level[0].0;
        let reached = formulation.add_variable(0, 1, Term::default())?;
        for &(_, item, upper) in level {
            formulation.program.add_row([(item, 1), (reached, -upper)], None, Some(0))?;
        }
        match below {
            None => formulation.offset = sign * badness,
            Some((lower_step, lower_badness)) => {
                formulation.program.add_row([(reached, 1), (lower_step, -1)], None, Some(0))?;
                objective.push((reached, lower_badness - badness));
            }
        }
        below = Some((reached, badness));
    }
    Ok(objective)
}

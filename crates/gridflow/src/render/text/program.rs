//! A model's result for people to read.

use std::fmt::Write as _;

use model::{Number, Variable};

use super::{families, prose};
use crate::error::printable;
use crate::program::{Shared, Solved};
use crate::render::counted;

/// "6 variables and 5 rows".
pub(super) fn size(solved: &Solved) -> String {
    let model = &solved.program.model;
    format!(
        "{} and {}",
        counted(model.variable_count() as u64, "variable"),
        counted(model.row_count() as u64, "row")
    )
}

pub(super) fn chosen(count: u64) -> String {
    format!("{} not 0", counted(count, "variable"))
}

/// What is reached in each goal, if there are several.
pub(in crate::render) fn goals(solved: &Solved) -> Option<String> {
    let word =
        |goal: usize| solved.program.placement.as_ref().and_then(|placement| placement.goals[goal].word());
    let words = |(goal, value): (usize, Option<Number>)| {
        let value = value.map_or("none".into(), |value| value.to_string());
        word(goal).map_or_else(|| value.clone(), |word| format!("{word} {value}"))
    };
    let each: Vec<String> = solved.reached().into_iter().enumerate().map(words).collect();
    (each.len() > 1).then(|| format!("goals: {}", each.join(", then ")))
}

/// What stands above the conclusion.
pub(super) fn answer(text: &mut String, solved: &Solved, colour: bool) {
    if solved.values().is_some() && (solved.placed.is_none() || !solved.tables().is_empty()) {
        families::write(text, &solved.program, &solved.tables(), colour);
    }
    if let Some(goals) = goals(solved) {
        _ = writeln!(text, "{goals}");
    }
}

/// What stands below it.
pub(super) fn remarks(text: &mut String, solved: &Solved) {
    if let Some(why) = &solved.why_searched {
        _ = writeln!(text, "This is no flow problem: {}.", printable(why));
    } else if let Some(reduction) = solved.reduction() {
        _ = writeln!(text, "Solved as {reduction}.");
    }
}

/// What `--explain` adds. The optima of a placement are shown on its board.
pub(super) fn explanation(text: &mut String, solved: &Solved) {
    if let Some(shared) = solved.shared().filter(|_| solved.placed.is_none()) {
        optima(text, solved, &shared);
    }
    if let Some(what_if) = &solved.what_if {
        what_if.write(text, solved.goals.len() > 1);
    }
}

fn optima(text: &mut String, solved: &Solved, shared: &Shared) {
    let (program, Some(values)) = (&solved.program, solved.values()) else { return };
    if solved.is_unique() == Some(true) {
        return text.push_str("\nThe optimum is unique.\n");
    }
    let (always, never, varying) =
        (counted(shared.always.len() as u64, "variable"), shared.never.len(), shared.varying.len());
    _ = writeln!(
        text,
        "\nThere are several optima. Alike in all, and not 0: {always}. Always 0: {never}. Varying: {varying}."
    );
    let valued =
        |&variable: &Variable| format!("{} = {}", program.variable_name(variable), values.get(variable));
    prose::sample(text, "always:", shared.always.iter().map(valued));
    prose::sample(text, "varying:", shared.varying.iter().map(|&variable| program.variable_name(variable)));
    if let Some(other) = solved.others().first() {
        let changed: Vec<_> =
            shared.varying.iter().filter(|&&variable| other.get(variable) != values.get(variable)).collect();
        let change = |&&variable: &&Variable| {
            format!("{} {} → {}", program.variable_name(variable), values.get(variable), other.get(variable))
        };
        prose::sample(text, "Another optimum:", changed.iter().map(change));
    }
}

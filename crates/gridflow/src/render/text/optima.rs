//! What all optima have in common, and a second one.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Write as _;

use gridflow_reduce::grid_model::{Cell, Role};
use gridflow_reduce::{Answer, Explanation, Problem, Solution};

use super::listing::{FEW, has_labels, parts};
use super::prose;
use super::sketch::{Sketch, is_drawn};
use crate::error::printable;
use crate::render::{Mark, counted, noun};

pub(super) fn write(text: &mut String, problem: &Problem, solution: &Solution, colour: bool) {
    let (Some(explanation), Some(answer)) = (&solution.explanation, &solution.answer) else { return };
    let verdict = if explanation.unique { "The optimum is unique" } else { "There are several optima" };
    let (always, never) = match &explanation.parts {
        Some([always, never]) => (counted(always.count() as u64, noun(always)), never.count()),
        None => (counted(explanation.always.len() as u64, "open cell"), explanation.never.len()),
    };
    _ = writeln!(text, "\n{verdict}. In every one: {always}. In none: {never}.");

    let is_listed =
        has_labels(problem) && (Mark::of(problem.rules().kind) == Mark::Piece || !is_drawn(problem));
    match &explanation.parts {
        // The answer above is all that there is to show.
        Some(_) if explanation.unique => {}
        Some([always, _]) if always.count() > 0 && !is_listed && is_drawn(problem) => {
            _ = write!(
                text,
                "\nIn every optimum:\n\n{}",
                Sketch::of_answer(problem, Some(always)).render(colour)
            );
        }
        Some([always, _]) => prose::sample(text, "always:", parts(problem, always).into_iter()),
        None if is_listed => list_cells(text, problem, explanation),
        None if is_drawn(problem) => draw_cells(text, problem, explanation, colour),
        None => {}
    }

    let Some(other) = solution.others.first() else { return };
    if !is_listed && is_drawn(problem) {
        _ = write!(text, "\nAnother optimum:\n\n{}", Sketch::of_answer(problem, Some(other)).render(colour));
    } else {
        differences(text, problem, answer, other);
    }
}

fn list_cells(text: &mut String, problem: &Problem, explanation: &Explanation) {
    let Explanation { always, never, unique, .. } = explanation;
    if always.len() + never.len() <= FEW {
        for (heading, cells) in [("always", always), ("never", never)] {
            for &cell in cells {
                _ = writeln!(text, "{heading}: {}", printable(&problem.place_of(cell)));
            }
        }
        return;
    }
    if *unique {
        return;
    }
    let board = problem.board();
    let is_settled = |cell: &Cell| always.binary_search(cell).is_ok() || never.binary_search(cell).is_ok();
    let open = board.cells().filter(|&cell| board.role(cell) == Role::Open);
    let varying: Vec<Cell> = open.filter(|cell| !is_settled(cell)).collect();
    prose::sample(text, "always:", always.iter().map(|&cell| problem.place_of(cell)));
    prose::sample(text, "sometimes:", varying.iter().map(|&cell| problem.place_of(cell)));
    let rows: BTreeSet<u32> = varying.iter().map(|cell| cell.row).collect();
    _ = writeln!(text, "The optima differ in {} of {}.", rows.len(), counted(board.rows().into(), "row"));
}

fn draw_cells(text: &mut String, problem: &Problem, explanation: &Explanation, colour: bool) {
    let board = problem.board();
    let mut sketch = Sketch::blank(board);
    let open: Vec<Cell> = board.cells().filter(|&cell| board.role(cell) == Role::Open).collect();
    for (cells, character, shade) in
        [(&open, '?', 1), (&explanation.always, '!', 0), (&explanation.never, '-', 2)]
    {
        for &cell in cells {
            sketch.mark(cell, character, shade);
        }
    }
    _ = writeln!(text, "\n{}\n! always   ? sometimes   - never", sketch.render(colour));
}

fn differences(text: &mut String, problem: &Problem, answer: &Answer, other: &Answer) {
    let (first, second) = (parts(problem, answer), parts(problem, other));
    let without = |names: &[String], others: &[String]| {
        let others: HashSet<&String> = others.iter().collect();
        names.iter().filter(|name| !others.contains(name)).cloned().collect::<Vec<_>>()
    };
    text.push_str("\nAnother optimum:\n");
    prose::sample(text, "without:", without(&first, &second).into_iter());
    prose::sample(text, "with:", without(&second, &first).into_iter());
}

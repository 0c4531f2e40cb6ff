//! Every way in which a placement breaks its rules. The check stops at the first; this is for whoever must mend them.

use base::memory::{filled, push};
use grid_model::{Cell, Role};

use super::check_quotas::loads;
use crate::kinds::runs::Runs;
use crate::words::listed;
use crate::{Answer, Kind, Problem, Refusal, Segment};

/// One of the rules of `place`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule {
    /// What each cell may hold and must hold.
    Cells,
    /// No two chosen cells are a move apart.
    Moves,
    /// The quotas of the family at this position in [`Rules::lines`](crate::Rules::lines).
    Lines(usize),
}

/// Takes a breach: its rule, and a way to put it into words.
type Report<'a> = &'a mut dyn FnMut(Rule, &dyn Fn() -> String);

/// Reports every breach of a `place` problem's rules, rule by rule. For other kinds and other forms of answer it
/// reports none, so only [`score`](crate::score) says that an answer is legal.
///
/// # Errors
///
/// Too little memory.
pub fn breaches(problem: &Problem, answer: &Answer, report: Report) -> Result<(), Refusal> {
    let board = &problem.board;
    let (cells, amounts) = match (problem.rules.kind, answer) {
        (Kind::Place, Answer::Cells(cells)) => (&cells[..], &[][..]),
        (Kind::Place, Answer::Amounts(amounts)) => (&[][..], &amounts[..]),
        _ => return Ok(()),
    };
    let mut held = filled(board.len(), 0u64)?;
    for (cell, amount) in cells.iter().map(|&cell| (cell, 1)).chain(amounts.iter().copied()) {
        if !board.contains(cell) {
            report(Rule::Cells, &|| format!("{} is not on the board", problem.place_of(cell)));
        } else if board.find(cell).is_none() {
            report(Rule::Cells, &|| format!("{} is not an open cell", problem.place_of(cell)));
        } else if std::mem::replace(&mut held[board.index(cell)], amount) > 0 {
            report(Rule::Cells, &|| format!("{} is chosen twice", problem.place_of(cell)));
        }
    }
    let mut chosen = Vec::new();
    for (cell, &amount) in board.cells().zip(&held) {
        check_cell(problem, cell, amount, report);
        if amount > 0 {
            push(&mut chosen, cell)?;
        }
    }
    for &cell in &chosen {
        // On a small torus two moves can lead to the same cell.
        let mut rivals: Vec<Cell> =
            problem.rules.moves.iter().filter_map(|&step| board.step(cell, step)).collect();
        rivals.retain(|&other| other > cell && held[board.index(other)] > 0);
        rivals.sort_unstable();
        rivals.dedup();
        for other in rivals {
            let words =
                || format!("{} and {} are a move apart", problem.place_of(cell), problem.place_of(other));
            report(Rule::Moves, &words);
        }
    }
    (0..problem.rules.lines.len())
        .try_for_each(|family| check_family(problem, family, &chosen, &held, report))
}

fn check_cell(problem: &Problem, cell: Cell, amount: u64, report: Report) {
    let (place, demand) = (|| problem.place_of(cell), problem.demand(cell));
    match (problem.board.role(cell), problem.capacity(cell)) {
        (Role::Fixed, _) if amount == 0 => {
            report(Rule::Cells, &|| format!("the fixed cell at {} is not chosen", place()));
        }
        (Role::Open | Role::Fixed, Some(capacity)) if amount > capacity => {
            report(Rule::Cells, &|| format!("{} holds {amount}, but may hold {capacity}", place()));
        }
        (Role::Open | Role::Fixed, _) if amount < demand => {
            report(Rule::Cells, &|| format!("{} holds {amount}, but needs {demand}", place()));
        }
        (Role::Open | Role::Fixed, _) => {}
        _ if amount > 0 => report(Rule::Cells, &|| format!("{} is not an open cell", place())),
        _ => {}
    }
}

fn check_family(
    problem: &Problem,
    family: usize,
    chosen: &[Cell],
    held: &[u64],
    report: Report,
) -> Result<(), Refusal> {
    let (board, lines) = (&problem.board, &problem.rules.lines[family]);
    let runs = Runs::new(board, &lines.family)?;
    let loads = loads(problem, lines, &runs, chosen, |cell| held[board.index(cell)].into())?;
    // If any window holds too much, so does the one from its first piece on.
    let keys: Box<dyn Iterator<Item = usize>> = match lines.window {
        Some(_) => {
            Box::new(chosen.iter().map(|&cell| board.index(cell)).filter(|&index| runs.at(index).is_some()))
        }
        None => Box::new(runs.keys()),
    };
    let is_line_of_sight = lines.window.is_none() && lines.names.is_empty() && lines.family.step().is_some();
    for key in keys {
        let segment = Segment { family: family as u32, start: board.cell(key) };
        let (load, (min, max)) = (loads.get(key), problem.quota_of(segment));
        let words = |limit: String| format!("{} holds {load}, but {limit}", problem.name_of(segment));
        if load < min.into() {
            report(Rule::Lines(family), &|| words(format!("needs {min}")));
        }
        let Some(max) = max.filter(|&max| load > max.into()) else { continue };
        report(Rule::Lines(family), &|| {
            let rivals =
                chosen.iter().filter(|&&cell| is_line_of_sight && runs.at(board.index(cell)) == Some(key));
            match &rivals.collect::<Vec<_>>()[..] {
                rivals @ [_, _, ..] if max == 1 => {
                    format!("{} see each other", listed(rivals.iter().map(|&&cell| problem.place_of(cell))))
                }
                _ => words(format!("may hold {max}")),
            }
        });
    }
    Ok(())
}

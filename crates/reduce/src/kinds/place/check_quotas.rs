//! The check of `place`: the chosen cells, their segments' quotas, and covers.

use std::borrow::Cow;

use base::parallel_map;
use grid_model::{Board, Cell, Numbers, Role};

use crate::kinds::checking::{
    add_at, add_times, first_open_without, index_of, known_families, legal, proved, wrong_answer,
};
use crate::kinds::runs::Runs;
use crate::{Answer, Goal, Lines, Problem, Refusal, Segment};
use base::memory::{collected, filled};

/// An answer whose amounts are within their cells' bounds.
pub(super) struct Held<'a> {
    /// By index.
    pub(super) amounts: Numbers,
    pub(super) cells: Cow<'a, [Cell]>,
    pub(super) count: i128,
    pub(super) weight: i128,
}

impl<'a> Held<'a> {
    pub(super) fn new(problem: &Problem, answer: &'a Answer) -> Result<Self, Refusal> {
        let board = &problem.board;
        let (cells, amounts) = match answer {
            Answer::Cells(cells) => (Cow::from(cells), &[][..]),
            Answer::Amounts(amounts) => {
                (collected(amounts.iter().map(|&(cell, _)| cell))?.into(), &amounts[..])
            }
            _ => return Err(wrong_answer(problem)),
        };
        let mut held =
            Held { amounts: Numbers::zeros(board.len())?, cells: Cow::default(), count: 0, weight: 0 };
        for &(cell, amount) in amounts {
            held.add(problem, cell, amount)?;
        }
        for &cell in &cells[amounts.len()..] {
            held.add(problem, cell, 1)?;
        }
        held.cells = cells;
        for cell in problem.cells_with(Role::Fixed) {
            legal!(
                held.amounts.get(board.index(cell)) > 0,
                "the fixed cell at {} is not chosen",
                problem.place_of(cell)
            );
        }
        if !problem.rules.demand.is_empty() {
            for (cell, amount) in board.cells().zip(held.amounts.iter()) {
                let demand = problem.demand(cell);
                legal!(
                    amount >= demand.into(),
                    "{} holds {amount}, but needs {demand}",
                    problem.place_of(cell)
                );
            }
        }
        Ok(held)
    }

    #[inline(always)]
    fn add(&mut self, problem: &Problem, cell: Cell, amount: u64) -> Result<(), Refusal> {
        let index = index_of(problem, cell)?;
        let place = || problem.place_of(cell);
        legal!(
            matches!(problem.board.role(cell), Role::Open | Role::Fixed),
            "{} is not an open cell",
            place()
        );
        legal!(self.amounts.get(index) == 0, "{} is chosen twice", place());
        legal!(amount > 0, "{} is listed, but holds nothing", place());
        if (amount > 1 || !problem.rules.capacity.is_empty())
            && let Some(capacity) = problem.capacity(cell)
        {
            legal!(amount <= capacity, "{} holds {amount}, but may hold {capacity}", place());
        }
        self.amounts.set(index, amount.into())?;
        self.count += i128::from(amount);
        add_times(&mut self.weight, problem.board.weight(cell), amount.into())
    }
}

/// The numbers of a window go by the index of its first cell, so there the keys must be indices too.
pub(super) fn runs_of(board: &Board, lines: &Lines) -> Result<Runs, Refusal> {
    Ok(if lines.window.is_some() {
        Runs::new(board, &lines.family)
    } else {
        Runs::dense(board, &lines.family)
    }?)
}

/// What each segment holds, by key. For windows, what the one that begins at each index holds, as far as the segment
/// goes. `cells` are those that hold anything.
pub(super) fn loads(
    problem: &Problem,
    lines: &Lines,
    runs: &Runs,
    cells: &[Cell],
    amount: impl Fn(Cell) -> i128,
) -> Result<Numbers, Refusal> {
    let board = &problem.board;
    let mut loads = Numbers::zeros(runs.key_bound())?;
    let Some((length, step)) = lines.window.zip(lines.family.step()).filter(|_| !cells.is_empty()) else {
        for &cell in cells {
            if let Some(key) = runs.at(board.index(cell)) {
                add_at(&mut loads, key, amount(cell))?;
            }
        }
        return Ok(loads);
    };
    for key in runs.keys() {
        let first = runs.onward(board, board.cell(key), step.reversed()).last().unwrap_or(board.cell(key));
        let line = collected(runs.onward(board, first, step))?;
        let is_ring = board.step(line[line.len() - 1], step) == Some(first);
        let length = line.len().min(length as usize);
        let mut load: i128 = line[..length].iter().map(|&cell| amount(cell)).sum();
        for (position, &cell) in line.iter().enumerate() {
            loads.set(board.index(cell), load)?;
            let entering =
                line.get(if is_ring { (position + length) % line.len() } else { position + length });
            load += entering.map_or(0, |&cell| amount(cell)) - amount(cell);
        }
    }
    Ok(loads)
}

/// Checks that every segment holds its quota, and that `cover`, if given, has room for no more. Returns the sum of the
/// squared loads that are to be even.
pub(super) fn quotas_and_cover(
    problem: &Problem,
    held: &Held,
    cover: Option<&[Segment]>,
    threads: usize,
) -> Result<i128, Refusal> {
    let board = &problem.board;
    let families = Vec::from_iter(0..problem.rules.lines.len() as u32);
    let shares = families.chunks(families.len().div_ceil(threads.max(1)).max(1)).collect();
    let mut tallies =
        parallel_map(shares, threads, |_, own| Tally::new(problem, held, cover, own)).into_iter();
    let Tally { mut squares, mut room, mut covered } =
        tallies.next().unwrap_or_else(|| Tally::new(problem, held, cover, &[]))?;
    for tally in tallies {
        let tally = tally?;
        add_times(&mut squares, tally.squares, 1)?;
        room += tally.room;
        for (all, own) in covered.iter_mut().zip(tally.covered) {
            *all |= own;
        }
    }

    let Some(cover) = cover else { return Ok(squares) };
    known_families(problem, cover.iter().copied())?;
    proved!(counts_cells(problem), "a cover bounds the number of cells, which is not the goal here");
    if let Some(cell) = first_open_without(board, &covered) {
        return Err(Refusal::Unproved(format!("the certificate does not cover {}", problem.place_of(cell))));
    }
    let placed = held.count - board.count(Role::Fixed) as i128;
    proved!(
        placed == room,
        "the answer has {}, but the certificate leaves room for {room}",
        crate::words::counted(placed, "cell")
    );
    Ok(squares)
}

/// Whether the goals come to the most cells.
pub(super) fn counts_cells(problem: &Problem) -> bool {
    match problem.goals[..] {
        [Goal::Most] => true,
        [Goal::Most, Goal::Lightest] => problem.uniform_weight().is_some(),
        [Goal::Heaviest] => problem.uniform_weight().is_some_and(|weight| weight > 0),
        [Goal::Lightest] => problem.uniform_weight().is_some_and(|weight| weight < 0),
        _ => false,
    }
}

/// What some families add to the squared loads, and what their segments in a cover hold.
struct Tally {
    squares: i128,
    room: i128,
    covered: Vec<bool>,
}

impl Tally {
    fn new(
        problem: &Problem,
        held: &Held,
        cover: Option<&[Segment]>,
        families: &[u32],
    ) -> Result<Tally, Refusal> {
        let board = &problem.board;
        let mut tally =
            Tally { squares: 0, room: 0, covered: filled(cover.map_or(0, |_| board.len()), false)? };
        for &family in families {
            let lines = &problem.rules.lines[family as usize];
            let runs = runs_of(board, lines)?;
            let loads =
                loads(problem, lines, &runs, &held.cells, |cell| held.amounts.get(board.index(cell)))?;
            within_quotas(problem, family, &runs, held, &loads)?;
            if lines.even && problem.goals.contains(&Goal::Even) {
                for (_, load) in loads.nonzero() {
                    add_times(&mut tally.squares, load, load)?;
                }
            }
            if let Some(cover) = cover {
                tally.room += mark_covered(problem, family, &runs, cover, &mut tally.covered)?;
            }
        }
        Ok(tally)
    }
}

fn within_quotas(
    problem: &Problem,
    family: u32,
    runs: &Runs,
    held: &Held,
    loads: &Numbers,
) -> Result<(), Refusal> {
    let board = &problem.board;
    let lines = &problem.rules.lines[family as usize];
    let name = |key: usize| problem.name_of(Segment { family, start: board.cell(runs.first(key)) });
    let max_of = lines.picker(&lines.max, board);
    let least_max = lines.max.iter().flatten().min().map(|&max| i128::from(max));
    let may_exceed = least_max.is_some_and(|max| loads.greatest() > Some(max));
    for &cell in if may_exceed { &held.cells[..] } else { &[] } {
        // If any window holds too much, so does the one from its first piece on.
        let index = board.index(cell);
        let Some(key) = runs.at(index).map(|key| lines.window.map_or(key, |_| index)) else { continue };
        let load = loads.get(key);
        let Some(max) = max_of(runs.first(key)).filter(|&max| load > max.into()) else { continue };
        let is_line_of_sight =
            lines.window.is_none() && lines.names.is_empty() && lines.family.group_numbers().is_none();
        let rival =
            held.cells.iter().find(|&&other| other != cell && runs.at(board.index(other)) == Some(key));
        return Err(Refusal::Illegal(match rival.filter(|_| max == 1 && is_line_of_sight) {
            Some(&rival) => {
                format!("{} and {} see each other", problem.place_of(cell), problem.place_of(rival))
            }
            None => format!("{} holds more than {max}", name(key)),
        }));
    }
    if lines.min != [0] {
        let min_of = lines.picker(&lines.min, board);
        for key in runs.keys() {
            let (load, min) = (loads.get(key), min_of(runs.first(key)));
            legal!(load >= min.into(), "{} holds {load}, but needs {min}", name(key));
        }
    }
    Ok(())
}

/// Marks the cells of one family's segments in a cover, and returns the room that they have for open cells.
fn mark_covered(
    problem: &Problem,
    family: u32,
    runs: &Runs,
    cover: &[Segment],
    covered: &mut [bool],
) -> Result<i128, Refusal> {
    let board = &problem.board;
    let lines = &problem.rules.lines[family as usize];
    let max_of = lines.picker(&lines.max, board);
    // The spare last entry is for the cells on no segment.
    let spare = runs.key_bound();
    let mut is_listed = filled(spare + 1, false)?;
    let mut room = 0;
    for &segment in cover.iter().filter(|segment| segment.family == family) {
        let key = runs.key_of(problem, segment)?;
        let max = max_of(runs.first(key)).filter(|_| lines.window.is_none() && !is_listed[key]);
        proved!(max.is_some(), "{} has no limit as a whole, or is listed twice", problem.name_of(segment));
        is_listed[key] = true;
        room += i128::from(max.unwrap_or(0));
    }
    let is_listed = &is_listed[..=spare];
    runs.zip(0, covered, |covered, key| *covered |= is_listed[spare.min(key as usize)]);
    let fixed = problem.cells_with(Role::Fixed).filter_map(|cell| runs.at(board.index(cell)));
    Ok(room - fixed.filter(|&key| is_listed[key]).count() as i128)
}

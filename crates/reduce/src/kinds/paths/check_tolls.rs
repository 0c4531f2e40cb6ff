//! Tolls prove the most walks, and the lightest of those.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use grid_model::{Cell, Numbers, Role};
use hashbrown::HashMap;

use super::limits;
use crate::kinds::checking::{across, add_at, add_times, index_of, is_move, proved, wrong_certificate};
use crate::{Gate, Goal, Problem, Refusal};
use base::memory::filled;

/// The tolls on cells are by index.
struct Tolls {
    cells: Numbers,
    starts: HashMap<Cell, i128>,
    ends: HashMap<Cell, i128>,
    sides: HashMap<[Cell; 2], i128>,
}

/// `count` and `weight` are those of the answer.
pub(super) fn check(
    problem: &Problem,
    count: i128,
    weight: i128,
    bonus: i128,
    listed: &[(Gate, i128)],
) -> Result<(), Refusal> {
    let board = &problem.board;
    let has_demand = problem.rules.demand.iter().any(|&demand| demand > 0);
    let is_plain = !has_demand && !problem.rules.ends_anywhere;
    proved!(
        is_plain && matches!(problem.goals[..], [Goal::Most] | [Goal::Most, Goal::Lightest]),
        "tolls prove no such goal"
    );
    let weighs = problem.goals.len() > 1;
    let entry_cost = |cell: Cell| if weighs { board.weight(cell) } else { 0 };
    // If one more walk were possible, rerouting for it would add each cell's weight at most once.
    let all_cells = board.cells().filter(|&cell| weighs && board.role(cell) != Role::Wall).map(entry_cost);
    proved!(
        bonus > all_cells.sum(),
        "the certificate's bonus does not put the number of walks before their weight"
    );

    let (tolls, at_full_use) = collect(problem, listed)?;
    let mut worth = -weight;
    add_times(&mut worth, bonus, count)?;
    proved!(worth == at_full_use, "the certificate leaves room for a better answer");
    every_walk_pays(problem, &tolls, bonus, entry_cost)
}

/// Also returns what the gates take in at full use. That bounds any answer's worth, if no walk is worth more than its
/// tolls.
fn collect(problem: &Problem, listed: &[(Gate, i128)]) -> Result<(Tolls, i128), Refusal> {
    let board = &problem.board;
    let mut tolls = Tolls {
        cells: Numbers::zeros(board.len())?,
        starts: HashMap::new(),
        ends: HashMap::new(),
        sides: HashMap::new(),
    };
    let mut at_full_use = 0;
    for &(gate, toll) in listed {
        let (Gate::Start(cell) | Gate::Cell(cell) | Gate::End(cell) | Gate::Side(cell, _)) = gate;
        let index = index_of(problem, cell)?;
        let uses = match gate {
            Gate::Cell(_) => add_at(&mut tolls.cells, index, toll)
                .map(|_| limits::visits(problem, cell).map(i128::from))?,
            Gate::Start(_) if board.role(cell) == Role::Source => {
                add_times(tolls.starts.entry(cell).or_default(), toll, 1)?;
                limits::starts(problem, cell).map(i128::from)
            }
            Gate::End(_) if limits::may_end(problem, cell) => {
                add_times(tolls.ends.entry(cell).or_default(), toll, 1)?;
                limits::ends(problem, cell)
            }
            Gate::Side(_, next) if is_move(problem, cell, Some(next)) => {
                add_times(tolls.sides.entry([cell, next]).or_default(), toll, 1)?;
                across(problem, cell, Some(next))
            }
            Gate::Start(_) | Gate::End(_) | Gate::Side(..) => return Err(wrong_certificate()),
        };
        proved!(toll >= 0 && uses.is_some(), "{} cannot have that toll", problem.place_of(cell));
        add_times(&mut at_full_use, toll, uses.unwrap_or(0))?;
    }
    Ok((tolls, at_full_use))
}

/// Where a walk has got to: in front of a cell, with the side's toll paid, or on it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Before(Cell),
    On(Cell),
}

/// Dijkstra's search for a walk that pays less than the bonus.
fn every_walk_pays(
    problem: &Problem,
    tolls: &Tolls,
    bonus: i128,
    entry_cost: impl Fn(Cell) -> i128,
) -> Result<(), Refusal> {
    let board = &problem.board;
    let toll_on = |cell: Cell| tolls.cells.get(board.index(cell));
    let mut waiting = Waiting::default();
    for cell in problem.cells_with(Role::Source) {
        waiting.add(tolls.starts.get(&cell).unwrap_or(&0).saturating_add(toll_on(cell)), Place::On(cell))?;
    }
    // Entering a cell costs the same from every side, so the first way to its front is the cheapest way onto it.
    let mut is_entered = filled(board.len(), false)?;
    let mut enter = |waiting: &mut Waiting, paid: i128, cell: Cell| {
        if std::mem::replace(&mut is_entered[board.index(cell)], true) {
            return Ok(());
        }
        waiting.add(paid.saturating_add(toll_on(cell)).saturating_add(entry_cost(cell)), Place::On(cell))
    };
    while let Some((paid, place)) = waiting.next().filter(|&(paid, _)| paid < bonus) {
        let cell = match place {
            Place::On(cell) => cell,
            Place::Before(cell) => {
                enter(&mut waiting, paid, cell)?;
                continue;
            }
        };
        let arrives = limits::may_end(problem, cell) && *tolls.ends.get(&cell).unwrap_or(&0) < bonus - paid;
        proved!(!arrives, "the certificate misses a walk that ends at {}", problem.place_of(cell));
        for next in problem.moves_at(cell).iter().filter_map(|&step| board.step(cell, step)) {
            match tolls.sides.get(&[cell, next]) {
                _ if board.role(next) == Role::Wall || next == cell => {}
                Some(&toll) => waiting.add(paid.saturating_add(toll), Place::Before(next))?,
                None => enter(&mut waiting, paid, next)?,
            }
        }
    }
    Ok(())
}

/// Places by what has been paid. Those that come in rising order, as most do, need no heap.
#[derive(Default)]
struct Waiting {
    in_order: std::collections::VecDeque<(i128, Place)>,
    others: BinaryHeap<Reverse<(i128, Place)>>,
}

impl Waiting {
    #[inline]
    fn add(&mut self, paid: i128, place: Place) -> Result<(), Refusal> {
        if self.in_order.front().is_some_and(|&(first, _)| paid <= first) {
            self.in_order.try_reserve(1)?;
            self.in_order.push_front((paid, place));
        } else if self.in_order.back().is_none_or(|&(last, _)| last <= paid) {
            self.in_order.try_reserve(1)?;
            self.in_order.push_back((paid, place));
        } else {
            self.others.try_reserve(1)?;
            self.others.push(Reverse((paid, place)));
        }
        Ok(())
    }

    #[inline]
    fn next(&mut self) -> Option<(i128, Place)> {
        match (self.in_order.front(), self.others.peek()) {
            (Some(&(first, _)), Some(&Reverse((other, _)))) if first <= other => self.in_order.pop_front(),
            (_, Some(_)) => self.others.pop().map(|Reverse(next)| next),
            (_, None) => self.in_order.pop_front(),
        }
    }
}

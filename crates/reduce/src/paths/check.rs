//! The check of `paths`.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use grid_model::{Cell, Role};

use crate::checking::{add_times, index_of, is_move, legal, proved, wrong_answer, wrong_certificate};
use crate::memory::{filled, push};
use crate::{Answer, Certificate, Gate, Goal, Problem, Refusal};

pub(super) fn check(
    problem: &Problem,
    answer: &Answer,
    certificate: Option<&Certificate>,
) -> Result<i128, Refusal> {
    let (board, Answer::Paths(walks)) = (&problem.board, answer) else { return Err(wrong_answer(problem)) };
    // A cell is a source or a sink but never both, so one count serves for starts and for ends.
    let (mut visits, mut ends, mut weight) = (filled(board.len(), 0u64)?, filled(board.len(), 0u64)?, 0);
    let take = |uses: &mut [u64], cell: Cell, most: Option<u64>, what: &str| {
        uses[board.index(cell)] += 1;
        legal!(
            most.is_none_or(|most| uses[board.index(cell)] <= most),
            "too many walks {what} {}",
            problem.place_of(cell)
        );
        Ok(())
    };
    for walk in walks {
        let (first, last) = ends_of(problem, walk)?;
        take(&mut ends, first, board.tile(first).walks, "start at")?;
        if !can_leave(problem, last) {
            take(&mut ends, last, board.tile(last).walks, "end at")?;
        }
        walk.iter().try_for_each(|&cell| take(&mut visits, cell, board.tile(cell).capacity, "use"))?;
        walk[1..].iter().try_for_each(|&cell| add_times(&mut weight, entry_cost(problem, cell), 1))?;
    }

    let value = if problem.rules.goal == Goal::Fill { weight } else { walks.len() as i128 };
    let Some(certificate) = certificate else { return Ok(value) };
    let Certificate::Tolls { bonus, tolls } = certificate else { return Err(wrong_certificate()) };
    // If one more walk were possible, rerouting for it would add each cell's weight at most once.
    let all_cells =
        board.cells().filter(|&cell| board.role(cell) != Role::Wall).map(|cell| entry_cost(problem, cell));
    proved!(
        *bonus > all_cells.sum(),
        "the certificate's bonus does not put the number of walks before their weight"
    );
    let mut worth = -weight;
    add_times(&mut worth, *bonus, walks.len() as i128)?;
    proved!(worth == toll_bound(problem, *bonus, tolls)?, "the certificate leaves room for a better answer");
    Ok(value)
}

fn entry_cost(problem: &Problem, cell: Cell) -> i128 {
    if problem.rules.goal == Goal::Fill { problem.board.weight(cell) } else { 0 }
}

fn can_leave(problem: &Problem, cell: Cell) -> bool {
    problem.rules.border_is_sink && is_move(problem, cell, None)
}

/// The first and last cell of a walk that leads from a source to a sink.
fn ends_of(problem: &Problem, walk: &[Cell]) -> Result<(Cell, Cell), Refusal> {
    let board = &problem.board;
    let (Some(&first), Some(&last)) = (walk.first(), walk.last()) else {
        return Err(Refusal::Illegal("a walk is empty".into()));
    };
    for &cell in walk {
        index_of(problem, cell)?;
        legal!(
            board.role(cell) != Role::Wall,
            "a walk passes through the wall at {}",
            problem.place_of(cell)
        );
    }
    for step in walk.windows(2) {
        legal!(
            is_move(problem, step[0], Some(step[1])),
            "no move leads from {} to {}",
            problem.place_of(step[0]),
            problem.place_of(step[1])
        );
    }
    legal!(
        board.role(first) == Role::Source,
        "a walk starts at {}, which is no source",
        problem.place_of(first)
    );
    legal!(
        board.role(last) == Role::Sink || can_leave(problem, last),
        "a walk ends at {}, which is no sink",
        problem.place_of(last)
    );
    Ok((first, last))
}

/// What the gates take in at full use. It bounds any answer's worth, since no walk is worth more than its tolls.
fn toll_bound(problem: &Problem, bonus: i128, tolls: &[(Gate, i128)]) -> Result<i128, Refusal> {
    let board = &problem.board;
    let (mut on_cell, mut on_end, mut bound) = (filled(board.len(), 0)?, HashMap::new(), 0);
    for &(gate, toll) in tolls {
        let (Gate::Start(cell) | Gate::Cell(cell) | Gate::End(cell)) = gate;
        let index = index_of(problem, cell)?;
        let (uses, total) = match (gate, board.role(cell)) {
            (Gate::Cell(_), _) => (board.tile(cell).capacity, &mut on_cell[index]),
            (Gate::Start(_), Role::Source) | (Gate::End(_), Role::Sink) => {
                (board.tile(cell).walks, on_end.entry(cell).or_default())
            }
            _ => return Err(wrong_certificate()),
        };
        proved!(toll >= 0 && uses.is_some(), "{} cannot have that toll", problem.place_of(cell));
        add_times(total, toll, 1)?;
        add_times(&mut bound, toll, uses.unwrap_or(0).into())?;
    }

    // Dijkstra's search for a walk that pays less than the bonus. Free steps skip the heap.
    let end_toll = |cell| on_end.get(&cell).copied().unwrap_or(0i128);
    let starts = problem
        .cells_with(Role::Source)
        .map(|cell| Reverse((end_toll(cell).saturating_add(on_cell[board.index(cell)]), cell)));
    let (mut heap, mut free): (BinaryHeap<_>, _) = (starts.collect(), Vec::new());
    let mut queued = filled(board.len(), false)?;
    while let Some(Reverse((paid, cell))) = free.pop().or_else(|| heap.pop()).filter(|next| next.0.0 < bonus)
    {
        let arrives =
            can_leave(problem, cell) || (board.role(cell) == Role::Sink && end_toll(cell) < bonus - paid);
        proved!(!arrives, "the certificate misses a walk that ends at {}", problem.place_of(cell));
        for next in problem.rules.moves.iter().filter_map(|&step| board.step(cell, step)) {
            // Entering a cell costs the same from every side, so the first way to it is the cheapest.
            if board.role(next) != Role::Wall && !std::mem::replace(&mut queued[board.index(next)], true) {
                let further =
                    paid.saturating_add(on_cell[board.index(next)]).saturating_add(entry_cost(problem, next));
                if further == paid {
                    push(&mut free, Reverse((further, next)))?
                } else {
                    heap.push(Reverse((further, next)))
                }
            }
        }
    }
    Ok(bound)
}

pub(super) fn refute(problem: &Problem, certificate: &Certificate) -> Result<String, Refusal> {
    let (board, Certificate::Chain(walk)) = (&problem.board, certificate) else {
        return Err(wrong_certificate());
    };
    let (first, last) = ends_of(problem, walk)?;
    let open_ended =
        board.tile(first).walks.is_none() && (can_leave(problem, last) || board.tile(last).walks.is_none());
    proved!(
        open_ended && walk.iter().all(|&cell| board.tile(cell).capacity.is_none()),
        "that walk has a limit"
    );
    Ok(format!("any number of walks can go from {} to {}", problem.place_of(first), problem.place_of(last)))
}

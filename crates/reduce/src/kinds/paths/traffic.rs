//! Checks that walks are legal, and counts what they use.

use grid_model::{Cell, Numbers, Role};
use hashbrown::HashMap;

use super::limits;
use crate::kinds::checking::{across, add_at, add_times, index_of, is_move, legal};
use crate::{Problem, Refusal};

/// The counts are by index.
pub(super) struct Traffic {
    pub(super) visits: Numbers,
    pub(super) starts: Numbers,
    pub(super) ends: Numbers,
    pub(super) weight: i128,
}

impl Traffic {
    pub(super) fn new(problem: &Problem, walks: &[Vec<Cell>]) -> Result<Traffic, Refusal> {
        let board = &problem.board;
        let zeros = || Numbers::zeros(board.len());
        let mut traffic = Traffic { visits: zeros()?, starts: zeros()?, ends: zeros()?, weight: 0 };
        let take = |uses: &mut Numbers, cell: Cell, most: Option<i128>, what: &str| {
            let count = add_at(uses, board.index(cell), 1)?;
            legal!(most.is_none_or(|most| count <= most), "too many walks {what} {}", problem.place_of(cell));
            Ok(())
        };
        for walk in walks {
            let (first, last) = ends_of(problem, walk)?;
            take(&mut traffic.starts, first, limits::starts(problem, first).map(i128::from), "start at")?;
            take(&mut traffic.ends, last, limits::ends(problem, last), "end at")?;
            for &cell in walk {
                take(&mut traffic.visits, cell, limits::visits(problem, cell).map(i128::from), "use")?;
            }
        }
        if problem.rules.uses_weights() {
            for (index, visits) in traffic.visits.nonzero() {
                let entries = visits - traffic.starts.get(index);
                let counted = if problem.rules.once { entries.min(1) } else { entries };
                add_times(&mut traffic.weight, board.weight(board.cell(index)), counted)?;
            }
        }
        if !problem.rules.demand.is_empty() {
            for (cell, visits) in board.cells().zip(traffic.visits.iter()) {
                let demand = problem.demand(cell);
                legal!(
                    visits >= demand.into(),
                    "{} needs {demand} walks, but has {visits}",
                    problem.place_of(cell)
                );
            }
        }
        if problem.rules.sides.is_some() {
            crossings_fit(problem, walks)?;
        }
        Ok(traffic)
    }
}

/// How many walks make each move.
pub(super) fn moves_made(walks: &[Vec<Cell>]) -> HashMap<[Cell; 2], i128> {
    let mut made = HashMap::new();
    for step in walks.iter().flat_map(|walk| walk.windows(2)) {
        *made.entry([step[0], step[1]]).or_default() += 1;
    }
    made
}

/// Walks in both ways share a side. On a board that wraps after two cells, two sides lie between them.
fn crossings_fit(problem: &Problem, walks: &[Vec<Cell>]) -> Result<(), Refusal> {
    let board = &problem.board;
    let made = moves_made(walks);
    for step in walks.iter().flat_map(|walk| walk.windows(2)) {
        let (from, to) = (step[0], step[1]);
        let is_crossed = |&side: &grid_model::Step| {
            board.step(from, side) == Some(to)
                && (problem.moves_at(from).contains(&side) || problem.moves_at(to).contains(&side.reversed()))
        };
        let width = |side| problem.rules.sides.as_ref().map_or(0, |sides| sides.at(board, from, side));
        let room: i128 = crate::rules::ORTHOGONAL.into_iter().filter(is_crossed).map(width).sum();
        let forward = made[&[from, to]];
        let fits = Some(forward) <= across(problem, from, Some(to))
            && forward + made.get(&[to, from]).unwrap_or(&0) <= room;
        legal!(fits, "too many walks cross between {} and {}", problem.place_of(from), problem.place_of(to));
    }
    Ok(())
}

/// The first and last cell of a walk that leads from a source to a sink.
pub(super) fn ends_of(problem: &Problem, walk: &[Cell]) -> Result<(Cell, Cell), Refusal> {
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
    let (start, source, sink) = match problem.rules.ends_anywhere {
        true => (Role::Open, "not open", "not open"),
        false => (Role::Source, "no source", "no sink"),
    };
    legal!(board.role(first) == start, "a walk starts at {}, which is {source}", problem.place_of(first));
    legal!(limits::may_end(problem, last), "a walk ends at {}, which is {sink}", problem.place_of(last));
    Ok((first, last))
}

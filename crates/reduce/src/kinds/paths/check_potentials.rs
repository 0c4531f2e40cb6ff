//! Potentials prove any list of goals for walks, or that their demands cannot be met.

use grid_model::{Cell, Numbers, Role};

use super::limits;
use super::traffic::{Traffic, moves_made};
use crate::kinds::checking::{
    across, add_at, add_best_case, add_times, index_of, proved, too_large, wrong_certificate,
};
use crate::words::listed;
use crate::{Certificate, Goal, Problem, Refusal};

/// Something that a walk does at a cell.
#[derive(Clone, Copy)]
enum Act {
    Start,
    /// Comes in from another cell, and gains the weight.
    Enter,
    /// Comes in after another walk has, if weights count once.
    EnterAgain,
    Pass,
    End,
    MoveTo(Cell),
}

/// Three for each index.
struct Potentials(Numbers);

impl Potentials {
    fn new(problem: &Problem, certificate: &Certificate) -> Result<Potentials, Refusal> {
        let Certificate::Potentials(listed) = certificate else { return Err(wrong_certificate()) };
        let mut potentials = Numbers::zeros(3 * problem.board.len())?;
        for &(cell, own) in listed {
            for (part, potential) in own.into_iter().enumerate() {
                add_at(&mut potentials, 3 * index_of(problem, cell)? + part, potential)?;
            }
        }
        Ok(Potentials(potentials))
    }

    /// What an act gains in a goal, or with none nothing, plus its rise in potential.
    fn margin(&self, problem: &Problem, goal: Option<Goal>, cell: Cell, act: Act) -> Result<i128, Refusal> {
        let board = &problem.board;
        let at = |cell: Cell| [0, 1, 2].map(|part| self.0.get(3 * board.index(cell) + part));
        let [arrival, inside, exit] = at(cell);
        let (from, to) = match act {
            Act::Start => (0, inside),
            Act::Enter | Act::EnterAgain => (arrival, inside),
            Act::Pass => (inside, exit),
            Act::End => (exit, 0),
            Act::MoveTo(next) => (exit, at(next)[0]),
        };
        let gain = match (act, goal) {
            (Act::Start, Some(Goal::Most)) => 1,
            (Act::Start, Some(Goal::Fewest)) => -1,
            (Act::Enter, Some(Goal::Heaviest)) => board.weight(cell),
            (Act::Enter, Some(Goal::Lightest)) => -board.weight(cell),
            _ => 0,
        };
        to.checked_sub(from).and_then(|rise| rise.checked_add(gain)).ok_or_else(too_large)
    }
}

/// Visits every act with how often it must be done, and how often it may.
fn for_each_act(
    problem: &Problem,
    mut visit: impl FnMut(Cell, Act, i128, Option<i128>) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    let board = &problem.board;
    for cell in board.cells().filter(|&cell| board.role(cell) != Role::Wall) {
        visit(cell, Act::Start, 0, limits::starts(problem, cell).map(i128::from))?;
        visit(cell, Act::Enter, 0, problem.rules.once.then_some(1))?;
        if problem.rules.once {
            visit(cell, Act::EnterAgain, 0, None)?;
        }
        visit(cell, Act::Pass, problem.demand(cell).into(), limits::visits(problem, cell).map(i128::from))?;
        visit(cell, Act::End, 0, limits::ends(problem, cell))?;
        for next in limits::neighbours(problem, cell) {
            visit(cell, Act::MoveTo(next), 0, across(problem, cell, Some(next)))?;
        }
    }
    Ok(())
}

/// Along any walk the rises sum to 0, so the margins sum to its gain. No answer is better, then, if each act is done
/// as often as it may or as seldom, by the sign of its first margin that is not 0.
pub(super) fn check(
    problem: &Problem,
    walks: &[Vec<Cell>],
    traffic: &Traffic,
    parts: &[Certificate],
) -> Result<(), Refusal> {
    let potentials =
        parts.iter().map(|part| Potentials::new(problem, part)).collect::<Result<Vec<_>, _>>()?;
    let moves = moves_made(walks);
    for_each_act(problem, |cell, act, least, most| {
        let index = problem.board.index(cell);
        let entries = traffic.visits.get(index) - traffic.starts.get(index);
        let done = || match act {
            Act::Start => traffic.starts.get(index),
            Act::Enter if problem.rules.once => entries.min(1),
            Act::Enter => entries,
            Act::EnterAgain => (entries - 1).max(0),
            Act::Pass => traffic.visits.get(index),
            Act::End => traffic.ends.get(index),
            Act::MoveTo(_) if traffic.visits.get(index) == 0 => 0,
            Act::MoveTo(next) => moves.get(&[cell, next]).copied().unwrap_or(0),
        };
        for (&goal, potentials) in problem.goals.iter().zip(&potentials) {
            let bound = match potentials.margin(problem, Some(goal), cell, act)? {
                0 => continue,
                1.. => most,
                _ => Some(least),
            };
            proved!(
                bound == Some(done()),
                "the certificate leaves room for a better answer at {}",
                problem.place_of(cell)
            );
            break;
        }
        Ok(())
    })
}

/// Farkas' lemma: with all gains zero, a negative bound shows that no walks are legal.
pub(super) fn refute(problem: &Problem, certificate: &Certificate) -> Result<String, Refusal> {
    let potentials = Potentials::new(problem, certificate)?;
    let mut bound = 0;
    let mut needy = Vec::new();
    let mut needed = 0;
    for_each_act(problem, |cell, act, least, most| {
        let margin = potentials.margin(problem, None, cell, act)?;
        if margin < 0 && least > 0 {
            needy.push(cell);
            add_times(&mut needed, margin, -least)?;
        }
        add_best_case(&mut bound, margin, least, most)
    })?;
    proved!(bound < 0, "those cells can all be satisfied");
    let most = needed + bound;
    let names = listed(needy.iter().map(|&cell| format!("({})", problem.place_of(cell))));
    Ok(match needy[..] {
        [cell] => format!("{} needs {needed} walks, but {most} at most can pass it", problem.place_of(cell)),
        _ => format!("{names} need {needed} visits between them, but the walks can make {most} at most"),
    })
}

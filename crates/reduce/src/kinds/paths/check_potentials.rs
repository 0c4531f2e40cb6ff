//! Potentials prove any list of goals for walks, or that their demands cannot be met.

use std::ops::Range;

use base::parallel_map;
use grid_model::{Cell, Numbers, Role};

use super::limits;
use super::traffic::{Traffic, moves_made};
use crate::kinds::checking::{across, add_best_case, add_times, proved, too_large, wrong_certificate};
use crate::words::listed;
use crate::{Certificate, Goal, Problem, Refusal};

/// The cells whose acts are one job for a thread.
const SHARE: usize = 1 << 15;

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

/// Three for each index: where walks arrive, are inside, and leave.
struct Potentials<'a>(&'a Numbers);

impl<'a> Potentials<'a> {
    fn new(problem: &Problem, certificate: &'a Certificate) -> Result<Self, Refusal> {
        let Certificate::Potentials(potentials) = certificate else { return Err(wrong_certificate()) };
        proved!(potentials.len() == 3 * problem.board.len(), "the potentials are for another board");
        Ok(Potentials(potentials))
    }

    /// What an act gains in a goal, or with none nothing, plus its rise in potential.
    #[inline(always)]
    fn margin(&self, problem: &Problem, goal: Option<Goal>, index: usize, act: Act) -> Result<i128, Refusal> {
        let board = &problem.board;
        let [arrival, inside, exit] = [3 * index, 3 * index + 1, 3 * index + 2];
        let (from, to) = match act {
            Act::Start => (0, self.0.get(inside)),
            Act::Enter | Act::EnterAgain => (self.0.get(arrival), self.0.get(inside)),
            Act::Pass => (self.0.get(inside), self.0.get(exit)),
            Act::End => (self.0.get(exit), 0),
            Act::MoveTo(next) => (self.0.get(exit), self.0.get(3 * board.index(next))),
        };
        let gain = match (act, goal) {
            (Act::Start, Some(Goal::Most)) => 1,
            (Act::Start, Some(Goal::Fewest)) => -1,
            (Act::Enter, Some(Goal::Heaviest)) => board.weight_at(index),
            (Act::Enter, Some(Goal::Lightest)) => -board.weight_at(index),
            _ => 0,
        };
        to.checked_sub(from).and_then(|rise| rise.checked_add(gain)).ok_or_else(too_large)
    }
}

/// Visits every act that may be done at these indices, with its cell and index, how often it must be done, and how often
/// it may.
#[inline(always)]
fn for_each_act(
    problem: &Problem,
    indices: Range<usize>,
    mut visit: impl FnMut((Cell, usize), Act, i128, Option<i128>) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    let board = &problem.board;
    let mut neighbours = Vec::new();
    for at @ (cell, index) in indices.map(|index| (board.cell(index), index)) {
        if board.role(cell) == Role::Wall {
            continue;
        }
        if let most @ (None | Some(1..)) = limits::starts(problem, cell) {
            visit(at, Act::Start, 0, most.map(i128::from))?;
        }
        visit(at, Act::Enter, 0, problem.rules.once.then_some(1))?;
        if problem.rules.once {
            visit(at, Act::EnterAgain, 0, None)?;
        }
        visit(at, Act::Pass, problem.demand_at(index).into(), limits::visits(problem, cell).map(i128::from))?;
        if let most @ (None | Some(1..)) = limits::ends(problem, cell) {
            visit(at, Act::End, 0, most)?;
        }
        limits::neighbours(problem, cell, &mut neighbours);
        for &next in &neighbours {
            visit(at, Act::MoveTo(next), 0, across(problem, cell, Some(next)))?;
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
    threads: usize,
) -> Result<(), Refusal> {
    let potentials =
        parts.iter().map(|part| Potentials::new(problem, part)).collect::<Result<Vec<_>, _>>()?;
    let moves = moves_made(walks);
    let count = problem.board.len();
    let check_share = |_, first: usize| {
        for_each_act(
            problem,
            first..count.min(first + SHARE),
            #[inline(always)]
            |(cell, index), act, least, most| {
                for (&goal, potentials) in problem.goals.iter().zip(&potentials) {
                    let bound = match potentials.margin(problem, Some(goal), index, act)? {
                        0 => continue,
                        1.. => most,
                        _ => Some(least),
                    };
                    let visits = traffic.visits.get(index);
                    let entries = || visits - traffic.starts.get(index);
                    let done = match act {
                        _ if visits == 0 => 0,
                        Act::Start => traffic.starts.get(index),
                        Act::Enter if problem.rules.once => entries().min(1),
                        Act::Enter => entries(),
                        Act::EnterAgain => (entries() - 1).max(0),
                        Act::Pass => visits,
                        Act::End => traffic.ends.get(index),
                        Act::MoveTo(next) => moves.get(&[cell, next]).copied().unwrap_or(0),
                    };
                    proved!(
                        bound == Some(done),
                        "the certificate leaves room for a better answer at {}",
                        problem.place_of(cell)
                    );
                    break;
                }
                Ok(())
            },
        )
    };
    parallel_map((0..count).step_by(SHARE).collect(), threads, check_share).into_iter().collect()
}

/// Farkas' lemma: with all gains zero, a negative bound shows that no walks are legal.
pub(super) fn refute(problem: &Problem, certificate: &Certificate) -> Result<String, Refusal> {
    let potentials = Potentials::new(problem, certificate)?;
    let mut bound = 0;
    let mut needy = Vec::new();
    let mut needed = 0;
    for_each_act(problem, 0..problem.board.len(), |(cell, index), act, least, most| {
        let margin = potentials.margin(problem, None, index, act)?;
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

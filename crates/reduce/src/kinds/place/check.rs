//! The check of `place`: the moves, the values, and which proof each goal takes.

use grid_model::{Cell, Role};

use super::check_quotas::{Held, quotas_and_cover};
use super::ledger::{Gain, Ledger};
use super::{check_rooks, shortage};
use crate::kinds::checking::{index_of, is_move, legal, per_goal, proved, wrong_certificate};
use crate::kinds::runs::Runs;
use crate::{Answer, Certificate, Goal, Number, Problem, Refusal, Status};

pub(super) fn check(
    problem: &Problem,
    answer: &Answer,
    certificate: Option<&Certificate>,
    threads: usize,
) -> Result<Vec<Option<i128>>, Refusal> {
    if let (Answer::Cells(cells), Some(Certificate::Cover(cover))) = (answer, certificate)
        && check_rooks::proves(problem, cells, cover, threads)?
    {
        let weight = cells.first().map_or(0, |&cell| problem.board.weight(cell));
        let value = |goal: &Goal| Some(cells.len() as i128 * if goal.is_weight() { weight } else { 1 });
        return Ok(problem.goals.iter().map(value).collect());
    }
    let board = &problem.board;
    let held = Held::new(problem, answer)?;
    for &step in problem.rules.moves.iter().filter(|step| step.forward() == **step) {
        for (cell, other) in held.cells.iter().filter_map(|&cell| Some((cell, board.step(cell, step)?))) {
            let clash = other != cell && held.amounts.get(board.index(other)) > 0;
            legal!(!clash, "{} and {} are a move apart", problem.place_of(cell), problem.place_of(other));
        }
    }
    let cover = if let Some(Certificate::Cover(cover)) = certificate { Some(&cover[..]) } else { None };
    let squares = quotas_and_cover(problem, &held, cover, threads)?;
    let weights = || held.cells.iter().map(|&cell| board.weight(cell));
    let value = |goal: &Goal| match goal {
        Goal::Most | Goal::Fewest => Some(held.count),
        Goal::Even => Some(squares),
        Goal::MinMax => weights().max(),
        Goal::MaxMin => weights().min(),
        Goal::Heaviest | Goal::Lightest | Goal::Max | Goal::Min | Goal::Fill => Some(held.weight),
    };
    let values: Vec<_> = problem.goals.iter().map(value).collect();

    match certificate {
        None | Some(Certificate::Cover(_)) => {}
        Some(one @ (Certificate::Prices { bonus, .. } | Certificate::Rivals { bonus, .. }))
            if problem.goals == [Goal::Most, Goal::Lightest] =>
        {
            let spread = || problem.cells_with(Role::Open).map(|cell| board.weight(cell).abs()).sum();
            let outweighs =
                *bonus > problem.total_weight || *bonus > problem.uniform_weight().unwrap_or_else(spread);
            let enough = outweighs && bonus.unsigned_abs() < 1 << 126;
            proved!(
                enough && problem.has_plain_amounts(),
                "the certificate's bonus does not put the number of cells before their weight"
            );
            let gap = Ledger::new(problem, Some(&held), threads)?.gap(
                one,
                Gain { unit: *bonus, sign: -1 },
                false,
                false,
            )?;
            no_gap(problem, Goal::Lightest, gap)?;
        }
        Some(other) => goal_by_goal(problem, &held, &values, per_goal(problem, other)?, threads)?,
    }
    Ok(values)
}

fn no_gap(problem: &Problem, goal: Goal, gap: i128) -> Result<(), Refusal> {
    let by = Number::new(gap, problem.decimals_of(goal));
    proved!(gap == 0, "the certificate leaves room for an answer that is better by {by}");
    Ok(())
}

fn goal_by_goal(
    problem: &Problem,
    held: &Held,
    values: &[Option<i128>],
    parts: &[Certificate],
    threads: usize,
) -> Result<(), Refusal> {
    let mut ledger = Ledger::new(problem, Some(held), threads)?;
    for (position, (&goal, part)) in problem.goals.iter().zip(parts).enumerate() {
        let has_no_bonus =
            matches!(part, Certificate::Prices { bonus: 0, .. } | Certificate::Rivals { bonus: 0, .. });
        proved!(has_no_bonus, "this goal takes prices or rivals, with no bonus");
        let narrows = position + 1 < parts.len();
        let (unit, sign) = match goal {
            Goal::Most => (1, 0),
            Goal::Fewest => (-1, 0),
            Goal::Heaviest | Goal::Max => (0, 1),
            Goal::Lightest | Goal::Min | Goal::Fill => (0, -1),
            Goal::Even => (0, 0),
            Goal::MinMax | Goal::MaxMin => {
                let sign = if goal == Goal::MinMax { 1 } else { -1 };
                let badness = |weight: i128| Some(if sign > 0 { weight } else { -weight });
                let worst = values[position].map(|value| sign * value);
                let is_as_bad = |weight| badness(weight) >= worst;
                let is_plain = worst.is_none()
                    || held
                        .cells
                        .iter()
                        .any(|&cell| is_as_bad(problem.board.weight(cell)) && ledger.must_hold(cell));
                proved!(
                    is_plain || ledger.bound_without(part, is_as_bad)? < 0,
                    "the certificate leaves room for an answer without the worst of these cells"
                );
                if narrows {
                    ledger.ban(|weight| badness(weight) > worst);
                }
                continue;
            }
        };
        let gain = Gain { unit, sign };
        no_gap(problem, goal, ledger.gap(part, gain, goal == Goal::Even, narrows)?)?;
    }
    Ok(())
}

pub(super) fn refute(problem: &Problem, certificate: &Certificate) -> Result<(Status, String), Refusal> {
    match certificate {
        Certificate::Shortage { need, allow } => {
            Ok((Status::Infeasible, shortage::explained(problem, need, allow)?))
        }
        Certificate::Chain(cells) if let &[cell] = &cells[..] => {
            Ok((Status::Unbounded, unlimited(problem, cell)?))
        }
        Certificate::Chain(cells) if let &[a, b] = &cells[..] => {
            index_of(problem, a).and(index_of(problem, b))?;
            let clash = problem.demand(a) > 0 && problem.demand(b) > 0 && is_move(problem, a, Some(b));
            proved!(clash, "those are not two fixed cells a move apart");
            let [a, b] = [a, b].map(|cell| problem.place_of(cell));
            Ok((Status::Infeasible, format!("the fixed pieces at {a} and {b} are a move apart")))
        }
        _ => Err(wrong_certificate()),
    }
}

/// A cell that can hold any amount, and gains in the first goal that it matters to.
fn unlimited(problem: &Problem, cell: Cell) -> Result<String, Refusal> {
    let board = &problem.board;
    let index = index_of(problem, cell)?;
    let mut has_limit = problem.capacity(cell).is_some();
    let mut is_even = false;
    for lines in &problem.rules.lines {
        if Runs::new(board, &lines.family)?.at(index).is_some() {
            has_limit |= lines.picker(&lines.max, board)(index).is_some();
            is_even |= lines.even;
        }
    }
    proved!(!has_limit, "{} has a limit", problem.place_of(cell));
    let effect = |goal: &Goal| match goal {
        Goal::Most => 1,
        Goal::Heaviest => board.weight(cell),
        Goal::Lightest => -board.weight(cell),
        Goal::Even => -i128::from(is_even),
        _ => -1,
    };
    let gains = problem.goals.iter().map(effect).find(|&effect| effect != 0).is_some_and(|effect| effect > 0);
    proved!(gains, "more at {} is no better", problem.place_of(cell));
    Ok(format!("{} can hold any amount, and more is better", problem.place_of(cell)))
}

//! The check of `cut`.

use std::collections::HashMap;

use grid_model::{Cell, Numbers, Role};

use crate::kinds::checking::{
    Chosen, across, add_at, add_times, index_of, is_move, legal, meets, moves_between, proved, wrong_answer,
    wrong_certificate,
};
use crate::rules::ORTHOGONAL;
use crate::{Answer, Certificate, Links, Problem, Refusal, Sides};
use base::memory::{collected, filled, push};

/// Two cells in reading order, or a cell and what is off the board.
type Side = (Cell, Option<Cell>);

fn side(from: Cell, to: Option<Cell>) -> Side {
    to.map_or((from, None), |to| (from.min(to), Some(from.max(to))))
}

pub(super) fn check(
    problem: &Problem,
    answer: &Answer,
    certificate: Option<&Certificate>,
    threads: usize,
) -> Result<i128, Refusal> {
    let bound = || match certificate {
        None => Ok(None),
        Some(Certificate::Flow(links)) => flow_value(problem, links).map(Some),
        Some(_) => Err(wrong_certificate()),
    };
    let (weight, bound) = base::join(threads, || weight_of(problem, answer), bound);
    let weight = weight?;
    bound?.map_or(Ok(()), |bound| meets(problem, weight, bound)).map(|()| weight)
}

/// Refuses an answer that lets a walk through.
fn weight_of(problem: &Problem, answer: &Answer) -> Result<i128, Refusal> {
    Ok(match (&problem.rules.sides, answer) {
        (None, _) => {
            let walls = Chosen::new(problem, answer)?;
            nothing_escapes(problem, walls.is_chosen, |_, _| false)?;
            walls.weight
        }
        (Some(costs), Answer::Sides(sides)) => {
            let (fences, cost) = fences(problem, costs, sides)?;
            let is_fenced = |from, to| {
                fences.get(&side(from, to)).is_some_and(|&count| count >= moves_between(problem, from, to))
            };
            nothing_escapes(problem, filled(problem.board.len(), false)?, is_fenced)?;
            cost
        }
        (Some(_), _) => return Err(wrong_answer(problem)),
    })
}

/// The number of fences between each two cells, and their cost.
fn fences(problem: &Problem, costs: &Sides, sides: &[Side]) -> Result<(HashMap<Side, usize>, i128), Refusal> {
    let board = &problem.board;
    let mut counts = HashMap::new();
    let mut cost = 0;
    for &(from, to) in sides {
        for cell in std::iter::once(from).chain(to) {
            index_of(problem, cell)?;
            legal!(board.role(cell) != Role::Wall, "the wall at {} needs no fence", problem.place_of(cell));
        }
        let count = counts.entry(side(from, to)).or_default();
        let mut steps =
            ORTHOGONAL.into_iter().filter(|&step| board.step(from, step) == to && to != Some(from));
        let Some(step) = steps.nth(*count) else {
            let place = problem.place_of(from);
            return Err(Refusal::Illegal(format!(
                "a fence at {place} is on none of its sides, or is listed twice"
            )));
        };
        *count += 1;
        cost += costs.at(board, from, step);
    }
    Ok((counts, cost))
}

fn nothing_escapes(
    problem: &Problem,
    mut closed: Vec<bool>,
    is_fenced: impl Fn(Cell, Option<Cell>) -> bool,
) -> Result<(), Refusal> {
    let board = &problem.board;
    let mut stack = collected(problem.cells_with(Role::Source))?;
    while let Some(cell) = stack.pop() {
        for landed in problem.moves_at(cell).iter().map(|&step| board.step(cell, step)) {
            if is_fenced(cell, landed) {
                continue;
            }
            let Some(next) = landed else {
                let place = || problem.place_of(cell);
                legal!(
                    !problem.rules.border_is_sink,
                    "a walk from a source still leaves the board at {}",
                    place()
                );
                continue;
            };
            legal!(
                board.role(next) != Role::Sink,
                "a walk from a source still reaches the sink at {}",
                problem.place_of(next)
            );
            if board.role(next) != Role::Wall && !std::mem::replace(&mut closed[board.index(next)], true) {
                push(&mut stack, next)?;
            }
        }
    }
    Ok(())
}

fn can_step(problem: &Problem, from: Cell, to: Option<Cell>) -> Result<(), Refusal> {
    for cell in [Some(from), to].into_iter().flatten() {
        index_of(problem, cell)?;
        proved!(
            problem.board.role(cell) != Role::Wall,
            "the certificate passes through the wall at {}",
            problem.place_of(cell)
        );
    }
    let allowed = is_move(problem, from, to) && (to.is_some() || problem.rules.border_is_sink);
    proved!(allowed, "the certificate makes a step from {} that is no move", problem.place_of(from));
    Ok(())
}

/// All of a flow must pass the walls or the fences, and none carries more than it costs.
fn flow_value(problem: &Problem, links: &Links) -> Result<i128, Refusal> {
    let board = &problem.board;
    let mut entering = Numbers::zeros(board.len())?;
    let mut leaving = Numbers::zeros(board.len())?;
    let mut crossing = HashMap::new();
    for link in links.iter() {
        can_step(problem, link.from, link.to)?;
        proved!(link.amount >= 0, "the flow from {} is negative", problem.place_of(link.from));
        add_at(&mut leaving, board.index(link.from), link.amount)?;
        if let Some(to) = link.to {
            add_at(&mut entering, board.index(to), link.amount)?;
        }
        if let Some(cost) = across(problem, link.from, link.to) {
            let total = crossing.entry((link.from, link.to)).or_default();
            add_times(total, link.amount, 1)?;
            proved!(*total <= cost, "a side of {} carries more than it costs", problem.place_of(link.from));
        }
    }
    let mut value = 0;
    for (cell, (entering, leaving)) in board.cells().zip(entering.iter().zip(leaving.iter())) {
        match board.role(cell) {
            Role::Source => add_times(&mut value, leaving - entering, 1)?,
            Role::Sink => {}
            role => {
                proved!(entering == leaving, "the flow does not balance at {}", problem.place_of(cell));
                let can_be_walled = role == Role::Open && problem.rules.sides.is_none();
                proved!(
                    !can_be_walled || entering <= board.weight(cell),
                    "{} carries more than its weight",
                    problem.place_of(cell)
                );
            }
        }
    }
    Ok(value)
}

pub(super) fn refute(problem: &Problem, certificate: &Certificate) -> Result<String, Refusal> {
    let (board, Certificate::Chain(walk)) = (&problem.board, certificate) else {
        return Err(wrong_certificate());
    };
    proved!(problem.rules.sides.is_none(), "any side can be fenced");
    let (Some(&first), Some(&last)) = (walk.first(), walk.last()) else { return Err(wrong_certificate()) };
    for &cell in walk {
        index_of(problem, cell)?;
        proved!(board.role(cell) != Role::Open, "{} could be walled", problem.place_of(cell));
    }
    proved!(board.role(first) == Role::Source, "the walk does not start at a source");
    walk.windows(2).try_for_each(|step| can_step(problem, step[0], Some(step[1])))?;
    let end = if board.role(last) == Role::Sink {
        format!("the sink at {}", problem.place_of(last))
    } else {
        can_step(problem, last, None).map(|()| "the border".to_owned())?
    };
    let how = if walk.iter().any(|&cell| board.role(cell) == Role::Gap) {
        "through cells that cannot be walled"
    } else {
        "in one move"
    };
    Ok(format!("the source at {} reaches {end} {how}", problem.place_of(first)))
}

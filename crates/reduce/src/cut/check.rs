//! The check of `cut`.

use grid_model::{Cell, Role};

use crate::checking::{Choice, add_times, index_of, is_move, legal, meets, proved, wrong_certificate};
use crate::memory::{collected, filled, push};
use crate::{Answer, Certificate, Link, Problem, Refusal};

pub(super) fn check(
    problem: &Problem,
    answer: &Answer,
    certificate: Option<&Certificate>,
) -> Result<i128, Refusal> {
    let board = &problem.board;
    let Choice { is_chosen: mut closed, weight, .. } = Choice::new(problem, answer)?;
    let mut stack = collected(problem.cells_with(Role::Source))?;
    while let Some(cell) = stack.pop() {
        for &step in &problem.rules.moves {
            let Some(next) = board.step(cell, step) else {
                legal!(
                    !problem.rules.border_is_sink,
                    "a walk from a source still leaves the board at {}",
                    problem.place_of(cell)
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
    match certificate {
        None => Ok(weight),
        Some(Certificate::Flow(links)) => {
            meets(problem, weight, flow_value(problem, links)?).map(|()| weight)
        }
        Some(_) => Err(wrong_certificate()),
    }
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

/// All of a flow must pass the walled cells, and none carries more than its weight.
fn flow_value(problem: &Problem, links: &[Link]) -> Result<i128, Refusal> {
    let board = &problem.board;
    let (mut entering, mut leaving) = (filled(board.len(), 0)?, filled(board.len(), 0)?);
    for link in links {
        can_step(problem, link.from, link.to)?;
        proved!(link.amount >= 0, "the flow from {} is negative", problem.place_of(link.from));
        add_times(&mut leaving[board.index(link.from)], link.amount, 1)?;
        if let Some(to) = link.to {
            add_times(&mut entering[board.index(to)], link.amount, 1)?;
        }
    }
    let mut value = 0;
    for (cell, (entering, leaving)) in board.cells().zip(entering.into_iter().zip(leaving)) {
        match board.role(cell) {
            Role::Source => add_times(&mut value, leaving - entering, 1)?,
            Role::Sink => {}
            role => {
                proved!(entering == leaving, "the flow does not balance at {}", problem.place_of(cell));
                proved!(
                    role != Role::Open || entering <= board.weight(cell),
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

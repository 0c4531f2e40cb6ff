//! The check of `pairs`.

use grid_model::Role;

use crate::checking::{is_move, legal, meets, open_index, proved, wrong_answer, wrong_certificate};
use crate::memory::filled;
use crate::{Answer, Certificate, Problem, Refusal};

pub(super) fn check(
    problem: &Problem,
    answer: &Answer,
    certificate: Option<&Certificate>,
) -> Result<i128, Refusal> {
    let (board, Answer::Pairs(pairs)) = (&problem.board, answer) else { return Err(wrong_answer(problem)) };
    let mut marked = filled(board.len(), false)?;
    for &[a, b] in pairs {
        for cell in [a, b] {
            legal!(
                !std::mem::replace(&mut marked[open_index(problem, cell)?], true),
                "{} is paired twice",
                problem.place_of(cell)
            );
        }
        legal!(
            is_move(problem, a, Some(b)),
            "{} and {} are not a move apart",
            problem.place_of(a),
            problem.place_of(b)
        );
    }

    let Some(certificate) = certificate else { return Ok(pairs.len() as i128) };
    let Certificate::Blockers(blockers) = certificate else { return Err(wrong_certificate()) };
    marked.fill(false);
    for &cell in blockers {
        marked[open_index(problem, cell)?] = true;
    }
    let is_free = |cell| board.role(cell) == Role::Open && !marked[board.index(cell)];
    for cell in board.cells().filter(|&cell| is_free(cell)) {
        for other in problem.rules.moves.iter().filter_map(|&step| board.step(cell, step)) {
            proved!(
                other == cell || !is_free(other),
                "the certificate misses the pair {} and {}",
                problem.place_of(cell),
                problem.place_of(other)
            );
        }
    }
    meets(problem, pairs.len() as i128, blockers.len() as i128).map(|()| pairs.len() as i128)
}

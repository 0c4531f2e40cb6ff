//! The check of `cover`.

use grid_model::{Numbers, Role};

use crate::kinds::checking::{
    add_at, add_times, first_open_without, index_of, known_families, legal, meets, open_index, proved,
    wrong_answer, wrong_certificate,
};
use crate::kinds::runs::Runs;
use crate::{Answer, Certificate, Problem, Refusal, Segment};
use base::memory::filled;

pub(super) fn check(
    problem: &Problem,
    answer: &Answer,
    certificate: Option<&Certificate>,
) -> Result<i128, Refusal> {
    let (board, Answer::Segments(segments)) = (&problem.board, answer) else {
        return Err(wrong_answer(problem));
    };
    known_families(problem, segments.iter().copied())?;
    let mut covered = filled(board.len(), false)?;
    let mut cost = 0;
    for (family, lines) in (0..).zip(&problem.rules.lines) {
        let runs = Runs::new(board, &lines.family)?;
        let cost_of = lines.picker(&lines.cost, board);
        let mut chosen = filled(board.len(), false)?;
        for &segment in segments.iter().filter(|segment| segment.family == family) {
            let key = runs.key_of(problem, segment)?;
            legal!(
                !std::mem::replace(&mut chosen[key], true),
                "{} is chosen twice",
                problem.name_of(segment)
            );
            cost += cost_of(key);
        }
        runs.zip(0, &mut covered, |covered, key| *covered |= chosen.get(key as usize) == Some(&true));
    }
    if let Some(cell) = first_open_without(board, &covered) {
        return Err(Refusal::Illegal(format!("no chosen segment covers {}", problem.place_of(cell))));
    }

    let Some(certificate) = certificate else { return Ok(cost) };
    let Certificate::Packing(packing) = certificate else { return Err(wrong_certificate()) };
    // Every amount lies on some chosen segment, which costs at least all that lies on it.
    let mut bound = 0;
    for &(cell, amount) in packing {
        open_index(problem, cell)?;
        proved!(amount >= 0, "the amount at {} is negative", problem.place_of(cell));
        add_times(&mut bound, amount, 1)?;
    }
    for (family, lines) in (0..).zip(&problem.rules.lines) {
        let runs = Runs::new(board, &lines.family)?;
        let cost_of = lines.picker(&lines.cost, board);
        let mut loads = Numbers::zeros(board.len())?;
        for &(cell, amount) in packing {
            let Some(key) = runs.at(board.index(cell)) else { continue };
            let load = add_at(&mut loads, key, amount)?;
            let name = || problem.name_of(Segment { family, start: board.cell(key) });
            proved!(load <= cost_of(key), "the certificate puts more on {} than it costs", name());
        }
    }
    meets(problem, cost, bound).map(|()| cost)
}

pub(super) fn refute(problem: &Problem, certificate: &Certificate) -> Result<String, Refusal> {
    let Certificate::Chain(cells) = certificate else { return Err(wrong_certificate()) };
    let &[cell] = &cells[..] else { return Err(wrong_certificate()) };
    let index = index_of(problem, cell)?;
    proved!(problem.board.role(cell) == Role::Open, "{} needs no cover", problem.place_of(cell));
    for lines in &problem.rules.lines {
        let runs = Runs::new(&problem.board, &lines.family)?;
        proved!(runs.at(index).is_none(), "{} lies on a segment", problem.place_of(cell));
    }
    Ok(format!("{} is in none of the groups, so nothing covers it", problem.place_of(cell)))
}

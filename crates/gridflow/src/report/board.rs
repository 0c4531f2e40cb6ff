//! Solutions on boards as results, and results as answers again.

use gridflow_reduce::grid_model::Cell;
use gridflow_reduce::{self as reduce, Answer, Explanation, Problem, Rectangle, Score, Solution};

use super::certificate;
use super::places::{cell, cells, described, place, places, segment};
use super::record::{End, Exact, Labels, Parts, Record, Stats, Status};
use crate::error::{Error, Result, refused};

pub(crate) fn status(status: reduce::Status) -> Status {
    match status {
        reduce::Status::Optimal => Status::Optimal,
        reduce::Status::Infeasible => Status::Infeasible,
        reduce::Status::Unbounded => Status::Unbounded,
        reduce::Status::Limit => Status::Limit,
        _ => Status::Error,
    }
}

pub(super) fn stats(problem: &Problem, solution: &Solution) -> Stats {
    let stats = &solution.stats;
    let sizes = [problem.board().len(), stats.nodes, stats.edges];
    Stats::new(&stats.engines, sizes, [stats.reduce, stats.solve, stats.check])
}

pub(crate) fn labels(problem: &Problem) -> Option<Labels> {
    let rules = problem.rules();
    let [rows, columns] =
        [&rules.row_labels, &rules.column_labels].map(|labels| (!labels.is_empty()).then(|| labels.clone()));
    (rows.is_some() || columns.is_some()).then_some(Labels { rows, columns })
}

pub(super) fn record(name: &str, problem: &Problem, solution: &Solution, in_full: bool) -> Result<Record> {
    let mut record = Record {
        kind: Some(problem.rules().kind.to_string()),
        status: status(solution.status),
        value: solution.value.map(Exact),
        bound: solution.bound.map(Exact),
        count: solution.answer.as_ref().map(|answer| answer.count() as u64),
        values: solution.score.as_ref().filter(|_| problem.rules().goals.len() > 1).map(values),
        ..Record::named(name)
    };
    if let Some(explanation) = &solution.explanation {
        if let Some(other) = solution.others.first() {
            let mut another = Record { count: Some(other.count() as u64), ..record.clone() };
            write_answer(&mut another, problem, other)?;
            record.another = Some(Box::new(another));
        }
        let [always, never] = shared_parts(problem, explanation)?;
        record.always = Some(always);
        record.never = Some(never);
        record.unique = Some(explanation.unique);
    }
    record.reason = solution.reason.clone();
    record.search = solution.why_searched.clone();
    if !in_full {
        return Ok(record);
    }
    if let Some(answer) = &solution.answer {
        write_answer(&mut record, problem, answer)?;
    }
    record.labels = labels(problem);
    record.certificate =
        solution.certificate.as_ref().map(|proof| certificate::write(problem, proof)).transpose()?;
    Ok(record)
}

pub(crate) fn values(score: &Score) -> Vec<Option<Exact>> {
    score.goals().iter().map(|(_, value)| value.map(Exact)).collect()
}

pub(super) fn write_answer(record: &mut Record, problem: &Problem, answer: &Answer) -> Result<()> {
    match answer {
        Answer::Cells(cells) => record.cells = Some(places(cells)),
        Answer::Amounts(amounts) => {
            record.cells = Some(amounts.iter().map(|&(cell, _)| place(cell)).collect());
            record.amounts = Some(amounts.iter().map(|&(_, amount)| amount).collect());
        }
        Answer::Segments(segments) => {
            record.segments = Some(segments.iter().map(|&segment| described(problem, segment)).collect())
        }
        Answer::Pairs(pairs) => {
            record.pairs = Some(pairs.iter().map(|pair| pair.map(|end| End::Cell(place(end)))).collect())
        }
        Answer::Paths(paths) => record.paths = Some(paths.iter().map(|path| places(path)).collect()),
        Answer::Rectangles(pieces) => {
            let numbers =
                |piece: &Rectangle| [piece.corner.row, piece.corner.column, piece.height, piece.width];
            record.rectangles = Some(pieces.iter().map(numbers).collect());
        }
        Answer::Sides(sides) => {
            record.sides = Some(sides.iter().map(|&(cell, other)| (place(cell), other.map(place))).collect())
        }
        _ => return Err(Error::unsupported("this form of answer")),
    }
    Ok(())
}

/// What is in every optimum, and what in none.
pub(crate) fn shared_parts(problem: &Problem, explanation: &Explanation) -> Result<[Parts; 2]> {
    let parts = |answer: &Answer| {
        let mut record = Record::default();
        write_answer(&mut record, problem, answer)?;
        if let Answer::Pairs(pairs) = answer {
            record.sides = Some(pairs.iter().map(|&[a, b]| (place(a), Some(place(b)))).collect());
        }
        let parts = record.sides.map(Parts::Sides).or(record.segments.map(Parts::Segments));
        parts.or(record.cells.map(Parts::Cells)).ok_or_else(|| Error::unsupported("this form of explanation"))
    };
    match &explanation.parts {
        Some([always, never]) => Ok([parts(always)?, parts(never)?]),
        None => Ok([&explanation.always, &explanation.never].map(|cells| Parts::Cells(places(cells)))),
    }
}

/// Each field of a result that holds an answer on a board, with that answer.
pub(crate) fn answers(record: &Record) -> Vec<(&'static str, Result<Answer>)> {
    let pair = |ends: &[End; 2]| match *ends {
        [End::Cell(a), End::Cell(b)] => Ok([cell(a), cell(b)]),
        _ => Err(refused("a pair must be two cells")),
    };
    let rectangle =
        |&[row, column, height, width]: &[u32; 4]| Rectangle { corner: Cell { row, column }, height, width };
    let mut answers = Vec::new();
    match (&record.cells, &record.amounts) {
        (Some(list), Some(_)) => {
            let amounts = certificate::beside(cells(list), &record.amounts, "amounts", |&amount| Ok(amount));
            answers.push(("cells", amounts.map(Answer::Amounts)));
        }
        (Some(list), None) => answers.push(("cells", Ok(Answer::Cells(cells(list))))),
        (None, _) => {}
    }
    if let Some(list) = &record.sides {
        answers
            .push(("sides", Ok(Answer::Sides(list.iter().map(|&(a, b)| (cell(a), b.map(cell))).collect()))));
    }
    if let Some(list) = &record.segments {
        answers.push(("segments", Ok(Answer::Segments(list.iter().map(segment).collect()))));
    }
    if let Some(list) = &record.pairs {
        answers.push(("pairs", list.iter().map(pair).collect::<Result<_>>().map(Answer::Pairs)));
    }
    if let Some(list) = &record.paths {
        answers.push(("paths", Ok(Answer::Paths(list.iter().map(|path| cells(path)).collect()))));
    }
    if let Some(list) = &record.rectangles {
        answers.push(("rectangles", Ok(Answer::Rectangles(list.iter().map(rectangle).collect()))));
    }
    answers
}

/// The proof that a result offers, unless it has none that can be checked.
pub(crate) fn proof(record: &Record, problem: &Problem) -> Result<Option<reduce::Certificate>> {
    record
        .certificate
        .as_ref()
        .filter(|proof| !proof.is_search())
        .map(|proof| certificate::read(problem, proof))
        .transpose()
}

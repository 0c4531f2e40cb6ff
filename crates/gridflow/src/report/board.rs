//! Solutions on boards as results, and results as answers again.

use gridflow_reduce::grid_model::Cell;
use gridflow_reduce::{self as reduce, Answer, Problem, Rectangle, Solution};

use super::certificate;
use super::places::{cell, cells, described, place, places, segment};
use super::record::{End, Exact, Labels, Record, Stats, Status};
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
        unique: solution.explanation.as_ref().map(|explanation| explanation.unique),
        reason: solution.reason.clone(),
        search: solution.why_searched.clone(),
        ..Record::named(name)
    };
    if !in_full {
        return Ok(record);
    }
    match &solution.answer {
        Some(Answer::Cells(cells)) => record.cells = Some(places(cells)),
        Some(Answer::Segments(segments)) => {
            record.segments = Some(segments.iter().map(|&segment| described(problem, segment)).collect())
        }
        Some(Answer::Pairs(pairs)) => {
            record.pairs = Some(pairs.iter().map(|pair| pair.map(|end| End::Cell(place(end)))).collect())
        }
        Some(Answer::Paths(paths)) => record.paths = Some(paths.iter().map(|path| places(path)).collect()),
        Some(Answer::Rectangles(pieces)) => {
            record.rectangles = Some(
                pieces
                    .iter()
                    .map(|piece| [piece.corner.row, piece.corner.column, piece.height, piece.width])
                    .collect(),
            );
        }
        Some(_) => return Err(Error::unsupported("this form of answer")),
        None => {}
    }
    record.labels = labels(problem);
    record.certificate =
        solution.certificate.as_ref().map(|proof| certificate::write(problem, proof)).transpose()?;
    if let Some(explanation) = &solution.explanation {
        (record.always, record.never) = (Some(places(&explanation.always)), Some(places(&explanation.never)));
    }
    Ok(record)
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
    if let Some(list) = &record.cells {
        answers.push(("cells", Ok(Answer::Cells(cells(list)))));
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

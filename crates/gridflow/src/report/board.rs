//! Solutions on boards as results, and results as answers again.

use gridflow_reduce::grid_model::Cell;
use gridflow_reduce::{self as reduce, Answer, Kind, Problem, Rectangle, Solution};

use super::{End, Exact, Labels, Place, Report, Segment, Stats, Status, certificate, refused, required};
use crate::error::Result;

pub(crate) fn place(cell: Cell) -> Place {
    [cell.row, cell.column]
}

pub(crate) fn cell([row, column]: Place) -> Cell {
    Cell { row, column }
}

pub(super) fn places(cells: &[Cell]) -> Vec<Place> {
    cells.iter().copied().map(place).collect()
}

pub(super) fn cells(places: &[Place]) -> Vec<Cell> {
    places.iter().copied().map(cell).collect()
}

pub(super) fn described(problem: &Problem, segment: reduce::Segment) -> Segment {
    let (board, lines) = (problem.board(), &problem.rules().lines[segment.family as usize]);
    let step = lines.family.step();
    Segment {
        family: segment.family,
        start: place(segment.start),
        step: step.map(|step| [step.down, step.right]),
        length: step.map(|_| lines.family.cells(board, segment.start).count() as u32),
        region: lines
            .line_of(board, segment.start)
            .filter(|_| step.is_none())
            .and_then(|region| lines.names.get(region))
            .cloned(),
        price: None,
    }
}

pub(crate) fn segment(segment: &Segment) -> reduce::Segment {
    reduce::Segment { family: segment.family, start: cell(segment.start) }
}

pub(crate) fn status(status: reduce::Status) -> Status {
    match status {
        reduce::Status::Optimal => Status::Optimal,
        reduce::Status::Infeasible => Status::Infeasible,
        reduce::Status::Unbounded => Status::Unbounded,
        _ => Status::Limit,
    }
}

/// Without `in_full`, the answer and its proof are left out, which saves much time on a large board.
pub(crate) fn report(name: &str, problem: &Problem, solution: &Solution, in_full: bool) -> Report {
    let (rules, stats) = (problem.rules(), &solution.stats);
    let mut report = Report {
        kind: Some(rules.kind.to_string()),
        status: status(solution.status),
        value: solution.value.map(Exact),
        bound: solution.bound.map(Exact),
        count: solution.answer.as_ref().map(|answer| answer.count() as u64),
        unique: solution.explanation.as_ref().map(|explanation| explanation.unique),
        reason: solution.reason.clone(),
        search: solution.why_searched.clone(),
        stats: Some(Stats::new(
            &stats.engines,
            [problem.board().len(), stats.nodes, stats.edges],
            [stats.reduce, stats.solve, stats.check],
        )),
        ..Report::named(name)
    };
    if !in_full {
        return report;
    }
    match &solution.answer {
        Some(Answer::Cells(cells)) => report.cells = Some(places(cells)),
        Some(Answer::Segments(segments)) => {
            report.segments = Some(segments.iter().map(|&segment| described(problem, segment)).collect())
        }
        Some(Answer::Pairs(pairs)) => {
            report.pairs = Some(pairs.iter().map(|pair| pair.map(|end| End::Cell(place(end)))).collect())
        }
        Some(Answer::Paths(paths)) => report.paths = Some(paths.iter().map(|path| places(path)).collect()),
        Some(Answer::Rectangles(pieces)) => {
            report.rectangles = Some(
                pieces
                    .iter()
                    .map(|piece| [piece.corner.row, piece.corner.column, piece.height, piece.width])
                    .collect(),
            );
        }
        _ => {}
    }
    let [rows, columns] =
        [&rules.row_labels, &rules.column_labels].map(|labels| (!labels.is_empty()).then(|| labels.clone()));
    report.labels = (rows.is_some() || columns.is_some()).then_some(Labels { rows, columns });
    report.certificate = solution.certificate.as_ref().map(|proof| certificate::write(problem, proof));
    if let Some(explanation) = &solution.explanation {
        (report.always, report.never) = (Some(places(&explanation.always)), Some(places(&explanation.never)));
    }
    report
}

/// The answer that a result claims for a problem of this kind.
pub(crate) fn answer(report: &Report, kind: Kind) -> Result<Answer> {
    let pair = |ends: &[End; 2]| match *ends {
        [End::Cell(a), End::Cell(b)] => Ok([cell(a), cell(b)]),
        _ => Err(refused("a pair must be two cells")),
    };
    let rectangle =
        |&[row, column, height, width]: &[u32; 4]| Rectangle { corner: Cell { row, column }, height, width };
    Ok(match kind {
        Kind::Cover => {
            Answer::Segments(required(&report.segments, "segments")?.iter().map(segment).collect())
        }
        Kind::Pairs => {
            Answer::Pairs(required(&report.pairs, "pairs")?.iter().map(pair).collect::<Result<_>>()?)
        }
        Kind::Paths => {
            Answer::Paths(required(&report.paths, "paths")?.iter().map(|path| cells(path)).collect())
        }
        Kind::Partition => {
            Answer::Rectangles(required(&report.rectangles, "rectangles")?.iter().map(rectangle).collect())
        }
        _ => Answer::Cells(cells(required(&report.cells, "cells")?)),
    })
}

/// A segment is known by its family and start, so a `step` that says otherwise would mislead a reader.
pub(crate) fn same_directions(report: &Report, problem: &Problem) -> Result<()> {
    for segment in report.segments.iter().flatten() {
        let own = problem.rules().lines.get(segment.family as usize).and_then(|lines| lines.family.step());
        if let Some(claimed) = segment.step
            && !own.is_some_and(|own| {
                [own, own.reversed()].iter().any(|step| [step.down, step.right] == claimed)
            })
        {
            return Err(refused(format!("family {} does not have the step {claimed:?}", segment.family)));
        }
    }
    Ok(())
}

/// The proof that a result offers, unless it has none that can be checked.
pub(crate) fn proof(report: &Report, problem: &Problem) -> Result<Option<reduce::Certificate>> {
    report
        .certificate
        .as_ref()
        .filter(|proof| !proof.is_search())
        .map(|proof| certificate::read(problem, proof))
        .transpose()
}

//! The pictures of a batch's page.

use gridflow_reduce::grid_model::{Board, Cell};
use gridflow_reduce::{Certificate, Kind, Segment};

use super::canvas::{Subject, Trace};
use super::scene::PicturePart;
use super::{compose, svg};
use crate::render::Mark;
use crate::report::record::Record;
use crate::report::{Status, board, places};
use crate::watch::Watch;

/// A small picture without words, from a batch's log alone. `None` if the record holds no board.
pub(crate) fn thumbnail(record: &Record) -> Option<String> {
    let board_of_roles = Board::from_rows(record.board.as_ref()?).ok().filter(|board| !board.is_empty())?;
    let (rows, columns) = (board_of_roles.rows(), board_of_roles.columns());
    let answer = board::answers(record).pop().and_then(|(_, answer)| answer.ok());
    let shortage = record.certificate.as_ref().filter(|_| record.status == Status::Infeasible);
    let [need, allow] = shortage.map_or([&None, &None], |proof| [&proof.need, &proof.allow]);
    // The rules are not at hand, so a segment is drawn from its own step and length.
    let trace = |wanted: &Segment| {
        let mut described = [&record.segments, need, allow].into_iter().flatten().flatten();
        let run = described.find(|segment| places::segment(segment) == *wanted);
        let ([down, right], length) = run.and_then(|run| run.step.zip(run.length)).unwrap_or_default();
        let along = |from: u32, by: i32, steps: u32, size: u32| {
            (i64::from(from) + i64::from(by) * i64::from(steps)).rem_euclid(size.into()) as u32
        };
        let at = |steps| Cell {
            row: along(wanted.start.row, down, steps, rows),
            column: along(wanted.start.column, right, steps, columns),
        };
        Trace { cells: (0..length.min(rows * columns)).map(at).collect(), is_line: true }
    };
    let [need, allow] = [need, allow].map(|list| list.iter().flatten().map(places::segment).collect());
    let proof = shortage.map(|proof| match &proof.cells {
        Some(chain) => Certificate::Chain(places::cells(chain)),
        None => Certificate::Shortage { need, allow },
    });
    let subject = Subject {
        board: &board_of_roles,
        mark: record.kind.as_deref().and_then(Kind::from_name).map_or(Mark::Area, Mark::of),
        answer: answer.as_ref(),
        proof: proof.as_ref(),
        trace: &trace,
        report: None,
    };
    let watch = Watch::default();
    svg::document(&compose::scene(&subject, PicturePart::Board, &watch).ok()?, &watch).ok()
}

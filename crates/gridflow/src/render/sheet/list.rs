//! An answer as CSV, with a line for each of its parts.

use std::io::{self, Write};

use gridflow_reduce::grid_model::Cell;
use gridflow_reduce::{Answer, Number, Problem};

use super::families::{self, Field};
use super::marks::{headings, side_name};
use crate::error::{Error, Result};
use crate::formats::labels::Axis;
use crate::render::{inert, places};
use crate::report::Report;

/// Keeps the cause, by which a closed pipe is known.
pub(super) fn unwritten(error: csv::Error) -> Error {
    if let csv::ErrorKind::Io(cause) = error.kind() {
        return io::Error::new(cause.kind(), cause.to_string()).into();
    }
    Error::new(error)
}

struct List<'a> {
    out: csv::Writer<&'a mut dyn Write>,
    /// Which of several optima this is, from 1.
    position: Option<usize>,
}

impl List<'_> {
    fn header(&mut self, names: &[&str]) -> Result<()> {
        match self.position {
            None => self.out.write_record(names).map_err(unwritten),
            Some(1) => self.out.write_record(["solution"].iter().chain(names)).map_err(unwritten),
            Some(_) => Ok(()),
        }
    }

    fn line(&mut self, fields: &[&[String]]) -> Result<()> {
        let position = self.position.map(|position| position.to_string());
        self.out.write_record(position.iter().chain(fields.iter().copied().flatten())).map_err(unwritten)
    }
}

pub(super) fn write(out: &mut dyn Write, report: &Report) -> Result<()> {
    let mut list = List { out: csv::Writer::from_writer(out), position: report.position };
    if let (Some(problem), Some(answer)) = (report.problem(), report.answer()) {
        on_board(&mut list, problem, answer)?;
    } else if let Some(solved) = report.solved().filter(|solved| solved.values().is_some()) {
        let mut is_header = true;
        families::list(&solved.program, &solved.tables(), |fields| {
            let texts: Vec<String> = fields.iter().map(Field::text).collect();
            if std::mem::take(&mut is_header) {
                return list.header(&texts.iter().map(String::as_str).collect::<Vec<_>>());
            }
            list.line(&[&texts])
        })?;
    } else if let Some(arcs) = report.arc_flows() {
        list.header(&["tail", "head", "flow"])?;
        for (tail, head, flow) in arcs {
            list.line(&[&[tail.to_string(), head.to_string(), flow.to_string()]])?;
        }
    } else if let Some(pairs) = report.matched_ids() {
        list.header(&["left", "right"])?;
        for ids in pairs {
            list.line(&[&ids.map(|id| id.to_string())])?;
        }
    }
    Ok(list.out.flush()?)
}

fn on_board(list: &mut List, problem: &Problem, answer: &Answer) -> Result<()> {
    let board = problem.board();
    let [rows, columns] = [Axis::Rows, Axis::Columns].map(|axis| headings(problem, axis));
    let place = |cell: Cell| [inert(&rows[cell.row as usize]), inert(&columns[cell.column as usize])];
    let number = |units: i128| Number::new(units, problem.rules().decimals).to_string();
    match answer {
        Answer::Cells(_) | Answer::Amounts(_) => {
            list.header(&["row", "column", "amount", "weight"])?;
            for (cell, amount) in places::amounts(answer).unwrap_or_default() {
                list.line(&[&place(cell), &[amount.to_string(), number(board.weight(cell))]])?;
            }
        }
        Answer::Segments(segments) => {
            list.header(&["row", "column", "family", "name"])?;
            for &segment in segments {
                let described = [(segment.family + 1).to_string(), inert(&problem.name_of(segment))];
                list.line(&[&place(segment.start), &described])?;
            }
        }
        Answer::Pairs(pairs) => {
            list.header(&["row", "column", "other_row", "other_column", "weight"])?;
            for &[a, b] in pairs {
                list.line(&[&place(a), &place(b), &[number(board.weight(a) + board.weight(b))]])?;
            }
        }
        Answer::Paths(walks) => {
            list.header(&["walk", "step", "row", "column", "weight"])?;
            for (walk, cells) in (1u64..).zip(walks) {
                for (step, &cell) in (1u64..).zip(cells) {
                    let weight = number(board.weight(cell));
                    list.line(&[&[walk.to_string(), step.to_string()], &place(cell), &[weight]])?;
                }
            }
        }
        Answer::Rectangles(pieces) => {
            list.header(&["row", "column", "height", "width"])?;
            for piece in pieces {
                list.line(&[&place(piece.corner), &[piece.height.to_string(), piece.width.to_string()]])?;
            }
        }
        Answer::Sides(sides) => {
            list.header(&["row", "column", "side", "cost"])?;
            for (cell, step) in places::fences(board, Some(problem), sides) {
                let cost = problem.rules().sides.as_ref().map_or(0, |costs| costs.at(board, cell, step));
                list.line(&[&place(cell), &[side_name(step).to_owned(), number(cost)]])?;
            }
        }
        _ => return Err(Error::unsupported("a list of this form of answer")),
    }
    Ok(())
}

//! An earlier answer to a `place` problem, and what has changed since.
//!
//! It is matched to the board by labels, so rows and columns may have moved, come and gone.

use std::collections::BTreeMap;

use gridflow_reduce::grid_model::{Board, Cell};
use gridflow_reduce::{Answer, Number, Options, Problem};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Exit, Result};
use crate::formats::Content;
use crate::formats::file::File;
use crate::formats::form::Form;
use crate::formats::labels::Axis;
use crate::formats::reading::Reading;
use crate::formats::text::Text;
use crate::render::places::amounts;
use crate::render::sheet::{Matched, Origin, Stranger, by_labels, headings, read};
use crate::report::board::answers;
use crate::report::record::{Place, Record};

#[derive(Debug)]
pub(crate) struct Earlier {
    /// Its name in `[data]`.
    pub(crate) name: String,
    pub(crate) file: String,
    /// In reading order.
    amounts: Vec<(Cell, u64)>,
    strangers: Vec<Stranger>,
}

/// A cell whose amount differs from that in the earlier answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Change {
    pub(crate) row: String,
    pub(crate) column: String,
    /// `None` if the board no longer has that row or column.
    pub(crate) cell: Option<Place>,
    pub(crate) before: u64,
    pub(crate) after: u64,
}

impl Earlier {
    pub(crate) fn read(
        name: &str,
        file: File,
        problem: &Problem,
        form: &Form,
        options: &Options,
    ) -> Result<Earlier> {
        let (file_name, extension) = (file.name.clone(), file.extension());
        let read = || match Content::new(file, &Reading::default(), &[])? {
            Content::Text(_, text)
                if extension.starts_with("json") || text.content.trim_start().starts_with('{') =>
            {
                result(&text, problem)
            }
            content => {
                let (answer, strangers) =
                    read::answer(content, &extension, (problem, form), Origin::EarlierBoard, options)?;
                Ok((amounts(&answer).ok_or_else(no_placement)?, strangers))
            }
        };
        // What `verify` would refuse is bad input here.
        let as_input = |error: Error| {
            if error.exit() == Exit::Refused { error.with_exit(Exit::BadInput) } else { error }
        };
        let (mut amounts, strangers) = read().map_err(|error| as_input(error).in_file(&file_name))?;
        amounts.sort_unstable();
        if let Some([(twice, _), _]) = amounts.array_windows().find(|[a, b]| a.0 == b.0) {
            let cause = format!("{} is chosen twice", problem.place_of(*twice));
            return Err(Error::new(cause).in_file(file_name).cure("keep one of the two"));
        }
        if let ([], [(row, column, _), ..]) = (&amounts[..], &strangers[..]) {
            let cause = format!("none of its cells, such as {row} → {column}, is on this board");
            return Err(Error::new(cause)
                .in_file(file_name)
                .cure("give its rows and columns the board's labels"));
        }
        Ok(Earlier { name: name.to_owned(), file: file_name, amounts, strangers })
    }

    /// The amount on each cell of the board.
    pub(crate) fn by_cell(&self, board: &Board) -> Vec<Number> {
        let amount =
            |cell| self.amounts.binary_search_by_key(&cell, |held| held.0).map_or(0, |at| self.amounts[at].1);
        board.cells().map(|cell| Number::new(amount(cell).into(), 0)).collect()
    }

    /// In reading order, and then those that are no longer on the board.
    pub(crate) fn changes(&self, problem: &Problem, answer: &Answer) -> Vec<Change> {
        let mut both: BTreeMap<Cell, [u64; 2]> =
            self.amounts.iter().map(|&(cell, amount)| (cell, [amount, 0])).collect();
        for (cell, amount) in amounts(answer).unwrap_or_default() {
            both.entry(cell).or_default()[1] = amount;
        }
        let [rows, columns] = [Axis::Rows, Axis::Columns].map(|axis| headings(problem, axis));
        let changed =
            both.into_iter().filter(|(_, [before, after])| before != after).map(|(cell, [before, after])| {
                Change {
                    row: rows[cell.row as usize].clone(),
                    column: columns[cell.column as usize].clone(),
                    cell: Some([cell.row, cell.column]),
                    before,
                    after,
                }
            });
        let gone = |(row, column, before): Stranger| Change { row, column, cell: None, before, after: 0 };
        changed.chain(self.strangers.iter().cloned().map(gone)).collect()
    }
}

fn no_placement() -> Error {
    Error::new("this file holds no choice of cells")
        .cure("give a sheet or a result of a `place` problem that had an answer")
}

fn result(text: &Text, problem: &Problem) -> Result<Matched> {
    let record = Record::parse(&text.content).map_err(|error| {
        Error::new(format!("this is not a result: {error}"))
            .cure("give JSON like that of `gridflow solve --format json`")
    })?;
    let (_, answer) =
        answers(&record).into_iter().find(|(field, _)| *field == "cells").ok_or_else(no_placement)?;
    let labels = record
        .labels
        .as_ref()
        .map_or([None, None], |labels| [labels.rows.as_deref(), labels.columns.as_deref()]);
    Ok(by_labels(problem, labels, &amounts(&answer?).unwrap_or_default()))
}

//! Refuses the rows and columns of a grid that would be read as cells, but most likely are none.
//!
//! What the user has stated turns a refusal into a warning, or spares it.

use gridflow_reduce::grid_model::Role;

use super::cells::{At, Class, across, down};
use super::fill::{naming, unknown_symbol};
use super::frame::{Frame, KEEPING, ignoring, quota_cure};
use super::{likeness, vocabulary};
use crate::error::{Error, Result, excerpt};
use crate::formats::drawing::{Drawing, Meaning};
use crate::formats::labels::Axis;

pub(super) fn refuse_lines_that_are_no_board(frame: &Frame) -> Result<()> {
    if !frame.request.states_all_labels() {
        let suspects = [totals(frame, Axis::Columns), totals(frame, Axis::Rows), numbers_among_ticks(frame)];
        for (axis, doubt) in suspects.into_iter().flatten() {
            if !frame.request.states_labels(axis) {
                return Err(doubt);
            }
            frame.warn(doubt);
        }
    }
    refuse_ragged_rows(frame)
}

fn totals(frame: &Frame, axis: Axis) -> Option<(Axis, Error)> {
    let (cells, labels) = (frame.cells, frame.label_cells(axis));
    // Sums are often left without a label, at the end.
    let first_bare = labels.iter().position(|&at| cells.text(at).is_empty());
    let bare = labels.last().filter(|_| labels.len() > 2 && first_bare == Some(labels.len() - 1));
    let &at = labels.iter().find(|&&at| vocabulary::says_total(cells.text(at))).or(bare)?;
    let leaving_out =
        if Some(&at) == bare { "delete it".to_owned() } else { ignoring(&excerpt(cells.text(at))) };
    let doubt = cells.fault(at.0, at.1, "this looks like a line of totals, which is no part of a board");
    Some((axis, doubt.cure(format!("{leaving_out}; {KEEPING}"))))
}

/// In a sheet of ticks, a whole row or column of numbers is quotas or ids, and not one more person or shift.
fn numbers_among_ticks(frame: &Frame) -> Option<(Axis, Error)> {
    let Frame { cells, rows, columns, .. } = frame;
    let label_column = frame.label_column.filter(|_| !frame.header.is_empty())?;
    let is_tick = |at: At| {
        cells
            .tile(cells.text(at))
            .is_some_and(|tile| tile.role == Role::Open && !matches!(&*tile.symbol, "" | "."))
    };
    if cells.named.is_empty() || !cells.of_class(rows, columns, Class::Symbol).any(is_tick) {
        return None;
    }
    let numerals = || cells.of_class(rows, columns, Class::Numeral);
    let first = numerals().next()?;
    let (mut in_row, mut in_column) = (vec![0; cells.height()], vec![0; cells.width()]);
    for (row, column) in numerals() {
        in_row[row] += 1;
        in_column[column] += 1;
    }
    let most_of = |numerals: usize, all: usize| numerals > 1 && numerals + 1 >= all;
    let row = rows.iter().copied().find(|&row| most_of(in_row[row], columns.len()));
    let column = columns.iter().copied().find(|&column| most_of(in_column[column], rows.len()));
    if !numerals().all(|at| Some(at.0) == row || Some(at.1) == column) {
        return None;
    }
    let (axis, label) = match column {
        Some(column) if column == first.1 => (Axis::Columns, frame.heading_text(column)),
        _ => (Axis::Rows, cells.text((first.0, label_column))),
    };
    let doubt = cells.fault(
        first.0,
        first.1,
        "this line of numbers, in a table of symbols, looks like quotas or ids",
    );
    Some((axis, doubt.cure(quota_cure(axis, &excerpt(label)))))
}

/// A row that stops early may have lost a cell anywhere, so it is not filled out silently.
fn refuse_ragged_rows(frame: &Frame) -> Result<()> {
    let cells = frame.cells;
    let width = frame.columns.last().map_or(0, |last| last + 1);
    let Some(&row) =
        frame.header.last().into_iter().chain(&frame.rows).find(|&&row| cells.length(row) < width)
    else {
        return Ok(());
    };
    let cure = likeness::layout_cure(cells, &frame.filled_rows(), &Vec::from_iter(0..width));
    Err(cells
        .fault(row, width, format!("this row has {} cells, but the longest has {width}", cells.length(row)))
        .cure(cure.unwrap_or("make all rows equally long, and remove notes below the table")))
}

/// `whole_width` has the column of labels too.
pub(super) fn unknown_cell(frame: &Frame, at: At, whole_width: &[usize]) -> Error {
    let Frame { cells, rows, columns, .. } = frame;
    let heading = frame.heading_text(at.1);
    unknown_symbol(cells, at, |word| {
        let is_on_top = at.0 == rows[0];
        let is_tick = across(at.0, columns).filter(|&other| cells.class(other) == Class::Words).count() > 1
            && !cells.column_has(&rows[1..], at.1, Class::is_data);
        let granting = format!("give it a role: `tiles = {{ {word:?} = \"open\" }}`");
        let is_lower_header = is_on_top
            && frame.header.len() == 1
            && !cells.classes(at.0).iter().any(|class| class.is_data())
            && cells.column_has(&rows[1..], at.1, Class::is_data);
        if let Some(cure) = likeness::layout_cure(cells, rows, whole_width) {
            format!("{cure}; if it is a tick, {granting}")
        } else if is_lower_header && columns.len() > 1 {
            format!("if the table has two header rows, add `--header 2`; otherwise {}", naming(word))
        } else if rows.len() > 1 && !heading.is_empty() && cells.are_names(down(rows, at.1)) && !is_tick {
            format!("if this column holds notes, {}; otherwise {}", ignoring(&excerpt(heading)), naming(word))
        } else if is_on_top && (frame.header.is_empty() || frame.label_column.is_none()) {
            format!(
                "write a plain number, or {granting}; if it is a label, add `--header true` or `--row-labels true`"
            )
        } else if is_on_top && is_tick {
            granting
        } else {
            naming(word)
        }
    })
}

/// As a board, a table of only 0s and 1s is ambiguous. As weights it is plain enough.
pub(super) fn refuse_bits(frame: &Frame, drawing: &Drawing) -> Result<()> {
    let weights = &drawing.weights;
    let holds_only_bits = frame.request.is_board
        && drawing.symbols.iter().all(|symbol| symbol.meaning != Meaning::Tile || symbol.text == "1")
        && weights.decimals() == 0
        && weights.iter().all(|units| matches!(units, None | Some(0 | 1)));
    let Some(zero) = holds_only_bits.then(|| weights.iter().position(|units| units == Some(0))).flatten()
    else {
        return Ok(());
    };
    let cause = "a table of only 0s and 1s is ambiguous: either could be open, or both could be weights";
    let cure = "name them in a problem file: `tiles = { 0 = \"gap\", 1 = \"open\" }`; or give the table as `weights-file`";
    Err(frame
        .cells
        .fault(frame.rows[zero / drawing.columns], frame.columns[zero % drawing.columns], cause)
        .cure(cure))
}

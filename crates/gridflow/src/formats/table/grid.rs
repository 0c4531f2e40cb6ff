//! The usual layout: a row for each row of the board, perhaps below a header and beside a column of labels.

use gridflow_reduce::grid_model::Role;

use super::cells::{At, Cells, Class, across, down};
use super::fill::{Filler, is_near_miss};
use super::frame::{Frame, stating};
use super::{guards, likeness, vocabulary, warnings};
use crate::error::{Error, Result, excerpt};
use crate::formats::drawing::Drawing;
use crate::formats::labels::Axis;
use crate::formats::reading::RowLabels;

pub(super) fn read(frame: &mut Frame) -> Result<Drawing> {
    let (cells, request) = (frame.cells, frame.request);
    let header_rows = request.reading.header.unwrap_or_else(|| has_header(frame).into());
    frame.take_header(header_rows);
    frame.set_aside(Axis::Columns, request.sides.iter().filter(|side| side.0 == Axis::Rows))?;
    let whole_width = frame.used_columns();
    let label_column = match frame.stated_label_column()? {
        Some(stated) => stated,
        None => find_label_column(frame)?,
    };
    frame.take_label_column(label_column);
    if request.reading.header.is_none() && frame.header.is_empty() {
        refuse_header_of_numbers(frame)?;
    }
    frame.set_aside(Axis::Rows, request.sides.iter().filter(|side| side.0 == Axis::Columns))?;
    pass_over_text_columns(frame, &whole_width)?;
    drop_padding(frame);
    if frame.rows.is_empty() || frame.columns.is_empty() {
        return Err(Error::new("the table has no cells below its header and beside its labels")
            .in_file(cells.file())
            .cure("fill it with numbers, or with symbols such as `.` and `#`; `--delimiter` says what parts them"));
    }
    guards::refuse_lines_that_are_no_board(frame)?;

    let (rows, columns) = (&frame.rows, &frame.columns);
    if let Some(at) = cells.of_class(rows, columns, Class::Words).next() {
        return Err(guards::unknown_cell(frame, at, &whole_width));
    }
    let side_cells = |axis: Axis, line: usize| -> Vec<At> {
        if axis == Axis::Rows { down(rows, line).collect() } else { across(line, columns).collect() }
    };
    let beside: Vec<At> = frame.sides.iter().flat_map(|side| side_cells(side.axis, side.line)).collect();
    let mut filler = Filler::new(frame, [rows.len(), columns.len()], rows, columns, &beside)?;
    filler.push_rows(rows, columns)?;
    for side in &frame.sides {
        filler.add_side(side.axis, side.name, side_cells(side.axis, side.line).into_iter().map(Some));
    }
    if frame.header.len() == 2 {
        let uppers = frame.upper_cells();
        filler.add_side(Axis::Columns, "header", columns.iter().map(|&column| Some(uppers[column])));
    }
    let mut drawing = filler.finish()?;
    drawing.margins.rows.labels = frame.labels(Axis::Rows);
    drawing.margins.columns.labels = frame.labels(Axis::Columns);
    guards::refuse_bits(frame, &drawing)?;
    warnings::warn_of_doubts(frame, &drawing, &whole_width);
    frame.describe(&description(frame));
    Ok(drawing)
}

fn description(frame: &Frame) -> String {
    let header = ["no header", "a header", "two header rows"][frame.header.len().min(2)];
    let labels = match frame.label_column.map(|column| (column, frame.heading_text(column))) {
        None => "no row labels".to_owned(),
        Some((column, "")) => format!("row labels in column {}", column + 1),
        Some((_, heading)) => format!("row labels under `{}`", excerpt(heading)),
    };
    format!("with {header} and {labels}")
}

/// The first row and column that are in use, which may be labels, and the lines that follow them.
struct Corner<'a> {
    cells: &'a Cells<'a>,
    at: At,
    rows_below: Vec<usize>,
    columns_beside: Vec<usize>,
}

impl<'a> Corner<'a> {
    fn of(frame: &Frame<'a>) -> Option<Self> {
        let mut rows_below = frame.filled_rows();
        let mut columns_beside = frame.used_columns();
        let column = *columns_beside.first()?;
        columns_beside.remove(0);
        let at = match frame.heading(column) {
            Some(heading) => heading,
            None if rows_below.is_empty() => return None,
            None => (rows_below.remove(0), column),
        };
        Some(Corner { cells: frame.cells, at, rows_below, columns_beside })
    }

    fn text(&self) -> &'a str {
        self.cells.text(self.at)
    }

    fn across(&self) -> Vec<At> {
        across(self.at.0, &self.columns_beside).collect()
    }

    fn down(&self) -> Vec<At> {
        down(&self.rows_below, self.at.1).collect()
    }

    fn leads_names(&self, line: &[At]) -> bool {
        self.cells.are_names(line.iter().copied())
            || (line.is_empty() && self.cells.class(self.at) == Class::Words)
    }

    fn leads_numerals(&self, line: &[At]) -> bool {
        line.iter().all(|&at| self.cells.class(at) == Class::Numeral)
    }

    /// One stray word beside a number is a fault in the data, not a label.
    fn is_in_data(&self, line: &[At]) -> bool {
        line.len() < 2 && self.cells.class(self.at) == Class::Numeral
    }

    /// Whether a line of numbers is as likely to be labels as weights.
    fn may_lead_ids(&self, line: &[At]) -> bool {
        self.cells.counts_up(line)
            || (vocabulary::names_things(self.text()) && self.cells.least_id(line).is_some())
            || self.cells.stands_apart(line, &self.rows_below, &self.columns_beside)
    }
}

fn has_header(frame: &Frame) -> bool {
    if let Some(RowLabels::Headed(_)) = frame.request.reading.row_labels {
        return true;
    }
    let Some(corner) = Corner::of(frame) else { return false };
    let top = corner.across();
    if frame.has_named_line(Axis::Columns, top.iter().copied()) {
        return true;
    }
    let heads_labels =
        vocabulary::heads_labels(corner.text()) && corner.text() != "#" && !corner.text().contains(' ');
    let numbers_symbols = || {
        corner.leads_numerals(&top)
            && frame
                .cells
                .of_class(&corner.rows_below, &corner.columns_beside, Class::Numeral)
                .next()
                .is_none()
    };
    let is_header = corner.leads_names(&top)
        || (corner.leads_names(&corner.down()) && (heads_labels || numbers_symbols()));
    is_header && !corner.is_in_data(&top)
}

fn find_label_column(frame: &Frame) -> Result<Option<usize>> {
    let Some(corner) = Corner::of(frame) else { return Ok(None) };
    let (cells, rows, (row, first)) = (frame.cells, &corner.rows_below, corner.at);
    let left = corner.down();
    let has_header = !frame.header.is_empty();
    let has_names = corner.leads_names(&left);
    let is_announced = has_header
        && vocabulary::heads_labels(corner.text())
        && (corner.leads_numerals(&left) || cells.all_differ(left.iter().copied()));
    let is_first = (has_names || is_announced) && !corner.is_in_data(&left);
    if !has_header {
        let is_first = is_first || frame.has_named_line(Axis::Rows, left.iter().copied());
        return Ok(is_first.then_some(first));
    }

    // Under a header the names need not come first. Of several columns of text, they are the one that tells the
    // rows apart and that no form has stamped.
    let holds_names = |&column: &usize| {
        cells.column_has(rows, column, |class| class == Class::Words) && cells.are_names(down(rows, column))
    };
    let mut elsewhere = corner.columns_beside.iter().copied().filter(holds_names);
    let rank = |column: usize| (cells.are_stamps(down(rows, column)), !cells.all_differ(down(rows, column)));
    if is_first {
        let is_text = |&column: &usize| !cells.column_has(rows, column, Class::is_data);
        let is_better = |&column: &usize| {
            rank(column) < rank(first) && (rank(first).0 || column == corner.columns_beside[0])
        };
        let leading_text = corner.columns_beside.iter().copied().take_while(is_text);
        let better = leading_text.filter(holds_names).find(is_better).filter(|_| has_names);
        return Ok(Some(better.unwrap_or(first)));
    }
    if frame.has_named_line(Axis::Rows, left.iter().copied()) {
        return Ok(Some(first));
    }
    if corner.may_lead_ids(&left) {
        let cause = "this column could be labels that are numbers, or the first column of weights";
        return Err(cells.fault(row, first, cause).cure(stating("row-labels")));
    }
    let Some(names) = elsewhere.next().filter(|_| rows.len() > 1) else { return Ok(None) };
    Ok(Some(elsewhere.find(|&other| rank(other) < rank(names) && rank(names).0).unwrap_or(names)))
}

/// A first row that may well be labels is not read as weights unless the user says so.
fn refuse_header_of_numbers(frame: &Frame) -> Result<()> {
    let cells = frame.cells;
    let mut rows = frame.filled_rows();
    let mut columns = frame.used_columns();
    let (Some(&row), Some(&column)) = (rows.first(), frame.label_column.as_ref().or(columns.first())) else {
        return Ok(());
    };
    rows.remove(0);
    columns.retain(|&other| other != column);
    let corner = Corner { cells, at: (row, column), rows_below: rows, columns_beside: columns };
    let top = corner.across();
    let is_framed = corner.text().is_empty() && cells.counts_up(&top) && cells.counts_up(&corner.down());
    if is_framed || (frame.label_column.is_some() && corner.may_lead_ids(&top)) {
        let cause = "this row could be a header of numbers, or the first row of weights";
        return Err(cells.fault(row, column, cause).cure(stating("header")));
    }
    Ok(())
}

/// Under a header, a column with text and no data holds notes, time stamps or the like.
fn pass_over_text_columns(frame: &mut Frame, whole_width: &[usize]) -> Result<()> {
    if frame.header.is_empty() {
        return Ok(());
    }
    let (cells, rows) = (frame.cells, frame.filled_rows());
    let has_data = |column: &usize| cells.column_has(&rows, *column, Class::is_data);
    let (Some(first_data), Some(last_data)) =
        (frame.columns.iter().copied().find(has_data), frame.columns.iter().copied().rfind(has_data))
    else {
        return Ok(());
    };
    let is_free_text = |column: &usize| {
        if has_data(column) || !cells.column_has(&rows, *column, |class| class == Class::Words) {
            return false;
        }
        let texts = || down(&rows, *column).map(|at| cells.text(at)).filter(|text| !text.is_empty());
        // One word, over and over between the data, is a symbol that has no tile yet.
        let first = texts().next();
        let is_one_word = texts().all(|text| Some(text) == first && !text.contains(' '));
        let is_symbol = is_one_word && (first_data..last_data).contains(column);
        !is_symbol && !texts().any(|text| is_near_miss(cells, text))
    };
    let mut text_columns = Vec::new();
    for column in &frame.columns {
        text_columns.extend(is_free_text(column).then_some(*column));
        cells.watch.tick(rows.len())?;
    }
    let Some(&first) = text_columns.first() else { return Ok(()) };

    let layout_cure = likeness::layout_cure(cells, &rows, whole_width);
    let has_own_labels = frame.label_column.is_some_and(|column| {
        cells.all_differ(down(&rows, column))
            && whole_width.iter().find(|&&other| !cells.are_stamps(down(&rows, other))) == Some(&column)
    });
    if let Some(cure) = layout_cure
        && !has_own_labels
        && frame.request.reading.layout.is_none()
        && frame.request.reading.row_labels.is_none()
    {
        let cause = "this table has two columns of labels that repeat, so it is no grid";
        return Err(cells.fault(frame.header[0], first, cause).cure(cure));
    }
    let other_cure = layout_cure.map(|cure| format!("; {cure}")).unwrap_or_default();
    frame.pass_over(&text_columns, &other_cure);
    Ok(())
}

/// Drops empty rows and columns, except where emptiness is how this table draws cells.
fn drop_padding(frame: &mut Frame) {
    let cells = frame.cells;
    let columns = frame.used_columns();
    let is_used = |&row: &usize| {
        frame.label_column.iter().chain(&columns).any(|&column| cells.class((row, column)) != Class::Empty)
    };
    let rows: Vec<usize> = frame.rows.iter().copied().filter(is_used).collect();
    let is_padded = rows.len() < frame.rows.len() || columns.len() < frame.columns.len();
    if !is_padded {
        return;
    }
    let has_numbers = cells.of_class(&rows, &columns, Class::Numeral).next().is_some();
    let has_blanks = cells.of_class(&rows, &columns, Class::Empty).next().is_some();
    let draws_open = cells
        .of_class(&rows, &columns, Class::Symbol)
        .any(|at| cells.tile(cells.text(at)).is_some_and(|tile| tile.role == Role::Open));
    let trim = |all: &mut Vec<usize>, used: Vec<usize>, is_labelled: bool| {
        if is_labelled || (!has_blanks && (has_numbers || draws_open)) {
            *all = used;
        } else if has_numbers {
            all.retain(|line| used.first() <= Some(line) && Some(line) <= used.last());
        }
    };
    trim(&mut frame.rows, rows, frame.label_column.is_some());
    trim(&mut frame.columns, columns, !frame.header.is_empty());
}

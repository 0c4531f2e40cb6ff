//! The usual layout: a row for each row of the board, perhaps below a header and beside a column of labels.

use gridflow_reduce::grid_model::Role;

use super::cells::{At, Cells, Class, across, down};
use super::fill::Filler;
use super::frame::Frame;
use super::{likeness, suspects, symbols, titles, vocabulary};
use crate::cure::Cure;
use crate::error::{Error, Result};
use crate::formats::drawing::Drawing;
use crate::formats::labels::Axis;
use crate::formats::reading::RowLabels;
use crate::render::counted;

pub(super) fn read(frame: &mut Frame) -> Result<Drawing> {
    let (cells, reading) = (frame.cells, frame.request.reading);
    frame.take_header(reading.header.unwrap_or_else(|| has_header(frame).into()));
    frame.set_aside(Axis::Columns, &[Axis::Rows])?;
    let whole_width = frame.used_columns();
    likeness::refuse_lists(frame, &whole_width)?;
    let stated = frame.stated_label_column()?;
    frame.take_label_column(if reading.row_labels.is_some() { stated } else { label_column(frame) });
    frame.set_aside(Axis::Rows, &[Axis::Columns])?;
    frame.pass_over(&suspects::notes(frame)?);
    drop_padding(frame);
    if frame.rows.is_empty() || frame.columns.is_empty() {
        return Err(Error::new("the table has no cells below its header and beside its labels")
            .in_file(cells.file())
            .cure("fill it with numbers, or with symbols such as `.` and `#`; `--delimiter` says what parts them"));
    }
    frame.refuse_hidden_lines()?;
    refuse_ragged_rows(frame)?;
    refuse_numbers_that_may_be_labels(frame)?;
    let (rows, columns) = (&frame.rows, &frame.columns);
    symbols::refuse_unknown(frame, columns)?;

    let beside =
        Vec::from_iter(frame.sides.iter().flat_map(|side| frame.line(side.axis.across(), side.line)));
    let mut filler = Filler::new(frame, [rows.len(), columns.len()], None, columns, &beside)?;
    filler.push_rows(rows, columns)?;
    for side in &frame.sides {
        filler.add_side(side.axis, side.name, frame.line(side.axis.across(), side.line).map(Some));
    }
    if let Some(upper) = frame.header.len().checked_sub(2) {
        filler.add_side(Axis::Columns, "header", frame.header_cells().iter().map(|over| Some(over[upper])));
    }
    let mut drawing = filler.finish()?;
    drawing.margins.rows.labels = frame.labels(Axis::Rows);
    drawing.margins.columns.labels = frame.labels(Axis::Columns);
    suspects::refuse(frame, &drawing)?;
    symbols::refuse_numbers_that_may_be_tiles(frame, &drawing)?;

    let header = match frame.header.len() {
        0 => "no header".to_owned(),
        1 => "a header".to_owned(),
        count => format!("{count} header rows"),
    };
    let labels = frame
        .label_column
        .map_or("no row labels".to_owned(), |column| format!("row labels {}", frame.place_of(column)));
    let margins = &drawing.margins;
    frame.describe(&format!("with {header} and {labels}"), [&margins.rows.labels, &margins.columns.labels]);
    Ok(drawing)
}

/// The corner of what is left of the table, the cells beside it, and those below it.
fn first_lines(frame: &Frame) -> Option<(At, Vec<At>, Vec<At>)> {
    let (rows, columns) = (frame.filled_rows(), frame.used_columns());
    let (&column, beside) = columns.split_first()?;
    let (row, below) = match rows.split_first()? {
        (&row, below) if frame.header.is_empty() => (row, below),
        _ => (frame.label_cell(Axis::Columns, column).0, &rows[..]),
    };
    Some(((row, column), across(row, beside).collect(), down(below, column).collect()))
}

/// One stray word beside a number is a fault in the data, and no label.
fn leads_names(cells: &Cells, corner: At, line: &[At]) -> bool {
    let is_stray = line.len() < 2 && cells.class(corner) == Class::Numeral;
    (cells.are_names(line.iter().copied()) && !is_stray)
        || (line.is_empty() && cells.class(corner) == Class::Words)
}

/// Whether two or more cells hold the numbers from `first` on.
fn counts_from(cells: &Cells, first: usize, line: &[At]) -> bool {
    line.len() > 1 && (first..).zip(line).all(|(number, &at)| cells.text(at).parse() == Ok(number))
}

fn has_header(frame: &Frame) -> bool {
    let (cells, row_labels) = (frame.cells, &frame.request.reading.row_labels);
    let Some((corner, top, left)) = first_lines(frame) else { return false };
    let heading = cells.text(corner);
    let heads_labels = vocabulary::heads_labels(heading) && heading != "#" && !heading.contains(' ');
    let has_numbers_below = || left.iter().any(|at| cells.classes(at.0).contains(&Class::Numeral));
    let numbers_symbols = || top.iter().all(|&at| cells.class(at) == Class::Numeral) && !has_numbers_below();
    matches!(row_labels, Some(RowLabels::Headed(_)))
        || frame.has_named_line(Axis::Columns, top.iter().copied())
        || leads_names(cells, corner, &top)
        || (cells.class(corner) != Class::Numeral
            && cells.are_names(left.iter().copied())
            && (heads_labels || numbers_symbols()))
        || (heading.is_empty() && counts_from(cells, 0, &top) && counts_from(cells, 0, &left))
}

/// Under a header the labels need not come first. Of the leading columns of names, they are the first that tells the
/// rows apart and that no form has stamped.
fn label_column(frame: &Frame) -> Option<usize> {
    let cells = frame.cells;
    let (corner, _, left) = first_lines(frame)?;
    let is_named = frame.has_named_line(Axis::Rows, left.iter().copied());
    let has_names = leads_names(cells, corner, &left);
    if frame.header.is_empty() {
        return (has_names || is_named).then_some(corner.1);
    }
    let are_ids =
        left.iter().all(|&at| cells.class(at) == Class::Numeral) || cells.all_differ(left.iter().copied());
    if !has_names && (is_named || (vocabulary::heads_labels(cells.text(corner)) && are_ids)) {
        return Some(corner.1);
    }
    let (rows, columns) = (frame.filled_rows(), frame.used_columns());
    let holds_names = |&column: &usize| {
        cells.column_has(&rows, column, |class| class == Class::Words) && cells.are_names(down(&rows, column))
    };
    let is_text = |&column: &usize| !cells.column_has(&rows, column, Class::is_data);
    let first = columns.iter().position(holds_names).filter(|&first| first == 0 || rows.len() > 1)?;
    let others = columns[first + 1..].iter().copied().take_while(is_text).filter(holds_names);
    let rank =
        |&column: &usize| (cells.are_stamps(down(&rows, column)), !cells.all_differ(down(&rows, column)));
    [columns[first]].into_iter().chain(others).min_by_key(rank)
}

/// A first line of numbers is not read as weights where labels would stand, or if it numbers the others.
fn refuse_numbers_that_may_be_labels(frame: &Frame) -> Result<()> {
    let Frame { cells, rows, columns, .. } = frame;
    let (reading, corner) = (frame.request.reading, (rows[0], columns[0]));
    let is_one_column = cells.width() == 1 && reading.delimiter.is_none() && cells.delimiter().is_some();
    if is_one_column
        && let Some(at) = cells.of_class(rows, &[0], Class::Numeral).find(|&at| cells.text(at).contains(' '))
    {
        return Err(cells
            .fault(at.0, at.1, "this could be several numbers, or one with spaces between its thousands")
            .offer(Cure::read("spaces part the cells", &[("delimiter", "space")]))
            .offer(Cure::read("each line is one number", &[("delimiter", ";")])));
    }
    let may_be_labels = |axis: Axis| {
        let (line, others) = (frame.lines(axis.across())[0], &frame.lines(axis.across())[1..]);
        let mut firsts = Vec::from_iter(frame.line(axis.across(), line));
        let is_framed = cells.class(corner) == Class::Empty && !frame.has_labels(axis.across());
        firsts.drain(..usize::from(is_framed));
        if others.is_empty() || !firsts.iter().all(|&at| cells.class(at) == Class::Numeral) {
            return false;
        }
        let stem = |row| vocabulary::words(cells.text(frame.label_cell(Axis::Rows, row)));
        let has_only_bits = || {
            cells
                .of_class(rows, columns, Class::Numeral)
                .all(|at| matches!(cells.text(at).parse(), Ok(0.0 | 1.0f64)))
        };
        let differ = firsts.len() > 1 && cells.all_differ(firsts.iter().copied());
        match axis {
            Axis::Rows if frame.has_labels(Axis::Columns) => true,
            // `Worker 1` above `Worker 2` is no heading.
            Axis::Columns if frame.has_labels(Axis::Rows) => {
                let is_series = stem(line).next() == stem(others[0]).next()
                    && stem(line).count() == stem(others[0]).count();
                differ
                    && !(is_series
                        && cells
                            .text(frame.label_cell(Axis::Rows, line))
                            .ends_with(|last: char| !last.is_lowercase()))
            }
            _ if is_framed => differ && firsts.is_sorted_by_key(|&at| cells.text(at).parse::<u64>().ok()),
            _ => {
                (counts_from(cells, 0, &firsts) && (firsts.len() > 2 || !has_only_bits()))
                    || (firsts.len() > 3 && counts_from(cells, 1, &firsts))
                    || (differ && frame.stands_apart(axis))
                    || (axis == Axis::Columns
                        && cells.delimiter() == Some(b' ')
                        && firsts.len() == 2
                        && titles::is_size(cells, line))
            }
        }
    };
    let header = reading.header.is_none() && frame.header.is_empty() && may_be_labels(Axis::Columns);
    let labels = reading.row_labels.is_none() && frame.label_column.is_none() && may_be_labels(Axis::Rows);
    let is_framed = cells.class(corner) == Class::Empty;
    let (what, keys): (_, &[&str]) = match (header, labels) {
        (true, true) => ("row and column", &["header", "row-labels"]),
        (true, false) if !is_framed => ("row", &["header"]),
        (false, true) if !is_framed => ("column", &["row-labels"]),
        _ => return Ok(()),
    };
    // Labels on one side would put the other in doubt, so a bare table gets both settled at once.
    let is_bare = frame.header.is_empty()
        && frame.label_column.is_none()
        && reading.header.is_none()
        && reading.row_labels.is_none();
    let stating = |meaning, value| {
        let entry = |key| {
            if keys.contains(&key) {
                Some((key, value))
            } else {
                (is_bare && value == "true").then_some((key, "false"))
            }
        };
        Cure::read(meaning, &Vec::from_iter(["header", "row-labels"].into_iter().filter_map(entry)))
    };
    Err(cells
        .fault(corner.0, corner.1, format!("the numbers in the first {what} could be labels or weights"))
        .offer(stating("they are labels", "true"))
        .offer(stating("they are weights", "false")))
}

/// A row that stops early may have lost a cell anywhere, so it is not filled out.
fn refuse_ragged_rows(frame: &Frame) -> Result<()> {
    let (cells, width) = (frame.cells, frame.columns.last().map_or(0, |last| last + 1));
    match frame.header.last().into_iter().chain(&frame.rows).find(|&&row| cells.length(row) < width) {
        Some(&row) => Err(cells
            .fault(
                row,
                width,
                format!(
                    "this row has {}, but the longest has {width}",
                    counted(cells.length(row) as u64, "cell")
                ),
            )
            .cure("make all rows equally long, and remove notes below the table")),
        None => Ok(()),
    }
}

/// Drops empty rows and columns, except where emptiness is how this table draws cells.
fn drop_padding(frame: &mut Frame) {
    let (cells, columns) = (frame.cells, frame.used_columns());
    let is_used = |&row: &usize| {
        frame.label_column.iter().chain(&columns).any(|&column| cells.class((row, column)).is_filled())
    };
    let rows = Vec::from_iter(frame.rows.iter().copied().filter(is_used));
    if rows.len() == frame.rows.len() && columns.len() == frame.columns.len() {
        return;
    }
    let has = |class| cells.of_class(&rows, &columns, class).next().is_some();
    let (has_numbers, has_blanks) = (has(Class::Numeral), has(Class::Empty));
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

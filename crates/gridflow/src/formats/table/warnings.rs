//! Readings of a grid that follow the rules, but may well be wrong. Nothing here changes how a table is read.

use std::collections::HashMap;

use super::cells::{At, Class, across, down};
use super::frame::{Frame, leaving_out, quota_cure, stating};
use super::{likeness, vocabulary};
use crate::error::{Error, excerpt};
use crate::formats::drawing::Drawing;
use crate::formats::labels::Axis;

pub(super) fn warn_of_doubts(frame: &Frame, drawing: &Drawing, whole_width: &[usize]) {
    let mut doubts = vec![spaced_numbers(frame), other_layout(frame, whole_width)];
    for axis in [Axis::Columns, Axis::Rows] {
        if !frame.request.states_labels(axis) && frame.label_cells(axis).is_empty() {
            doubts.push(missing_labels(frame, axis));
        }
        if !frame.request.states_all_labels() && !drawing.weights.is_empty() {
            doubts.extend(quota_lines(frame, axis).into_iter().map(Some));
        }
    }
    if !frame.request.states_all_labels() {
        doubts.extend([numbers_before_labels(frame), empty_notes(frame), note_below(frame)]);
    }
    for doubt in doubts.into_iter().flatten() {
        frame.warn(doubt);
    }
}

/// The lines of `axis` have no labels, though their first cells could be some.
fn missing_labels(frame: &Frame, axis: Axis) -> Option<Error> {
    let Frame { cells, rows, columns, .. } = frame;
    let corner = (rows[0], columns[0]);
    let firsts = line_of(frame, axis.across(), corner);
    let (other_rows, other_columns) = match axis {
        Axis::Columns => (&rows[1..], &columns[..]),
        Axis::Rows => (&rows[..], &columns[1..]),
    };
    let number = |at: &At| cells.text(*at).parse::<usize>().ok();
    let counts_from = |start: usize| firsts.iter().map(number).eq((start..start + firsts.len()).map(Some));
    let is_numbering = (firsts.len() > 1 && counts_from(0)) || (firsts.len() > 3 && counts_from(1));
    let is_size =
        || firsts.iter().map(number).eq([Some(rows.len() - 1), Some(2)]) && cells.delimiter() == Some(b' ');
    let has_more = !other_rows.is_empty() && !other_columns.is_empty();
    let cause = match axis {
        Axis::Rows if !frame.header.is_empty() => {
            let heading = excerpt(frame.heading_text(corner.1));
            format!(
                "the table has a header but no column of labels, so `{heading}` is read as part of the board"
            )
        }
        _ if !has_more || cells.class(corner) != Class::Numeral => return None,
        Axis::Columns if frame.label_column.is_some() && cells.least_id(&firsts).is_some() => {
            "the table has row labels but no header, so its first row is read as weights".to_owned()
        }
        Axis::Columns if is_size() => {
            "the first row is read as weights, but it could be the table's size".to_owned()
        }
        _ if is_numbering || cells.stands_apart(&firsts, other_rows, other_columns) => {
            format!(
                "the first {} is read as weights, but it could number the {}s",
                axis.across().line(),
                axis.line()
            )
        }
        _ => return None,
    };
    let (key, at) = match axis {
        Axis::Rows => ("row-labels", frame.heading(corner.1).unwrap_or(corner)),
        Axis::Columns => ("header", corner),
    };
    let line = axis.across().line();
    Some(
        cells
            .fault(at.0, at.1, cause)
            .cure(format!("if that {line} does or does not hold labels, {}", stating(key))),
    )
}

/// Lines of counts whose label speaks of a quota, or is the odd one out at an edge of the table.
fn quota_lines(frame: &Frame, axis: Axis) -> Vec<Error> {
    let (cells, labels) = (frame.cells, frame.label_cells(axis));
    let texts: Vec<&str> = labels.iter().map(|&at| cells.text(at)).collect();
    let odd_one = odd_one_out(&texts, axis);
    let mut suspects: Vec<usize> = (0..labels.len())
        .filter(|&line| {
            // Quotas do not stand amid people, and a row called Max is a person unless it comes last.
            let is_near_edge = axis == Axis::Columns
                || line + 1 == labels.len()
                || ((line == 0 || line + 2 == labels.len()) && texts[line] != "Max");
            let says_id =
                axis == Axis::Columns && !texts[line].is_empty() && vocabulary::heads_labels(texts[line]);
            odd_one == Some(line) || says_id || (is_near_edge && vocabulary::says_quota(texts[line]))
        })
        .collect();
    // A word that many labels share, as in `Mon hours`, is what the board is about.
    if suspects.len() > 3
        || suspects.len() == labels.len()
        || (axis == Axis::Columns && frame.label_column.is_none())
    {
        suspects.clear();
    }
    let mut doubts = Vec::new();
    for line in suspects {
        let (at, label) = (labels[line], excerpt(texts[line]));
        let mut values =
            line_of(frame, axis, at).into_iter().filter(|&at| cells.class(at) != Class::Empty).peekable();
        if values.peek().is_some()
            && values.all(|at| cells.class(at) == Class::Numeral && !cells.text(at).starts_with('-'))
        {
            let cause = format!(
                "the {} `{label}` is read as part of the board, but it looks like quotas or ids",
                axis.line()
            );
            doubts.push(cells.fault(at.0, at.1, cause).cure(quota_cure(axis, &label)));
        }
    }
    doubts
}

/// The first or last label, if all others and not it have a trait in common, as `Shift 1` and `Shift 2` have.
fn odd_one_out(labels: &[&str], axis: Axis) -> Option<usize> {
    let last = labels.len().checked_sub(1).filter(|&last| last >= 3)?;
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for word in labels.iter().flat_map(|label| label.split_whitespace()) {
        *uses.entry(word).or_default() += 1;
    }
    let length = labels[1].chars().count();
    let has_digit = |label: &str| label.contains(|character: char| character.is_ascii_digit());
    let shares_word = |label: &str| label.split_whitespace().any(|word| uses[word] > 1);
    let is_abbreviation =
        |label: &str| axis == Axis::Columns && length <= 3 && label.chars().count() <= length + 1;
    let traits: [&dyn Fn(&str) -> bool; 3] = [&has_digit, &shares_word, &is_abbreviation];
    traits.into_iter().find_map(|has_trait| {
        let mut lacking = (0..labels.len()).filter(|&line| !has_trait(labels[line]));
        lacking.next().filter(|&line| (line == 0 || line == last) && lacking.next().is_none())
    })
}

/// One column of numbers on the far side of the labels is likely to be a second set of them.
fn numbers_before_labels(frame: &Frame) -> Option<Error> {
    let label_column = frame.label_column?;
    let [first, second, ..] = frame.columns[..] else { return None };
    let at = frame.heading(first).filter(|_| first < label_column && label_column < second)?;
    let label = excerpt(frame.cells.text(at));
    let cause = format!("the column `{label}` stands before the labels, but is read as part of the board");
    Some(frame.cells.fault(at.0, at.1, cause).cure(leaving_out(&label)))
}

/// A column for notes that nobody has filled in is a column of blank cells, and those may be open.
fn empty_notes(frame: &Frame) -> Option<Error> {
    let cells = frame.cells;
    let at = frame.label_cells(Axis::Columns).into_iter().find(|&at| {
        vocabulary::says_notes(cells.text(at)) && !cells.column_has(&frame.rows, at.1, Class::is_data)
    })?;
    let label = excerpt(cells.text(at));
    let cause = format!("the empty column `{label}` is read as part of the board");
    Some(cells.fault(at.0, at.1, cause).cure(leaving_out(&label)))
}

/// Text below the table, after a gap, looks like the label of one more row.
fn note_below(frame: &Frame) -> Option<Error> {
    let (cells, column) = (frame.cells, frame.label_column?);
    let is_bare = |row: &&usize| across(**row, &frame.columns).all(|at| cells.class(at) == Class::Empty);
    let &row =
        frame.rows[1..].iter().rev().take_while(is_bare).filter(|&&row| cells.follows_gap(row)).last()?;
    let label = excerpt(cells.text((row, column)));
    let cause =
        format!("`{label}` is read as a row of empty cells, but it looks like a note below the table");
    Some(cells.fault(row, column, cause).cure(leaving_out(&label)))
}

/// `400 150 300` is one number with its thousands in groups, or three.
fn spaced_numbers(frame: &Frame) -> Option<Error> {
    let cells = frame.cells;
    if cells.width() > 1 || frame.request.reading.delimiter.is_some() || cells.delimiter().is_none() {
        return None;
    }
    let at = cells.of_class(&frame.rows, &[0], Class::Numeral).find(|&at| cells.text(at).contains(' '))?;
    let cause =
        format!("`{}` is read as one number, with spaces between its thousands", excerpt(cells.text(at)));
    Some(
        cells
            .fault(at.0, at.1, cause)
            .cure("if spaces part the cells, add `--delimiter space`; if not, `--delimiter ,`"),
    )
}

/// Lists of pairs or of choices whose labels are numbers can be read as grids, to no good end.
fn other_layout(frame: &Frame, whole_width: &[usize]) -> Option<Error> {
    let Frame { cells, rows, columns, .. } = frame;
    if frame.request.reading.layout.is_some() {
        return None;
    }
    let first = *whole_width.first()?;
    let is_labelled =
        frame.label_column == Some(first) || (frame.label_column.is_none() && !frame.header.is_empty());
    let (what, cure) = if columns.len() > 1
        && columns.iter().all(|&column| vocabulary::says_choice(frame.heading_text(column)))
    {
        ("its headings speak of choices", likeness::AS_CHOICES)
    } else if is_labelled
        && whole_width.len() <= 3
        && !cells.all_differ(down(rows, first))
        && likeness::looks_long(cells, rows, whole_width)
    {
        ("its first column repeats as in a list of pairs", likeness::AS_LONG)
    } else {
        return None;
    };
    let (row, column) = frame.heading(first).unwrap_or((rows[0], first));
    Some(
        cells
            .fault(row, column, format!("the table is read as a grid, but {what}"))
            .cure(format!("{cure}; if not, `--layout grid`")),
    )
}

/// The board's cells in the line that a label names.
fn line_of(frame: &Frame, axis: Axis, (row, column): At) -> Vec<At> {
    match axis {
        Axis::Rows => across(row, &frame.columns).collect(),
        Axis::Columns => down(&frame.rows, column).collect(),
    }
}

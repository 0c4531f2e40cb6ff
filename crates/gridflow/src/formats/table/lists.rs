//! The layouts that list what may be paired: `long`, with a pair on each row, and `choices`.

use std::collections::{HashMap, HashSet};

use super::cells::{At, Cells, Class, across, down};
use super::fill::{is_near_miss, naming, unknown_symbol};
use super::frame::{Frame, ignoring, leaving_out, stating};
use super::pairs::{List, Pair, Weight, draw};
use super::vocabulary;
use crate::error::{Error, Result, excerpt};
use crate::formats::drawing::Drawing;
use crate::formats::labels::{Axis, normalised, same_name};
use crate::formats::reading::RowLabels;

pub(super) fn read_long(frame: &mut Frame) -> Result<Drawing> {
    let cells = frame.cells;
    let label_column = take_labels(frame, long_header)?;
    let Some((&second, rest)) = frame.columns.split_first() else {
        return Err(too_narrow(frame, "a row label, a column label and perhaps a number"));
    };
    let (with_data, mut others): (Vec<usize>, Vec<usize>) =
        rest.iter().partition(|&&column| cells.column_has(&frame.rows, column, Class::is_data));
    if let Some(&extra) = with_data.get(1) {
        let (row, column) = frame.heading(extra).unwrap_or((frame.rows[0], extra));
        let cure = match frame.heading_text(extra) {
            "" => "delete the columns that are not needed".to_owned(),
            heading => format!("to leave this one out, {}", ignoring(&excerpt(heading))),
        };
        return Err(cells
            .fault(row, column, "in the layout `long`, only one column may hold numbers or symbols")
            .cure(cure));
    }
    // A few words over and over are symbols that have no tiles yet, and not notes.
    let is_full = |&column: &usize| !cells.column_has(&frame.rows, column, |class| class == Class::Empty);
    let holds_values = |column: &usize| {
        let mut line = down(&frame.rows, *column);
        (is_full(column) && !cells.are_names(line.clone()))
            || line.any(|at| is_near_miss(cells, cells.text(at)))
    };
    let values = with_data.first().copied().or_else(|| others.first().copied().filter(holds_values));
    others.retain(|&column| {
        Some(column) != values && cells.column_has(&frame.rows, column, |class| class == Class::Words)
    });
    frame.pass_over(&others, "");

    let mut list = List::default();
    for row in frame.rows.clone() {
        let (Some(own), Some(other)) = (label(frame, (row, label_column))?, label(frame, (row, second))?)
        else {
            continue;
        };
        let weight = match values.map(|column| (cells.class((row, column)), (row, column))) {
            None | Some((Class::Empty, _)) => Weight::One,
            Some((Class::Words, at)) => return Err(unknown_symbol(cells, at, naming)),
            Some((_, at)) => Weight::Written(at),
        };
        list.pairs.try_reserve(1)?;
        list.pairs.push(Pair {
            row: list.rows.number(own),
            column: list.columns.number(other),
            at: (row, second),
            weight,
        });
        cells.watch.tick(16)?;
    }
    let drawing = draw(frame, list, values)?;
    let weights =
        values.map_or("no weights".to_owned(), |column| format!("weights {}", place_of(frame, column)));
    let (rows, columns) = (place_of(frame, label_column), place_of(frame, second));
    frame.describe(&format!("as pairs, with rows {rows}, columns {columns} and {weights}"));
    Ok(drawing)
}

pub(super) fn read_choices(frame: &mut Frame) -> Result<Drawing> {
    let cells = frame.cells;
    let label_column = take_labels(frame, choices_header)?;
    pass_over_remarks(frame)?;
    if frame.columns.is_empty() {
        return Err(too_narrow(frame, "a label and then its choices"));
    }
    let mut list = List::default();
    for row in frame.rows.clone() {
        let Some(own) = label(frame, (row, label_column))? else { continue };
        let number = list.rows.names.len();
        if list.rows.number(own) != number {
            return Err(cells
                .fault(row, label_column, format!("`{}` has a row of choices already", excerpt(own)))
                .cure("keep one of them, or tell the two apart"));
        }
        for (rank, column) in (1..).zip(frame.columns.clone()) {
            let at = (row, column);
            if cells.class(at) != Class::Empty
                && let Some(choice) = label(frame, at)?
            {
                list.pairs.try_reserve(1)?;
                list.pairs.push(Pair {
                    row: number,
                    column: list.columns.number(choice),
                    at,
                    weight: Weight::Rank(rank),
                });
            }
        }
        cells.watch.tick(16 * frame.columns.len())?;
    }
    let drawing = draw(frame, list, None)?;
    let header = if frame.header.is_empty() { "no header" } else { "a header" };
    frame.describe(&format!("as choices, with {header} and labels {}", place_of(frame, label_column)));
    Ok(drawing)
}

fn place_of(frame: &Frame, column: usize) -> String {
    match frame.heading_text(column) {
        "" => format!("in column {}", column + 1),
        heading => format!("under `{}`", excerpt(heading)),
    }
}

fn too_narrow(frame: &Frame, wanted: &str) -> Error {
    Error::new(format!("in this layout each row needs {wanted}"))
        .in_file(frame.cells.file())
        .cure("check the table, and say what parts its cells with `--delimiter`")
}

/// What the first row of a list shows about itself.
enum FirstRow {
    Header,
    Data,
    /// Its labels occur nowhere else, as those of a header or of a lone pair would.
    Unsure,
}

/// Takes out the header, the columns that are named or stamped, and the column of row labels, which it returns.
fn take_labels(frame: &mut Frame, judge: fn(&Cells, &[usize], &[usize]) -> FirstRow) -> Result<usize> {
    let (cells, request) = (frame.cells, frame.request);
    frame.rows = frame.filled_rows();
    frame.columns = frame.used_columns();
    let Some(&top) = frame.rows.first() else { return Err(too_narrow(frame, "a label")) };
    let headings = || across(top, &frame.columns);
    let is_named = |at: At| {
        let names = request.sides.iter().map(|side| &side.1);
        names.into_iter().any(|name| same_name(name, cells.text(at)))
    };
    let header_rows = match (request.reading.header, &request.reading.row_labels) {
        (Some(count), _) => count,
        (None, Some(RowLabels::Headed(_))) => 1,
        _ if headings().any(is_named) => 1,
        _ => match judge(cells, &frame.rows, &frame.columns) {
            FirstRow::Header => 1,
            FirstRow::Data => 0,
            FirstRow::Unsure => {
                let is_sure = frame.has_named_line(Axis::Columns, headings())
                    || headings()
                        .any(|at| vocabulary::heads_list(cells.text(at)) && cells.class(at) != Class::Empty);
                if !is_sure {
                    let doubt = cells.fault(
                        top,
                        frame.columns[0],
                        "this row is read as a header, but it could be data",
                    );
                    frame.warn(doubt.cure(stating("header")));
                }
                1
            }
        },
    };
    frame.take_header(header_rows);
    frame.set_aside(Axis::Columns, request.sides.iter())?;
    if frame.rows.is_empty() {
        return Err(Error::new("the table has no rows below its header")
            .in_file(cells.file())
            .cure(stating("header")));
    }
    let stated = frame.stated_label_column()?;
    if stated == Some(None) {
        return Err(Error::new("this layout needs row labels")
            .in_file(cells.file())
            .cure("leave out `row-labels`"));
    }
    frame.pass_over(&leading_stamps(frame, stated.flatten()), "");
    let column =
        stated.flatten().or(frame.columns.first().copied()).ok_or_else(|| too_narrow(frame, "a label"))?;
    frame.take_label_column(Some(column));
    Ok(column)
}

/// The time stamps and addresses that a form puts before the labels. The last of them is itself the label, unless
/// a column follows that can be.
fn leading_stamps(frame: &Frame, label_column: Option<usize>) -> Vec<usize> {
    let Frame { cells, rows, columns, .. } = frame;
    let is_stamp = |&column: &usize| {
        Some(column) != label_column
            && cells.are_stamps(down(rows, column))
            && cells.all_differ(down(rows, column))
    };
    let mut stamps: Vec<usize> = columns.iter().copied().take_while(is_stamp).collect();
    if stamps.is_empty() || label_column.is_some() {
        return stamps;
    }
    let has_other_labels = match columns[stamps.len()..] {
        [] | [_] => false,
        [_, last] if cells.column_has(rows, last, Class::is_data) => false,
        [next, after, ..] => {
            let labels: HashSet<&str> = down(rows, next).map(|at| cells.text(at)).collect();
            !down(rows, after).any(|at| cells.class(at) == Class::Words && labels.contains(cells.text(at)))
        }
    };
    if !has_other_labels {
        stamps.pop();
    }
    stamps
}

fn long_header(cells: &Cells, rows: &[usize], columns: &[usize]) -> FirstRow {
    let (top, below) = (rows[0], &rows[1..]);
    let recurs =
        |&column: &usize| down(below, column).any(|at| same_name(cells.text(at), cells.text((top, column))));
    let heads_data = |&column: &usize| {
        cells.class((top, column)) == Class::Words
            && cells.column_has(below, column, |class| class == Class::Numeral)
    };
    if columns.iter().any(heads_data) {
        FirstRow::Header
    } else if across(top, columns).any(|at| cells.class(at) == Class::Numeral)
        || columns.iter().take(2).any(recurs)
    {
        FirstRow::Data
    } else {
        FirstRow::Unsure
    }
}

fn choices_header(cells: &Cells, rows: &[usize], columns: &[usize]) -> FirstRow {
    let (top, below, choices) = (rows[0], &rows[1..], &columns[1..]);
    let is_filled = |at: &At| cells.class(*at) != Class::Empty;
    let own: HashSet<_> =
        across(top, choices).filter(is_filled).map(|at| normalised(cells.text(at))).collect();
    let mut others = below.iter().flat_map(|&row| across(row, choices));
    let ranks = (1..=choices.len()).map(|rank| rank.to_string());
    let numbers_ranks = across(top, choices).map(|at| cells.text(at)).eq(ranks);
    if others.any(|at| own.contains(&normalised(cells.text(at))))
        && !(numbers_ranks && cells.class((top, columns[0])) != Class::Numeral)
    {
        FirstRow::Data
    } else {
        FirstRow::Unsure
    }
}

/// Among choices, free text shows in having nothing in common with the other columns, and in being stamps or longer
/// than anything that they share.
fn pass_over_remarks(frame: &mut Frame) -> Result<()> {
    let (cells, rows) = (frame.cells, frame.rows.clone());
    let filled = |column: usize| down(&rows, column).map(|at| cells.text(at)).filter(|text| !text.is_empty());
    let mut homes: HashMap<&str, Option<usize>> = HashMap::new();
    for &column in &frame.columns {
        for text in filled(column) {
            homes
                .entry(text)
                .and_modify(|home| *home = home.filter(|&home| home == column))
                .or_insert(Some(column));
        }
        cells.watch.tick(16 * rows.len())?;
    }
    let words = |text: &str| text.split_whitespace().count();
    let shared = homes.iter().filter(|(_, home)| home.is_none());
    let Some(longest_shared) = shared.map(|(text, _)| words(text)).max() else { return Ok(()) };
    let mut remarks = Vec::new();
    let mut doubt = None;
    for &column in &frame.columns {
        if filled(column).next().is_none() || filled(column).any(|text| homes[text].is_none()) {
            continue;
        }
        if filled(column).any(|text| words(text) > longest_shared + 1)
            || cells.are_stamps(down(&rows, column))
        {
            remarks.push(column);
            continue;
        }
        let heading = frame.heading_text(column);
        let is_ranked = vocabulary::says_choice(heading)
            || heading.contains(|character: char| character.is_ascii_digit());
        let is_expected = is_ranked || frame.columns.last() == Some(&column);
        if !heading.is_empty()
            && (!is_expected || vocabulary::says_notes(heading) || vocabulary::says_quota(heading))
        {
            doubt = doubt.or(frame.heading(column));
        }
    }
    if let Some(at) = doubt.filter(|_| !frame.request.states_all_labels()) {
        let name = excerpt(cells.text(at));
        let cause =
            format!("the column `{name}` is read as choices, but it has none in common with the others");
        frame.warn(cells.fault(at.0, at.1, cause).cure(leaving_out(&name)));
    }
    frame.pass_over(&remarks, "");
    Ok(())
}

/// The label in a cell, or `None` if `ignore` lists it.
fn label<'a>(frame: &mut Frame<'a>, at: At) -> Result<Option<&'a str>> {
    let text = frame.cells.text(at);
    if text.is_empty() {
        return Err(frame
            .cells
            .fault(at.0, at.1, "a label is missing here")
            .cure("fill it in, or delete the row"));
    }
    let Some(name) = frame.request.reading.ignore.iter().find(|name| same_name(name, text)) else {
        return Ok(Some(text));
    };
    if !frame.ignored.contains(&name.as_str()) {
        frame.ignored.push(name);
        frame.note_passed_over(format!("`{}`", excerpt(name)));
    }
    Ok(None)
}

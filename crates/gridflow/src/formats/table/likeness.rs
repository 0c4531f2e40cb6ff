//! Refuses to read as a grid what looks like a list.

use std::collections::HashSet;

use super::cells::{Cells, Class, across, down};
use super::frame::Frame;
use super::vocabulary;
use crate::cure::Cure;
use crate::error::Result;

/// `columns` are those in use, with that of the labels.
pub(super) fn refuse_lists(frame: &Frame, columns: &[usize]) -> Result<()> {
    let (cells, rows) = (frame.cells, &frame.filled_rows());
    if frame.request.reading.layout.is_some() || rows.is_empty() || columns.len() < 2 {
        return Ok(());
    }
    let is_stamp =
        |&column: &usize| cells.are_stamps(down(rows, column)) && cells.all_differ(down(rows, column));
    let columns = Vec::from_iter(
        columns
            .iter()
            .copied()
            .filter(|column| !is_stamp(column) && !vocabulary::says_notes(frame.heading(*column))),
    );
    let [first, second, ..] = columns[..] else { return Ok(()) };
    let stating = |meaning, layout| Cure::read(meaning, &[("layout", layout)]);
    let long = stating("each row is a row label, a column label and perhaps a number", "long");
    let doubt = |what| {
        cells.fault(
            *frame.header.first().unwrap_or(&rows[0]),
            first,
            format!("this seems to be a list of {what}, and not a grid"),
        )
    };
    let doubt = if vocabulary::says_arc(frame.heading(first), frame.heading(second)) {
        doubt("arcs")
            .cure("for a flow along them, write a DIMACS file, or a model that reads them in `[data]`")
            .offer(long)
    } else if lists_choices(frame, rows, &columns) {
        doubt("choices").offer(stating("each row is a label and its choices in order", "choices"))
    } else if lists_pairs(frame, rows, &columns) {
        doubt("pairs").offer(long)
    } else {
        return Ok(());
    };
    Err(doubt.offer(stating("it is a grid", "grid")))
}

/// Two full columns whose labels repeat, though no pair does, and at most one more that holds data.
fn lists_pairs(frame: &Frame, rows: &[usize], columns: &[usize]) -> bool {
    let (cells, first, second) = (frame.cells, columns[0], columns[1]);
    let has = |column, wanted: fn(Class) -> bool| cells.column_has(rows, column, wanted);
    let is_text = |column| !has(column, |class| class != Class::Words);
    let data_columns = columns[2..].iter().filter(|&&column| has(column, Class::is_data)).take(2).count();
    let is_label = |column| is_text(column) || !has(column, |class| class != Class::Numeral);
    if data_columns > 1 || !is_label(first) || !is_label(second) {
        return false;
    }
    let pairs =
        Vec::from_iter(rows.iter().map(|&row| [first, second].map(|column| cells.text((row, column)))));
    let kinds = [0, 1].map(|part| HashSet::<&str>::from_iter(pairs.iter().map(|pair| pair[part])).len());
    let count = rows.len();
    if HashSet::<_>::from_iter(&pairs).len() < count
        || down(rows, second)
            .any(|at| super::symbols::is_meant_as_data(cells.text(at)) && cells.class(at) == Class::Words)
    {
        return false;
    }
    if is_text(first) || is_text(second) || !frame.header.is_empty() {
        return kinds[0] < count
            || (is_text(second) && kinds[1] < count && frame.request.reading.row_labels.is_none());
    }
    // Bare numbers are ids if they are sorted, or if weights that repeat so often would hardly avoid a repeated pair.
    let ids: Option<Vec<[u64; 2]>> =
        pairs.iter().map(|pair| Some([pair[0].parse().ok()?, pair[1].parse().ok()?])).collect();
    let is_sorted = |ids: &[[u64; 2]]| {
        (count > 3 && ids.is_sorted()) || (count > 5 && ids.is_sorted_by_key(|pair| pair[0]))
    };
    columns.len() <= 3
        && kinds[0] < count
        && ids.is_some_and(|ids| is_sorted(&ids) || count * count > 10 * kinds[0] * kinds[1])
}

/// Headings that speak of choices; or labels that differ, and beside each some words that recur in other rows but
/// never in its own.
fn lists_choices(frame: &Frame, rows: &[usize], columns: &[usize]) -> bool {
    let (cells, choices): (&Cells, _) = (frame.cells, &columns[1..]);
    let is_ranked = |&&column: &&usize| {
        vocabulary::says_choice(frame.heading(column))
            && vocabulary::numbered(frame.heading(column)).is_some()
    };
    if choices.iter().filter(is_ranked).nth(1).is_some() {
        return true;
    }
    let (mut seen, mut recurs) = (HashSet::new(), false);
    for &row in rows {
        let mut own = HashSet::new();
        for (at, text) in
            across(row, choices).map(|at| (at, cells.text(at))).filter(|cell| !cell.1.is_empty())
        {
            if cells.class(at) != Class::Words || super::symbols::is_meant_as_data(text) || !own.insert(text)
            {
                return false;
            }
            recurs |= !seen.insert(text);
        }
    }
    recurs && seen.len() > 1 && choices.len() > 1 && cells.all_differ(down(rows, columns[0]))
}

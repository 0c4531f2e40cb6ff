//! Whether a table that was read as a grid looks like one of the other layouts. Only messages depend on it.

use std::collections::HashSet;

use super::cells::{Cells, Class, across, down};

pub(super) const AS_LONG: &str = "if each row is a row label, a column label and perhaps a number, add `--layout long`, \
                                  or `read = { layout = \"long\" }` in a problem file";

pub(super) const AS_CHOICES: &str = "if each row is a label and its choices in order, add `--layout choices`, or \
                                     `read = { layout = \"choices\" }` in a problem file";

/// Two full columns whose labels repeat, though no pair does, and at most one more that holds data.
pub(super) fn looks_long(cells: &Cells, rows: &[usize], columns: &[usize]) -> bool {
    let [first, second, ref others @ ..] = columns[..] else { return false };
    if others.iter().filter(|&&column| cells.column_has(rows, column, Class::is_data)).nth(1).is_some() {
        return false;
    }
    let mut pairs = HashSet::new();
    let are_pairs = rows.iter().all(|&row| {
        let pair = [cells.text((row, first)), cells.text((row, second))];
        !pair.contains(&"") && pairs.insert(pair)
    });
    are_pairs && !(cells.all_differ(down(rows, first)) && cells.all_differ(down(rows, second)))
}

/// Labels that differ, and beside each some words that recur in other rows but never in its own.
pub(super) fn looks_like_choices(cells: &Cells, rows: &[usize], columns: &[usize]) -> bool {
    let [first, ref choices @ ..] = columns[..] else { return false };
    let (mut seen, mut recurs) = (HashSet::new(), false);
    for &row in rows {
        let mut own = HashSet::new();
        for at in across(row, choices).filter(|&at| cells.class(at) != Class::Empty) {
            if cells.class(at) == Class::Numeral || !own.insert(cells.text(at)) {
                return false;
            }
            recurs |= !seen.insert(cells.text(at));
        }
    }
    recurs && choices.len() > 1 && cells.all_differ(down(rows, first))
}

/// The cure that names the layout which these rows look like, if any.
pub(super) fn layout_cure(cells: &Cells, rows: &[usize], columns: &[usize]) -> Option<&'static str> {
    let is_text = |column: usize| !cells.column_has(rows, column, Class::is_data);
    let columns: Vec<usize> =
        columns.iter().copied().filter(|&column| !cells.are_stamps(down(rows, column))).collect();
    if looks_like_choices(cells, rows, &columns) {
        Some(AS_CHOICES)
    } else if columns.len() > 1 && is_text(columns[1]) && looks_long(cells, rows, &columns) {
        Some(AS_LONG)
    } else {
        None
    }
}

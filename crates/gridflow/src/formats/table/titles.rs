//! Finds where a table starts and ends, between its titles and its footnotes.

use super::cells::{Cells, Class};
use crate::formats::reading::{Layout, Reading};

/// The first row of the table. Above it are only empty rows and titles: one or two cells that start with words.
pub(super) fn start(cells: &Cells, reading: &Reading) -> usize {
    let all = Vec::from_iter(0..cells.height());
    let mut used = (0..cells.width()).filter(|&column| cells.column_has(&all, column, Class::is_filled));
    // In a single column, words are its heading.
    let Some(left) = used.next().filter(|&left| used.next().is_some() || (left == 0 && cells.width() > 1))
    else {
        return 0;
    };
    let is_list = !matches!(reading.layout, None | Some(Layout::Grid));
    let header = usize::from(reading.header.unwrap_or(0));
    let has_words = |row| cells.class((row, left)) == Class::Words;
    let has_data = |row| cells.classes(row).iter().any(|class| class.is_data());
    let has_headings = |row| cells.are_names((left + 1..cells.length(row)).map(|column| (row, column)));
    let is_centred = |row| {
        let next = (row + 1..cells.height()).find(|&next| cells.filled(next) > 0);
        let is_over_header = next.is_some_and(|next| cells.filled(next) > 2 && has_headings(next));
        header < 2 && cells.filled(row) == 1 && !has_data(row) && is_over_header
    };
    let is_slight =
        |row| cells.filled(row) == 0 || (has_words(row) && cells.filled(row) <= 2) || is_centred(row);
    let slight = (0..cells.height()).take_while(|&row| is_slight(row)).count();
    let has_titles = |end| (0..end).any(|row| cells.filled(row) > 0);

    // Two cells are a title only above a header: a fuller row of names, or one that a gap sets apart.
    if slight < cells.height() && has_titles(slight) && reading.header != Some(0) {
        let is_header = if is_list {
            let says_so = |column| super::vocabulary::heads_list(cells.text((slight, column)));
            !has_data(slight) && (0..cells.length(slight)).any(says_so)
        } else {
            has_headings(slight) || cells.class((slight, left)) == Class::Empty && !(0..slight).any(has_data)
        };
        let last = (slight + header.max(1) - 1).min(cells.height() - 1);
        let is_upper =
            header > 1 && cells.filled(slight - 1) == 2 && !cells.follows_gap(slight) && has_data(last);
        let heads_rows =
            !is_list && !has_headings(slight) && has_headings(slight - 1) && !cells.follows_gap(slight);
        if is_header && !heads_rows {
            return slight - usize::from(is_upper);
        }
    }
    let before_data = (0..slight).take_while(|&row| !has_data(row));
    let is_set_apart = |&row: &usize| has_titles(row) && cells.follows_gap(row) && has_headings(row);
    if let Some(row) = before_data.filter(is_set_apart).last().filter(|_| !is_list) {
        return row;
    }

    // A label alone may be a row of empty cells, unless it is written shorter than the table or a header follows.
    let lone = (0..slight).take_while(|&row| cells.filled(row) <= 1).count();
    let is_marked = header > 0
        || reading.layout == Some(Layout::Long)
        || (lone < cells.height()
            && (!has_words(lone) || cells.follows_gap(lone) || (!is_list && has_headings(lone))));
    let end = (0..lone).take_while(|&row| is_marked || cells.length(row) < cells.width()).count();
    match (0..end).rfind(|&row| cells.filled(row) > 0) {
        Some(last) if reading.layout == Some(Layout::Choices) && !is_marked && !is_prose(cells, last) => 0,
        // Empty rows below a short title may be rows of open cells.
        Some(last) if cells.length(last) == 1 => last + 1,
        Some(_) => end,
        None => 0,
    }
}

/// The row after the table's last. Below it, after a gap, are only single cells that cannot be labels.
pub(super) fn end(cells: &Cells, start: usize) -> usize {
    let is_note = |row| {
        let is_lone = cells.filled(row) == 1 && cells.classes(row).contains(&Class::Words);
        cells.filled(row) == 0 || (is_lone && cells.width() > 1 && is_prose(cells, row))
    };
    let notes = (start + 1..cells.height()).rev().take_while(|&row| is_note(row));
    notes.filter(|&row| cells.filled(row) > 0 && cells.follows_gap(row)).last().unwrap_or(cells.height())
}

fn is_prose(cells: &Cells, row: usize) -> bool {
    let text = cells.first_text(row);
    text.contains(": ") || text.split_whitespace().nth(3).is_some()
}

/// Whether a row holds just the size of the table of numbers below it: `rows`, or `rows columns`.
pub(super) fn is_size(cells: &Cells, row: usize) -> bool {
    let mut below = (row + 1..cells.height()).filter(|&row| cells.filled(row) > 0).peekable();
    let Some(width) = below.peek().map(|&next| cells.length(next)) else { return false };
    let mut numbers = (0..cells.length(row)).flat_map(|column| cells.text((row, column)).split_whitespace());
    cells.filled(row) <= 2
        && numbers.next().is_some_and(|rows| rows.parse() == Ok(below.count()))
        && numbers.next().map_or(cells.length(row) == 1 && width > 1, |columns| columns.parse() == Ok(width))
}

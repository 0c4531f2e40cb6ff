//! Tells a table's titles, header and column of labels from its cells.

use std::collections::HashSet;

use super::{Class, Table};
use crate::error::Result;
use crate::formats::reading::Reading;

/// Headings of a first column that holds labels, even if those are numbers. They may follow other words.
const LABEL_HEADINGS: [&str; 6] = ["id", "name", "no", "no.", "nr", "#"];

/// Headings that are more likely to name the rows than to be one row's label, or one column of weights.
const THINGS: [&str; 12] = [
    "employee", "worker", "person", "staff", "student", "who", "task", "job", "team", "room", "year", "week",
];

fn heads_labels(corner: &str) -> bool {
    matches!(corner, "" | "row")
        || corner.rsplit([' ', '_', '-']).next().is_some_and(|last| LABEL_HEADINGS.contains(&last))
}

impl Table<'_> {
    /// Whether cells read as names: mostly words, and mostly different. Repeated words are unknown symbols.
    pub(super) fn are_names(&self, cells: impl Iterator<Item = (usize, usize)>) -> bool {
        let (mut names, mut filled) = (HashSet::new(), 0);
        for (row, column) in cells {
            let class = self.class(row, column);
            filled += usize::from(class != Class::Empty);
            names.extend((class == Class::Words).then(|| self.sheet.cell(row, column)));
        }
        2 * names.len() > filled || (names.len() > 1 && 2 * names.len() == filled)
    }

    /// A title is a row of one or two cells that starts with words, above a header or above rows without labels.
    pub(super) fn drop_titles(&mut self) {
        let starts_with_words = |row: usize| self.class(row, 0) == Class::Words;
        let is_slight =
            |row: &usize| self.filled(*row) == 0 || (starts_with_words(*row) && self.filled(*row) <= 2);
        let slight = self.rows.iter().take_while(|row| is_slight(row)).count();
        let is_header = |row: usize| self.are_names((1..self.sheet.length(row)).map(|column| (row, column)));
        let titles = match self.rows.get(slight) {
            Some(&first)
                if is_header(first)
                    || (self.class(first, 0) == Class::Empty
                        && self.rows[slight..].iter().any(|&row| starts_with_words(row))) =>
            {
                slight
            }
            // Otherwise the slight rows may be a narrow header, or the first rows with labels.
            first => {
                let has_labels = first.is_none_or(|&row| starts_with_words(row));
                let above_header = self.rows[..slight].iter().rposition(|&row| is_header(row));
                let is_title = |row: &usize| {
                    self.filled(*row) <= 1 && (!has_labels || self.sheet.length(*row) < self.columns.len())
                };
                let lone = self.rows[..slight].iter().take_while(|row| is_title(row)).count();
                let last_title = self.rows[..lone].iter().rposition(|&row| starts_with_words(row));
                above_header.unwrap_or(
                    last_title.map_or(0, |last| {
                        if self.sheet.length(self.rows[last]) == 1 { last + 1 } else { lone }
                    }),
                )
            }
        };
        if self.rows[..titles].iter().any(|&row| self.filled(row) > 0) && self.columns.len() > 1 {
            self.rows.drain(..titles);
            self.columns.truncate(self.rows.iter().map(|&row| self.sheet.length(row)).max().unwrap_or(0));
        }
    }

    /// Whether numerals rise in equal steps, or are days such as `28.12`. Weights seldom do either.
    fn counts_up(&self, cells: impl Iterator<Item = (usize, usize)>) -> bool {
        let cells: Vec<&str> = cells.map(|(row, column)| self.sheet.cell(row, column)).collect();
        let whole = |text: &str| text.parse::<i32>().ok().map(i64::from);
        let numbers: Vec<i64> = cells.iter().map_while(|cell| whole(cell)).collect();
        let rises = numbers.len() == cells.len()
            && numbers
                .windows(2)
                .all(|pair| pair[1] > pair[0] && pair[1] - pair[0] == numbers[1] - numbers[0]);
        let day = |cell: &&str| {
            cell.split_once('.')
                .filter(|(_, month)| month.len() == 2)
                .and_then(|(day, month)| whole(day).zip(whole(month)))
        };
        let follows = |(day, month): (i64, i64), next| {
            next == (day + 1, month) || (day >= 28 && next == (1, month % 12 + 1))
        };
        let are_days = cells
            .windows(2)
            .all(|pair| day(&pair[0]).zip(day(&pair[1])).is_some_and(|(day, next)| follows(day, next)));
        cells.len() > 2 && (rises || are_days)
    }

    fn all_differ(&self, mut cells: impl Iterator<Item = (usize, usize)>) -> bool {
        let mut seen = HashSet::from([""]);
        cells.all(|(row, column)| seen.insert(self.sheet.cell(row, column)))
    }

    /// Whether a line holds different whole numbers that are either `announced` by their heading, or all far
    /// greater than any number in the `body`, as years, rooms and staff numbers are.
    fn stand_apart(
        &self,
        line: &[(usize, usize)],
        body: impl Iterator<Item = (usize, usize)>,
        announced: bool,
    ) -> bool {
        let cell = |(row, column)| self.sheet.cell(row, column);
        let least = line.iter().try_fold(u64::MAX, |least, &at| Some(least.min(cell(at).parse().ok()?)));
        let Some(least) = least.filter(|_| line.len() > 1 && self.all_differ(line.iter().copied())) else {
            return false;
        };
        let mut sizes = body.filter_map(|at| cell(at).replace(',', ".").parse::<f64>().ok()).peekable();
        announced
            || (least >= 100 && sizes.peek().is_some() && sizes.all(|size| 10.0 * size.abs() < least as f64))
    }

    /// Takes the header row and the column of labels out of the board, and returns them.
    pub(super) fn take_labels(&mut self, reading: &Reading) -> Result<(Option<usize>, Option<usize>)> {
        let Some(top) = self.rows.iter().position(|&row| self.filled(row) > 0) else {
            return Ok((None, None));
        };
        let is_used = |&column: &usize| self.rows.iter().any(|&row| self.class(row, column) != Class::Empty);
        let columns: Vec<usize> = self.columns.iter().copied().filter(is_used).collect();
        let rows: Vec<usize> =
            self.rows[top + 1..].iter().copied().filter(|&row| self.filled(row) > 0).collect();
        let (row, column) = (self.rows[top], columns.first().copied().unwrap_or(0));
        let across = || columns.iter().skip(1).map(move |&column| (row, column));
        let down = || rows.iter().map(move |&row| (row, column));
        let corner = self.sheet.cell(row, column).to_lowercase();
        let heads_labels = heads_labels(&corner);
        let corner_is_words = self.class(row, column) == Class::Words;

        let words_down = self.are_names(down()) || (corner_is_words && down().next().is_none());
        let words_across = self.are_names(across()) || (corner_is_words && across().next().is_none());
        let numerals_below =
            down().any(|(row, _)| across().any(|(_, column)| self.class(row, column) == Class::Numeral));
        let numbered_across =
            !numerals_below && across().all(|(row, column)| self.class(row, column) == Class::Numeral);
        let header = reading.header.unwrap_or(
            words_across
                || (words_down
                    && (heads_labels && corner != "#" && !corner.contains(' ') || numbered_across)),
        );
        let numbered_down = down().all(|(row, column)| self.class(row, column) == Class::Numeral);
        let labels = reading
            .row_labels
            .unwrap_or(words_down || (header && heads_labels && (numbered_down || self.all_differ(down()))));

        // One stray word beside a number is a fault in the data, not a label.
        let is_stray = |count: usize| count < 2 && self.class(row, column) == Class::Numeral;
        let header = header && (reading.header.is_some() || !is_stray(across().count()));
        let labels = labels && (reading.row_labels.is_some() || !is_stray(down().count()));
        let framed = corner.is_empty() && self.counts_up(across()) && self.counts_up(down());
        let body = || down().flat_map(|(row, _)| across().map(move |(_, column)| (row, column)));
        let may_be_ids = |line: &[(usize, usize)]| {
            self.counts_up(line.iter().copied())
                || self.stand_apart(line, body(), heads_labels || THINGS.contains(&corner.as_str()))
        };
        if reading.header.is_none()
            && !header
            && (framed || (labels && may_be_ids(&Vec::from_iter(across()))))
        {
            return Err(self
                .sheet
                .fault(row, column, "this row could be a header of numbers, or the first row of weights")
                .cure(stating("header")));
        }
        if reading.row_labels.is_none() && !labels && header && may_be_ids(&Vec::from_iter(down())) {
            return Err(self
                .sheet
                .fault(
                    row,
                    column,
                    "this column could be labels that are numbers, or the first column of weights",
                )
                .cure(stating("row-labels")));
        }
        // Under a header, the names need not come first.
        let holds_names =
            |&column: &usize| rows.len() > 1 && self.are_names(down().map(|(row, _)| (row, column)));
        let may_be_elsewhere = header && !labels && reading.row_labels.is_none();
        let labels = if may_be_elsewhere {
            across().map(|at| at.1).find(holds_names)
        } else {
            labels.then_some(column)
        };
        self.rows.drain(..if header { top + 1 } else { 0 });
        self.columns.retain(|&column| Some(column) != labels);
        Ok((header.then_some(row), labels))
    }
}

fn stating(option: &str) -> String {
    format!(
        "say so with `--{option} true` or `false`, or in a problem file with `read = {{ {option} = true }}`"
    )
}

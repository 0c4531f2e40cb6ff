//! Finds the titles above a table: rows of one or two cells that start with words.

use super::cells::{Cells, Class};
use crate::error::{Error, excerpt};

pub(super) struct Titles {
    /// The first row of the table.
    pub(super) end: usize,
    /// The column in which each title starts.
    pub(super) column: usize,
}

impl Titles {
    /// `header` is the number of header rows, if it is stated.
    pub(super) fn find(cells: &Cells, header: Option<u8>) -> Titles {
        let all: Vec<usize> = (0..cells.height()).collect();
        let is_used = |&column: &usize| cells.column_has(&all, column, |class| class != Class::Empty);
        let column = (0..cells.width()).find(is_used).unwrap_or(0);
        let data_columns =
            (column + 1..cells.width()).filter(|&column| cells.column_has(&all, column, Class::is_data));
        let search = Search { cells, column, is_narrow: data_columns.take(2).count() < 2 };

        let slight = (0..cells.height()).take_while(|&row| search.is_slight(row)).count();
        let above_header = if header == Some(0) { None } else { search.header(slight) };
        let mut end = above_header.unwrap_or_else(|| search.end_of_lone_titles(slight, header));
        if header == Some(2) && search.is_lower_header(end) {
            end -= 1;
        }
        let has_titles = (0..end).any(|row| !cells.is_blank(row)) && cells.width() > column + 1;
        Titles { end: if has_titles { end } else { 0 }, column }
    }

    pub(super) fn rows<'a>(&self, cells: &'a Cells) -> impl Iterator<Item = usize> + 'a {
        (0..self.end).filter(|&row| !cells.is_blank(row))
    }

    /// A warning if a title could as well be a row of the table.
    pub(super) fn doubt(&self, cells: &Cells, row: usize) -> Option<Error> {
        if cells.filled(row) < 2 || self.end == cells.height() {
            return None;
        }
        let is_as_wide = cells
            .classes(self.end)
            .iter()
            .skip(self.column + 1)
            .filter(|&&class| class != Class::Empty)
            .count()
            < 2;
        let fits_in = holds_data(cells, row)
            && !cells.follows_gap(self.end)
            && cells.length(row) == cells.length(self.end);
        let title = excerpt(cells.text((row, self.column)));
        let header = (0..cells.length(self.end))
            .map(|column| cells.text((self.end, column)))
            .filter(|text| !text.is_empty());
        let header = excerpt(&header.take(3).collect::<Vec<_>>().join(", "));
        (is_as_wide || fits_in).then(|| {
            cells
                .fault(row, self.column, format!("the row `{title}` is passed over as a title, and `{header}` is taken for the header"))
                .cure(format!("if that is right, add `--ignore {title:?}`; if not, give the table a header that names every column"))
        })
    }
}

fn holds_data(cells: &Cells, row: usize) -> bool {
    cells.classes(row).iter().any(|class| class.is_data())
}

struct Search<'a> {
    cells: &'a Cells<'a>,
    column: usize,
    /// Whether the table's own rows are as slight as titles.
    is_narrow: bool,
}

impl Search<'_> {
    fn starts_with_words(&self, row: usize) -> bool {
        self.cells.class((row, self.column)) == Class::Words
    }

    fn is_slight(&self, row: usize) -> bool {
        self.cells.is_blank(row) || (self.starts_with_words(row) && self.cells.filled(row) <= 2)
    }

    fn is_lone(&self, row: usize) -> bool {
        self.cells.filled(row) <= 1
    }

    fn has_headings(&self, row: usize) -> bool {
        self.cells.are_names((self.column + 1..self.cells.length(row)).map(|column| (row, column)))
    }

    /// The header, if it is the row after the `slight` ones or one of them.
    fn header(&self, slight: usize) -> Option<usize> {
        let cells = self.cells;
        let are_lone = |end: usize| (0..end).all(|row| self.is_lone(row));
        let has_data = |rows: std::ops::Range<usize>| rows.into_iter().any(|row| holds_data(cells, row));
        if slight < cells.height() {
            let has_corner = cells.class((slight, self.column)) != Class::Empty;
            let heads_labelled_rows =
                !has_corner && (slight..cells.height()).any(|row| self.starts_with_words(row));
            let is_wider = cells.filled(slight) > 1 + usize::from(has_corner);
            let may_follow = if self.is_narrow && has_data(0..slight) {
                cells.follows_gap(slight) && !(0..slight).any(|row| self.has_headings(row))
            } else {
                is_wider || are_lone(slight) || cells.follows_gap(slight)
            };
            if (self.has_headings(slight) || heads_labelled_rows) && may_follow {
                return Some(slight);
            }
        }
        // In a narrow table only a gap sets a title of two cells apart, and none follows a header's data.
        let is_set_apart =
            |row: usize| cells.follows_gap(row) && !(row + 1 < cells.height() && cells.follows_gap(row + 1));
        let first = (0..slight).find(|&row| self.has_headings(row))?;
        if !are_lone(first) && !cells.follows_gap(first) {
            return None;
        }
        let mut before_data = (first + 1..slight).take_while(|&row| !holds_data(cells, row));
        Some(before_data.find(|&row| self.has_headings(row) && is_set_apart(row)).unwrap_or(first))
    }

    /// Without a header of words, a title is one cell. Among rows with labels it must also be written shorter than
    /// they are, since a label alone is a row of empty cells.
    fn end_of_lone_titles(&self, slight: usize, header: Option<u8>) -> usize {
        let cells = self.cells;
        let may_be_label =
            header.unwrap_or(0) == 0 && (slight == cells.height() || self.starts_with_words(slight));
        let is_title = |row: usize| self.is_lone(row) && (!may_be_label || cells.length(row) < cells.width());
        let end = (0..slight).take_while(|&row| is_title(row)).count();
        match (0..end).rfind(|&row| self.starts_with_words(row)) {
            // Empty rows below a short title may be rows of open cells.
            Some(last) if cells.length(last) == 1 => last + 1,
            Some(_) => end,
            None => 0,
        }
    }

    /// Whether data follows this row at once, so that the slight row before it is the upper of two header rows.
    fn is_lower_header(&self, row: usize) -> bool {
        (1..self.cells.height().saturating_sub(1)).contains(&row)
            && self.cells.filled(row - 1) == 2
            && !self.cells.follows_gap(row)
            && holds_data(self.cells, row + 1)
            && !self.has_headings(row + 1)
    }
}

//! Finds the titles above a table: rows of one or two cells that start with words.

use super::cells::{Cells, Class};
use super::vocabulary;
use crate::error::{Error, excerpt};
use crate::formats::reading::{Layout, Reading};

/// More rows of two words than this, above a list, are the list.
const MOST_TITLE_ROWS: usize = 5;

pub(super) struct Titles {
    /// The first row of the table.
    pub(super) end: usize,
    /// The column in which each title starts.
    pub(super) column: usize,
}

impl Titles {
    pub(super) fn find(cells: &Cells, reading: &Reading) -> Titles {
        let all: Vec<usize> = (0..cells.height()).collect();
        let is_used = |&column: &usize| cells.column_has(&all, column, |class| class != Class::Empty);
        let column = (0..cells.width()).find(is_used).unwrap_or(0);
        let data_columns =
            (column + 1..cells.width()).filter(|&column| cells.column_has(&all, column, Class::is_data));
        let search = Search { cells, column, is_narrow: data_columns.take(2).count() < 2 };

        let slight = (0..cells.height()).take_while(|&row| search.is_slight(row)).count();
        let end = match reading.layout {
            None | Some(Layout::Grid) => search.start_of_grid(slight, reading.header),
            Some(Layout::Long | Layout::Choices) => search.start_of_list(slight),
        };
        // In a single column, words are its heading.
        let is_wider =
            (column == 0 && cells.width() > 1) || (column + 1..cells.width()).any(|other| is_used(&other));
        let has_titles = is_wider && (0..end).any(|row| !cells.is_blank(row));
        Titles { end: if has_titles { end } else { 0 }, column }
    }

    pub(super) fn rows<'a>(&self, cells: &'a Cells) -> impl Iterator<Item = usize> + 'a {
        (0..self.end).filter(|&row| !cells.is_blank(row))
    }

    /// A warning if a title could as well be a row of the table.
    pub(super) fn doubt(&self, cells: &Cells, row: usize, reading: &Reading) -> Option<Error> {
        if cells.filled(row) < 2 || self.end == cells.height() {
            return None;
        }
        let is_list = !matches!(reading.layout, None | Some(Layout::Grid));
        let may_be_pair = is_list
            && !(0..cells.length(self.end)).any(|column| {
                vocabulary::heads_list(cells.text((self.end, column)))
                    && cells.class((self.end, column)) == Class::Words
            });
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
        (is_as_wide || fits_in || may_be_pair).then(|| {
            cells
                .fault(row, self.column, format!("the row `{title}` is passed over as a title, and `{header}` starts the table"))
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
    /// `header` is the number of header rows, if it is stated.
    fn start_of_grid(&self, slight: usize, header: Option<u8>) -> usize {
        let start = self
            .header_after(slight, header.is_some_and(|rows| rows > 0))
            .or_else(|| self.header_among(slight))
            .filter(|&row| header != Some(0) || self.cells.follows_gap(row))
            .unwrap_or_else(|| self.end_of_lone_titles(slight, header));
        start - usize::from(header == Some(2) && self.is_lower_header(start))
    }

    /// Two words are a whole row of a list, so they are a title only above a row that is marked as the start.
    fn start_of_list(&self, slight: usize) -> usize {
        let cells = self.cells;
        let is_set_apart =
            slight + 1 < cells.height() && cells.follows_gap(slight) && !cells.follows_gap(slight + 1);
        let has_header = (0..slight).any(|row| self.has_headings(row) && self.has_header_corner(row));
        let is_marked =
            slight < cells.height() && self.starts_with_words(slight) && self.has_header_corner(slight);
        if is_marked || (is_set_apart && !has_header && slight <= MOST_TITLE_ROWS) {
            return slight;
        }
        (0..slight).take_while(|&row| self.is_lone(row)).count()
    }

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

    /// Whether a row starts as only a header does: with an empty corner, or one such as `Name`.
    fn has_header_corner(&self, row: usize) -> bool {
        vocabulary::names_things(self.cells.text((row, self.column)))
    }

    /// Whether the rows before this one can be titles. Data that follows a header is in the table, and so is data
    /// in a narrow table unless something marks the start of the table below it.
    fn may_follow_titles(&self, row: usize) -> bool {
        let Some(data) = (0..row).rfind(|&above| holds_data(self.cells, above)) else { return true };
        let is_in_table = |above: usize| self.has_headings(above) && self.has_header_corner(above);
        if (0..data).any(is_in_table) && !self.has_header_corner(row) {
            return false;
        }
        let is_marked = self.has_headings(row) && self.has_header_corner(row);
        let is_set_apart = self.cells.follows_gap(row) && !(0..data).any(|above| self.has_headings(above));
        !self.is_narrow || is_marked || is_set_apart
    }

    /// The first row that is too full for a title, if it is a header.
    fn header_after(&self, slight: usize, is_stated: bool) -> Option<usize> {
        let cells = self.cells;
        if slight == cells.height() {
            return None;
        }
        let has_corner = cells.class((slight, self.column)) != Class::Empty;
        let is_wider = cells.filled(slight) > 1 + usize::from(has_corner);
        let heads_labelled_rows = !has_corner
            && (slight..cells.height()).any(|row| self.starts_with_words(row))
            && (is_wider || !(0..slight).any(|row| self.has_headings(row) && self.has_header_corner(row)));
        let is_header = self.has_headings(slight)
            || heads_labelled_rows
            || (is_stated
                && is_wider
                && cells.follows_gap(slight)
                && !(0..slight).any(|row| self.has_headings(row)));
        (is_header && self.may_follow_titles(slight)).then_some(slight)
    }

    /// The header of a table whose rows are as slight as titles: the last row of words before the data, unless an
    /// earlier one has the better corner.
    fn header_among(&self, slight: usize) -> Option<usize> {
        let first =
            (0..slight).find(|&row| self.has_headings(row)).filter(|&row| self.may_follow_titles(row))?;
        if !(first..self.cells.height()).any(|row| holds_data(self.cells, row)) {
            return Some(first);
        }
        let before_data = (first..slight).take_while(|&row| !holds_data(self.cells, row));
        before_data.filter(|&row| self.has_headings(row)).max_by_key(|&row| self.has_header_corner(row))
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

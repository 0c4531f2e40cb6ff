//! Refuses rows and columns that would be read as cells, but most likely are none.

use gridflow_reduce::grid_model::Role;

use super::{Class, Table};
use crate::error::Result;

/// The first two count as any word of a heading; the rest only as the whole of one.
const TOTALS: [&str; 10] =
    ["total", "totals", "subtotal", "sum", "gesamt", "summe", "somme", "suma", "totale", "totaal"];

impl Table<'_> {
    pub(super) fn refuse_totals(&self, header: Option<usize>, labels: Option<usize>) -> Result<()> {
        let across = header.map(|row| Vec::from_iter(self.columns.iter().map(|&column| (row, column))));
        let down = labels.map(|column| Vec::from_iter(self.rows.iter().map(|&row| (row, column))));
        for headings in across.iter().chain(&down) {
            let text = |&(row, column): &(usize, usize)| self.sheet.cell(row, column);
            let says_total = |at: &&(usize, usize)| {
                let heading = text(at).trim_end_matches(':').to_lowercase();
                TOTALS.contains(&heading.as_str())
                    || heading.split(' ').any(|word| TOTALS[..2].contains(&word))
            };
            // Sums are often left without a heading, at the end.
            let first_bare = headings.iter().position(|at| text(at).is_empty());
            let bare =
                headings.last().filter(|_| headings.len() > 2 && first_bare == Some(headings.len() - 1));
            if let Some(&(row, column)) = headings.iter().find(says_total).or(bare) {
                return Err(self
                    .sheet
                    .fault(row, column, "this looks like a line of totals, which is no part of a board")
                    .cure("delete it, or give it another name"));
            }
        }
        Ok(())
    }

    /// In a sheet of ticks, a whole row or column of numbers is quotas or ids, and not one more person or shift.
    pub(super) fn refuse_quota_lines(&self) -> Result<()> {
        let cells =
            || self.rows.iter().flat_map(|&row| self.columns.iter().map(move |&column| (row, column)));
        let tile = |(row, column)| self.tile(self.sheet.cell(row, column));
        let has_ticks = cells()
            .filter_map(tile)
            .any(|tile| tile.role == Role::Open && !matches!(&*tile.symbol, "" | "."));
        let is_numeral = |row, column| self.class(row, column) == Class::Numeral;
        let most_of = |numerals: usize, all: usize| numerals > 1 && numerals + 1 >= all;
        let row = self.rows.iter().find(|&&row| {
            most_of(
                self.columns.iter().filter(|&&column| is_numeral(row, column)).count(),
                self.columns.len(),
            )
        });
        let column = self.columns.iter().find(|&&column| {
            most_of(self.rows.iter().filter(|&&row| is_numeral(row, column)).count(), self.rows.len())
        });
        let mut numerals = cells().filter(|&(row, column)| is_numeral(row, column));
        match numerals.clone().next() {
            Some(first) if has_ticks && numerals.all(|at| Some(&at.0) == row || Some(&at.1) == column) => {
                let cause = "this line of numbers, in a table of symbols, looks like quotas or ids";
                Err(self
                    .sheet
                    .fault(first.0, first.1, cause)
                    .cure("delete it, and give quotas as `min` and `max` in `lines`"))
            }
            _ => Ok(()),
        }
    }

    /// A row that stops early may have lost a cell anywhere, so it is not filled out silently.
    pub(super) fn refuse_ragged_rows(&self, header: Option<usize>) -> Result<()> {
        let width = self.columns.last().map_or(0, |last| last + 1);
        match header.iter().chain(&self.rows).find(|&&row| self.sheet.length(row) < width) {
            Some(&row) => {
                let cause =
                    format!("this row has {} cells, but the longest has {width}", self.sheet.length(row));
                Err(self
                    .sheet
                    .fault(row, width, cause)
                    .cure("make all rows equally long, and remove notes below the table"))
            }
            None => Ok(()),
        }
    }
}

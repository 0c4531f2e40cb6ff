//! What sort of thing each cell of a sheet holds, and what follows for a line of cells.

use std::collections::{HashSet, TryReserveError};
use std::ops::{Deref, Range};

use gridflow_reduce::grid_model::Tile;

use crate::error::Result;
use crate::formats::drawing::same_symbol;
use crate::formats::labels::same_name;
use crate::formats::numerals;
use crate::formats::sheet::{RowCells, Sheet};
use crate::watch::Watch;

/// A row and a column of the sheet.
pub(super) type At = (usize, usize);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Empty,
    /// A tile's symbol.
    Symbol,
    Numeral,
    Infinity,
    Words,
}

impl Class {
    pub(super) fn is_filled(self) -> bool {
        self != Class::Empty
    }

    /// Whether a cell of the board could hold it, and it is not empty.
    pub(super) fn is_data(self) -> bool {
        !matches!(self, Class::Empty | Class::Words)
    }
}

/// Tells the numerals that programs print, and leaves what needs a closer look as `Words`.
fn push_plain_classes(row: RowCells, length: usize, classes: &mut Vec<Class>) {
    if row.holds_only_digits() {
        classes.extend(row.lengths().map(|length| if length == 0 { Class::Empty } else { Class::Numeral }));
        return;
    }
    classes.extend((0..length).map(|column| {
        let is_short = |mark| numerals::short(row.bytes(column), mark).is_some();
        let is_numeral = row.small_whole(column).is_some() || is_short(b'.') || is_short(b',');
        if is_numeral { Class::Numeral } else { Class::Words }
    }));
}

pub(super) struct Cells<'a> {
    sheet: &'a Sheet,
    /// The tiles that the user named.
    pub(super) named: &'a [Tile],
    defaults: Vec<Tile>,
    classes: Vec<Class>,
    /// For each column, a bit for each class that occurs in it. It spares most scans of a column.
    column_classes: Vec<u8>,
    pub(super) watch: &'a Watch,
}

impl Deref for Cells<'_> {
    type Target = Sheet;

    fn deref(&self) -> &Sheet {
        self.sheet
    }
}

impl<'a> Cells<'a> {
    pub(super) fn new(sheet: &'a Sheet, named: &'a [Tile], watch: &'a Watch) -> Result<Self> {
        let mut cells = Cells {
            sheet,
            named,
            defaults: Tile::defaults(),
            classes: Vec::new(),
            column_classes: Vec::new(),
            watch,
        };
        let mut classes = Vec::new();
        let mut column_classes = vec![0; sheet.width()];
        classes.try_reserve_exact(sheet.cell_count())?;
        let has_numeral_symbols = cells.has_numeral_symbols();
        let plain_classes = |rows: Range<usize>| {
            let mut classes = Vec::new();
            for row in rows {
                classes.try_reserve(sheet.length(row))?;
                if has_numeral_symbols {
                    classes.resize(classes.len() + sheet.length(row), Class::Words);
                } else {
                    push_plain_classes(sheet.row(row), sheet.length(row), &mut classes);
                }
            }
            Ok::<_, TryReserveError>(classes)
        };
        watch.in_blocks((sheet.height(), sheet.width()), plain_classes, |rows, block| {
            classes.extend(block?);
            for row in rows {
                let own = &mut classes[sheet.indices(row)];
                if own.iter().fold(false, |any, &class| any | (class == Class::Words)) {
                    let row_cells = sheet.row(row);
                    for (column, class) in
                        own.iter_mut().enumerate().filter(|(_, class)| **class == Class::Words)
                    {
                        *class = cells.classify(row_cells.cell(column));
                    }
                }
                for (seen, &class) in column_classes.iter_mut().zip(&*own) {
                    *seen |= 1 << class as u8;
                }
                for seen in &mut column_classes[own.len()..] {
                    *seen |= 1 << Class::Empty as u8;
                }
            }
            Ok(())
        })?;
        cells.classes = classes;
        cells.column_classes = column_classes;
        Ok(cells)
    }

    fn classify(&self, text: &str) -> Class {
        if text.is_empty() {
            Class::Empty
        } else if self.tile(text).is_some() {
            Class::Symbol
        } else if numerals::is_numeral(text) {
            Class::Numeral
        } else if numerals::infinity(text).is_some() {
            Class::Infinity
        } else {
            Class::Words
        }
    }

    pub(super) fn has_numeral_symbols(&self) -> bool {
        self.named.iter().any(|tile| numerals::is_numeral(tile.symbol.trim_end_matches('\u{fe0f}')))
    }

    pub(super) fn tile(&self, text: &str) -> Option<&Tile> {
        self.named_tile(text).or_else(|| self.defaults.iter().find(|tile| tile.symbol == text))
    }

    /// A word matches in any letter case, but a single letter does not, since boards tell `x` from `X`.
    pub(super) fn named_tile(&self, text: &str) -> Option<&Tile> {
        let exact = self.named.iter().find(|tile| same_symbol(&tile.symbol, text));
        exact.or_else(|| {
            self.named.iter().find(|tile| text.chars().nth(1).is_some() && same_name(&tile.symbol, text))
        })
    }

    /// The first cell of a row that is not empty.
    pub(super) fn first_text(&self, row: usize) -> &'a str {
        self.text((row, self.classes(row).iter().position(|class| class.is_filled()).unwrap_or(0)))
    }

    #[inline]
    pub(super) fn text(&self, (row, column): At) -> &'a str {
        self.sheet.cell(row, column)
    }

    /// The classes of the cells that are written in a row.
    #[inline]
    pub(super) fn classes(&self, row: usize) -> &[Class] {
        &self.classes[self.sheet.indices(row)]
    }

    #[inline]
    pub(super) fn class(&self, (row, column): At) -> Class {
        self.classes(row).get(column).copied().unwrap_or(Class::Empty)
    }

    pub(super) fn is_blank(&self, row: usize) -> bool {
        self.classes(row).iter().all(|&class| class == Class::Empty)
    }

    /// The number of cells in a row that are not empty.
    pub(super) fn filled(&self, row: usize) -> usize {
        self.classes(row).iter().filter(|&&class| class != Class::Empty).count()
    }

    /// Whether a blank line or an empty row comes just before this row.
    pub(super) fn follows_gap(&self, row: usize) -> bool {
        self.follows_blank_line(row) || (row > 0 && self.is_blank(row - 1))
    }

    fn column_may_have(&self, column: usize, wanted: &impl Fn(Class) -> bool) -> bool {
        let all = [Class::Empty, Class::Symbol, Class::Numeral, Class::Infinity, Class::Words];
        all.into_iter().any(|class| wanted(class) && self.column_classes[column] & 1 << class as u8 != 0)
    }

    /// Whether a column has a cell of a wanted class in one of these rows.
    pub(super) fn column_has(&self, rows: &[usize], column: usize, wanted: impl Fn(Class) -> bool) -> bool {
        self.column_may_have(column, &wanted) && rows.iter().any(|&row| wanted(self.class((row, column))))
    }

    /// The cells of a class where these rows and columns cross, in reading order.
    pub(super) fn of_class<'b>(
        &'b self,
        rows: &'b [usize],
        columns: &[usize],
        class: Class,
    ) -> impl Iterator<Item = At> + 'b {
        let columns: std::rc::Rc<[usize]> = columns
            .iter()
            .copied()
            .filter(|&column| self.column_may_have(column, &|other| other == class))
            .collect();
        rows.iter().flat_map(move |&row| {
            let (columns, classes) = (columns.clone(), self.classes(row));
            let may_have = !columns.is_empty() && (class == Class::Empty || classes.contains(&class));
            (0..if may_have { columns.len() } else { 0 })
                .map(move |number| (row, columns[number]))
                .filter(move |&(_, column)| classes.get(column).copied().unwrap_or(Class::Empty) == class)
        })
    }

    /// Whether cells read as names: mostly words, and mostly different. Repeated words are unknown symbols.
    pub(super) fn are_names(&self, line: impl Iterator<Item = At>) -> bool {
        let (mut names, mut filled) = (HashSet::new(), 0);
        for at in line {
            match self.class(at) {
                Class::Empty | Class::Infinity => continue,
                Class::Words if super::vocabulary::says_nothing(self.text(at)) => {}
                Class::Words => _ = names.insert(self.text(at)),
                Class::Symbol | Class::Numeral => {}
            }
            filled += 1;
        }
        2 * names.len() > filled || (names.len() > 1 && 2 * names.len() == filled)
    }

    /// Whether no cell is empty and no two are alike.
    pub(super) fn all_differ(&self, mut line: impl Iterator<Item = At>) -> bool {
        let mut seen = HashSet::from([""]);
        line.all(|at| seen.insert(self.text(at)))
    }

    /// Whether all filled cells are time stamps or e-mail addresses, which forms add to every row.
    pub(super) fn are_stamps(&self, line: impl Iterator<Item = At>) -> bool {
        let is_stamp = |text: &str| {
            let digits = text.bytes().filter(u8::is_ascii_digit).count();
            text.contains('@') || (digits >= 7 && text.contains(':'))
        };
        let mut texts = line.map(|at| self.text(at)).filter(|text| !text.is_empty()).peekable();
        texts.peek().is_some() && texts.all(is_stamp)
    }
}

pub(super) fn across(row: usize, columns: &[usize]) -> impl Iterator<Item = At> + Clone {
    columns.iter().map(move |&column| (row, column))
}

pub(super) fn down(rows: &[usize], column: usize) -> impl Iterator<Item = At> + Clone {
    rows.iter().map(move |&row| (row, column))
}

//! Turns the cells that a layout has picked into a drawing's symbols, weights and side lines.

use std::collections::TryReserveError;
use std::ops::Range;

use gridflow_reduce::grid_model::{Cell, Role};
use gridflow_reduce::{Number, NumberError};

use super::cells::{At, Class};
use super::frame::Frame;
use crate::cure::Cure;
use crate::error::{Result, excerpt};
use crate::formats::drawing::{Drawing, Meaning};
use crate::formats::labels::{Axis, SideCell, SideLine};
use crate::formats::limits::cell_count;
use crate::formats::numerals;
use crate::formats::place::Place;
use crate::formats::sheet::Sheet;
use crate::formats::short::Short;
use crate::formats::weights::Collector;

pub(super) struct Filler<'a> {
    frame: &'a Frame<'a>,
    drawing: Drawing,
    /// `None` if the table has no numbers.
    weights: Option<Collector<'a>>,
    mark: char,
    has_numeral_symbols: bool,
    /// The codes of the two commonest cells, once they have occurred.
    number_code: Option<u8>,
    blank_code: Option<u8>,
}

impl<'a> Filler<'a> {
    /// For a board of this `size`, or just its `listed` cells, whose data stands in these `columns` of the frame.
    /// `beside` are the side cells.
    pub(super) fn new(
        frame: &'a Frame<'a>,
        [height, width]: [usize; 2],
        listed: Option<Vec<Cell>>,
        columns: &[usize],
        beside: &[At],
    ) -> Result<Self> {
        let (cells, rows) = (frame.cells, &frame.rows);
        let count = match &listed {
            Some(listed) => listed.len(),
            None => cell_count(height as u64, width as u64).map_err(|error| error.in_file(cells.file()))?,
        };
        let mut drawing = Drawing { rows: height, columns: width, listed, ..Drawing::default() };
        drawing.codes.try_reserve_exact(count)?;
        let mark = decimal_mark(frame, columns, beside)?;
        let mut filler = Filler {
            frame,
            drawing,
            weights: None,
            mark,
            has_numeral_symbols: cells.has_numeral_symbols(),
            number_code: None,
            blank_code: None,
        };
        if cells.of_class(rows, columns, Class::Numeral).next().is_some() {
            filler.keep_weights()?;
        }
        Ok(filler)
    }

    /// Prepares for numbers, before the first cell.
    pub(super) fn keep_weights(&mut self) -> Result<()> {
        self.weights = Some(Collector::new(self.drawing.codes.capacity(), self.frame.cells.watch)?);
        Ok(())
    }

    /// Adds the cells where some rows and columns cross.
    pub(super) fn push_rows(&mut self, rows: &[usize], columns: &[usize]) -> Result<()> {
        let sheet: &Sheet = self.frame.cells;
        let mark = self.mark as u8;
        let may_be_numbers = self.weights.is_some() && !self.has_numeral_symbols;
        let read_ahead = |block: Range<usize>| {
            let mut numbers = Vec::new();
            numbers.try_reserve_exact(block.len() * columns.len())?;
            if may_be_numbers {
                for row in rows[block].iter().map(|&row| sheet.row(row)) {
                    numbers.extend(columns.iter().map(|&column| Short::read(row, column, mark)));
                }
            } else {
                numbers.resize(block.len() * columns.len(), Short::NONE);
            }
            Ok::<_, TryReserveError>(numbers)
        };
        self.frame.cells.watch.in_blocks((rows.len(), columns.len()), read_ahead, |block, numbers| {
            for (&row, numbers) in rows[block].iter().zip(numbers?.chunks(columns.len().max(1))) {
                self.push_row(row, columns, numbers)?;
            }
            Ok(())
        })
    }

    fn push_row(&mut self, row: usize, columns: &[usize], numbers: &[Short]) -> Result<()> {
        let mut done = 0;
        loop {
            if let (Some(code), Some(weights)) = (self.number_code, &mut self.weights) {
                let count = weights.push_wholes(numbers[done..].iter().map_while(|number| number.whole()));
                self.drawing.codes.resize(self.drawing.codes.len() + count, code);
                done += count;
            }
            let Some(&column) = columns.get(done) else { return Ok(()) };
            if let (Some(code), Some(weights)) = (self.number_code, &mut self.weights)
                && let Some((units, decimals)) = numbers[done].parts()
            {
                weights.push_short(units, decimals)?;
                self.drawing.codes.push(code);
            } else {
                self.push_cell((row, column))?;
            }
            done += 1;
        }
    }

    /// An empty cell is a gap among numbers and otherwise open, unless `tiles` names the symbol `""`.
    fn push_blank(&mut self, at: At) -> Result<()> {
        let role = if self.weights.is_some() { Role::Gap } else { Role::Open };
        let code = match self.blank_code {
            Some(code) => code,
            None => self.code_of("", Meaning::Usually(role), Some(at))?,
        };
        self.blank_code = Some(code);
        self.push(code, None)
    }

    /// Adds an open cell. Without a number it has the weight 1.
    pub(super) fn push_open(&mut self, number: Option<Number>) -> Result<()> {
        let code = self.open_code()?;
        self.push(code, number.or(Some(1.into())))
    }

    pub(super) fn push_cell(&mut self, at: At) -> Result<()> {
        let cells = self.frame.cells;
        let text = cells.text(at);
        let code = match cells.class(at) {
            Class::Empty => return self.push_blank(at),
            Class::Numeral => return self.push_numeral(at),
            Class::Infinity => self.code_of(text, Meaning::Usually(self.role_of_infinity(at)?), Some(at))?,
            _ => self.code_of(cells.tile(text).map_or(text, |tile| &tile.symbol), Meaning::Tile, Some(at))?,
        };
        self.push(code, None)
    }

    fn push_numeral(&mut self, at: At) -> Result<()> {
        let cells = self.frame.cells;
        if let (Some(code), Some(weights), false) =
            (self.number_code, &mut self.weights, self.has_numeral_symbols)
            && let Some(whole) = cells.row(at.0).small_whole(at.1)
            && weights.push_wholes([whole].into_iter()) == 1
        {
            self.drawing.codes.push(code);
            return Ok(());
        }
        let (text, mark) = (cells.text(at), self.mark_of(at));
        let unreadable = |why: NumberError| {
            let cause = format!("cannot read `{}` with the decimal mark `{mark}`: {why}", excerpt(text));
            let fault = cells.fault(at.0, at.1, cause);
            match why {
                NumberError::OutOfRange => fault
                    .cure("use a smaller number, or `inf`")
                    .offer(Cure::tiles("it marks a cell that cannot be chosen", &[(text, "gap")])),
                _ => fault.cure("write all numbers alike"),
            }
        };
        match numerals::read(text, mark) {
            Ok(number) => {
                // `1.0` is the symbol `1`, if there is such a tile.
                match self.has_numeral_symbols.then(|| cells.tile(&number.to_string())).flatten() {
                    Some(tile) => {
                        let code = self.code_of(&tile.symbol, Meaning::Tile, Some(at))?;
                        self.push(code, None)
                    }
                    None => self.push_open(Some(number)),
                }
            }
            Err(why) => {
                let nearest = numerals::nearest(text, mark).ok_or_else(|| unreadable(why))?;
                let code = self.open_code()?;
                self.drawing.codes.push(code);
                self.weights.as_mut().map_or(Ok(()), |weights| weights.push_rounded(nearest))
            }
        }
    }

    fn mark_of(&self, (row, column): At) -> char {
        if self.frame.cells.is_stored_number(row, column) { '.' } else { self.mark }
    }

    fn role_of_infinity(&self, at: At) -> Result<Role> {
        let text = self.frame.cells.text(at);
        let (cause, cure) = match self.frame.request.infinity {
            Some(forbidding) if numerals::infinity(text) == Some(forbidding.is_negative) => {
                return Ok(forbidding.role);
            }
            Some(forbidding) if forbidding.is_negative => (
                "more weight is better here, so this cell would be worth more than any answer",
                "if the weights are costs, use `--variant assignment` or another `goal`; to forbid the cell, write `-inf`",
            ),
            Some(_) => (
                "less weight is better here, so this cell would be worth more than any answer",
                "to forbid the cell, write `inf`",
            ),
            None => (
                "these rules seek neither the least nor the most weight, so infinity means nothing",
                "to forbid the cell, write `~` (a gap) or `#` (a wall)",
            ),
        };
        Err(self.frame.cells.fault(at.0, at.1, format!("`{text}` cannot be a weight: {cause}")).cure(cure))
    }

    fn open_code(&mut self) -> Result<u8> {
        let code = match self.number_code {
            Some(code) => code,
            None => self.code_of(".", Meaning::Open, None)?,
        };
        self.number_code = Some(code);
        Ok(code)
    }

    fn code_of(&mut self, symbol: &str, meaning: Meaning, at: Option<At>) -> Result<u8> {
        let cells = self.frame.cells;
        self.drawing
            .code_of(symbol, meaning, || at.map_or(Place::Unknown, |(row, column)| cells.place(row, column)))
    }

    fn push(&mut self, code: u8, number: Option<Number>) -> Result<()> {
        self.drawing.codes.push(code);
        self.weights.as_mut().map_or(Ok(()), |weights| weights.push(number))
    }

    /// Adds a side line from its cell, if there is one, for each line of `axis`.
    pub(super) fn add_side(&mut self, axis: Axis, name: &str, line: impl Iterator<Item = Option<At>>) {
        let sheet = self.frame.cells;
        let side_cell = |at: At| SideCell {
            text: sheet.text(at).to_owned(),
            number: numerals::read(sheet.text(at), self.mark_of(at)).ok(),
            place: sheet.place(at.0, at.1),
        };
        let cells = line.map(|at| at.map(side_cell).unwrap_or_default()).collect();
        self.drawing.margins.of_mut(axis).sides.push(SideLine { name: name.to_owned(), cells });
    }

    pub(super) fn finish(mut self) -> Result<Drawing> {
        let file = self.frame.cells.file();
        if let Some(weights) = self.weights {
            let mut weights = weights.finish().map_err(|error| error.in_file(file))?;
            weights.rounding = weights.rounding.map(|warning| warning.in_file(file));
            self.drawing.weights = weights;
        }
        self.drawing.ignored = self.frame.ignored.iter().map(|&name| name.to_owned()).collect();
        Ok(self.drawing)
    }
}

/// The mark that is stated, or that the numerals in these columns and `beside` them call for.
pub(super) fn decimal_mark(frame: &Frame, columns: &[usize], beside: &[At]) -> Result<char> {
    let (cells, rows) = (frame.cells, &frame.rows);
    if let Some(mark) = frame.request.reading.decimal_mark {
        return Ok(mark);
    }
    let marked_rows: Vec<usize> =
        rows.iter().copied().filter(|&row| cells.row(row).may_hold_marks()).collect();
    let beside = beside.iter().copied().filter(|&at| numerals::is_numeral(cells.text(at)));
    let mut running = Ok(());
    let written = cells
        .of_class(&marked_rows, columns, Class::Numeral)
        .chain(beside)
        .take_while(|_| {
            running = cells.watch.tick(1);
            running.is_ok()
        })
        .filter(|&(row, column)| !cells.is_stored_number(row, column));
    let mark =
        numerals::decimal_mark(written.map(|at| (at, cells.text(at))), cells.delimiter() == Some(b','));
    running?;
    mark.map_err(|at| {
        cells
            .fault(at.0, at.1, format!("`{}` could be a decimal or a number of thousands", cells.text(at)))
            .offer(Cure::read("the decimal mark is a comma", &[("decimal-mark", ",")]))
            .offer(Cure::read("it is a point", &[("decimal-mark", ".")]))
    })
}

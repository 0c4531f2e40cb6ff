//! A board that is built or edited in memory.

use gridflow_reduce::grid_model::{Cell, Role};
use gridflow_reduce::{Number, Options};

use crate::error::{Error, Result, excerpt};
use crate::formats::drawing::{self, Drawing, Meaning};
use crate::formats::labels::Labels;
use crate::formats::limits::cell_count;
use crate::formats::place::Place;
use crate::formats::weights::Collector;
use crate::watch::Watch;

/// Symbols, weights and labels, before any rules give them a meaning.
///
/// ```
/// use gridflow::{Grid, Variant};
///
/// let mut costs = Grid::from_numbers(2, 2, vec![Some(4.into()), None, Some(1.into()), Some(7.into())])?;
/// costs.set_row_labels(vec!["Ada".into(), "Ben".into()])?;
/// assert_eq!(Variant::named("assignment")?.on(costs)?.solve()?.value(), Some(11.into()));
/// # Ok::<(), gridflow::Error>(())
/// ```
///
/// # Errors
///
/// Each constructor refuses an empty board and one of more than 500 million cells. Each method refuses a list of
/// the wrong length, a cell off the board, and a 256th different symbol.
#[derive(Clone)]
pub struct Grid {
    pub(crate) drawing: Drawing,
}

fn fits(what: &str, found: usize, wanted: usize) -> Result<()> {
    if found == wanted {
        return Ok(());
    }
    Err(Error::new(format!("there are {found} {what}, but the board needs {wanted}"))
        .cure("give one for each"))
}

impl Grid {
    /// A board of open cells.
    pub fn open(rows: usize, columns: usize) -> Result<Grid> {
        if cell_count(rows as u64, columns as u64)? == 0 {
            return Err(Error::new("a board needs at least one row and one column"));
        }
        Ok(Grid { drawing: Drawing::open(rows, columns)? })
    }

    /// A board with one character for each cell, as in a problem file.
    pub fn from_rows(rows: &[impl AsRef<str>]) -> Result<Grid> {
        let symbols = |row| drawing::cells(AsRef::as_ref(row)).map(|(_, symbol)| symbol);
        let columns = rows.first().map_or(0, |row| symbols(row).count());
        for (number, row) in (1..).zip(rows) {
            fits(&format!("cells in row {number}"), symbols(row).count(), columns)?;
        }
        Grid::from_symbols(rows.len(), columns, rows.iter().flat_map(symbols))
    }

    /// A board with a symbol of any length for each cell, row by row.
    pub fn from_symbols(
        rows: usize,
        columns: usize,
        symbols: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Grid> {
        let mut drawing = Grid::open(rows, columns)?.drawing;
        drawing.codes.clear();
        drawing.symbols.clear();
        for symbol in symbols.into_iter().take(rows * columns + 1) {
            let code = drawing.code_of(symbol.as_ref(), Meaning::Tile, Place::default)?;
            drawing.codes.push(code);
        }
        fits("symbols", drawing.codes.len(), rows * columns)?;
        Ok(Grid { drawing })
    }

    /// A table of weights, row by row. A cell without a number is a gap.
    pub fn from_numbers(rows: usize, columns: usize, numbers: Vec<Option<Number>>) -> Result<Grid> {
        Grid::from_numbers_within(rows, columns, numbers.into_iter(), &Options::default())
    }

    /// As [`Grid::from_numbers`], but it stops at these options' deadline, or when their monitor is interrupted.
    pub fn from_numbers_within(
        rows: usize,
        columns: usize,
        numbers: impl ExactSizeIterator<Item = Option<Number>>,
        limits: &Options,
    ) -> Result<Grid> {
        let mut grid = Grid::open(rows, columns)?;
        grid.set_weights_within(numbers, limits)?;
        let drawing = &mut grid.drawing;
        if drawing.weights.iter().any(|units| units.is_none()) {
            let gap = drawing.code_of("~", Meaning::Usually(Role::Gap), Place::default)?;
            for (code, number) in drawing.codes.iter_mut().zip(drawing.weights.iter()) {
                if number.is_none() {
                    *code = gap;
                }
            }
        }
        Ok(grid)
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.drawing.rows
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.drawing.columns
    }

    /// Redraws a cell. It takes the weight of the symbol's tile, until it is given another.
    pub fn set_symbol(&mut self, cell: Cell, symbol: &str) -> Result<()> {
        let index = self.index(cell)?;
        self.drawing.codes[index] = self.drawing.code_of(symbol, Meaning::Tile, Place::default)?;
        self.drawing.weights.set(index, None, self.drawing.codes.len())
    }

    /// Gives a cell a weight. Its role stays as it is.
    pub fn set_weight(&mut self, cell: Cell, weight: Number) -> Result<()> {
        let index = self.index(cell)?;
        self.drawing.weights.set(index, Some(weight), self.drawing.codes.len())
    }

    /// Replaces all weights, row by row. A cell without a number takes the weight of its tile.
    pub fn set_weights(&mut self, weights: Vec<Option<Number>>) -> Result<()> {
        self.set_weights_within(weights.into_iter(), &Options::default())
    }

    /// As [`Grid::set_weights`], but it stops at these options' deadline, or when their monitor is interrupted.
    pub fn set_weights_within(
        &mut self,
        weights: impl ExactSizeIterator<Item = Option<Number>>,
        limits: &Options,
    ) -> Result<()> {
        fits("weights", weights.len(), self.drawing.codes.len())?;
        self.drawing.weights = Collector::collect(weights.len(), weights, &Watch::new(limits))?;
        Ok(())
    }

    /// Names the rows. No two may have the same name.
    pub fn set_row_labels(&mut self, labels: Vec<String>) -> Result<()> {
        fits("row labels", labels.len(), self.rows())?;
        self.drawing.margins.rows.labels = Labels::new(distinct(labels)?);
        Ok(())
    }

    /// Names the columns. No two may have the same name.
    pub fn set_column_labels(&mut self, labels: Vec<String>) -> Result<()> {
        fits("column labels", labels.len(), self.columns())?;
        self.drawing.margins.columns.labels = Labels::new(distinct(labels)?);
        Ok(())
    }

    fn index(&self, cell: Cell) -> Result<usize> {
        let (row, column) = (cell.row as usize, cell.column as usize);
        if row < self.rows() && column < self.columns() {
            return Ok(row * self.columns() + column);
        }
        let size = format!("{} rows of {}", self.rows(), self.columns());
        Err(Error::new(format!("the cell [{row}, {column}] is not on the board, which has {size}"))
            .cure("count rows and columns from 0"))
    }
}

fn distinct(labels: Vec<String>) -> Result<Vec<String>> {
    let mut seen = std::collections::HashSet::new();
    match labels.iter().find(|label| !seen.insert(label.as_str())) {
        Some(twice) => Err(Error::new(format!("the label `{}` is used twice", excerpt(twice)))
            .cure("make each label unique")),
        None => Ok(labels),
    }
}

impl std::fmt::Debug for Grid {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Grid")
            .field("rows", &self.rows())
            .field("columns", &self.columns())
            .finish_non_exhaustive()
    }
}

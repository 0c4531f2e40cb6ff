//! A board and its weights that come as arrays, and the problem that some rules make of them.

use gridflow::grid_model::Role;
use gridflow::reduce::{Goal, Problem};
use gridflow::{Cell, Error, Grid, Instance, Number, Opener, Options, Result};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use crate::numbers::{HeldNumbers, Numbers};
use crate::problem::Settings;

/// The most decimal places of a [`Number`].
const MOST_DECIMALS: usize = 38;

enum Board {
    /// The keys give it.
    InKeys,
    /// The weights make it.
    OfWeights,
    Rows(Vec<String>),
    /// The different symbols, and each cell's position among them.
    Symbols(Vec<String>, Vec<u8>),
}

pub(crate) struct Table<'a> {
    rows: usize,
    columns: usize,
    board: Board,
    weights: Option<Numbers<'a>>,
    row_labels: Option<Vec<String>>,
    column_labels: Option<Vec<String>>,
}

fn place(index: usize, columns: usize) -> String {
    format!("the weight in row {}, column {}", index / columns + 1, index % columns + 1)
}

impl<'a> Table<'a> {
    /// The weights of a `gridflow._tables.Table`, if it has any.
    pub(crate) fn weights<'py>(
        table: &Bound<'py, PyAny>,
        limits: &Options,
    ) -> PyResult<Option<HeldNumbers<'py>>> {
        let (_, columns): (usize, usize) = table.getattr("shape")?.extract()?;
        let weights = Some(table.getattr("weights")?).filter(|weights| !weights.is_none());
        weights
            .map(|weights| HeldNumbers::read(&weights, |index| Ok(place(index, columns)), limits))
            .transpose()
    }

    /// Copies all else.
    pub(crate) fn read(table: &Bound<'_, PyAny>, weights: Option<Numbers<'a>>) -> PyResult<Table<'a>> {
        let (rows, columns) = table.getattr("shape")?.extract()?;
        let board = if let Some(rows) = table.getattr("rows")?.extract()? {
            Board::Rows(rows)
        } else if let Ok(codes) = table.getattr("codes")?.extract::<PyReadonlyArray1<u8>>() {
            Board::Symbols(table.getattr("symbols")?.extract()?, codes.as_slice()?.to_vec())
        } else if table.getattr("board_is_in_keys")?.extract()? {
            Board::InKeys
        } else {
            Board::OfWeights
        };
        let (row_labels, column_labels) = table.call_method0("label_texts")?.extract()?;
        Ok(Table { rows, columns, board, weights, row_labels, column_labels })
    }

    /// The problem of the keys in `toml` on this table. What is doubtful is added to `warnings`.
    pub(crate) fn instance(
        &self,
        opener: &Opener,
        toml: &str,
        limits: &Options,
        warnings: &mut Vec<Error>,
    ) -> Result<Instance> {
        let board = match &self.board {
            Board::OfWeights => None,
            Board::Rows(rows) => Some(Grid::from_rows(rows)?),
            Board::Symbols(symbols, codes) => {
                let cells = codes.iter().map(|&code| &symbols[usize::from(code)]);
                Some(Grid::from_symbols(self.rows, self.columns, cells)?)
            }
            Board::InKeys => {
                let unweighted = opener.parse(toml)?;
                warnings.extend(unweighted.warnings().iter().map(|warning| warning.as_error().clone()));
                if let Some(problem) = unweighted.problem() {
                    same_labels(&problem.rules().row_labels, self.row_labels.as_deref())?;
                    same_labels(&problem.rules().column_labels, self.column_labels.as_deref())?;
                }
                Some(unweighted.grid()?)
            }
        };
        let mut grid = match (board, self.weights) {
            (Some(board), None) => board,
            (board, weights) => {
                self.weighted(board, weights.unwrap_or(Numbers::Mixed(&[])), limits, warnings)?
            }
        };
        if let Some(labels) = &self.row_labels {
            grid.set_row_labels(labels.clone())?;
        }
        if let Some(labels) = &self.column_labels {
            grid.set_column_labels(labels.clone())?;
        }
        self.with_gaps(opener.on(&opener.rules(toml)?, grid)?)
    }

    /// Without a board, a cell that has no weight is a gap.
    fn weighted(
        &self,
        board: Option<Grid>,
        weights: Numbers,
        limits: &Options,
        warnings: &mut Vec<Error>,
    ) -> Result<Grid> {
        let mut digits = String::new();
        let (mut first_rounded, mut first_too_large) = (None, None);
        let numbers = weights.iter().enumerate().map(|(index, entry)| {
            let number = entry.decimal(&mut digits);
            if number.is_some() || !entry.real().is_finite() {
                return number;
            }
            let rounded: Option<Number> = format!("{:.MOST_DECIMALS$}", entry.real()).parse().ok();
            if rounded.is_some() { &mut first_rounded } else { &mut first_too_large }.get_or_insert(index);
            rounded
        });
        let grid = match board {
            None => Grid::from_numbers_within(self.rows, self.columns, numbers, limits)?,
            Some(mut board) => {
                self.same_size(&board)?;
                board.set_weights_within(numbers, limits)?;
                board
            }
        };
        if let Some(index) = first_too_large {
            let (place, float) = (place(index, self.columns), weights.get(index).real());
            return Err(Error::new(format!("{place} is {float:e}, which does not fit in 128 bits"))
                .cure("use smaller numbers; to forbid a cell, give it NaN"));
        }
        if let Some(index) = first_rounded {
            let cause =
                format!("{} is rounded to {MOST_DECIMALS} decimal places", place(index, self.columns));
            warnings.push(Error::new(cause).cure("round the weights yourself to the places that matter"));
        }
        Ok(grid)
    }

    fn same_size(&self, board: &Grid) -> Result<()> {
        let (rows, columns) = (board.rows(), board.columns());
        if (rows, columns) == (self.rows, self.columns) {
            return Ok(());
        }
        let own = format!("{} rows of {}", self.rows, self.columns);
        Err(Error::new(format!("the weights have {own}, but the board has {rows} rows of {columns}"))
            .cure("give a number for every cell, walls too"))
    }

    /// Rules out the open cells whose weight is NaN or infinite. Only the rules say which cells are open.
    fn with_gaps(&self, instance: Instance) -> Result<Instance> {
        let Some(weights) = self.weights else { return Ok(instance) };
        let Some(problem) = instance.problem() else {
            // In a model, a drawn cell would take its tile's weight in silence.
            return match weights.iter().position(|weight| !weight.real().is_finite()) {
                Some(index) if !matches!(self.board, Board::OfWeights) => Err(Error::new(format!(
                    "{} is {}",
                    place(index, self.columns),
                    weights.get(index).real()
                ))
                .cure("beside a model's board, give every cell a number, and draw a gap as `~`")),
                _ => Ok(instance),
            };
        };
        let forbidding = forbidding_infinities(problem);
        let mut redrawn = None;
        for (index, cell) in problem.board().cells().enumerate() {
            let weight = weights.get(index).real();
            if weight.is_finite() {
                continue;
            }
            let role =
                if matches!(self.board, Board::OfWeights) { Role::Open } else { problem.board().role(cell) };
            let fault = |why: &str| Error::new(format!("{} is {weight}, {why}", place(index, self.columns)));
            let (wanted, symbol) = match role {
                Role::Fixed => return Err(fault("but the cell is fixed").cure("give it a number")),
                Role::Open if weight.is_nan() => (Role::Gap, "~"),
                Role::Open if !forbidding.contains(&weight) => {
                    return Err(fault("which no answer could match").cure("to forbid a cell, give it NaN"));
                }
                // Walks pass through a gap, so only a wall keeps them off a cell.
                Role::Open if problem.rules().kind.uses("walks") => (Role::Wall, "#"),
                Role::Open => (Role::Gap, "~"),
                _ => continue,
            };
            if problem.board().role(cell) != wanted {
                redraw(&mut redrawn, &instance, cell, symbol)?;
            }
        }
        match redrawn {
            Some(grid) => instance.with_grid(grid),
            None => Ok(instance),
        }
    }
}

/// The array for a key such as `capacity`, as a `gridflow._tables.Amounts`. Only `inf` gives a cell no number.
pub(crate) fn amounts(key: &str, array: &Bound<'_, PyAny>, settings: &Settings) -> PyResult<Grid> {
    let (rows, columns): (usize, usize) = array.getattr("shape")?.extract()?;
    let place =
        |index: usize| format!("`{key}` in row {}, column {}", index / columns + 1, index % columns + 1);
    let numbers = HeldNumbers::read(&array.getattr("numbers")?, |index| Ok(place(index)), settings.limits())?;
    let numbers = numbers.view()?;
    settings.run(array.py(), |limits| {
        let (mut digits, mut first_bad) = (String::new(), None);
        let decimals = numbers.iter().enumerate().map(|(index, entry)| {
            let number = entry.decimal(&mut digits);
            if number.is_none() && entry.real() != f64::INFINITY {
                first_bad.get_or_insert(index);
            }
            number
        });
        let grid = Grid::from_numbers_within(rows, columns, decimals, limits)?;
        first_bad.map_or(Ok(grid), |index| {
            Err(Error::new(format!("{} is {:e}", place(index), numbers.get(index).real()))
                .cure("give a finite number that fits in 128 bits"))
        })
    })
}

fn redraw(grid: &mut Option<Grid>, instance: &Instance, cell: Cell, symbol: &str) -> Result<()> {
    match grid {
        Some(grid) => grid.set_symbol(cell, symbol),
        None => grid.insert(instance.grid()?).set_symbol(cell, symbol),
    }
}

/// As in a table from a file: `inf` where less weight is better, and `-inf` where more is.
fn forbidding_infinities(problem: &Problem) -> &'static [f64] {
    let rules = problem.rules();
    if !rules.uses_weights() {
        return &[];
    }
    let seeks_least = if rules.kind.uses("goal") {
        let mut goals = rules.goals.iter();
        let first_by_weight = goals.find(|goal| !matches!(goal, Goal::Most | Goal::Fewest | Goal::Even));
        matches!(first_by_weight, Some(Goal::Min | Goal::Fill | Goal::Lightest | Goal::MinMax))
    } else {
        !rules.kind.uses("boundary")
    };
    if seeks_least { &[f64::INFINITY] } else { &[f64::NEG_INFINITY] }
}

fn same_labels(of_board: &[String], of_weights: Option<&[String]>) -> Result<()> {
    match of_board.iter().zip(of_weights.unwrap_or_default()).find(|(own, other)| own != other) {
        Some((own, other)) => {
            Err(Error::new(format!("the board has the label `{own}` where the weights have `{other}`"))
                .cure("put both tables in the same order"))
        }
        None => Ok(()),
    }
}

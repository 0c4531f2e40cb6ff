//! A board and its weights that come as arrays, and the problem that some rules make of them.

use gridflow::grid_model::Role;
use gridflow::reduce::{Goal, Problem};
use gridflow::{Cell, Error, Grid, Instance, Number, Opener, Result};
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::numbers::{Numbers, copied};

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

pub(crate) struct Table {
    rows: usize,
    columns: usize,
    board: Board,
    weights: Option<Numbers>,
    row_labels: Option<Vec<String>>,
    column_labels: Option<Vec<String>>,
}

fn place(index: usize, columns: usize) -> String {
    format!("the weight in row {}, column {}", index / columns + 1, index % columns + 1)
}

impl Table {
    /// Copies a `gridflow._tables.Table`.
    pub(crate) fn read(table: &Bound<'_, PyAny>) -> PyResult<Table> {
        let (rows, columns) = table.getattr("shape")?.extract()?;
        let board = if let Some(rows) = table.getattr("rows")?.extract()? {
            Board::Rows(rows)
        } else if let Ok(codes) = table.getattr("codes")?.cast::<PyArray1<u8>>() {
            Board::Symbols(table.getattr("symbols")?.extract()?, copied(codes)?)
        } else if table.getattr("board_is_in_keys")?.extract()? {
            Board::InKeys
        } else {
            Board::OfWeights
        };
        let weights = Some(table.getattr("weights")?).filter(|weights| !weights.is_none());
        let weights =
            weights.map(|weights| Numbers::read(&weights, |index| Ok(place(index, columns)))).transpose()?;
        let (row_labels, column_labels) = table.call_method0("label_texts")?.extract()?;
        Ok(Table { rows, columns, board, weights, row_labels, column_labels })
    }

    /// The problem of the keys in `toml` on this table. What is doubtful is added to `warnings`.
    pub(crate) fn instance(
        &self,
        opener: &Opener,
        toml: &str,
        warnings: &mut Vec<Error>,
    ) -> Result<Instance> {
        let weights = self.weights.as_ref().map(|weights| self.decimals(weights, warnings)).transpose()?;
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
        let mut grid = match (board, weights) {
            (Some(board), None) => board,
            (Some(board), Some(weights)) => self.overlay(board, weights)?,
            (None, weights) => Grid::from_numbers(self.rows, self.columns, weights.unwrap_or_default())?,
        };
        if let Some(labels) = &self.row_labels {
            grid.set_row_labels(labels.clone())?;
        }
        if let Some(labels) = &self.column_labels {
            grid.set_column_labels(labels.clone())?;
        }
        self.with_gaps(opener.rules(toml)?.on(grid)?)
    }

    fn decimals(&self, weights: &Numbers, warnings: &mut Vec<Error>) -> Result<Vec<Option<Number>>> {
        let mut numbers = Vec::new();
        numbers.try_reserve_exact(weights.len())?;
        let mut digits = String::new();
        let mut first_rounded = None;
        for index in 0..weights.len() {
            let entry = weights.get(index);
            let mut number = entry.decimal(&mut digits);
            if number.is_none() && entry.real().is_finite() {
                let float = entry.real();
                let too_large = |_| {
                    Error::new(format!(
                        "{} is {float:e}, which does not fit in 128 bits",
                        place(index, self.columns)
                    ))
                    .cure("use smaller numbers; to forbid a cell, give it NaN")
                };
                number = Some(format!("{float:.MOST_DECIMALS$}").parse().map_err(too_large)?);
                first_rounded.get_or_insert(index);
            }
            numbers.push(number);
        }
        if let Some(index) = first_rounded {
            let cause =
                format!("{} is rounded to {MOST_DECIMALS} decimal places", place(index, self.columns));
            warnings.push(Error::new(cause).cure("round the weights yourself to the places that matter"));
        }
        Ok(numbers)
    }

    fn overlay(&self, mut board: Grid, weights: Vec<Option<Number>>) -> Result<Grid> {
        let (rows, columns) = (board.rows(), board.columns());
        if (rows, columns) != (self.rows, self.columns) {
            let own = format!("{} rows of {}", self.rows, self.columns);
            return Err(Error::new(format!(
                "the weights have {own}, but the board has {rows} rows of {columns}"
            ))
            .cure("give a number for every cell, walls too"));
        }
        board.set_weights(weights)?;
        Ok(board)
    }

    /// Rules out the open cells whose weight is NaN or infinite. Only the rules say which cells are open.
    fn with_gaps(&self, instance: Instance) -> Result<Instance> {
        let (Some(weights), Some(problem)) = (&self.weights, instance.problem()) else { return Ok(instance) };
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
        let mut goals = std::iter::once(&rules.goal).chain(&rules.later_goals);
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

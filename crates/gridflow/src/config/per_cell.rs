//! Values that may differ from one cell, or one side between cells, to the next.

use gridflow_reduce::grid_model::Board;
use gridflow_reduce::{Number, Sides};
use schemars::JsonSchema;
use toml::de::DeValue;

use super::value::{At, Decimal, FromToml, Value, keys};
use crate::error::Result;

type Rows<T> = Vec<At<Vec<T>>>;

/// One value for all cells, or rows with one for each.
#[derive(Clone, Debug, JsonSchema)]
#[schemars(untagged)]
pub(super) enum PerCell<T> {
    Same(T),
    Rows(Rows<T>),
}

keys! {
    /// A number for each side between two cells.
    struct SideKeys {
        /// Between each cell and the one on its right: one column fewer than the board.
        "right" right: Rows<Decimal>,
        /// Between each cell and the one below it: one row fewer than the board.
        "down" down: Rows<Decimal>,
    }
}

/// One number for all sides, or two tables.
#[derive(Clone, Debug, JsonSchema)]
#[schemars(untagged)]
pub(super) enum PerSide {
    Same(Decimal),
    Tables(Box<SideKeys>),
}

impl<T: FromToml> FromToml for PerCell<T> {
    fn from_toml(value: Value) -> Result<Self> {
        match value.get() {
            DeValue::Array(_) => value.read().map(PerCell::Rows),
            _ => value.read().map(PerCell::Same),
        }
    }
}

impl FromToml for PerSide {
    fn from_toml(value: Value) -> Result<Self> {
        match value.get() {
            DeValue::Table(_) => value.read().map(PerSide::Tables),
            DeValue::Array(_) => Err(value.expected("one number, or `{ right = rows, down = rows }`")),
            _ => value.read().map(PerSide::Same),
        }
    }
}

/// The values in reading order, if the rows have this size.
fn flattened<'a, T, P>(
    rows: &'a Rows<T>,
    key: &str,
    place: &At<P>,
    [height, width]: [usize; 2],
) -> Result<impl Iterator<Item = &'a T> + use<'a, T, P>> {
    let cure = || format!("on this board, `{key}` takes {height} rows of {width} numbers");
    if let Some((number, row)) = (1..).zip(rows).find(|(_, row)| row.len() != width) {
        return Err(row.fault(format!("row {number} of `{key}` has {} numbers", row.len())).cure(cure()));
    }
    if rows.len() != height && width > 0 {
        return Err(place.fault(format!("`{key}` has {} rows", rows.len())).cure(cure()));
    }
    Ok(rows.iter().flat_map(|row| row.iter()))
}

fn size(board: &Board) -> [usize; 2] {
    [board.rows() as usize, board.columns() as usize]
}

impl<T> At<PerCell<T>> {
    /// One value for all cells, or one for each in reading order.
    pub(super) fn on_cells<U>(&self, key: &str, board: &Board, read: impl Fn(&T) -> U) -> Result<Vec<U>> {
        match &self.value {
            PerCell::Same(value) => Ok(vec![read(value)]),
            PerCell::Rows(rows) => Ok(flattened(rows, key, self, size(board))?.map(read).collect()),
        }
    }
}

impl At<PerSide> {
    /// The most decimal places among its numbers.
    pub(super) fn decimals(&self) -> u32 {
        match &self.value {
            PerSide::Same(number) => number.0.decimals(),
            PerSide::Tables(tables) => {
                let rows = [&tables.right, &tables.down].into_iter().flatten().flat_map(|rows| rows.iter());
                rows.flat_map(|row| row.iter()).map(|number| number.0.decimals()).max().unwrap_or(0)
            }
        }
    }

    pub(super) fn on_sides(&self, board: &Board, read: impl Fn(Number) -> Result<i128>) -> Result<Sides> {
        let read = |number: &Decimal| read(number.0).map_err(|error| self.locate(error));
        let tables = match &self.value {
            PerSide::Same(number) => return Ok(Sides::All(read(number)?)),
            PerSide::Tables(tables) => tables,
        };
        let table = |rows: &Option<At<Rows<Decimal>>>, key, [height, width]: [usize; 2]| match rows {
            Some(rows) => flattened(rows, key, rows, [height, width])?.map(read).collect(),
            None if height * width == 0 => Ok(Vec::new()),
            None => Err(self
                .fault(format!("`{key}` is missing"))
                .cure(format!("give it {height} rows of {width} numbers"))),
        };
        let [rows, columns] = size(board);
        Ok(Sides::Each {
            right: table(&tables.right, "right", [rows, columns - 1])?,
            down: table(&tables.down, "down", [rows - 1, columns])?,
        })
    }
}

//! Values that may differ from one cell, or one side between cells, to the next.

use std::borrow::Cow;
use std::sync::Arc;

use gridflow_reduce::grid_model::Board;
use gridflow_reduce::{Number, Sides};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use toml::de::DeValue;

use super::keys::{Count, Keys, NoLimit};
use super::value::{At, Decimal, FromToml, Value, keys};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::grid::Grid;

/// Rows of numbers.
#[derive(Clone, Debug)]
pub(super) enum Rows<T> {
    Written(Vec<At<Vec<T>>>),
    Given(Arc<Grid>),
}

impl<T: JsonSchema> JsonSchema for Rows<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        Vec::<Vec<T>>::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<Vec<Vec<T>>>()
    }
}

impl<T: FromToml> FromToml for Rows<T> {
    fn from_toml(value: Value) -> Result<Self> {
        value.read().map(Rows::Written)
    }
}

/// A value that a cell of a [`Grid`] can stand for.
pub(super) trait FromNumber: Sized {
    const EXPECTED: &str;

    fn from_number(number: Option<Number>) -> Option<Self>;
}

impl FromNumber for u64 {
    const EXPECTED: &str = "a whole number from 0 that fits in 64 bits";

    fn from_number(number: Option<Number>) -> Option<u64> {
        number?.in_units(0)?.try_into().ok()
    }
}

impl FromNumber for Count {
    const EXPECTED: &str = u64::EXPECTED;

    fn from_number(number: Option<Number>) -> Option<Count> {
        match number {
            None => Some(Count::Unlimited(NoLimit::Any)),
            some => u64::from_number(some).map(Count::Limited),
        }
    }
}

impl FromNumber for Decimal {
    const EXPECTED: &str = "a finite number";

    fn from_number(number: Option<Number>) -> Option<Decimal> {
        number.map(Decimal)
    }
}

/// Puts the tables that came beside the text in the places of its empty lists.
pub(super) fn fill_in(keys: &mut Keys, context: &Context) -> Result<()> {
    fn of_cells<T>(key: &mut Option<At<PerCell<T>>>) -> Option<&mut Rows<T>> {
        if let PerCell::Rows(rows) = &mut key.as_mut()?.value { Some(rows) } else { None }
    }
    fn of_sides<'a>(key: &'a mut Option<At<PerSide>>, name: &str) -> Option<&'a mut Rows<Decimal>> {
        let PerSide::Tables(tables) = &mut key.as_mut()?.value else { return None };
        match name {
            "right" => Some(&mut tables.right.as_mut()?.value),
            "down" => Some(&mut tables.down.as_mut()?.value),
            _ => None,
        }
    }
    fn fill<T>(rows: Option<&mut Rows<T>>, grid: &Arc<Grid>) -> Option<()> {
        let rows = rows.filter(|rows| matches!(rows, Rows::Written(written) if written.is_empty()))?;
        *rows = Rows::Given(grid.clone());
        Some(())
    }
    for (key, grid) in &context.tables {
        let filled = match key.split_once('.') {
            None if key == "capacity" => fill(of_cells(&mut keys.capacity), grid),
            None if key == "demand" => fill(of_cells(&mut keys.demand), grid),
            Some(("sides", name)) => fill(of_sides(&mut keys.sides, name), grid),
            Some(("boundary", name)) => fill(of_sides(&mut keys.boundary, name), grid),
            _ => None,
        };
        filled.ok_or_else(|| {
            Error::new(format!("there is no place for the table `{key}`")).cure(format!("write `{key} = []`"))
        })?;
        if let Some(warning) = &grid.drawing.weights.rounding {
            context.warn(warning.clone());
        }
    }
    Ok(())
}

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

impl<T: FromNumber> Rows<T> {
    /// The values in reading order, if the rows have this size.
    fn flattened<U, P>(
        &self,
        key: &str,
        place: &At<P>,
        [height, width]: [usize; 2],
        read: impl Fn(&T) -> Result<U>,
    ) -> Result<Vec<U>> {
        let cure = || format!("on this board, `{key}` takes {height} rows of {width} numbers");
        match self {
            Rows::Written(rows) => {
                if let Some((number, row)) = (1..).zip(rows).find(|(_, row)| row.len() != width) {
                    return Err(row
                        .fault(format!("row {number} of `{key}` has {} numbers", row.len()))
                        .cure(cure()));
                }
                if rows.len() != height && width > 0 {
                    return Err(place.fault(format!("`{key}` has {} rows", rows.len())).cure(cure()));
                }
                rows.iter().flat_map(|row| row.iter()).map(read).collect()
            }
            Rows::Given(grid) if [grid.rows(), grid.columns()] != [height, width] => Err(place
                .fault(format!("`{key}` has {} rows of {}", grid.rows(), grid.columns()))
                .cure(cure())),
            Rows::Given(grid) => {
                let numbers = &grid.drawing.weights;
                let mut values = Vec::new();
                values.try_reserve_exact(height * width)?;
                for index in 0..height * width {
                    let number = numbers.units(index).map(|units| Number::new(units, numbers.decimals()));
                    let value = T::from_number(number).ok_or_else(|| {
                        let found = number.map_or_else(|| "no number".into(), |number| number.to_string());
                        let (row, column) = (index / width + 1, index % width + 1);
                        place
                            .fault(format!("`{key}` has {found} in row {row}, column {column}"))
                            .cure(format!("give {}", T::EXPECTED))
                    })?;
                    values.push(read(&value)?);
                }
                Ok(values)
            }
        }
    }
}

fn size(board: &Board) -> [usize; 2] {
    [board.rows() as usize, board.columns() as usize]
}

impl<T: FromNumber> At<PerCell<T>> {
    /// One value for all cells, or one for each in reading order.
    pub(super) fn on_cells<U>(&self, key: &str, board: &Board, read: impl Fn(&T) -> U) -> Result<Vec<U>> {
        match &self.value {
            PerCell::Same(value) => Ok(vec![read(value)]),
            PerCell::Rows(rows) => rows.flattened(key, self, size(board), |value| Ok(read(value))),
        }
    }
}

impl At<PerSide> {
    /// The most decimal places among its numbers.
    pub(super) fn decimals(&self) -> u32 {
        match &self.value {
            PerSide::Same(number) => number.0.decimals(),
            PerSide::Tables(tables) => {
                let decimals = |rows: &At<Rows<Decimal>>| match &rows.value {
                    Rows::Written(rows) => {
                        rows.iter().flat_map(|row| row.iter()).map(|number| number.0.decimals()).max()
                    }
                    Rows::Given(grid) => Some(grid.drawing.weights.decimals()),
                };
                [&tables.right, &tables.down].into_iter().flatten().filter_map(decimals).max().unwrap_or(0)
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
            Some(rows) => rows.flattened(key, rows, [height, width], read),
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

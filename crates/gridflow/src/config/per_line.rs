//! Values such as `min`, `max` and `cost`, which may differ from one segment of a family to the next.

use std::collections::BTreeMap;

use gridflow_reduce::Number;
use gridflow_reduce::grid_model::Step;
use schemars::JsonSchema;
use toml::de::DeValue;

use super::value::{At, Decimal, FromToml, Value};
use crate::error::{Result, excerpt};
use crate::formats::labels::{Axis, Labels, Margins, SideCell};
use crate::render::counted;

/// One number for all segments, a list by row or column, a table by label or region symbol with a `default` for the
/// rest, or the name of a side line of the sheet.
#[derive(Clone, Debug, JsonSchema)]
#[schemars(untagged)]
pub(super) enum PerLine<T> {
    Same(T),
    Listed(Vec<T>),
    Keyed(BTreeMap<String, At<T>>),
    Side(String),
}

impl<T: FromToml> FromToml for PerLine<T> {
    fn from_toml(value: Value) -> Result<Self> {
        match value.get() {
            DeValue::Array(_) => value.read().map(PerLine::Listed),
            DeValue::Table(_) => value.read().map(PerLine::Keyed),
            // A number in quotes is a slip, and not a name.
            DeValue::String(name) if name.trim().parse::<Number>().is_err() => {
                Ok(value.read().map_or_else(|_| PerLine::Side(name.to_string()), PerLine::Same))
            }
            _ => value.read().map(PerLine::Same),
        }
    }
}

/// A value that a cell of a side line can hold.
pub(super) trait FromCell: Sized {
    const EXPECTED: &str;

    /// Whether an empty cell keeps the default. A `min` of 0 asks for nothing, but no 1 stands in for a number.
    const MAY_BE_EMPTY: bool = false;

    fn from_cell(cell: &SideCell) -> Option<Self>;
}

impl FromCell for u64 {
    const EXPECTED: &str = "a whole number from 0";
    const MAY_BE_EMPTY: bool = true;

    fn from_cell(cell: &SideCell) -> Option<u64> {
        cell.number?.in_units(0)?.try_into().ok()
    }
}

impl FromCell for Decimal {
    const EXPECTED: &str = "a number";

    fn from_cell(cell: &SideCell) -> Option<Decimal> {
        cell.number.map(Decimal)
    }
}

/// The lines that a direction follows, if they are whole rows or columns.
pub(super) fn axis_of(step: Step) -> Option<Axis> {
    match step {
        Step { down: 0, .. } => Some(Axis::Rows),
        Step { right: 0, .. } => Some(Axis::Columns),
        _ => None,
    }
}

/// What the values of a family go by.
#[derive(Clone, Copy)]
pub(super) struct Subjects<'a> {
    /// If there is a value for each row or for each column: which, and how many they are.
    pub(super) lines: Option<(Axis, usize)>,
    pub(super) labels: &'a Labels,
    pub(super) margins: &'a Margins,
}

impl<T> PerLine<T> {
    pub(super) fn side_name(&self) -> Option<&str> {
        if let PerLine::Side(name) = self { Some(name) } else { None }
    }
}

impl<T: FromCell> At<PerLine<T>> {
    /// One value for all subjects, or one for each.
    pub(super) fn values<U: Clone>(
        &self,
        subjects: Subjects,
        default: U,
        read: impl Fn(&T) -> Result<U>,
    ) -> Result<Vec<U>> {
        match (&self.value, subjects.lines) {
            (PerLine::Same(number), _) => Ok(vec![read(number)?]),
            (PerLine::Listed(list), Some((_, count))) if list.len() == count => {
                list.iter().map(read).collect()
            }
            (PerLine::Listed(list), Some((axis, count))) => Err(self
                .fault(format!(
                    "the list has {}, but the board has {}",
                    counted(list.len() as u64, "number"),
                    counted(count as u64, axis.line())
                ))
                .cure("give one for each, or one number without brackets")),
            (PerLine::Listed(_), None) => Err(self
                .fault("only rows and columns take a list")
                .cure("give one number, or for regions a table such as `{ A = 2 }`")),
            (PerLine::Keyed(_), _) if subjects.labels.is_empty() => Err(self
                .fault("these lines have no labels to look up")
                .cure("give a number or a list, or read the board from a table with labels")),
            (PerLine::Keyed(table), _) => by_label(table, subjects.labels, default, read),
            (PerLine::Side(name), Some((axis, _))) => {
                let cells = subjects.margins.side(axis, name).map_err(|error| self.locate(error))?;
                let value = |cell: &SideCell| match T::from_cell(cell) {
                    Some(value) => read(&value),
                    None if cell.text.is_empty() && T::MAY_BE_EMPTY => Ok(default.clone()),
                    None if cell.text.is_empty() => Err(self.locate(
                        cell.place
                            .fault(format!("`{}` is empty here", excerpt(name)))
                            .cure(format!("write {}", T::EXPECTED)),
                    )),
                    None => Err(cell
                        .place
                        .fault(format!(
                            "`{}` must hold {}, but here it has `{}`",
                            excerpt(name),
                            T::EXPECTED,
                            excerpt(&cell.text)
                        ))
                        .cure("correct the cell")),
                };
                cells.iter().map(value).collect()
            }
            (PerLine::Side(name), None) => Err(self
                .fault(format!("expected {}, but found the text `{}`", T::EXPECTED, excerpt(name)))
                .cure("write a number; only whole rows and columns take their values from a side line")),
        }
    }
}

fn by_label<T, U: Clone>(
    table: &BTreeMap<String, At<T>>,
    labels: &Labels,
    mut default: U,
    read: impl Fn(&T) -> Result<U>,
) -> Result<Vec<U>> {
    let mut values = vec![None; labels.names().len()];
    for (name, entry) in table {
        if name == "default" && labels.positions(name).is_empty() {
            default = read(entry)?;
            continue;
        }
        for position in labels.find_all(name).map_err(|error| entry.locate(error))? {
            if values[position].replace(read(entry)?).is_some() {
                let label = excerpt(&labels.names()[position]);
                return Err(entry
                    .fault(format!("`{label}` has a value already"))
                    .cure("keep one of the two"));
            }
        }
    }
    Ok(values.into_iter().map(|value| value.unwrap_or_else(|| default.clone())).collect())
}

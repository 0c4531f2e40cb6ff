//! The form in which a table stated its board, so that the answer can be handed out in the same form.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::labels::{Labels, Margins, normalised};

#[derive(Clone, Debug, Default)]
pub(crate) enum Form {
    #[default]
    Grid,
    /// A grid with several header rows. The lowest names the shifts, and those above it the days.
    Rota(Vec<Day>),
    List(ListForm),
}

/// A table in the layout `long` or `choices`.
#[derive(Clone, Debug, Default)]
pub(crate) struct ListForm {
    /// Whether the weights are the ranks of choices.
    pub(crate) is_ranked: bool,
    /// What it calls the rows, the columns and the weights. Any may be empty.
    pub(crate) headings: [String; 3],
}

/// Neighbouring columns under one upper heading.
#[derive(Clone, Debug)]
pub(crate) struct Day {
    pub(crate) name: String,
    pub(crate) columns: Range<usize>,
    /// The name of each column within the day. No two are alike.
    pub(crate) shifts: Vec<String>,
}

/// The shift of a column that has only one heading.
pub(crate) const UNNAMED_SHIFT: &str = "x";

impl Form {
    pub(crate) fn of(margins: &Margins) -> Form {
        match &margins.list {
            Some(list) => Form::List(list.clone()),
            None => days(&margins.columns.labels).map_or(Form::Grid, Form::Rota),
        }
    }

    pub(crate) fn is_ranked(&self) -> bool {
        matches!(self, Form::List(list) if list.is_ranked)
    }
}

/// The form in which the names of shifts are compared.
pub(crate) fn shift_key(name: &str) -> String {
    normalised(name.trim_start_matches('\'')).to_lowercase()
}

/// `None` unless some day has several shifts, and all can be told apart.
fn days(labels: &Labels) -> Option<Vec<Day>> {
    let mut days: Vec<Day> = Vec::new();
    let mut seen = HashSet::new();
    for column in 0..labels.names().len() {
        let parts: Vec<&str> =
            labels.parts(column).iter().map(String::as_str).filter(|part| !part.is_empty()).collect();
        let (name, shift) = match parts[..] {
            [] => return None,
            [only] => (only.to_owned(), UNNAMED_SHIFT),
            [ref upper @ .., lowest] => (upper.join(" "), lowest),
        };
        if days.last().is_none_or(|day| day.name != name) {
            days.push(Day { name, columns: column..column, shifts: Vec::new() });
            seen.clear();
        }
        let day = days.last_mut()?;
        day.columns.end += 1;
        day.shifts.push(shift.to_owned());
        if !seen.insert(shift_key(shift)) {
            return None;
        }
    }
    days.iter().any(|day| day.shifts.len() > 1).then_some(days)
}

/// The names of all shifts, in the order in which they first occur, each with its column on every day.
pub(crate) fn shifts(days: &[Day]) -> Vec<(&str, Vec<(usize, usize)>)> {
    let (mut shifts, mut known) = (Vec::new(), HashMap::new());
    for (number, day) in days.iter().enumerate() {
        for (column, shift) in day.columns.clone().zip(&day.shifts) {
            let position = *known.entry(shift_key(shift)).or_insert_with(|| {
                shifts.push((shift.as_str(), Vec::new()));
                shifts.len() - 1
            });
            shifts[position].1.push((number, column));
        }
    }
    shifts
}

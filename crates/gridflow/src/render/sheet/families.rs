//! A model's answer for spreadsheets: a table if it is one family with two parts to a key, and otherwise a list.

use std::collections::HashMap;
use std::io::Write;

use model::{Number, Values, Variable};

use super::list::unwritten;
use crate::error::{Error, Result};
use crate::program::Program;
use crate::program::key::Labels;
use crate::program::statement::{Family, Key, Table};
use crate::render::inert;
use crate::watch::Watch;

/// The headings of a list's first and last column, and of a table's totals.
pub(super) const NAME: &str = "variable";
pub(super) const VALUE: &str = "value";
pub(super) const TOTAL: &str = "Total";

#[derive(Clone)]
pub(super) enum Field {
    Empty,
    Text(String),
    Number(Number),
}

impl Field {
    fn of(key: &Key, labels: Labels) -> Field {
        if let Key::Number(number) = key {
            Field::Number(*number)
        } else {
            Field::Text(key.word(labels).into_owned())
        }
    }

    pub(super) fn text(&self) -> String {
        match self {
            Field::Empty => String::new(),
            Field::Text(text) => inert(text),
            Field::Number(number) => number.to_string(),
        }
    }
}

/// The headings under which a key stands in a list, each with its part of the key.
pub(super) fn columns(loop_names: &[String], key: &Key, labels: Labels) -> Vec<(String, Field)> {
    let named = |(name, part): (&str, &Key)| {
        let is_taken = [NAME, VALUE, "solution"].contains(&name);
        (format!("{name}{}", if is_taken { "_" } else { "" }), Field::of(part, labels))
    };
    match loop_names {
        [] => Vec::new(),
        [_] if key.is_cell() => ["row", "column"].into_iter().zip(key.parts()).map(named).collect(),
        names if names.len() == key.parts().len() => {
            names.iter().map(String::as_str).zip(key.parts()).map(named).collect()
        }
        names => vec![named((&names.join(", "), key))],
    }
}

/// Calls `line` with the header, and then with each entry.
pub(super) fn list(
    program: &Program,
    tables: &[Table],
    mut line: impl FnMut(&[Field]) -> Result<()>,
) -> Result<()> {
    let (labels, mut headings) = (program.labels(), vec![NAME.to_owned()]);
    let mut add_headings = |loop_names: &[String], key: &Key| {
        for (heading, _) in columns(loop_names, key, labels) {
            if !headings.contains(&heading) {
                headings.push(heading);
            }
        }
    };
    // A family that is all 0 has its columns too, so that every optimum has the same ones.
    for family in
        program.statement.families().iter().filter(|family| family.is_shown && !family.variables.is_empty())
    {
        add_headings(
            &family.loop_names,
            &program.statement.key(Variable::from_index(family.variables.start)),
        );
    }
    for table in tables {
        table.entries.iter().for_each(|(key, _)| add_headings(&table.loop_names, key));
    }
    headings.push(VALUE.to_owned());
    line(&headings.iter().cloned().map(Field::Text).collect::<Vec<_>>())?;
    let mut fields = vec![Field::Empty; headings.len()];
    for (table, (key, value)) in
        tables.iter().flat_map(|table| table.entries.iter().map(move |entry| (table, entry)))
    {
        fields.fill(Field::Empty);
        fields[0] =
            if table.name.is_empty() { Field::of(key, labels) } else { Field::Text(table.name.clone()) };
        for (heading, field) in columns(&table.loop_names, key, labels) {
            fields[headings.iter().position(|known| *known == heading).unwrap_or_default()] = field;
        }
        fields[headings.len() - 1] = Field::Number(*value);
        line(&fields)?;
    }
    Ok(())
}

/// A family by the two parts of its keys.
pub(super) struct Pivot<'a> {
    pub(super) family: &'a Family,
    /// Those of the rows, and those of the columns.
    pub(super) headings: [Vec<String>; 2],
    /// Row by row.
    pub(super) cells: Vec<Option<Variable>>,
}

impl<'a> Pivot<'a> {
    /// `None` unless one family is shown, and its table is neither mostly empty nor too wide for a workbook.
    pub(super) fn of(program: &'a Program) -> Option<Pivot<'a>> {
        let mut shown = program.statement.families().iter().filter(|family| family.is_shown);
        let family = shown.next().filter(|_| shown.next().is_none())?;
        let (labels, mut headings) = (program.labels(), [Vec::new(), Vec::new()]);
        let mut known: [HashMap<String, usize>; 2] = Default::default();
        let mut line = |axis: usize, part: &Key| {
            *known[axis].entry(part.word(labels).into_owned()).or_insert_with_key(|word| {
                headings[axis].push(word.clone());
                headings[axis].len() - 1
            })
        };
        let variables = family.variables.clone().map(Variable::from_index);
        if let Some(board) =
            program.board().filter(|_| variables.clone().all(|own| program.statement.key(own).is_cell()))
        {
            (0..board.rows()).for_each(|row| _ = line(0, &Key::Row(row)));
            (0..board.columns()).for_each(|column| _ = line(1, &Key::Column(column)));
        }
        let mut places = Vec::new();
        for variable in variables {
            let key = program.statement.key(variable);
            let [first, second] = key.parts() else { return None };
            if key.parts().iter().any(|part| matches!(part, Key::Tuple(_))) {
                return None;
            }
            places.push((line(0, first), line(1, second), variable));
        }
        let [height, width] = [0, 1].map(|axis| headings[axis].len());
        let is_ambiguous = headings
            .iter()
            .flatten()
            .any(|heading| heading.is_empty() || heading.eq_ignore_ascii_case(TOTAL));
        if places.is_empty() || is_ambiguous || width > 16_000 || height * width > 10_000 + 20 * places.len()
        {
            return None;
        }
        let mut cells = vec![None; height * width];
        for (row, column, variable) in places {
            cells[row * width + column] = Some(variable);
        }
        Some(Pivot { family, headings, cells })
    }

    /// Calls `line` with the header, each row and the totals.
    pub(super) fn lines(&self, values: &Values, mut line: impl FnMut(&[Field]) -> Result<()>) -> Result<()> {
        let [rows, columns] = &self.headings;
        let texts =
            [&self.family.name[..]].into_iter().chain(columns.iter().map(String::as_str)).chain([TOTAL]);
        line(&texts.map(|text| Field::Text(text.to_owned())).collect::<Vec<_>>())?;
        let mut totals = vec![Number::ZERO; columns.len() + 1];
        let add = |sum: &mut Number, more: Number| {
            sum.checked_add(more).map(|total| *sum = total).ok_or(Error::from(model::Error::Overflow))
        };
        for (heading, cells) in rows.iter().zip(self.cells.chunks(columns.len())) {
            let (mut fields, mut sum) = (vec![Field::Text(heading.clone())], Number::ZERO);
            for (cell, total) in cells.iter().zip(&mut totals) {
                let value = cell.map_or(Number::ZERO, |variable| values.get(variable));
                fields.push(if value == Number::ZERO { Field::Empty } else { Field::Number(value) });
                add(total, value).and(add(&mut sum, value))?;
            }
            add(&mut totals[columns.len()], sum)?;
            fields.push(Field::Number(sum));
            line(&fields)?;
        }
        line(
            &[Field::Text(TOTAL.into())]
                .into_iter()
                .chain(totals.into_iter().map(Field::Number))
                .collect::<Vec<_>>(),
        )
    }
}

/// The lines of the sheet, and the table that they are if they are no list.
pub(super) fn sheet<'a>(
    program: &'a Program,
    tables: &[Table],
    values: &Values,
    watch: &Watch,
) -> Result<(Vec<Vec<Field>>, Option<Pivot<'a>>)> {
    let (mut lines, pivot) = (Vec::new(), Pivot::of(program).filter(|_| tables.len() == 1));
    let keep = |fields: &[Field]| {
        lines.push(fields.to_vec());
        watch.tick(16 * fields.len())
    };
    match &pivot {
        Some(pivot) => pivot.lines(values, keep)?,
        None => list(program, tables, keep)?,
    }
    Ok((lines, pivot))
}

pub(super) fn write_csv(out: &mut dyn Write, lines: &[Vec<Field>]) -> Result<()> {
    // Excel takes a file without the mark to be in the system's legacy encoding.
    if lines.iter().flatten().any(|field| matches!(field, Field::Text(text) if !text.is_ascii())) {
        out.write_all("\u{feff}".as_bytes())?;
    }
    let mut out = csv::Writer::from_writer(out);
    for fields in lines {
        out.write_record(fields.iter().map(Field::text)).map_err(unwritten)?;
    }
    Ok(out.flush()?)
}

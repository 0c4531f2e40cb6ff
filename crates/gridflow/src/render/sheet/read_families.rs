//! Reads back the list or the table of a model's answer, which a person may have edited, sorted or saved anew.

use std::collections::HashMap;

use model::{Number, Variable};

use super::families::{NAME, Pivot, TOTAL, VALUE, columns};
use crate::error::{Error, Result, excerpt, suggestion};
use crate::formats::sheet::Sheet;
use crate::program::Program;
use crate::program::claimed::{BETWEEN, Claimed, Lookup};
use crate::program::statement::{Family, Key};
use crate::watch::Watch;

/// A title may stand above the header, on up to so many rows.
const LOWEST_HEADER: usize = 20;

pub(super) fn answer<'a>(sheet: &Sheet, program: &'a Program, watch: &Watch) -> Result<Claimed<'a>> {
    let mut reader = Reader { sheet, program, watch, claimed: Claimed::new(program) };
    let tops = || 0..sheet.height().min(LOWEST_HEADER);
    let list_header = |row| Some((row, [reader.column(row, NAME)?, reader.column(row, VALUE)?]));
    if let Some((header, ends)) = tops().find_map(list_header) {
        reader.list(header, ends)?;
    } else if let Some(pivot) = Pivot::of(program) {
        let headings = Lookup::new(pivot.headings[1].clone());
        let count = |&row: &usize| {
            let found = (1..sheet.length(row)).filter_map(|column| headings.find(sheet.cell(row, column)));
            found.collect::<std::collections::HashSet<_>>().len()
        };
        let header = tops().rev().max_by_key(count).filter(|row| count(row) > 0).ok_or_else(no_header)?;
        reader.table(header, &pivot, &headings)?;
    } else {
        return Err(no_header());
    }
    Ok(reader.claimed)
}

fn no_header() -> Error {
    Error::new("this is no answer to the model: its header was not found")
        .cure(format!("give JSON, a list under `{NAME}` and `{VALUE}`, or a sheet that `--sheet` wrote"))
}

struct Reader<'a, 'p> {
    sheet: &'a Sheet,
    program: &'p Program,
    watch: &'a Watch,
    claimed: Claimed<'p>,
}

impl Reader<'_, '_> {
    fn column(&self, row: usize, heading: &str) -> Option<usize> {
        let columns = || 0..self.sheet.length(row);
        let exact = columns().find(|&column| self.sheet.cell(row, column) == heading);
        exact.or_else(|| columns().find(|&column| self.sheet.cell(row, column).eq_ignore_ascii_case(heading)))
    }

    /// An empty cell is 0, and a person may type `x` for 1.
    fn number(&self, row: usize, column: usize) -> Result<Number> {
        let text = self.sheet.cell(row, column);
        // Only a file whose cells are parted by semicolons has decimal commas for certain.
        let plain =
            if self.sheet.delimiter() == Some(b';') { text.replace(',', ".") } else { text.to_owned() };
        match plain.trim_start_matches('\'') {
            "" => Ok(Number::ZERO),
            "x" | "X" => Ok(Number::ONE),
            digits => digits.parse().map_err(|why| {
                let error = self.sheet.fault(row, column, format!("cannot read `{}`: {why}", excerpt(text)));
                error.cure("write a number such as `1` or `2.5`, or leave the cell empty")
            }),
        }
    }

    fn list(&mut self, header: usize, [name_column, value_column]: [usize; 2]) -> Result<()> {
        let (sheet, families) = (self.sheet, self.program.statement.families());
        let mut readers: HashMap<usize, (Lookup, Vec<usize>)> = HashMap::new();
        for row in header + 1..sheet.height() {
            self.watch.tick(16)?;
            let (name, value) = (sheet.cell(row, name_column), self.number(row, value_column)?);
            let is_derived = self.program.statement.derived_names().iter().any(|known| known == name);
            if is_derived || name.is_empty() && value == Number::ZERO {
                continue;
            }
            let find = |is_it: &dyn Fn(&str) -> bool| families.iter().position(|family| is_it(&family.name));
            let number = find(&|own| own == name)
                .or_else(|| find(&|own| own.is_empty() || own.eq_ignore_ascii_case(name)));
            let Some(number) = number else {
                let error =
                    sheet.fault(row, name_column, format!("the model has no variable `{}`", excerpt(name)));
                return Err(error.cure(suggestion(name, families.iter().map(|family| family.name.as_str()))));
            };
            let family = &families[number];
            if let std::collections::hash_map::Entry::Vacant(entry) = readers.entry(number) {
                self.claimed.mention(family);
                entry.insert(self.keys(family, header, name_column)?);
            }
            let (keys, places) = &readers[&number];
            let key: Vec<&str> = places.iter().map(|&column| sheet.cell(row, column)).collect();
            keys.variable(family, &key.join(BETWEEN))
                .and_then(|variable| self.claimed.set(variable, value))
                .map_err(|error| {
                    sheet.place(row, places.first().copied().unwrap_or(name_column)).locate(error)
                })?;
        }
        Ok(())
    }

    /// A family's keys as a list has them, and the columns in which they stand.
    fn keys(&self, family: &Family, header: usize, name_column: usize) -> Result<(Lookup, Vec<usize>)> {
        let (program, labels) = (self.program, self.program.labels());
        if family.name.is_empty() || family.variables.is_empty() {
            return Ok((
                Lookup::of_keys(program, family, |key| key.word(labels).into_owned()),
                vec![name_column],
            ));
        }
        let fields = |key: &Key| columns(&family.loop_names, key, labels);
        let place = |(heading, _): (String, _)| {
            self.column(header, &heading).ok_or_else(|| {
                let cause = format!("the list has no column `{heading}`, which `{}` needs", family.name);
                self.sheet.fault(header, name_column, cause).cure("add it")
            })
        };
        let first = program.statement.key(Variable::from_index(family.variables.start));
        let spell =
            |key: &Key| fields(key).iter().map(|field| field.1.text()).collect::<Vec<_>>().join(BETWEEN);
        Ok((
            Lookup::of_keys(program, family, spell),
            fields(&first).into_iter().map(place).collect::<Result<_>>()?,
        ))
    }

    fn table(&mut self, header: usize, pivot: &Pivot, column_names: &Lookup) -> Result<()> {
        let (sheet, row_names) = (self.sheet, Lookup::new(pivot.headings[0].clone()));
        let first =
            (1..sheet.width()).find(|&column| column_names.find(sheet.cell(header, column)).is_some());
        let is_used =
            |&column: &usize| (header..sheet.height()).any(|row| !sheet.cell(row, column).is_empty());
        let label_column = (0..first.unwrap_or(1)).find(is_used).unwrap_or(0);
        let is_data = |text: &str| !text.eq_ignore_ascii_case(TOTAL);
        let columns = (label_column + 1..sheet.width()).filter(|&column| is_data(sheet.cell(header, column)));
        let columns: Vec<_> =
            columns.map(|column| (column, column_names.find(sheet.cell(header, column)))).collect();
        let mut is_seen = pivot.headings.each_ref().map(|headings| vec![false; headings.len()]);
        columns.iter().filter_map(|column| column.1).for_each(|line| is_seen[1][line] = true);

        for row in (header + 1..sheet.height()).filter(|&row| is_data(sheet.cell(row, label_column))) {
            self.watch.tick(sheet.width())?;
            let own_row = row_names.find(sheet.cell(row, label_column));
            own_row.inspect(|&line| is_seen[0][line] = true);
            for &(column, own_column) in &columns {
                let (Some(own_row), Some(own_column)) = (own_row, own_column) else {
                    // A note is passed over, but not what could be a part of the answer.
                    if !self.number(row, column).is_ok_and(|value| value != Number::ZERO) {
                        continue;
                    }
                    let (at, names, word) = match own_row {
                        None => ((row, label_column), &row_names, "row"),
                        Some(_) => ((header, column), column_names, "column"),
                    };
                    let found = sheet.cell(at.0, at.1);
                    let cause = format!("the model has no {word} `{}`", excerpt(found));
                    return Err(sheet.fault(at.0, at.1, cause).cure(names.nearest(found)));
                };
                let value = self.number(row, column)?;
                match pivot.cells[own_row * pivot.headings[1].len() + own_column] {
                    Some(variable) => {
                        self.claimed
                            .set(variable, value)
                            .map_err(|error| sheet.place(row, column).locate(error))?;
                    }
                    None if value == Number::ZERO => {}
                    None => {
                        let [rows, columns] = &pivot.headings;
                        let name =
                            format!("{}[{}, {}]", pivot.family.name, rows[own_row], columns[own_column]);
                        let error = sheet.fault(
                            row,
                            column,
                            format!("the model has no variable `{}`", excerpt(&name)),
                        );
                        return Err(error.cure("empty this cell"));
                    }
                }
            }
        }
        for (axis, word) in ["row", "column"].into_iter().enumerate() {
            if let Some(missing) = is_seen[axis].iter().position(|&is_seen| !is_seen) {
                let cause =
                    format!("the sheet lacks the {word} `{}`", excerpt(&pivot.headings[axis][missing]));
                return Err(Error::new(cause).cure("add it again, even if it is empty"));
            }
        }
        Ok(())
    }
}

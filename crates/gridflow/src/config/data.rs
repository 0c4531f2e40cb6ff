//! The entries of `[data]`: TOML values, and tables in files.

use std::borrow::Cow;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::PathBuf;

use language::{Datum, Fields, Specification, Texts};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::read::{ReadKeys, reading};
use super::relative;
use super::value::{At, Decimal, FromToml, Value};
use crate::context::Context;
use crate::error::{Result, excerpt};
use crate::formats::file::File;
use crate::formats::reading::Reading;
use crate::formats::{Content, numerals};

#[derive(Clone, Debug)]
pub(super) enum Data {
    Given(Datum),
    File(Box<DataFile>),
    /// An earlier sheet or result, and the folder of the file that names it.
    Answer {
        path: At<String>,
        folder: PathBuf,
    },
}

#[derive(Clone, Debug)]
pub(super) struct DataFile {
    path: At<String>,
    read: ReadKeys,
    /// That of the file that names it, which may be a variant.
    pub(super) folder: PathBuf,
}

impl FromToml for Data {
    fn from_toml(value: Value) -> Result<Self> {
        if let Some((table, path)) =
            value.get().as_table().and_then(|table| Some((table, table.get("answer")?)))
            && path.get_ref().is_str()
            && table.len() == 1
        {
            return Ok(Data::Answer { path: value.child(path).read()?, folder: PathBuf::new() });
        }
        let Some((table, path)) = value.get().as_table().and_then(|table| Some((table, table.get("file")?)))
        else {
            return Converter::default().datum(value).map(Data::Given);
        };
        let mut others = table.clone();
        others.remove("file");
        let others = Spanned::new(value.node.span(), DeValue::Table(others));
        let read = Value { file: value.file, node: &others }.read()?;
        Ok(Data::File(Box::new(DataFile { path: value.child(path).read()?, read, folder: PathBuf::new() })))
    }
}

impl JsonSchema for Data {
    fn schema_name() -> Cow<'static, str> {
        "Data".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut file = ReadKeys::json_schema(generator).to_value();
        file["properties"]["file"] = serde_json::json!({ "type": "string", "description": "A table or workbook, relative to this file." });
        schemars::json_schema!({ "if": { "type": "object", "required": ["file"] }, "then": file })
    }
}

/// The entries of a table in the order of the file.
pub(super) fn in_order<'a>(
    table: &'a DeTable<'a>,
) -> Vec<(&'a Spanned<Cow<'a, str>>, &'a Spanned<DeValue<'a>>)> {
    let mut entries = Vec::from_iter(table);
    entries.sort_by_key(|entry| entry.0.span().start);
    entries
}

/// Equal texts, and the keys of records of one shape, are kept once.
#[derive(Default)]
struct Converter<'a> {
    texts: Texts,
    shapes: HashMap<Vec<&'a str>, Fields>,
}

impl<'a> Converter<'a> {
    fn datum(&mut self, value: Value<'a>) -> Result<Datum> {
        let made = match value.get() {
            DeValue::String(text) => return Ok(self.texts.get(text)),
            DeValue::Datetime(date) => return Ok(self.texts.get(&date.to_string())),
            DeValue::Boolean(holds) => return Ok(Datum::from(*holds)),
            DeValue::Float(float) if let Some(is_negative) = numerals::infinity(float.as_str()) => {
                return Ok(Datum::infinity(is_negative));
            }
            DeValue::Integer(_) | DeValue::Float(_) => return Ok(value.read::<Decimal>()?.0.into()),
            DeValue::Array(items) => {
                Datum::list(items.iter().map(|item| self.datum(value.child(item))).collect::<Result<_>>()?)
            }
            DeValue::Table(table) => {
                let entries = in_order(table);
                let values =
                    entries.iter().map(|entry| self.datum(value.child(entry.1))).collect::<Result<_>>()?;
                let fields = match self
                    .shapes
                    .entry(entries.iter().map(|entry| entry.0.get_ref().as_ref()).collect())
                {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => {
                        let fields = Fields::new(new.key().iter().map(|key| self.texts.get(key)).collect())?;
                        new.insert(fields)
                    }
                };
                Datum::table(fields, values)
            }
        };
        made.map_err(|error| value.fault(error.cause()).cure(error.cure()))
    }
}

/// Reads the files of one model.
pub(super) struct DataReader<'a> {
    specification: &'a Specification,
    /// What holds where an entry says nothing.
    general: &'a Reading,
    texts: Texts,
    /// The first spelling of each name in the columns that the model uses, by its lower case.
    spellings: HashMap<String, String>,
}

impl<'a> DataReader<'a> {
    pub(super) fn new(specification: &'a Specification, general: &'a Reading) -> DataReader<'a> {
        DataReader { specification, general, texts: Texts::default(), spellings: HashMap::new() }
    }

    pub(super) fn read(&mut self, data: &Data, context: &mut Context) -> Result<Option<Datum>> {
        match data {
            Data::Given(datum) => Ok(Some(datum.clone())),
            // It has a number for each cell, so it waits for the board.
            Data::Answer { .. } => Ok(None),
            Data::File(file) => self.file(file, context).map(Some).map_err(|error| file.path.locate(error)),
        }
    }

    fn file(&mut self, file: &DataFile, context: &mut Context) -> Result<Datum> {
        let (own, general) = (reading(Some(&file.read), &Reading::default())?, self.general.clone());
        let reading = Reading {
            encoding: own.encoding.or(general.encoding),
            delimiter: own.delimiter.or(general.delimiter),
            decimal_mark: own.decimal_mark.or(general.decimal_mark),
            hidden: own.hidden.or(general.hidden),
            header: own.header.or(general.header),
            row_labels: own.row_labels.or(general.row_labels),
            sheet: own.sheet.or(general.sheet),
            ignore: [own.ignore, general.ignore].concat(),
            keep: [own.keep, general.keep].concat(),
            tiles: general.tiles,
            ..own
        };
        let content =
            Content::new(File::open(&relative(&file.folder, &file.path, context), context)?, &reading, &[])?;
        if reading.layout.is_some() {
            self.numbers(content, &reading, context)
        } else {
            self.records(content, &reading, context)
        }
    }

    fn records(&mut self, content: Content, reading: &Reading, context: &Context) -> Result<Datum> {
        let records = content.records(reading, context)?;
        let headings = records.headings.names();
        let fields =
            Fields::new(headings.iter().map(|heading| self.texts.get(heading)).collect())?.in_any_case();
        let is_used = Vec::from_iter(headings.iter().map(|heading| self.specification.mentions(heading)));
        let mut list = Vec::new();
        list.try_reserve_exact(records.len())?;
        for record in 0..records.len() {
            context.watch.tick(headings.len())?;
            let mut values = Vec::with_capacity(headings.len());
            for (field, &is_used) in is_used.iter().enumerate() {
                let text = records.text(record, field);
                values.push(match records.number(record, field) {
                    Some(number) => number.into(),
                    None if let Some(is_negative) = numerals::infinity(text) => Datum::infinity(is_negative),
                    None if !is_used => text.into(),
                    None => self.name(text).map_err(|error| records.place(record, field).locate(error))?,
                });
            }
            list.push(Datum::table(&fields, values)?);
        }
        Ok(Datum::list(list)?)
    }

    /// `==` tells `Leeds` from `leeds`, so a slip of the shift key would silently cut a road off. Single letters
    /// are often meant to differ.
    fn name(&mut self, text: &str) -> Result<Datum> {
        let known = self.texts.count();
        let datum = self.texts.get(text);
        if self.texts.count() == known || text.chars().nth(1).is_none() {
            return Ok(datum);
        }
        let plain = crate::formats::labels::normalised(text).to_lowercase();
        match self.spellings.entry(plain).or_insert_with(|| text.to_owned()) {
            first if first == text => Ok(datum),
            first => Err(crate::Error::new(format!(
                "`{}` is also spelled `{}`, and the model would take them for two names",
                excerpt(text),
                excerpt(first)
            ))
            .cure("spell them alike; if they are two, give them names that differ in more than letter case")),
        }
    }

    fn numbers(&mut self, content: Content, reading: &Reading, context: &Context) -> Result<Datum> {
        let entries = content.entries(reading, context)?;
        let [rows, columns] = [&entries.margins.rows, &entries.margins.columns]
            .map(|margin| Vec::from_iter(margin.labels.names().iter().map(|label| self.texts.get(label))));
        let label = |labels: &[Datum], line: u32| {
            labels.get(line as usize).cloned().unwrap_or_else(|| i64::from(line).into())
        };
        let parts =
            entries.cells.iter().flat_map(|&(row, column, _)| [label(&rows, row), label(&columns, column)]);
        let fields = Fields::of_parts(base::memory::collected(parts)?, 2)?.in_any_case();
        Ok(Datum::table(&fields, base::memory::collected(entries.cells.iter().map(|cell| cell.2.into()))?)?)
    }
}

//! The keys of variables and of rules, as an answer prints them.

use std::borrow::Cow;
use std::sync::OnceLock;

use base::Number;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::value::{Axis, Table, Value};

/// Tells the members of a family or of a rule apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Key<'a> {
    /// A number.
    Number(Number),
    /// A text, or the name of a record.
    Text(Cow<'a, str>),
    /// A row of the board. With a column right after it, it is a cell.
    Row(u32),
    /// A column of the board.
    Column(u32),
    /// A cell, the values of several loop names, or a placement. It is empty where there is no loop.
    Tuple(Vec<Key<'a>>),
}

impl Key<'_> {
    pub(crate) fn into_owned(self) -> Key<'static> {
        match self {
            Key::Number(number) => Key::Number(number),
            Key::Text(text) => Key::Text(text.into_owned().into()),
            Key::Row(row) => Key::Row(row),
            Key::Column(column) => Key::Column(column),
            Key::Tuple(parts) => Key::Tuple(parts.into_iter().map(Key::into_owned).collect()),
        }
    }
}

/// Names the records in some keys. A record goes by its first column. If two in the same part of the keys share
/// that, all there go by their first two columns, as in `Leeds-York`, and a name that comes again is numbered.
#[derive(Debug, Default)]
pub(crate) struct Names(OnceLock<Vec<FxHashMap<u32, String>>>);

impl Names {
    /// `parts` holds all the keys, end to end, and is the same in each call.
    pub(crate) fn key<'a>(&'a self, parts: &'a [Value], arity: usize, position: usize) -> Key<'a> {
        let column = |part| parts.iter().skip(part).step_by(arity);
        let names = self.0.get_or_init(|| (0..arity).map(|part| longer_names(column(part))).collect());
        let mut key =
            parts[position * arity..][..arity].iter().zip(names).map(|(part, names)| key_of(part, names));
        match arity {
            1 => key.next().unwrap_or(Key::Tuple(Vec::new())),
            _ => Key::Tuple(key.collect()),
        }
    }
}

fn key_of<'a>(value: &'a Value, names: &'a FxHashMap<u32, String>) -> Key<'a> {
    let whole = |number: i64, axis| match axis {
        Axis::None => Key::Number(i128::from(number).into()),
        Axis::Row => Key::Row(number as u32),
        Axis::Column => Key::Column(number as u32),
    };
    match value {
        &Value::Whole(number, axis) => whole(number, axis),
        Value::Text(_, text) => Key::Text(text.as_str().into()),
        Value::Pair(numbers, axes) => {
            Key::Tuple([0, 1].map(|part| whole(numbers[part].into(), axes[part])).into())
        }
        Value::Range { .. } => {
            Key::Tuple(value.items().filter_map(|item| item.as_number()).map(Key::Number).collect())
        }
        Value::List(list) => Key::Tuple(list.items().iter().map(|item| key_of(item, names)).collect()),
        Value::Table(serial, _) if let Some(name) = names.get(serial) => Key::Text(name.into()),
        Value::Table(_, record) if let Some(first) = plain_fields(record).next() => key_of(first, names),
        Value::Infinity(sign) => Key::Text(if *sign < 0 { "-inf" } else { "inf" }.into()),
        _ => value.as_number().map_or(Key::Text("".into()), Key::Number),
    }
}

fn plain_fields(record: &Table) -> impl Iterator<Item = &Value> {
    record.values.iter().filter(|field| field.as_text().is_some() || field.as_number().is_some())
}

fn spelled(field: &Value) -> Cow<'_, str> {
    field.as_text().map_or_else(|| field.as_number().unwrap_or_default().to_string().into(), Cow::from)
}

/// Empty if the first columns tell the records apart.
fn longer_names<'a>(values: impl Iterator<Item = &'a Value>) -> FxHashMap<u32, String> {
    let (mut records, mut seen) = (Vec::new(), FxHashSet::default());
    values.for_each(|value| {
        each_record(value, &mut |serial, record| {
            records.extend(seen.insert(serial).then_some((serial, record)))
        })
    });
    let mut firsts = FxHashSet::default();
    if records
        .iter()
        .all(|(_, record)| plain_fields(record).next().is_some_and(|first| firsts.insert(spelled(first))))
    {
        return FxHashMap::default();
    }
    // For each name in use, the last number that was put after it.
    let mut taken = FxHashMap::with_capacity_and_hasher(records.len(), Default::default());
    let mut name = |record: &Table| {
        let plain = plain_fields(record).take(2).map(spelled).collect::<Vec<_>>().join("-");
        let mut name = plain.clone();
        while taken.contains_key(&name) {
            name = format!(
                "{plain} ({})",
                taken.entry(plain.clone()).and_modify(|count| *count += 1).or_insert(1u32)
            );
        }
        taken.insert(name.clone(), 1);
        name
    };
    records.into_iter().map(|(serial, record)| (serial, name(record))).collect()
}

fn each_record<'a>(value: &'a Value, visit: &mut impl FnMut(u32, &'a Table)) {
    match value {
        Value::Table(serial, record) => visit(*serial, record),
        Value::List(list) => list.items().iter().for_each(|item| each_record(item, visit)),
        _ => {}
    }
}

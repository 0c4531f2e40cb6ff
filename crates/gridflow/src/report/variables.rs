//! The field `variables` of a model's result, written and read back.

use std::collections::BTreeMap;
use std::fmt::Write as _;

use model::{Number, Values, Variable};
use serde_json::value::RawValue;

use super::record::Exact;
use crate::error::{Error, Result, excerpt, refused, suggestion};
use crate::program::Program;
use crate::program::claimed::{BETWEEN, Claimed, Lookup};
use crate::program::key::write_string;
use crate::program::statement::{Key, Table};

/// From a name to its value, or to its `[key…, value]` rows. It is written as text, so that its numbers are exact.
pub(super) fn variables(program: &Program, tables: &[Table]) -> Result<Box<RawValue>> {
    let (labels, mut json) = (program.labels(), String::from("{"));
    let close = |json: &mut String, bracket: &str| {
        json.truncate(json.strip_suffix(',').map_or(json.len(), str::len));
        json.push_str(bracket);
    };
    for table in tables {
        if program.is_literal() {
            for (key, value) in &table.entries {
                key.write_json(&mut json, labels);
                _ = write!(json, ":{value},");
            }
            continue;
        }
        write_string(&mut json, &table.name);
        json.push_str(":[");
        for (key, value) in &table.entries {
            json.push('[');
            for part in key.parts() {
                part.write_json(&mut json, labels);
                json.push(',');
            }
            _ = write!(json, "{value}],");
        }
        close(&mut json, "],");
    }
    close(&mut json, "}");
    RawValue::from_string(json).map_err(Error::new)
}

/// The members of a JSON object in their order, with any that are there twice.
struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'de> serde::Deserialize<'de> for Members<'de> {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        struct Visitor;
        impl<'de> serde::de::Visitor<'de> for Visitor {
            type Value = Members<'de>;

            fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                out.write_str("an object")
            }

            fn visit_map<M: serde::de::MapAccess<'de>>(self, mut map: M) -> Result<Self::Value, M::Error> {
                std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Members)
            }
        }
        input.deserialize_map(Visitor)
    }
}

/// Adds the numbers and texts in a part of a key to `leaves`.
fn push_leaves(part: &RawValue, depth: usize, leaves: &mut Vec<String>) -> serde_json::Result<()> {
    const DEEPEST: usize = 64;
    match part.get().as_bytes()[0] {
        b'"' => leaves.push(serde_json::from_str(part.get())?),
        b'[' if depth < DEEPEST => {
            for inner in serde_json::from_str::<Vec<&RawValue>>(part.get())? {
                push_leaves(inner, depth + 1, leaves)?;
            }
        }
        _ => leaves.push(part.get().to_owned()),
    }
    Ok(())
}

/// A name, the leaves of a key, and a value.
type Entry = (String, String, Number);

/// What a field in the form of `variables` lists: the names, and the entries. An LP file's variables are all keys.
fn entries(json: &RawValue) -> serde_json::Result<(Vec<String>, Vec<Entry>)> {
    let (mut names, mut entries) = (Vec::new(), Vec::new());
    let number = |json: &RawValue| serde_json::from_str::<Exact>(json.get()).map(|exact| exact.0);
    for (name, content) in serde_json::from_str::<Members>(json.get())?.0 {
        if !content.get().starts_with('[') {
            entries.push((name, String::new(), number(content)?));
            continue;
        }
        for row in serde_json::from_str::<Vec<Vec<&RawValue>>>(content.get())? {
            let (value, key) = row.split_last().ok_or_else(|| serde::de::Error::custom("a row is empty"))?;
            let mut leaves = Vec::new();
            key.iter().try_for_each(|part| push_leaves(part, 0, &mut leaves))?;
            entries.push((name.clone(), leaves.join(BETWEEN), number(value)?));
        }
        names.push(name);
    }
    Ok((names, entries))
}

/// "x[Ada, Mon] = 2; y = 5", for the first few variables that are not 0, from a batch's log alone.
#[cfg(feature = "batch")]
pub(crate) fn sample(json: &RawValue, most: usize) -> Option<String> {
    let (_, mut entries) = entries(json).ok()?;
    entries.retain(|entry| entry.2 != Number::ZERO);
    let words = |(name, key, value): &Entry| match key.is_empty() {
        true => format!("{} = {value}", excerpt(name)),
        false => format!("{}[{}] = {value}", excerpt(name), excerpt(key)),
    };
    let mut shown: Vec<String> = entries.iter().take(most).map(words).collect();
    shown.extend((entries.len() > most).then(|| format!("and {} more", entries.len() - most)));
    (!shown.is_empty()).then(|| shown.join("; "))
}

fn spelled(program: &Program, key: &Key) -> String {
    let mut leaves = Vec::new();
    key.each_leaf(&mut |leaf| leaves.push(leaf.word(program.labels())));
    leaves.join(BETWEEN)
}

/// A field in the form of `variables`, read back.
pub(crate) struct Listed<'a> {
    pub(crate) claimed: Claimed<'a>,
    /// In order, with those that are listed as 0.
    pub(crate) variables: Vec<Variable>,
    /// For each `let` that is mentioned, its entries that are not 0.
    derived: BTreeMap<String, BTreeMap<String, Number>>,
}

impl<'a> Listed<'a> {
    /// What an answer says that lists nothing.
    pub(crate) fn new(program: &'a Program) -> Self {
        Listed { claimed: Claimed::new(program), variables: Vec::new(), derived: BTreeMap::new() }
    }

    pub(crate) fn read(program: &'a Program, json: &RawValue, field: &str) -> Result<Self> {
        let (names, entries) = entries(json).map_err(|why| {
            let form = if program.is_literal() { "its value" } else { "a list of `[key…, value]` rows" };
            Error::new(format!("cannot read `{field}`: {why}"))
                .cure(format!("give an object from each name to {form}"))
        })?;
        let (families, derived_names) = (program.statement.families(), program.statement.derived_names());
        let mut listed = Listed::new(program);
        let mut lookups: Vec<Option<Lookup>> = families.iter().map(|_| None).collect();
        let empty_lists = names.into_iter().map(|name| (name, None));
        for (name, entry) in
            empty_lists.chain(entries.into_iter().map(|(name, key, value)| (name, Some((key, value)))))
        {
            if derived_names.contains(&name) {
                listed.derived.entry(name).or_default().extend(entry.filter(|entry| entry.1 != Number::ZERO));
                continue;
            }
            let Some(number) = families.iter().position(|family| family.name == name || program.is_literal())
            else {
                let cure = suggestion(&name, families.iter().map(|family| family.name.as_str()));
                return Err(refused(format!("the model has no variable `{}`", excerpt(&name))).cure(cure));
            };
            let family = &families[number];
            let keys = lookups[number].get_or_insert_with(|| {
                listed.claimed.mention(family);
                Lookup::of_keys(program, family, |key| spelled(program, key))
            });
            let Some((key, value)) = entry else { continue };
            let variable = keys.variable(family, if program.is_literal() { &name } else { &key });
            let variable = variable.map_err(|error| error.with_exit(crate::Exit::Refused))?;
            listed.claimed.set(variable, value)?;
            listed.variables.push(variable);
        }
        listed.variables.sort_unstable();
        Ok(listed)
    }

    /// The first `let` that is listed with other numbers than these values give it.
    pub(crate) fn wrong_let(&self, program: &Program, values: &Values) -> Result<Option<String>> {
        if self.derived.is_empty() {
            return Ok(None);
        }
        let is_wrong = |table: &Table| {
            let truth = table.entries.iter().map(|(key, value)| (spelled(program, key), *value));
            self.derived.get(&table.name).is_some_and(|claimed| *claimed != truth.collect())
        };
        Ok(program
            .statement
            .derived(values, &Default::default())?
            .into_iter()
            .find(is_wrong)
            .map(|table| table.name))
    }
}

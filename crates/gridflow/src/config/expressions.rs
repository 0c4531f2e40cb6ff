//! The keys that hold expressions: `[variables]`, `[let]`, `[rules]`, `goal` and `show`.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use gridflow_reduce::Goal;
use language::{Entry, Role, Specification};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use super::data::in_order;
use super::keys::{GoalName, Keys};
use super::value::{At, FromToml, Value};
use crate::error::{Error, Result};

/// A table that keeps the order of its file.
#[derive(Clone, Debug)]
pub(super) struct Named<T>(pub(super) Vec<(String, At<T>)>);

impl<T: FromToml> FromToml for Named<T> {
    fn from_toml(value: Value) -> Result<Self> {
        let table = value.get().as_table().ok_or_else(|| value.expected("a table of `name = …` lines"))?;
        let entry = |(name, node): (&toml::Spanned<Cow<str>>, _)| {
            Ok((name.get_ref().to_string(), value.child(node).read()?))
        };
        in_order(table).into_iter().map(entry).collect::<Result<_>>().map(Named)
    }
}

impl<T: JsonSchema> JsonSchema for Named<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        BTreeMap::<String, T>::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        BTreeMap::<String, T>::json_schema(generator)
    }
}

/// Lays a file's own entries over those of its variant, name by name.
pub(super) fn merged<T>(own: Option<At<Named<T>>>, inherited: Option<At<Named<T>>>) -> Option<At<Named<T>>> {
    let (mut own, inherited) = match (own, inherited) {
        (Some(own), Some(inherited)) => (own, inherited),
        (own, inherited) => return own.or(inherited),
    };
    let mut entries = inherited.value.0;
    let positions: HashMap<String, usize> = entries.iter().map(|entry| entry.0.clone()).zip(0..).collect();
    for entry in own.value.0 {
        match positions.get(&entry.0) {
            Some(&position) => entries[position] = entry,
            None => entries.push(entry),
        }
    }
    own.value = Named(entries);
    Some(own)
}

/// The text of an expression.
#[derive(Clone, Debug, JsonSchema)]
pub(super) struct Expression(String);

impl FromToml for Expression {
    fn from_toml(value: Value) -> Result<Self> {
        let text = value.get().as_str().map(|text| Expression(text.to_owned()));
        text.ok_or_else(|| {
            value
                .expected("an expression in quotes")
                .cure("put it in quotes, or move a plain value to `[data]`")
        })
    }
}

/// One goal: a word of a kind, or `maximize …` or `minimize …`.
#[derive(Clone, Debug)]
pub(crate) enum Sought {
    Word(Goal),
    Expression(String),
}

impl Sought {
    pub(crate) fn word(&self) -> Option<Goal> {
        if let Sought::Word(word) = *self { Some(word) } else { None }
    }
}

pub(super) fn is_goal_expression(text: &str) -> bool {
    let start = text.trim_start().get(..6).unwrap_or_default();
    start.eq_ignore_ascii_case("maximi") || start.eq_ignore_ascii_case("minimi")
}

impl FromToml for Sought {
    fn from_toml(value: Value) -> Result<Self> {
        match value.get().as_str() {
            Some(text) if is_goal_expression(text) || text.contains(['(', '[', '+', '*']) => {
                Ok(Sought::Expression(text.to_owned()))
            }
            _ => value.read::<GoalName>().map(|name| Sought::Word(name.0)).map_err(|error| {
                match value.get().as_str() {
                    Some(text) if text.trim().contains(' ') => {
                        error.cure("start an expression with `maximize` or `minimize`")
                    }
                    _ => error,
                }
            }),
        }
    }
}

impl JsonSchema for Sought {
    fn schema_name() -> Cow<'static, str> {
        "Goal".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let expression = json_schema!({ "type": "string", "pattern": "^\\s*[Mm](ax|in)imi[sz]e\\b" });
        json_schema!({ "anyOf": [generator.subschema_for::<GoalName>(), expression] })
    }
}

/// A file's expressions with those of its variants, and where each is written.
#[derive(Debug)]
pub(super) struct Expressions {
    pub(super) specification: Specification,
    texts: Vec<At<String>>,
}

impl Expressions {
    /// `None` if there are none.
    pub(super) fn parse(keys: &Keys) -> Result<Option<Expressions>> {
        let (mut entries, mut texts) = (Vec::new(), Vec::new());
        let mut add = |role, name: &str, text: &str, place: At<()>| {
            entries.push(Entry::new(role, name, text));
            texts.push(At { value: text.to_owned(), file: place.file, span: place.span });
        };
        for (role, table) in
            [(Role::Variable, &keys.variables), (Role::Let, &keys.lets), (Role::Rule, &keys.rules)]
        {
            for (name, text) in table.iter().flat_map(|table| &table.value.0) {
                add(role, name, &text.value.0, text.place());
            }
        }
        for goal in keys.goal.iter().flat_map(|goals| goals.all()) {
            if let Sought::Expression(text) = &goal.value {
                add(Role::Goal, "", text, goal.place());
            }
        }
        for name in keys.show.iter().flat_map(|names| names.all()) {
            add(Role::Show, "", name, name.place());
        }
        if entries.is_empty() {
            return Ok(None);
        }
        let specification = Specification::parse(entries).map_err(|error| located(&texts, error))?;
        Ok(Some(Expressions { specification, texts }))
    }

    pub(super) fn error(&self, error: language::Error) -> Error {
        located(&self.texts, error)
    }

    pub(super) fn locate(&self, place: language::Place, error: Error) -> Error {
        locate(&self.texts, place, error)
    }
}

fn located(texts: &[At<String>], error: language::Error) -> Error {
    match error.place().filter(|_| error.halt().is_none()) {
        Some(place) => locate(texts, place, error.into()),
        None => error.into(),
    }
}

/// Points inside the string.
fn locate(texts: &[At<String>], place: language::Place, error: Error) -> Error {
    let (text, part) = (&texts[place.entry()], place.span());
    let written = &text.file.content[text.span.clone()];
    // With escapes in it, the text is not in the file as it is. A part that occurs only once can still be found.
    let piece = text.get(part.clone()).unwrap_or_default();
    let start = written.rfind(text.as_str()).map(|start| start + part.start);
    match start.or_else(|| written.find(piece).filter(|&first| Some(first) == written.rfind(piece))) {
        Some(start) => error.at(
            &text.file.name,
            &text.file.content,
            text.span.start + start..text.span.start + start + part.len(),
        ),
        None => text.locate(error),
    }
}

impl From<language::Error> for Error {
    fn from(error: language::Error) -> Error {
        match error.halt() {
            Some(halt) => model::Error::from(halt).into(),
            None if error.cure().is_empty() => Error::new(&error),
            None => Error::new(&error).cure(error.cure()).lacking_input(error.lacks_input()),
        }
    }
}
